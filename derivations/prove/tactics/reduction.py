"""What a tactic is given, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from derivations import terms as t

from .. import form
from ..results import Proof, unless_unsupported
from ..translate import Context


@dataclass(frozen=True)
class Reduction:
    """Steps that together imply another, wherever that is defined and `conditions` hold."""

    steps: Sequence[t.Step]
    uses: Sequence[t.Given] = ()
    conditions: Sequence[t.Statement] = ()
    origins: Mapping[t.Given, Sequence[t.Given]] = field(default_factory=dict)  # of the givens that the steps add
    bound: Sequence[t.Symbol] = ()  # free in the steps, and standing for all their values
    accepts: Callable[[Proof], bool] = lambda proof: True


@dataclass(frozen=True)
class Situation:
    """A step with its claim unfolded, and a context that knows its givens and that its sides are defined."""

    claim: t.Relation
    givens: tuple[t.Given, ...]
    context: Context

    def value(self, term: t.Term) -> form.Poly | None:
        """Of a scalar that is defined wherever the claim is."""
        with unless_unsupported(), self.context.scope().unconditionally() as scope:
            return scope.scalar(term)
        return None

    def sign(self, term: t.Term) -> int:
        return form.ANY_SIGN if (value := self.value(term)) is None else form.sign(value)

    def is_at_most(self, smaller: t.Term, larger: t.Term) -> bool:
        if larger == t.INFINITY or smaller == t.Neg(t.INFINITY):
            return True
        return smaller != t.INFINITY and not self.sign(t.subtract(larger, smaller)) & form.NEGATIVE

    def unfolded(self, statement: t.Statement) -> t.Statement | None:
        with self.context.ring.aside(), unless_unsupported():
            return self.context.unfold(statement)
        return None

    def step(self, claim: t.Statement, *facts: t.Statement) -> t.Step:
        """Another claim about the same values, which meet all that it takes for this one to be defined."""
        known = (each for each in self.context.conditions if each not in self.context.loose and not _is_existence(each))
        return t.Step(claim, (*self.givens, *map(t.Given, (*known, *facts))))


def _is_existence(condition: t.Statement) -> bool:
    while isinstance(condition, t.ForAll):
        condition = condition.statement
    return isinstance(condition, t.Relation) and condition.lhs == condition.rhs


Tactic = Callable[[Situation], Iterator[Reduction]]


def weak(sign: t.Sign) -> t.Sign:
    return "<=" if sign == "<" else ">=" if sign == ">" else sign


def shifted(term: t.Term, by: int) -> t.Term:
    """Of an integer, in the one form that sizes have."""
    return t.canonical_size(t.add(term, t.number(by)))


def distance(start: t.Term, end: t.Term) -> int | None:
    """If it is a numeral."""
    try:
        gap = t.canonical_size(t.subtract(end, start))
    except t.IllFormed:
        return None
    match gap:
        case t.Number(value):
            return int(value)
        case t.Neg(t.Number(value)):
            return -int(value)
    return None
