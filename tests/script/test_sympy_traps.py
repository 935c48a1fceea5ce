"""What stock SymPy 1.14 answers wrongly in silence, or refuses though it has a meaning."""

import pickle

import pytest
from sympy import Rational

from derivations import (
    Bernoulli,
    Derivation,
    E,
    Eq,
    IllFormed,
    Sum,
    check_claim,
    delta,
    det,
    exp,
    identity,
    index,
    log,
    matrix,
    random_variable,
    scalar,
    sizes,
    trace,
    vector,
)

N, d, m, n = sizes("N d m n")
i, j = index("i j", N)
A, R, v = matrix("A", d, d), matrix("R", m, n), vector("v", d)
a, mu, x = scalar("a"), scalar("mu"), scalar("x", over=N)


def verdict(lhs, rhs):
    return check_claim(Eq(lhs, rhs)).verdict


@pytest.mark.parametrize(
    ("body", "variable", "gradient"),
    [
        (log(det(A)), A, A.I.T),
        (exp(trace(A)), A, exp(trace(A)) * identity(d)),
        (det(A) + trace(A), A, det(A) * A.I.T + identity(d)),
        ((v.T * v)[1, 1], v, 2 * v),
    ],
)
def test_a_matrix_gradient_is_not_zero(body, variable, gradient):
    assert verdict(body.diff(variable), gradient) == "proved"
    assert verdict(body.diff(variable).doit(), gradient) == "proved"
    assert verdict(body.diff(variable), 0) == "refuted"


@pytest.mark.parametrize("clash", [lambda: A + R, lambda: A * R, lambda: trace(R), lambda: R * R.I])
def test_symbolic_shapes_are_checked(clash):
    with pytest.raises(IllFormed):
        clash()


def test_a_column_can_be_differentiated_against():
    w, k = vector("w", m), index("k", n)
    assert verdict((R[:, k].T * w).diff(w), R[:, k]) == "proved"


def test_a_sum_of_matrices_is_a_matrix():
    assert verdict(Sum(v * v.T, i) + A, N * v * v.T + A) == "proved"


def test_a_one_by_one_product_is_a_scalar():
    assert verdict((1 + v.T * v) * (1 / (v.T * v)), 1 + 1 / trace(v * v.T)) == "proved"
    assert verdict(exp(v.T * v) * v, exp(v.T * v).diff(v) / 2) == "proved"


def test_an_equation_is_solved_under_a_sum():
    assert verdict(Derivation("t").solve(Eq(Sum(x[i] - mu, i), 0), mu, "c"), Sum(x[i], i) / N) == "proved"


def test_substitution_captures_no_index():
    replaced = Sum((x[i] - mu) ** 2, i).subs(mu, x[i])
    assert verdict(replaced, Sum((x[j] - x[i]) ** 2, j)) == "proved"
    assert verdict(replaced, 0) == "refuted"


def test_a_derivative_captures_no_index():
    slope = Sum(x[i] ** 2, i).diff(x[i])
    assert verdict(slope, 2 * x[i]) == "proved"
    assert verdict(slope, Sum(2 * x[i], i)) == "refuted"


def test_the_name_of_a_bound_index_does_not_matter():
    assert verdict(Sum(x[i], i) - Sum(x[j], j), 0) == "proved"


def test_no_index_escapes_from_a_sum_of_deltas():
    assert Sum(delta(i, j), i, j).doit() == N


def test_a_backward_range_is_empty():
    y, k = scalar("y", over=3), index("k", 1, first=3)
    assert verdict(Sum(y[k], k), 0) == "proved"
    assert verdict(Sum(y[k], k), -y[2]) == "refuted"


def test_two_indices_of_a_sample_may_be_equal():
    B = random_variable("B", Bernoulli(Rational(1, 3)), over=N)
    assert verdict(E(B[i] * B[j]), (1 + 2 * delta(i, j)) / 9) == "proved"
    assert verdict(E(B[i] * B[j]), Rational(1, 9)) == "refuted"


def test_pickling_evaluates_nothing():
    assert str(pickle.loads(pickle.dumps(a * (1 / a)))) == r"a \frac{1}{a}"
