"""Places on the line of indices of a sequence, and what the givens say of their order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import inf
from typing import NamedTuple

from ..algebra import Add, Neg
from ..build import add, number
from ..conditions import Relation
from ..errors import Unsupported
from ..node import Statement, Term
from ..symbols import Number, Range, Symbol


class Place(NamedTuple):
    """A whole number, or a symbol plus one."""

    base: Symbol | None
    offset: int

    def moved(self, steps: int) -> Place:
        return Place(self.base, self.offset + steps)

    @property
    def term(self) -> Term:
        if self.base is None:
            return number(self.offset)
        return add(self.base, number(self.offset)) if self.offset else self.base


def place_of(term: Term) -> Place | None:
    match term:
        case Symbol(domain=Range(), parameters=()):
            return Place(term, 0)
        case Number(value) if value.denominator == 1:
            return Place(None, value.numerator)
        case Neg(argument) if (inner := place_of(argument)) and inner.base is None:
            return Place(None, -inner.offset)
        case Add(terms):
            parts = [each for each in map(place_of, terms) if each]
            bases = [each.base for each in parts if each.base]
            if len(parts) == len(terms) and len(bases) < 2:
                return Place(bases[0] if bases else None, sum(each.offset for each in parts))
    return None


def place(term: Term) -> Place:
    if (found := place_of(term)) is None:
        raise Unsupported("an index of a sequence that is not a symbol plus a number")
    return found


AtMost = tuple[Place, Place]


@dataclass(frozen=True)
class Order:
    """For each pair of bases, how much the first may exceed the second."""

    excess: dict[tuple[Symbol | None, Symbol | None], float]

    @staticmethod
    def of(facts: Iterable[AtMost]) -> Order:
        excess: dict[tuple[Symbol | None, Symbol | None], float] = {}
        for low, high in facts:
            excess[low.base, high.base] = min(high.offset - low.offset, excess.get((low.base, high.base), inf))
        bases = dict.fromkeys(each for pair in excess for each in pair)
        for middle, first, second in product(bases, repeat=3):
            through = excess.get((first, middle), inf) + excess.get((middle, second), inf)
            excess[first, second] = min(through, excess.get((first, second), inf))
        return Order(excess)

    @property
    def is_possible(self) -> bool:
        return all(most >= 0 for (first, second), most in self.excess.items() if first == second)

    def at_most(self, low: Place, high: Place) -> bool:
        most = 0 if low.base == high.base else self.excess.get((low.base, high.base), inf)
        return most <= high.offset - low.offset

    def same(self, one: Place, other: Place) -> bool:
        return self.at_most(one, other) and self.at_most(other, one)


def stated_order(statement: Statement) -> list[AtMost]:
    if (
        not isinstance(statement, Relation)
        or not (lhs := place_of(statement.lhs))
        or not (rhs := place_of(statement.rhs))
    ):
        return []
    below, above = [(lhs, rhs)], [(rhs, lhs)]
    strict = {"<": [(lhs.moved(1), rhs)], ">": [(rhs.moved(1), lhs)]}
    return {"<=": below, ">=": above, "=": below + above, "!=": [], **strict}[statement.sign]


def within(at: Place, domain: Range) -> Iterator[AtMost]:
    if first := place_of(domain.first):
        yield first, at
    if last := place_of(domain.last):
        yield at, last


def ranges_of(bases: Iterable[Symbol | None]) -> Iterator[AtMost]:
    """What the domains of these symbols say, and those of the symbols that bound them."""
    for base in bases:
        if base is not None and isinstance(base.domain, Range):
            for low, high in within(Place(base, 0), base.domain):
                yield low, high
                yield from ranges_of([low.base if high.base == base else high.base])
