"""One entry for each record of `terms.FUNCTIONS`. Each takes any scalar, and is `Undefined` outside its domain.

Those that the evaluator's own integrals and laws are written in live in `scalars`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from flint import acb, arb, fmpq

from derivations.terms.functions import FunctionName

from . import scalars
from .duals import Dual, primal
from .germs import Germ
from .numbers import ONE, ZERO, Imprecise, Scalar, Undefined, is_zero, midpoint
from .signs import no_closed_form, sign


class Smooth(ABC):
    """On the whole line. Derivatives and limits follow from its slope."""

    @property
    @abstractmethod
    def at_zero(self) -> Scalar: ...

    @abstractmethod
    def of_ball(self, x: Scalar) -> Scalar: ...

    @abstractmethod
    def slope(self, x: Scalar, value: Scalar) -> Scalar: ...

    def __call__(self, x: Scalar) -> Scalar:
        if type(x) in scalars.EXPANSIONS:
            return x.through(self, self.slope)
        return self.at_zero if is_zero(x) else self.of_ball(scalars.ball(x))


class Sin(Smooth):
    at_zero = ZERO

    def of_ball(self, x: Scalar) -> Scalar:
        return x.sin()

    def slope(self, x: Scalar, value: Scalar) -> Scalar:
        return Cos()(x)


class Cos(Smooth):
    at_zero = ONE

    def of_ball(self, x: Scalar) -> Scalar:
        return x.cos()

    def slope(self, x: Scalar, value: Scalar) -> Scalar:
        return -Sin()(x)


class Tanh(Smooth):
    at_zero = ZERO

    def of_ball(self, x: Scalar) -> Scalar:
        return x.tanh()

    def slope(self, x: Scalar, value: Scalar) -> Scalar:
        return ONE - value * value


class Arctan(Smooth):
    at_zero = ZERO

    def of_ball(self, x: Scalar) -> Scalar:
        if type(x) is acb and x.real.contains(0) and not abs(x.imag) < 1:
            return acb(arb.nan())  # it meets a branch cut, which a quadrature must not cross
        return x.atan()

    def slope(self, x: Scalar, value: Scalar) -> Scalar:
        return scalars.reciprocal(ONE + x * x)


class Floor:
    def __call__(self, x: Scalar) -> Scalar:
        if type(x) is Dual:
            if is_zero(primal(x) - (level := self(primal(x)))):
                raise Undefined("the derivative of a floor at a whole number")
            return level
        if type(x) is Germ and x.first >= 0:
            level = self(x.coefficient(0))
            return level - 1 if sign(x - level) < 0 else level
        if type(x) not in (fmpq, arb):
            raise no_closed_form()
        level = fmpq((x if type(x) is fmpq else midpoint(x)).floor())
        if not (x >= level and x < level + 1):
            raise Imprecise
        return level


FUNCTIONS: dict[FunctionName, Callable[[Scalar], Scalar]] = {
    "exp": scalars.exp,
    "log": scalars.log,
    "sqrt": scalars.sqrt,
    "abs": scalars.absolute,
    "erf": scalars.erf,
    "gamma": scalars.gamma,
    "digamma": scalars.polygamma,
    "factorial": scalars.factorial,
    "sin": Sin(),
    "cos": Cos(),
    "tanh": Tanh(),
    "arctan": Arctan(),
    "floor": Floor(),
}
