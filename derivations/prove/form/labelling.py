"""Orders of indices that do not depend on their names, by colour refinement.

Ties among bound indices are broken without backtracking. A missed isomorphism loses a proof, but cannot make one.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from .poly import Atom, Index

Tagged = Sequence[tuple[Any, Atom]]  # a tag is whatever tells factors apart besides their indices


def orders(factors: Tagged, free: Sequence[Index], bound: Sequence[Index], exhaustive: bool) -> Iterator[list[Index]]:
    """Candidate orders, the free indices first. All ties among those are explored, as they are the symmetries."""
    colours = dict.fromkeys(free, -1) | {index: index.sort.number for index in bound}
    return _search(factors, colours, frozenset(colours if exhaustive else free))


def _search(factors: Tagged, colours: dict[Index, int], explored: frozenset[Index]) -> Iterator[list[Index]]:
    colours = _refined(factors, colours)
    order = sorted(colours, key=colours.__getitem__)
    tie = next((colours[a] for a, b in itertools.pairwise(order) if colours[a] == colours[b]), None)
    if tie is None:
        yield order
        return
    for chosen in order:
        if colours[chosen] == tie:
            yield from _search(factors, {i: 2 * colour + (i != chosen) for i, colour in colours.items()}, explored)
            if chosen not in explored:
                return


def _refined(factors: Tagged, colours: dict[Index, int]) -> dict[Index, int]:
    count = len(set(colours.values()))
    while count < len(colours):
        seen: dict[Index, list[Any]] = {index: [] for index in colours}
        for tag, (head, indices) in factors:
            around = [colours[index] for index in indices]
            if head.group:
                around.sort()
            for position, index in enumerate(indices):
                seen[index].append((head, tag, head.orbits[position] if head.group else position, around))
        signatures = sorted([(colours[index], sorted(places), index) for index, places in seen.items()])
        colours, rank, previous = {}, 0, None
        for colour, places, index in signatures:
            if (colour, places) != previous:
                rank, previous = rank + 1, (colour, places)
            colours[index] = rank
        if rank == count:
            break
        count = rank
    return colours
