"""What the formats share: the words about a step, and the cuts in a long row."""

import pytest

from derivations.check.results import Counterexample, Verdict
from derivations.report.mathml import converted
from derivations.report.page import Result, split_text
from derivations.report.pages.layout import pieces
from derivations.report.pages.remarks import counterexample, proviso, quoted_runs


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("A", "[[1, 2], [3, -1/2]]", r"$A = \begin{pmatrix} 1 & 2 \\ 3 & -1/2 \end{pmatrix}$"),
        ("x", "[1, 0]", r"$x = \begin{pmatrix} 1 \\ 0 \end{pmatrix}$"),
        (r"\mu", "≈1.5e-7", r"$\mu \approx 1.5 \cdot 10^{-7}$"),
        ("the law of x_{i + 1}", "0 with probability 1", "the law of $x_{i + 1}$ is 0 with probability 1"),
        (r"\text{case}", "a_b & c", "a_b & c"),
    ],
)
def test_values_are_typeset_and_words_are_not(name, value, said):
    text = counterexample(Counterexample({name: value}, "", ""))
    assert text == f"{said}."
    assert all(converted(run) for run, is_formula in split_text(text) if is_formula)


def test_sizes_in_a_reason_are_formulas():
    runs = quoted_runs(r"a side differs at |\mathcal{Y}| = 2, N = 1; did you mean `B^\top`?")
    assert [run for run, is_formula in runs if is_formula] == [r"|\mathcal{Y}| = 2", "N = 1", r"B^\top"]


def test_a_shape_may_hold_a_power():
    assert [run for run, is_formula in quoted_runs("it is d^2 × 1, so") if is_formula] == [r"d^2 \times  1"]


def test_a_result_states_its_conditions_and_any_lack_of_proof():
    assert proviso(Result("r", "", "")) == ""
    assert (
        proviso(Result("r", "", "", ("a > 0",), Verdict.TESTED))
        == "It is tested, and not proved. This holds provided that $a > 0$."
    )


def test_an_overlong_bracket_or_product_is_cut_inside_but_not_after_an_accent():
    for row in (rf"\exp({' + '.join('x' * 60)})", " ".join([r"\hat x_1 y"] * 40)):
        cut = pieces(row)
        assert " ".join(cut) == row
        assert max(map(len, cut)) < 30 and not any(each.endswith(r"\hat") for each in cut)


def test_a_row_is_cut_only_outside_its_brackets():
    row = r"abc + \frac{a + b}{c} - \left( a + b \right) = f(a + b)"
    assert pieces(row) == ["abc", r"+ \frac{a + b}{c}", r"- \left( a + b \right)", "= f(a + b)"]
