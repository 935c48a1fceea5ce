"""A scanned document: blocks in reading order, whose formulas know their place in the author's file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from derivations.records import record, unique

from . import respelling
from .traced import Traced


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


@unique
class Source:
    """The text of a file, or of one cell of a notebook, with every line ending in a plain newline."""

    file: str
    text: str = field(repr=False)
    cell: int | None = None  # counts every cell of the notebook, from 1
    is_latex: bool = False

    @staticmethod
    def of(file: str, text: str, cell: int | None = None, is_latex: bool = False) -> "Source":
        return Source(file, text.replace("\r\n", "\n").replace("\r", "\n"), cell, is_latex)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column - 1

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)


def comment(source: Source, text: str) -> str:
    """A comment in the markup of this source, to stand on a line of its own."""
    if source.is_latex:
        return f"% {text}"
    return f"{{/* {text} */}}" if source.file.lower().endswith(".mdx") else f"<!-- {text} -->"


class Label(NamedTuple):
    """The name or number of a formula, and where in a formula's text it stood. Outside the delimiters is -1."""

    name: str
    offset: int


class Silence(NamedTuple):
    """The stretch of a formula's text under a `derivations: ignore` comment. No code means every code."""

    start: int
    end: int
    codes: tuple[str, ...]


@unique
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
    citations: tuple[Label, ...] = ()  # the formulas that it mentions, over a sign or in a remark
    silenced: tuple[Silence, ...] = ()

    @property
    def text(self) -> str:
        return self.traced.text

    def position(self, offset: int = 0) -> Position:
        return self.source.position(self._span(offset, offset)[0])

    def written(self, start: int = 0, end: int | None = None) -> str:
        """What the author typed for `text[start:end]`."""
        first, last = self._span(start, len(self.text) if end is None else end)
        return self.source.text[first:last]

    def silences(self, start: int, end: int, code: str | None) -> bool:
        """Whether a comment silences a finding with this code (or with any) in `text[start:end]`."""
        return any(
            each.start < end and start < each.end and (not each.codes or code is None or code in each.codes)
            for each in self.silenced
        )

    def edit(self, start: int, end: int, new: str) -> Edit | None:
        """The edit of the source after which `new` stands in place of `text[start:end]`.

        It is in the author's macros, and keeps labels, comments and line breaks. A change to a part of what a macro
        made spells out that call. None if the macro also made the delimiters.
        """
        low, high = self.traced.whole_calls(start, end)
        first, last = self._span(low, high)
        if first <= self.extent[0] or last >= self.extent[1]:
            return None
        text = self.source.text
        new = respelling.in_macros(self.text[low:start] + new + self.text[end:high], self.traced, text)
        new = respelling.with_layout(new, text[first:last])
        return Edit(*self.source.position(first), text[first:last], respelling.spaced(text, first, last, new))

    def text_after(self, edit: Edit) -> str:
        """The text, once an edit that `edit` gave is made in the source."""
        first = self.source.offset(edit.line, edit.column)
        low, high = self.traced.made_by(first, first + len(edit.old))
        new = respelling.expanded(edit.new, self.traced, self.source.text)
        return self.text[:low] + respelling.spaced(self.text, low, high, new) + self.text[high:]

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if start < min(end, len(self.text)):
            return self.traced.origin(start, end)
        at = self.traced.starts[start] if start < len(self.text) else self.traced.ends[-1]
        return at, at


class Cited(NamedTuple):
    """The rows of a formula that carry a label, as a stretch of its text."""

    formula: Formula
    start: int
    end: int
    elsewhere: bool = False  # the formula is not among the document's own


class Aside(str):
    """What is typeset but tells nothing of the mathematics, such as a citation. As words, it is empty."""

    shown: str

    @staticmethod
    def showing(shown: str) -> "Aside":
        aside = Aside()
        aside.shown = shown
        return aside


@record
class Reference:
    """A mention of a labelled formula or theorem, such as `\\eqref{label}`."""

    label: str


@record
class Heading:
    title: str
    level: int  # 1 is the outermost


@record
class Prose:
    """A paragraph or list item, or the part of one before or after a display. Its words are free of markup."""

    pieces: tuple[str | Formula | Reference, ...]
    hidden: bool = False  # from a `given:` comment
    everywhere: bool = False  # a given of the project's settings, which no heading ends
    item: bool = False  # starts an item of a list


@record
class Display:
    formula: Formula


@record
class Begin:
    """Opens an environment: theorem (also a lemma or the like), definition, proof, exercise, solution or example."""

    kind: str
    name: str = field(default="", compare=False)  # the author's word for it
    title: str = field(default="", compare=False)
    label: str = field(default="", compare=False)


@record
class End:
    kind: str


Block = Heading | Prose | Display | Begin | End


@record
class Document:
    """`sources` are the file or its cells, and the files that it inputs. A step's file is that of its formula."""

    file: str
    blocks: tuple[Block, ...]
    sources: tuple[Source, ...] = ()
    warnings: tuple[str, ...] = ()
    title: str = ""
    dependencies: tuple[Path, ...] = ()  # every file that was read or looked for, resolved
    wanted: tuple[str, ...] = ()  # of a part that is named alone: its files. The rest is only their context
    labelled: Mapping[str, tuple[Cited, ...]] = field(default_factory=dict)

    @property
    def is_latex(self) -> bool:
        return any(source.is_latex for source in self.sources)

    def reports(self, file: str) -> bool:
        """Whether the steps in this file were asked for."""
        return not self.wanted or file in self.wanted

    def cited(self, label: str, before: Formula | None = None) -> Cited | None:
        """What a reference means. Of several formulas with one number, the last ahead of `before`."""
        found = self.labelled.get(label, ())
        ahead = [each for each in found if before and _is_ahead(each.formula, before)]
        return ahead[-1] if ahead else found[0] if found else None

    def formulas(self) -> Iterator[Formula]:
        return (formula for block in self.blocks for formula in formulas_in(block))


def formulas_in(block: Block) -> list[Formula]:
    if isinstance(block, Prose):
        return [piece for piece in block.pieces if isinstance(piece, Formula)]
    return [block.formula] if isinstance(block, Display) else []


def _is_ahead(one: Formula, other: Formula) -> bool:
    places = [(each.source.cell or 0, each.extent) for each in (one, other)]
    return one.source.file == other.source.file and places[0] <= places[1]
