"""A value for one symbol that meets its declaration by construction."""

from collections.abc import Collection
from itertools import product
from typing import Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ONE, ZERO, Scalar, Undefined, midpoint, spend
from ..arithmetic.scalars import sign
from ..evaluate.scope import Scope, is_endless
from ..evaluate.tables import Density, Function, Key, Table, features
from .choices import Choices
from .problem import Bound, Declaration, is_function

DEFINITE: set[t.Property] = {"positive definite", "positive semidefinite"}
SYMMETRIC: set[t.Property] = {"symmetric", *DEFINITE}


def draw_symbol(scope: Scope, symbol: t.Symbol, declaration: Declaration, choices: Choices) -> Any:
    drawer = Drawer(scope, symbol, declaration, choices)
    if not symbol.parameters:
        return drawer.value()
    keys = list(
        product(*(scope.points(each, truncate=True) for each in symbol.parameters if not isinstance(each, t.Shape)))
    )
    endless = any(map(is_endless, symbol.parameters))
    spend(4 * len(keys))
    if is_function(symbol):
        return drawer.function(keys, endless)
    if declaration.mass is None:
        return Table({key: drawer.value() for key in keys}, endless)
    return Table(_masses(keys, declaration.mass, symbol.name, choices), endless)


def _masses(keys: list[Key], positions: Collection[int], label: str, choices: Choices) -> dict[Key, Scalar]:
    return normalised({key: choices.positive(label) for key in keys}, positions)


def normalised(weights: dict[Key, Scalar], positions: Collection[int]) -> dict[Key, Scalar]:
    groups = {key: tuple(part for at, part in enumerate(key) if at not in positions) for key in weights}
    totals: dict[Key, Scalar] = {}
    for key, weight in weights.items():
        totals[groups[key]] = totals.get(groups[key], ZERO) + weight
    return {key: weight / totals[groups[key]] for key, weight in weights.items()}


class Drawer:
    def __init__(self, scope: Scope, symbol: t.Symbol, declaration: Declaration, choices: Choices) -> None:
        self._scope, self._symbol, self._declaration, self._choices = scope, symbol, declaration, choices
        self._label = symbol.name
        self._lower, self._upper = self._tightest(declaration.lower, 1), self._tightest(declaration.upper, -1)

    def _tightest(self, bounds: list[Bound], direction: int) -> tuple[Scalar, bool] | None:
        best = None
        for bound in bounds:
            limit = self._scope.value(bound.limit)
            if best is None or direction * sign(limit - best[0]) + bound.strict > 0:
                best = limit, bound.strict
        return best

    def value(self) -> m.Value:
        """Of the symbol, or of one of its members."""
        domain = self._symbol.domain
        if not isinstance(domain, t.Shape):
            return self._element(self._scope.points(domain, truncate=True))
        rows, columns = self._scope.size(domain)
        properties, bounded = self._declaration.properties, self._lower or self._upper
        if self._choices.style == "gentle" and domain.is_square and not domain.is_scalar and not bounded:
            properties = properties | {"positive definite"} if properties <= {"invertible", *SYMMETRIC} else properties
        if properties - {"invertible"}:
            return structured(rows, properties, self._label, self._choices)
        return m.tabulate(rows, columns, lambda *_: self._number())

    def _element(self, points: range) -> Scalar:
        if self._lower:
            points = range(max(points.start, int(midpoint(self._lower[0]).floor()) + self._lower[1]), points.stop)
        if self._upper:
            points = range(points.start, min(points.stop, int(midpoint(self._upper[0]).ceil()) + 1 - self._upper[1]))
        if not points:
            raise Undefined(f"no value is left for `{self._label}`")
        return fmpq(points[self._choices.below(self._label, len(points))])

    def _number(self) -> Scalar:
        choices, lower, upper = self._choices, self._lower, self._upper
        if lower is None and upper is None:
            return choices.real(self._label)
        closed = [end[0] for end in (lower, upper) if end and not end[1]]
        if closed and choices.style in ("simple", "binary") and (at := choices.below(self._label, 4)) < len(closed):
            return closed[at]
        gap = choices.positive(self._label)
        if lower and upper:
            return lower[0] + (upper[0] - lower[0]) * (gap / (gap + 1))
        return lower[0] + gap if lower else upper[0] - gap if upper else gap

    def function(self, keys: list[Key], endless: bool) -> Function:
        symbol, choices, mass = self._symbol, self._choices, self._declaration.mass
        real = tuple(isinstance(each, t.Shape) for each in symbol.parameters)
        if not isinstance(symbol.domain, t.Shape):
            raise t.Unsupported(f"`{symbol.name}` maps real numbers to a discrete set")
        if mass is not None:
            discrete = [at for at, is_real in enumerate(real) if not is_real]
            if any(is_endless(symbol.parameters[at]) for at in mass):
                raise t.Unsupported(f"`{symbol.name}` is a mass function on an endless range")
            weights = _masses(keys, [discrete.index(at) for at in mass if at in discrete], self._label, choices)
            draws = (choices.real, choices.real, choices.positive)
            cells = {key: m.column([weight, *(draw(self._label) for draw in draws)]) for key, weight in weights.items()}
            integrated = tuple(at in mass for at, is_real in enumerate(real) if is_real)
            return Density(cells, endless, real, integrated=integrated)
        lower, upper = (end and end[0] for end in (self._lower, self._upper))
        if lower is not None and upper is not None and sign(upper - lower) <= 0:
            raise Undefined(f"no value is left for `{self._label}`")
        rows, columns = self._scope.size(symbol.domain)
        sizes = [self._scope.size(each) for each in symbol.parameters if isinstance(each, t.Shape)]
        width = len(features([ZERO] * sum(a * b for a, b in sizes)))
        cells = {key: m.tabulate(rows * columns, width, lambda *_: choices.real(self._label)) for key in keys}
        return Function(cells, endless, real, (rows, columns), lower, upper)


