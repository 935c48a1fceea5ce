"""The gamma function and its relatives. The recurrence keeps the constant part of an argument above 0, up to 1."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, factorial
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget

from ..form import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    Atom,
    Kind,
    Poly,
    Ring,
    Undefined,
    argument,
    arguments,
    has_sign,
    log,
    pi,
    power,
    reciprocal,
)
from ..form.symbols import is_integer

HALF = Fraction(1, 2)


class _Gamma(Kind):
    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return gamma(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return atom[0].ring.of(atom) * polygamma(0, argument(atom)) * d(argument(atom))

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Call("gamma", show(argument(atom)))

    def sign(self, atom: Atom) -> int:
        return POSITIVE if has_sign(argument(atom), POSITIVE) else ANY_SIGN


class _Polygamma(Kind):
    """The derivative of the digamma function whose order is its data."""

    def build(self, ring: Ring, data: int, arguments: Sequence[Poly]) -> Poly:
        return polygamma(data, arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return polygamma(atom[0].data + 1, argument(atom)) * d(argument(atom))

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        point = t.Symbol("z")
        value: t.Term = t.Call("digamma", point)
        for _ in range(atom[0].data):
            value = t.Derivative(value, point)
        return t.substitute(value, {point: show(argument(atom))})

    def sign(self, atom: Atom) -> int:
        order = atom[0].data
        if not order or not has_sign(argument(atom), POSITIVE):
            return ANY_SIGN
        return POSITIVE if order % 2 else NEGATIVE


class _Binomial(Kind):
    """One that may lie at a pole of the gamma functions that would spell it."""

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return binomial(*arguments)

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Binomial(*map(show, arguments(atom)))


GAMMA, POLYGAMMA, BINOMIAL = _Gamma(), _Polygamma(), _Binomial()


def _reduced(value: Poly) -> tuple[Poly, list[Poly], int]:
    """A base, the points from the lower of base and value up to the higher, and 1 if the value is the higher."""
    shift = ceil(value.terms.get((), 0)) - 1
    if (constant := value.constant) is not None and constant <= 0 and constant.denominator == 1:
        raise Undefined("the gamma function at a pole")
    if abs(shift) > budget().gamma_shift:
        return value, [], 1
    base = value - shift
    return base, [base + step for step in range(min(shift, 0), max(shift, 0))], 1 if shift > 0 else -1


def gamma(value: Poly) -> Poly:
    ring = value.ring
    base, steps, direction = _reduced(value)
    if base.constant == 1:
        start = ring.one
    elif base.constant == HALF:
        start = power(pi(ring), HALF)
    else:
        start = ring.compound(GAMMA, None, [base])
    return ring.multiply([start, *(power(step, direction) for step in steps)])


def polygamma(order: int, value: Poly) -> Poly:
    ring = value.ring
    base, steps, direction = _reduced(value)
    scale = direction * (-1) ** order * factorial(order)
    if not order and base.constant == HALF:
        start = polygamma(0, ring.one) - log(ring.number(4))
    elif order == 1 and base.constant in (1, HALF):
        start = pi(ring) ** 2 * Fraction(1, 6 if base.constant == 1 else 2)
    else:
        start = ring.compound(POLYGAMMA, order, [base])
    return ring.add([start, *(power(step, -order - 1) * scale for step in steps)])


def binomial(top: Poly, bottom: Poly) -> Poly:
    ring = top.ring
    is_plain = has_sign(top, NONNEGATIVE)
    for count in (bottom.constant, (top - bottom).constant if is_plain else None):
        if count is not None and count.denominator == 1 and count <= budget().gamma_shift:
            if count < 0:
                return ring.zero
            return ring.multiply(top - step for step in range(int(count))) * Fraction(1, factorial(int(count)))
    if is_plain or not is_integer(top) or has_sign(top + 1, POSITIVE):
        # Where a gamma function below has a pole, the coefficient is the limit, zero, so identities carry over.
        return gamma(top + 1) * reciprocal(gamma(bottom + 1)) * reciprocal(gamma(top - bottom + 1))
    return ring.compound(BINOMIAL, None, [top, bottom])


def may_hide_a_zero(poly: Poly) -> bool:
    """Whether the form divides by a gamma function that may be infinite, so that its strict sign cannot be trusted."""
    return any(atom[0].kind is GAMMA and GAMMA.sign(atom) != POSITIVE for atom in poly.atoms()) or any(
        head.kind is GAMMA and head not in {atom[0] for atom in poly.atoms()} for head in poly.heads()
    )
