"""What the rest of a section shows about shapes: an author who never declares a matrix still transposes it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from derivations.read.formula import Syntax
from derivations.read.meaning import Fact
from derivations.read.meaning.names import scripts

from .declarations import label
from .forms import is_member, letter, subjects, tells_shapes, variables
from .limits import MOST_EVIDENCE
from .outline import Boundary, Event, Stated
from .randomness import lone_names


def _summed(tree: Syntax) -> Iterator[tuple[str, str]]:
    for run in (part for part in tree.walk() if part.kind == "run"):
        for at, factor in enumerate(run.parts):
            base, _, above = scripts(factor)
            if base.is_a("operator", "sum") and above is not None and above.kind == "name":
                members = (each for part in run.parts[at + 1 :] for each in part.walk() if is_member(each))
                yield from ((name, above.text) for each in members for name in subjects(each))


class Evidence:
    def __init__(self, events: Iterable[Event]) -> None:
        self._places: dict[Stated, tuple[int, int]] = {}
        self._uses: defaultdict[tuple[int, str], list[tuple[int, Syntax]]] = defaultdict(list)
        self._declarations: defaultdict[tuple[int, str], list[tuple[int, Fact]]] = defaultdict(list)
        self._averaged: defaultdict[int, set[str]] = defaultdict(set)
        self._limits: defaultdict[str, set[str]] = defaultdict(set)
        self._written: Counter[str] = Counter()
        section = 0
        for event in events:
            if isinstance(event, Boundary):
                section += event.kind == "section"
                continue
            sides = (side for _, chains in event.formulas.values() for chain in chains for side in chain.sides)
            self._written.update(letter(part.text) for side in sides for part in side.walk() if part.kind == "name")
            for stated in (each for group in event.groups for each in group):
                self._places[stated] = section, len(self._places)
                self._file(stated, *self._places[stated])

    def _file(self, stated: Stated, section: int, order: int) -> None:
        chain = stated.chain
        if chain.signs[0].text == "in":
            fact = Fact("hypothesis", (chain.link(0),), label(stated.formula, chain.link(0)))
            for name in subjects(chain.sides[0]):
                self._declarations[section, name].append((order, fact))
            return
        for name, limit in (pair for side in chain.sides for pair in _summed(side)):
            self._limits[name].add(limit)
        self._averaged[section].update(name for side in chain.sides for name in lone_names(side))
        for side in filter(tells_shapes, chain.sides):
            for name in variables(side):
                self._uses[section, name].append((order, side))

    def sample_size(self, name: str) -> str | None:
        """The limit of every sum over the members of this name."""
        return next(iter(limits)) if len(limits := self._limits[name]) == 1 else None

    def strangers(self, tree: Syntax) -> frozenset[str]:
        """The names that stand just once in the whole document. No fact that was missed can be about them."""
        return frozenset(
            each.text for each in tree.walk() if each.kind == "name" and self._written[letter(each.text)] == 1
        )

    def averaged(self, stated: Stated) -> set[str]:
        """The names whose mean or variance this section takes."""
        return self._averaged[self._places[stated][0]]

    def near(self, stated: Stated, undeclared: Iterable[str], claimed: tuple[Syntax, ...]) -> tuple[Fact, ...]:
        """The next declaration of each name, and its nearest uses. A claim is no evidence for itself."""
        section, order = self._places[stated]
        declarations: dict[Fact, None] = {}
        uses: dict[Syntax, int] = {}
        for name in undeclared:
            later = self._declarations.get((section, name), [])
            at = bisect_left(later, order, key=lambda each: each[0])
            declarations.update((fact, None) for _, fact in later[at : at + 1])
            found = self._uses.get((section, name), [])
            at = bisect_left(found, order, key=lambda each: each[0])
            for place, side in found[max(0, at - 2) : at + 2]:
                uses.setdefault(side, abs(place - order) * 100 + side.end - side.start)
        nearest = sorted((side for side in uses if side not in claimed), key=uses.__getitem__)
        return (*declarations, *(Fact("evidence", (side,)) for side in nearest[:MOST_EVIDENCE]))
