"""Limits, series, cases, eigenvalues and repeated integrals. Each true claim has a wrong twin."""

from fractions import Fraction

import pytest

from derivations import refute
from derivations import terms as t

from .notation import (
    FROM_ZERO,
    ONE,
    OO,
    PI,
    call,
    cases,
    diff,
    eigenvalue,
    exp,
    fails,
    has,
    holds,
    integral,
    inv,
    limit,
    log,
    searched,
    shape,
    span,
    sqrt,
    symbols,
    total,
    trace,
)

x, y, h, a = symbols("x y h a")
n, k = symbols("n k", t.NATURALS)
j, i = symbols("j", FROM_ZERO), symbols("i", span(1, n))
f = symbols("f", t.SCALAR, t.SCALAR)
A, B = symbols("A B", shape(n, n))
DISCOUNT = (a > 0, a < 1)
HUBER = cases((abs(x) <= 1, x**2 / 2), otherwise=abs(x) - ONE / 2)

# The left side, its value, a wrong value, and the givens.
VALUES = {
    "a difference quotient": (limit(h, (exp(x + h) - exp(x)) / h, 0), exp(x), exp(x) + 1),
    "a central difference": (
        limit(h, (f(x + h) - 2 * f(x) + f(x - h)) / h**2, 0),
        diff(diff(f(x), x), x),
        diff(diff(f(x), x), x) / 2,
    ),
    "a high order": (limit(h, (call("sin", h) - h + h**3 / 6) / h**5, 0), ONE / 120, ONE / 24),
    "compound interest": (limit(n, (1 + x / n) ** n, OO), exp(x), exp(-x)),
    "a root": (limit(h, (sqrt(h) + h) / sqrt(4 * h), 0, "above"), ONE / 2, 1),
    "x log x": (limit(h, h * log(h), 0), 0, 1),
    "a power that dies": (limit(n, (1 - a**n) / (1 - a), OO), 1 / (1 - a), 1 / a, *DISCOUNT),
    "a function that levels off": (limit(h, call("arctan", h), -OO), -PI / 2, PI / 2),
    "one side of a jump": (limit(h, call("floor", 2 + h), 0, "below"), 1, 2),
    "an inverse": (limit(h, (inv(A + h * B) - inv(A)) / h, 0), -inv(A) * B * inv(A), -inv(A) * inv(A) * B),
    "partial sums": (limit(n, total(i, a**i), OO), a / (1 - a), 1 / (1 - a), *DISCOUNT),
    "a series with no closed form": (total(k, ONE / 2**k / k), log(2), log(3)),
    "a series with a corner": (total(j, abs(j - 2) / 2**j), 3, 2),
    "the derivative of cases": (
        diff(HUBER, x),
        cases((x > 1, 1), (x < -1, -1), otherwise=x),
        cases((x > 1, 1), otherwise=x),
    ),
    "an integral of cases": (integral(x, cases((t.And((x > 0, x < a)), x), otherwise=0), -OO, OO), a**2 / 2, a, a > 0),
    "a triangle": (integral(x, integral(y, x * y**2, 0, x), 0, 1), ONE / 15, ONE / 12),
    "eigenvalues": (total(i, eigenvalue(A, i) ** 2), trace(A * A), trace(A) ** 2, has(A, "symmetric")),
    "eigenvalues of balls": (
        eigenvalue(exp(x) * A, 1),
        exp(x) * eigenvalue(A, 1),
        exp(x) * eigenvalue(A, n),
        has(A, "symmetric"),
    ),
}
NO_VALUE = {
    "a jump": limit(h, abs(h) / h, 0),
    "an oscillation": limit(h, call("sin", 1 / h), 0),
    "alternating signs": limit(n, (-ONE) ** n, OO),
    "the harmonic series": total(k, 1 / k),
    "no case": cases((x**2 < 0, 1)),
}


@pytest.mark.parametrize("name", VALUES)
def test_confirms_the_value_and_refutes_its_twin(name):
    side, right, wrong, *givens = VALUES[name]
    assert holds(side == right, *givens)
    assert fails(side == wrong, *givens)


def test_a_slow_series_is_bounded_well_enough_to_refute():
    assert fails(total(k, 1 / (k**2 + k)) == Fraction(999, 1000))
    assert not fails(total(k, 1 / (k**2 + k)) == 1)


@pytest.mark.parametrize("name", NO_VALUE)
def test_gives_no_value_where_there_is_none(name):
    assert isinstance(searched(NO_VALUE[name] == 7), refute.NotEvaluated)


def test_a_pole_within_a_sum_has_no_finite_value():
    assert fails(limit(h, 1 / h**2, 0) + 1 == 7)


def test_a_remainder_of_too_low_an_order_is_refuted():
    assert holds(limit(h, (exp(h) - 1 - h - h**2 / 2) / h**2, 0) == 0)
    assert fails(limit(h, (exp(h) - 1 - 2 * h) / h**2, 0) == 0)
    assert not fails(limit(h, 1 / h**2, 0) == limit(h, 2 / h**2, 0))


def test_a_quadrature_within_an_improper_integral_is_declined():
    inner = integral(y, call("tanh", x + y), 0, 1)
    assert isinstance(searched(integral(x, exp(-x) * inner, 0, OO) == 7), refute.NotEvaluated)
