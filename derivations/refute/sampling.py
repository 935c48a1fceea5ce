"""Instances for others to use: the caller makes the choices, and gets plain Python numbers back."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from .arithmetic import matrices as m
from .arithmetic.numbers import Meter, Scalar, Undefined, working
from .evaluate.scope import Named, Scope
from .evaluate.tables import Function
from .instances.choices import Choices, Kind
from .instances.defining import with_definitions
from .instances.drawing import draw
from .instances.problem import Problem
from .instances.solver import Unmet

Chooser = Callable[[Kind], Fraction | int]  # any real, a positive one, or a whole number from 0 up


class _Chosen(Choices):
    def __init__(self, choose: Chooser) -> None:
        super().__init__()
        self._choose = choose

    def fresh(self, kind: Kind, is_first: bool = False) -> Scalar:
        return _exact(self._choose(kind))


def _exact(number: float | Fraction) -> Scalar:
    return fmpq(*number.as_integer_ratio())


class Sample:
    """Values that meet the givens. Each is computed exactly, and rounded once.

    A vector is a list, a matrix a list of rows, and a family a list of its members. An element of a finite set is
    its position from 0, and the set itself is its size. A function of real arguments is a Python function.
    """

    def __init__(self, scope: Scope, unfold: t.Unfolder) -> None:
        self._scope, self._unfold = scope, unfold

    def __contains__(self, name: Named) -> bool:
        return name in self._scope.values

    def value(self, of: t.Term | t.FiniteSet) -> Any:
        """None where it is undefined."""
        if isinstance(of, t.FiniteSet):
            return self._scope.values[of]
        with working(budget().precisions[1], Meter()):
            try:
                if not (isinstance(of, t.Symbol) and of.parameters):
                    return _plain(
                        self._scope.value(self._unfold(of)), of.domain if isinstance(of, t.Symbol) else t.shape_of(of)
                    )
                return self._function(of) if isinstance(self._scope.value(of), Function) else self._members(of, ())
            except Undefined:
                return None

    def _members(self, family: t.Symbol, key: tuple[int, ...]) -> Any:
        if len(key) == len(family.parameters):
            return _plain(self._scope.value(family).cell(key), family.domain)
        return [self._members(family, (*key, at)) for at in self._scope.points(family.parameters[len(key)], True)]

    def _function(self, symbol: t.Symbol) -> Callable[..., Any]:
        def exact(argument: Any, domain: t.Domain) -> m.Value:
            if not isinstance(domain, t.Shape):
                return fmpq(int(argument) + isinstance(domain, t.FiniteSet))
            rows = [[argument]] if domain.is_scalar else [[each] for each in argument] if domain.is_column else argument
            return m.block([[_exact(float(entry)) for entry in row] for row in rows])

        def function(*arguments: Any) -> Any:
            point = [exact(*pair) for pair in zip(arguments, symbol.parameters, strict=True)]
            return _plain(self._scope.value(symbol).at(point), symbol.domain)

        return function


def _plain(value: m.Value, domain: t.Domain) -> Any:
    if not isinstance(domain, t.Shape):
        return int(value) - isinstance(domain, t.FiniteSet)
    rows = [[float(arb(entry)) for entry in row] for row in m.rows_of(value)]
    return rows[0][0] if domain.is_scalar else [row[0] for row in rows] if domain.is_column else rows


class Sampler:
    def __init__(self, givens: Sequence[t.Given], terms: Sequence[t.Term]) -> None:
        """The symbols of `terms` get values too."""
        givens = with_definitions(givens, None)
        self._unfold = t.Unfolder(givens)
        self._problem = Problem(givens, [self._unfold(each) for each in terms])

    def sample(self, size: Callable[[], int], choose: Chooser) -> Sample | None:
        """None if these choices do not meet the givens. A size may be moved to meet them."""
        sizes = {name: size() for name in self._problem.sizes}
        with working(budget().precisions[0], Meter()):
            try:
                return Sample(draw(self._problem, sizes, _Chosen(choose)).at_an_outcome(), self._unfold)
            except (Unmet, Undefined):
                return None
