"""What `compute` and `solve` return is equal to what was asked, and is written as a textbook would write it."""

import pytest

from derivations import terms as t
from derivations.prove import Proof, compute, prove, solve
from tests.prove.shorthand import read

LIKELIHOOD = "Sum(-log(det(P))/2 - (xs(i) - x).T*P.I*(xs(i) - x)/2, i)"
SIGMOID = "define(g, 1/(1 + exp(-b)), b)"


def givens(texts):
    return tuple(t.Given(read(each)) for each in texts)


@pytest.mark.parametrize(
    ("text", "facts", "expected"),
    [
        ("d(Sum(-(r(i) - a)**2/(2*s**2), i), a)", [], r"\frac{1}{s^2} \sum_{i=1}^{N} (r_i - a)"),
        (f"d({LIKELIHOOD}, x)", ["definite(P)"], r"P^{-1} \sum_{i=1}^{N} (xs_i - x)"),
        ("d(x.T*A*x, x)", [], r"(A + A^\top) x"),
        ("d(d(norm(y - X*u)**2 + a*norm(u)**2, u), u)", [], r"2 (X^\top X + a I_m)"),
        ("d(g(a), a)", [SIGMOID], "g(a) (1 - g(a))"),
        ("d(b*log(a) + c*log(1 - a), a)", [], r"\frac{b}{a} - \frac{c}{1 - a}"),
        ("det(block([A, U], [V, D]))", ["invertible(A)"], r"\det(A) \det(D - V A^{-1} U)"),
    ],
)
def test_a_computed_term_is_tidy(text, facts, expected):
    found = compute(read(text), givens(facts))
    assert t.latex(found) == expected
    assert isinstance(prove(t.Step(t.Relation("=", read(text), found), givens(facts))), Proof)


@pytest.mark.parametrize(
    ("text", "unknown", "facts", "expected"),
    [
        ("Sum(r(i) - a, i)/s**2 == 0", "a", [], r"\frac{1}{N} \sum_{i=1}^{N} r_i"),
        ("N/s == Sum((r(i) - a)**2, i)/s**3", "s", ["s > 0"], r"\sqrt{\frac{1}{N} \sum_{i=1}^{N} (r_i - a)^2}"),
        ("d(b*log(a) + c*log(1 - a), a) == 0", "a", [], r"\frac{b}{b + c}"),
        ("d(b*a - a*log(a), a) == 0", "a", [], r"\exp(b - 1)"),
        ("d(norm(y - X*u)**2 + a*norm(u)**2, u) == 0", "u", [], r"(X^\top X + a I_m)^{-1} X^\top y"),
        (f"d({LIKELIHOOD}, P) == 0", "P", ["definite(P)"], r"\frac{1}{N} \sum_{i=1}^{N} (xs_i - x) (xs_i - x)^\top"),
        ("V*A == U.T", "V", [], r"U^\top A^{-1}"),
    ],
)
def test_a_solution_is_tidy_and_meets_its_equation(text, unknown, facts, expected):
    equation, variable = read(text), read(unknown)
    found = solve(equation, variable, givens(facts))
    assert t.latex(found) == expected
    assert isinstance(prove(t.Step(t.substitute(equation, {variable: found}), givens(facts))), Proof)


@pytest.mark.parametrize(
    ("text", "unknown"), [("a**2 + a == b", "a"), ("a**2 == b", "a"), ("b == c", "a"), ("A*B + B*A == C", "A")]
)
def test_what_cannot_be_solved_is_refused(text, unknown):
    with pytest.raises(t.Unsupported, match="solving for"):
        solve(read(text), read(unknown))
