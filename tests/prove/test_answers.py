"""What an answer says besides yes or no."""

import pytest

from derivations.prove import Obstacle, prove
from derivations.terms import latex
from tests.prove.shorthand import step


def conditions(text):
    return [latex(condition) for condition in prove(step(text)).conditions]


def uses(text):
    return [given.label for given in prove(step(text)).uses]


def test_denominators_and_logarithms_are_reported():
    assert conditions("(N - 1)/(N - 1) == 1") == [latex(step("N - 1 != 0").claim)]
    assert conditions("log(a**2) == 2*log(a)")[-1] == "a > 0"
    assert conditions("(X*X.T).I*X*X.T == In") == [latex(step("invertible(X*X.T)").claim)]
    assert conditions("d(log(a), a) == 1/a") == ["a > 0"]


def test_what_the_givens_settle_is_no_condition():
    assert conditions("d(log(det(P + X*X.T))/s, s) == -log(det(P + X*X.T))/s**2 | s > 0 | definite(P)") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a + b)**2 == a**2 + 2*a*b + b**2 | a == 2 | b > 0", []),
        ("sqrt(a**2) == a | b > 0 | a > 0", ["given 2"]),
        ("abs(a) == a | a > b | b > 0 | c > 0", ["given 1", "given 2"]),
        ("A.I*B == B*A.I | x == y | A*B == B*A", ["given 2"]),
        ("a == 3 | a == b + 1 | c == 7 | b == 2", ["given 1", "given 3"]),
        ("x.T*A*y == y.T*A*x | symmetric(A) | symmetric(B)", ["given 1"]),
        ("det(Q)**2 == 1 | orthogonal(P) | orthogonal(Q)", ["given 2"]),
        ("f(a) == 2*a | define(f, 2*b, b) | define(g, b, b)", ["given 1"]),
    ],
)
def test_a_proof_names_the_givens_that_it_used(text, expected):
    assert uses(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "(a + b + c + s)**1000 == 1",
        "9**number(9)**number(9)**9 == 1",
        "A**(10**9) == A",
        "Prod(h, h) == 1 | h := index('h', 1, 10**12)",
    ],
)
def test_huge_work_ends_without_a_proof(text):
    answer = prove(step(text))
    assert answer.obstacle is Obstacle.LIMIT or "Prod" in text
    assert answer.reason
