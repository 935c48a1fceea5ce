"""Relations, the conditions that are built from them, and values that are chosen by a condition."""

from typing import Literal

from .node import Statement, Term, node
from .symbols import ONE, ZERO

Sign = Literal["=", "!=", "<", "<=", ">", ">="]


@node
class Relation(Statement):
    """Holds wherever both sides are defined; as a given, it also says that they are. Only scalars are ordered.

    A relation among random symbols holds for every outcome.
    """

    sign: Sign
    lhs: Term
    rhs: Term


@node
class And(Statement):
    parts: tuple["Condition", ...]


@node
class Or(Statement):
    parts: tuple["Condition", ...]


@node
class Not(Statement):
    part: "Condition"


Condition = Relation | And | Or | Not


@node
class Cases(Term):
    """The value of the first branch whose condition holds. Only that value need be defined.

    Where none holds it is `otherwise`, and without that it is undefined. It has no derivative where it jumps or bends.
    """

    branches: tuple[tuple[Condition, Term], ...]
    otherwise: Term | None = None


def indicator(condition: Condition) -> Cases:
    return Cases(((condition, ONE),), ZERO)


def indicated(term: Term) -> Condition | None:
    """The condition of which the term is the indicator."""
    match term:
        case Cases(((condition, value),), otherwise) if value == ONE and otherwise == ZERO:
            return condition
    return None
