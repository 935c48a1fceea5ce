"""Independence in a distribution that is given as a table of exact numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from .separation import Independence, candidates

Outcome = Any  # a tuple; a mapping with narrower keys would not pass for one with keys of type tuple[Hashable, ...]


def table_independencies(nodes: Iterable[Hashable], table: Mapping[Outcome, int | Fraction]) -> frozenset[Independence]:
    """Those of two variables. The table weights outcomes, which list a value for each node; the rest weigh nothing."""
    listed = list(nodes)
    if any(len(outcome) != len(listed) for outcome in table):
        raise ValueError(f"each outcome must have a value for each of the {len(listed)} nodes")
    if not all(isinstance(weight, int | Fraction) for weight in table.values()):
        raise TypeError("the weights must be whole numbers or fractions, as independence is decided exactly")
    if min(table.values(), default=0) < 0 or not any(table.values()):
        raise ValueError("no weight may be negative, and one must be positive")

    def margin(*kept: Hashable) -> dict[Outcome, int | Fraction]:
        totals: dict[Outcome, int | Fraction] = defaultdict(int)
        for outcome, weight in table.items():
            totals[tuple(outcome[listed.index(node)] for node in kept)] += weight
        return totals

    def holds(one: Hashable, other: Hashable, given: Outcome) -> bool:
        both, neither = margin(one, other, *given), margin(*given)
        pairs = product(margin(one, *given).items(), margin(other, *given).items())
        return all(both[a[0], *b] * neither[b[1:]] == left * right for (a, left), (b, right) in pairs if a[1:] == b[1:])

    return frozenset(Independence(*each) for each in candidates(listed) if holds(*each))
