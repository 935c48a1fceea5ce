"""Givens about every member of an endless family. A counterexample must meet them for ever."""

import pytest

from derivations import refute
from derivations import terms as t

from .notation import (
    FROM_ZERO,
    ONE,
    at,
    diff,
    fails,
    for_all,
    holds,
    log,
    norm,
    searched,
    shape,
    span,
    sqrt,
    symbols,
    total,
)

a, b, rho = symbols("a b rho")
d, T = symbols("d T", t.NATURALS)
k, j = symbols("k j", FROM_ZERO)
s, layer = symbols("s", span(0, T - 1)), symbols("l", span(1, T - 1))
x, v, g = symbols("x v g", t.SCALAR, FROM_ZERO)
y, A = symbols("y", shape(d), FROM_ZERO), symbols("A", shape(d, d))
error = symbols("e", t.SCALAR, span(1, T))
f, u = symbols("f", t.SCALAR, t.SCALAR), symbols("u")
SHARE = (rho > 0, rho < 1)

# A true claim, a wrong twin, and the givens.
PAIRS = {
    "a closed form": (
        x(T) == a**T * x(0) + total(s, a ** (T - 1 - s) * g(s)),
        x(T) == a**T * x(0) + total(s, a**s * g(s)),
        for_all(k, x(k + 1) == a * x(k) + g(k)),
    ),
    "a matrix power": (y(T) == A**T * y(0), y(T) == A ** (T - 1) * y(0), for_all(k, y(k + 1) == A * y(k))),
    "a difference": (x(T) == x(0) + T * b, x(T) == T * b, for_all(k, x(k + 1) - x(k) == b)),
    "a start": (x(T) == 2**T - 1, x(T) == 2**T, for_all(k, x(k + 1) == 2 * x(k) + 1), x(0) == 0),
    "an end": (x(0) == 1, x(0) == 2, for_all(k, x(k + 1) == 2 * x(k)), x(3) == 8),
    "two that are coupled": (
        x(T + 1) == x(T) + b * (x(T) - x(T - 1)) - at(u, diff(f(u), u), x(T)),
        x(T + 1) == x(T) - b * (x(T) - x(T - 1)) - at(u, diff(f(u), u), x(T)),
        for_all(k, x(k + 1) == x(k) - v(k + 1)),
        for_all(k, v(k + 1) == b * v(k) + at(u, diff(f(u), u), x(k))),
    ),
    "one that runs backwards for ever": (
        x(T) == g(T) + rho * g(T + 1) + rho**2 * x(T + 2),
        x(T) == g(T) + rho * g(T + 1) + rho * x(T + 2),
        for_all(k, x(k) == g(k) + rho * x(k + 1)),
        *SHARE,
    ),
    "layers from the last to the first": (
        error(1) == a ** (T - 1) * error(T),
        error(1) == a**T * error(T),
        for_all(layer, error(layer) == a * error(layer + 1)),
    ),
    "a contraction with noise": (
        x(T) <= (1 - rho) ** T * x(0) + b / rho,
        x(T) <= (1 - rho) ** T * x(0) + b / (1 - rho),
        for_all(k, x(k + 1) <= (1 - rho) * x(k) + b),
        for_all(k, x(k) >= 0),
        b > 0,
        *SHARE,
    ),
    "a bound the wrong way": (x(T) <= x(0), x(T) >= x(0), for_all(k, x(k + 1) <= x(k))),
    "a division that stays defined": (
        x(T) ** 2 >= a,
        x(T) ** 2 <= a,
        for_all(k, x(k + 1) == (x(k) + a / x(k)) / 2),
        a > 0,
    ),
    "a bound on every member": (norm(y(1) + y(T)) <= 2 * b, norm(y(1) + y(T)) <= b, for_all(k, norm(y(k)) <= b)),
    "a discounted series": (
        total(j, rho**j * g(T + j)) == g(T) + rho * total(j, rho**j * g(T + j + 1)),
        total(j, rho**j * g(T + j)) == g(T + 1) + rho * total(j, rho**j * g(T + j + 1)),
        *SHARE,
    ),
    "masses on an endless range": (g(0) + g(1) < 1, total(j, g(j)) == 2, t.MassFunction(g.term, (0,))),
    "a thousand steps": (x(1000) == x(0) + 1000, x(1000) == x(0) + 999, for_all(k, x(k + 1) == x(k) + 1)),
}
# No sequence meets these for ever, though its first members may.
DOOMED = {
    "it falls through its bound": (for_all(k, x(k + 1) == x(k) - ONE / 1000), for_all(k, x(k) > 0)),
    "it leaves the domain of a root": (for_all(k, x(k + 1) == sqrt(x(k) ** 2 - ONE / 1000)),),
    "it leaves the domain of a logarithm": (for_all(k, x(k + 1) == x(k) + log(1000 - k)),),
    "its bound falls through zero": (for_all(k, x(k) ** 2 <= 1000 - k),),
}


@pytest.mark.parametrize("name", PAIRS)
def test_confirms_the_claim_and_refutes_its_twin(name):
    right, wrong, *givens = PAIRS[name]
    assert holds(right, *givens)
    assert fails(wrong, *givens)


@pytest.mark.parametrize("name", DOOMED)
def test_first_members_alone_refute_nothing(name):
    assert isinstance(searched(x(1) == 77, *DOOMED[name]), refute.NoInstance)


def test_a_derivative_by_a_parameter_of_a_recurrence_is_not_refuted():
    assert not fails(diff(x(1), a) == x(0), for_all(k, x(k + 1) == a * x(k)))


def test_a_counterexample_says_how_a_sequence_goes_on():
    shown = searched(g(T) == g(T + 1)).values
    assert list(shown.values())[-1].endswith("and so are all later ones")
