"""Collects the blocks of a document as a scanner meets its words, formulas and marks."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from .document import Aside, Begin, Block, Display, End, Formula, Heading, Label, Prose, Reference, Source
from .labels import citations_in, has_names, lone_reference, without_labels
from .silencing import Comment
from .skipping import NESTED
from .traced import Traced

_KINDS = {
    "theorem": "theorem|thm|theo|lemma|lem|proposition|prop|prp|corollary|cor|claim|result|fact|property|satz",
    "definition": "definition|defn|def|defi|dfn|assumption|axiom|notation",
    "proof": "proof|pf|beweis",
    "exercise": "exercise|exer|exr|problem|question",
    "solution": "solution|soln|sol|answer",
    "example": "example|exmp|exm",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _KINDS.items()), re.IGNORECASE)
_SPACES = re.compile("[\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\u200b\ufeff\f\0]")
_NOT_MATHEMATICS = re.compile(
    r"\\[\\%]|%[^\n]*|\\(?:protect|relax|xspace|ensuremath(?!\{))(?![a-zA-Z])|\\(?:index|footnotemark)\{[^{}]*\}"
)
ENSURED = re.compile(rf"\\ensuremath\{{({NESTED})\}}")
# Mathematics within a box or the like, within a formula.
_WRAPPED = re.compile(
    rf"{ENSURED.pattern}|\\(?:(?:resizebox\*?|f?colorbox|scalebox|raisebox|adjustbox)(?:\{{[^{{}}]*+\}}){{1,2}}|[fmh]box|text)"
    r"\s*\{\s*\$([^$]++)\$\s*\}"
)
INTERTEXT = re.compile(rf"\\(?:short)?intertext\s*\{{({NESTED})\}}")
_ROW_MARKS = re.compile(r"\A(?:\s|\\\\)+|\\\\\s*\Z")

Piece = str | Formula | Reference


def environment_kind(name: str) -> str | None:
    match = _KIND.fullmatch(name.rstrip("*"))
    return match.lastgroup if match else None


def traced_source(source: Source) -> Traced:
    return replace(Traced.original(source.text), text=_SPACES.sub(" ", source.text))


class Builder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.warnings: list[tuple[Source | None, str]] = []  # each with the source that it is about
        self.ignores: list[Comment] = []
        self.title = ""
        self.chapters: dict[Path, int] = {}  # how many blocks come before each that is included
        self.sources: list[Source] = []
        self.nocheck = False  # holds up to and including the next display
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._item = False

    def words(self, text: str) -> None:
        self._words.append(text)

    def add(self, piece: Formula | Reference | Aside) -> None:
        self._gather_words()
        self._pieces.append(piece)

    def paragraph(self, item: bool = False) -> None:
        """End the paragraph so far. `item` says whether the next starts an item of a list."""
        self._gather_words()
        if self._pieces and any(not isinstance(piece, str) or piece.strip() for piece in self._pieces):
            self.blocks.append(Prose(tuple(self._pieces), item=self._item))
            self._item = False
        self._pieces = []
        self._item |= item

    def block(self, block: Heading | Begin | End | Display) -> None:
        self.paragraph()
        self.blocks.append(block)
        if isinstance(block, Heading | Display):
            self.nocheck = self._item = False

    def aside(self) -> "Builder":
        """A builder for the sentences of a `given:` comment."""
        hidden = Builder()
        hidden.sources = self.sources
        return hidden

    def hide(self, hidden: "Builder") -> None:
        """Put in the sentences of a `given:` comment, ahead of the paragraph that the comment interrupts."""
        hidden.paragraph()
        pieces: list[Piece] = []
        for block in hidden.blocks:
            pieces += (
                block.pieces if isinstance(block, Prose) else [block.formula] if isinstance(block, Display) else []
            )
        self._gather_words()
        last = next((piece for piece in reversed(self._pieces) if not isinstance(piece, str) or piece.strip()), "")
        if isinstance(last, str) and last.rstrip().endswith("."):
            self.paragraph()
        self.blocks.append(Prose(tuple(pieces), hidden=True))
        self.warnings += hidden.warnings

    def formula(
        self,
        traced: Traced,
        source: Source,
        extent: tuple[int, int],
        display: bool,
        problem: str | None = None,
        label: str | None = None,
    ) -> None:
        """Add a formula whose macros are expanded. `label` is one that stands outside its delimiters."""
        is_bare = _is_bare(traced.text)
        traced, labels = (traced.strip(), []) if is_bare else without_labels(_unwrapped(traced).strip())
        if not traced.text:
            return
        labels += [Label(label, -1)] if label else []
        citations = () if is_bare else citations_in(traced.text)
        formula = Formula(traced, source, extent, tuple(labels), self.nocheck, problem, citations)
        if citations and (cited := lone_reference(traced.text)):
            self.add(Reference(cited))
        elif display:
            self.block(Display(formula))
        else:
            self.add(formula)

    def unclosed(self, opener: str, source: Source, offset: int, lost: str = "its formula") -> None:
        self.warn(source, offset, opener, "is never closed", lost)

    def warn(self, source: Source, offset: int, mark: str, fault: str, lost: str = "its formula") -> None:
        place = f"cell {source.cell}, " * (source.cell is not None) + f"line {source.position(offset).line}"
        if source is not self.sources[0] and source.cell is None:
            place += f" of {source.file}"
        self.warnings.append((source, f"the {mark} at {place} {fault}, so {lost} was not checked"))

    def _gather_words(self) -> None:
        if text := "".join(self._words):
            self._pieces.append(text)
        self._words = []


@lru_cache(maxsize=8192)  # an editor scans the same formulas again at each key
def _is_bare(text: str) -> bool:
    return not (_NOT_MATHEMATICS.search(text) or _WRAPPED.search(text) or has_names(text))


def _unwrapped(traced: Traced) -> Traced:
    traced = without_comments(traced)
    while wrapped := list(_WRAPPED.finditer(traced.text)):
        cuts = (at for match in wrapped for at in (match.start(), *match.span(match.lastindex or 0), match.end()))
        bounds = [0, *cuts, len(traced)]
        traced = Traced.join(traced[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return traced


def without_comments(traced: Traced) -> Traced:
    return traced.sub(_NOT_MATHEMATICS, lambda match: match[0] if match[0] in ("\\\\", r"\%") else "")


def without_outer_breaks(rows: Traced) -> Traced:
    return rows.sub(_ROW_MARKS, "")
