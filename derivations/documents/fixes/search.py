"""Tries edits in the order in which people make the slips that they undo."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from derivations.check import Options, RepairJudge
from derivations.read.formula import Syntax, joined, split
from derivations.read.meaning import Reading, is_well_formed
from derivations.terms import Step

from .limits import LONGEST_TEXT, MOST_SKETCHED_EDITS, MOST_UNSKETCHED_EDITS
from .slips import Slips
from .splicing import spliced
from .vocabulary import Vocabulary


class Edit(NamedTuple):
    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Wrong:
    """A step in need of a fix."""

    text: str
    sign: str
    read: Callable[[Syntax, Syntax], list[Reading]]  # of any two sides, among this step's facts
    editable: tuple[int, ...]  # 0 for the left side, 1 for the right
    allows: Callable[[Syntax, Syntax], bool]  # whether a side may be changed to another
    rarest: float


def repairs(wrong: Wrong, options: Options) -> Iterator[tuple[Edit, Syntax, Syntax]]:
    """Edits, likeliest first, after each of which one reading of the text is proved; with the sides that they leave."""
    text = wrong.text
    if len(text) > LONGEST_TEXT or not (sides := _sides(text)):
        return
    first = list({reading.step.claim: reading for reading in reversed(wrong.read(*sides))}.values())[::-1][:2]
    sketches = [(reading.sketcher(), reading.step.givens) for reading in first if reading.sketcher]
    judge = RepairJudge(options)

    def may_hold(left: Syntax, right: Syntax) -> bool:
        claim = joined("relation", (left, right), wrong.sign)
        steps = (Step(found, givens) for sketch, givens in sketches if (found := sketch(claim)))
        return not sketches or any(map(judge.screens, steps))

    steps = [reading.step for reading in first if is_well_formed(reading.step.claim)]
    candidates = _candidates(wrong, sides, Slips(text, Vocabulary(text, sides, steps[:1])))
    for edit, left, right in islice(candidates, MOST_SKETCHED_EDITS if sketches else MOST_UNSKETCHED_EDITS):
        if judge.exhausted:
            return
        if may_hold(left, right) and (edited := _sides(text[: edit.start] + edit.new + text[edit.end :])):
            if any(judge.accepts(reading.step) for reading in wrong.read(*edited)[:4]):
                yield edit, *edited


def _sides(text: str) -> tuple[Syntax, Syntax] | None:
    chains = split(text)
    return (chains[0].sides[0], chains[0].sides[1]) if len(chains) == 1 and len(chains[0].sides) == 2 else None


def _candidates(wrong: Wrong, sides: tuple[Syntax, Syntax], slips: Slips) -> Iterator[tuple[Edit, Syntax, Syntax]]:
    # A slip is more often in what was worked out than in what was asked.
    edits = [
        (rarity + 1.5 * (at == 0), at, edit) for at in wrong.editable for rarity, *edit in slips.of_side(sides[at])
    ]
    seen = {(at, side) for at, side in enumerate(sides)}
    for rarity, at, parts in sorted(edits, key=lambda each: each[0]):
        if rarity > wrong.rarest:
            return
        edit = Edit(*parts)  # type: ignore[arg-type]
        side = spliced(sides[at], wrong.text, *edit)
        if side and (at, side) not in seen and wrong.allows(sides[at], side):
            seen.add((at, side))
            yield (edit, sides[0], side) if at else (edit, side, sides[1])
