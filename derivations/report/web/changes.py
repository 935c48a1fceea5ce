"""What a fix changes in a formula, as whole terms that can be typeset and marked."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from derivations.read.formula import Syntax, split

from .rows import TOKEN, Marked, Span

_SPANS_CELLS = re.compile(r"\\\\|&")
_SEQUENCES = ("run", "add", "list", "matrix", "row")


class Change(NamedTuple):
    before: Marked
    after: Marked
    span: Span  # all that changes in `before`

    def terms(self) -> tuple[str, str] | None:
        """The one term that goes and the one that takes its place, if that is all. One of them may be empty."""
        for (old, kept), (new, rest) in ((a, b) for a in _cuts(self.before) for b in _cuts(self.after)):
            if kept == rest and (old or new) and not _SPANS_CELLS.search(old + new):
                return old, new
        return None


def change(before: str, after: str) -> Change:
    old, new = TOKEN.findall(before), TOKEN.findall(after)
    at, to = ([0, *accumulate(map(len, tokens))] for tokens in (old, new))
    edits = [each[1:] for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"]
    gone, come = [(at[a], at[b]) for a, b, _, _ in edits], [(to[a], to[b]) for _, _, a, b in edits]
    return Change(_marked(before, gone), _marked(after, come), (gone[0][0], gone[-1][1]) if gone else (0, 0))


def outermost(spans: Iterable[Span]) -> tuple[Span, ...]:
    kept: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start < end and (not kept or kept[-1][1] <= start):
            kept.append((start, end))
    return tuple(kept)


def _cuts(marked: Marked) -> list[tuple[str, str]]:
    """Nothing, and then all from the first mark to the last, each with the text that is left without it."""
    text, marks = marked.text, marked.marks
    spans = [(0, 0), *([(marks[0][0], marks[-1][1])] if marks else [])]
    return [(text[a:b], "".join((text[:a] + text[b:]).split())) for a, b in spans if marked.stands_alone((a, b))]


def _marked(text: str, stretches: Iterable[Span]) -> Marked:
    sides = [side for chain in split(text) for side in chain.sides]
    marks = []
    for start, end in stretches:
        if text[start:end] in ("+", "-"):
            marks.append((start, end))
        else:
            marks += [span for side in _touched(sides, start, end) for span in _least_terms(side, start, end)]
    return Marked(text, outermost(marks))


def _touched(trees: Sequence[Syntax], start: int, end: int) -> list[Syntax]:
    """Where nothing is taken out, the tree that ends there: an insertion is most often an index or a transpose."""
    if start == end:
        return [tree for tree in trees if tree.start <= start <= tree.end][:1]
    return [tree for tree in trees if tree.start < end and start < tree.end]


def _least_terms(tree: Syntax, start: int, end: int) -> list[Span]:
    parts = _touched(tree.parts, start, end)
    is_within_one = len(parts) == 1 and parts[0].start <= start and end <= parts[0].end
    is_appended = start == tree.end and tree.kind in ("sub", "sup")  # to the whole, and not to its script
    if parts and not is_appended and (tree.kind in _SEQUENCES or is_within_one):
        return [span for part in parts for span in _least_terms(part, start, end)]
    return [(tree.start, tree.end)]
