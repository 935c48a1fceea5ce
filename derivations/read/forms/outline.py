"""A document as the list of things that it says, in the order in which they take effect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from ..prose import Mention, Sentence, Slot, is_telling, phrases, sentences
from ..scan import Begin, Display, Document, End, Formula, Heading, Prose, Reference
from .hearing import Heard, hear

_QED = re.compile(r"\\(?:blacksquare|square|qed|qedhere|Box)\W*$|∎")


@dataclass(frozen=True, eq=False)
class Said:
    """A sentence at its place."""

    heard: Heard
    formulas: tuple[Formula, ...]  # by the keys of its slots
    references: tuple[str, ...] = ()
    everywhere: bool = False  # a given of the project's settings


class Edge(Enum):
    SECTION = auto()
    EXERCISE = auto()
    ITEM = auto()
    THEOREM = auto()
    PROOF = auto()
    EXAMPLE = auto()
    END_OF_THEOREM = auto()
    END_OF_PROOF = auto()
    END_OF_EXAMPLE = auto()


@dataclass(frozen=True)
class Boundary:
    edge: Edge
    telling: str = ""  # a heading that may state a hypothesis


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
    return list(_Outliner().events(document))


class _Outliner:
    def __init__(self) -> None:
        self.formulas: list[Formula] = []
        self.run: list[str | Slot] = []
        self.depth = 0  # of environments
        self.is_solved = False  # this section holds the solution of an exercise

    def events(self, document: Document) -> Iterator[Event]:
        for block in document.blocks:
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
        if isinstance(block, Heading) and self.depth:  # the title of a theorem, or a part of it
            title, first = "", Boundary(Edge.PROOF if block.title.lower().strip(" .:") in phrases.PROOFS else Edge.ITEM)
        elif isinstance(block, Heading):
            title = block.title.lower()
            is_proof = title.strip(" .:") in phrases.PROOFS
            first = Boundary(Edge.PROOF) if is_proof else Boundary(Edge.SECTION, block.title * is_telling(title))
        else:
            title = ""
            first = Boundary((_BEGINNINGS if isinstance(block, Begin) else _ENDS).get(block.kind, Edge.ITEM))
        yield first
        if first.edge is Edge.SECTION and (self.is_solved or not title or title.startswith(phrases.EXERCISES)):
            self.is_solved = False
            yield Boundary(Edge.EXERCISE)
        if title.startswith(phrases.THEOREMS):
            yield Boundary(Edge.THEOREM)

    def slot(self, formula: Formula, displayed: bool) -> Slot:
        self.formulas.append(formula)
        return Slot(len(self.formulas) - 1, formula.text, displayed)

    def piece(self, piece: str | Formula | Reference) -> str | Slot:
        if isinstance(piece, Reference):
            return Mention.of(piece.label)
        return piece if isinstance(piece, str) else self.slot(piece, displayed=False)

    def flush(self) -> Iterator[Event]:
        run, self.run = self.run, []
        for sentence in sentences(run):
            first, second = (*sentence, ":")[:2]
            if isinstance(second, str) and not second[0].isalpha() and first in (*phrases.THEOREMS, phrases.PROOFS[0]):
                yield Boundary(Edge.THEOREM if first in phrases.THEOREMS else Edge.PROOF)
            elif (
                f"{first} " in phrases.EXERCISES
                and isinstance(second, str)
                and second[0].isdigit()
                and not sentence[3:]
            ):
                yield from (Boundary(Edge.SECTION), Boundary(Edge.EXERCISE))  # a run-in heading: "Exercise 2."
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


def _is_display(piece: str | Slot) -> bool:
    return isinstance(piece, Slot) and piece.displayed
