"""Counterexamples as they are shown, checked again with SymPy."""

import pytest
import sympy

from derivations import refute
from tests.prove.written import Claim, step_of

SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$"
PROPERTIES = {
    "symmetric": lambda a: a == a.T,
    "skew-symmetric": lambda a: a == -a.T,
    "invertible": lambda a: a.det() != 0,
    "orthogonal": lambda a: a.T * a == sympy.eye(a.rows),
    "idempotent": lambda a: a * a == a,
    "positive definite": lambda a: a == a.T and a.is_positive_definite,
    "positive semidefinite": lambda a: a == a.T and a.is_positive_semidefinite,
}


def found(sentences, claim, seed=0):
    result = refute.search(step_of(Claim(sentences, claim)), seed)
    assert isinstance(result, refute.Counterexample), result
    return result


def matrix(text):
    value = sympy.sympify(text)
    return sympy.Matrix(value if isinstance(value, list) else [value])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PROPERTIES)
def test_meets_a_property_and_breaks_the_claim(name, seed):
    shown = found(f"{SQUARE} be {name}.", "A B = B A", seed)
    a, b = (matrix(shown.values[each]) for each in "AB")
    assert PROPERTIES[name](a)
    assert PROPERTIES[name](b)
    assert matrix(shown.lhs) == a * b != b * a == matrix(shown.rhs)


@pytest.mark.parametrize("seed", range(3))
def test_meets_an_equation_that_restricts_the_sizes(seed):
    shown = found(r"Let $U \in \mathbb{R}^{m \times n}$. Assume $U^T U = I$.", r"\operatorname{tr}(U U^T) = m", seed)
    u = matrix(shown.values["U"])
    assert u.T * u == sympy.eye(u.cols)
    assert u.shape == (int(shown.values["m"]), int(shown.values["n"])) == (2, 1)


@pytest.mark.parametrize("seed", range(3))
def test_meets_bounds_and_a_total(seed):
    sentences = r"Let $w_1, \dots, w_N > 0$. Assume $\sum_{i=1}^{N} w_i = 1$. Assume $N \ge 3$."
    values = found(sentences, r"\sum_{i=1}^{N} w_i^2 = \frac{1}{N}", seed).values
    weights = [sympy.Rational(values[f"w_{at}"]) for at in (1, 2, 3)]
    assert values["N"] == "3"
    assert min(weights) > 0
    assert sum(weights) == 1
    assert len(set(weights)) > 1


def chances(text):
    pairs = (part.split(" with probability ") for part in text.replace(", (", ";(").split(";"))
    return [(sympy.sympify(value), sympy.Rational(chance)) for value, chance in pairs]


@pytest.mark.parametrize("seed", range(3))
def test_lists_a_joint_law_that_gives_the_sides(seed):
    shown = found(r"Let $x, y \in \mathbb{R}$ be random.", r"\mathbb{E}[x y] = \mathbb{E}[x] \mathbb{E}[y]", seed)
    table = chances(shown.values["the joint law of x, y"])
    assert sum(chance for _, chance in table) == 1
    assert sum(x * y * chance for (x, y), chance in table) == sympy.Rational(shown.lhs) != sympy.Rational(shown.rhs)


@pytest.mark.parametrize("seed", range(5))
def test_is_shrunk(seed):
    values = found(f"{SQUARE}.", "A B = B A", seed).values
    entries = [entry for name in "AB" for entry in matrix(values[name])]
    assert values["n"] == "2"
    assert set(entries) <= {0, 1}
    assert sum(entries) == 2


def test_a_simple_value_behind_logarithms_is_shown_as_a_fraction():
    shown = found(r"Let $x > 1$.", r"\frac{\log(x)}{\log(x^2)} = 1")
    assert shown.lhs == "≈1/2"


def test_shows_enough_digits_to_tell_the_sides_apart():
    assert found(r"Let $x \in \mathbb{R}$.", r"\pi + x = 3.14159265 + x").lhs == "≈3.14159265359"


def test_the_same_seed_gives_the_same_counterexample():
    claim = rf"{SQUARE} be positive definite.", r"\det(A + B) = \det(A) + \det(B)"
    assert found(*claim, seed=7) == found(*claim, seed=7)
