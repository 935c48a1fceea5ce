import inspect
from dataclasses import replace

import pytest

from derivations import (
    Derivation,
    E,
    Eq,
    Normal,
    Sum,
    UnprovedStep,
    Unsupported,
    Verdict,
    WrongStep,
    check_claim,
    grad,
    has_property,
    identity,
    index,
    log,
    matrix,
    random_variable,
    scalar,
    sizes,
    sqrt,
    vector,
)
from derivations.check.results import Options
from derivations.report import page
from derivations.script import computing, derivation, evidence
from derivations.script.session import collecting

N, d = sizes("N d")
i = index("i", N)
a, b = scalar("a"), scalar("b")
A, B = matrix("A", d, d), matrix("B", d, d)


def verdicts(D):
    return [step.verdict for step in D.steps]


def test_a_wrong_step_names_the_line_the_counterexample_and_the_fix():
    chain = Derivation("t").chain((A * B).T)
    with pytest.raises(WrongStep) as raised:
        chain.eq(A.T * B.T, "transpose each factor")
    line = inspect.currentframe().f_lineno - 1
    message = str(raised.value)
    assert message.startswith(f"{__file__}:{line}:9: refuted")
    assert "d = 2" in message
    assert r"did you mean `B^\top A^\top`" in message


def test_sides_that_do_not_fit_are_an_ill_formed_step():
    with pytest.raises(WrongStep, match="ill-formed"):
        Derivation("t").chain(A).eq(a)


def test_a_chain_composes_its_signs():
    chain = Derivation("t").chain((a - b) ** 2 + 1).gt((a - b) ** 2).ge(0)
    assert str(chain) == "(a - b)^2 + 1 > 0"
    with pytest.raises(ValueError, match="nothing would follow"):
        chain.le(1)


def test_a_computed_step_is_checked_like_a_stated_one(monkeypatch):
    monkeypatch.setattr(computing.prove, "compute", lambda term, givens: (3 * a).term)
    with pytest.raises(WrongStep):
        Derivation("t").chain(grad(a**2, a)).compute()
    with pytest.raises(Unsupported, match="refuted"):
        grad(a**2, a).doit()


def test_a_computed_solution_is_checked(monkeypatch):
    monkeypatch.setattr(computing.prove, "solve", lambda equation, unknown, givens: b.term)
    with pytest.raises(WrongStep):
        Derivation("t").solve(Eq(2 * a, b), a, "c")
    with pytest.raises(WrongStep):
        Derivation("t").equation(Eq(2 * a, b)).solve(a)


def test_each_row_of_an_equation_follows_from_the_one_above():
    D = Derivation("t")
    solved = D.equation(Eq(2 * a + 4, 2 * b)).implies(Eq(a + 2, b), "halve").solve(a).result("a", "The solution")
    assert verdicts(D) == ["assumed", "proved", "proved"]
    assert list(map(str, solved.conditions)) == ["2 a + 4 = 2 b"]
    assert check_claim(Eq(solved.rhs, b - 2)).verdict == "proved"
    with pytest.raises(WrongStep):
        D.claim(Eq(a, b - 2))


def test_a_result_keeps_the_conditions_of_its_middle_links():
    result = Derivation("t").chain(sqrt(a**2)).eq(sqrt(a) ** 2).eq(a).result("root", "The root of a square")
    assert result.conditions
    later = Derivation("u")
    later.claim(Eq(sqrt(a**2) + 1, a + 1), using=later.use(result))
    assert later.steps[-1].verdict == "proved"
    assert later.steps[-1].conditions
    with pytest.raises(WrongStep):
        later.claim(Eq(sqrt(a**2) + 1, a + 1))


def test_nothing_is_proved_from_a_wrong_step():
    with collecting(Options()):
        D = Derivation("t")
        wrong = D.chain(A * B).eq(B * A)
        D.claim(Eq(A * B * A, B * A * A), using=wrong)
        result = wrong.result("commute", "Matrices commute")
    assert verdicts(D) == ["refuted", "refuted"]
    assert result.verdict != "proved"
    assert not D.page.results


def test_what_rests_on_a_tested_step_is_only_tested():
    D = Derivation("t")
    D.assume(has_property(A, "symmetric"))
    lemma = replace(D.claim(Eq(A, A.T)).evidence, verdict=Verdict.TESTED)
    assert evidence.judge(Eq(A * B, A.T * B), (), [lemma])[0].verdict == "tested"


def test_an_undecided_step_warns_at_its_line():
    with pytest.warns(UnprovedStep, match="no cases") as warned:
        Derivation("t").exhaust("Nothing holds.", [], bool)
    assert warned[0].filename == __file__


