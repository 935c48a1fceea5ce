"""Limits: exactly by expanding in powers, or else enclosed by a tail. Values at shrinking distances prove nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import Form, as_polynomial, form
from ..arithmetic.germs import Germ, NoExpansion
from ..arithmetic.numbers import ONE, ZERO, Scalar, Undefined, is_zero
from ..arithmetic.scalars import reciprocal
from ..arithmetic.tails import Tail, tending
from .calculus import first_of, require_fixed_laws
from .series import series

if TYPE_CHECKING:
    from .scope import Scope

_FAR = fmpq(2) ** 800
_NARROW = arb(2) ** -64
_SIDES = {"above": (1,), "below": (-1,), "both": (1, -1)}
# The distance to the point is ε, with few terms or with many, or else ε² so that a root of it is a power too.
_EXPANSIONS = ((1, 5), (1, 12), (2, 12))


class _Diverges(Undefined):
    def __init__(self) -> None:
        super().__init__("a limit that does not exist or is not finite")


class Pole(_Diverges):
    """The body is shown to grow without bound."""


def limit(scope: Scope, term: t.Limit) -> m.Value:
    require_fixed_laws(scope, (term.variable,), term.body)
    is_real = isinstance(term.variable.domain, t.Shape)
    if (whole := _as_series(term)) is not None:
        return series(scope, whole)

    def at(point: Scalar) -> m.Value:
        return scope.bind({term.variable: point}).value(term.body)

    if term.point in (t.INFINITY, t.Neg(t.INFINITY)):
        side = 1 if term.point == t.INFINITY else -1
        try:
            return _at_zero(lambda distance: at(reciprocal(distance) * side))
        except Undefined as cause:
            if is_real or isinstance(cause, _Diverges):
                raise
            raise NoExpansion from None  # such as (-1)^n, which has values at whole numbers alone
    if not is_real or type(point := scope.value(term.point)) not in (fmpq, arb):
        raise NoExpansion
    return _from_sides(at, point, _SIDES[term.side])


def _as_series(term: t.Limit) -> t.Sum | None:
    match term.body:
        case t.Sum(t.Symbol(name, t.Range(first, last)) as index, body, ()) if last == term.variable:
            if term.point == t.INFINITY and last not in (*t.free_symbols(body), *t.free_symbols(first)):
                endless = t.Symbol(name, t.Range(first, t.INFINITY))
                return t.Sum(endless, t.substitute(body, {index: endless}))
    return None


def _from_sides(at: Callable[[Scalar], m.Value], point: Scalar, sides: tuple[int, ...]) -> m.Value:
    """A side on which the body has no values is no part of its domain."""
    found = []
    for side in sides:
        try:
            found.append(_at_zero(lambda distance, side=side: at(point + distance * side)))  # type: ignore[misc]
        except _Diverges:
            raise
        except Undefined:
            continue
    if not found or any(map(m.is_pivot, m.entries_of(m.subtract(found[0], found[-1])))):
        raise _Diverges
    return found[0]


def _at_zero(at: Callable[[Scalar], m.Value]) -> m.Value:
    """The limit of a function of a positive distance."""

    def by(distance: Scalar) -> m.Value:
        value = at(distance)
        return m.like(value, list(map(_end_of, m.entries_of(value))))

    distances = [Germ(order, [ONE, *[ZERO] * count]) for order, count in _EXPANSIONS]
    with tending():
        return first_of(*(partial(by, each) for each in (*distances, Tail(_FAR, ONE, -ONE))))


def _end_of(x: Scalar) -> Scalar:
    if type(x) in (fmpq, arb):
        return x
    if type(x) is Form and (polynomial := as_polynomial(x)) is not None:
        ends = {monomial: _end_of(coefficient) for monomial, coefficient in polynomial.items()}
        return form([({monomial: end for monomial, end in ends.items() if not is_zero(end)}, {})])
    if type(x) is Germ:
        # Where balls fail to cancel exactly, the limit is still the constant term if it exists at all.
        poles = x.terms[: max(-x.first, 0)]
        if any(map(m.is_pivot, poles)):
            raise Pole
        if all(abs(each) < _NARROW for each in poles):
            return x.coefficient(0)
    if type(x) is Tail and (values := arb(x.values())).rad() < _NARROW:
        return values
    raise NoExpansion
