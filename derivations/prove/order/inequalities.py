"""Proving inequalities: a search through reductions, down to evident signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, tee

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form, zero
from ..analysis.goals import Goal, Reductions, margin
from ..analysis.special import may_hide_a_zero
from ..form import NONNEGATIVE, POSITIVE, Poly
from ..form.inverses import INVERSE
from ..results import unless_unsupported
from ..translate import Scope
from . import facts, gram, measures, polynomials, squares, tangents
from .combination import Combiner
from .written import lower_bounds, signed_terms

_RULES: tuple[Callable[[Scope, Goal], Reductions], ...] = (
    gram.by_inner_products,
    polynomials.by_factors,
    polynomials.by_counting_roots,
    tangents.by_log_determinant,
    tangents.by_smaller_determinant,
    tangents.by_logarithm,
    tangents.by_log_of_sum,
    tangents.by_conjugate,
    tangents.by_common_tangent,
    polynomials.by_squaring,
    polynomials.by_discriminant,
    measures.by_outcomes,
    measures.by_integrands,
    squares.by_minimising,
    squares.by_completing_squares,
    measures.by_summands,
    measures.by_diagonal,
    squares.by_cauchy_schwarz,
    squares.by_opening_inverse,
    tangents.by_exponential,
    tangents.by_power_mean,
    polynomials.by_one_term,
    tangents.by_monotone_map,
    polynomials.by_bounds,
    tangents.by_slope,
)


def holds(scope: Scope, claim: t.Relation) -> bool:
    if claim.sign == "!=":
        gap = t.subtract(claim.lhs, claim.rhs)
        value = scope.scalar(gap if t.shape_of(gap).is_scalar else t.Pow(t.Norm(gap), t.TWO))
        is_evident = form.has_sign(value, form.NONZERO) and not may_hide_a_zero(value)
        return is_evident or Search(scope).proves_any([Goal(value, True), Goal(-value, True)])
    context, known = scope.context, scope.ring.signs.count
    difference, wanted = margin(scope, claim)
    # The prover asks again once it knows what the sides need to be defined, and only then is there a search.
    was_long = context.searched.get(claim)
    context.searched[claim] = is_long = not was_long and (was_long is not None or scope.ring.signs.count == known)
    if was_long:
        return False
    larger, smaller = (claim.lhs, claim.rhs) if claim.sign in (">", ">=") else (claim.rhs, claim.lhs)
    # The normal form multiplies squares out, so those that the author wrote are first simply left out.
    plain = list(signed_terms(scope, t.subtract(larger, smaller)))
    is_strict = wanted == POSITIVE
    goals = [Goal(difference - value, is_strict and not strictly) for value, strictly in plain]
    whole = Goal(difference - scope.ring.add(value for value, _ in plain), is_strict and not any(s for _, s in plain))
    if not is_strict and _is_one_tangent(scope, t.subtract(larger, smaller)):
        return True
    # Where there are facts to combine, they are likely to need the terms that could be left out.
    first = [Goal(difference, is_strict), whole][:: 1 if scope.ring.signs.bounds else -1]
    return Search(scope, claim).proves_any(list(dict.fromkeys([*first, *goals])), None if is_long else 0)


def _is_one_tangent(scope: Scope, gap: t.Term) -> bool:
    """Whether the step is just log u <= u - 1, applied to one logarithm as it is written."""
    with unless_unsupported():
        bounds = islice(lower_bounds(scope, gap), budget().written_logarithms)
        return any(not zero.plain(scope.partial().scalar(each)) for each in bounds)
    return False


def is_nonnegative(scope: Scope, poly: Poly, strict: bool = False) -> bool:
    return Search(scope).proves_any([Goal(poly, strict)])


class Search:
    """Iterative deepening, so that a short proof is found before a long detour uses up the budget."""

    def __init__(self, scope: Scope, claim: t.Statement | None = None) -> None:
        self._scope, self._ring = scope, scope.ring
        is_long = not scope.context.is_hurried
        self._most = budget().goals if is_long else budget().first_goals
        self._last_work = scope.ring.work + budget().search_work
        self._claim = claim if is_long else None  # only a long search states lemmas about it
        self._from_givens = Combiner((), budget().combination_work // 4)
        self._proved: set[Goal] = set()
        self._failed: dict[Goal, int] = {}  # with the depth that was allowed
        self._reductions: dict[Goal, Reductions] = {}

    def _rules(self) -> Iterator[Callable[[Scope, Goal], Reductions]]:
        """Lemmas are dear to state, so they wait until the givens alone have been tried."""
        if self._ring.signs.bounds:
            yield self._from_givens.by_facts
        if self._from_lemmas is not None:
            yield self._from_lemmas.by_facts
        yield from _RULES

    @cached_property
    def _from_lemmas(self) -> Combiner | None:
        start = self._ring.work
        lemmas = facts.in_force(self._scope, self._claim) if self._claim is not None else []
        self._last_work += self._ring.work - start
        return Combiner(lemmas, budget().combination_work) if lemmas else None

    def proves_any(self, goals: list[Goal], deepest: int | None = None) -> bool:
        depths = range((budget().depth if deepest is None else deepest) + 1)
        return any(self._proves(goal, depth) for depth in depths for goal in goals)

    def _proves(self, goal: Goal, depth: int) -> bool:
        if goal in self._proved:
            return True
        if self._failed.get(goal, -1) >= depth or self._is_spent():
            return False
        is_new = goal not in self._failed
        self._failed[goal] = depth  # so that it cannot rest on itself
        if is_new and self._is_evident(goal):
            self._proved.add(goal)
        elif depth and len(goal.poly.terms) <= budget().goal_terms:
            self._reductions[goal], reductions = tee(self._reductions.get(goal) or self._reduced(goal))
            if any(all(self._proves(each, depth - 1) for each in reduction) for reduction in reductions):
                self._proved.add(goal)
        return goal in self._proved

    def _is_spent(self) -> bool:
        return len(self._failed) > self._most or self._ring.work > self._last_work

    def _is_evident(self, goal: Goal) -> bool:
        if goal.strict and may_hide_a_zero(goal.poly):
            return False
        squares.learn_gram_signs(goal.poly)
        polynomials.learn_totals(goal.poly)
        wanted = POSITIVE if goal.strict else NONNEGATIVE
        return form.has_sign(goal.poly, wanted) or any(
            not form.signs.by_terms(each.poly) & ~wanted for (each,) in polynomials.by_one_term(self._scope, goal)
        )

    def _reduced(self, goal: Goal) -> Iterator[list[Goal]]:
        if goal.strict and may_hide_a_zero(goal.poly):
            return
        if not form.signs.by_terms(goal.poly) & POSITIVE and not self._ring.signs.bounds:
            return
        if (simpler := zero.simplified(goal.poly)) != goal.poly:
            yield goal.by(simpler)
        has_relations = self._ring.equations or any(head.kind is INVERSE for head in goal.poly.heads())
        if not goal.strict and has_relations and zero.vanishes(goal.poly):
            yield []
        for rule in self._rules():
            if self._is_spent():
                return
            with unless_unsupported():  # a rule that meets something undefined does not apply
                yield from rule(self._scope, goal)
