"""Hands each term and claim of analysis to its rules."""

from __future__ import annotations

from derivations import terms as t

from .. import form, zero
from ..form import POSITIVE, Poly
from ..translate import Position, Scope
from . import extrema, inequalities, integrals, maxima, properties, proportion, series, special, trigonometry


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    match term:
        case t.Integral():
            return integrals.entry(scope, term, row, column)
        case t.Extremum(_, variables) if not any(isinstance(each.domain, t.Shape) for each in variables):
            return maxima.entry(scope, term)
        case t.Sum():
            return series.entry(scope, term, row, column)
        case t.Binomial(top, bottom):
            return special.binomial(scope.scalar(top), scope.scalar(bottom))
        case t.Call("sin" | "cos" as name, angle):
            return trigonometry.on_circle(scope.scalar(angle))[name == "sin"]
        case t.Call("gamma", argument):
            return special.gamma(scope.scalar(argument))
        case t.Call("digamma", argument):
            return special.polygamma(0, scope.scalar(argument))
        case t.Call("factorial", argument):
            value = scope.scalar(argument) + 1
            if form.symbols.is_integer(value):
                scope.require_value(value, POSITIVE, t.Relation(">=", argument, t.ZERO))
            return special.gamma(value)
    raise t.Unsupported(f"`{t.latex(term)}`")


def decide(scope: Scope, claim: t.Statement) -> bool | None:
    match claim:
        case t.Relation("=", lhs, rhs):
            return _is_extreme(scope, lhs, rhs) if _is_unsolved(lhs) else _is_extreme(scope, rhs, lhs)
        case t.Relation():
            return inequalities.holds(scope, claim)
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


def _is_extreme(scope: Scope, extremum: t.Term, other: t.Term) -> bool | None:
    if scope.context.state.get((extremum, other)):
        return False  # each attempt has a context of its own, so a second would know no more than the first
    scope.context.state[extremum, other] = _is_unsolved(extremum)
    match extremum, other:
        case t.ArgExtremum(), t.ArgExtremum():
            return proportion.have_same_extrema(scope, extremum, other)
        case t.ArgExtremum(), _:
            return extrema.is_attained_at(scope, extremum, other)
        case t.Extremum(), _ if _is_unsolved(extremum):
            return extrema.has_value(scope, extremum, other)
    return None


def _on_one_circle(poly: Poly) -> Poly:
    return trigonometry.without_secants(zero.plain(trigonometry.in_common_angles(zero.plain(poly))))


def vanishes(residue: Poly) -> bool:
    kinds = {head.kind for head in residue.heads()}
    rewrites = {
        trigonometry.COSINE: _on_one_circle,
        trigonometry.SINE: _on_one_circle,
        special.GAMMA: series.with_binomial_sums,
        integrals.INTEGRAL: integrals.combined,
    }
    changed = (rewrite(residue) for rewrite in dict.fromkeys(each for kind, each in rewrites.items() if kind in kinds))
    return any(each != residue and zero.vanishes(each) for each in changed)
