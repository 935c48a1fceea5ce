"""Hands each term of analysis to its rules."""

from derivations import terms as t

from .. import zero
from ..form import Poly, steps
from ..translate import Position, Scope
from . import functions, integrals, limits, maxima, series, special, spectra, trigonometry


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    match term:
        case t.Call(name, argument):
            return functions.FUNCTIONS[name].of(scope, argument)
        case t.Integral():
            return integrals.entry(scope, term, row, column)
        case t.Extremum(_, variables) if not any(isinstance(each.domain, t.Shape) for each in variables):
            return maxima.entry(scope, term)
        case t.Sum():
            return series.entry(scope, term, row, column)
        case t.Limit():
            return limits.entry(scope, term, row, column)
        case t.Eigenvalue():
            return spectra.entry(scope, term)
        case t.Binomial(top, bottom):
            return special.binomial(scope.scalar(top), scope.scalar(bottom))
    raise t.Unsupported(f"`{t.latex(term)}`")


def _on_one_circle(poly: Poly) -> Poly:
    return trigonometry.without_secants(zero.plain(trigonometry.in_common_angles(zero.plain(poly))))


def vanishes(residue: Poly) -> bool:
    """A last resort, for the difference of two sides that the algebra could not show to be zero."""
    kinds = {head.kind for head in residue.heads()}
    rewrites = {
        trigonometry.COSINE: _on_one_circle,
        trigonometry.SINE: _on_one_circle,
        special.GAMMA: series.with_binomial_sums,
        integrals.INTEGRAL: integrals.combined,
        spectra.EIGENVALUE: spectra.with_spectra_summed,
        steps.SIGNUM: steps.without_absolute_values,
    }
    changed = (rewrite(residue) for rewrite in dict.fromkeys(each for kind, each in rewrites.items() if kind in kinds))
    return any(each != residue and zero.vanishes(each) for each in changed)
