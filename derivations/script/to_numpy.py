"""An expression as a NumPy function. It follows the formula as written: `numeric` has the careful algorithms."""

from itertools import chain, repeat
from typing import Any

import numpy as np

from derivations import terms as t

from .declaration import Named, keywords, mentioned
from .expression import Operand, lift
from .floating import Scope, as_scalar, is_function, plain
from .result import Result


def to_numpy(expression: Operand) -> "Compiled":
    """A function of the expression's symbols, by name. Of a result, its right side is taken."""
    return Compiled(expression.rhs if isinstance(expression, Result) else expression)


class Compiled:
    """Takes scalars, vectors as 1-d arrays, and families with one leading axis for each index or element.

    A function of real arguments is a Python function. A free index has its own value, counted as its range says,
    and an element of a set is its position from 0. Sizes are read off the arrays. Other keywords are ignored.
    """

    def __init__(self, expression: Operand) -> None:
        whole = lift(expression)
        self._term = t.unfold(whole.term, whole.givens)
        self._names = keywords(whole.context)
        for part in t.walk(self._term):
            if isinstance(part, t.Derivative | t.Moment | t.Limit | t.Entropy) or _is_search(part):
                raise t.Unsupported(f"`{whole}` is not yet a formula: compute it first, as `doit()` does")
        self._inputs = [each for each in t.free_symbols(self._term) if each.domain != t.NATURALS or each.parameters]
        self._paths = {part.family for part in t.walk(self._term) if isinstance(part, t.OverPaths)}
        self.parameters = tuple(self._names[each] for each in self._inputs if each not in self._paths)
        if len(set(self.parameters)) < len(self.parameters):
            raise ValueError(f"two symbols have one name as keywords: {', '.join(self.parameters)}")

    def __call__(self, *unnamed: Any, **values: Any) -> Any:
        if unnamed:
            raise TypeError(f"pass the values by name: {', '.join(self.parameters)}")
        if missing := [name for name in self.parameters if name not in values]:
            raise TypeError(f"no value for {', '.join(missing)}")
        known: dict[Named, Any] = {}
        for symbol, name in self._names.items():
            if name in values and (isinstance(symbol, t.FiniteSet) or symbol.domain == t.NATURALS):
                known[symbol] = as_scalar(values[name])
        inputs = [each for each in self._inputs if self._names[each] in values]
        for symbol in inputs:
            _measure(symbol, values[self._names[symbol]], known)
        for symbol in mentioned(self._term):
            if isinstance(symbol, t.FiniteSet) and symbol.size:
                known[symbol] = as_scalar(symbol.size)
            if (
                symbol not in known
                and (isinstance(symbol, t.FiniteSet) or symbol.domain == t.NATURALS)
                and symbol in self._names
            ):
                raise TypeError(f"no value for the size {self._names[symbol]}, and no array shows it")
        for symbol in self._paths:
            # No element is at this position, so a member that no path sets, and that was not passed, is an error.
            known[symbol] = as_scalar(np.full(len(Scope(known).points(symbol.parameters[0])), -1))
        for symbol in inputs:
            known[symbol] = _input(symbol, self._names[symbol], values[self._names[symbol]], Scope(known))
        return plain(Scope(known).value(self._term), t.shape_of(self._term))


def _is_search(part: t.Node) -> bool:
    """Whether it is an extremum over real values, which cannot all be tried, or an integral over a vector."""
    if isinstance(part, t.Integral):
        return part.variable.domain != t.SCALAR
    is_extremum = isinstance(part, t.Extremum | t.ArgExtremum)
    return is_extremum and any(isinstance(each.domain, t.Shape) for each in t.bound_symbols(part))


def _axes(symbol: t.Symbol) -> list[t.Node]:
    own = symbol.domain if isinstance(symbol.domain, t.Shape) else t.SCALAR
    return [*symbol.parameters, *([] if own.is_scalar else [own.rows] if own.is_column else [own.rows, own.columns])]


def _measure(symbol: t.Symbol, value: Any, known: dict[Named, Any]) -> None:
    if not is_function(symbol):
        for axis, length in zip(_axes(symbol), np.shape(value), strict=False):
            size, skipped = axis, 0
            if isinstance(axis, t.Range) and isinstance(axis.first, t.Number):
                size, skipped = axis.last, int(axis.first.value) - 1
            if isinstance(size, t.Symbol | t.FiniteSet):
                known.setdefault(size, as_scalar(length + skipped))


def _input(symbol: t.Symbol, name: str, value: Any, scope: Scope) -> Any:
    if is_function(symbol):
        if not callable(value):
            raise TypeError(f"{name} must be a function")
        return value
    array = np.asarray(value)
    lengths = tuple(
        len(scope.points(axis, length)) if isinstance(axis, t.Domain) else scope.whole(axis)
        for axis, length in zip(_axes(symbol), chain(array.shape, repeat(0)), strict=False)
    )
    if array.shape != lengths:
        raise ValueError(f"{name} has the shape {array.shape}, where {lengths} fits the other arguments")
    if not isinstance(symbol.domain, t.Shape):
        if array.dtype.kind not in "iu":
            raise ValueError(f"{name} must hold whole numbers")
        return as_scalar(array)
    sides = scope.whole(symbol.domain.rows), scope.whole(symbol.domain.columns)
    return (array * 1.0).reshape(*lengths[: len(symbol.parameters)], *sides)
