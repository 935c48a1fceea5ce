"""Powers with a rational exponent, and absolute values. Each function is right wherever its value is defined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, Any

from derivations.terms import LimitReached
from derivations.terms.budget import budget

from . import factors, signs
from .poly import (
    NEGATIVE,
    NONNEGATIVE,
    NULL,
    POSITIVE,
    Atom,
    Kind,
    Poly,
    Rational,
    Undefined,
    argument,
    rational,
    size_of,
)

if TYPE_CHECKING:
    from .ring import Ring


class _Prime(Kind):
    """The prime that is its data, under an exponent between 0 and 1."""

    settles = True

    def sign(self, atom: Atom) -> int:
        return POSITIVE

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if not (whole := floor(exponent)):
            return None
        return atom[0].ring.monomial([(atom, exponent - whole)], _number_power(atom[0].data, whole))


class _Absolute(Kind):
    """Under an exponent between 0 and 2."""

    parity = 1
    settles = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return absolute(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        inner = argument(atom)
        return d(inner) * reciprocal(inner) * inner.ring.of(atom)

    def sign(self, atom: Atom) -> int:
        return POSITIVE | signs.sign(argument(atom)) & NULL

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if not (even := 2 * floor(Fraction(exponent, 2))):
            return None
        return power(argument(atom), even) * atom[0].ring.monomial([(atom, exponent - even)])


PRIME, ABSOLUTE = _Prime(), _Absolute()


def _number_power(base: Rational, exponent: int) -> Rational:
    if abs(base) == 1:
        return base if exponent % 2 else 1
    if max(abs(base.numerator), base.denominator).bit_length() * abs(exponent) > budget().number_bits:
        raise LimitReached(f"a number of more than {budget().number_bits:,} bits")
    return rational(Fraction(base) ** exponent)


def reciprocal(poly: Poly) -> Poly:
    return power(poly, -1)


def power(base: Poly, exponent: Rational) -> Poly:
    ring = base.ring
    if exponent == 1:
        return base
    if not exponent:
        return ring.one
    is_whole = exponent.denominator == 1
    if is_whole and exponent > 0 and len(base.terms) > 1:
        return base ** int(exponent)
    coefficient, parts = factors.factorised(base)
    if not coefficient:
        if exponent < 0:
            raise Undefined("a division by zero")
        return ring.zero
    if is_whole:
        scaled = [(atom, rational(e * exponent)) for atom, e in parts]
        return ring.monomial(scaled, _number_power(coefficient, int(exponent)))
    roots = [((ring.head(PRIME, p), ()), rational(e * exponent)) for p, e in factors.primes(size_of(coefficient))]
    product, rest = [ring.monomial(roots)], []
    orientation = 1 if coefficient > 0 else -1
    for atom, count in parts:
        known = signs.of_atom(atom)
        if count.denominator != 1 or not known & NEGATIVE:
            product.append(_root(atom, 1, count * exponent))
        elif not known & POSITIVE:
            product.append(_root(atom, -1, count * exponent))
            orientation *= -1 if count % 2 else 1
        elif count % 2:
            rest.append((atom, count))
        elif not atom[0].is_unit:
            product.append(ring.monomial([(_absolute_atom(atom), rational(count * exponent))]))
    if len(rest) == 1:
        product.append(_root(rest[0][0], orientation, rest[0][1] * exponent))
    elif rest:
        # Only the product of these is known not to be negative.
        radicand, _ = ring.labelled(factors.RADICAND, None, [ring.monomial(rest, orientation)])
        product.append(ring.monomial([(radicand, exponent)]))
    elif orientation < 0:
        raise Undefined("a root of a negative number")
    return ring.multiply(product)


def _root(atom: Atom, orientation: int, exponent: Rational) -> Poly:
    """A power of the atom or of its negation, whichever is not negative."""
    head = atom[0]
    if orientation < 0 or head.kind is factors.PAREN or any(sign < 0 for _, sign in head.group):
        atom, _ = head.ring.labelled(factors.RADICAND, None, [head.ring.of(atom) * orientation])
    return head.ring.monomial([(atom, rational(exponent))])


def _absolute_atom(atom: Atom) -> Atom:
    ring = atom[0].ring
    return ring.labelled(ABSOLUTE, None, [ring.of(atom)])[0]


def absolute(poly: Poly) -> Poly:
    ring = poly.ring
    if (known := _with_known_sign(poly)) is not None:
        return known
    coefficient, parts = factors.factorised(poly)
    product, rest = [ring.number(size_of(coefficient))], []
    for atom, exponent in parts:
        if (known := _with_known_sign(ring.monomial([(atom, exponent)]))) is not None:
            product.append(known)
        elif exponent % 2 != 1:
            product.append(ring.monomial([(atom, exponent)]))
        elif not atom[0].is_unit:
            rest.append((atom, exponent))
    if 1 < len(rest) < len(parts) and (known := _with_known_sign(ring.monomial(rest))) is not None:
        return ring.multiply([*product, known])
    return ring.multiply([*product, *(ring.monomial([(_absolute_atom(atom), e)]) for atom, e in rest)])


def _with_known_sign(poly: Poly) -> Poly | None:
    if signs.has_sign(poly, NONNEGATIVE):
        return poly
    return -poly if signs.has_sign(-poly, NONNEGATIVE) else None
