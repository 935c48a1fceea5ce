"""A quadratic in the inner products of a few vectors, by completing one square after another."""

from .. import form
from ..analysis.goals import Goal, Reductions
from ..analysis.parts import collected
from ..form import POSITIVE, Index, Monomial, Poly, Sort
from ..form.poly import HALF
from ..form.sums import SUM
from ..translate import Scope

Gram = dict[Poly, dict[Poly, Poly]]  # the coefficient of each pair of vectors, which are entries at a shared index


def by_inner_products(scope: Scope, goal: Goal) -> Reductions:
    if (parts := without_squares(goal.poly)) is not None:
        yield [*goal.by(parts[0]), *map(Goal, parts[1:])]


def without_squares(poly: Poly) -> list[Poly] | None:
    """The terms that are no inner products, and coefficients of squares that are not yet known to be positive."""
    ring, gram, shared = poly.ring, Gram(), dict[Sort, Index]()
    rest = ring.zero
    for factors, coefficient in collected(poly, lambda atom: atom[0].kind is SUM).items():
        if (pair := _vectors(factors, shared)) is None:
            rest += coefficient * Poly(ring, {factors: 1})
            continue
        for u, v in (pair, pair[::-1]):
            row = gram.setdefault(u, {})
            row[v] = row.get(v, ring.zero) + coefficient * HALF
    if not gram:
        return None
    weights = []
    while gram:
        alone = next((u for u, row in gram.items() if not any(c for v, c in row.items() if v != u)), None)
        pivots = (u for u, row in gram.items() if form.has_sign(row.get(u, ring.zero), POSITIVE))
        if alone is None and (pivot := next(pivots, None)) is not None:
            _complete(gram, pivot)
        elif alone is None:
            return None
        else:
            weights.append(gram.pop(alone).get(alone, ring.zero))
    return [rest, *filter(None, weights)]


def _vectors(factors: Monomial, shared: dict[Sort, Index]) -> tuple[Poly, Poly] | None:
    if len(factors) != 1 or factors[0][1] != 1 or len((head := factors[0][0][0]).bound) != 1:
        return None
    if head.bound[0] not in shared:
        shared[head.bound[0]] = head.ring.fresh(head.bound[0])
    _, body = form.opened(factors[0][0], [shared[head.bound[0]]])
    ((monomial, coefficient),) = body.terms.items()
    if coefficient != 1 or sorted(exponent for _, exponent in monomial) not in ([2], [1, 1]):
        return None
    return head.ring.of(monomial[0][0]), head.ring.of(monomial[-1][0])


def _complete(gram: Gram, pivot: Poly) -> None:
    """Takes away the square that holds all the terms in the pivot."""
    row = gram.pop(pivot)
    inverse = form.reciprocal(row.pop(pivot))
    for u, left in row.items():
        if u in gram:
            gram[u].pop(pivot, None)
            for v, right in row.items():
                gram[u][v] = form.cancelled(gram[u].get(v, pivot.ring.zero) - left * right * inverse)