def orthogonal(size: int, label: str, choices: Choices) -> m.Value:
    """A product of reflections, in odd or even number, so that both determinants occur."""
    result = m.identity(size)
    for _ in range(min(size, 3) + choices.below(label, 2)):
        normal = m.column([choices.real(label) for _ in range(size)])
        if length := m.multiply(m.transpose(normal), normal):
            result = m.subtract(result, m.product(result, normal, 2 / length, m.transpose(normal)))
    return result


def structured(size: int, properties: set[t.Property], label: str, choices: Choices) -> m.Value:
    def eigenvalue() -> Scalar:
        if "orthogonal" in properties:
            return ONE if properties & DEFINITE or not choices.below(label, 2) else -ONE
        if "idempotent" in properties:
            return ONE if properties & {"invertible", "positive definite"} or not choices.below(label, 2) else ZERO
        if properties & DEFINITE:
            singular = not properties & {"invertible", "positive definite"} and choices.below(label, 4) == 3
            return ZERO if singular and choices.style != "gentle" else choices.positive(label)
        return choices.real(label)

    def triangle(on_diagonal: Scalar) -> m.Value:
        return m.tabulate(size, size, lambda i, j: choices.real(label) if j < i else on_diagonal if j == i else ZERO)

    if "skew-symmetric" in properties:
        return m.subtract(lower := triangle(ZERO), m.transpose(lower))
    if "orthogonal" in properties and not properties & {"diagonal", *SYMMETRIC}:
        return orthogonal(size, label, choices)
    middle = m.diagonal([eigenvalue() for _ in range(size)])
    if "diagonal" in properties:
        return middle
    if properties & {"orthogonal", "idempotent"}:
        basis = (
            orthogonal(size, label, choices)
            if properties & SYMMETRIC
            else m.multiply(triangle(ONE), m.transpose(triangle(ONE)))
        )
        return m.product(basis, middle, m.inverse(basis))
    if properties & DEFINITE:
        return m.product(lower := triangle(ONE), middle, m.transpose(lower))
    return m.add(middle, m.add(lower := triangle(ZERO), m.transpose(lower)))
