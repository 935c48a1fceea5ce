"""Which rows a `derivations: ignore` comment is about."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .document import Block, Display, Document, Formula, Prose, Silence, Source
from .labels import row_at

RELATION = re.compile(r"[=<>≤≥]|\\(?:leq?|geq?|sim|propto|approx|perp)(?![a-zA-Z])")
_CODES = re.compile(r"[ \t]*\[([^\[\]]*)\]")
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
    silences: defaultdict[Formula, list[Silence]] = defaultdict(list)
    for comment in comments:
        listed = _CODES.match(comment.said)
        codes = tuple(listed[1].replace(",", " ").split()) if listed else ()
        for formula, offset in _meant(comment, formulas[comment.source], displays):
            silences[formula].append(Silence(*row_at(formula.text, offset), codes))
    silenced = {formula: replace(formula, silenced=tuple(each)) for formula, each in silences.items()}
    return [_with(block, silenced) for block in blocks]


def _meant(comment: Comment, formulas: list[Formula], displays: set[Formula]) -> Iterator[tuple[Formula, int]]:
    """Formulas, each with a place in the row that is meant, or -1 for all rows."""
    text = comment.source.text
    following = bisect_left(formulas, comment.start, key=lambda each: each.extent[0])
    if following and not text[formulas[following - 1].extent[1] : comment.start].strip(" \t.,;"):
        yield formulas[following - 1], _own_row(formulas[following - 1], comment)
        return
    line_end = len(text)  # the next formulas are those of the first line that states something
    for formula in formulas[following:]:
        if formula.extent[0] > line_end:
            return
        if formula in displays or RELATION.search(formula.text):
            line_end = text.find("\n", formula.extent[0]) % (len(text) + 1)
            yield formula, -1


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
