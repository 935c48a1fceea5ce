"""Tries edits in the order in which people make the slips that they undo."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from derivations.check import Options, RepairJudge
from derivations.read.formula import split
from derivations.terms import Step

from .slips import Slips
from .vocabulary import Vocabulary

MOST_TEXT_EDITS = 400  # edits read and screened for one wrong step
LONGEST_TEXT = 2000  # characters of a step that is searched at all


class Edit(NamedTuple):
    start: int
    end: int
    new: str


def repairs(
    text: str, sides: Sequence[tuple[int, int]], read: Callable[[str], Sequence[Step]], options: Options
) -> Iterator[Edit]:
    """Edits within `sides`, likeliest first, after each of which one reading of the text is proved."""
    chains = split(text) if len(text) <= LONGEST_TEXT else []
    if len(chains) != 1 or len(chains[0].sides) != 2:
        return
    slips = Slips(text, Vocabulary(text, chains[0].sides, read(text)[:1]))
    candidates = [
        # A slip is more often in what was worked out than in what was asked.
        (rarity + 1.5 * (side is chains[0].sides[0]), Edit(start, end, new))
        for side in chains[0].sides
        if any(first <= side.start and side.end <= last for first, last in sides)
        for rarity, start, end, new in slips.of_side(side)
    ]
    edited: dict[str, Edit] = {}
    for _, edit in sorted(candidates, key=lambda candidate: candidate[0]):
        edited.setdefault(text[: edit.start] + edit.new + text[edit.end :], edit)
    edited.pop(text, None)
    judge = RepairJudge(options)
    for new_text, edit in islice(edited.items(), MOST_TEXT_EDITS):
        if judge.exhausted:
            return
        if any(map(judge.accepts, read(new_text)[:2])):
            yield edit
