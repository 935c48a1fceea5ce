"""Which rows a `derivations: ignore` comment is about."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .document import Block, Display, Document, Formula, Prose, Silence, Source
from .labels import row_at

RELATION = re.compile(r"[=<>≤≥]|\\(?:leq?|geq?|sim|propto|approx|perp)(?![a-zA-Z])")
_CODES = re.compile(r"[ \t]*\[([^\[\]]*)\]")
_GAP = re.compile(r"[ \t.,;]*")
_ROW_END = re.compile(r"(?:\s|\\\\(?:\[[^\[\]]*\])?)*\Z")
_LONGEST_ROW_END = 200


class Comment(NamedTuple):
    source: Source
    start: int
    end: int
    said: str  # after the word `ignore`


def with_silences(blocks: list[Block], comments: Sequence[Comment]) -> list[Block]:
    if not comments:
        return blocks
    displays = {block.formula for block in blocks if isinstance(block, Display)}
    formulas: defaultdict[Source, list[Formula]] = defaultdict(list)
    for formula in sorted(Document("", tuple(blocks)).formulas(), key=lambda each: each.extent):
        formulas[formula.source].append(formula)
    stating = {
        source: [each for each in found if each in displays or RELATION.search(each.text)]
        for source, found in formulas.items()
    }
    silences: defaultdict[Formula, list[Silence]] = defaultdict(list)
    for comment in comments:
        listed = _CODES.match(comment.said)
        codes = tuple(listed[1].replace(",", " ").split()) if listed else ()
        for formula, offset in _meant(comment, formulas[comment.source], stating.get(comment.source, [])):
            silences[formula].append(Silence(*row_at(formula.text, offset), codes))
    silenced = {formula: replace(formula, silenced=tuple(each)) for formula, each in silences.items()}
    return [_with(block, silenced) for block in blocks]


def _meant(comment: Comment, formulas: list[Formula], stating: list[Formula]) -> list[tuple[Formula, int]]:
    """Formulas, each with a place in the row that is meant, or -1 for all rows."""
    text, before = comment.source.text, bisect_left(formulas, comment.start, key=_opening) - 1
    if before >= 0 and _GAP.fullmatch(text, min(formulas[before].extent[1], comment.start), comment.start):
        return [(formulas[before], _own_row(formulas[before], comment))]
    # The next formulas are those of the first line that states something.
    first = bisect_left(stating, comment.start, key=_opening)
    if first == len(stating):
        return []
    line_end = text.find("\n", _opening(stating[first])) % (len(text) + 1)
    return [(each, -1) for each in stating[first : bisect_left(stating, line_end, key=_opening)]]


def _opening(formula: Formula) -> int:
    return formula.extent[0]


def _own_row(formula: Formula, comment: Comment) -> int:
    """A comment that has a line of a display to itself is about the next row."""
    _, at = formula.traced.made_by(0, comment.start)
    ending = _ROW_END.search(formula.text, max(0, at - _LONGEST_ROW_END), at)
    last = (ending.start() if ending else at) - 1
    if last >= 0 and "\n" not in comment.source.text[formula.traced.ends[last] : comment.start]:
        return last
    return at if last >= 0 and at < len(formula.text) else -1


def _with(block: Block, changed: dict[Formula, Formula]) -> Block:
    if isinstance(block, Display):
        return Display(changed.get(block.formula, block.formula))
    if isinstance(block, Prose):
        pieces = (changed.get(each, each) if isinstance(each, Formula) else each for each in block.pieces)
        return replace(block, pieces=tuple(pieces))
    return block
