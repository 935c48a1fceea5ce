"""The atoms at the leaves: entries of symbols, indices as numbers, and comparisons of indices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from derivations.terms import ONE, Range, Shape, Symbol

from . import signs
from .poly import (
    ANY_SIGN,
    HALF,
    NEGATIVE,
    NONNEGATIVE,
    NULL,
    POSITIVE,
    Atom,
    Index,
    Kind,
    Poly,
    Rational,
    arguments,
)

if TYPE_CHECKING:
    from .ring import Ring


class _Discrete(Kind):
    def is_integer(self, atom: Atom) -> bool:
        return True

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return atom[0].ring.zero


class _Value(_Discrete):
    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return arguments[0]


class _Size(_Discrete):
    """The number of elements of the finite set that is its data."""


class _Pi(Kind):
    def sign(self, atom: Atom) -> int:
        return POSITIVE


class _Entry(Kind):
    """Of a symbol. Its arguments are the indices of the member, then those of the row and the column, if it has any."""

    has_places = True

    def build(self, ring: Ring, data: Symbol, arguments: Sequence[Poly]) -> Poly:
        indices = [index for each in arguments if (index := ring.as_index(each)) is not None]
        if len(indices) == len(arguments):
            return entry(ring, data, indices)
        if data not in ring.symmetries:
            return ring.compound(self, data, arguments)
        symmetry, because = ring.symmetries[data]
        ring.use(because)
        *member, row, column = arguments
        if not symmetry:
            return delta(row, column) * ring.compound(self, data, [*member, row, row])
        # The mean of both orders cannot depend on the names of the indices.
        both = ring.compound(self, data, arguments) + ring.compound(self, data, [*member, column, row]) * symmetry
        return both * HALF

    def sign(self, atom: Atom) -> int:
        ring, symbol = atom[0].ring, atom[0].data
        if symbol not in ring.masses:
            return ANY_SIGN
        ring.use(ring.masses[symbol][1])
        return POSITIVE

    def is_integer(self, atom: Atom) -> bool:
        return isinstance(atom[0].data.domain, Range)


class _Comparison(_Discrete):
    """A function of the difference of two integers, or elements: of two indices where it can be."""

    settles = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        difference = arguments[0] - arguments[1] if len(arguments) == 2 else arguments[0]
        pair = _as_indices(difference)
        alike = pair is not None and pair[0].value is None and pair[0].sort is pair[1].sort
        if not alike and (value := self.decided(difference, signs.sign(difference))) is not None:
            return value
        if pair is None:
            return ring.compound(self, None, [difference])
        return ring.atom(ring.head(self, None, group=(((1, 0), self.parity),)), pair)

    def decided(self, difference: Poly, sign: int) -> Poly | None:
        raise NotImplementedError


class _Delta(_Comparison):
    parity = 1

    def decided(self, difference: Poly, sign: int) -> Poly | None:
        return difference.ring.one if sign == NULL else None if sign & NULL else difference.ring.zero

    def sign(self, atom: Atom) -> int:
        return NONNEGATIVE

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        return None if exponent == 1 else atom[0].ring.of(atom)


class _Order(_Comparison):
    """The sign of the difference: -1, 0 or 1. Being skew, it makes a sum over i < j half of one over all pairs."""

    parity = -1

    def decided(self, difference: Poly, sign: int) -> Poly | None:
        if sign & POSITIVE and sign & NEGATIVE:
            return None
        return (1 - delta(difference, difference.ring.zero)) * (1 if sign & POSITIVE else -1)

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if exponent == 1 or exponent.denominator != 1:
            return None
        ring = atom[0].ring
        return ring.of(atom) if exponent % 2 else 1 - DELTA.build(ring, None, arguments(atom))


VALUE, SIZE, PI, ENTRY, DELTA, ORDER = _Value(), _Size(), _Pi(), _Entry(), _Delta(), _Order()


def _as_indices(difference: Poly) -> tuple[Index, Index] | None:
    ring = difference.ring
    generic = {m: c for m, c in difference.terms.items() if any(i.value is None for (_, at), _ in m for i in at)}
    if len(generic) == 1:
        ((monomial, coefficient),) = generic.items()
        plus = Poly(ring, generic) if coefficient > 0 else difference - Poly(ring, {monomial: coefficient})
    else:
        plus = Poly(ring, {m: c for m, c in difference.terms.items() if c > 0})
    left, right = ring.as_index(plus), ring.as_index(plus - difference)
    return None if left is None or right is None else (left, right)


def axes(symbol: Symbol) -> int:
    """How many indices an entry of the symbol has, after those of the member."""
    domain = symbol.domain
    return (domain.rows != ONE) + (domain.columns != ONE) if isinstance(domain, Shape) else 0


def entry(ring: Ring, symbol: Symbol, indices: Sequence[Index] = ()) -> Poly:
    if symbol not in ring.symmetries:
        return ring.atom(ring.head(ENTRY, symbol), tuple(indices))
    symmetry, because = ring.symmetries[symbol]
    ring.use(because)
    *member, row, column = indices
    if not symmetry:
        return same(ring, row, column) * ring.atom(ring.head(ENTRY, symbol), (*member, row, row))
    swap = (*range(len(member)), len(member) + 1, len(member))
    return ring.atom(ring.head(ENTRY, symbol, group=((swap, symmetry),)), tuple(indices))


def delta(left: Poly, right: Poly) -> Poly:
    return DELTA.build(left.ring, None, (left, right))


def same(ring: Ring, left: Index, right: Index) -> Poly:
    """The delta of two indices."""
    if left == right:
        return ring.one
    if left.value is None and left.sort is right.sort:
        return ring.atom(ring.head(DELTA, None, group=(((1, 0), 1),)), (left, right))
    return delta(ring.value(left), ring.value(right))


def at_most(left: Poly, right: Poly) -> Poly:
    """1 if left <= right, and otherwise 0."""
    return (ORDER.build(left.ring, None, (right, left)) + delta(left, right) + 1) * HALF


def pi(ring: Ring) -> Poly:
    return ring.atom(ring.head(PI, None), ())


def is_integer(poly: Poly) -> bool:
    return all(
        coefficient.denominator == 1
        and all(e > 0 and e.denominator == 1 and atom[0].kind.is_integer(atom) for atom, e in monomial)
        for monomial, coefficient in poly.terms.items()
    )
