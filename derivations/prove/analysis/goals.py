"""An inequality in normal form. A rule reduces one to others that together imply it, wherever it is defined."""

from collections.abc import Iterator
from typing import NamedTuple

from derivations.terms import Relation

from ..form import NONNEGATIVE, POSITIVE, Poly
from ..translate import Scope


class Goal(NamedTuple):
    """The form is not negative, or if `strict` positive, at all values of its generic indices."""

    poly: Poly
    strict: bool = False

    def by(self, smaller: Poly) -> list["Goal"]:
        """The reduction to a form that is no greater, or that has the same sign."""
        return [Goal(smaller, self.strict)]


Reductions = Iterator[list[Goal]]


def margin(scope: Scope, inequality: Relation) -> tuple[Poly, int]:
    """A form, and the sign (POSITIVE or NONNEGATIVE) that it has just when the inequality holds."""
    difference = scope.scalar(inequality.lhs) - scope.scalar(inequality.rhs)
    wanted = POSITIVE if inequality.sign in ("<", ">") else NONNEGATIVE
    return difference if inequality.sign in (">", ">=") else -difference, wanted
