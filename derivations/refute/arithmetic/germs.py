"""Germs: Laurent series in a positive ε that tends to zero, cut off at a known order. They give limits exactly."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from derivations.terms import Unsupported

from .duals import Slope
from .numbers import ONE, ZERO, Scalar, Subtracting, Undefined, is_zero, spend, unless_complex

_NUMBERS = (fmpq, arb, int)
_MOST_TERMS = 16


class NoExpansion(Unsupported):
    def __init__(self) -> None:
        super().__init__("a term under a limit has no expansion in powers that the evaluator can find")


class Germ(Subtracting):
    """ε^first (terms[0] + terms[1] ε + ...) + O(ε^end)."""

    __slots__ = ("first", "terms")

    def __init__(self, first: int, terms: list[Scalar]) -> None:
        zeros = next((at for at, term in enumerate(terms) if not is_zero(term)), len(terms))
        self.first, self.terms = first + zeros, terms[zeros:]

    @property
    def end(self) -> int:
        return self.first + len(self.terms)

    @property
    def leading(self) -> Scalar:
        if not self.terms:
            raise NoExpansion
        return self.terms[0]

    def coefficient(self, order: int) -> Scalar:
        if order >= self.end:
            raise NoExpansion
        return self.terms[order - self.first] if order >= self.first else ZERO

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) in _NUMBERS:
            return self if is_zero(other * ONE) else self + Germ(0, [other * ONE, *[ZERO] * _MOST_TERMS])
        if type(other) is not Germ:
            return unless_complex(other)
        spend(len(self.terms))
        first, end = min(self.first, other.first), min(self.end, other.end)
        return Germ(first, [self.coefficient(at) + other.coefficient(at) for at in range(first, end)])

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) in _NUMBERS:
            return ZERO if is_zero(other * ONE) else Germ(self.first, [term * other for term in self.terms])
        if type(other) is not Germ:
            return unless_complex(other)
        count = min(len(self.terms), len(other.terms))
        spend(count * count // 2 + 1)
        terms = [sum((self.terms[k] * other.terms[n - k] for k in range(n + 1)), ZERO) for n in range(count)]
        return Germ(self.first + other.first, terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def power(self, exponent: Scalar, leading: Scalar) -> Germ:
        """`leading` is that power of the leading coefficient. The rest follows from x y' = p x' y."""
        order = exponent * self.first if self.first else ZERO
        if type(order) is not fmpq or order.q != 1:
            raise NoExpansion
        spend(len(self.terms) ** 2)
        terms = [leading]
        for n in range(1, len(self.terms)):
            total = sum(((exponent * k - (n - k)) * self.terms[k] * terms[n - k] for k in range(1, n + 1)), ZERO)
            terms.append(total / (self.leading * n))
        return Germ(int(order), terms)

    def through(self, function: Callable[[Scalar], Scalar], slope: Slope) -> Germ:
        """f(x) is f(x_0) plus the integral of f'(x) x', for which one term fewer will do."""
        if self.first < 0:
            raise NoExpansion
        try:
            start = function(self.coefficient(0))
        except Undefined:
            raise NoExpansion from None
        terms = [self.coefficient(at) for at in range(min(self.end, _MOST_TERMS))]
        if len(terms) == 1:
            return Germ(0, [start])
        rough = Germ(0, terms[:-1])
        rate = Germ(0, [term * at for at, term in enumerate(terms) if at]) * slope(
            rough, rough.through(function, slope)
        )
        return Germ(0, [start, *(rate.coefficient(at) / (at + 1) for at in range(rate.end))])
