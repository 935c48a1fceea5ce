"""Where the algebra hands over to probability and analysis."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from .form import Poly

if TYPE_CHECKING:
    from .translate import Position, Scope


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    """An entry of a term that the algebra has no rule for. A scalar is asked for at `scope.first`."""
    raise t.Unsupported(f"`{t.latex(term)}`")


def assume(scope: Scope, given: t.Given) -> None:
    """Called once for each given, as written, after signs and properties are known and before equations are."""


def decide(scope: Scope, claim: t.Statement) -> bool | None:
    """Whether an unfolded claim is proved, or None to leave it to the algebra. Asked first about every claim."""
    return None


def vanishes(scope: Scope, residue: Poly) -> bool:
    """A last resort, for the difference of two sides that the algebra could not show to be zero."""
    return False
