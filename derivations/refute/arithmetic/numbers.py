"""The bottom of the tower: exact rationals, balls that enclose the rest, and the count of work done on them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import RLock
from typing import Any, TypeAlias

from flint import acb, arb, ctx, fmpq

from derivations.terms import LimitReached, Unsupported, require_time
from derivations.terms.budget import budget

# An `fmpq`, an `arb` (an `acb` inside a quadrature), a `Form`, a `Germ`, a `Tail` or a `Dual`. They mix under + - *,
# which the stubs of python-flint cannot express. Division can fail, so it is a function.
Scalar: TypeAlias = Any

ZERO: Scalar = fmpq(0)
ONE: Scalar = fmpq(1)
HALF: Scalar = fmpq(1, 2)


class Subtracting(ABC):
    """A scalar of our own, whose differences follow from its sums and products."""

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Scalar) -> Scalar: ...

    @abstractmethod
    def __mul__(self, other: Scalar) -> Scalar: ...

    def __neg__(self) -> Scalar:
        return self * -ONE

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other


class Undefined(Exception):
    """The term has no value here, so the point is neither a counterexample nor a confirmation."""


class Imprecise(Unsupported):
    """A ball is too wide for a decision. More bits may help."""

    def __init__(self) -> None:
        super().__init__("error bounds stayed too wide to decide")


def unless_complex(other: Scalar) -> Scalar:
    """Leaves an operation to the other scalar. The complex ball of a quadrature has no rule for ours."""
    if type(other) is acb:
        raise Unsupported("an integral with no closed form meets a limit, a series or an improper integral")
    return NotImplemented


def is_zero(x: Scalar) -> bool:
    """Exactly zero: a ball around zero is not."""
    # In python-flint 0.9.0, `fmpq(0).is_zero()` is False.
    return not x if type(x) is fmpq else type(x) is arb and x.is_zero()


def midpoint(x: Scalar) -> Scalar:
    """A rational close to a number, to steer a search. It never decides anything."""
    if type(x) is fmpq:
        return x
    if type(x) is not arb or not x.is_finite() or abs(x.mid().man_exp()[1]) > 4 * ctx.prec:
        raise Imprecise
    return x.mid().fmpq()


@dataclass
class Meter:
    spent: int = 0
    limit: int = field(default_factory=lambda: budget().instance_work)


_METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


def spend(units: int) -> None:
    if (meter := _METER.get()) is not None:
        meter.spent += units
        if meter.spent > meter.limit:
            if meter.limit < budget().instance_work:
                raise Unsupported("the work allowed for it ran out")
            raise LimitReached(f"the limit of {meter.limit:,} operations on one instance was reached")
        if meter.spent & 1023 < units:
            require_time()


def weight(bits: int) -> int:
    """The work of one operation on rationals of this length, most of which goes into cancelling."""
    return 1 + bits // 512 + (bits // 1024) ** 2


@contextmanager
def allowance(units: int) -> Iterator[None]:
    """What is done within may spend this much, and is then `Unsupported`."""
    meter = _METER.get() or Meter()
    outer, meter.limit = meter.limit, min(meter.limit, meter.spent + units)
    try:
        yield
    finally:
        meter.limit = outer


# FLINT has one precision for the whole process, so threads take turns.
_PRECISION = RLock()


@contextmanager
def working(bits: int, meter: Meter) -> Iterator[None]:
    """Balls of this precision, with the work counted on `meter`."""
    with _PRECISION:
        before, token = ctx.prec, _METER.set(meter)
        ctx.prec = bits
        try:
            yield
        finally:
            ctx.prec = before
            _METER.reset(token)
