"""Meeting the givens that no declaration covers. Moves only propose values: one is kept if the givens then hold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from flint import arb, fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from ..arithmetic import matrices as m
from ..arithmetic.numbers import Scalar, Undefined, allowance, is_zero
from ..arithmetic.scalars import divide
from ..evaluate.calculus import replaced
from ..evaluate.givens import cases, holds, is_decidable, is_unbounded
from ..evaluate.scope import Scope
from ..evaluate.sequences import Unrolled
from ..evaluate.tables import Density, Function, PastHorizon
from ..evaluate.truth import Truth
from . import equations as e
from . import rewriting
from .choices import Choices
from .problem import Condition, Declaration, Problem
from .special import special_values
from .structures import structured
from .values import draw_symbol

_REDRAWS = 4
_PATIENCE = 3
_FACTORS = (fmpq(1, 8), fmpq(8), fmpq(1, 1024), fmpq(1024))


class Unmet(Exception):
    """This attempt at an instance failed. The message names the given."""


@dataclass(frozen=True)
class Proposal:
    values: e.Values
    solved: Sequence[Condition] = ()  # equations that hold by construction, even where balls cannot show it


Move = Callable[[], Iterator[Proposal]]
SymbolMove = Callable[["Solver", Condition, t.Symbol], Iterator[Proposal]]


@dataclass
class Solver:
    problem: Problem
    scope: Scope
    choices: Choices
    movable: Sequence[t.Symbol]
    patient: bool = True  # whether to try the moves that take milliseconds
    truths: dict[Condition, Truth] = field(default_factory=dict)

    def meet(self, conditions: Sequence[Condition]) -> None:
        for condition in conditions:
            if truth := Truth.TRUE if condition.normalises else self._truth(self.scope, condition):
                self.truths[condition] = truth
            elif not any(self._attempt(move, condition) for move in self._moves(condition)):
                raise Unmet(condition.label)

    def _truth(self, scope: Scope, condition: Condition) -> Truth:
        try:
            truth = holds(scope, condition.statement)
        except t.LimitReached:
            raise
        except t.Unsupported:
            if not isinstance(condition.statement, t.ForAll):
                raise
            return Truth.FALSE  # it could not be shown everywhere, as it may for other values
        # Members that were not tried are drawn like those that were.
        return Truth.TRUE if truth and condition.declares and is_unbounded(condition.statement) else truth

    def _attempt(self, move: Move, condition: Condition) -> bool:
        try:
            with allowance(budget().move_work):
                return any(self._accept(proposal, condition) for proposal in move())
        except t.LimitReached:
            raise
        except (Undefined, t.Unsupported):
            return False

    def _affected(self, values: Sequence[t.Symbol] | e.Values) -> list[Condition]:
        return [each for each in self.truths if not self.problem.needs(each).isdisjoint(values)]

    def _accept(self, proposal: Proposal, condition: Condition) -> bool:
        scope, truths = self.scope.bind(proposal.values), {}
        if not all(_in_domain(scope, symbol) for symbol in proposal.values):
            return False
        for each in (condition, *self._affected(proposal.values)):
            if not (truth := self._truth(scope, each)):
                return False
            truths[each] = Truth.TRUE if each in proposal.solved and is_decidable(scope, each.statement) else truth
        self.scope = scope
        self.truths |= truths
        return True

    def _declaration(self, symbol: t.Symbol) -> Declaration:
        return self.problem.declarations.get(symbol, Declaration())

    def _moves(self, condition: Condition) -> Iterator[Move]:
        needs, core = self.problem.needs(condition), condition.core
        symbols = [each for each in self.movable if each in needs]
        if not symbols:
            return
        turn = self.choices.below("solver", len(symbols))
        symbols = symbols[turn:] + symbols[:turn]
        reals = [each for each in symbols if self._is_unknown(each)]
        if condition.is_equation:
            yield partial(self._reweighed, condition)
            assert isinstance(core, t.Relation)
            for head, body in ((core.lhs, core.rhs), (core.rhs, core.lhs)):
                if t.base_symbol(head) in symbols:
                    yield partial(self._assigned, condition, head, body)
        elif not isinstance(core, t.HasProperty) or core.property == "invertible":
            for attempt in range(_REDRAWS):
                yield partial(self._redrawn, symbols if attempt % 2 else [symbols[attempt // 2 % len(symbols)]])
            if not isinstance(core, t.Relation) or core.sign == "!=" or condition.is_over_reals:
                return
        elif len(reals) > 1:
            yield partial(self._partitioned, core)
            yield self._solving(condition, reals)
        for symbol in reals:
            own = self._declaration(symbol)
            if own.lower or own.upper or "positive definite" in own.properties:
                yield partial(self._solved, condition, [symbol], e.scale_as_unknown)
            yield self._solving(condition, [symbol])
        if isinstance(core, t.Relation) and not condition.is_equation:
            yield from (partial(self._rescaled, each) for each in reals)
        else:
            arrays = [each for each in symbols if isinstance(each.domain, t.Shape)]
            yield from self._dear(Solver._special, condition, arrays)
        for group in e.affine_groups(condition.statement, reals):
            yield self._solving(condition, group)
            if any(self._declaration(each).properties for each in group):
                yield partial(self._solved_near_diagonal, condition, group, reals)
        if self.patient and condition.is_equation:
            yield from self._dear(Solver._approximated, condition, reals[:3])
            yield from (self._solving(condition, [each], allow_zero=True) for each in reals)
        if len(reals) < len(symbols):
            yield from [partial(self._redrawn, symbols)] * _REDRAWS

    def _dear(self, move: SymbolMove, condition: Condition, symbols: Sequence[t.Symbol]) -> Iterator[Move]:
        """A move that takes milliseconds is given up once it has failed on a few instances."""
        for symbol in symbols:
            key = condition.statement, symbol, move, self._has_equal_sizes()
            if self.problem.failures[key] < _PATIENCE:
                yield partial(move, self, condition, symbol)
                self.problem.failures[key] += 1

    def _has_equal_sizes(self) -> bool:
        return len({self.scope.values[each] for each in self.problem.sizes}) < 2

    def _solving(self, condition: Condition, symbols: Sequence[t.Symbol], allow_zero: bool = False) -> Move:
        return partial(self._solved, condition, symbols, self._entries, allow_zero)

    def _rescaled(self, symbol: t.Symbol) -> Iterator[Proposal]:
        """Most inequalities hold once one symbol is small enough, or large enough."""
        scaled = e.scale_as_unknown({symbol: self.scope.value(symbol)}).values
        return (Proposal(scaled([factor])) for factor in _FACTORS)

    def _solved_near_diagonal(
        self, condition: Condition, group: Sequence[t.Symbol], reals: Sequence[t.Symbol]
    ) -> Iterator[Proposal]:
        """The blocks that are solved for keep their definiteness once those that couple the others are small."""
        free = {
            each: self.scope.value(each)
            for each in reals
            if each not in group and not self._declaration(each).properties
        }
        shrunk = {each: e.scale_as_unknown({each: value}).values([min(_FACTORS)])[each] for each, value in free.items()}
        for found in replace(self, scope=self.scope.bind(shrunk))._solved(condition, group, self._entries):
            yield replace(found, values={**shrunk, **found.values})

    def _is_unknown(self, symbol: t.Symbol) -> bool:
        rigid = self._declaration(symbol).properties & {"orthogonal", "idempotent"}
        return isinstance(symbol.domain, t.Shape) and not rigid and not isinstance(self.scope.value(symbol), Density)

    def _entries(self, present: e.Values) -> e.Unknowns:
        return e.entries_as_unknowns(present, list(map(self._declaration, present)))

    def _redrawn(self, symbols: Sequence[t.Symbol]) -> Iterator[Proposal]:
        yield Proposal(redrawn(self.problem, self.scope, symbols, self.choices))

    def _assigned(self, condition: Condition, head: t.Term, body: t.Term) -> Iterator[Proposal]:
        """One side is set to the other, member after member, so that a recurrence is met too."""
        values: e.Values = {}
        for inner, _ in cases(self.scope, condition.statement):
            try:
                values = replaced(latest := inner.bind(values), head, latest.value(body))
            except PastHorizon:
                continue
        # Members that are set twice, or from each other, do not hold by construction.
        once = isinstance(head, t.Symbol) and not rewriting.unquantified(condition.statement)[0]
        once = once or (
            isinstance(head, t.Apply) and set(head.arguments) == set(rewriting.unquantified(condition.statement)[0])
        )
        yield Proposal(values, [condition] if once and self.scope.needs(body).isdisjoint(values) else [])

    def _partitioned(self, wanted: t.HasProperty) -> Iterator[Proposal]:
        """A matrix with the property is drawn whole, and cut into the blocks that it is written in."""
        if not isinstance(wanted.term, t.Block):
            return
        size = self.scope.size(t.shape_of(wanted.term))[0]
        name = "positive definite" if wanted.property == "positive semidefinite" else wanted.property
        whole = m.rows_of(structured(size, {name}, "blocks", self.choices))
        values: e.Values = {}
        top = 0
        for row in wanted.term.rows:
            left = 0
            for cell in row:
                height, width = self.scope.size(t.shape_of(cell))
                if isinstance(cell, t.Symbol) and cell in self.movable:
                    entries = [entry for line in whole[top : top + height] for entry in line[left : left + width]]
                    values[cell] = m.like(self.scope.value(cell), entries)
                left += width
            top += height
        yield Proposal(values)

    def _system(self, condition: Condition, symbols: Sequence[t.Symbol]) -> tuple[list[Condition], e.Residuals]:
        """The condition as an equation, with the equations already met that the unknowns could break."""
        system = [each for each in self._affected(symbols) if each.is_equation] + [condition]
        targets: dict[int, m.Value] = {}

        def residuals(values: e.Values) -> list[Scalar]:
            scope, found = self.scope.bind(values), []
            for each in system:
                for at, (inner, core) in enumerate(cases(scope, each.statement)):
                    try:
                        found += m.entries_of(self._residual(inner, core, targets, at))
                    except PastHorizon:
                        continue
            return found

        return system, residuals

    def _residual(self, scope: Scope, core: t.Statement, targets: dict[int, m.Value], case: int) -> m.Value:
        """An inequality or a property becomes an equation, with a drawn margin or a drawn matrix of that kind."""
        match core:
            case t.Relation("=", lhs, rhs):
                return m.subtract(scope.value(lhs), scope.value(rhs))
            case t.Relation(sign, lhs, rhs):
                if case not in targets:
                    targets[case] = self.choices.positive("margin") / (4 if sign[0] == ">" else -4)
                return scope.value(lhs) - scope.value(rhs) - targets[case]
            case t.HasProperty(term, "symmetric"):
                return m.subtract(x := scope.value(term), m.transpose(x))
            case t.HasProperty(term, name):
                x = scope.value(term)
                if case not in targets:
                    targets[case] = structured(m.size_of(x)[0], {name}, "margin", self.choices)
                return m.subtract(x, targets[case])
        raise t.Unsupported(f"`{t.latex(core)}` is no equation")

    def _solved(
        self,
        condition: Condition,
        symbols: Sequence[t.Symbol],
        as_unknowns: Callable[[e.Values], e.Unknowns],
        allow_zero: bool = False,
    ) -> Iterator[Proposal]:
        system, residuals = self._system(condition, symbols)
        if not all(e.may_be_affine(each.statement, frozenset(symbols)) for each in system):
            return
        if not (found := e.solve_affine(as_unknowns({each: self.scope.value(each) for each in symbols}), residuals)):
            return
        values, is_certain = found
        # Zero solves many equations, and at zero many false claims hold: it is the last resort.
        if allow_zero or not all(is_zero(x) for value in values.values() for x in e.numbers_in(value)):
            yield Proposal(values, [each for each in system if each.is_equation and is_certain])

    def _approximated(self, condition: Condition, symbol: t.Symbol) -> Iterator[Proposal]:
        unknowns = self._entries({symbol: self.scope.value(symbol)})
        system, residuals = self._system(condition, [symbol])
        bounds = [each for each in self._affected([symbol]) if not each.is_equation]

        def allowed(values: e.Values) -> bool:
            return all(holds(self.scope.bind(values), each.statement) for each in bounds)

        for certain, values in enumerate(e.solve_by_newton(unknowns, residuals, allowed)):
            if certain:
                yield Proposal(values, [each for each in system if each.is_equation])
            elif holds(self.scope.bind(values), condition.statement) is Truth.TRUE:
                yield Proposal(values)

    def _reweighed(self, condition: Condition) -> Iterator[Proposal]:
        """A marginal or conditional is made what it should be by multiplying the joint by the ratio of the two."""
        written, opened = rewriting.unquantified(condition.written)[1], condition.core
        assert isinstance(written, t.Relation) and isinstance(opened, t.Relation)
        for side, own, wanted in ((written.lhs, opened.lhs, opened.rhs), (written.rhs, opened.rhs, opened.lhs)):
            match side:
                case t.Marginal(joint, of, given):
                    arguments = of + given
                case t.Apply(joint, plain):
                    arguments = tuple(enumerate(plain))
                case _:
                    continue
            if joint not in self.movable or self._declaration(joint).mass is None:
                continue
            table = self.scope.value(joint)
            if isinstance(table, Function) or not all(isinstance(each, t.Symbol) for _, each in arguments):
                continue
            ratios: dict[tuple[int, ...], Scalar] = {}
            cells = {}
            for key, mass in table.cells.items():
                if (seen := tuple(key[at] for at, _ in arguments)) not in ratios:
                    inner = self.scope.bind({each: fmpq(key[at]) for at, each in arguments})
                    ratios[seen] = divide(inner.value(wanted), inner.value(own))
                cells[key] = mass * ratios[seen]
            yield Proposal({joint: replace(table, cells=cells)})

    def _special(self, _: Condition, symbol: t.Symbol) -> Iterator[Proposal]:
        return (
            Proposal({symbol: value})
            for value in special_values(symbol, self.scope.value(symbol), self._declaration(symbol), self.choices)
        )


def _in_domain(scope: Scope, symbol: t.Symbol) -> bool:
    if type(table := scope.value(symbol)) is Unrolled and any(table.rule.covers(scope, key) for key in table.cells):
        return False
    if isinstance(symbol.domain, t.Shape):
        return all(isinstance(x, fmpq | arb) for x in e.numbers_in(scope.value(symbol)))
    points = scope.points(symbol.domain, truncate=True)
    return all(type(x) is fmpq and x.q == 1 and int(x) in points for x in e.numbers_in(scope.value(symbol)))


def redrawn(problem: Problem, scope: Scope, symbols: Sequence[t.Symbol], choices: Choices) -> e.Values:
    values: e.Values = {}
    for symbol in symbols:
        values[symbol] = draw_symbol(problem, scope.bind(values), symbol, choices)
    return values
