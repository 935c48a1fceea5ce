"""Edits that make a side agree with the author's own text nearby. Most of a row is copied from the row before."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from .candidates import Candidate, Slip, Written

_TOKEN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|q?quad|nonumber)\b|\\[\\,;:! ]|&|(\\[a-zA-Z]+|\\.|\S)")
_UNSEEN = re.compile(r"[{}]|\\(?:math[a-z]+|boldsymbol|bm|operatorname)")
_LONGEST_CHANGE = 8  # tokens
_LEAST_AGREEMENT = 3  # tokens around the change, together
_MOST_TOKENS = 400


@lru_cache(maxsize=64)
def _tokens(text: str, start: int, end: int) -> tuple[re.Match[str], ...]:
    return tuple(each for each in _TOKEN.finditer(text, start, end) if each[1])[:_MOST_TOKENS]


class Witness:
    """Another row, asked whether it has what an edit would put into this side."""

    def __init__(self, side: Written, other: Written) -> None:
        self._ours = _seen(side)
        self._words = [each[0] for each in self._ours]
        self._theirs = _joined([each[0] for each in _seen(other)])

    def bears_out(self, edit: Candidate) -> bool:
        """Whether it has the new text among the same neighbours, and not the old."""
        low, high = (bisect_left(self._ours, at, key=re.Match.start) for at in (edit.start, edit.end))
        old, new = self._words[low:high], _words_of(edit.new)
        for reach in range(_LEAST_AGREEMENT + 1):
            before, after = self._words[max(0, low - reach) : low], self._words[high : high + _LEAST_AGREEMENT - reach]
            wanted, written = (_joined([*before, *middle, *after]) for middle in (new, old))
            if len(before) + len(after) == _LEAST_AGREEMENT and (count := self._theirs.count(wanted)):
                # What is added at one end is borne out only if the other row never goes without it.
                if self._theirs.count(written) <= count * (written in wanted) and wanted not in written:
                    return True
        return False


def _seen(side: Written) -> list[re.Match[str]]:
    return [each for each in _tokens(side.text, side.tree.start, side.tree.end) if not _UNSEEN.fullmatch(each[0])]


@lru_cache(maxsize=1024)
def _words_of(text: str) -> tuple[str, ...]:
    return tuple(each for each in _TOKEN.findall(text) if each and not _UNSEEN.fullmatch(each))


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def echoes(side: Written, other: Written) -> Iterator[Candidate]:
    """Where the two differ a little within a stretch that they share, what the other has."""
    ours, theirs = (_tokens(each.text, each.tree.start, each.tree.end) for each in (side, other))
    matcher = SequenceMatcher(None, [each[0] for each in ours], [each[0] for each in theirs], autojunk=False)
    changes = matcher.get_opcodes()
    shared = [0, *((high - low) * (tag == "equal") for tag, low, high, *_ in changes), 0]
    for at, (tag, low, high, first, last) in enumerate(changes):
        size = max(high - low, last - first)
        if tag != "equal" and size <= _LONGEST_CHANGE and shared[at] + shared[at + 2] >= _LEAST_AGREEMENT:
            start = ours[low].start() if low < high or not low else ours[low - 1].end()
            if low == high and 0 < low < len(ours) and not _is_script(theirs[first][0]):
                start = _after_layout(side.text, start, ours[low].start())
            new = other.text[theirs[first].start() : theirs[last - 1].end()] if first < last else ""
            end = ours[high - 1].end() if low < high else start
            if not re.search(r"&|\\\\", new):
                yield Candidate(2 + size / 4, Slip.COPYING, start, end, new)


def _is_script(token: str) -> bool:
    return token in "^_'"


def _after_layout(text: str, start: int, end: int) -> int:
    """Between two tokens: past the spaces, but not between a `\\left` and its bracket."""
    return start + len(text[start:end]) - len(text[start:end].lstrip())


def copied_stretches(side: Written, other: Written) -> Iterator[tuple[int, int]]:
    """The largest parts of some size that stand in both just alike. A slip is seldom made twice."""
    theirs, waiting = set(other.tree.walk()), [side.tree]
    while waiting:
        if (tree := waiting.pop()) not in theirs:
            waiting += tree.parts
        elif sum(not part.parts for part in tree.walk()) >= _LEAST_AGREEMENT:
            yield tree.start, tree.end


def lost_terms(side: Written, other: Written) -> Iterator[Candidate]:
    """Each term of the other that this side lacks, added at its end."""
    own = side.tree.items("add")
    for term in other.tree.items("add") if other.tree.kind == "add" else ():
        if term not in own:
            written = other.text[term.start : term.end]
            new = f" - {written[1:].lstrip()}" if term.kind == "neg" else f" + {written}"
            yield Candidate(2.5, Slip.TERM, side.tree.end, side.tree.end, new)
