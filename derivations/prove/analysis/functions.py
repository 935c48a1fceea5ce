"""One class for each named function of `terms.FUNCTIONS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from math import floor
from typing import Any

from derivations import terms as t

from .. import form
from ..form import NONNEGATIVE, POSITIVE, Atom, Kind, Poly, Ring
from ..form.poly import HALF
from ..form.symbols import is_integer
from ..translate import Scope
from . import special, trigonometry


class Function(ABC):
    @abstractmethod
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        """The normal form of the call. It tells the scope what it takes for the call to be defined."""


class _Exp(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return form.exp(scope.scalar(argument))


class _Log(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        scope.require(argument, POSITIVE)
        return form.log(scope.scalar(argument))


class _Sqrt(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        scope.require(argument, NONNEGATIVE)
        return form.power(scope.scalar(argument), HALF)


class _Abs(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        scope.note_border(value := scope.scalar(argument), t.Relation("!=", argument, t.ZERO))
        return form.absolute(value)


class _Tanh(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return 1 - form.reciprocal(form.exp(scope.scalar(argument) * 2) + 1) * 2


class _Sin(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return trigonometry.on_circle(scope.scalar(argument))[1]


class _Cos(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return trigonometry.on_circle(scope.scalar(argument))[0]


class _Gamma(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return special.gamma(scope.scalar(argument))


class _Digamma(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return special.polygamma(0, scope.scalar(argument))


class _Factorial(Function):
    def of(self, scope: Scope, argument: t.Term) -> Poly:
        if is_integer(value := scope.scalar(argument) + 1):
            scope.require_value(value, POSITIVE, t.Relation(">=", argument, t.ZERO))
        return special.gamma(value)


class _Opaque(Function, Kind):
    """A function whose calls are atoms."""

    name: t.FunctionName

    def of(self, scope: Scope, argument: t.Term) -> Poly:
        return self.build(scope.ring, None, [scope.scalar(argument)])

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Call(self.name, show(form.argument(atom)))


class _Sigmoidal(_Opaque):
    """Odd, increasing and bounded."""

    parity = -1
    is_smooth = True

    @abstractmethod
    def slope(self, x: Poly) -> Poly: ...

    @abstractmethod
    def supremum(self, ring: Ring) -> Poly: ...

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return ring.compound(self, None, [value]) if (value := form.cancelled(arguments[0])) else ring.zero

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return self.slope(form.argument(atom)) * d(form.argument(atom))

    def sign(self, atom: Atom) -> int:
        return form.sign(form.argument(atom))

    def bounds(self, atom: Atom) -> Iterator[tuple[Poly, int]]:
        ring = atom[0].ring
        return ((self.supremum(ring) + ring.of(atom) * side, POSITIVE) for side in (1, -1))


class _Arctan(_Sigmoidal):
    name = "arctan"

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        if arguments[0].constant in (1, -1):
            return self.supremum(ring) * arguments[0] * HALF
        return super().build(ring, data, arguments)

    def slope(self, x: Poly) -> Poly:
        return form.reciprocal(x * x + 1)

    def supremum(self, ring: Ring) -> Poly:
        return form.pi(ring) * HALF


class _Erf(_Sigmoidal):
    name = "erf"

    def slope(self, x: Poly) -> Poly:
        return form.exp(-x * x) * form.power(form.pi(x.ring), -HALF) * 2

    def supremum(self, ring: Ring) -> Poly:
        return ring.one


class _Floor(_Opaque):
    name = "floor"

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        whole = ring.add(term for term in arguments[0].summands() if is_integer(term))
        whole += floor((arguments[0] - whole).terms.get((), 0))
        rest = arguments[0] - whole
        return whole if rest.constant is not None else whole + ring.compound(self, None, [rest])

    def is_integer(self, atom: Atom) -> bool:
        return True

    def sign(self, atom: Atom) -> int:
        return NONNEGATIVE if form.has_sign(form.argument(atom), NONNEGATIVE) else form.ANY_SIGN

    def bounds(self, atom: Atom) -> Iterator[tuple[Poly, int]]:
        fraction = form.argument(atom) - atom[0].ring.of(atom)
        yield fraction, NONNEGATIVE
        yield 1 - fraction, POSITIVE


ARCTAN, ERF = _Arctan(), _Erf()

FUNCTIONS: dict[t.FunctionName, Function] = {
    "exp": _Exp(),
    "log": _Log(),
    "sqrt": _Sqrt(),
    "abs": _Abs(),
    "sin": _Sin(),
    "cos": _Cos(),
    "tanh": _Tanh(),
    "arctan": ARCTAN,
    "erf": ERF,
    "gamma": _Gamma(),
    "digamma": _Digamma(),
    "factorial": _Factorial(),
    "floor": _Floor(),
}
