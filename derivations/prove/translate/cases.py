"""Values that are chosen by conditions. A condition is a polynomial in signs that is 1 where it holds, and else 0."""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from derivations import terms as t

from .. import form
from ..form import Poly, steps
from ..form.poly import HALF
from .positions import Position

if TYPE_CHECKING:
    from .scope import Scope


def entry(scope: Scope, term: t.Cases, row: Position, column: Position) -> Poly:
    left, parts = scope.ring.one, []
    for condition, value in term.branches:
        if weight := left * _indicator(scope, condition, is_reached=left.constant == 1):
            parts.append(_branch(scope, weight, value, row, column))
            if not (left := left - weight):
                break
    if left and term.otherwise is not None:
        parts.append(_branch(scope, left, term.otherwise, row, column))
    elif left.constant == 1:
        raise form.Undefined(f"`{t.latex(term)}`, none of whose cases holds")
    elif left:
        scope.require_existence(term)
        parts.append(_branch(scope, left, term.branches[-1][1], row, column))
    return scope.ring.add(parts)


def _branch(scope: Scope, weight: Poly, value: t.Term, row: Position, column: Position) -> Poly:
    if weight.constant == 1:
        return scope.entry(value, row, column)
    with scope.unconditionally() as inner:
        return weight * inner.entry(value, row, column)


def _indicator(scope: Scope, condition: t.Condition, is_reached: bool) -> Poly:
    match condition:
        case t.And(parts):
            return scope.ring.multiply(_indicator(scope, each, False) for each in parts)
        case t.Or(parts):
            return 1 - scope.ring.multiply(1 - _indicator(scope, each, False) for each in parts)
        case t.Not(part):
            return 1 - _indicator(scope, part, is_reached)
        case t.Relation():
            if is_reached:
                return _compared(scope, condition)
            with scope.unconditionally() as inner:
                return _compared(inner, condition)
    assert_never(condition)


def _compared(scope: Scope, relation: t.Relation) -> Poly:
    gap = t.subtract(relation.lhs, relation.rhs)
    value = scope.scalar(gap if t.shape_of(gap).is_scalar else t.Pow(t.Norm(gap), t.TWO))
    scope.note_border(value, t.Relation("!=", relation.lhs, relation.rhs))
    if _are_elements(relation):
        equal = form.delta(scope.scalar(relation.lhs), scope.scalar(relation.rhs))
        return equal if relation.sign == "=" else 1 - equal
    sign = steps.signum(value)
    above, below = (sign * sign + sign) * HALF, (sign * sign - sign) * HALF
    table = {">": above, "<": below, "!=": above + below, "<=": 1 - above, ">=": 1 - below, "=": 1 - above - below}
    return table[relation.sign]


def _are_elements(relation: t.Relation) -> bool:
    symbol = t.base_symbol(relation.lhs)
    return symbol is not None and isinstance(symbol.domain, t.FiniteSet) and relation.sign in ("=", "!=")


def singles_out_a_border(claim: t.Statement) -> bool:
    """Whether a claim about the derivative of cases may say something of its own where a case ends.

    Such points are left out of a proof. That loses nothing if the claim is there what it is beside them, because a
    derivative that exists has no jump.
    """
    parts = list(t.walk(claim))
    within = {each for part in parts if isinstance(part, t.Derivative) for each in t.walk(part.body)}
    if not any(isinstance(each, t.Cases) or getattr(each, "function", None) == "abs" for each in within):
        return False
    outside = [each for each in parts if isinstance(each, t.Cases) and each not in within]
    is_raised = any(isinstance(each, t.Pow) and each.base in outside for each in parts)
    return len(outside) > 1 or is_raised or any(map(_has_a_case_of_one_point, outside))


def _has_a_case_of_one_point(term: t.Cases) -> bool:
    relations = [part for condition, _ in term.branches for part in t.walk(condition) if isinstance(part, t.Relation)]
    signs = [each.sign for each in relations]
    is_signum = [value for _, value in term.branches] == [t.ONE, t.Neg(t.ONE)] and term.otherwise == t.ZERO
    has_gap = term.otherwise is not None and len(signs) > 1 and set(signs) <= {"<", ">"} and not is_signum
    return has_gap or "=" in signs or "!=" in signs
