"""Arbitrary functions with properties, and bounds that follow from others."""

from random import Random

import pytest
import sympy

from derivations import refute
from derivations import terms as t

from .notation import OO, at, diff, exp, fails, for_all, has, holds, integral, norm, searched, shape, symbols

d = symbols("d", t.NATURALS)
x, y, best, u, w = symbols("x y z u w", shape(d))
f, F = symbols("f", t.SCALAR, shape(d)), symbols("F", shape(d), shape(d))
a, b, c, r, L, mu = symbols("a b c r L mu")
h, q = symbols("h q", t.SCALAR, t.SCALAR)


def grad(point):
    return at(u, diff(f(u), u), point)


def gap(start, end):
    return f(end) - f(start) - grad(start).T * (end - start)


LEAST = for_all(u, f(best) <= f(u))
# A true claim, a wrong twin, and the givens.
PAIRS = {
    "convex": (gap(x, y) >= 0, gap(x, y) <= 0, has(f, "convex")),
    "convex, and not quadratic": (gap(x, y) + gap(y, x) >= 0, gap(x, y) == gap(y, x), has(f, "convex")),
    "concave": (f((x + y) / 2) >= (f(x) + f(y)) / 2, f((x + y) / 2) <= (f(x) + f(y)) / 2, has(f, "concave")),
    "smooth": (gap(x, y) <= L / 2 * norm(x - y) ** 2, gap(x, y) <= L / 3 * norm(x - y) ** 2, has(f, "smooth", L)),
    "smooth, and not convex": (abs(gap(x, y)) <= L * norm(x - y) ** 2, gap(x, y) >= 0, has(f, "smooth", L)),
    "strongly convex": (
        f(x) - f(best) <= norm(grad(x)) ** 2 / (2 * mu),
        f(x) - f(best) <= mu * norm(grad(x)) ** 2 / 2,
        has(f, "strongly convex", mu),
        has(f, "smooth", L),
        LEAST,
    ),
    "Lipschitz": (norm(grad(x)) <= L, norm(grad(x)) <= L / 2, has(f, "Lipschitz", L), has(f, "convex"), LEAST),
    "monotone": (h(a) <= h(b), h(a) + 1 <= h(b), has(h, "nondecreasing"), a < b),
    "a minimiser alone": (norm(grad(best)) == 0, gap(x, y) >= 0, LEAST),
    "a lower bound": (h(2) >= c, h(2) >= c + 1, for_all(r, h(r) >= c)),
    "a bound that varies": (h(a) >= a + 1, h(a) > exp(a), for_all(r, h(r) >= exp(r))),
    "smoothness written out": (
        gap(x, y) <= L / 2 * norm(x - y) ** 2,
        gap(x, y) <= L / 8 * norm(x - y) ** 2,
        for_all(x, y, norm(grad(x) - grad(y)) <= L * norm(x - y)),
        L > 0,
    ),
    "a map that is Lipschitz": (
        norm(F(F(x)) - F(F(y))) <= L**2 * norm(x - y),
        norm(F(F(x)) - F(F(y))) <= L * norm(x - y),
        for_all(u, w, norm(F(u) - F(w)) <= L * norm(u - w)),
        L > 0,
    ),
    "two bounds in a row": (
        f(y) - c <= (1 - mu / L) * (f(x) - c),
        f(y) - c <= (1 - mu / L - mu / (50 * L)) * (f(x) - c),
        f(y) <= f(x) - norm(grad(x)) ** 2 / (2 * L),
        norm(grad(x)) ** 2 >= 2 * mu * (f(x) - c),
        mu > 0,
        mu <= L,
    ),
    "integrable": (
        integral(r, h(r) + 2 * q(r), -OO, OO) == integral(r, h(r), -OO, OO) + 2 * integral(r, q(r), -OO, OO),
        integral(r, h(r) * q(r), -OO, OO) == integral(r, h(r), -OO, OO) * integral(r, q(r), -OO, OO),
    ),
    "an energy": (
        integral(r, exp(a - h(r)), -OO, OO) == exp(a) * integral(r, exp(-h(r)), -OO, OO),
        integral(r, exp(a - h(r)), -OO, OO) == a * integral(r, exp(-h(r)), -OO, OO),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_confirms_the_claim_and_refutes_its_twin(name):
    right, wrong, *givens = PAIRS[name]
    assert holds(right, *givens)
    assert fails(wrong, *givens)


def test_a_hypothesis_that_cannot_be_shown_everywhere_gives_no_counterexample():
    assert not fails(h(30) >= exp(30), for_all(r, h(r) >= exp(r)))
    assert not fails(a <= 0, for_all(r, a * r**2 <= 1000))


SLOPES = {
    "convex": lambda first, second, bound: second >= 0,
    "concave": lambda first, second, bound: second <= 0,
    "strongly convex": lambda first, second, bound: second >= bound,
    "smooth": lambda first, second, bound: abs(second) <= bound,
    "Lipschitz": lambda first, second, bound: abs(first) <= bound,
    "nondecreasing": lambda first, second, bound: first >= 0,
    "nonincreasing": lambda first, second, bound: first <= 0,
}


@pytest.mark.parametrize("name", SLOPES)
def test_the_function_that_is_shown_has_its_property(name):
    """Only one that is no quadratic refutes this claim."""
    claim = h(a + 3) - h(a) == 3 * (h(a + 2) - h(a + 1))
    found = searched(claim, has(h, name, L if name in ("strongly convex", "smooth", "Lipschitz") else None))
    assert isinstance(found, refute.Counterexample)
    point, bound = sympy.Symbol("t"), sympy.sympify(found.values.get("L", "0"))
    shown = sympy.parse_expr(found.values["h(t)"].replace("^", "**"), transformations="all")
    slopes = shown.diff(point), shown.diff(point, 2)
    for value in Random(0).sample(range(-30, 30), 12):
        assert SLOPES[name](*(each.subs(point, sympy.Rational(value, 5)) for each in slopes), bound)
