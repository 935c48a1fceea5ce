"""The normal form of each kind of scalar term."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import NONNEGATIVE, NONZERO, POSITIVE, Poly, exponentials, ranges, signs, symbols
from ..form.poly import HALF
from . import matrices
from .positions import indices_of

if TYPE_CHECKING:
    from .scope import Scope


def translate(scope: Scope, term: t.Term) -> Poly:
    ring, first = scope.ring, scope.first
    ring.spend(1)
    match term:
        case t.Number(value):
            return ring.number(value)
        case t.Constant("pi"):
            return form.pi(ring)
        case t.Cardinality(of):
            return ring.atom(ring.head(symbols.SIZE, of), ()) if of.size is None else ring.number(of.size)
        case t.Symbol():
            return scope.lookup(term, [])
        case t.Inverse(base):
            return _power(scope, base, t.Neg(t.ONE))
        case t.Pow(base, exponent):
            return _power(scope, base, exponent)
        case t.Delta(left, right):
            return form.delta(scope.scalar(left), scope.scalar(right))
        case t.Product(index, body, skip):
            return product(scope, index, body, skip)
        case t.Trace(inner):
            return scope.square(inner).matrix.trace()
        case t.Det(inner):
            return form.determinant(scope.square(inner).matrix)
        case t.Norm(inner):
            return form.power(_sum_of_squares(scope, inner), HALF)
        case t.Entry(of, indices):
            size, places = t.shape_of(of), [scope.scalar(index) for index in indices]
            if len(places) == 1:
                places.insert(size.is_column, ring.one)
            for place, length in zip(places, (size.rows, size.columns), strict=True):
                is_outside = form.has_sign(place - scope.scalar(length), POSITIVE)
                if is_outside and not scope.is_partial and not scope.needs:
                    raise form.Undefined(f"`{t.latex(term)}`, whose index is beyond the last")
                scope.require_within(place, t.Range(t.ONE, length))
            return scope.entry(of, *places)
    return matrices.entry(scope, term, first, first)


def reciprocal(scope: Scope, term: t.Term) -> Poly:
    scope.require(term, NONZERO)
    return form.reciprocal(scope.scalar(term))


def _sum_of_squares(scope: Scope, term: t.Term) -> Poly:
    squares = (form.total(scope.entry(term, *at) ** 2, indices_of(*at)) for at in scope.positions(term))
    value = scope.ring.add(squares)
    scope.learn(value, NONNEGATIVE)
    return value


def _power(scope: Scope, base: t.Term, exponent: t.Term) -> Poly:
    power = scope.scalar(exponent)
    constant = power.constant
    if isinstance(base, t.Norm) and constant is not None and constant > 0 and constant % 2 == 0:
        return _sum_of_squares(scope, base.argument) ** int(constant // 2)
    if isinstance(base, t.Call) and base.function == "exp":
        return form.exp(scope.scalar(base.argument) * power)
    if constant is not None and constant.denominator != 1:
        scope.require(base, NONNEGATIVE if constant > 0 else POSITIVE)
    elif power and signs.has_sign(-power, POSITIVE):
        scope.require(base, NONZERO)
    return form.general_power(scope.scalar(base), power)


def product(scope: Scope, index: t.Symbol, body: t.Term, skip: tuple[t.Term, ...]) -> Poly:
    if (values := _written_out(scope, index, skip)) is not None:
        return scope.ring.multiply(scope.bind(index, value).scalar(body) for value in values)
    return exponentials.raised(summed(scope, index, skip, lambda inner: exponentials.formal_log(inner.scalar(body))))


def _written_out(scope: Scope, index: t.Symbol, skip: tuple[t.Term, ...]) -> list[Poly] | None:
    """The values of an index, if it has a few that should be taken one by one."""
    domain = index.domain
    if not isinstance(domain, t.Range) or domain.last == t.INFINITY:
        return None
    first = scope.scalar(domain.first)
    count = (scope.scalar(domain.last) - first + 1).constant
    if count is None or count > (budget().explicit_terms if scope.ring.explicit else 1):
        return None
    values, left_out = [first + step for step in range(int(count))], [scope.scalar(each) for each in skip]
    if any((value - each).constant is None for value in values for each in left_out):
        return None
    return [value for value in values if value not in left_out]


def summed(scope: Scope, symbol: t.Symbol, skip: tuple[t.Term, ...], body: Callable[[Scope], Poly]) -> Poly:
    if (values := _written_out(scope, symbol, skip)) is not None:
        return scope.ring.add(body(scope.bind(symbol, value)) for value in values)
    inner, index = scope.over(symbol)
    value = body(inner.partial() if skip else inner)
    for each in skip:
        value *= 1 - form.delta(scope.ring.value(index), scope.scalar(each))
    try:
        return ranges.range_total(value, index)
    except form.Undefined as error:
        raise t.Unsupported("a sum that leaves out a term that is not defined") from error
