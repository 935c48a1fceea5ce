"""A scanned document: blocks in reading order, whose formulas know their place in the author's file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .traced import Traced

_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_LONGEST_COMMAND = 64


class UnreadableFile(Exception):
    """The file cannot be scanned at all. The message gives the cause, and leaves out the file's name."""


class Position(NamedTuple):
    line: int
    column: int


class Edit(NamedTuple):
    """Replace the source text `old`, which starts at this line and column, with `new`."""

    line: int
    column: int
    old: str
    new: str


@dataclass(frozen=True, eq=False)
class Source:
    """The text of a file, or of one cell of a notebook, with every line ending in a plain newline."""

    file: str
    text: str = field(repr=False)
    cell: int | None = None  # counts every cell of the notebook, from 1

    @staticmethod
    def of(file: str, text: str, cell: int | None = None) -> "Source":
        return Source(file, text.replace("\r\n", "\n").replace("\r", "\n"), cell)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column - 1

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)


class Label(NamedTuple):
    """A name by which prose can refer to a formula. `offset` is where in its text the name stood, so in which row."""

    name: str
    offset: int


@dataclass(frozen=True, eq=False)
class Formula:
    """Mathematics with its macros expanded, and without delimiters, comments or labels.

    Every method takes offsets into `text`.
    """

    traced: Traced = field(repr=False)
    source: Source
    extent: tuple[int, int]  # in the source, with the delimiters
    labels: tuple[Label, ...] = ()
    nocheck: bool = False
    problem: str | None = None  # a limit cut the expansion short: its steps are unknown, for this reason

    @property
    def text(self) -> str:
        return self.traced.text

    def position(self, offset: int = 0) -> Position:
        return self.source.position(self._span(offset, offset)[0])

    def written(self, start: int = 0, end: int | None = None) -> str:
        """What the author typed for `text[start:end]`."""
        first, last = self._span(start, len(self.text) if end is None else end)
        return self.source.text[first:last]

    def edit(self, start: int, end: int, new: str) -> Edit | None:
        """The edit of the source after which `new` stands in place of `text[start:end]`.

        A change to a part of what a macro made spells out that call. None if the macro also made the delimiters.
        """
        low, high = self._whole_calls(start, end)
        first, last = self._span(low, high)
        if first <= self.extent[0] or last >= self.extent[1]:
            return None
        new = self.text[low:start] + new + self.text[end:high]
        before, after = self.source.text[max(0, first - _LONGEST_COMMAND) : first], self.source.text[last : last + 1]
        if (new + after)[:1].isalpha() and _ENDS_IN_COMMAND.search(before):
            new = " " + new
        if after.isalpha() and _ENDS_IN_COMMAND.search(new):
            new += " "
        return Edit(*self.source.position(first), self.source.text[first:last], new)

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if start < min(end, len(self.text)):
            return self.traced.origin(start, end)
        at = self.traced.starts[start] if start < len(self.text) else self.traced.ends[-1]
        return at, at

    def _whole_calls(self, start: int, end: int) -> tuple[int, int]:
        """The least range around this one that is exactly what some stretch of the source expands to."""
        starts, ends = self.traced.starts, self.traced.ends
        if start == end:
            if start in (0, len(starts)) or ends[start - 1] <= starts[start]:
                return start, end
            start, end = start - 1, end + 1
        while True:
            first, last = self.traced.origin(start, end)
            inside = [i for i in range(len(starts)) if first <= starts[i] and ends[i] <= last]
            if (inside[0], inside[-1] + 1) == (start, end):
                return start, end
            start, end = inside[0], inside[-1] + 1


@dataclass(frozen=True)
class Reference:
    """A mention of a labelled formula or theorem, such as `\\eqref{label}`."""

    label: str


@dataclass(frozen=True)
class Heading:
    title: str
    level: int  # 1 is the outermost


@dataclass(frozen=True)
class Prose:
    """A paragraph or list item, or the part of one before or after a display. Its words are free of markup."""

    pieces: tuple[str | Formula | Reference, ...]
    hidden: bool = False  # from a `given:` comment
    everywhere: bool = False  # a given of the project's settings, which no heading ends
    item: bool = False  # starts an item of a list


@dataclass(frozen=True)
class Display:
    formula: Formula


@dataclass(frozen=True)
class Begin:
    """Opens an environment: theorem (also a lemma or the like), definition, proof, exercise, solution or example."""

    kind: str


@dataclass(frozen=True)
class End:
    kind: str


Block = Heading | Prose | Display | Begin | End


@dataclass(frozen=True)
class Document:
    """`sources` are the file or its cells, and the files that it inputs. A step's file is that of its formula."""

    file: str
    blocks: tuple[Block, ...]
    sources: tuple[Source, ...] = ()
    warnings: tuple[str, ...] = ()

    def formulas(self) -> Iterator[Formula]:
        for block in self.blocks:
            if isinstance(block, Display):
                yield block.formula
            elif isinstance(block, Prose):
                yield from (piece for piece in block.pieces if isinstance(piece, Formula))
