"""Hands each claim about order to its rules."""

from derivations import terms as t

from ..analysis import enclosures
from ..translate import Scope
from . import attaining, extrema, inequalities, properties, proportion


def decide(scope: Scope, claim: t.Statement) -> bool | None:
    """None leaves the claim to the algebra."""
    match claim:
        case t.Relation("=", lhs, rhs):
            return _is_extreme(scope, claim, *((lhs, rhs) if _is_unsolved(lhs) else (rhs, lhs)))
        case t.Relation():
            return enclosures.holds(scope.context, claim) or inequalities.holds(scope, claim)
        case t.HasProperty(_, "positive definite" | "positive semidefinite" | "invertible"):
            return properties.holds(scope, claim)
        case t.Proportional():
            return proportion.is_proportional(scope, claim)
        case t.ForAll(variables, inner) if not any(isinstance(each.domain, t.Shape) for each in variables):
            for variable in variables:
                scope, _ = scope.over(variable)
            return decide(scope, inner) if isinstance(inner, t.Relation) and inner.sign != "=" else None
    return None


def _is_unsolved(term: t.Term) -> bool:
    """Whether it is an extremum that has no normal form."""
    is_real = isinstance(term, t.Extremum) and any(isinstance(each.domain, t.Shape) for each in term.variables)
    return is_real or isinstance(term, t.ArgExtremum)


def _is_extreme(scope: Scope, claim: t.Statement, extremum: t.Term, other: t.Term) -> bool | None:
    if scope.context.searched.get(claim):
        return False  # each attempt has a context of its own, so a second would know no more than the first
    scope.context.searched[claim] = _is_unsolved(extremum)
    match extremum, other:
        case t.ArgExtremum(), t.ArgExtremum():
            return proportion.have_same_extrema(scope, extremum, other)
        case t.ArgExtremum(), _:
            return extrema.is_attained_at(scope, extremum, other)
        case t.Extremum(), _ if _is_unsolved(extremum):
            return attaining.has_value(scope, extremum, other)
    return None
