"""The edits of one link that are worth trying, likeliest first, each with the link that it leaves."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from derivations import terms as t

from ..formula import Syntax, Unread, joined
from ..meaning.assembling import is_well_formed
from ..meaning.names import names
from ..meaning.reading import Guessed, Reading
from ..scan.respelling import spaced
from .candidates import Candidate, Link, Part, Reach, Slip
from .chances import Densities
from .echoes import Witness, copied_stretches, echoes, lost_terms
from .pen import Pen, can_show_a_slip, is_confined, slips_within
from .question import ORDERINGS, editable_parts, keeps_the_question
from .slips import Slips
from .splicing import parse_side, spliced
from .vocabulary import Vocabulary

_SPELLINGS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}
_MOST_READINGS = 4
_SKETCHED_READINGS = 3
_MOST_NEARBY = 4
# A slip is more often in what was worked out than in what was asked.
_RARER_ON_THE_LEFT = {True: 4.0, False: 0.75}
_RARER_IF_COPIED = 2.0
_RARER_IN_A_BOUND = 1.5  # than a wrong constant. Many another edit makes a bound true by making it useless
# What divides the rarity of an edit that is borne out. The two sides alone do not tell which of them is wrong.
_BY_ANOTHER_ROW, _BY_THE_OTHER_SIDE = 8, 3


class Edited(NamedTuple):
    part: Part
    edit: Candidate
    left: Syntax
    sign: str
    right: Syntax
    is_echoed: bool = False  # the author's own text nearby has it so


class Proposer:
    def __init__(self, link: Link, reach: Reach) -> None:
        self._link = link
        self._relation = joined("relation", (link.left.tree, link.right.tree), link.sign)
        self._parts = editable_parts(link)
        readings = self._read(link.left.tree, link.sign, link.right.tree) if self._parts else ()
        self.readings = list(islice(readings, _SKETCHED_READINGS))
        is_unsure = reach is Reach.PEN and self.readings and is_confined(link, self.readings[0])
        self._reach = Reach.MARK if is_unsure else reach
        fitting = next((each.step for each in self.readings if is_well_formed(each.step.claim)), None)
        self._words = Vocabulary((link.left, link.right), link.nearby, fitting)
        counters = frozenset((*self._words.sizes, *self._words.indices))
        self._pen = Pen(link, self._reach, counters, next(iter(self.readings), None))
        self._seen: set[tuple[Part, Syntax]] = {("left", link.left.tree), ("right", link.right.tree)}

    @property
    def is_hopeful(self) -> bool:
        return bool(self.readings) and can_show_a_slip(self._link, self.readings[0], self._reach)

    def usual(self, rarest: float) -> Iterator[Edited]:
        """What the author's own text suggests, then the usual slips up to this rarity."""
        ranked: list[tuple[Candidate, Part, bool]] = [(each, "sign", False) for each in self._signs()]
        for part in self._parts:
            ranked += [(edit, part, is_echoed) for edit, is_echoed in self._candidates(part)] if part != "sign" else []
        for edit, part, is_echoed in sorted(ranked, key=lambda each: each[0].rarity):
            if edit.rarity <= rarest and (edited := self._edited(part, edit)):
                yield edited._replace(is_echoed=is_echoed)

    def _candidates(self, part: Part) -> Iterator[tuple[Candidate, bool]]:
        """Each with whether the author's own text nearby has it so."""
        link, side = self._link, self._link.side(part)
        nearby = link.nearby[:_MOST_NEARBY]
        opposite = link.side("right" if part == "left" else "left")
        witnesses = [(Witness(side, each), _BY_ANOTHER_ROW) for each in nearby]
        witnesses.append((Witness(side, opposite), _BY_THE_OTHER_SIDE))
        found = list(Slips(side, self._words))
        if self._reach.is_wide:
            found += [edit for other in (*nearby, opposite) for edit in echoes(side, other)]
            found += [edit for other in nearby for edit in lost_terms(side, other)]
        found = list(Densities(side, opposite).among(found))
        rarer = _RARER_ON_THE_LEFT[link.is_first] * (part == "left" and bool(names(opposite.tree)))
        copied = list(copied_stretches(side, opposite))
        for edit in found:
            if edit.slip in slips_within(self._reach):
                asked = witnesses if edit.slip is not Slip.COPYING else []
                if link.sign in ORDERINGS and edit.slip is Slip.SIGN:
                    asked = witnesses[-1:]  # some row has nearly any sign, and a plus makes many a bound true
                weight = next((weight for witness, weight in asked if witness.bears_out(edit)), 1)
                is_copied = any(start < edit.start and edit.end < end for start, end in copied)
                is_loose = link.sign in ORDERINGS and edit.slip not in (Slip.NUMBER, Slip.FACTOR)
                rarity = edit.rarity + rarer + _RARER_IF_COPIED * is_copied + _RARER_IN_A_BOUND * is_loose
                yield edit._replace(rarity=rarity / weight), weight > 1

    def with_factor(self, factor: t.Term, term: int | None) -> Edited | None:
        """With a factor in front of one term of the right side, or of all of it."""
        tree, text = self._link.right
        tree = tree if term is None else tree.items("add")[term]
        tree = tree.parts[0] if tree.kind == "neg" else tree
        start, end, first = tree.start, tree.start, tree.items("run")[0]
        if first.kind == "number" and first.text.isdigit() and tree.kind == "run" and tree.parts[1].kind != "times":
            factor, end = _scaled(factor, int(first.text)), first.end
        written = f"({t.latex(factor)})" if isinstance(factor, t.Add | t.Neg) else t.latex(factor)
        if tree.kind == "add":
            return self._right(Candidate(0, Slip.FACTOR, start, tree.end, f"{written} ({text[start : tree.end]})"))
        gap = r" \cdot " if text[end].isdigit() else "" if text[end].isspace() else " "
        return self._right(Candidate(0, Slip.FACTOR, start, end, written + gap))

    def with_term(self, term: t.Term, is_inside: bool) -> Edited | None:
        """At the end of the right side, or of the bracket that ends it."""
        tree = self._link.right.tree
        if is_inside and (tree := tree.items("run")[-1]).kind != "bracket":
            return None
        end, written = tree.parts[0].end if is_inside else tree.end, t.latex(term)
        new = f" - {written[1:]}" if written.startswith("-") else f" + {written}"
        return self._right(Candidate(0, Slip.SQUARE if _is_made_of_squares(term) else Slip.TERM, end, end, new))

    def with_value(self, value: t.Term) -> Edited | None:
        tree = self._link.right.tree
        return None if names(tree) else self._right(Candidate(0, Slip.NUMBER, tree.start, tree.end, t.latex(value)))

    @property
    def terms_on_the_right(self) -> int:
        return len(self._link.right.tree.items("add"))

    def _right(self, edit: Candidate) -> Edited | None:
        return self._edited("right", edit) if "right" in self._parts else None

    def _signs(self) -> Iterator[Candidate]:
        sign = self._link.sign
        if "sign" in self._parts and sign in ORDERINGS and Slip.DIRECTION in slips_within(self._reach):
            if self._reach is Reach.ANY and sign in "<>":
                yield Candidate(0.25, Slip.DIRECTION, 0, 0, _SPELLINGS[sign + "="])
            yield Candidate(0.4, Slip.DIRECTION, 0, 0, _SPELLINGS[ORDERINGS[sign]])

    def _edited(self, part: Part, edit: Candidate) -> Edited | None:
        link = self._link
        if part == "sign":
            sign = next(sign for sign, spelling in _SPELLINGS.items() if spelling == edit.new)
            if sign.endswith("=") and (own := re.search(r"\\[lg]e(qslant|q)(?![a-zA-Z])", link.right.text)):
                edit = edit._replace(new=edit.new + own[1])
            return Edited(part, edit, link.left.tree, sign, link.right.tree)
        old, text = link.side(part)
        edit = edit._replace(new=spaced(text, edit.start, edit.end, edit.new))
        new = spliced(_from(old, edit.start), text, edit.start, edit.end, edit.new)
        if new is None or (part, new) in self._seen:
            return None
        self._seen.add((part, new))
        left, right = (new, link.right.tree) if part == "left" else (link.left.tree, new)
        if left.bare == right.bare or not keeps_the_question(old, new):
            return None
        if self._reach is not Reach.ANY and not self._pen.may_slip(old, new, edit):
            return None
        return Edited(part, edit, left, link.sign, right)

    def sketches(self) -> list["Sketch"]:
        """Only those that give the link itself the symbols that its givens speak of."""
        if not self.readings[0].sketcher:
            return []
        readers = ((each.sketcher(), each.step) for each in self.readings if each.sketcher)
        return [
            Sketch(read, step.givens)
            for read, step in readers
            if set(t.free_symbols(read(self._relation) or step.claim)) == set(t.free_symbols(step.claim))
        ]

    def unedited(self, reading: Reading) -> t.Step | None:
        """The link as it is written, with the names and shapes of this reading of an edit."""
        claim = reading.sketcher()(self._relation) if reading.sketcher else None
        return t.Step(claim, reading.step.givens) if claim else None

    def afresh(self, edited: Edited) -> tuple[Edited, Iterator[Reading]]:
        """Parsed and read as if the author had written it so."""
        if edited.part != "sign":
            (old, text), edit = self._link.side(edited.part), edited.edit
            tree = parse_side(text[min(old.start, edit.start) : edit.start] + edit.new + text[edit.end : old.end])
            edited = edited._replace(left=tree) if edited.part == "left" else edited._replace(right=tree)
        readings = self._read(edited.left, edited.sign, edited.right)
        return edited, (each for each in readings if not each.guessed(Guessed.SCALAR) and not each.stray)

    def _read(self, left: Syntax, sign: str, right: Syntax) -> Iterator[Reading]:
        with suppress(Unread):
            yield from islice(self._link.read(left, sign, right), _MOST_READINGS)


