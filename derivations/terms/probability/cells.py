"""Densities on finitely many cells, so that an integral is a sum.

For the evaluator each cell has size one and a density is constant on it, which is a real instance; on the line, the
cells lie about 1, 2, 3, ... For the prover the cells have any sizes and stand for any points. What holds for all such
sums holds for integrals, since it can rest only on their being linear and monotone; that a mass is at most one, say,
does not survive the sizes.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from ..algebra import Derivative, Div, Integral, Mul, Neg, Sum
from ..build import add, multiply, number
from ..conditions import Relation
from ..node import Node, Term, map_nodes
from ..statements import ForAll, FunctionHas, Given, MassFunction, Proportional, Random, Step
from ..symbols import INFINITY, SCALAR, ZERO, Apply, FiniteSet, Shape, Symbol
from ..traversal import base_symbol, bound_symbols, children, free_symbols, map_children, symbols_in, walk
from .jumps import may_jump

Slot = tuple[Symbol, int]  # a function, and the position of a real argument
_POINT = r"\text{point of } "


@dataclass
class _Space:
    """Points that are values of one variable, and the arguments that take them."""

    points: set[Symbol] = field(default_factory=set)
    slots: set[Slot] = field(default_factory=set)


def on_cells(step: Step, exact: bool) -> Step | None:
    """None if no variable can be put on cells."""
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
        is_computed = not space.points.isdisjoint(_computed([step], others))
        is_lossy = is_computed and exact and not _is_weighed(step, space, others, masses)
        if is_lossy or _may_jump(step) or (not exact and space.points.isdisjoint(integrated)):
            continue
        name = rf"\text{{cells of }} {min((each.name for each in space.points), key=lambda name: (len(name), name))}"
        sets |= dict.fromkeys(
            [*space.points, *others], FiniteSet(name + "'" * sum(s.name.startswith(name) for s in set(sets.values())))
        )
    return _Cells(sets, masses, exact).step(step) if sets else None


def is_lossless(lowered: Step) -> bool:
    """Whether a step on the prover's cells has no use for the real line, so that the integrals would prove no more."""
    return not any(
        isinstance(part, Integral) or (isinstance(part, Symbol) and part.name.startswith(_POINT))
        for part in (*walk(lowered), *symbols_in(lowered))
    )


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
    # A given that is quantified over a bounded letter does not speak of every cell.
    free = {each for given in step.givens for each in free_symbols(given)}
    quantified = (part for given in step.givens for part in walk(given) if isinstance(part, ForAll))
    yield from (each for part in quantified for each in part.variables if each in free)


def _is_total(part: Node) -> bool:
    return isinstance(part, Integral) and (part.lower, part.upper) == (Neg(INFINITY), INFINITY)


def _computed(trees: Iterable[Node], slots: set[Slot]) -> Iterator[Symbol | None]:
    """The points that stand anywhere but in these slots."""
    for part in (part for tree in trees for part in walk(tree)):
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


def _is_weighed(step: Step, space: _Space, slots: set[Slot], masses: Container[Symbol]) -> bool:
    """Whether nothing is lost beyond the cells: only the claim computes with the numbers, and under a density."""

    def has_density(term: Term, variable: Symbol) -> bool:
        match term:
            case Mul(factors):
                return any(has_density(each, variable) for each in factors)
            case Div(inner, _) | Neg(inner) | Integral(_, inner) | Sum(_, inner):
                return has_density(inner, variable)
        return isinstance(term, Apply) and term.symbol in masses and variable in term.arguments

    own = [part for part in walk(step.claim) if isinstance(part, Integral) and part.variable in space.points]
    is_plain = all(each.domain == SCALAR for each in space.points) and space.points.isdisjoint(
        _computed(step.givens, slots)
    )
    return is_plain and bool(own) and all(has_density(each.body, each.variable) for each in own)


def _may_jump(step: Step) -> bool:
    """A derivative passes into any sum, but not into an integral of something that jumps or bends."""
    slopes = (part for part in walk(step) if isinstance(part, Derivative))
    return any(may_jump(part, base_symbol(part.variable)) for part in slopes)


@dataclass
class _Cells:
    sets: dict[Symbol | Slot, FiniteSet]
    masses: dict[Symbol, tuple[int, ...]]
    exact: bool
    inside: frozenset[Symbol] = frozenset()  # the variables of the integrals around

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
            if self.exact:
                return add(self._cell(tree), *[_offset(point)] * (tree in self.inside))
            where = self.sets[point]
            return Apply(Symbol(_POINT + where.name, point.domain, (where,)), (self._cell(tree),))
        match tree:
            case Apply():
                return self._call(tree)
            case Integral(variable, body) if variable in self.sets:
                return self._integral(variable, body)
            case ForAll(variables, inner):
                return ForAll(tuple(map(self._symbol, variables)), self._value(inner))
            case Proportional(lhs, rhs, variables, additive):
                return Proportional(self._value(lhs), self._value(rhs), map_nodes(variables, self._symbol), additive)
            case Symbol():
                return self._symbol(tree)
        return map_children(tree, self._value)

    def _integral(self, variable: Symbol, body: Term) -> Term:
        cell, inner = self._symbol(variable), replace(self, inside=self.inside | {variable})._value(body)
        if not self.exact:
            return Sum(cell, multiply(_size(cell), inner))
        if _offset(variable) in free_symbols(inner):
            inner = Integral(_offset(variable), inner, number(Fraction(-1, 2)), number(Fraction(1, 2)))
        return Sum(cell, inner)

    def _call(self, call: Apply) -> Term:
        is_cell = [(call.symbol, at) in self.sets for at in range(len(call.arguments))]
        arguments = tuple(
            (self._cell if own else self._value)(each) for each, own in zip(call.arguments, is_cell, strict=True)
        )
        value = Apply(self._symbol(call.symbol), arguments)
        sizes = [_size(arguments[at]) for at in self.masses.get(call.symbol, ()) if is_cell[at] and not self.exact]
        return Div(value, multiply(*sizes)) if sizes else value


def _offset(variable: Symbol) -> Symbol:
    """From the middle of its cell."""
    return Symbol(rf"\Delta {variable.name}")


def _size(cell: Term) -> Term:
    where = (cell.symbol if isinstance(cell, Apply) else cell).domain  # type: ignore[attr-defined]
    return Apply(Symbol(rf"\text{{size of }} {where.name}", parameters=(where,)), (cell,))
