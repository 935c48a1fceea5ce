"""A value for one symbol that meets its declaration by construction."""

from collections.abc import Collection
from itertools import product
from math import prod
from typing import Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import HALF, ZERO, Scalar, Undefined, midpoint, spend
from ..arithmetic.scalars import sign
from ..evaluate.scope import Scope, is_endless
from ..evaluate.sequences import Recurrence, Settled, Unrolled
from ..evaluate.shaped import Integrable
from ..evaluate.tables import DEGREES, Density, Function, Key, Table
from .choices import Choices
from .declarations import Bound, Declaration, Role, is_function
from .problem import Problem
from .structures import SYMMETRIC, structured

_UNDECLARED = Declaration()


def draw_symbol(problem: Problem, scope: Scope, symbol: t.Symbol, choices: Choices) -> Any:
    declaration, roles = problem.declarations.get(symbol, _UNDECLARED), problem.roles.get(symbol, set())
    drawer = Drawer(scope, symbol, declaration, choices)
    if not symbol.parameters:
        return drawer.value()
    ranges = [scope.points(each, truncate=True) for each in symbol.parameters if not isinstance(each, t.Shape)]
    spend(4 * prod(map(len, ranges)))
    keys, endless = list(product(*ranges)), any(map(is_endless, symbol.parameters))
    if problem.is_shaped(symbol):
        from .surfaces import Shaper

        return Shaper(scope, symbol, declaration, choices).function(keys)
    if is_function(symbol):
        return drawer.function(keys, endless, roles)
    lasts = tuple(own[-1] if is_endless(on) else None for own, on in zip(ranges, symbol.parameters, strict=True))
    if rule := next((each for each in problem.recurrences if each.family == symbol), None):
        free = {key: drawer.value() for key in keys if not rule.covers(scope, key)}
        return Unrolled(free, endless, lasts, rule=rule, slacks=_slacks(rule, keys, choices))
    if declaration.mass is not None:
        return _mass_table(keys, lasts, declaration.mass, symbol.name, choices)
    cells = {key: drawer.value() for key in keys}
    # A given about every member may hold of the first few, and yet of no sequence that settles so soon.
    if not endless or (problem.has_endless_conditions and choices.style in ("gentle", "counts")):
        return Table(cells, endless)
    return _summable(cells, lasts, declaration) if Role.SUMMED in roles else Settled(cells, True, lasts)


def _slacks(rule: Recurrence, keys: list[Key], choices: Choices) -> dict[Key, Scalar]:
    """A claim that is too tight fails where the bound is reached, and one that runs the wrong way where it is not."""
    label = f"slack of {rule.family.name}"
    if rule.sign == "=" or (rule.sign in ("<=", ">=") and (choices.style == "tight" or not choices.below(label, 2))):
        return {}
    return {key: fmpq(1, 100) if choices.style == "tight" else 1 / (1 + choices.positive(label)) for key in keys}


def _summable(cells: dict[Key, m.Value], lasts: tuple[int | None, ...], declaration: Declaration) -> Settled:
    """It ends in zeros, or if it must stay positive, in halves."""
    endless = frozenset(at for at, last in enumerate(lasts) if last is not None)
    if declaration.properties or declaration.upper or any(each.limit != t.ZERO for each in declaration.lower):
        return Settled(cells, True, lasts)
    if any(each.strict for each in declaration.lower):
        return Settled(cells, True, lasts, endless)
    ends = {key: m.multiply(ZERO, cell) for key, cell in cells.items() if any(key[at] == lasts[at] for at in endless)}
    return Settled(cells | ends, True, lasts)


def _mass_table(
    keys: list[Key], lasts: tuple[int | None, ...], positions: Collection[int], label: str, choices: Choices
) -> Table:
    masses = _masses(keys, positions, label, choices)
    if all(last is None for last in lasts):
        return Table(masses)
    # The last cell shares its mass with all that follow it.
    halving = frozenset(at for at in positions if lasts[at] is not None)
    cells = {key: mass * HALF ** sum(key[at] == lasts[at] for at in halving) for key, mass in masses.items()}
    return Settled(cells, True, lasts, halving)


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
        if (
            closed
            and choices.style in ("simple", "binary", "tight")
            and (at := choices.below(self._label, 4)) < len(closed)
        ):
            return closed[at]
        gap = choices.positive(self._label)
        if lower and upper:
            return lower[0] + (upper[0] - lower[0]) * (gap / (gap + 1))
        return lower[0] + gap if lower else upper[0] - gap if upper else gap

    def function(self, keys: list[Key], endless: bool, roles: set[Role]) -> Function:
        symbol, choices, mass = self._symbol, self._choices, self._declaration.mass
        real = tuple(isinstance(each, t.Shape) for each in symbol.parameters)
        if not isinstance(symbol.domain, t.Shape):
            raise t.Unsupported(f"`{symbol.name}` maps real numbers to a discrete set")
        if mass is not None:
            discrete = [at for at, is_real in enumerate(real) if not is_real]
            if any(is_endless(symbol.parameters[at]) for at in mass):
                raise t.Unsupported(f"`{symbol.name}` is a mass function on an endless range")
            summed = tuple(discrete.index(at) for at in mass if at in discrete)
            weights = _masses(keys, summed, self._label, choices)
            draws = (choices.real, choices.real, choices.positive)
            cells = {key: m.column([weight, *(draw(self._label) for draw in draws)]) for key, weight in weights.items()}
            integrated = tuple(at in mass for at, is_real in enumerate(real) if is_real)
            return Density(cells, endless, real, integrated=integrated, summed=summed)
        lower, upper = (end and end[0] for end in (self._lower, self._upper))
        if lower is not None and upper is not None and sign(upper - lower) <= 0:
            raise Undefined(f"no value is left for `{self._label}`")
        rows, columns = self._scope.size(symbol.domain)
        sizes = [self._scope.size(each) for each in symbol.parameters if isinstance(each, t.Shape)]
        length = sum(a * b for a, b in sizes)

        def table(width: int, drawn: int) -> dict[Key, m.Value]:
            def entry(_: int, column: int) -> Scalar:
                return choices.real(self._label) if column < drawn else ZERO

            return {key: m.tabulate(rows * columns, width, entry) for key in keys}

        if Role.EXPONENT in roles and lower is None and upper is None:
            bowl = (1, -1)[choices.below(self._label, 2)]
            return Integrable(table(1 + length, 1 + length), endless, real, (rows, columns), bowl=bowl)
        if Role.INTEGRATED in roles and upper is None and (lower is None or lower == 0):
            return Integrable(table(1 + length, 1 + length), endless, real, (rows, columns), lower)
        width = 1 + length + len(DEGREES)
        drawn = 1 + length if Role.BOUNDED in roles else width
        return Function(table(width, drawn), endless, real, (rows, columns), lower, upper)
