"""Making the entity that a name, a member or a dotted list stands for."""

from collections.abc import Collection, Iterator, Sequence

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from ..dots import Pattern, listed_members, subjects_in
from ..drafting.reader import Reader, unread
from ..drafting.sets import limit
from ..facts import Fact
from ..names import Head, head, plain_name
from ..shapes.drafts import OPEN, extent
from .entities import Entity, Kind


class Introducer:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.scope = reader, reader.scope

    def value(self, subject: Syntax | Pattern, over: t.Domain, fact: Fact) -> Entity | None:
        """A value or a family. With an open domain, one that exists stays as it is."""
        tree = subject.body if isinstance(subject, Pattern) else subject.bare
        if tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES) and isinstance(over, t.Shape):
            tree, over = tree.parts[0], over if over == OPEN or over.is_column else over.transposed
        lone = head(tree)
        if lone is None or lone.arguments or lone.squared:
            return None
        name, axes = self._axes(subject, lone)
        table = self.scope.families if axes else self.scope.values
        if over != OPEN or name not in table:
            symbol = t.Symbol(name, over, axes, len(axes) if OPEN in axes else None)
            table[name] = Entity(Kind.FAMILY if axes else Kind.VALUE, symbol, fact, is_declared=over != OPEN)
        return table[name]

    def function(self, subject: Syntax | Pattern, sources: Sequence[t.Domain], target: t.Domain, fact: Fact) -> None:
        tree = subject.body if isinstance(subject, Pattern) else subject
        if (lone := head(tree)) is None:
            raise unread("the name of this function is not read", tree)
        name, axes = self._axes(subject, lone)
        symbol = t.Symbol(name, target, (*axes, *sources), len(axes))
        entity = Entity(Kind.FUNCTION, symbol, fact, is_declared=OPEN not in (target, *sources))
        self.scope.functions[customs.probability_name(name), len(sources)] = entity

    def _axes(self, subject: Syntax | Pattern, lone: Head) -> tuple[str, tuple[t.Domain, ...]]:
        """The name of the entity, and what each of its indices runs over."""
        letters = (subject.letter,) if isinstance(subject, Pattern) else ()
        is_general = (
            letters or self.scope.is_member(lone) or all(plain_name(each) in customs.COUNTERS for each in lone.indices)
        )
        member = self.scope.member(lone, letters) if is_general else None
        if member is None:
            return lone.whole, ()
        ranges = dict(self.scope.ranges)
        if isinstance(subject, Pattern):
            if any(index.kind == "number" for index in member.indices):
                raise unread("a dotted list with several indices is not read", subject.body)
            ranges[subject.letter] = t.Range(limit(self.reader, subject.first), limit(self.reader, subject.last))
        return member.name, tuple(ranges.get(plain_name(index) or "", OPEN) for index in member.indices)

    def lines(self, member: Syntax, fact: Fact) -> None:
        """The rows or the columns of a matrix are a family, whatever letter stands for the index."""
        if (lone := head(member)) and len(lone.indices) == 1 and lone.name not in self.scope.families:
            self.scope.families[lone.name] = Entity(Kind.FAMILY, t.Symbol(lone.name, OPEN, (OPEN,), 1), fact, True)
        elif lone is None or lone.name not in self.scope.families:
            raise unread("only a letter with one index is read as a row or a column", member)

    def run_over(self, lone: Head, fact: Fact) -> None:
        """Its subscript is an index, whatever the letter."""
        for letter in filter(None, map(plain_name, lone.indices)):
            if not self.scope.is_index(letter) and not self.scope.is_size(letter) and not customs.is_word(letter):
                self.scope.ranges[letter] = extent(letter)

    def names_in(self, subjects: Syntax) -> Iterator[str]:
        for subject in subjects_in(subjects):
            if lone := head(subject.body if isinstance(subject, Pattern) else subject):
                yield self._axes(subject, lone)[0]

    def random(self, tree: Syntax, fact: Fact, with_own_law: Collection[str]) -> None:
        tree = tree.bare
        if (listed := listed_members(tree)) and tree.kind != "list":
            subjects: Sequence[Syntax | Pattern] = [listed[0]]
        elif tree.kind in ("matrix", "row", "bracket") or (tree.kind == "sup" and not head(tree)):
            for part in tree.parts[:1] if tree.kind == "sup" else tree.parts:
                self.random(part, fact, with_own_law)
            return
        else:
            subjects = subjects_in(tree)
        for subject in subjects:
            if entity := self.by_entries(subject, fact, keeping=with_own_law):
                entity.is_random = True

    def by_entries(self, subject: Syntax | Pattern, fact: Fact, keeping: Collection[str] = ()) -> Entity | None:
        """Once its entries are random or defined one by one, a vector is the stack of those."""
        known = set(self.scope.families)
        entity = self.value(subject, OPEN, fact)
        if entity is None or entity.kind is not Kind.FAMILY or len(entity.symbol.parameters) > 1:
            return entity
        name = entity.symbol.name
        whole = self.scope.domain(name)
        is_vector = isinstance(whole, t.Shape) and whole.is_column and not whole.is_scalar
        if isinstance(whole, t.Shape) and is_vector and name not in (*known, *keeping) and not customs.is_bold(name):
            entity.symbol = t.Symbol(name, t.SCALAR, (t.Range(t.ONE, whole.rows),))
            entity.is_declared = self.scope.values.pop(name).is_declared
        return entity
