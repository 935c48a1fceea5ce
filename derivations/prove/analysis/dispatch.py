"""Hands each term and claim of analysis to its rules."""

from __future__ import annotations

from derivations import terms as t

from .. import form, zero
from ..form import POSITIVE, Poly
from ..translate import Position, Scope
from . import integrals, maxima, special, trigonometry


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    match term:
        case t.Integral():
            return integrals.entry(scope, term, row, column)
        case t.Extremum(_, variables) if not any(isinstance(each.domain, t.Shape) for each in variables):
            return maxima.entry(scope, term)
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
    return None


def vanishes(residue: Poly) -> bool:
    cleared = trigonometry.without_secants(zero.plain(residue))
    return any(atom[0].kind is trigonometry.COSINE for atom in residue.atoms()) and zero.vanishes(cleared)
