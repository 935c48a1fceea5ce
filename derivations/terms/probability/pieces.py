"""The line of indices, cut at the places that a step mentions. Each piece of a sequence is then one variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from ..conditions import Relation
from ..node import Statement, Term
from ..printing import latex
from ..statements import MassFunction
from ..symbols import SCALAR, Apply, Domain, Symbol
from .lines import AtMost, Order, Place, ranges_of
from .networks import domain_or_shape, table_name
from .nodes import Depends, Probability, Separated, Setting
from .opening import for_all
from .structure import preferred_order


@dataclass(frozen=True)
class Piece:
    start: Place
    end: Place  # the first place after it
    is_single: bool
    is_filled: bool  # it is known not to be empty

    def of(self, sequence: str) -> str:
        """The name of this piece of a sequence."""
        last = "" if self.is_single else ":" + latex(self.end.moved(-1).term)
        return f"{{{sequence}}}_{{{latex(self.start.term)}{last}}}"


@dataclass(frozen=True)
class Line:
    facts: tuple[AtMost, ...]
    pieces: tuple[Piece, ...]

    @staticmethod
    def cut(facts: Sequence[AtMost], cuts: Sequence[Place]) -> Line:
        """The facts must put the cuts in one order."""
        order = Order.of(facts)
        places = sorted(cuts, key=lambda place: sum(order.at_most(each, place) for each in cuts))
        places = [each for at, each in enumerate(places) if not at or not order.same(each, places[at - 1])]
        pieces = (Piece(a, b, order.same(a.moved(1), b), order.at_most(a.moved(1), b)) for a, b in pairwise(places))
        return Line(tuple(facts), tuple(pieces))

    def _order(self, *places: Place) -> Order:
        return Order.of((*self.facts, *ranges_of(each.base for each in places)))

    def between(self, first: Place, last: Place) -> list[Piece] | None:
        """The pieces that make up just these places. None if they are not cut there."""
        order, end = self._order(first, last), last.moved(1)
        if order.at_most(end, first):
            return []
        starts = [at for at, each in enumerate(self.pieces) if order.same(each.start, first)]
        ends = [at for at, each in enumerate(self.pieces) if order.same(each.end, end)]
        return list(self.pieces[starts[0] : ends[0] + 1]) if starts and ends else None

    def around(self, at: Place) -> list[Piece]:
        """The pieces in which the place may lie."""
        order = self._order(at)
        return [
            each for each in self.pieces if not (order.at_most(at.moved(1), each.start) or order.at_most(each.end, at))
        ]


def orderings(facts: Sequence[AtMost], cuts: Sequence[Place], singles: Sequence[Place]) -> Iterator[list[AtMost]]:
    """Cases that cover all that the facts allow. In each, the cuts have one order, and none may split a single."""
    order = Order.of(facts)
    if not order.is_possible:
        return
    unordered = ((a, b) for a, b in combinations(cuts, 2) if not order.at_most(a, b) and not order.at_most(b, a))
    inside = ((b, a) for a in singles for b in cuts if not order.at_most(b, a) and not order.at_most(a.moved(1), b))
    if (pair := next(inside, None) or next(unordered, None)) is None:
        yield list(facts)
        return
    low, high = pair
    for case in ((low, high), (high.moved(1), low)):
        yield from orderings([*facts, case], cuts, singles)


def dependences(joint: str, stated: Sequence[Depends], line: Line, calls: Sequence[Probability]) -> Iterator[Statement]:
    """What the sequences' structure says of their pieces. `calls` are as written, before they are cut.

    A plain variable that the sequences are conditioned on comes before them all, and is a parent of every member.
    """
    rules = {each.variable: each for each in stated}
    if any(name not in rules for each in stated for name, _ in each.parents):
        return
    wishes = [
        (name, each.variable)
        for each in sorted(stated, key=_has_lag)
        for name, lag in sorted(each.parents, key=lambda p: p[1])
    ]
    names = preferred_order(list(rules), wishes)
    is_looped = any(names.index(name) > names.index(each.variable) for each in stated for name, _ in each.parents)
    above = (call.given for call in calls if any(each.variable in rules for each in call.of))
    plain = {each.variable: each for given in above for each in given if each.index is None}
    earlier: list[str] = []
    for at, piece in enumerate(line.pieces):
        for name in names:
            if is_looped and not piece.is_single:
                lag = max(lag for each in stated for _, lag in each.parents)
                parents = _parents(line, at, [(each, back) for each in names for back in (0, lag)])
            else:
                parents = _parents(line, at, rules[name].parents)
            if parents is not None:
                given = [each for each in earlier if each in {own.of(sequence) for sequence, own in parents}]
                if rest := tuple(each for each in earlier if each not in given):
                    yield Separated(joint, (piece.of(name),), rest, (*plain, *given))
                if rules[name].is_homogeneous and piece.is_single and all(own.is_single for _, own in parents):
                    yield from _shared(rules[name], piece, parents, list(plain.values()), calls)
            earlier.append(piece.of(name))


def _has_lag(rule: Depends) -> bool:
    return any(lag for _, lag in rule.parents)


def _parents(line: Line, at: int, lags: Sequence[tuple[str, int]]) -> list[tuple[str, Piece]] | None:
    """The pieces that may hold a parent of a member of this piece. None if one may lie before them all."""
    found = []
    for name, lag in lags:
        found += [(name, line.pieces[at])] * (lag == 0 or not line.pieces[at].is_single)
        back = at
        while lag > 0:
            if (back := back - 1) < 0:
                return None
            lag -= line.pieces[back].is_filled
            found += [(name, line.pieces[back])] * (
                lag <= 0 or not all(each.is_single for each in line.pieces[back : at + 1])
            )
    return list(dict.fromkeys(found))


def _shared(
    rule: Depends, piece: Piece, parents: list[tuple[str, Piece]], plain: list[Setting], calls: Sequence[Probability]
) -> Iterator[Statement]:
    """That the member's conditional is the one table of its sequence."""
    domains: dict[str, Domain] = {
        s.variable: domain_or_shape(s.value, s.domain) for call in calls for s in call.settings
    }
    names = [own.of(name) for name, own in [(rule.variable, piece), *parents]] + [each.variable for each in plain]
    kinds = [rule.variable, *(name for name, _ in parents), *(each.variable for each in plain)]
    over = [domains.get(each, SCALAR) for each in kinds] + list(map(domain_or_shape, calls[0].parameters))
    values = tuple(Symbol(f"s_{{{at + 1}}}", domain) for at, domain in enumerate(over))
    own, *given = map(Setting, names, values)
    parameters: tuple[Term, ...] = values[len(names) :]
    table = Symbol(table_name(rule.joint, [f"{kinds[0]}'"], kinds[1:]), SCALAR, tuple(over), 0, 1 if over[1:] else None)
    yield MassFunction(table, (0,))
    yield for_all(
        values, Relation("=", Probability(rule.joint, (own,), tuple(given), parameters), Apply(table, values))
    )
