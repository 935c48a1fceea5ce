"""One reading of a step's givens: a ring that knows them, and the scope in which its terms are translated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, overload

from derivations import terms as t

from . import form, hypotheses
from .form import NONNEGATIVE, Ring
from .translate import Scope


class Context:
    def __init__(self, givens: Sequence[t.Given], equations: Sequence[t.Given] = (), explicit: bool = False) -> None:
        """Of the givens that are equations, only `equations` are taken into the ring."""
        self.givens = tuple(givens)
        self.equations = tuple(equations)
        self.ring = Ring(explicit)
        self.conditions: dict[t.Statement, None] = {}  # an ordered set
        self.stand_ins: set[t.Symbol] = set()  # the twins that give way to their originals again
        self.has_laws = any(isinstance(given.statement, t.Random) for given in givens)
        self.state: dict[object, Any] = {}  # for the extensions
        self._declared: set[t.Symbol] = set()
        self._twins = 0
        self.doubts: list[tuple[form.Poly, int, str]] | None = None  # a list while someone will look at them
        hypotheses.load(self, equations)
        self.ring.used.clear()
        self.conditions.clear()

    def scope(self, because: tuple[t.Given, ...] = ()) -> Scope:
        """A new root, which translates afresh, under all that is known by now."""
        return Scope(self, self.ring, because=because)

    @overload
    def unfold(self, tree: t.Term) -> t.Term: ...
    @overload
    def unfold(self, tree: t.Statement) -> t.Statement: ...
    def unfold(self, tree: t.Node) -> t.Node:
        """Opens definitions, and relies on them."""
        unfolder = t.Unfolder(self.givens)
        unfolded = unfolder(tree)
        self.ring.use(unfolder.used)
        return unfolded

    def doubt(self, value: form.Poly, sign: int, obstacle: str) -> None:
        """What follows is right only if the value has this sign, which the rest of a claim may yet show."""
        if self.doubts is None:
            raise t.Unsupported(obstacle)
        self.doubts.append((value, sign, obstacle))

    def twin_of(self, symbol: t.Symbol) -> t.Symbol:
        self._twins += 1
        return replace(symbol, name=f"{symbol.name}#{self._twins}")

    def declare(self, symbol: t.Symbol) -> None:
        """Takes in the range of an integer symbol."""
        if symbol in self._declared or not isinstance(symbol.domain, t.Range):
            return
        self._declared.add(symbol)
        scope = self.scope()
        value = form.entry(self.ring, symbol, [self.ring.fresh(scope.sort(each)) for each in symbol.parameters])
        if symbol.domain.first != t.Neg(t.INFINITY):
            form.assume(value - scope.scalar(self.unfold(symbol.domain.first)), NONNEGATIVE)
        if symbol.domain.last != t.INFINITY:
            form.assume(scope.scalar(self.unfold(symbol.domain.last)) - value, NONNEGATIVE)
