"""Where the algebra hands over to probability and analysis. Each part is imported when a step first needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from .form import Poly

if TYPE_CHECKING:
    from .translate import Position, Scope


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    """An entry of a term that the algebra has no rule for. A scalar is asked for at `scope.first`."""
    match term:
        case t.Expectation() | t.Variance() | t.Covariance():
            from .probability import moments

            return moments.entry(scope, term, row, column)
        case t.Density():
            from .probability import densities

            return densities.entry(scope, term)
    from .analysis import dispatch

    return dispatch.entry(scope, term, row, column)


def assume(scope: Scope, given: t.Given) -> None:
    """Called once for each given, as written, after signs and properties are known and before equations are."""
    if isinstance(given.statement, t.Random):
        from .probability import densities

        densities.assume(scope, given, given.statement)


def decide(scope: Scope, claim: t.Statement) -> bool | None:
    """Whether an unfolded claim is proved, or None to leave it to the algebra. Asked first about every claim."""
    if isinstance(claim, t.Distributed | t.Independent):
        from .probability import claims

        return (
            claims.has_law(scope, claim) if isinstance(claim, t.Distributed) else claims.are_independent(scope, claim)
        )
    if any(isinstance(given.statement, t.MassFunction) for given in scope.context.givens):
        from .probability import mass

        if mass.holds_when_factorised(scope, claim):
            return True
    if (
        isinstance(claim, t.Relation)
        and claim.sign == "="
        and not _is_extremum(claim.lhs)
        and not _is_extremum(claim.rhs)
    ):
        return None
    from .analysis import dispatch

    return dispatch.decide(scope, claim)


def _is_extremum(term: t.Term) -> bool:
    return isinstance(term, t.ArgExtremum | t.Extremum)


def vanishes(scope: Scope, residue: Poly) -> bool:
    """A last resort, for the difference of two sides that the algebra could not show to be zero."""
    from .analysis import dispatch

    return dispatch.vanishes(residue)
