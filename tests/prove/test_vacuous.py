"""A proof holds where both sides are defined, so the verdict must say where that is, and that it is somewhere."""

import pytest

from derivations import check_notes


def steps(sentences, formula):
    return check_notes(f"{sentences}\n\nThen\n\n$$\n{formula}\n$$\n").steps


def test_a_denominator_is_reported():
    (step,) = steps(r"Let $N \in \mathbb{N}$.", r"\frac{N - 1}{N - 1} = 1")
    assert (step.verdict, step.conditions) == ("proved", (r"N - 1 \ne 0",))


@pytest.mark.parametrize(
    ("sentences", "formula"),
    [
        (r"Let $X \in \mathbb{R}^{n \times d}$. Assume $n > d$.", r"(X X^T)^{-1} X X^T X = X"),
        (r"Let $x_1, \dots, x_n \in \mathbb{R}$.", r"2 x_{n+1} = x_{n+1} + x_{n+1}"),
        (r"Let $0 < p < 1$.", r"\exp(\log(\log(p))) = \log(p)"),
        (r"Let $a > b$ and $b > 1$. Assume $a < 0$.", r"a b = b \cdot a + 0"),
        (r"Let $a \in \mathbb{R}$. Assume $a^2 + 1 = 0$.", r"a^4 = 1"),
    ],
)
def test_a_step_about_nothing_is_not_proved(sentences, formula):
    assert steps(sentences, formula)[-1].verdict != "proved"


def test_nothing_follows_through_a_row_that_may_be_undefined():
    sentences = r"Let $x \in \mathbb{R}$."
    first, second, direct = steps(sentences, "|x| = e^{\\log(x)} = x\n$$\n\nThen\n\n$$\n|x| + 1 = x + 1")
    assert first.conditions == second.conditions == ("x > 0",)
    assert direct.verdict != "proved"
