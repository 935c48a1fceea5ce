"""The sign of a real value, as the number -1, 0 or 1. Indicators are polynomials in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from derivations import terms as t

from . import factors, powers, signs, substitution, symbols
from .poly import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, Atom, Kind, Poly, Rational, argument

if TYPE_CHECKING:
    from .ring import Ring


class _Signum(Kind):
    """Under the exponent 1 or 2. Its derivative is right only where its argument is not zero."""

    parity = -1
    settles = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return signum(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return atom[0].ring.zero

    def sign(self, atom: Atom) -> int:
        return signs.sign(argument(atom))

    def is_integer(self, atom: Atom) -> bool:
        return True

    def bounds(self, atom: Atom) -> Iterator[tuple[Poly, int]]:
        return ((1 + atom[0].ring.of(atom) * side, NONNEGATIVE) for side in (1, -1))

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if exponent == 2 and signs.has_sign(argument(atom), NONZERO):
            return atom[0].ring.one
        if exponent in (1, 2) or exponent.denominator != 1:
            return None
        return atom[0].ring.monomial([(atom, 2 - exponent % 2)])

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Notion("sign", (show(argument(atom)),))


SIGNUM = _Signum()


def signum(value: Poly) -> Poly:
    ring = value.ring
    if (known := signs.sign(value)) in (POSITIVE, NEGATIVE):
        return ring.number(1 if known == POSITIVE else -1)
    if value and symbols.is_integer(value) and not any(head.kind is SIGNUM for head in value.heads()):
        return symbols.ORDER.build(ring, None, [value])
    coefficient, parts = factors.factorised(value)
    product = [ring.number((coefficient > 0) - (coefficient < 0))]
    for atom, exponent in parts:
        if (own := signs.of_factors(((atom, exponent),))) in (POSITIVE, NEGATIVE):
            product.append(ring.number(1 if own == POSITIVE else -1))
        else:
            product.append(ring.compound(SIGNUM, None, [ring.of(atom)]) ** (1 if exponent % 2 == 1 else 2))
    return ring.multiply(product)


def without_absolute_values(poly: Poly) -> Poly:
    """The same value, with |u| as u times its sign."""

    def change(atom: Atom) -> Poly | None:
        return argument(atom) * signum(argument(atom)) if atom[0].kind is powers.ABSOLUTE else None

    return substitution.rewrite(poly, change, lambda atom: any(head.kind is powers.ABSOLUTE for head in atom[0].inside))
