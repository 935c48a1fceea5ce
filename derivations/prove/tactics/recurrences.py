"""A given about every index, such as x_{t+1} = a x_t, at the indices that a claim mentions and those between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from derivations import terms as t
from derivations.terms.budget import budget

from .reduction import Reduction, Situation, distance, shifted, weak

Slot = tuple[t.Symbol, int]  # a family, and the position of one of its indices


@dataclass(frozen=True)
class _Rule:
    given: t.Given
    index: t.Symbol
    span: t.Range
    others: tuple[t.Symbol, ...]  # which stay quantified
    relation: t.Relation
    offsets: dict[Slot, list[int]]  # by which the index is shifted where it selects a member

    @property
    def shifts(self) -> list[int]:
        return sorted({offset for each in self.offsets.values() for offset in each})

    def at(self, value: t.Term) -> t.Relation:
        return t.substitute(self.relation, {self.index: value})

    def closed(self, relation: t.Relation) -> t.Statement:
        return t.ForAll(self.others, relation) if self.others else relation


def is_recurrence(given: t.Given) -> bool:
    indices = given.statement.variables if isinstance(given.statement, t.ForAll) else ()
    return any(distance(index, argument) for index in indices for _, argument in _members(given.statement))


def bear_on(step: t.Step) -> bool:
    """Whether the claim is an inequality about a sequence that a given relates to its own earlier members."""
    if getattr(step.claim, "sign", "=") == "=":
        return False
    slots = {slot for given in step.givens if is_recurrence(given) for slot, _ in _members(given.statement)}
    return bool(slots) and any(slot in slots for slot, _ in _members(t.unfold(step.claim, step.givens)))


def recurrent_families(situation: Situation) -> list[t.Symbol]:
    return [family for rule in _rules(situation) if rule.shifts != [0] for family, _ in rule.offsets]


def at_indices(situation: Situation) -> Iterator[Reduction]:
    rules = list(_rules(situation))
    slots = {slot for rule in rules if rule.shifts != [0] for slot in rule.offsets}
    rules = [rule for rule in rules if not slots.isdisjoint(rule.offsets)]
    slots.update(slot for rule in rules for slot in rule.offsets)
    if not any(slot in slots for slot, _ in _members(situation.claim)):
        return
    stated = (situation.unfolded(each.statement) for each in situation.givens if isinstance(each.statement, t.Relation))
    points = _filled(list(_points([situation.claim], slots)), list(_points(filter(None, stated), slots)))
    origins: dict[t.Given, list[t.Given]] = {}
    for rule in rules:
        for each in islice((*_instances(rule, points, situation), *_totals(rule, situation)), budget().instances):
            origins[t.Given(rule.closed(each))] = [rule.given, *_definitions_in(rule.given, situation)]
    if any(rule.shifts != [0] and [rule.given] == each[:1] for rule in rules for each in origins.values()):
        # In its general form a recurrence could only get in the way of its instances.
        general = [rule.given for rule in rules if rule.shifts != [0] and rule.relation.sign == "="]
        kept = [each for each in situation.givens if each not in general]
        yield Reduction([t.Step(situation.claim, (*kept, *origins))], origins=origins)


def _definitions_in(given: t.Given, situation: Situation) -> Iterable[t.Given]:
    unfolder = t.Unfolder(situation.givens)
    unfolder(given.statement)
    return unfolder.used


def _rules(situation: Situation) -> Iterator[_Rule]:
    for given in situation.givens:
        statement = situation.unfolded(given.statement) if isinstance(given.statement, t.ForAll) else None
        variables: tuple[t.Symbol, ...] = ()
        while isinstance(statement, t.ForAll):
            variables, statement = variables + statement.variables, statement.statement
        if not isinstance(statement, t.Relation):
            continue
        for index in variables:
            others = tuple(each for each in variables if each != index)
            if isinstance(index.domain, t.Range) and _are_apart(index, others):
                offsets: dict[Slot, list[int]] = {}
                for slot, argument in _members(statement):
                    if (offset := distance(index, argument)) is not None:
                        offsets.setdefault(slot, []).append(offset)
                if offsets:
                    yield _Rule(given, index, index.domain, others, statement, offsets)


def _are_apart(index: t.Symbol, others: Sequence[t.Symbol]) -> bool:
    return all(index not in t.symbols_in(each) and each not in t.symbols_in(index) for each in others)


def _members(tree: t.Node) -> Iterator[tuple[Slot, t.Term]]:
    for part in t.walk(tree):
        if isinstance(part, t.Apply):
            for position, (argument, domain) in enumerate(zip(part.arguments, part.symbol.parameters, strict=True)):
                if isinstance(domain, t.Range):
                    yield (part.symbol, position), argument


def _points(trees: Iterable[t.Node], slots: set[Slot]) -> Iterator[t.Term]:
    for tree in trees:
        free = set(t.free_symbols(tree))
        for slot, argument in _members(tree):
            if slot in slots and free.issuperset(t.free_symbols(argument)) and distance(argument, argument) == 0:
                yield shifted(argument, 0)


def _filled(own: list[t.Term], others: list[t.Term]) -> list[t.Term]:
    """The claim's points, and all from each to the near ones, lowest first."""
    found: dict[t.Term, None] = {}
    for point in own:
        gaps = (distance(point, other) for other in (*own, *others))
        near = [gap for gap in gaps if gap is not None and abs(gap) <= budget().unrolled]
        found |= dict.fromkeys(shifted(point, step) for step in range(min(near), max(near) + 1))
    return list(found)


def _instances(rule: _Rule, points: list[t.Term], situation: Situation) -> Iterator[t.Relation]:
    """Those that stay among the points, or if there is none and the points are near, those that reach them."""
    low, high = rule.shifts[0], rule.shifts[-1]
    values = [shifted(point, -high) for point in points if shifted(point, low - high) in points]
    if not values and all(distance(points[0], point) is not None for point in points):
        values = [shifted(point, -shift) for shift in (high, low) for point in points]
    for value in dict.fromkeys(values):
        if situation.is_at_most(rule.span.first, value) and situation.is_at_most(value, rule.span.last):
            yield rule.at(value)


def _totals(rule: _Rule, situation: Situation) -> Iterator[t.Relation]:
    """The relation summed over the range of a sum of the claim, so that it can telescope."""
    free = set(t.free_symbols(situation.claim))
    for part in t.walk(situation.claim) if rule.shifts != [0] and rule.relation.sign != "!=" else ():
        if not isinstance(part, t.Sum) or not isinstance(span := part.index.domain, t.Range):
            continue
        if span.last == t.INFINITY or not free.issuperset(t.free_symbols(span)):
            continue
        index = t.fresh(part.index, (rule.relation, situation.claim))
        uses = ((slot, distance(part.index, argument)) for slot, argument in _members(part.body))
        for shift in dict.fromkeys(
            at - own for slot, at in uses if at is not None for own in rule.offsets.get(slot, ())
        ):
            first, last = (t.add(end, t.number(shift)) for end in (span.first, span.last))
            if situation.is_at_most(rule.span.first, first) and situation.is_at_most(last, rule.span.last):
                term = rule.at(shifted(index, shift))
                yield t.Relation(weak(term.sign), t.Sum(index, term.lhs), t.Sum(index, term.rhs))
