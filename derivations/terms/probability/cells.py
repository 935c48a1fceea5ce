"""Densities on finitely many cells, so that an integral is a sum.

For the evaluator each cell has size one and every function is constant on it, which is a real instance. For the
prover the cells have any sizes and stand for any points. What holds for all such sums holds for integrals, since it
can rest only on their being linear and monotone; that a mass is at most one, say, does not survive the sizes.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..algebra import Call, Derivative, Div, Integral, Neg, Sum
from ..build import multiply
from ..conditions import Cases, Relation
from ..node import Node, Term, map_nodes
from ..statements import ForAll, FunctionHas, Given, MassFunction, Proportional, Random, Step
from ..symbols import INFINITY, ZERO, Apply, FiniteSet, Shape, Symbol
from ..traversal import base_symbol, bound_symbols, children, map_children, symbols_in, walk

Slot = tuple[Symbol, int]  # a function, and the position of a real argument


@dataclass
class _Space:
    """Points that are values of one variable, and the arguments that take them."""

    points: set[Symbol] = field(default_factory=set)
    slots: set[Slot] = field(default_factory=set)


def on_cells(step: Step, exact: bool) -> Step | None:
    """None if no variable can be put on cells. If `exact`, only those can whose values are never computed with."""
    masses = {
        each.statement.symbol: each.statement.positions
        for each in step.givens
        if isinstance(each.statement, MassFunction)
    }
    fed: dict[Slot, set[Symbol | None]] = defaultdict(set)
    for slot, point in _arguments(step):
        fed[slot].add(point)
    pinned, integrated = set(_pinned(step)), {part.variable for part in walk(step) if isinstance(part, Integral)}
    sets: dict[Symbol | Slot, FiniteSet] = {}
    for space in _spaces(fed, masses):
        others = {slot for slot, points in fed.items() if points <= space.points and slot[0] not in pinned}
        if not space.slots <= others or space.points & pinned:
            continue
        is_computed = not space.points.isdisjoint(_computed(step, others))
        if (is_computed and (exact or _may_jump(step))) or (not exact and space.points.isdisjoint(integrated)):
            continue
        name = rf"\text{{cells of }} {min((each.name for each in space.points), key=lambda name: (len(name), name))}"
        sets |= dict.fromkeys(
            [*space.points, *others], FiniteSet(name + "'" * sum(s.name.startswith(name) for s in set(sets.values())))
        )
    return _Cells(sets, masses, exact).step(step) if sets else None


def _point(term: Term) -> Symbol | None:
    """The symbol, or the family, if the term is a plain value."""
    if isinstance(term, Apply) and not any(isinstance(each, Shape) for each in term.symbol.parameters):
        term = term.symbol
    return term if isinstance(term, Symbol) and isinstance(term.domain, Shape) else None


def _arguments(step: Step) -> Iterator[tuple[Slot, Symbol | None]]:
    for part in walk(step):
        if isinstance(part, Apply):
            for at, (argument, domain) in enumerate(zip(part.arguments, part.symbol.parameters, strict=False)):
                if isinstance(domain, Shape):
                    yield (part.symbol, at), _point(argument)


def _spaces(fed: dict[Slot, set[Symbol | None]], masses: dict[Symbol, tuple[int, ...]]) -> list[_Space]:
    spaces: list[_Space] = []
    for slot, points in fed.items():
        if slot[0] in masses:
            joined = [each for each in spaces if each.points & points]
            spaces = [each for each in spaces if each not in joined]
            own = {each for each in points if each is not None}
            spaces.append(_Space(own.union(*(e.points for e in joined)), {slot}.union(*(e.slots for e in joined))))
    return [each for each in spaces if each.points]


def _pinned(step: Step) -> Iterator[Symbol | None]:
    """The symbols that must stay real."""
    for part in walk(step):
        if isinstance(part, Derivative):
            yield base_symbol(part.variable)
        elif isinstance(part, Random):
            yield from symbols_in(part.variable)
        elif isinstance(part, FunctionHas):
            yield part.function
        elif not isinstance(part, ForAll) and not _is_total(part):
            yield from bound_symbols(part)


def _is_total(part: Node) -> bool:
    return isinstance(part, Integral) and (part.lower, part.upper) == (Neg(INFINITY), INFINITY)


def _computed(step: Step, slots: set[Slot]) -> Iterator[Symbol | None]:
    """The points that stand anywhere but in these slots."""
    for part in walk(step):
        if isinstance(part, Apply):
            below = [each for at, each in enumerate(part.arguments) if (part.symbol, at) not in slots]
        elif isinstance(part, Integral | ForAll):
            below = [part.body] if isinstance(part, Integral) else []
        else:
            below = (
                [part.lhs, part.rhs]
                if isinstance(part, Proportional)
                else [e for e in children(part) if isinstance(e, Term)]
            )
        yield from map(_point, below)


def _may_jump(step: Step) -> bool:
    """A derivative passes into any sum, but not into an integral of something that jumps or bends."""
    inside = (each for part in walk(step) if isinstance(part, Derivative) for each in walk(part))
    return any(
        isinstance(each, Cases) or (isinstance(each, Call) and each.function in ("abs", "floor")) for each in inside
    )


@dataclass
class _Cells:
    sets: dict[Symbol | Slot, FiniteSet]
    masses: dict[Symbol, tuple[int, ...]]
    exact: bool

    def step(self, step: Step) -> Step:
        cells = [] if self.exact else [Symbol("c", each) for each in dict.fromkeys(self.sets.values())]
        sizes = [Given(ForAll((cell,), Relation(">", _size(cell), ZERO))) for cell in cells]
        return Step(self._value(step.claim), (*sizes, *map(self._value, step.givens)))

    def _symbol(self, symbol: Symbol) -> Symbol:
        parameters = tuple(self.sets.get((symbol, at), each) for at, each in enumerate(symbol.parameters))
        return replace(symbol, domain=self.sets.get(symbol, symbol.domain), parameters=parameters)

    def _cell(self, point: Any) -> Any:
        if isinstance(point, Symbol):
            return self._symbol(point)
        return Apply(self._symbol(point.symbol), tuple(map(self._value, point.arguments)))

    def _value(self, tree: Any) -> Any:
        if isinstance(tree, Term) and (point := _point(tree)) in self.sets and point is not None:
            where = self.sets[point]
            return Apply(Symbol(rf"\text{{point of }} {where.name}", point.domain, (where,)), (self._cell(tree),))
        match tree:
            case Apply():
                return self._call(tree)
            case Integral(variable, body) if variable in self.sets:
                cell = self._symbol(variable)
                return Sum(cell, self._value(body) if self.exact else multiply(_size(cell), self._value(body)))
            case ForAll(variables, inner):
                return ForAll(tuple(map(self._symbol, variables)), self._value(inner))
            case Proportional(lhs, rhs, variables, additive):
                return Proportional(self._value(lhs), self._value(rhs), map_nodes(variables, self._symbol), additive)
            case Symbol():
                return self._symbol(tree)
        return map_children(tree, self._value)

    def _call(self, call: Apply) -> Term:
        is_cell = [(call.symbol, at) in self.sets for at in range(len(call.arguments))]
        arguments = tuple(
            (self._cell if own else self._value)(each) for each, own in zip(call.arguments, is_cell, strict=True)
        )
        value = Apply(self._symbol(call.symbol), arguments)
        sizes = [_size(arguments[at]) for at in self.masses.get(call.symbol, ()) if is_cell[at] and not self.exact]
        return Div(value, multiply(*sizes)) if sizes else value


def _size(cell: Term) -> Term:
    where = (cell.symbol if isinstance(cell, Apply) else cell).domain  # type: ignore[attr-defined]
    return Apply(Symbol(rf"\text{{size of }} {where.name}", parameters=(where,)), (cell,))
