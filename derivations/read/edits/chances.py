"""The slips that are made with densities. No independence explains any of them, so none adds or drops a condition."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, pairwise
from typing import NamedTuple

from ..formula import Syntax
from ..meaning import customs
from ..meaning.names import head, names
from ..meaning.probability import Call, call_of, is_divergence, is_law, written_law
from ..meaning.spelling import spelled
from .candidates import Candidate, Slip, Written

_IN_A_NAME = (Slip.INDEX, Slip.SHIFT, Slip.NAME, Slip.EXCHANGE, Slip.COPYING)
_CHANCES = (*customs.PROBABILITIES, *customs.CONDITIONALS, customs.NORMAL_CDF)
_SELDOM = (Slip.FACTOR, Slip.POWER, Slip.INVERSE, Slip.TRANSPOSE, Slip.BRACKETS)
_RARER_AMONG_DENSITIES = 1.0
_FIRST_INDICES = {"0": ["1"], "1": ["2", "0"], "2": ["1"]}


class _Density(NamedTuple):
    call: Call
    tree: Syntax  # from its letter to its closing bracket
    inside: Syntax

    @property
    def variables(self) -> tuple[Syntax, ...]:
        return self.call.of + self.call.given


class Densities:
    """Those of one side of a link."""

    def __init__(self, side: Written, opposite: Written) -> None:
        self._side, self._own = side, list(_densities(side.tree))
        written = [(each, side) for each in self._own] + [(each, opposite) for each in _densities(opposite.tree)]
        self._letters = list(
            dict.fromkeys(_source(where, v) for each, where in written for v in each.variables if v.kind == "name")
        )

    def among(self, usual: Iterable[Candidate]) -> Iterator[Candidate]:
        """The usual edits, but that a variable is only ever named wrongly, and then those of densities."""
        for edit in usual:
            around = [each for each in self._own if each.inside.start <= edit.start and edit.end <= each.inside.end]
            if not around:
                is_rarer = self._own and edit.slip in _SELDOM
                yield edit._replace(rarity=edit.rarity + _RARER_AMONG_DENSITIES) if is_rarer else edit
            elif edit.slip in _IN_A_NAME and not _is_a_kernel(around[0].call):
                yield edit._replace(slip=Slip.DENSITY) if edit.slip is Slip.SHIFT else edit
        yield from self._reversed()
        yield from self._exchanged()
        yield from self._parameters_exchanged()
        yield from self._renamed()
        yield from self._at_other_times()
        yield from self._ends_moved()
        yield from self._lost()
        yield from self._complements()

    def _edit(self, rarity: float, changes: Mapping[tuple[int, int], str]) -> Candidate:
        spans, text = sorted(changes), self._side.text
        gaps = [text[one[1] : other[0]] for one, other in pairwise(spans)]
        new = "".join(changes[span] + gap for span, gap in zip(spans, [*gaps, ""], strict=True))
        return Candidate(rarity, Slip.DENSITY, spans[0][0], spans[-1][1], new)

    def _swapped(self, rarity: float, one: tuple[int, int], other: tuple[int, int]) -> Candidate:
        text = self._side.text
        return self._edit(rarity, {one: text[slice(*other)], other: text[slice(*one)]})

    def _reversed(self) -> Iterator[Candidate]:
        """p(a | b) for p(b | a), and a divergence taken the other way. A kernel q(x' | x) may be symmetric."""
        calls = [each.call for each in self._own if each.call.given and not _is_a_kernel(each.call)]
        for call in (*calls, *(each for each, _, _ in _calls(self._side.tree) if is_divergence(each))):
            first, second = (call.of, call.given) if call.given else (call.of[:1], call.of[1:])
            if second:
                yield self._swapped(0.7, (first[0].start, first[-1].end), (second[0].start, second[-1].end))

    def _exchanged(self) -> Iterator[Candidate]:
        for one, other in combinations(sorted((each.tree.start, each.tree.end) for each in self._own), 2):
            yield self._swapped(1.5, one, other)

    def _parameters_exchanged(self) -> Iterator[Candidate]:
        if is_law(law := self._side.tree.bare) and (found := written_law(law)) and len(found[1].of) == 2:
            one, other = found[1].of
            yield self._swapped(0.7, (one.start, one.end), (other.start, other.end))

    def _renamed(self) -> Iterator[Candidate]:
        """One variable for another, throughout a density or a ratio of two."""
        starts = {each.tree.start for each in self._own}
        ratios = (part for part in self._side.tree.walk() if part.kind == "frac")
        ratios = (
            each for each in ratios if all(part.bare.start in starts and not part.bare.parts[2:] for part in each.parts)
        )
        for tree in (*(each.tree for each in self._own), *ratios):
            written = [(part, _source(self._side, part)) for part in tree.walk() if part.kind == "name"]
            present = {text for _, text in written}
            for old, new in ((a, b) for a in self._letters if a in present for b in self._letters if b not in present):
                into = {old.upper(): new.upper(), old: new} if len(old + new) == 2 else {old: new}
                yield self._edit(2, {(part.start, part.end): into[text] for part, text in written if text in into})

    def _at_other_times(self) -> Iterator[Candidate]:
        """Each member in one density, a step later or earlier."""
        for each in self._own:
            scripts = [item.parts[1] for item in each.variables if item.kind == "sub"]
            if scripts[1:] and len(scripts) == len(each.variables) and len({one.bare for one in scripts}) == 1:
                for time in self._neighbours(scripts[0].bare):
                    yield self._edit(2, {(item.parts[0].end, item.end): f"_{{{time}}}" for item in each.variables})

    def _ends_moved(self) -> Iterator[Candidate]:
        """The last member of a stretch, and the first factor of a product along a sequence."""
        items = (item.parts[1].bare for each in self._own for item in each.variables if item.kind == "sub")
        for last in (each.parts[1] for each in items if each.is_a("relation", ":")):
            yield from (self._edit(1.5, {(last.start, last.end): each}) for each in self._neighbours(last))
        for product in (part for part in self._side.tree.walk() if self._own and part.kind == "sub"):
            if product.parts[0].is_a("operator", "prod", "sum") and (start := product.parts[1].bare).is_a(
                "relation", "="
            ):
                first = start.parts[1]
                yield from (self._edit(1.5, {(first.start, first.end): each}) for each in self._neighbours(first))

    def _neighbours(self, index: Syntax) -> list[str]:
        """The indices that it may have been meant for."""
        written = _source(self._side, index)
        if index.kind == "add":
            return [_source(self._side, index.parts[0])]
        return [f"{written}+1", f"{written}-1"] if names(index) else _FIRST_INDICES.get(written, [])

    def _complements(self) -> Iterator[Candidate]:
        """A chance for that of the opposite."""
        for call, tree, _ in _calls(self._side.tree):
            if call.letter in _CHANCES:
                rest = f"1 - {_source(self._side, tree)}"
                is_alone = self._side.text[: tree.start].endswith("{") and self._side.text[tree.end :].startswith("}")
                yield Candidate(2, Slip.COMPLEMENT, tree.start, tree.end, rest if is_alone else f"({rest})")

    def _lost(self) -> Iterator[Candidate]:
        """A logarithm before a density, or the prior after a likelihood."""
        for call, tree, _ in self._own:
            yield Candidate(2, Slip.LOGARITHM, tree.start, tree.start, r"\log ")
            if call.given and call.below is None:
                condition = self._side.text[call.given[0].start : call.given[-1].end]
                prior = f" {_source(self._side, call.callee)}({condition})"
                yield Candidate(2, Slip.DENSITY, tree.end, tree.end, prior)


def _source(side: Written, tree: Syntax) -> str:
    return side.text[tree.start : tree.end]


def _calls(tree: Syntax) -> Iterator[tuple[Call, Syntax, Syntax]]:
    for run in (part for part in tree.walk() if part.kind == "run"):
        for callee, bracket in zip(run.parts, run.parts[1:], strict=False):
            if head(callee) and bracket.is_a("bracket", "(", "["):
                whole = Syntax("run", "", (callee, bracket), callee.start, bracket.end)
                yield call_of(callee, bracket.parts[0]), whole, bracket.parts[0]


def _densities(tree: Syntax) -> Iterator[_Density]:
    """By their look: a letter for a density, with nothing but names in its brackets."""
    for each in map(_Density._make, _calls(tree)):
        call = each.call
        is_conditional = call.letter in customs.CONDITIONALS
        is_density = bool(call.given) if is_conditional else call.letter in customs.PROBABILITIES
        is_density |= (
            call.letter in customs.DENSITIES and call.below is not None and customs.is_capital(spelled(call.below)[:1])
        )
        if is_density and all((lone := head(item)) and not lone.arguments for item in each.variables):
            yield each


def _is_a_kernel(call: Call) -> bool:
    stems = [customs.stem(lone.whole) for lone in map(head, call.of + call.given) if lone]
    return len(set(stems)) < len(stems)
