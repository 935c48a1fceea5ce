"""Enclosures of functions of y for all y beyond some start, which bound the ends of an improper integral.

A tail is c y^p exp(a y^r + b y^s + ...), where c and the rates a, b are balls within which they may vary with y.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from flint import arb, fmpq

from derivations.terms import Unsupported

from .numbers import ONE, ZERO, Scalar, Subtracting, is_zero, spend, unless_complex

_LOG_DEGREE = fmpq(1, 8)  # the power of y by which its logarithm is bounded


class Unbounded(Unsupported):
    def __init__(self) -> None:
        super().__init__("the end of a series or of an improper integral could not be bounded")


_IS_TENDING = ContextVar("is_tending", default=False)


@contextmanager
def tending() -> Iterator[None]:
    """Held while a variable is a tail or a germ. All of those are in one variable, so a second is refused."""
    if _IS_TENDING.get():
        raise Unsupported("a limit or an improper integral with no closed form stands within another")
    token = _IS_TENDING.set(True)
    try:
        yield
    finally:
        _IS_TENDING.reset(token)


def _up_to(bound: Scalar) -> Scalar:
    return arb(0).union(arb(bound))


@dataclass(frozen=True, eq=False)
class Tail(Subtracting):
    start: Scalar  # at least 1
    scale: Scalar = ONE
    degree: Scalar = ONE  # exact
    rates: dict[Scalar, Scalar] = field(default_factory=dict)  # by their powers of y, which are positive

    def _constant(self, value: Scalar) -> Tail:
        return Tail(self.start, value, ZERO)

    def _greatest_log(self, degree: Scalar) -> Scalar:
        """Of log(y) / y^degree, which peaks where log y = 1 / degree."""
        at = arb(self.start).log().max(arb(1 / degree))
        return at * (-at * degree).exp()

    def growth(self) -> Scalar | None:
        """A ball that holds it without its scale, if that is seen to be bounded."""
        if not self.rates:
            return None if self.degree > 0 else _up_to(arb(self.start) ** self.degree) if self.degree else ONE
        top, start = max(self.rates), arb(self.start)
        lower = (_up_to(start ** (power - top)) * rate for power, rate in self.rates.items() if power != top)
        rate = sum(lower, self._greatest_log(top) * max(self.degree, ZERO) + self.rates[top])
        return _up_to((rate.upper() * start**top).exp()) if rate < 0 else None

    def _over(self, other: Tail) -> Scalar | None:
        return (replace(self, scale=ONE) * replace(other, scale=ONE).power(-ONE)).growth()

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) in (fmpq, arb, int):
            return self if not other or is_zero(other) else self + self._constant(other)
        if type(other) is not Tail:
            return unless_complex(other)
        for greater, lesser in ((self, other), (other, self)):
            if (share := lesser._over(greater)) is not None:
                return replace(greater, scale=greater.scale + lesser.scale * share)
        raise Unbounded

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) in (fmpq, arb, int):
            return ZERO if is_zero(other * ONE) else replace(self, scale=self.scale * other)
        if type(other) is not Tail:
            return unless_complex(other)
        spend(8)
        both = dict(self.rates)
        for power, rate in other.rates.items():
            both[power] = both[power] + rate if power in both else rate
        rates = {power: rate for power, rate in both.items() if not is_zero(rate)}
        return Tail(self.start, self.scale * other.scale, self.degree + other.degree, rates)

    __radd__ = __add__
    __rmul__ = __mul__

    def sign(self) -> int:
        if not (self.scale > 0 or self.scale < 0):
            raise Unbounded
        return 1 if self.scale > 0 else -1

    def power(self, exponent: Scalar) -> Tail:
        if type(exponent) is not fmpq or (self.sign() < 0 and exponent.q != 1):
            raise Unbounded
        scale = self.scale ** int(exponent.p) if exponent.q == 1 else arb(self.scale) ** exponent
        return Tail(self.start, scale, self.degree * exponent, {p: rate * exponent for p, rate in self.rates.items()})

    def exp(self) -> Tail:
        if (bound := self.growth()) is not None:
            return self._constant(arb(self.scale * bound).exp())
        if not self.rates:
            return Tail(self.start, ONE, ZERO, {self.degree: self.scale})
        # It falls faster than any tail can, so it lies between zero and one that falls.
        if self.sign() > 0 or (share := Tail(self.start)._over(self)) is None:
            raise Unbounded
        return Tail(self.start, _up_to(ONE), ZERO, {ONE: arb(self.scale).upper() / arb(share).upper()})

    def log(self) -> Scalar:
        if self.sign() < 0:
            raise Unbounded
        parts = [Tail(self.start, rate, power) for power, rate in self.rates.items()]
        parts.append(Tail(self.start, _up_to(self._greatest_log(_LOG_DEGREE)), _LOG_DEGREE) * self.degree)
        return sum(parts, self._constant(arb(self.scale).log()))

    def sin(self) -> Tail:
        return self._constant(arb(0, 1))

    cos = sin

    def values(self) -> Scalar:
        """A ball that holds all its values, if they are seen to be bounded."""
        if (growth := self.growth()) is None:
            raise Unbounded
        return self.scale * growth

    def _levelled(self, rising: Callable[[arb], arb], height: Scalar) -> Tail:
        """An odd function of it, which rises towards `height`."""
        if self.growth() is not None:
            return self._constant(rising(arb(self.values())))
        least = 1 / abs(arb(self.power(-ONE).values())).upper()
        return self._constant(rising(least).union(arb(height)) * self.sign())

    def tanh(self) -> Tail:
        return self._levelled(arb.tanh, ONE)

    def erf(self) -> Tail:
        return self._levelled(arb.erf, ONE)

    def atan(self) -> Tail:
        return self._levelled(arb.atan, arb.pi() / 2)

    def integral(self) -> Scalar:
        """A ball that holds it, from the start on."""
        envelope = Tail(self.start, ONE, fmpq(-2) if self.rates else self.degree)
        if envelope.degree >= -1 or (share := self._over(envelope)) is None:
            raise Unbounded
        return self.scale * share * arb(self.start) ** (envelope.degree + 1) / -(envelope.degree + 1)

    def total(self) -> Scalar:
        """A ball that holds its sum over the whole numbers after the start."""
        degree = fmpq(-2) if self.rates else self.degree
        if degree >= -1 or (share := self._over(Tail(self.start, ONE, degree))) is None:
            raise Unbounded
        return self.scale * share * arb(-degree).zeta(arb(self.start + 1))
