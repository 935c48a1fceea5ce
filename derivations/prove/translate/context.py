"""One reading of a step's givens: a ring that knows them, and the scope in which its terms are translated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol, overload

from derivations import terms as t

from .. import form
from ..form import NONNEGATIVE, Ring
from .outcomes import at_one_outcome
from .positions import Position
from .scope import Scope


class Engine(Protocol):
    """The one way by which the lower layers of the prover reach the rules of the higher."""

    def entry(self, scope: Scope, term: t.Term, row: Position, column: Position) -> form.Poly:
        """An entry of a term that the algebra has no rule for. A scalar is asked for at `scope.first`."""

    def assume(self, scope: Scope, given: t.Given) -> None:
        """Called once for each given, as written, after signs and properties are known and before equations are."""

    def holds(self, context: Context, claim: t.Statement) -> bool:
        """Whether an unfolded claim is proved."""


class Context:
    """It knows nothing of its givens until `hypotheses.informed` has taken them in."""

    def __init__(self, engine: Engine, givens: Sequence[t.Given], equations: Sequence[t.Given], explicit: bool) -> None:
        self.engine = engine
        self.givens = tuple(givens)
        self.equations = tuple(equations)  # of the givens that are equations, those that the ring knows
        self.ring = Ring(explicit)
        self.conditions: dict[t.Statement, None] = {}  # an ordered set
        self.loose: set[t.Statement] = set()  # conditions of a term that may not be there, as in an empty sum
        # Each need of a term that was not shown, be it a condition or not: a value and its sign, or None for another.
        self.unshown: list[tuple[form.Poly, int] | None] = []
        self.is_narrowed = False  # whether an index was taken to be within its range because a member is mentioned
        self.stand_ins: set[t.Symbol] = set()  # the twins that give way to their originals again
        self.borders: list[tuple[Scope, form.Poly, t.Statement]] = []  # where cases end, under derivatives
        self.has_laws = any(isinstance(given.statement, t.Random) for given in givens)
        self.averaged: set[t.Symbol] = set()  # what stands under the claim's moments
        self.open_moments = 0  # whose bodies are being translated
        self.is_hurried = False  # whether its inequalities are worth only a short search
        self.searched: dict[t.Statement, bool] = {}  # the claims that were tried, and whether at length
        self.state: dict[object, Any] = {}  # what a higher layer keeps for each context, by its class
        self.convergent: set[form.Head] = set()  # the series that the claim needs to exist
        self.doubts: list[tuple[Callable[[], bool], str]] | None = None  # a list while someone will look at them
        self._declared: set[t.Symbol] = set()
        self._twins = 0
        self._unfolded: dict[t.Node, tuple[t.Node, tuple[t.Given, ...]]] = {}

    def proves(self, claim: t.Statement) -> bool:
        return self.engine.holds(self, self.unfold(claim))

    def scope(self, because: tuple[t.Given, ...] = ()) -> Scope:
        """A new root, which translates afresh, under all that is known by now."""
        return Scope(self, self.ring, because=because)

    @overload
    def unfold(self, tree: t.Term) -> t.Term: ...
    @overload
    def unfold(self, tree: t.Statement) -> t.Statement: ...
    def unfold(self, tree: t.Node) -> t.Node:
        """Opens definitions, and relies on them."""
        if tree not in self._unfolded:
            unfolder = t.Unfolder(self.givens)
            self._unfolded[tree] = unfolder(tree), tuple(unfolder.used)
        unfolded, used = self._unfolded[tree]
        self.ring.use(used)
        return unfolded

    def is_about_one_outcome(self, condition: t.Statement) -> bool:
        """If so, it says nothing of the others, over which the claim averages."""
        if self.open_moments or not (shared := self.averaged and self.averaged & at_one_outcome(condition)):
            return False
        laws = (each.statement for each in self.givens if isinstance(each.statement, t.Random))
        return any(
            each in shared and isinstance(each.domain, t.Shape) for law in laws for each in t.free_symbols(law.variable)
        )

    def doubt(self, value: form.Poly, sign: int, obstacle: str) -> None:
        """What follows is right only if the value has this sign, which the rest of a claim may yet show."""
        self.defer(lambda: form.has_sign(value, sign), obstacle)

    def defer(self, check: Callable[[], bool], obstacle: str) -> None:
        """The check must pass once the whole claim has been translated."""
        if self.doubts is None:
            raise t.Unsupported(obstacle)
        self.doubts.append((check, obstacle))

    def keep_off_borders(self, since: int = 0) -> None:
        """A derivative is taken case by case, which is right only where no case ends."""
        for scope, value, condition in self.borders[since:]:
            scope.require_value(value, form.NONZERO, condition)
        del self.borders[since:]

    def twin_of(self, symbol: t.Symbol) -> t.Symbol:
        self._twins += 1
        return replace(symbol, name=f"{symbol.name}#{self._twins}")

    def declare(self, symbol: t.Symbol) -> None:
        """Takes in the range of an integer symbol, and the lengths of a real one."""
        if symbol in self._declared:
            return
        self._declared.add(symbol)
        if isinstance(symbol.domain, t.Shape):
            shifted = [size for size in symbol.domain.fields() if isinstance(size, t.Add)]
            self.ring.lengths[symbol] = [self.scope().scalar(self.unfold(size)) for size in shifted]
        if not isinstance(symbol.domain, t.Range):
            return
        scope = self.scope()
        value = form.entry(self.ring, symbol, [self.ring.fresh(scope.sort(each)) for each in symbol.parameters])
        if symbol.domain.first != t.Neg(t.INFINITY):
            form.assume(value - scope.scalar(self.unfold(symbol.domain.first)), NONNEGATIVE)
        if symbol.domain.last != t.INFINITY:
            form.assume(scope.scalar(self.unfold(symbol.domain.last)) - value, NONNEGATIVE)
