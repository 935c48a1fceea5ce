"""What an integral or a mean that has no closed form takes for granted: that it exists, and may be differentiated."""

from collections.abc import Callable

from derivations import terms as t

from .. import form
from ..form import NONZERO, POSITIVE, Poly
from ..form.derivatives import FUNCTION
from ..translate import Scope
from .smoothness import factors_within, singularities


def of_moment(scope: Scope, term: t.Term, translate: Callable[[], Poly]) -> Poly:
    """A variable with no named law has every moment by convention. Under a named law, a mean may not exist."""
    before = scope.ring.averages
    scope.context.open_moments += 1
    try:
        value = translate()
    finally:
        scope.context.open_moments -= 1
    if scope.ring.averages != before and _has_named_law(scope, term):
        scope.require_existence(term)
    for atom, _ in factors_within(value) if scope.moving() else ():
        if atom[0].kind.averages:
            require_passable(scope, form.argument(atom))
    return value


def _has_named_law(scope: Scope, term: t.Term) -> bool:
    laws = (given.statement for given in scope.context.givens)
    named = (each.variable for each in laws if isinstance(each, t.Random) and each.law is not None)
    return not {symbol for each in named for symbol in t.free_symbols(each)}.isdisjoint(t.free_symbols(term))


def require_passable(scope: Scope, body: Poly) -> None:
    """A derivative passes into an average only if no singularity that moves with its variable lies in the range."""
    for value, is_pole in singularities(body, scope.moving()):
        if form.has_sign(scope.at_the_point(value), NONZERO):
            continue
        # An arbitrary function is taken to keep clear of what the average itself needs it to avoid.
        is_arbitrary = any(head.kind is FUNCTION for head in value.heads())
        if not (is_arbitrary and (is_pole or form.has_sign(value, POSITIVE))):
            raise t.Unsupported("a derivative of an integral or a mean whose body may be singular within its range")