class Sketch(NamedTuple):
    """Reads near copies of a link quickly, as one reading read the link itself."""

    read: Callable[[Syntax], t.Statement | None]
    givens: tuple[t.Given, ...]

    def of(self, edited: Edited) -> t.Step | None:
        claim = self.read(joined("relation", (edited.left, edited.right), edited.sign))
        return t.Step(claim, self.givens) if claim else None


def _scaled(factor: t.Term, by: int) -> t.Term:
    if isinstance(factor, t.Div) and factor.denominator == t.number(by):
        return factor.numerator
    first, *rest = factor.factors if isinstance(factor, t.Mul) else (factor,)
    if isinstance(first, t.Number):
        return t.multiply(t.number(first.value * by), *rest)
    return t.multiply(t.number(by), first, *rest)


def _is_made_of_squares(term: t.Term) -> bool:
    """Or of numbers and sizes. A cross term is not, and is zero in many a text that does not say so."""
    if isinstance(term, t.Neg | t.Mul | t.Div):
        factors = list(t.children(term))
        is_inner_square = any(isinstance(each, t.Transpose) and each.argument in factors for each in factors)
        rest = (each for each in factors if not is_inner_square or t.shape_of(each).is_scalar)
        return all(isinstance(each, t.Term) and _is_made_of_squares(each) for each in rest)
    is_square = isinstance(term, t.Pow) and term.exponent == t.TWO and not isinstance(term.base, t.Moment)
    return is_square or not any(isinstance(each.domain, t.Shape) for each in t.free_symbols(term))


def _from(tree: Syntax, start: int) -> Syntax:
    """A plus in front of a side is no part of its tree, and may yet be edited."""
    return tree if start >= tree.start else Syntax("unread", "", (), start, tree.end)
