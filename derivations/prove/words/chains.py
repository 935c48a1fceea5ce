"""The bridge between sums and words: a sum of a product is cut into chains, each of which is a product of matrices."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .. import form
from ..form import Atom, Head, Index, Monomial, Poly, Rational, Ring, Sort, symbols
from ..form.matrix_functions import MatrixFunction
from ..form.poly import oriented


@dataclass(frozen=True)
class Link:
    """A factor seen as a matrix from `start` to `end`. A vector lacks one, and a diagonal matrix has one for both."""

    atom: Atom | None  # None for a vector of ones
    start: Index | None
    end: Index | None
    places: tuple[int, ...] = ()  # of the start and the end among the atom's indices
    exponent: Rational = 1
    is_diagonal: bool = False

    def turned(self) -> Link:
        return Link(self.atom, self.end, self.start, self.places[::-1], self.exponent, self.is_diagonal)


@dataclass
class Chain:
    links: list[Link]
    is_cycle: bool = False

    @property
    def start(self) -> Index | None:
        return self.links[0].start

    @property
    def end(self) -> Index | None:
        return self.links[-1].end

    def turned(self) -> Chain:
        return Chain([link.turned() for link in reversed(self.links)], self.is_cycle)


@dataclass
class Cut:
    """The sum over `bound` of the chains times `context`."""

    chains: list[Chain] = field(default_factory=list)
    context: list[tuple[Atom, Rational]] = field(default_factory=list)
    bound: list[Index] = field(default_factory=list)


Role = Literal["link", "diagonal", "context"]
Reading = Callable[[Atom, Rational], tuple[Role, tuple[int, ...]]]


def matrix_places(atom: Atom, fixed: Collection[Index] = ()) -> tuple[int, ...]:
    """Where an atom has its row and column: in its last two places, of those that do not hold a `fixed` index."""
    head, indices = atom
    if isinstance(head.kind, MatrixFunction):
        places = tuple(range(head.slots, len(indices)))
    elif head.kind is symbols.ENTRY and not head.bodies and len(indices) > 2:
        places = (len(indices) - 2, len(indices) - 1)
    else:
        places = tuple(range(len(indices)))
    places = tuple(place for place in places if indices[place] not in fixed)
    return places if len(places) <= 2 and head.kind is not symbols.DELTA else ()


def cut(factors: Monomial, bound: Sequence[Index], read: Reading, has_ones: Callable[[Sort], bool]) -> Cut:
    """An index is inside a chain if it is bound and only two links, with any diagonal matrices, carry it."""
    result = Cut()
    links: list[Link] = []
    diagonals: dict[Index, list[Link]] = {}
    blocked: set[Index] = set()
    for atom, exponent in factors:
        role, places = read(atom, exponent)
        at = [atom[1][place] for place in places]
        blocked.update(index for place, index in enumerate(atom[1]) if role == "context" or place not in places)
        if role == "context":
            result.context.append((atom, exponent))
        elif role == "link":
            links += [Link(atom, at[0], at[1] if len(at) > 1 else None, places)] * int(exponent)
        else:
            unit, count = (
                (exponent, 1) if exponent.denominator != 1 else (1 if exponent > 0 else -1, abs(int(exponent)))
            )
            diagonals.setdefault(at[0], []).extend([Link(atom, at[0], at[0], places, unit, True)] * count)
    ends: dict[Index, list[tuple[int, bool]]] = {index: [] for index in (*bound, *diagonals)}
    for number, link in enumerate(links):
        for index, is_start in ((link.start, True), (link.end, False)):
            if index is not None:
                ends.setdefault(index, []).append((number, is_start))
    for index in bound:
        if index not in blocked and has_ones(index.sort) and (ends[index] or index in diagonals):
            while len(ends[index]) < 2:
                ends[index].append((len(links), True))
                links.append(Link(None, index, None))
    inner = {index for index in bound if index not in blocked and len(ends[index]) == 2}
    result.bound = [index for index in bound if index not in inner]
    unused = dict.fromkeys(range(len(links)))

    def followed(number: int, forwards: bool) -> list[Link]:
        """What comes after this link, in this direction."""
        found: list[Link] = []
        while (index := links[number].end if forwards else links[number].start) is not None:
            if index in inner or len(ends[index]) == 1:
                found += diagonals.pop(index, [])
            if index not in inner:
                break
            number, forwards = next(each for each in ends[index] if each != (number, not forwards))
            if number not in unused:
                break
            del unused[number]
            found.append(links[number] if forwards else links[number].turned())
        return found

    while unused:
        number = next(iter(unused))
        del unused[number]
        after = followed(number, True)
        chain = Chain([*(link.turned() for link in reversed(followed(number, False))), links[number], *after])
        chain.is_cycle = chain.end in inner
        result.chains.append(chain)
    result.chains += [Chain(each) for each in diagonals.values()]
    return result


@dataclass(frozen=True)
class Letter:
    head: Head | None
    others: tuple[Index, ...]  # the atom's indices, with -1 for the row's and -2 for the column's
    rows: Sort | None
    columns: Sort | None
    exponent: Rational = 1
    is_diagonal: bool = False


class Alphabet:
    """One character for each matrix and for each transpose."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.characters: dict[Letter, str] = {}
        self.letters: dict[str, Letter] = {}
        self.transposes: dict[str, tuple[str, int]] = {}

    def letter(self, link: Link, rows: Sort | None, columns: Sort | None) -> tuple[Letter, int]:
        """With the sign by which it differs from the link."""
        if link.atom is None:
            return Letter(None, (), rows, columns), 1
        head, indices = link.atom
        roles = (-1,) if link.is_diagonal else (-1, -2) if rows and columns else (-1,) if rows else (-2,)
        others: list[Index] = list(indices)
        for place, role in zip(link.places, roles, strict=True):
            others[place] = _ROLES[role]
        (_, least), sign = oriented(head, tuple(others))
        return Letter(head, least, rows, columns, link.exponent, link.is_diagonal), sign or 1

    def add(self, link: Link, rows: Sort | None, columns: Sort | None) -> tuple[str, int]:
        (letter, sign), (turned, flip) = self.letter(link, rows, columns), self.letter(link.turned(), columns, rows)
        for each in (letter, turned):
            if each not in self.characters:
                character = self.characters[each] = chr(ord("a") + len(self.characters))
                self.letters[character] = each
        one, other = self.characters[letter], self.characters[turned]
        self.transposes[one], self.transposes[other] = (other, sign * flip), (one, sign * flip)
        return one, sign

    def transposed(self, word: str) -> tuple[str, int]:
        sign, characters = 1, []
        for character in reversed(word):
            other, flip = self.transposes[character]
            characters.append(other)
            sign *= flip
        return "".join(characters), sign

    def product(self, word: str, start: Index | None, end: Index | None) -> tuple[Poly, list[Index]]:
        """The entry of a word, as a product and the indices over which to sum that."""
        ring, letters = self.ring, [self.letters[character] for character in word]
        last = max((place for place, letter in enumerate(letters) if not letter.is_diagonal), default=-1)
        factors, inner, row = [], [], start
        for place, letter in enumerate(letters):
            column = row
            if not letter.is_diagonal:
                column = end if place == last else ring.fresh(letter.columns) if letter.columns else None
                inner += [column] if place != last and column is not None else []
            if letter.head is not None:
                at = {_ROLES[-1]: row, _ROLES[-2]: column}
                indices = tuple([index for each in letter.others if (index := at.get(each, each)) is not None])
                factors.append(form.power(ring.atom(letter.head, indices), letter.exponent))
            row = column
        if last < 0 and start is not None and end is not None:
            factors.append(symbols.same(ring, start, end))
        return ring.multiply(factors), inner


_ROLES = {role: Index(role) for role in (-1, -2)}
