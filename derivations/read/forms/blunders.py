"""Slips that show in the layout alone."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..formula import Chain, Syntax
from ..meaning import customs
from ..meaning.names import head, names, scripts
from .layout import has_moment
from .naming import letter

_WORDS = re.compile(r"\\(?:text\w*|mbox|tag)\s*\{[^{}]*\}")
_INVISIBLE = re.compile(r"\\(?:left|right)\s*\.")


class Fault(Enum):
    UNCLOSED_BRACKET = auto()
    SUM_FROM_ITSELF = auto()
    UNUSED_INDEX = auto()
    LOST_INDEX = auto()


class Blunder(NamedTuple):
    fault: Fault
    reason: str
    edit: tuple[int, int, str] | None = None  # a stretch of the formula's text, and what belongs there


@lru_cache(maxsize=16384)
def blunder(chain: Chain, position: int, text: str, is_definition: bool) -> Blunder | None:
    """In the right side of this link, or in either side of the first."""
    left, right = chain.sides[position : position + 2]
    for side in (right, left)[: 1 if position else 2]:
        if side.kind == "unread" and (found := _unclosed(text[side.start : side.end], text)):
            return found
        for index, binder, body in _sums(side):
            found = _from_itself(index, binder) or _lost_index(index, body, side, chain)
            if found := found or (_unused_index(index, binder, body, left, side) if is_definition else None):
                return found
    return None


def _excess(text: str) -> int:
    """Round and square brackets count together, as an interval may have one of each."""
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _unclosed(side: str, formula: str) -> Blunder | None:
    excess = _excess(_WORDS.sub("", side))
    is_met_in_words = _excess(formula) == 0
    if abs(excess) != 1 or _excess(_WORDS.sub("", formula)) != excess or is_met_in_words or _INVISIBLE.search(side):
        return None
    return Blunder(
        Fault.UNCLOSED_BRACKET, f"a bracket is {'never closed' if excess > 0 else 'closed but never opened'}"
    )


def _sums(side: Syntax) -> Iterator[tuple[Syntax, Syntax, tuple[Syntax, ...]]]:
    """The index, the subscript and the following factors of each sum or product."""
    for run in (part for part in side.walk() if part.kind == "run"):
        for at, factor in enumerate(run.parts):
            base, below, _ = scripts(factor)
            if below is not None and base.is_a("operator", "sum", "prod"):
                index = below.parts[0].bare if below.kind == "relation" else below
                if index.kind == "name":
                    yield index, below, run.parts[at + 1 :]


def _from_itself(index: Syntax, below: Syntax) -> Blunder | None:
    if not below.is_a("relation", "=") or below.parts[1].bare != index:
        return None
    start = below.parts[1].bare
    return Blunder(Fault.SUM_FROM_ITSELF, f"`{index.text}` starts from itself", (start.start, start.end, "1"))


def _is_used(index: Syntax, side: Syntax) -> bool:
    wanted = letter(index.text).lower()
    later = (part.text for part in side.walk() if part.kind == "name" and part.start > index.end)
    return any(name == index.text or letter(name).lower().lstrip("\\")[:1] == wanted for name in later)


def _unused_index(index: Syntax, below: Syntax, body: tuple[Syntax, ...], left: Syntax, side: Syntax) -> Blunder | None:
    if _is_used(index, side):
        return None
    own = {letter(name) for name in names(left)}
    indices = (name for factor in body for name in _indices(factor) if name in names(side))
    loose = list(dict.fromkeys(name for name in indices if letter(name) not in own))
    if len(loose) != 1:
        return None
    reason = f"the sum is over `{index.text}`, which it never uses, and leaves `{loose[0]}` free"
    is_mendable = not below.is_a("relation", "=") or loose[0] in (*customs.INDICES, *customs.COUNTERS)
    return Blunder(Fault.UNUSED_INDEX, reason, (index.start, index.end, loose[0]) if is_mendable else None)


def _indices(tree: Syntax) -> Iterator[str]:
    """The names that stand as subscripts, or as the first argument of a call."""
    if tree.is_a("bracket", "("):
        first = scripts(tree.parts[0].items("given")[0]).base
        yield from [first.text] if first.kind == "name" else []
    below = (part.parts[1].bare for part in tree.walk() if part.kind == "sub")
    yield from (each.text for each in below if each.is_a("name", *customs.INDICES, *customs.COUNTERS))


def _lost_index(index: Syntax, body: tuple[Syntax, ...], side: Syntax, chain: Chain) -> Blunder | None:
    """A sum has nothing of its index, but has a name that the chain writes with that index everywhere else."""
    if any(index.text in names(factor) or has_moment(factor) for factor in body):
        return None
    at = next(at for at, each in enumerate(chain.sides) if each is side)
    # A row may drop the index of the one above on purpose, but not if the next row has it again.
    witnesses = chain.sides[at : at + 2] if at else (side,)
    members = {
        lone.name for each in witnesses for part in each.walk() if (lone := head(part)) and lone.indices == (index,)
    }
    for name in (part for factor in body for part in _unscripted(factor) if part.text in members):
        if sum(part == name for each in chain.sides for part in _unscripted(each)) == 1:
            reason = f"`{name.text}` has no index inside a sum over `{index.text}`"
            return Blunder(Fault.LOST_INDEX, reason, (name.start, name.end, f"{name.text}_{index.text}"))
    return None


def _unscripted(tree: Syntax) -> Iterator[Syntax]:
    if tree.kind == "name":
        yield tree
    elif tree.kind != "sub" and not ((lone := head(tree)) and lone.indices and not lone.arguments):
        for part in tree.parts:
            yield from _unscripted(part)