def test_a_hypothesis_ends_with_its_section():
    D = Derivation("t")
    D.assume(a > 0)
    D.section("Symmetric")
    D.assume(has_property(A, "symmetric"))
    D.claim(Eq(A.T, A))
    D.section("Any")
    D.claim(Eq(sqrt(a**2), a))
    assert D.refute(Eq(A.T, A)).verdict == "refuted"


def test_a_step_expected_to_be_wrong_fails_if_it_is_right():
    D = Derivation("t")
    step = D.refute(Eq(A * B, B * A))
    assert step.expected and step.counterexample and not step.fails()
    with pytest.raises(WrongStep, match="expected to be wrong"):
        D.refute(Eq(A + B, B + A))


def test_exhaustion_counts_its_cases_and_shows_the_first_that_fails(monkeypatch):
    D = Derivation("t")
    assert D.exhaust("Squares end in no 7.", range(10), lambda n: n * n % 10 != 7).result("r", "r").verdict == "proved"
    assert "10 cases" in D.steps[0].reason
    with pytest.raises(WrongStep, match=r"case\} = 4"):
        D.exhaust("Squares end in no 6.", range(10), lambda n: n * n % 10 != 6)
    with pytest.raises(TypeError, match="True or False"):
        D.exhaust("It forgets to answer.", range(10), lambda n: None)
    monkeypatch.setattr(derivation, "MOST_CASES", 5)
    with pytest.warns(UnprovedStep, match="limit"):
        D.exhaust("Too many.", range(10), lambda n: True)


def test_a_result_is_used_in_other_symbols_and_sizes():
    m, n = sizes("m n")
    M, z = matrix("M", m, d), random_variable("z", Normal(vector("mu", d), identity(d)))
    result = Derivation("t").chain(E(M * z)).eq(M * E(z)).compute().result("mean", "The mean")
    C, c = matrix("C", n, N), vector("c", N)
    w = random_variable("w", Normal(2 * c, identity(N)))
    D = Derivation("u")
    used = D.use(result, M=C, z=w, mu=2 * c)
    assert (used.verdict, used.lhs) == ("proved", E(C * w))
    assert [(use.page, use.name) for use in D.page.uses] == [("t", "mean")]
    with pytest.raises(WrongStep):
        D.use(result, M=C, z=w, mu=c)
    with pytest.raises(ValueError, match="no symbol nu"):
        D.use(result, nu=c)


def test_a_result_does_not_lend_its_givens_to_other_symbols():
    S = matrix("S", d, d, "symmetric")
    result = Derivation("t").claim(Eq(S.T, S)).result("symmetric", "It is its own transpose")
    assert Derivation("u").use(result, S=A * A.T).verdict == "proved"
    with pytest.raises(WrongStep):
        Derivation("u").use(result, S=A)


def test_a_result_brings_its_hypotheses_onto_the_page():
    D = Derivation("t")
    D.assume(a > 1)
    later = Derivation("u")
    later.use(D.claim(log(a) > 0).result("positive", "It is positive"))
    assert later.page.blocks[0] == page.Givens((r"Let $a \in \mathbb{R}$.", "Assume $a > 1$."))


def test_the_page_declares_each_symbol_once_before_its_first_use():
    D = Derivation("A mean & more")
    x = vector("x", d, over=N)
    mean = D.define("xbar", Sum(x[i], i) / N)
    D.chain(Sum(x[i] - mean, i)).eq(Sum(x[i], i) - N * mean, "split").eq(0, "cancel")
    givens, definition, chain = D.page.blocks
    assert D.page.name == "a-mean-more"
    assert givens.sentences == (r"Let $x_1, \dots, x_N \in \mathbb{R}^{d}$.",)
    assert [row.result.verdict for row in definition.rows] == ["assumed"]
    assert [(row.lhs is None, row.reason) for row in chain.rows] == [(False, "split"), (True, "cancel")]


def test_chains_results_and_derivations_are_typeset_in_a_notebook():
    D = Derivation("t")
    chain = D.chain((A * B).T).eq(B.T * A.T)
    assert chain._repr_latex_() == r"$$\begin{aligned} (A B)^\top &= B^\top A^\top \end{aligned}$$"
    assert r"(A B)^\top = B^\top A^\top" in chain.result("r", "r")._repr_latex_()
    assert r"B^\top A^\top" in D._repr_markdown_()


def test_a_notebook_gets_the_delimiters_that_it_typesets():
    D = Derivation("Costs `$5`")
    D.chain((A * B).T).eq(B.T * A.T, "swap $A$ and $B$")
    shown = D._repr_markdown_()
    assert r"Let $A, B \in \mathbb{R}^{d \times d}$." in shown
    assert shown.count("$$") == 2
    assert "`" not in shown.replace(r"\`", "")
