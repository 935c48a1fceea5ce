"""Exponentials, logarithms, symbolic powers and indexed products.

`LOG` is the logarithm of the absolute value, so it splits over every product with no question of sign. A power or a
product whose base is not known to be positive is `RAISED` of a multiple, or a sum, of `FORMAL_LOG`s. The multiples are
whole, so that no branch of the logarithm is chosen, unless the base is not negative.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Any

from derivations.terms import Unsupported

from . import factors, powers, signs, substitution, sums, symbols
from .poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Atom,
    Head,
    Kind,
    Monomial,
    Poly,
    Undefined,
    argument,
    arguments,
    size_of,
)

if TYPE_CHECKING:
    from .ring import Ring


class _Exp(Kind):
    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return exp(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return d(argument(atom)) * atom[0].ring.of(atom)

    def sign(self, atom: Atom) -> int:
        return POSITIVE


class _Raised(_Exp):
    """Its data says whether the bases are not negative."""

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return raised(arguments[0])

    def sign(self, atom: Atom) -> int:
        _, body = sums.flattened(argument(atom))
        bases = [argument(each) for each in body.atoms() if each[0].kind is FORMAL_LOG]
        is_nonzero = bases and all(signs.has_sign(base, NONZERO) for base in bases)
        return (NONNEGATIVE if atom[0].data else ANY_SIGN) & ~(NULL if is_nonzero else 0)


class _Log(Kind):
    parity = 1

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return log(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        inner = argument(atom)
        return d(inner) * powers.reciprocal(inner)

    def sign(self, atom: Atom) -> int:
        inner = argument(atom)
        for candidate in (inner, -inner):
            if signs.has_sign(candidate, NONNEGATIVE):
                return signs.sign(candidate - 1)
        return ANY_SIGN


class _FormalLog(_Log):
    """Its data says whether it is of the absolute value."""

    parity = 0

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return formal_log(arguments[0], data)

    def sign(self, atom: Atom) -> int:
        return ANY_SIGN


class _Power(Kind):
    """A base of unknown sign to an exponent that may or may not be whole, which obeys few laws."""

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return general_power(*arguments)

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        base, exponent = arguments(atom)
        return base.ring.of(atom) * d(exponent * log(base))


EXP, RAISED, LOG, FORMAL_LOG, POWER = _Exp(), _Raised(), _Log(), _FormalLog(), _Power()


def exp(poly: Poly) -> Poly:
    ring = poly.ring
    product, whole = [], []
    for monomial, coefficient in poly.terms.items():
        term = Poly(ring, {monomial: 1})
        if (atom := term.atom) is None or atom[0].kind is not LOG:
            product.append(powers.power(ring.compound(EXP, None, [term]), coefficient))
        elif coefficient.denominator == 1:
            whole.append(powers.power(argument(atom), coefficient))
        else:
            product.append(powers.power(powers.absolute(argument(atom)), coefficient))
    return ring.multiply([*product, powers.absolute(ring.multiply(whole))] if whole else product)


def log(poly: Poly) -> Poly:
    """The logarithm of the absolute value."""
    ring = poly.ring
    coefficient, parts = factors.factorised(poly)
    if not coefficient:
        raise Undefined("the logarithm of zero")
    numbers = [ring.compound(LOG, None, [ring.number(p)]) * count for p, count in factors.primes(size_of(coefficient))]
    return ring.add([*numbers, *(_log_of_atom(atom) * exponent for atom, exponent in parts)])


def _log_of_atom(atom: Atom) -> Poly:
    head = atom[0]
    ring, kind = head.ring, head.kind
    if head.is_unit:
        return ring.zero
    if kind is EXP:
        return argument(atom)
    if kind is RAISED:
        return _with_real_logs(argument(atom))
    if kind is POWER:
        base, exponent = arguments(atom)
        return exponent * log(base)
    if kind is powers.PRIME:
        return log(ring.number(head.data))
    if kind is powers.ABSOLUTE or kind is factors.RADICAND:
        return log(argument(atom))
    return ring.compound(LOG, None, [ring.of(atom)])


def _with_real_logs(poly: Poly) -> Poly:
    def change(atom: Atom) -> Poly | None:
        return log(argument(atom)) if atom[0].kind is FORMAL_LOG else None

    return substitution.rewrite(poly, change, lambda atom: _formal_head(((atom, 1),)) is not None)


def formal_log(poly: Poly, of_absolute: bool = False) -> Poly:
    """Something to multiply by whole numbers, add up, and hand to `raised`."""
    ring = poly.ring
    coefficient, parts = factors.factorised(poly)
    if not coefficient:
        raise Undefined("a power or a product of zero")
    found = [log(ring.number(coefficient))]
    is_negative = coefficient < 0
    for atom, exponent in parts:
        known, kind = signs.of_atom(atom), atom[0].kind
        if known in (POSITIVE, NEGATIVE):
            found.append(_log_of_atom(atom) * exponent)
            is_negative ^= known == NEGATIVE and exponent % 2 == 1
        elif kind is RAISED and (atom[0].data or not of_absolute):
            found.append(argument(atom) * exponent)
        else:
            unsigned = of_absolute or exponent.denominator != 1 or not known & NEGATIVE
            base = argument(atom) if kind is factors.RADICAND else ring.of(atom)
            if kind is factors.PAREN and not unsigned and factors.natural_sign(base) < 0:
                base, is_negative = -base, is_negative ^ (exponent % 2 == 1)
            found.append(ring.compound(FORMAL_LOG, unsigned, [base]) * exponent)
    if is_negative and not of_absolute:
        found.append(ring.compound(FORMAL_LOG, False, [-ring.one]))
    return ring.add(found)


def _formal_head(monomial: Monomial) -> Head | None:
    for (head, _), _ in monomial:
        if head.kind is FORMAL_LOG:
            return head
        if head.kind is sums.SUM and (inner := _formal_head(next(iter(head.bodies[0].terms)))) is not None:
            return inner
    return None


def raised(poly: Poly) -> Poly:
    """The exponential of a combination of formal logarithms."""
    ring = poly.ring
    product = [exp(Poly(ring, {m: c for m, c in poly.terms.items() if _formal_head(m) is None}))]
    for monomial, coefficient in poly.terms.items():
        if (head := _formal_head(monomial)) is None:
            continue
        if not head.data and coefficient.denominator != 1:
            raise Unsupported("a fractional power of a product whose sign is unknown")
        term = Poly(ring, {monomial: 1})
        if (atom := term.atom) is not None and atom[0] is head:
            base = powers.absolute(argument(atom)) if head.data else argument(atom)
        elif (power := _product_of_powers(term)) is not None:
            base = power
        else:
            base = ring.compound(RAISED, head.data, [term])
            if head.bodies[0].constant == -1 and (atom := base.atom) is not None and atom[0].kind is RAISED:
                atom[0].is_unit = atom[0].settles = True
        product.append(powers.power(base, coefficient))
    return ring.multiply(product)


def _product_of_powers(term: Poly) -> Poly | None:
    """Of a sum of the formal logarithms of powers that have one base."""
    bound, body = sums.flattened(term)
    inner = None if body.atom is None or body.atom[0].data else argument(body.atom).atom
    if inner is None or inner[0].kind is not POWER:
        return None
    base, exponent = arguments(inner)
    return general_power(base, sums.total(exponent, bound)) if set(bound).isdisjoint(base.indices()) else None


def general_power(base: Poly, exponent: Poly) -> Poly:
    ring = base.ring
    if (constant := exponent.constant) is not None:
        return powers.power(base, constant)
    if not base:
        if signs.has_sign(exponent, POSITIVE):
            return base
        raise Unsupported("zero to a power that may be zero")
    if signs.has_sign(base, POSITIVE) or signs.by_coefficients(base) == POSITIVE:
        return exp(exponent * log(base))
    whole = ring.add(term for term in exponent.summands() if symbols.is_integer(term))
    if whole.terms.get((), 0) < 0 and symbols.is_integer(base) and not signs.has_sign(base, NONZERO):
        # A whole base may be zero by no accident, so it must not become a denominator.
        return ring.compound(POWER, None, [base, exponent])
    if whole == exponent:
        return raised(exponent * formal_log(base))
    if signs.has_sign(base, NONNEGATIVE):
        return raised(exponent * formal_log(base, of_absolute=True))
    coefficient, parts = factors.factorised(base)
    scale = ring.monomial([part for part in parts if signs.of_atom(part[0]) == POSITIVE], size_of(coefficient))
    rest = ring.monomial([part for part in parts if signs.of_atom(part[0]) != POSITIVE], 1 if coefficient > 0 else -1)
    opaque = ring.compound(POWER, None, [rest, exponent - whole])
    return opaque * exp((exponent - whole) * log(scale)) * general_power(base, whole)


def with_powers_merged(poly: Poly) -> Poly:
    """a^b a^c is a^(b + c) wherever the factors are defined, though not the other way round."""
    ring, parts = poly.ring, []
    for monomial, coefficient in poly.terms.items():
        exponents: dict[Poly, Poly] = {}
        kept = []
        for atom, count in monomial:
            if atom[0].kind is POWER and count.denominator == 1:
                base, exponent = arguments(atom)
                exponents[base] = exponents.get(base, ring.zero) + exponent * count
            else:
                kept.append((atom, count))
        parts.append(
            ring.multiply([Poly(ring, {tuple(kept): coefficient}), *starmap(general_power, exponents.items())])
        )
    return ring.add(parts)


def with_bases_merged(poly: Poly) -> Poly:
    """Likewise a^c b^c is (ab)^c."""
    ring, parts = poly.ring, []
    for monomial, coefficient in poly.terms.items():
        bases: dict[Poly, Poly] = {}
        kept = []
        for atom, count in monomial:
            if atom[0].kind is POWER and count.denominator == 1:
                base, exponent = arguments(atom)
                sign = 1 if max(exponent.terms.items())[1] > 0 else -1
                bases[exponent * sign] = bases.get(exponent * sign, ring.one) * powers.power(base, sign * count)
            else:
                kept.append((atom, count))
        merged = [general_power(base, exponent) for exponent, base in bases.items()]
        parts.append(ring.multiply([Poly(ring, {tuple(kept): coefficient}), *merged]))
    return ring.add(parts)
