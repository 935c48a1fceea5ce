"""In a long buffer, the steps around an edit are checked and shown before the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from derivations.check.results import StepResult
from derivations.read.scan import Document, Formula, Source
from derivations.read.scan.document import formulas_in
from derivations.report.spans import FileText

_FORMULAS_AFTER = 4  # may go on from the edited one
_BLOCKS_AFTER = 40  # are read too, for a "where ..." or the proof of a theorem


class Change(NamedTuple):
    """The lines of the new text that differ from the old, counted from 1, and how far it moved those after them."""

    first: int
    last: int
    shift: int


def change_between(old: FileText, new: FileText) -> Change:
    before, after = old.lines(None), new.lines(None)
    head = len(commonprefix([before, after]))
    tail = len(commonprefix([before[head:][::-1], after[head:][::-1]]))
    return Change(head + 1, len(after) - tail, len(after) - len(before))


def lines_of(formula: Formula) -> range:
    first, last = (formula.source.position(offset).line for offset in formula.extent)
    return range(first, last + 1)


def formulas_near(change: Change, document: Document, source: Source) -> list[Formula]:
    later = [each for each in document.formulas() if each.source is source and lines_of(each).stop > change.first]
    edited = sum(lines_of(each).start <= change.last for each in later)
    return later[: edited + _FORMULAS_AFTER]


def up_to(formula: Formula, document: Document) -> Document:
    end = next(at for at, block in enumerate(document.blocks) if formula in formulas_in(block))
    return replace(document, blocks=document.blocks[: end + _BLOCKS_AFTER])


def merged(
    old: Sequence[StepResult], change: Change, fresh: Sequence[StepResult], lines: range
) -> Iterator[StepResult]:
    """The fresh steps, which are those of these lines, among the old ones at their new places."""
    yield from (step for step in old if step.line < min(change.first, lines.start))
    yield from fresh
    for step in old:
        if step.line + change.shift >= max(change.last + 1, lines.stop):
            yield replace(step, line=step.line + change.shift, fix=None) if change.shift else step
