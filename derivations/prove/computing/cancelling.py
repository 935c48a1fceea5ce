"""What is left of a relation once the terms that both sides share are cancelled."""

from derivations import terms as t
from derivations.terms.budget import budget

from .. import hypotheses
from ..form import Poly, structure
from ..translate import Engine
from .printing import Printer
from .products import length


def remainder(engine: Engine, step: t.Step) -> t.Relation | None:
    """None unless something cancels, and the rest is shorter than the claim. It is advice, and decides nothing."""
    if not isinstance(claim := step.claim, t.Relation):
        return None
    found = (_cancelled(engine, claim, givens) for givens in dict.fromkeys(((), step.givens)))
    return min((each for each in found if each and _length(each) < _length(claim)), key=_length, default=None)


def _length(relation: t.Relation) -> int:
    return length(relation.lhs) + length(relation.rhs)


def _cancelled(engine: Engine, claim: t.Relation, givens: tuple[t.Given, ...]) -> t.Relation | None:
    if not givens and any(isinstance(part, t.Derivative | t.Moment) or t.bound_symbols(part) for part in t.walk(claim)):
        return None  # without the givens, what varies would pass for a constant
    try:
        t.require_well_formed(claim)
        context = hypotheses.informed(engine, givens)
        with context.ring.allowance(budget().remainder_work):
            left, right = (context.scope().matrix(context.unfold(side)) for side in (claim.lhs, claim.rhs))
            if len(left.rows) * len(left.columns) * len(right.rows) * len(right.columns) > 1:
                return None
            if (left.axis, left.T.axis) != (right.axis, right.T.axis):
                return None
            own, gap = left.cells[0][0], (left - right).cells[0][0]
            kept = Poly(gap.ring, {monomial: c for monomial, c in gap.terms.items() if monomial in own.terms})
            if not gap or own.terms.keys().isdisjoint(right.at(0, 0, *left.rows, *left.columns).terms):
                return None
            if any(len(head.inside) > budget().remainder_parts for head in gap.heads()):
                return None  # written out, what is nested so deeply would be longer than the claim
            printer = Printer(t.symbols_in(claim), frozenset(t.free_symbols(claim)), frozenset(t.walk(claim)))
            return t.Relation(
                claim.sign, *(printer.matrix(structure.with_entry(left, each)) for each in (kept, kept - gap))
            )
    except (t.Unsupported, t.IllFormed, RecursionError):
        return None
