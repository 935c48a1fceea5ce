"""The facts as drafts, with the forms of the names in them. One setting serves every claim that uses names alike."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from derivations import terms as t

from ..formula import Syntax, Unread
from . import facts as f
from . import probability
from .drafting import givens
from .drafting.claims import claim
from .drafting.expressions import new_reader
from .drafting.reader import Reader
from .names import head, names
from .premises import behind
from .reading import Convention, Conventions, Guess
from .resolve.declaring import relation_of, resolve
from .shapes.drafts import Listed, Subscripted, Tuple
from .shapes.guessing import Forms, Guesser
from .shapes.inference import Premises
from .shapes.likelihood import Likelihoods
from .usage import Seen, Usage, Use, uses

OBSTACLES = (Unread, t.Unsupported, t.IllFormed, RecursionError)


class Draft(NamedTuple):
    statement: t.Statement
    fact: f.Fact


@lru_cache(maxsize=256)
def seen_in(facts: tuple[f.Fact, ...]) -> tuple[Seen, ...]:
    return tuple(dict.fromkeys(seen for fact in facts for seen in _seen(fact)))


def _seen(fact: f.Fact) -> Iterator[Seen]:
    if isinstance(fact, f.IsUsed):
        yield fact.seen
    elif isinstance(fact, f.HasProperty | f.IsOptimum | f.IsNamed | f.DependsOn | f.IsConstant):
        subject = fact.subject.bare  # a function that is described is not used as a value
        yield from (
            each
            for each in uses(subject)
            if each.use is not Use.VALUE or getattr(fact, "property", "") in f.MATRIX_PROPERTIES
        )
    else:
        yield from (seen for tree in fact.trees() for seen in uses(tree))


def setting_for(facts: tuple[f.Fact, ...], trees: Sequence[Syntax], conventions: Conventions) -> "Setting":
    known = set(seen_in(facts))
    return _setting(facts, tuple(seen for tree in trees for seen in uses(tree) if seen not in known), conventions)


@lru_cache(maxsize=64)
def _setting(facts: tuple[f.Fact, ...], news: tuple[Seen, ...], conventions: Conventions) -> "Setting":
    return Setting(facts, Usage((*news, *seen_in(facts))), conventions)


def _repeats_a_definition(fact: f.Fact, facts: Sequence[f.Fact]) -> bool:
    equation = relation_of(fact, "=", ":=") if isinstance(fact, f.Holds) else None
    return equation is not None and any(
        isinstance(each, f.Defines) and each.relation.bare.parts == equation.parts for each in facts
    )


class Setting:
    def __init__(self, facts: Sequence[f.Fact], usage: Usage, conventions: Conventions) -> None:
        self.conventions = conventions
        self._resolved = resolve(facts, usage)
        self.scope = self._resolved.scope
        self.dropped = self._resolved.dropped
        self.guesses: dict[Guess, None] = {}
        self.taken = {name for fact in facts for tree in fact.trees() for name in names(tree)}
        if Convention.ROW_VECTORS in conventions.fixed:
            self.scope.turn_vectors()
        drafts = [
            Draft(statement, fact)
            for fact in facts
            if fact not in self._resolved.absorbed
            and not _repeats_a_definition(fact, facts)
            and not isinstance(fact, f.IsUsed)
            for statement in self._drafted(fact)
        ]
        self.evidence = [each.statement for each in drafts if isinstance(each.fact, f.Shows)]
        self.drafts = self._without_circles([each for each in drafts if not isinstance(each.fact, f.Shows)])
        for fact in facts:
            self._keep_dependence(fact)

    def reader(self, tag: object) -> Reader:
        return new_reader(self.scope, tag, self.conventions)

    def _drafted(self, fact: f.Fact) -> list[t.Statement]:
        reader = self.reader(fact)
        try:
            if isinstance(fact, f.Shows):
                formula = fact.formula.bare
                return [
                    claim(reader, formula) if formula.kind == "relation" else t.Independent((reader.term(formula),))
                ]
            if fact in self._resolved.columns:
                return [givens.columns(reader, fact, *self._resolved.columns[fact])]
            if fact not in self.dropped:
                found = list(givens.givens(reader, fact))
                self.guesses.update(reader.guesses)
                return found
        except OBSTACLES as problem:
            if not isinstance(fact, f.Shows):
                self.dropped[fact] = str(problem)
        # Whatever its law is, the variable is random.
        variables = probability.made_random(fact) if isinstance(fact, f.Holds) else ()
        for name in (name for variable in variables for name in names(variable)):
            self.scope.unread_laws[name] = tuple(each for tree in fact.trees() for each in names(tree) if each != name)
        plain = [f.IsRandom(variable, getattr(fact, "members", "unrelated")) for variable in variables]
        return [statement for each in plain for statement in self._drafted(each)]

    def _without_circles(self, drafts: list[Draft]) -> list[Draft]:
        """Of definitions that lead back to themselves, or that define one name twice, the later ones stand."""
        defined: dict[t.Symbol, t.Definition] = {}
        kept = []
        for statement, fact in reversed(drafts):
            if isinstance(statement, t.Definition):
                symbol, body, parameters = statement.symbol, statement.body, statement.parameters
                is_recursive = symbol in t.free_symbols(body) and not _is_by_own_entries(statement)
                if symbol in defined or (
                    (is_recursive and (symbol.subscripts or len(parameters)) != len(parameters))
                    or (is_recursive and not parameters)
                ):
                    self.dropped[fact] = (
                        f"`{symbol.name}` is defined anew"
                        if symbol in defined
                        else f"`{symbol.name}` is defined in terms of itself"
                    )
                    continue
                if symbol in behind(body, defined):
                    equation = t.Relation("=", t.Apply(symbol, parameters) if parameters else symbol, body)
                    statement = t.ForAll(parameters, equation) if parameters else equation
                else:
                    defined[symbol] = statement
            kept.append(Draft(statement, fact))
        for statement, fact in kept:
            if isinstance(statement, t.FunctionHas) and statement.function in defined:
                self.dropped[fact] = "such a property is read only of a function that has no formula"
        return [each for each in reversed(kept) if getattr(each.statement, "function", None) not in defined]

    def _keep_dependence(self, fact: f.Fact) -> None:
        """An equation that is not opened as a definition still shows what its left side depends on."""
        if (equation := relation_of(fact, "=", ":=")) is None or (lone := head(equation.parts[0])) is None:
            return
        defined = {each.symbol.name for each, _ in self.drafts if isinstance(each, t.Definition)}
        name, body = lone.name if self.scope.is_member(lone) else lone.whole, equation.parts[1]
        if name not in defined and (isinstance(fact, f.Defines) or not self.scope.is_declared(name)):
            known = self.scope.sources.get(name, ())
            self.scope.sources[name] = None if body.kind == "unread" or known is None else (*known, body)

    def premises(self, drafts: Sequence[Draft]) -> Premises:
        statements = [each.statement for each in drafts]
        defined = {each.symbol: each for each in statements if isinstance(each, t.Definition)}
        return Premises(
            {**probability.sources(statements), **defined},
            self.scope.opaque,
            self.conventions.forbidden,
            self.conventions.fixed,
        )

    def guesser(self, drafts: Sequence[Draft], claims: Sequence[t.Statement]) -> Guesser:
        likelihoods = Likelihoods((*(each.statement for each in drafts), *self.evidence, *claims), self.scope)
        return Guesser(self.premises(drafts), likelihoods)

    @cached_property
    def consistent(self) -> tuple[list[Draft], Forms]:
        """What is stated, less what clashes. The latest facts win, as a letter may have changed its meaning."""
        guesser = self.guesser(self.drafts, [])
        drafts = [
            each for draft in self.drafts if (each := draft if guesser.may_fit(draft.statement) else _left(draft))
        ]
        if (forms := guesser.search([each.statement for each in drafts], {}, {})) is not None:
            return drafts, forms
        kept: list[Draft] = []
        forms = {}
        for draft in reversed(drafts):
            statements = [each.statement for each in (draft, *kept)]
            found = forms if guesser.all_fit(statements[:1], forms) else guesser.search(statements, forms, {})
            if found is not None:
                kept, forms = [draft, *kept], found
            elif rest := _left(draft):
                kept = [rest, *kept]
        return kept, forms


def _left(draft: Draft) -> Draft | None:
    """Of a fact whose shapes clash. Whatever its law is, the variable is random."""
    law = draft.statement
    return Draft(t.Random(law.variable, members=law.members), draft.fact) if isinstance(law, t.Random) else None


def _is_by_own_entries(definition: t.Definition) -> bool:
    """A = (a_11 a_12; a_21 a_22) says what the shape of A is."""
    wholes = (part.whole for part in t.walk(definition.body) if isinstance(part, Subscripted))
    return isinstance(definition.body, t.Block | t.Transpose | Listed | Tuple) and definition.symbol in wholes
