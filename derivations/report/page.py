"""A derivation's page as plain data: scripts fill it in, and the writers only format it.

Every `text`, `title` and `reason` is the author's plain text, in which only `$...$` is LaTeX: see `split_text`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..check.results import StepResult, Verdict
from ..terms import Node

# As in Pandoc, a dollar sign with a space on its inner side, or a digit after it, is money.
_INLINE_FORMULA = re.compile(r"(?<!\\)\$(?!\s)((?:[^$\\]|\\.)+?)(?<!\s)\$(?!\d)")


def split_text(text: str) -> Iterator[tuple[str, bool]]:
    """The runs of a text, each with whether it is a formula. A formula comes without its dollar signs."""
    for position, run in enumerate(_INLINE_FORMULA.split(text)):
        if run:
            yield run, position % 2 == 1


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Givens:
    """Sentences that declare symbols and state hypotheses, in the notation that documents are read in."""

    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """One side of a relation. `tree` is what `latex` was printed from, for a writer that must break a long row."""

    latex: str
    tree: Node | None = None


@dataclass(frozen=True)
class Row:
    """One step: `sign` (in LaTeX) and `rhs` continue the row above, unless the row has an `lhs` of its own."""

    lhs: Formula | None
    sign: str
    rhs: Formula
    reason: str
    result: StepResult
    implied: bool = False  # an equation that follows from the one above, to be written after an arrow


@dataclass(frozen=True)
class Chain:
    """One display. Its first row has a left side. A definition is a chain of one `assumed` row."""

    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Fact:
    """A step that is said in words, such as one decided by exhausting a finite domain."""

    text: str
    reason: str
    result: StepResult


@dataclass(frozen=True)
class Result:
    """A named conclusion of the steps above it, which other scripts may use. It is no step of its own."""

    name: str  # unique in its page, and fit for an anchor
    text: str  # what it is, as a caption: "The maximum-likelihood mean"
    latex: str  # the whole statement; empty if `text` says it in words
    conditions: tuple[str, ...] = ()  # in LaTeX: what the links behind it took for granted
    verdict: Verdict = Verdict.PROVED  # that of its weakest step


@dataclass(frozen=True)
class Use:
    """A result of another page, as it reads in this page's symbols."""

    page: str
    page_title: str
    name: str
    text: str
    latex: str


Block = Heading | Prose | Givens | Chain | Fact | Result | Use


@dataclass(frozen=True)
class Page:
    name: str  # fit for a file name: "gaussian-mle"
    title: str
    blocks: tuple[Block, ...]

    @property
    def steps(self) -> tuple[StepResult, ...]:
        found: list[StepResult] = []
        for block in self.blocks:
            if isinstance(block, Chain):
                found += [row.result for row in block.rows]
            elif isinstance(block, Fact):
                found.append(block.result)
        return tuple(found)

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Result))

    @property
    def uses(self) -> tuple[Use, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Use))
