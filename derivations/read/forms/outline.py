"""A document as the list of things that it says, in the order in which they take effect."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from derivations.records import record, unique

from ..prose import Mention, Sentence, Slot, is_harmless, is_telling, phrases, sentences, with_explanations
from ..scan import Begin, Display, Document, End, Formula, Heading, Prose, Reference
from . import headings
from .hearing import Heard, hear

_QED = re.compile(r"\\(?:blacksquare|square|qed|qedhere|Box)\W*$|∎")


@unique
class Said:
    """A sentence at its place."""

    heard: Heard
    formulas: tuple[Formula, ...]  # by the keys of its slots
    references: tuple[str, ...] = ()
    everywhere: bool = False  # a given of the project's settings


class Edge(Enum):
    CHAPTER = auto()
    PRELIMINARIES = auto()  # a chapter that speaks for all the others
    SECTION = auto()
    EXERCISE = auto()
    ITEM = auto()
    THEOREM = auto()
    PROOF = auto()
    EXAMPLE = auto()
    END_OF_THEOREM = auto()
    END_OF_PROOF = auto()
    END_OF_EXAMPLE = auto()


@record
class Boundary:
    edge: Edge
    telling: str = ""  # a heading that may state a hypothesis
    name: str = ""  # the label or number of a theorem; of a proof, the words that name its theorem
    in_example: bool = False  # of a section
    unread: str = ""  # its heading, if that has words which may say something of the symbols


Event = Said | Boundary
_BEGINNINGS = {
    "theorem": Edge.THEOREM,
    "proof": Edge.PROOF,
    "solution": Edge.PROOF,
    "exercise": Edge.SECTION,
    "example": Edge.EXAMPLE,
}
_ENDS = {
    "theorem": Edge.END_OF_THEOREM,
    "proof": Edge.END_OF_PROOF,
    "solution": Edge.END_OF_PROOF,
    "example": Edge.END_OF_EXAMPLE,
}


def outline(document: Document) -> list[Event]:
    return list(_Outliner(document).events())


class _Outliner:
    def __init__(self, document: Document) -> None:
        self.blocks = document.blocks
        titles = [each for each in self.blocks if isinstance(each, Heading)]
        self.chapter_level = headings.chapter_level(titles, document.is_latex)
        self.example_level: int | None = None  # of the heading of the example that is open
        self.formulas: list[Formula] = []
        self.run: list[str | Slot] = []
        self.depth = 0  # of environments
        self.is_solved = False  # this section holds the solution of an exercise

    def events(self) -> Iterator[Event]:
        for block in self.blocks:
            match block:
                case Display(formula):
                    self.run.append(self.slot(formula, displayed=True))
                case Prose(hidden=True) | Prose(everywhere=True):
                    yield from self.comment(block)
                case Prose():
                    if block.item or not (self.run and _is_display(self.run[-1])):
                        yield from self.flush()
                    if block.item:
                        yield Boundary(Edge.ITEM)
                    self.run += map(self.piece, block.pieces)
                case _:
                    yield from self.flush()
                    yield from self.boundaries(block)
        yield from self.flush()

    def comment(self, block: Prose) -> Iterator[Event]:
        """It may stand in the middle of a sentence, and holds for the display that follows it."""
        shown = max((at + 1 for at, each in enumerate(self.run) if _is_display(each)), default=0)
        self.run, waiting = self.run[:shown], self.run[shown:]
        yield from self.flush()
        for sentence in sentences(map(self.piece, block.pieces)):
            yield self.said(sentence, is_given=True, everywhere=block.everywhere)
        self.run = waiting

    def boundaries(self, block: Heading | Begin | End) -> Iterator[Boundary]:
        self.is_solved |= block == Begin("solution")
        self.depth = max(0, self.depth + isinstance(block, Begin) - isinstance(block, End))
        if not isinstance(block, Heading):
            edge = (_BEGINNINGS if isinstance(block, Begin) else _ENDS).get(block.kind, Edge.ITEM)
            name = (block.label or block.title).lower() if isinstance(block, Begin) else ""
            yield Boundary(edge, name=name if edge is Edge.THEOREM else headings.proved_in(name))
            if edge is Edge.SECTION:
                self.is_solved = False
                yield Boundary(Edge.EXERCISE)
        elif block.title.lower().strip(" .:") in phrases.PROOFS:
            yield Boundary(Edge.PROOF)
        elif self.depth:  # the title of a theorem, or a part of it
            yield Boundary(Edge.ITEM)
        else:
            yield from self.section(block)

    def section(self, heading: Heading) -> Iterator[Boundary]:
        title = heading.title.lower()
        if self.example_level is None or heading.level <= self.example_level:
            self.example_level = heading.level if headings.is_example(title) else None
        telling, unread = heading.title * is_telling(title), heading.title * (not is_harmless(title))
        yield Boundary(Edge.SECTION, telling, in_example=self.example_level is not None, unread=unread)
        if heading.level == self.chapter_level or headings.is_chapter(title):
            yield Boundary(Edge.PRELIMINARIES if headings.is_for_all_chapters(title) else Edge.CHAPTER)
        if self.is_solved or not title or title.startswith(phrases.EXERCISES):
            self.is_solved = False
            yield Boundary(Edge.EXERCISE)
        if title.startswith(phrases.THEOREMS):
            yield Boundary(Edge.THEOREM, name=headings.theorem_named(title))
        elif name := headings.proved_in(title):
            yield Boundary(Edge.PROOF, name=name)

    def slot(self, formula: Formula, displayed: bool) -> Slot:
        self.formulas.append(formula)
        return Slot(len(self.formulas) - 1, formula.text, displayed)

    def piece(self, piece: str | Formula | Reference) -> str | Slot:
        if isinstance(piece, Reference):
            return Mention.of(piece.label)
        return piece if isinstance(piece, str) else self.slot(piece, displayed=False)

    def flush(self) -> Iterator[Event]:
        run, self.run = self.run, []
        for sentence in with_explanations(sentences(run)):
            yield from _run_in(sentence)
            yield self.said(sentence)
            if "qed" in sentence or any(isinstance(each, Slot) and _QED.search(each.text) for each in sentence):
                yield Boundary(Edge.END_OF_PROOF)

    def said(self, sentence: Sentence, is_given: bool = False, everywhere: bool = False) -> Said:
        slots = [token for token in sentence if isinstance(token, Slot)]
        keys = {slot.key: key for key, slot in enumerate(slots)}
        local = (
            Slot(keys[each.key], each.text, each.displayed) if isinstance(each, Slot) else each for each in sentence
        )
        references = tuple(each.label for each in sentence if isinstance(each, Mention))
        return Said(hear(tuple(local), is_given), tuple(self.formulas[key] for key in keys), references, everywhere)


def _run_in(sentence: Sentence) -> Iterator[Boundary]:
    """The words that open a paragraph in place of a heading: "Exercise 2.", "Proof of Lemma 1."."""
    first, second = (*sentence, ":")[:2]
    if not isinstance(second, str):
        return
    if first in phrases.THEOREMS and not second[0].isalpha():
        yield Boundary(Edge.THEOREM, name=headings.theorem_named(f"{first} {second}"))
    elif first == phrases.PROOFS[0]:
        words = " ".join(getattr(each, "label", each) for each in sentence[:5] if isinstance(each, str))
        if (name := headings.proved_in(words.lower())) or not second[0].isalpha():
            yield Boundary(Edge.PROOF, name=name)
    elif f"{first} " in phrases.EXERCISES and second[0].isdigit() and not sentence[3:]:
        yield from (Boundary(Edge.SECTION), Boundary(Edge.EXERCISE))


def _is_display(piece: str | Slot) -> bool:
    return isinstance(piece, Slot) and piece.displayed
