"""Sums, expectations and integrals alike: each averages a body, and keeps an inequality that holds pointwise."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from math import factorial

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..analysis.goals import Goal, Reductions
from ..analysis.integrals import INTEGRAL, span_of
from ..analysis.parts import collected, is_natural, new_symbol, product
from ..form import NONNEGATIVE, POSITIVE, Atom, Index, Monomial, Poly, Sort
from ..form.symbols import ENTRY
from ..probability.dependence import is_mean
from ..probability.moments import Moments
from ..translate import Scope


@dataclass(frozen=True)
class Average:
    """The value `over(body)`, where `over` is linear and keeps signs."""

    body: Poly
    bound: list[Index]
    over: Callable[[Poly], Poly]
    varies: Callable[[Atom], bool]


def opened(scope: Scope, factors: Monomial) -> Average:
    """Opens all the sums of a product, and then one expectation or integral."""
    bound, body = form.flattened(product(scope.ring, factors))

    def summed(poly: Poly) -> Poly:
        return form.total(poly, bound)

    def carries(atom: Atom) -> bool:
        return any(index in bound for index in atom[1])

    for atom, exponent in next(iter(body.terms)) if len(body.terms) == 1 else ():
        if exponent == 1 and (inner := _inside(scope, atom)) is not None:
            others, over, varies = body * scope.ring.monomial([(atom, -1)]), inner.over, inner.varies
            if not any(map(varies, others.atoms())):
                return Average(others * inner.body, bound, lambda p: summed(over(p)), lambda a: carries(a) or varies(a))  # noqa: B023
    return Average(body, bound, summed, carries)


def _inside(scope: Scope, atom: Atom) -> Average | None:
    if is_mean(atom):
        moments, given = Moments(scope), atom[0].data
        return Average(form.argument(atom), [], lambda p: moments.conditional(p, given), moments.unknown(given))
    if atom[0].kind is INTEGRAL and (span := span_of(atom)).is_forward:
        return Average(form.argument(atom), [], span.integral, lambda each: form.depends(each, (span.x,)))
    return None


def by_summands(scope: Scope, goal: Goal) -> Reductions:
    """Writes the form as one sum over a few indices of one sort, and averages the summand over their orders."""
    terms = [form.flattened(term) for term in goal.poly.summands()]
    sorts = list(dict.fromkeys(index.sort for bound, _ in terms for index in bound))
    if len(sorts) > 1 and not goal.strict and all(len(b) == len({i.sort for i in b}) == len(sorts) for b, _ in terms):
        shared = {sort: scope.ring.fresh(sort) for sort in sorts}
        yield goal.by(scope.ring.add(form.substitute(body, {i: shared[i.sort] for i in own}) for own, body in terms))
    for sort in sorts:
        owns = [[index for index in bound if index.sort is sort] for bound, _ in terms]
        copies = [scope.ring.fresh(sort) for _ in range(max(map(len, owns)))]
        is_filled = sort.size is not None and form.has_sign(sort.size, POSITIVE)
        if len(copies) > budget().copies or (not is_filled and (goal.strict or min(map(len, owns)) < len(copies))):
            continue
        bodies = [
            form.substitute(form.total(body, [i for i in bound if i not in own]), dict(zip(own, copies, strict=False)))
            for (bound, body), own in zip(terms, owns, strict=True)
        ]
        for weight in _weights(bodies, copies[0], sort) if min(map(len, owns)) < len(copies) else [scope.ring.one]:
            padded = scope.ring.add(
                scope.ring.multiply(
                    [body, *(form.substitute(weight, {copies[0]: copy}) for copy in copies[len(own) :])]
                )
                for body, own in zip(bodies, owns, strict=True)
            )
            orders = (dict(zip(copies, order, strict=True)) for order in permutations(copies))
            yield goal.by(scope.ring.add(form.substitute(padded, order) for order in orders))


def by_diagonal(scope: Scope, goal: Goal) -> Reductions:
    """A double sum of terms that are not negative is at least the sum of those whose indices agree."""
    for term in goal.poly.summands():
        bound, body = form.flattened(term)
        pairs = [(i, j) for i, j in combinations(bound, 2) if i.sort is j.sort]
        for i, j in pairs[: budget().pivots] if pairs and form.has_sign(body, NONNEGATIVE) else ():
            diagonal = form.total(form.substitute(body, {j: i}), [index for index in bound if index != j])
            if not diagonal.terms.keys().isdisjoint(goal.poly.terms):
                yield goal.by(goal.poly - term + diagonal)


def _weights(bodies: list[Poly], index: Index, sort: Sort) -> Iterator[Poly]:
    """Forms in the index that sum to one, with which a term that lacks the index can be spread over it."""
    ring = bodies[0].ring
    atoms = dict.fromkeys(atom for body in bodies for atom in body.atoms())
    own = [a for a in atoms if index in a[1] and all(i == index or i.sort is not sort for i in a[1])]
    positive = [ring.of(atom) for atom in own if form.has_sign(ring.of(atom), NONNEGATIVE)]
    for weight in [*positive[: budget().pivots], ring.one]:
        if form.has_sign(mass := form.total(weight, [index]), POSITIVE):
            yield weight * form.reciprocal(mass)


def by_outcomes(scope: Scope, goal: Goal) -> Reductions:
    """The same for expectations: a product of them is one expectation over independent copies of the outcome."""
    ring, means = scope.ring, [atom for atom in goal.poly.atoms() if is_mean(atom)]
    if not means or any(atom[0].data != means[0][0].data for atom in means):
        return
    moments = Moments(scope)
    varies, terms = moments.unknown(means[0][0].data), collected(goal.poly, is_mean)
    count = int(max(sum(e for _, e in factors) for factors in terms))
    if count > budget().copies or not all(is_natural(e) for factors in terms for _, e in factors):
        return
    if any(varies(atom) for coefficient in terms.values() for atom in coefficient.atoms()):
        return
    if count == 1:
        body = form.map_atoms(goal.poly, lambda atom: form.argument(atom) if is_mean(atom) else None)
        yield goal.by(body)
        finer = dict.fromkeys(atom[0].data for atom in body.atoms() if is_mean(atom) and atom[0].data)
        yield from (goal.by(moments.conditional(body, given)) for given in finer if not means[0][0].data)
        return
    copies = [_Copy(varies) for _ in range(count)]
    parts = []
    for factors, coefficient in terms.items():
        bodies = [form.argument(atom) for atom, e in factors for _ in range(int(e))]
        for order in permutations(copies, len(bodies)):
            values = (copy(body) for copy, body in zip(order, bodies, strict=True))
            parts.append(ring.multiply([coefficient, *values]) * factorial(count - len(bodies)))
    yield goal.by(ring.add(parts))


class _Copy:
    """Puts new symbols, of the same signs, in place of the random ones."""

    def __init__(self, varies: Callable[[Atom], bool]) -> None:
        self._varies = varies
        self._twins: dict[t.Symbol, t.Symbol] = {}

    def __call__(self, body: Poly) -> Poly:
        return form.rewrite(body, self._change, self._varies)

    def _change(self, atom: Atom) -> Poly | None:
        head, ring = atom[0], atom[0].ring
        if head.kind is not ENTRY and head.bodies and not is_mean(atom) and head.kind is not form.derivatives.FUNCTION:
            return None
        if head.kind is not ENTRY or any(self._varies(a) for each in form.arguments(atom) for a in each.atoms()):
            raise t.Unsupported("a copy of this random quantity")
        if head.data not in self._twins:
            self._twins[head.data] = new_symbol(ring, head.data.domain, head.data.parameters)
        twin = ENTRY.build(ring, self._twins[head.data], form.arguments(atom))
        if not twin.generic_indices():
            form.assume(twin, form.sign(ring.of(atom)))
        return twin


def by_integrands(scope: Scope, goal: Goal) -> Reductions:
    """For integrals between the same limits, and nothing else."""
    terms = collected(goal.poly, lambda atom: atom[0].kind is INTEGRAL)
    atoms = [factors[0][0] for factors in terms if len(factors) == 1 and factors[0][1] == 1]
    if len(atoms) == len(terms) and len({span_of(atom) for atom in atoms}) == 1 and span_of(atoms[0]).is_forward:
        if not goal.strict:
            yield goal.by(scope.ring.add(terms[((atom, 1),)] * form.argument(atom) for atom in atoms))
