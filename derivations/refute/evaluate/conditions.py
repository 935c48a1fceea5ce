"""Conditions inside terms, and the values that they choose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual, primal
from ..arithmetic.forms import Form
from ..arithmetic.numbers import Scalar, Undefined
from ..arithmetic.signs import no_closed_form, sign

if TYPE_CHECKING:
    from .scope import Scope

SIGNS_OF_GAP: dict[t.Sign, tuple[int, ...]] = {
    "=": (0,),
    "!=": (-1, 1),
    "<": (-1,),
    "<=": (-1, 0),
    ">": (1,),
    ">=": (0, 1),
}


def _side(gap: Scalar) -> int:
    if type(gap) is not Dual:
        return sign(gap)
    if type(primal(gap)) is Form:
        raise no_closed_form()  # a jump that moves adds to the derivative of an integral
    if not (side := sign(gap)):
        raise Undefined("a derivative at the border between two cases")
    return side


def decide(scope: Scope, condition: t.Statement) -> bool:
    """With certainty. A later part need not be defined where an earlier one settles it."""
    match condition:
        case t.Relation(relation, lhs, rhs):
            gaps = m.entries_of(m.subtract(scope.value(lhs), scope.value(rhs)))
            return next(filter(None, map(_side, gaps)), 0) in SIGNS_OF_GAP[relation]
        case t.And(parts):
            return all(decide(scope, part) for part in parts)
        case t.Or(parts):
            return any(decide(scope, part) for part in parts)
        case t.Not(part):
            return not decide(scope, part)
    raise t.Unsupported(f"`{t.latex(condition)}` is no condition")


def chosen(scope: Scope, term: t.Cases) -> m.Value:
    value = next((value for condition, value in term.branches if decide(scope, condition)), term.otherwise)
    if value is None:
        raise Undefined("no case applies")
    return scope.value(value)
