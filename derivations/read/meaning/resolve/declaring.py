"""The pass over the facts that says which names exist, and of what kind."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from derivations import terms as t

from ...formula import Syntax, Unread
from .. import customs, probability
from .. import facts as f
from ..dots import Pattern, has_dots, listed_members, subjects_in
from ..drafting import sets, symbols
from ..drafting.expressions import new_reader
from ..drafting.reader import unread
from ..names import head, names, plain_name, scripts
from ..shapes.drafts import OPEN
from ..usage import Usage, Use
from .defining import define, name_members
from .entities import Entity, Kind, Scope
from .introducing import Introducer


@dataclass
class Resolved:
    scope: Scope
    absorbed: set[f.Fact] = field(default_factory=set)  # wholly taken into the scope: they give no statement
    dropped: dict[f.Fact, str] = field(default_factory=dict)
    columns: dict[f.Fact, tuple[Pattern, bool]] = field(default_factory=dict)  # matrices whose columns are named


def resolve(facts: Sequence[f.Fact], usage: Usage) -> Resolved:
    """Each stage goes through all the facts, as what it settles may be said after what a later stage needs it for."""
    declarer = _Declarer(facts, usage)
    found = declarer.resolved
    for stage in (declarer.sizes, declarer.sets, declarer.types, declarer.indices, declarer.lists, declarer.traits):
        if stage == declarer.traits:
            probability.declare(found.scope, facts)
        for fact in facts:
            if fact not in found.dropped and fact not in found.absorbed:
                try:
                    if stage(fact):
                        found.absorbed.add(fact)
                except (Unread, t.IllFormed) as problem:
                    found.dropped[fact] = str(problem)
    return found


def relation_of(fact: f.Fact, *signs: str) -> Syntax | None:
    relation = fact.relation.bare if isinstance(fact, f.Holds | f.Defines) else None
    return relation if relation is not None and relation.is_a("relation", *signs) else None


def _is_quantifier(relation: Syntax) -> bool:
    """i = 1, ..., n."""
    items = relation.parts[1].items()
    return relation.text == "=" and has_dots(items) and items[0].kind == "number"


class _Declarer:
    """Each stage says whether it has taken in all that a fact says."""

    def __init__(self, facts: Sequence[f.Fact], usage: Usage) -> None:
        self.facts = facts
        self.scope = Scope(usage)
        self.resolved = Resolved(self.scope)
        self.reader = new_reader(self.scope, "declared")
        self.new = Introducer(self.reader)

    def sizes(self, fact: f.Fact) -> bool:
        scope = self.scope
        if (relation := relation_of(fact, "=", ":=")) is None or _is_quantifier(relation):
            return False
        for lone, other in (relation.parts, relation.parts[::-1]):
            name = plain_name(lone)
            if name and scope.is_size(name) and name not in scope.sizes:
                if all(scope.is_size(each) and each != name for each in names(other)):
                    scope.sizes[name] = symbols.size(self.reader, other)
                    return True
        return False

    def sets(self, fact: f.Fact) -> bool:
        scope = self.scope
        if isinstance(fact, f.IsA) and fact.noun == "set":
            scope.sets.update(
                {each.whole: t.FiniteSet(each.whole) for each in filter(None, map(head, fact.subject.items()))}
            )
            return True
        if relation := relation_of(fact, "!="):
            scope.distinct.append({plain_name(side) or "" for side in relation.parts})
        elif isinstance(fact, f.Defines) and (lone := head(fact.relation.bare.parts[0])):
            listed = fact.relation.bare.parts[1].bare
            if listed.is_a("bracket", r"\{") and listed.parts[0].items()[0].kind == "number":
                scope.sets[lone.whole] = sets.domain(self.reader, listed)
                return True
            parts = (lone, *map(head, lone.arguments))
            scope.squares.update(each.whole for each in parts if each and each.squared and not each.arguments)
        return self._ranges(fact)

    def _ranges(self, fact: f.Fact) -> bool:
        stated = relation_of(fact, "=", "in")
        for relation in filter(None, (stated, *getattr(fact, "for_all", ()))):
            if relation.kind == "relation" and self._is_range(relation):
                over = sets.domain(self.reader, relation.parts[1])
                self.scope.ranges.update(
                    {name: over for item in relation.parts[0].items() if (name := plain_name(item))}
                )
                if relation is stated:
                    return True
        if getattr(fact, "members", "unrelated") != "unrelated":  # only the members of a family can be independent
            for lone in filter(
                None, map(head, next(fact.trees()).bare.parts[:1] if isinstance(fact, f.Holds) else fact.trees())
            ):
                self.new.run_over(lone, fact)
        return False

    def _is_range(self, relation: Syntax) -> bool:
        left, right = (part.bare for part in relation.parts)
        is_listed = right.is_a("bracket", r"\{") and has_dots(right.parts[0].items())
        is_listed |= right.is_a("bracket", "[") and right.parts[0].bare.kind == "name"
        are_subscripts = all(self.scope.usage.has(Use.SUBSCRIPT, plain_name(item) or "") for item in left.items())
        return _is_quantifier(relation) or (relation.text == "in" and is_listed and are_subscripts)

    def types(self, fact: f.Fact) -> bool:
        if isinstance(fact, f.IsMass):
            return probability.declare_mass(self.reader, fact, self.facts)
        if relation := relation_of(fact, ":"):
            return self._mapping(fact, *(part.bare for part in relation.parts))
        if relation := relation_of(fact, "in"):
            left, right = (part.bare for part in relation.parts)
            if left.is_a("relation", "=", ":="):
                left = left.parts[0]  # in U = (u_1, ..., u_d) \in R^{d x d}, it is U that is declared
            elif listed_members(left) and left.kind != "list":
                raise unread("this list has no name", left)
            over = sets.declared_domain(self.reader, right)
            if over == OPEN:
                raise unread("this set is not read", right)
            for each in subjects_in(left):
                call = head(each) if isinstance(each, Syntax) else None
                if call and call.arguments and call.name not in customs.PROBABILITIES and isinstance(over, t.Shape):
                    self.new.function(each, (OPEN,) * len(call.arguments), over, fact)
                else:
                    self.new.value(each, over, fact)
        return False

    def _mapping(self, fact: f.Fact, left: Syntax, right: Syntax) -> bool:
        if not right.is_a("relation", "to"):
            raise unread("a colon is read only in f : A -> B", right)
        if scripts(left.items("run")[0]).base.is_a("operator", "nabla"):
            return True  # it follows from the function's own shape
        sources = tuple(sets.declared_domain(self.reader, each) for each in sets.factors_of(right.parts[0]))
        target = sets.declared_domain(self.reader, right.parts[1])
        for subject in subjects_in(left):
            self.new.function(subject, sources, target, fact)
        if target == OPEN:
            raise unread("this set is not read", right)
        return not sets.bounds(right.parts[1])

    def indices(self, fact: f.Fact) -> bool:
        """ "Let i be in N. Assume i <= m" makes i an index that knows its range."""
        if (relation := relation_of(fact, "<=", ">=")) is None:
            return False
        lower, upper = relation.parts if relation.text == "<=" else relation.parts[::-1]
        letters = [plain_name(item) or "" for item in lower.items()]
        scope = self.scope
        entities = (*scope.values.values(), *scope.families.values())
        sizes = {size.name for each in entities for size in t.symbols_in(each.symbol)[1:]}
        if sizes.intersection(letters) or not all(scope.is_size(name) for name in names(upper)):
            return False
        if all(scope.domain(letter) == t.NATURALS for letter in letters):
            for letter in letters:
                scope.values[letter].symbol = t.Symbol(letter, t.Range(t.ONE, self.reader.term(upper)))
            return True
        if all(letter not in scope.values and scope.is_index(letter) for letter in letters):
            scope.ranges.update(dict.fromkeys(letters, t.Range(t.ONE, self.reader.term(upper))))
            return True
        return False

    def lists(self, fact: f.Fact) -> bool:
        membership = relation_of(fact, "in")
        equation = (
            membership.parts[0].bare if membership else fact.relation.bare if isinstance(fact, f.Defines) else None
        )
        if equation is None or not equation.is_a("relation", "=", ":="):
            return False
        return name_members(self.new, fact, equation, self.facts, self.resolved.columns)

    def traits(self, fact: f.Fact) -> bool:
        for variable in probability.made_random(fact):
            self.new.random(variable, fact, probability.with_own_law(self.facts))
        match fact:
            case f.Defines(relation) if fact not in self.resolved.columns and not probability.is_about_laws(fact):
                define(self.new, fact, relation.bare)
            case f.Holds() if bound := relation_of(fact, "<", "<=", ">", ">=", "in"):
                self._bounded(fact, bound)
            case f.IsA(subject, noun):
                for each in subjects_in(subject):
                    self._noun(each, noun, fact)
            case f.HasProperty(subject, quality) if quality not in f.MATRIX_PROPERTIES:
                self._functions(subject, fact)
            case f.IsOptimum(_, _, function):
                self._functions(function, fact)
            case f.IsNamed(subject, notion) if not probability.is_about_laws(fact) and (lone := head(subject)):
                return self._named(subject, lone.whole, notion, fact)
            case f.IsConstant(subject) | f.DependsOn(subject):
                for name in self.new.names_in(subject):
                    self.scope.sources[name] = getattr(fact, "on", ())
                return True
        return False

    def _bounded(self, fact: f.Fact, relation: Syntax) -> None:
        scope = self.scope
        if relation.text == "in" and relation.parts[0].bare.kind == "relation" and fact not in self.resolved.columns:
            define(self.new, fact, relation.parts[0].bare)
        if relation.text == "in" and scripts(relation.parts[1]).base.is_a("name", *customs.REALS):
            return
        for subject in (each for side in relation.parts[: 2 - (relation.text == "in")] for each in subjects_in(side)):
            lone = head(subject.body if isinstance(subject, Pattern) else subject)
            if lone is None or lone.arguments or scope.is_size(lone.whole) or scope.is_index(lone.whole):
                continue
            is_entry = scope.is_member(lone) and scope.stands_alone(lone.name) and isinstance(subject, Syntax)
            if lone.whole not in scope.values and lone.name not in scope.families and not is_entry:
                if not customs.is_bold(lone.name) and self._is_variable(lone.whole, relation):
                    self.new.value(
                        subject.parts[0] if isinstance(subject, Syntax) and lone.squared else subject, t.SCALAR, fact
                    )
            if lone.whole in scope.values:
                scope.values[lone.whole].is_bounded = True

    def _is_variable(self, name: str, relation: Syntax) -> bool:
        """In x < \\pi, the letter is the number. Compared with a numeral it is a variable."""
        is_compared = any(side.bare.kind in ("number", "bracket") for side in relation.parts)
        return name not in (customs.PI, *customs.EULER, *customs.IDENTITIES) or is_compared

    def _noun(self, subject: Syntax | Pattern, noun: f.Noun, fact: f.Fact) -> None:
        name = plain_name(subject) if isinstance(subject, Syntax) else None
        if noun == "function" or (name and (self.scope.is_size(name) or self.scope.is_index(name))):
            return
        if noun == "matrix" and name in customs.IDENTITIES:
            return  # "the identity matrix I" is no arbitrary one
        if entity := self.new.value(subject, OPEN, fact):
            entity.noun = "scalar" if noun == "integer" else noun

    def _functions(self, subject: Syntax, fact: f.Fact) -> None:
        for lone in filter(None, map(head, subject.items())):
            if not any(
                each.kind is Kind.FUNCTION for name in (lone.whole, lone.name) for each in self.scope.entities(name)
            ):
                if not lone.indices or not self.scope.is_member(lone):
                    symbol = t.Symbol(lone.whole, t.SCALAR, (OPEN,), 0)
                    self.scope.functions[lone.whole, 1] = Entity(Kind.FUNCTION, symbol, fact)

    def _named(self, subject: Syntax, name: str, notion: str, fact: f.Fact) -> bool:
        if notion not in f.VALUES:
            self.scope.notions[name] = notion
        elif notion in (f.COLUMN, f.ROW):
            self.new.lines(subject, fact)
        elif entity := self.new.value(subject, OPEN, fact):
            entity.is_declared = True
        return notion not in f.VALUES
