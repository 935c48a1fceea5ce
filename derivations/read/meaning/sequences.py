"""Facts that hold at every time, and the few times that a step speaks of."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from derivations import terms as t

from .premises import Premise, without_circles
from .shapes.drafts import FROM_ZERO
from .singling import singled

MOST_MEMBERS = 12


class _Time(NamedTuple):
    """t + 2 as the letter t and the offset 2. A numeral has no letter."""

    letter: t.Symbol | None
    offset: int

    @property
    def term(self) -> t.Term:
        if self.letter is None or not self.offset:
            return self.letter or t.number(self.offset)
        return t.Add((self.letter, t.number(self.offset)))


def _time(index: t.Term) -> _Time | None:
    if isinstance(index, t.Symbol) and isinstance(index.domain, t.Range):
        return _Time(index, 0)
    if isinstance(index, t.Number) and index.value.denominator == 1:
        return _Time(None, int(index.value))
    if isinstance(index, t.Neg) and (inner := _time(index.argument)) and inner.letter is None:
        return _Time(None, -inner.offset)
    parts = [_time(each) for each in index.terms] if isinstance(index, t.Add) else [None]
    letters = [each.letter for each in parts if each and each.letter]
    return (
        _Time(next(iter(letters), None), sum(each.offset for each in parts if each))
        if all(parts) and len(letters) < 2
        else None
    )


class Unrolled(NamedTuple):
    claim: t.Statement
    premises: list[Premise]
    families: dict[t.Symbol, t.Symbol]  # of each symbol that stands for a member
    loses_start: bool = False  # something is known of a first member, and would carry over by induction
    loses_others: bool = False  # something is known at every time, and was kept for a few


def _members(tree: t.Node) -> Iterator[t.Apply]:
    return (
        part
        for part in t.walk(tree)
        if isinstance(part, t.Apply) and part.symbol.parameters and isinstance(part.symbol.parameters[0], t.Range)
    )


def confined(statement: t.Statement) -> t.Statement:
    """A recurrence holds at just those times at which all the members in it exist."""
    if not isinstance(statement, t.ForAll):
        return statement
    changes = {}
    for letter in (each for each in statement.variables if each.domain == t.NATURALS):
        times = [
            (member.symbol.parameters[0], time.offset)
            for member in _members(statement)
            if (time := _time(member.arguments[0])) and time.letter == letter
        ]
        times += [
            (t.Range(t.ONE, t.shape_of(part.of).rows), time.offset)
            for part in t.walk(statement)
            if isinstance(part, t.Entry) and (time := _time(part.indices[0])) and time.letter == letter
        ]
        firsts = [
            int(over.first.value) - offset
            for over, offset in times
            if isinstance(over, t.Range) and isinstance(over.first, t.Number)
        ]
        finite = [
            (offset, over.last) for over, offset in times if isinstance(over, t.Range) and over.last != t.INFINITY
        ]
        ahead, last = max(finite, key=lambda each: each[0], default=(0, t.INFINITY))
        is_shifted = any(offset for _, offset in times)
        first = t.number(max(firsts)) if firsts and is_shifted else t.ONE
        changes[letter] = replace(letter, domain=t.Range(first, t.subtract(last, t.number(ahead)) if ahead else last))
    return t.ForAll(
        tuple(changes.get(each, each) for each in statement.variables), t.substitute(statement.statement, changes)
    )


class _Rule(NamedTuple):
    """`family` at `letter + offset` is `body`."""

    letter: t.Symbol
    offset: int
    body: t.Term
    premise: Premise


def _rule(premise: Premise) -> tuple[t.Symbol, _Rule] | None:
    match premise.statement:
        case t.Definition(t.Symbol(parameters=(t.Range(),)) as family, body, (letter,)):
            return family, _Rule(letter, 0, body, premise)
        case t.ForAll((letter,), t.Relation("=", t.Apply(family, (index,)), body)):
            if (time := _time(index)) and time.letter == letter:
                return family, _Rule(letter, time.offset, body, premise)
    return None


def unrolled(claim: t.Statement, premises: Sequence[Premise]) -> Unrolled:
    """With a symbol for each member that the step needs, where it needs only a few."""
    few = _in_turn(claim, premises)
    few = few._replace(premises=without_circles(few.premises)) if few else Unrolled(claim, list(premises), {})
    claim, premises, families = singled(few.claim, few.premises)
    return few._replace(claim=claim, premises=premises, families=few.families | families)


def _in_turn(claim: t.Statement, premises: Sequence[Premise]) -> Unrolled | None:
    """A step about x_{t+1} and x_t, with a symbol for each, and the later defined by the earlier.

    None if it speaks of no recurrence and varies no member, or if it needs all the members.
    """
    rules = dict(filter(None, map(_rule, premises)))
    parts = [part for tree in (claim, *(each.statement for each in premises)) for part in t.walk(tree)]
    varied = {
        part.variable.symbol for part in parts if isinstance(part, t.Derivative) and isinstance(part.variable, t.Apply)
    }
    families = {each for each, rule in rules.items() if isinstance(rule.premise.statement, t.ForAll)}
    families |= {
        each for each in varied if len(each.parameters) == 1 and (each in rules or each.parameters[0] == FROM_ZERO)
    }
    while (
        more := {each for each, rule in rules.items() if not families.isdisjoint(t.free_symbols(rule.body))} - families
    ):
        families |= more
    for chosen in dict.fromkeys(map(frozenset, (_with_bounded(claim, premises, families), families))):
        if not chosen.isdisjoint(t.free_symbols(claim)):
            with suppress(_NeedsAll):
                own = {family: rule for family, rule in rules.items() if family in chosen}
                return _Unroller(claim, own, chosen).step(premises)
    return None


def _with_bounded(claim: t.Statement, premises: Sequence[Premise], families: set[t.Symbol]) -> set[t.Symbol]:
    """With the families of what is said of an arbitrary function at every time, which no drawn sequence would meet."""
    general = [each for each, _ in premises if isinstance(each, t.ForAll) and not _rule(Premise(each))]
    general = [each for each in general if len(each.variables) == 1 and any(map(_is_of_a_member, t.walk(each)))]
    more = {member.symbol for each in general for member in _members(each) if len(member.arguments) == 1}
    times = {member.arguments[0] for member in _members(claim) if member.symbol in more}
    return families | more if not families.isdisjoint(more) or len(times) > 1 else families


def _is_of_a_member(term: t.Node) -> bool:
    is_call = isinstance(term, t.Apply) and isinstance(term.symbol.parameters[-1], t.Shape)
    return (is_call or isinstance(term, t.At | t.Moment)) and any(_members(term))


def _counts_with(claim: t.Statement, letter: t.Symbol) -> bool:
    """Whether the claim is a closed form, with the time in a limit or an exponent."""
    counts = (
        each.exponent if isinstance(each, t.Pow) else each.index.domain
        for each in t.walk(claim)
        if isinstance(each, t.Pow | t.Sum | t.Product)
    )
    return any(letter in t.free_symbols(each) for each in counts)


class _NeedsAll(Exception):
    pass


class _Unroller:
    def __init__(self, claim: t.Statement, rules: dict[t.Symbol, _Rule], families: frozenset[t.Symbol]) -> None:
        self.claim, self.rules, self.families = claim, rules, families
        self.symbols: dict[tuple[t.Symbol, _Time], t.Symbol] = {}
        times = [_time(member.arguments[0]) for member in _members(claim) if member.symbol in families]
        letters = {time and time.letter for time in times}
        if None in times or len(letters) != 1 or not letters <= {None, *t.free_symbols(claim)}:
            raise _NeedsAll
        self.letter = letters.pop()
        offsets = [time.offset for time in times if time]
        if len(set(offsets)) == 1 and self.letter and _counts_with(claim, self.letter):
            raise _NeedsAll
        others = (_time(member.arguments[0]) for member in _members(claim))
        self.earliest = (
            min(offsets + [time.offset for time in others if time and time.letter == self.letter])
            if self.letter
            else -1
        )
        # Of one time alone, one step back is taken, unless the claim takes that time as given.
        given = (each for part in t.walk(claim) if isinstance(part, t.Moment) for each in part.given)
        is_given = any(member.symbol in rules for each in given for member in _members(each))
        self.earliest -= len(set(offsets)) == 1 and self.earliest == offsets[0] and not is_given

    def step(self, premises: Sequence[Premise]) -> Unrolled:
        claim = self._named(self.claim)
        own = [rule.premise for rule in self.rules.values()]
        plain = [each for each in premises if each not in own and not self._is_general(each.statement)]
        found = [Premise(self._named(statement), fact) for statement, fact in plain]
        done = 0
        while done < len(self.symbols):
            (family, time), symbol = list(self.symbols.items())[done]
            found += self._defining(family, time, symbol)
            done += 1
        general = [each for each in premises if each not in own and each not in plain]
        self._fill_gaps()
        found += [Premise(each, fact) for statement, fact in general for each in self._instances(statement)]
        families = {symbol: family for (family, _), symbol in self.symbols.items()}
        loses_start = any(time.letter != self.letter for _, time in self.symbols)
        return Unrolled(claim, found, families, loses_start, bool(general))

    def _fill_gaps(self) -> None:
        """A family with no rule is tied from one time to another through those between."""
        offsets = [time.offset for _, time in self.symbols if time.letter == self.letter]
        for family in dict.fromkeys(family for family, _ in list(self.symbols) if family not in self.rules):
            for offset in range(min(offsets), max(offsets)):
                self._named(t.Apply(family, (_Time(self.letter, offset).term,)))

    def _is_general(self, statement: t.Statement) -> bool:
        if self.families.isdisjoint(t.free_symbols(statement)):
            return False
        if isinstance(statement, t.Random | t.Independent):
            raise _NeedsAll
        return isinstance(statement, t.ForAll)

    def _defining(self, family: t.Symbol, time: _Time, symbol: t.Symbol) -> list[Premise]:
        rule = self.rules.get(family)
        if rule is None or time.letter != self.letter:
            return []
        body = t.substitute(rule.body, {rule.letter: _Time(time.letter, time.offset - rule.offset).term})
        earlier = [
            found.offset
            for each in _members(body)
            if each.symbol in self.families and (found := _time(each.arguments[0]))
        ]
        if min(earlier, default=time.offset) < min(time.offset, self.earliest if self.letter else 0):
            return []
        if max(earlier, default=time.offset) > time.offset:  # a backward recurrence
            return (
                [Premise(t.Definition(symbol, self._named(body)), rule.premise.fact)]
                if time.offset <= self.earliest + 1
                else []
            )
        return [Premise(t.Definition(symbol, self._named(body)), rule.premise.fact)]

    def _instances(self, statement: Any) -> Iterator[t.Statement]:
        """Those that speak only of members that the step has."""
        letter, *others = statement.variables
        for offset in sorted({time.offset + shift for _, time in self.symbols for shift in (-1, 0, 1)}):
            instance = t.substitute(statement.statement, {letter: _Time(self.letter, offset).term})
            members = (
                (each.symbol, _time(each.arguments[0])) for each in _members(instance) if each.symbol in self.families
            )
            if all(member in self.symbols for member in members):
                yield t.ForAll(tuple(others), self._named(instance)) if others else self._named(instance)

    def _named(self, tree: Any) -> Any:
        if isinstance(tree, t.Symbol) and tree in self.families:
            raise _NeedsAll
        if not isinstance(tree, t.Apply) or not isinstance(tree.symbol.parameters[0], t.Range):
            return t.map_children(tree, self._named)
        time = _time(tree.arguments[0])
        if tree.symbol not in self.families:
            return t.Apply(
                tree.symbol,
                (time.term if time else self._named(tree.arguments[0]), *map(self._named, tree.arguments[1:])),
            )
        if time is None or time.letter not in (None, self.letter) or len(self.symbols) > MOST_MEMBERS:
            raise _NeedsAll
        return self.symbols.setdefault((tree.symbol, time), _symbol(tree.symbol, time))


def _symbol(family: t.Symbol, time: _Time) -> t.Symbol:
    return t.Symbol(t.latex(t.Apply(family, (time.term,))), family.domain)


def named_as_in(tree: Any, symbols: Container[t.Symbol]) -> Any:
    """With those members replaced that an unrolled step has symbols for."""
    if isinstance(tree, t.Apply) and tree.symbol not in symbols and (time := _time(tree.arguments[0])):
        if len(tree.arguments) == 1 and (symbol := _symbol(tree.symbol, time)) in symbols:
            return symbol
    return t.map_children(tree, lambda child: named_as_in(child, symbols))
