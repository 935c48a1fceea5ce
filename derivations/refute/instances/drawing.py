"""One instance of a problem, from sizes that are asked for and a source of choices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from flint import fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from ..arithmetic.numbers import Undefined, midpoint
from ..evaluate.givens import holds, is_unbounded
from ..evaluate.joint import Joint
from ..evaluate.scope import Named, Scope, is_endless
from ..evaluate.tables import Table
from ..evaluate.truth import Truth
from . import rewriting
from .choices import Choices
from .dependence import at_an_outcome, build_joint
from .problem import Condition, Problem, named_in
from .solver import Solver, Unmet, redrawn
from .values import draw_symbol

Sizes = dict[Named, int]
_SIZE_TRIALS = 400


@dataclass(frozen=True)
class Instance:
    problem: Problem
    scope: Scope
    sizes: Sizes
    choices: Choices
    truths: dict[Condition, Truth]

    def is_certain(self) -> bool:
        """Whether every given holds exactly and everywhere, as a counterexample needs."""
        if not all(truth is Truth.TRUE for truth in self.truths.values()):
            return False
        # An author may well mean a derivative to pass through a given about every member, which here it does not.
        held_fixed = (each for each in self.truths if each.is_equation and is_unbounded(each.statement))
        if any(not self.problem.varied.isdisjoint(self.problem.needs(each)) for each in held_fixed):
            return False
        from .continuation import go_on

        return go_on(self.problem, self.scope)

    def at_an_outcome(self) -> Scope:
        return at_an_outcome(self.scope, self.choices)

    def allows(self, scope: Scope, changed: Sequence[t.Symbol], at_least: Truth = Truth.TRUE) -> bool:
        """Whether the givens still hold now that some symbols have other values."""
        conditions = (*self.truths, *self.problem.size_conditions)
        affected = (each for each in conditions if not self.problem.needs(each).isdisjoint(changed))
        return all(holds(scope, each.statement) >= at_least for each in affected)

    def elsewhere(self, scope: Scope, symbols: Sequence[t.Symbol]) -> Scope:
        """With other values of these symbols alone. Raises `Unmet` if the givens then fail."""
        solver = Solver(
            self.problem, scope.bind(redrawn(self.problem, scope, symbols, self.choices)), self.choices, symbols, False
        )
        solver.meet([each for each in self.truths if not self.problem.needs(each).isdisjoint(symbols)])
        if not self.allows(solver.scope, symbols):
            raise Unmet("the givens at a second point")
        return solver.scope


def draw(
    problem: Problem,
    wanted: Mapping[Named, int],
    choices: Choices,
    patient: bool = True,
    hint: t.Statement | None = None,
) -> Instance:
    """Raises `Unmet`. A `hint` is an equation to meet first: the solution of a given that is hard to solve."""
    sizes = _fitted(problem, wanted)
    scope = _with_sizes(problem, sizes)
    movable = [symbol for symbol in problem.symbols if symbol not in problem.random]
    try:
        # The scope is new, and no term that is evaluated here mentions a symbol that has no value yet.
        for symbol in problem.symbols:
            if symbol not in problem.random:
                scope.values[symbol] = draw_symbol(problem, scope, symbol, choices)
            elif symbol.parameters:
                scope.values[symbol] = Table({}, any(map(is_endless, symbol.parameters)))
        independences = build_joint(scope, problem, choices) if problem.random else []
    except Undefined as cause:
        raise Unmet(f"the declarations ({cause})") from None
    solver = Solver(problem, scope, choices, movable, patient)
    solver.meet([each for each in problem.conditions if each.declares])
    if hint is not None:
        solver.meet([Condition(hint, "the claim", hint)])
    for condition in _in_order(problem, [each for each in problem.conditions if not each.declares]) + independences:
        if choices.style != "tight" or not _meets_tightly(solver, condition):
            solver.meet([condition])
    return Instance(problem, solver.scope, sizes, choices, solver.truths)


def _meets_tightly(solver: Solver, condition: Condition) -> bool:
    """A bound that is too tight fails where those that it follows from are reached."""
    equation = rewriting.tightened(condition.statement)
    if equation is None or not solver.choices.below("tight", 6):
        return False
    try:
        solver.meet([Condition(equation, condition.label, equation)])
    except Unmet:
        return False
    return True


def _in_order(problem: Problem, conditions: list[Condition]) -> list[Condition]:
    """The fewer its symbols, the sooner. An equation that gives a symbol which no other mentions can wait for those.

    A structure, such as orthogonal columns, is met by drawing afresh, which would undo every equation met before it.
    """
    structures = [each for each in conditions if isinstance(each.core, t.HasProperty)]
    equations = [each for each in conditions if each.is_equation]
    others = [each for each in conditions if not each.is_equation and each not in structures]
    last: list[Condition] = []

    def gives_its_own(equation: Condition) -> bool:
        core = equation.core
        assert isinstance(core, t.Relation)
        heads = [t.base_symbol(side) for side in (core.lhs, core.rhs)]
        return any(head and all(head not in problem.needs(e) for e in equations if e is not equation) for head in heads)

    while len(equations) > 1 and (free := next(filter(gives_its_own, reversed(equations)), None)):
        equations.remove(free)
        last.insert(0, free)
    return structures + sorted(equations, key=lambda each: len(problem.needs(each))) + last + others


def _with_sizes(problem: Problem, sizes: Sizes) -> Scope:
    values = {name: size if isinstance(name, t.FiniteSet) else fmpq(size) for name, size in sizes.items()}
    reached = (
        sum(factor * (1 if name is None else sizes.get(name, 1)) for name, factor in form.items())
        for form in problem.reaches
    )
    horizon = max(min(max(sizes.values(), default=2), 6), min(max(reached, default=0), budget().horizon)) + 1
    return Scope(values, Joint(problem.random, problem.parameters), horizon, problem.constrained, problem.follows)


def _fitted(problem: Problem, wanted: Mapping[Named, int]) -> Sizes:
    """Sizes near those wanted that meet the givens about sizes alone."""
    sizes = {name: (isinstance(name, t.FiniteSet) and name.size) or wanted[name] for name in problem.sizes}
    conditions = [(each.statement, each.label) for each in problem.size_conditions]
    for name in problem.sizes:
        if isinstance(name, t.Symbol) and isinstance(name.domain, t.Range):
            if name.domain.first not in (t.ONE, t.Neg(t.INFINITY)):
                conditions.append((t.Relation(">=", name, name.domain.first), f"the range of `{name.name}`"))
            if name.domain.last != t.INFINITY:
                conditions.append((t.Relation("<=", name, name.domain.last), f"the range of `{name.name}`"))

    def failing(trial: Sizes) -> list[tuple[t.Statement, str]]:
        scope = _with_sizes(problem, trial)
        return [each for each in conditions if holds(scope, each[0]) is not Truth.TRUE]

    if not conditions or not (failed := failing(sizes)):
        return sizes
    for _ in range(2 * len(conditions)):
        sizes |= _nudged(_with_sizes(problem, sizes), failed[0][0], wanted)
        if not (failed := failing(sizes)):
            return sizes
    free = [name for name in sizes if any(name in named_in(each) for each, _ in conditions)]
    free = [name for name in free if isinstance(name, t.Symbol) or not name.size]
    ranges = [sorted(range(1, 9), key=lambda size, own=wanted[name]: abs(size - own)) for name in free]  # type: ignore[misc]
    for values in islice(product(*ranges), 0 if problem.has_no_sizes else _SIZE_TRIALS):
        if not failing(trial := sizes | dict(zip(free, values, strict=True))):
            return trial
    problem.has_no_sizes = True
    raise Unmet(failed[0][1])


def _nudged(scope: Scope, condition: t.Statement, wanted: Mapping[Named, int]) -> Sizes:
    """Where a size stands alone on one side, it moves to meet the other: up for choice, as no size is below 1."""
    if not isinstance(condition, t.Relation):
        return {}
    moves: list[tuple[bool, Named, int]] = []
    for side, other, mirrored in ((condition.lhs, condition.rhs, False), (condition.rhs, condition.lhs, True)):
        name = side.of if isinstance(side, t.Cardinality) else side
        if not (isinstance(name, t.Symbol) or (isinstance(name, t.FiniteSet) and not name.size)):
            continue
        try:
            limit = midpoint(scope.value(other))
        except Undefined:
            continue
        strict, rises = len(condition.sign) == 1, condition.sign == "!=" or (condition.sign[0] == ">") != mirrored
        if condition.sign == "=":
            size = int(limit.floor())
        elif rises:
            size = (
                int(limit.floor() + 1 if strict or condition.sign == "!=" else limit.ceil()) + (wanted[name] - 1) // 2
            )
        else:
            size = int(limit.ceil() - 1 if strict else limit.floor())
        if size > budget().size:
            raise t.LimitReached(f"the limit of {budget().size:,} on a size was reached")
        if size >= 1 or (
            isinstance(name, t.Symbol) and isinstance(name.domain, t.Range) and name.domain.first != t.ONE
        ):
            moves.append((rises, name, size))
    return {name: size for _, name, size in sorted(moves, key=lambda move: not move[0])[:1]}
