"""A document as the list of things that it says, in the order in which they take effect."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from derivations.read.formula import Chain, split
from derivations.read.prose import Cue, Described, Sentence, Slot, cue_at, describe, is_telling, masked, sentences
from derivations.read.scan import Begin, Display, Document, End, Formula, Heading, Prose

from .forms import ORDERINGS

_THEOREMS = ("theorem", "lemma", "proposition", "corollary", "claim")
_UNASSERTED = re.compile(r"\\(?:n?exists|impliedby|Leftarrow|Longleftarrow|lor|vee|neg|lnot)(?![a-zA-Z])|[∃⇐∨¬]")
_QED = re.compile(r"\\(?:blacksquare|square|qed|qedhere|Box)\W*$|∎")
_TRAILING_WORDS = frozenset(("where", "with", "using", "since", "because", "here", "for"))
_SIDE_CONDITIONS = {
    Cue.DEFINE: ("where", "with", "let", "其中"),
    Cue.CASE: ("if", "for", "when", "given", "provided", "otherwise", "s.t", "subject", "such"),
    Cue.QUOTE: ("since", "because", "as", "using", "by"),
}


@dataclass(frozen=True, eq=False)
class Stated:
    """One chain of a formula, with what the words around it say that it is for."""

    formula: Formula
    chain: Chain
    displayed: bool
    cue: Cue
    bare: bool  # no words lead up to it but "then" or the like
    aside: bool = False  # a condition or definition attached to another statement
    implies: bool = False  # an arrow follows it, so it may be only supposed


@dataclass(frozen=True, eq=False)
class Said:
    """A sentence. `formulas` are by the keys of its slots."""

    words: Sentence
    described: Described
    formulas: dict[int, tuple[Formula, tuple[Chain, ...]]]
    groups: list[tuple[Stated, ...]] = field(default_factory=list)  # a group for each formula
    hidden: bool = False
    everywhere: bool = False

    @cached_property
    def text(self) -> str:
        """Its words with a § for each of `slots`."""
        return masked(self.words)

    @cached_property
    def slots(self) -> list[Slot]:
        return [word for word in self.words if isinstance(word, Slot)]


@dataclass(frozen=True)
class Boundary:
    kind: Literal["section", "exercise", "item", "theorem", "proof", "end of theorem", "end of proof"]
    telling: str = ""  # a heading that may state a hypothesis


Event = Said | Boundary


def outline(document: Document) -> list[Event]:
    return list(_Outliner().events(document))


class _Outliner:
    def __init__(self) -> None:
        self.formulas: list[Formula] = []
        self.run: list[str | Slot] = []
        self.solved = False  # this section holds the solution of an exercise

    def events(self, document: Document) -> Iterator[Event]:
        for block in document.blocks:
            match block:
                case Display(formula):
                    self.run.append(self.slot(formula, displayed=True))
                case Prose(hidden=True) | Prose(everywhere=True):
                    # A comment may stand in the middle of a sentence, and holds for the display that follows it.
                    shown = max((at + 1 for at, each in enumerate(self.run) if _is_display(each)), default=0)
                    self.run, waiting = self.run[:shown], self.run[shown:]
                    yield from self.flush()
                    for sentence in sentences(self.pieces(block)):
                        yield self.said(sentence, hidden=True, everywhere=block.everywhere)
                    self.run = waiting
                case Prose():
                    if block.item or not (self.run and _is_display(self.run[-1])):
                        yield from self.flush()
                    if block.item:
                        yield Boundary("item")
                    self.run += self.pieces(block)
                case _:
                    yield from self.flush()
                    self.solved |= isinstance(block, Begin) and block == Begin("solution")
                    for boundary in _boundaries(block):
                        yield boundary
                        if boundary.kind == "section" and (self.solved or _is_exercise(block)):
                            self.solved = False
                            yield Boundary("exercise")
        yield from self.flush()

    def slot(self, formula: Formula, displayed: bool) -> Slot:
        self.formulas.append(formula)
        return Slot(len(self.formulas) - 1, formula.text, displayed)

    def pieces(self, prose: Prose) -> list[str | Slot]:
        return [
            piece if isinstance(piece, str) else self.slot(piece, False) if isinstance(piece, Formula) else " it "
            for piece in prose.pieces
        ]

    def flush(self) -> Iterator[Event]:
        run, self.run = self.run, []
        for sentence in sentences(run):
            first, second = (*sentence, ":")[:2]
            if first in (*_THEOREMS, "proof") and isinstance(second, str) and not second[0].isalpha():
                yield Boundary("proof" if first == "proof" else "theorem")
            yield self.said(sentence)
            if "qed" in sentence or any(isinstance(each, Slot) and _QED.search(each.text) for each in sentence):
                yield Boundary("end of proof")

    def said(self, sentence: Sentence, hidden: bool = False, everywhere: bool = False) -> Said:
        said = Said(sentence, describe(sentence), {}, [], hidden, everywhere)
        last_display: int | None = None  # its place among the groups
        trailing = False
        for position, token in enumerate(sentence):
            if isinstance(token, str):
                trailing |= token in _TRAILING_WORDS and _is_display(_token_before(sentence, position))
                continue
            formula = self.formulas[token.key]
            chains = tuple(split(formula.text))
            said.formulas[token.key] = formula, chains
            cue = cue_at(sentence, position)
            if hidden and cue in (Cue.NONE, Cue.CONCLUDE, Cue.QUOTE):
                cue = Cue.ASSUME
            bare = all(word in _CONNECTIVES for word in sentence[max(0, position - 6) : position])
            trailing &= cue is not Cue.CONCLUDE or not token.displayed
            trailing &= cue is Cue.DEFINE or not token.displayed
            group = _ordered(formula, chains, token.displayed, cue, bare, trailing)
            if trailing and last_display is not None:
                said.groups.insert(last_display, group)
                last_display += 1
            else:
                last_display = len(said.groups) if token.displayed else last_display
                said.groups.append(group)
        return said


_LONGEST_LIST = 12  # of premises before an arrow
_CONNECTIVES = frozenset(("then", "thus", "hence", "therefore", "so", "we", "have", "get", ",", ":"))


def _is_display(piece: str | Slot) -> bool:
    return isinstance(piece, Slot) and piece.displayed


def _token_before(sentence: Sentence, position: int) -> str | Slot:
    return next((token for token in reversed(sentence[max(0, position - 3) : position]) if token != ","), "")


def _is_exercise(block: Heading | Begin | End) -> bool:
    match block:
        case Heading(title):
            return title.lower().startswith(("exercise ", "problem "))
    return True


def _boundaries(block: Heading | Begin | End) -> Iterator[Boundary]:
    match block:
        case Heading(title) if title.lower().strip(" .:") in ("proof", "solution"):
            yield Boundary("proof")
        case Heading(title):
            yield Boundary("section", title if is_telling(title) else "")
            if title.lower().startswith(_THEOREMS):
                yield Boundary("theorem")
        case Begin("theorem"):
            yield Boundary("theorem")
        case End("theorem"):
            yield Boundary("end of theorem")
        case Begin("proof" | "solution"):
            yield Boundary("proof")
        case End("proof" | "solution"):
            yield Boundary("end of proof")
        case Begin("exercise"):
            yield Boundary("section")
        case _:
            yield Boundary("item")


def _ordered(
    formula: Formula, chains: tuple[Chain, ...], displayed: bool, cue: Cue, bare: bool, trailing: bool
) -> tuple[Stated, ...]:
    """The chains of a formula, with what follows "where" or "for" put before what it is a condition of."""
    ordered: list[Stated] = []
    main = 0
    condition: Cue | None = None
    if is_general_rule(chains):
        first, *rest = (chain for chain in chains if chain.signs)
        assumed = Stated(formula, first, displayed, Cue.ASSUME, False, True)
        return (assumed, *(Stated(formula, chain, displayed, Cue.QUOTE, False, True) for chain in rest))
    if _UNASSERTED.search(formula.text) or any(chain.connective == "or" for chain in chains):
        cue = Cue.DENY
    # Equations in a list are more often values or premises than identities.
    bare &= not any(chain.connective == "," and chain.signs and chain.signs[0].text == "=" for chain in chains[1:])
    for at, chain in enumerate(chains):
        words = chain.connective.strip(" ,.:(")
        named = next((each for each, starts in _SIDE_CONDITIONS.items() if _opens_with(words, starts)), None)
        condition = named or (condition if words in ("", "and") else None)
        if not chain.signs:
            continue
        if not condition and ordered and chain.connective == "," and _confines(chain, ordered[-1].chain):
            condition = Cue.CASE
        if condition:
            ordered.insert(main, Stated(formula, chain, displayed, condition, False, True))
            main += 1
        else:
            main = len(ordered)
            later = (each.connective for each in chains[at + 1 : at + _LONGEST_LIST])
            implies = next((each for each in later if each not in (",", "and")), "") in ("=>", "<=>")
            ordered.append(Stated(formula, chain, displayed, cue, bare, trailing, implies))
    return tuple(ordered)


def _confines(chain: Chain, before: Chain) -> bool:
    """f(x) = ..., 0 < x < 2 a: bounds on a lone name, set beside an equation, say where that holds."""
    is_ordering = all(sign.text in ORDERINGS for sign in chain.signs)
    return is_ordering and before.signs[0].text in ("=", ":=", "~") and any(each.kind == "name" for each in chain.sides)


def is_general_rule(chains: Sequence[Chain]) -> bool:
    """x ~ N(m, C) => ...: a quoted result, in letters of its own."""
    return len(chains) > 1 and [sign.text for sign in chains[0].signs] == ["~"] and chains[1].connective == "=>"


def _opens_with(words: str, starts: tuple[str, ...]) -> bool:
    return words.partition(" ")[0] in starts
