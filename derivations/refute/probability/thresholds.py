"""Probabilities of events about one linear combination of normal variables, by the normal distribution function."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.terms.probability.opening import rewritten

from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, is_zero, midpoint
from ..arithmetic.scalars import divide, erf, sign, sqrt
from ..evaluate import moments

if TYPE_CHECKING:
    from ..evaluate.scope import Scope


def expectation(scope: Scope, term: t.Expectation) -> m.Value:
    joint = scope.joint
    tests = [part for part in t.walk(term.body) if isinstance(part, t.Relation) and joint.sources_in(scope, [part])]
    gaps = {test: t.subtract(test.lhs, test.rhs) for test in tests}
    names = {test: t.Symbol(f"#{at}") for at, test in enumerate(tests)}
    body = rewritten(term.body, lambda part: t.Relation(part.sign, names[part], t.ZERO) if part in names else None)
    sources = joint.with_ancestors(joint.sources_in(scope, tests))
    is_plain = all(
        t.shape_of(gap).is_scalar and set(t.free_symbols(gap)) <= set(t.free_symbols(term)) for gap in gaps.values()
    )
    if (
        not tests
        or term.given
        or not is_plain
        or joint.sources_in(scope, [body])
        or any(each.name != "normal" for each in sources)
    ):
        return moments.expectation(scope, term)
    try:
        moments.normal_atoms(scope, sources, list(gaps.values()))
        lines = dict(zip(names.values(), _in_one_score(scope, list(gaps.values())), strict=True))
    except t.LimitReached:
        raise
    except t.Unsupported:
        return moments.expectation(scope, term)
    return _by_pieces(scope, body, lines)


def _in_one_score(scope: Scope, gaps: list[t.Term]) -> list[tuple[Scalar, Scalar]]:
    """Each gap as a + b z, for one standard normal z."""
    spread = moments.covariance(scope, gaps[0], gaps[0], ())
    lines = []
    for gap in gaps:
        shared, own = moments.covariance(scope, gaps[0], gap, ()), moments.covariance(scope, gap, gap, ())
        centre = moments.expectation(scope, t.Expectation(gap))
        is_aligned = gap is gaps[0] or is_zero(shared * shared - spread * own)
        if Dual in map(type, (centre, own)) or not sign(own) or not is_aligned:
            raise t.Unsupported("events about several normal variables")
        lines.append((centre, divide(shared, sqrt(spread))))
    return lines


def _by_pieces(scope: Scope, body: t.Term, lines: dict[t.Symbol, tuple[Scalar, Scalar]]) -> m.Value:
    found = [-divide(a, b) for a, b in lines.values()]
    roots = sorted(found, key=lambda root: sum(sign(root - each) for each in found))
    inside = [roots[0] - ONE, *((low + high) * HALF for low, high in pairwise(roots)), roots[-1] + ONE]
    below = [ZERO, *((ONE + erf(root * sqrt(HALF))) * HALF for root in roots), ONE]
    total = None
    for point, (low, high) in zip(map(midpoint, inside), pairwise(below), strict=True):
        value = m.multiply(high - low, scope.bind({name: a + b * point for name, (a, b) in lines.items()}).value(body))
        total = value if total is None else m.add(total, value)
    return total
