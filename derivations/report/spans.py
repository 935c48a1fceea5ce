"""Where steps and fixes lie in a file as it is saved: with its line endings, and in a notebook within the JSON."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from derivations.check.results import Fix, StepResult
from derivations.read.scan import Source, UnreadableFile
from derivations.read.scan.document import Position
from derivations.read.scan.files import read_text
from derivations.read.scan.traced import Traced

_MARK = "\ufeff"
_ANY_LINE_END = re.compile(r"\r\n?|\n")
_OTHER_LINE_END = re.compile(r"\r\n?")
_JSON_STRING = re.compile(r'"(?P<content>(?:[^"\\]++|\\.)*+)"(?P<key>\s*:)?')
_JSON_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_SIGN = re.compile(r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{[^{}]*\}|\\[a-zA-Z]+|[:<>]=|=:")
_GAP = 40  # characters of `&`, `\\` and spacing that may lie between a side and the relation sign


class Span(NamedTuple):
    start: int
    end: int


class Parts(NamedTuple):
    """A side is None if it does not stand beside the sign, as in a script."""

    left: Span | None
    sign: Span
    right: Span | None

    @property
    def whole(self) -> Span:
        return Span((self.left or self.sign).start, self.claimed.end)

    @property
    def claimed(self) -> Span:
        """The sign and what it leads to. The left side belongs to the step before."""
        return Span(self.sign.start, (self.right or self.sign).end)


class Replacement(NamedTuple):
    start: int
    end: int
    new: str


class _Cell(NamedTuple):
    """A cell of a notebook, or else all of the file, with plain line ends."""

    traced: Traced
    source: Source
    lines: list[str]


def parts_of(step: StepResult, text: str, at: int) -> Parts:
    """The step's sign is at this offset of the text."""
    end = sign.end() if (sign := _SIGN.match(text, at)) else at + 1

    def side(written: str, start: int) -> Span | None:
        return Span(start, start + len(written)) if written and start >= 0 else None

    left = side(step.lhs, text.rfind(step.lhs, max(0, at - _GAP - len(step.lhs)), at))
    return Parts(left, Span(at, end), side(step.rhs, text.find(step.rhs, end, end + _GAP + len(step.rhs))))


class FileText:
    """A file's whole text. Offsets count in that; a method gives None where the text no longer fits the step."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self._cells: dict[int | None, _Cell] = {}

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _ANY_LINE_END.finditer(self.raw))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def lines(self, cell: int | None) -> list[str]:
        """Those in which the line and column of a step count."""
        return self._cell(cell).lines

    def parts(self, step: StepResult) -> Parts | None:
        traced = self._cell(step.cell).traced
        at = self._offset(step.cell, step.line, max(step.column, 1))
        if at is None or at >= len(traced):
            return None
        left, sign, right = parts_of(step, traced.text, at)

        def saved(span: Span) -> Span:
            return Span(traced.starts[span.start], traced.ends[span.end - 1])

        return Parts(left and saved(left), saved(sign), right and saved(right))

    def replacement(self, cell: int | None, fix: Fix) -> Replacement | None:
        """The least change that makes the fix, in the file's own line endings."""
        traced = self._cell(cell).traced
        start = self._offset(cell, fix.line, fix.column)
        if start is None or not traced or not traced.text.startswith(fix.old, start):
            return None
        head = len(os.path.commonprefix([fix.old, fix.new]))
        tail = len(os.path.commonprefix([fix.old[head:][::-1], fix.new[head:][::-1]]))
        first, last = start + head, start + len(fix.old) - tail
        new = fix.new[head : len(fix.new) - tail]
        if cell is not None:
            new = json.dumps(new, ensure_ascii=False)[1:-1]
        elif line_end := _ANY_LINE_END.search(self.raw):
            new = new.replace("\n", line_end[0])
        if first < last:
            return Replacement(*traced.origin(first, last), new)
        at = traced.ends[first - 1] if first else traced.starts[0]
        return Replacement(at, at, new)

    def _offset(self, cell: int | None, line: int, column: int) -> int | None:
        try:
            return self._cell(cell).source.offset(line, column) if line > 0 else None
        except IndexError:
            return None

    def _cell(self, cell: int | None) -> _Cell:
        if cell not in self._cells:
            traced = Traced.original(self.raw)[self.raw.startswith(_MARK) :] if cell is None else self._in_json(cell)
            traced = traced.sub(_OTHER_LINE_END, "\n")
            self._cells[cell] = _Cell(traced, Source("", traced.text), traced.text.split("\n") if traced else [])
        return self._cells[cell]

    def _in_json(self, cell: int) -> Traced:
        try:
            lines = self._skeleton["cells"][cell - 1]["source"]
            spans = [tuple(map(int, line.split())) for line in (lines if isinstance(lines, list) else [lines])]
            escaped = Traced.join(Traced.original(self.raw[start:end], start) for start, end in spans)
            return escaped.sub(_JSON_ESCAPE, lambda match: json.loads(f'"{match[0]}"'))
        except (ValueError, LookupError, TypeError):  # it was saved again, and is no longer the notebook that it was
            return Traced.original("")

    @cached_property
    def _skeleton(self) -> Any:
        """Each string is swapped for its span, so that the JSON parser itself says which strings make up a cell."""
        text = _JSON_STRING.sub(lambda m: m[0] if m["key"] else f'"{m.start("content")} {m.end("content")}"', self.raw)
        return json.loads(text.removeprefix(_MARK))


Texts = Callable[[str], FileText]


def texts(unsaved: Mapping[str, str]) -> Texts:
    """The text of each file by its name. That of one which cannot be read is empty."""

    @lru_cache(maxsize=2)
    def text(file: str) -> FileText:
        try:
            return FileText(unsaved[file] if file in unsaved else read_text(Path(file)))
        except UnreadableFile:
            return FileText("")

    return text
