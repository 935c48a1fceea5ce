"""What follows from declared independence, by the rules that hold for every law (the semi-graphoid rules)."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, TypeVar

from derivations.terms import Given, LimitReached
from derivations.terms.budget import budget

V = TypeVar("V", bound=Hashable)
Because = tuple[Given, ...]


@dataclass(frozen=True)
class Fact(Generic[V]):
    """The parts are mutually independent, conditional on `given`."""

    parts: tuple[frozenset[V], ...]
    given: frozenset[V]
    because: Because


class Independence(Generic[V]):
    def __init__(self, facts: Iterable[Fact[V]]) -> None:
        self.facts = list(facts)
        # Sets are walked in this order, so that the givens named in a proof do not depend on hashes.
        self._order = sorted({v for fact in self.facts for part in (*fact.parts, fact.given) for v in part}, key=repr)
        self._known: dict[tuple[frozenset[V], frozenset[V], frozenset[V]], Because | None] = {}

    def holds(self, left: Iterable[V], right: Iterable[V], given: Iterable[V] = ()) -> Because | None:
        """The givens by which the two sets are independent, conditional on the third; None if they do not say so."""
        fixed = frozenset(given)
        first, second = frozenset(left) - fixed, frozenset(right) - fixed
        if not first or not second:
            return ()
        if first & second or not (first | second | fixed).issubset(self._order):
            return None
        key = first, second, fixed
        if key not in self._known:
            if len(self._known) > budget().independence_questions:
                raise LimitReached(f"more than {budget().independence_questions:,} questions of independence")
            self._known[key] = None  # so that it cannot rest on itself
            self._known[key] = self._declared(*key) or self._contracted(*key) or self._widened(*key)
        return self._known[key]

    def _declared(self, left: frozenset[V], right: frozenset[V], given: frozenset[V]) -> Because | None:
        """By decomposition and weak union."""
        for fact in self.facts:
            if (
                fact.given <= given
                and (left | right | given) <= fact.given.union(*fact.parts)
                and not any(part & left and part & right for part in fact.parts)
            ):
                return fact.because
        return None

    def _contracted(self, left: frozenset[V], right: frozenset[V], given: frozenset[V]) -> Because | None:
        for whole, split in ((left, right), (right, left)):
            for part in _proper_subsets(self._sorted(split)):
                if (first := self.holds(whole, part, given)) and (
                    then := self.holds(whole, split - part, given | part)
                ):
                    return first + then
        return None

    def _widened(self, left: frozenset[V], right: frozenset[V], given: frozenset[V]) -> Because | None:
        """As a consequence of one declared statement with more variables, and a smaller question."""
        for fact in self.facts:
            for one, other in ((left, right), (right, left)):
                # `one` is independent of all that the fact conditions on, and then of `other` as well.
                extra = fact.given - given - other
                if extra and not extra & one:
                    then = self._declared(one, other - fact.given, given | fact.given)
                    if then and (first := self.holds(one, extra | (other & fact.given), given)):
                        return first + then
        return None

    def _sorted(self, variables: frozenset[V]) -> list[V]:
        return [variable for variable in self._order if variable in variables]


def _proper_subsets(variables: Sequence[V]) -> Iterable[frozenset[V]]:
    return (frozenset(part) for size in range(1, len(variables)) for part in combinations(variables, size))
