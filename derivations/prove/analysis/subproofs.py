"""Deciding other statements on the way to a claim."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derivations import terms as t

from .. import hypotheses, zero
from ..results import unless_unsupported
from ..translate import Context, Scope


def are_equal(scope: Scope, left: t.Term, right: t.Term) -> bool:
    return all(map(zero.vanishes, scope.differences(left, right)))


def under(
    scope: Scope,
    givens: Sequence[t.Given],
    attempt: Callable[[Context], bool],
    private: Sequence[t.Symbol] = (),
) -> bool:
    """Makes an attempt under other givens, which must follow from the scope's. What it learns stays with it.

    Conditions on `private` symbols are not the claim's.
    """
    outer = scope.context
    equations = [g for g in givens if hypotheses.is_equation(g) and (g in outer.equations or g not in outer.givens)]
    inner = hypotheses.informed(outer.engine, givens, equations, scope.ring.explicit)
    inner.is_hurried = outer.is_hurried
    holds = False
    with unless_unsupported():
        holds = attempt(inner)
    scope.ring.spend(inner.ring.work)
    if holds:
        scope.ring.use(inner.ring.used)
        outer.conditions.update({c: None for c in inner.conditions if set(private).isdisjoint(t.free_symbols(c))})
        outer.unshown += [None] * len(inner.conditions)
        outer.is_narrowed |= inner.is_narrowed
    return holds
