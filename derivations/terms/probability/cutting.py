"""A step about sequences, on a line that is cut: sums over paths become plain sums, and stretches variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..algebra import Derivative, Extremum, Product, Sum
from ..build import add, multiply, number
from ..errors import Unsupported
from ..node import Node, Statement, Term
from ..statements import Given, Proportional, Step
from ..substitution import fresh, substitute
from ..symbols import INFINITY, ONE, SCALAR, Apply, Domain, FiniteSet, Range, Shape, Symbol
from ..traversal import base_symbol, bound_symbols, children, free_symbols, map_children, walk
from .lines import AtMost, Place, place, place_of, within
from .networks import apart, domain_or_shape
from .nodes import Depends, OverPaths, Probability, Setting
from .opening import calls_in, domain_of, rewritten, total_over
from .pieces import Line, Piece, dependences

Bound = Mapping[tuple[Symbol, Piece], Term]  # the value of each piece that a sum over paths binds
_ANY_INDEX = Range(number(0), INFINITY)


def is_about_sequences(tree: Node) -> bool:
    return any(
        isinstance(part, OverPaths) or (isinstance(part, Setting) and part.index is not None) for part in walk(tree)
    )


@dataclass
class Mentions:
    """The places at which a tree needs the line to be cut, and what its being defined says of them."""

    families: frozenset[Symbol]  # those that a sum over paths binds
    cuts: list[Place] = field(default_factory=list)
    singles: list[Place] = field(default_factory=list)
    stretches: list[tuple[Place, Place]] = field(default_factory=list)
    facts: list[AtMost] = field(default_factory=list)

    @staticmethod
    def of(*trees: Node) -> Mentions:
        found = Mentions(frozenset(part.family for tree in trees for part in walk(tree) if isinstance(part, OverPaths)))
        for tree in trees:
            found.visit(tree, frozenset())
        return found

    def visit(self, tree: Node, bound: frozenset[Symbol], is_defined: bool = True) -> None:
        match tree:
            case Setting(_, value, Term() as index, None):
                self._single(index, value, bound, is_defined)
            case Apply(family, (index,)) if family in self.families:
                self._single(index, tree, bound, is_defined)
            case Setting(_, _, Term() as first, Term() as last):
                self._stretch(first, last, bound, is_defined)
            case OverPaths(_, _, first, last, _, fixed):
                self._stretch(first, last, bound, is_defined=False)
                for index, _ in fixed:
                    self._single(index, ONE, bound, is_defined)
            case Sum() | Product() if (run := self.shifted(tree)) and isinstance(span := run.index.domain, Range):
                self._stretch(span.first, span.last, bound, is_defined=False)
        may_be_empty = any(isinstance(each.domain, Range) for each in bound_symbols(tree)) and is_about_sequences(tree)
        for child in children(tree):
            self.visit(
                child, bound.union(bound_symbols(tree)), is_defined and not (may_be_empty and self.shifted(tree))
            )

    def _single(self, index: Term, value: Term, bound: frozenset[Symbol], is_defined: bool) -> None:
        if bound.isdisjoint(free_symbols(index)):
            self.singles.append(at := place(index))
            self.cuts += [at, at.moved(1)]
            if is_defined and isinstance(value, Apply) and value.arguments == (index,):
                self.facts += within(at, domain) if isinstance(domain := value.symbol.parameters[0], Range) else ()

    def _stretch(self, first: Term, last: Term, bound: frozenset[Symbol], is_defined: bool) -> None:
        if bound.isdisjoint((*free_symbols(first), *free_symbols(last))):
            start, end = place(first), place(last).moved(1)
            self.cuts += [start, end]
            self.stretches.append((start, end))
            self.facts += [(start, end)] * is_defined

    def shifted(self, tree: Node) -> Sum | Product | None:
        """A sum or product that runs along the sequences, with its index moved onto the last member that a term has."""
        if not isinstance(tree, Sum | Product) or not isinstance(span := tree.index.domain, Range):
            return None
        found = (place_of(each) for part in walk(tree.body) for each in self._indices(part))
        if not (offsets := [each.offset for each in found if each and each.base == tree.index]):
            return None
        if tree.skip:
            raise Unsupported("a sum along a sequence that leaves terms out")
        shift = max(offsets)
        index = replace(tree.index, domain=Range(*(place(end).moved(shift).term for end in (span.first, span.last))))
        return type(tree)(index, substitute(tree.body, {tree.index: Place(index, -shift).term}))

    def _indices(self, part: Node) -> Iterator[Term]:
        match part:
            case Setting(_, _, index, last):
                yield from filter(None, (index, last))
            case OverPaths(_, _, first, last):
                yield from (first, last)
            case Apply(family, (index,)) if family in self.families:
                yield index


def cut(step: Step, line: Line, mentions: Mentions) -> tuple[Step, dict[str, Domain]]:
    """With the domain of each single member, as some may be named only by the structure."""
    cutter = _Cutter(line, mentions)
    require_fixed_stretches(step)
    stated = [each for each in step.givens if isinstance(each.statement, Depends)]
    claim, *kept = (cutter.visit(each, {}) for each in (step.claim, *step.givens) if each not in stated)
    added = list(map(Given, cutter.masses))
    for joint in dict.fromkeys(call.joint for call in calls_in(step)):
        rules = {each: rule for each in stated if isinstance(rule := each.statement, Depends) and rule.joint == joint}
        calls = [call for call in calls_in(step) if call.joint == joint]
        found = dependences(joint, list(rules.values()), line, calls)
        added += [replace(next(iter(rules)), statement=each) for each in dict.fromkeys(found)]
    members = (each for call in calls_in(step) for each in call.settings if each.index is not None)
    domains = {each.variable: domain_or_shape(each.value, each.domain) for each in members}
    singles = {piece.of(name): domain for name, domain in domains.items() for piece in line.pieces if piece.is_single}
    return Step(claim, (*added, *kept)), singles


def require_fixed_stretches(step: Step) -> None:
    """The value of a stretch hides its members, so nothing else may vary them."""
    families = {part.value for part in walk(step) if isinstance(part, Setting) and part.last is not None}
    for part in walk(step):
        varied = (base_symbol(part.variable),) if isinstance(part, Derivative) else bound_symbols(part)
        if not families.isdisjoint(varied):
            raise Unsupported("a member of a sequence varies inside a stretch of it")


@dataclass
class _Cutter:
    line: Line
    mentions: Mentions
    masses: dict[Statement, None] = field(default_factory=dict)

    def visit(self, tree: Any, bound: Bound) -> Any:
        is_bound = (
            any(base_symbol(tree) == family for family, _ in bound) if isinstance(tree, Symbol | Apply) else False
        )
        match tree:
            case OverPaths():
                return self._paths(tree, bound)
            case Apply(family, (index,)) if is_bound:
                return self._member(family, index, bound)
            case Symbol(name) | Apply(Symbol(name)) if is_bound:
                raise Unsupported(f"`{name}` as a whole, inside a sum over some of its members")
            case Sum() | Product() if run := self.mentions.shifted(tree):
                return self._run(run, bound)
            case Probability():
                return self._call(tree, bound)
            case Proportional(lhs, rhs, variables):
                blocks = [_block(each, piece) for each in variables for piece in self.line.pieces if each.parameters]
                inner = replace(tree, lhs=self.visit(lhs, bound), rhs=self.visit(rhs, bound))
                return replace(inner, variables=(*variables, *(each for each in blocks if each in free_symbols(inner))))
        return map_children(tree, lambda child: self.visit(child, bound))

    def _pieces(self, first: Term, last: Term) -> list[Piece]:
        if (pieces := self.line.between(place(first), place(last))) is None:
            raise Unsupported("a stretch of a sequence whose ends move")
        return pieces

    def _paths(self, paths: OverPaths, bound: Bound) -> Term:
        family, inner, variables = paths.family, dict(bound), list[Symbol]()
        fixed = {
            (family, piece): self.visit(value, bound) for at, value in paths.fixed for piece in self._pieces(at, at)
        }
        if len(fixed) < len(paths.fixed):
            raise Unsupported("a path that is held twice at one place")
        for piece in self._pieces(paths.first, paths.last):
            if (family, piece) not in fixed:
                symbol = Symbol(piece.of(family.name), family.domain) if piece.is_single else _block(family, piece)
                variables.append(fresh(symbol, (*bound.values(), *fixed.values(), paths)))
                inner[family, piece] = variables[-1]
        body = self.visit(paths.body, inner | fixed)
        if paths.kind == "sum" or not variables:
            return total_over(variables, body)
        if isinstance(family.domain, Shape):
            raise Unsupported("a maximum over paths of real values")
        return Extremum("max", tuple(variables), body)

    def _member(self, family: Symbol, index: Term, bound: Bound) -> Term:
        """Unless it is a piece, it is some function of its index and of the pieces in which it may lie."""
        if (own := self.line.between(at := place(index), at)) and len(own) == 1:
            return bound.get((family, own[0]), Apply(family, (index,)))
        if not (
            values := {
                each.of(family.name): bound[family, each] for each in self.line.around(at) if (family, each) in bound
            }
        ):
            return Apply(family, (index,))
        over = tuple(domain_of(each) or SCALAR for each in values.values())
        return Apply(
            Symbol(rf"\text{{among }} {' '.join(values)}", family.domain, (_ANY_INDEX, *over)),
            (index, *values.values()),
        )

    def _run(self, run: Sum | Product, bound: Bound) -> Term:
        span, parts = run.index.domain, []
        assert isinstance(span, Range)
        if (pieces := self.line.between(place(span.first), place(span.last))) is None:
            return type(run)(run.index, self.visit(run.body, bound))
        for piece in pieces:
            index = replace(run.index, domain=Range(piece.start.term, piece.end.moved(-1).term))
            body = self.visit(substitute(run.body, {run.index: piece.start.term if piece.is_single else index}), bound)
            parts.append(body if piece.is_single else type(run)(index, body))
        if not parts and isinstance(run, Sum):
            return Sum(replace(run.index, domain=Range(ONE, number(0))), _without_calls(run.body))
        return add(*parts) if isinstance(run, Sum) else multiply(*parts)

    def _call(self, call: Probability, bound: Bound) -> Term:
        parameters = tuple(self.visit(each, bound) for each in call.parameters)
        of, given = ([self._settings(each, bound) for each in side] for side in (call.of, call.given))
        if None not in of + given:
            of_pieces, given_pieces = (tuple(each for own in side for each in own or ()) for side in (of, given))
            return Probability(call.joint, of_pieces, given_pieces, parameters) if of_pieces else ONE
        if any(each.last and (each.value, piece) in bound for each in call.settings for piece in self.line.pieces):
            raise Unsupported("a stretch of a sequence whose ends move, inside a sum over its members")
        of_whole, given_whole = (
            tuple(each if each.last else replace(each, value=self.visit(each.value, bound)) for each in side)
            for side in (call.of, call.given)
        )
        return apart(Probability(call.joint, of_whole, given_whole, parameters), self.masses)

    def _settings(self, setting: Setting, bound: Bound) -> list[Setting] | None:
        if setting.index is None:
            return [replace(setting, value=self.visit(setting.value, bound))]
        if (pieces := self.line.between(place(setting.index), place(setting.last or setting.index))) is None:
            return None
        if setting.last is None:
            return [
                Setting(each.of(setting.variable), self.visit(setting.value, bound), domain=setting.domain)
                for each in pieces
            ]
        family = setting.value
        assert isinstance(family, Symbol)
        return [Setting(each.of(setting.variable), bound.get((family, each)) or _free(family, each)) for each in pieces]


def _free(family: Symbol, piece: Piece) -> Term:
    return Apply(family, (piece.start.term,)) if piece.is_single else _block(family, piece)


def _block(family: Symbol, piece: Piece) -> Symbol:
    """The members of a piece together. Only arbitrary functions take it, so any space will stand for theirs."""
    name = piece.of(family.name)
    return Symbol(name, SCALAR if isinstance(family.domain, Shape) else FiniteSet(name))


def _without_calls(body: Term) -> Term:
    """Of the same shape, for an empty sum."""
    return rewritten(
        body,
        lambda part: (
            ONE
            if isinstance(part, Probability)
            else getattr(part, "body", None)
            if isinstance(part, OverPaths)
            else None
        ),
    )
