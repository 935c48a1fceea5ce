"""A draft of a claim and the shapes that were found for it, as a reading."""

from collections.abc import Sequence

from derivations import terms as t

from ..formula import Syntax, Unread
from . import customs, probability, sequences
from .dependence import dependence
from .drafting.reader import Reader
from .fitting import Fit
from .names import names
from .premises import Premise, connected, definitions, is_value, sample_sizes, without_own_moments
from .reading import Guess, Guessed, Reading, Unused
from .setting import OBSTACLES, Setting
from .shapes.finishing import Finisher
from .shapes.relaxing import MATRIX_FUNCTIONS


def is_well_formed(claim: t.Statement) -> bool:
    try:
        t.require_well_formed(claim)
    except t.IllFormed:
        return False
    return True


class Assembler:
    def __init__(
        self, setting: Setting, reader: Reader, fit: Fit, syntax: Syntax, strict: bool = False, unrolls: bool = True
    ) -> None:
        self.setting, self.scope, self.reader, self.fit, self.syntax = setting, setting.scope, reader, fit, syntax
        self.finish = Finisher(fit.inference, setting.taken | set(names(syntax)), self.scope.counts, strict)
        self.unrolls, self.loses_start = unrolls, False
        self.dropped = dict(setting.dropped)
        self._recast: tuple[list[Premise], list[t.Symbol], list[Premise]] | None = None
        self.guesses = {**setting.guesses, **reader.guesses}

    def reading(self, draft: t.Statement) -> Reading:
        premises = self._premises()
        claim = self.finish(draft)
        claim = claim.statement if isinstance(claim, t.ForAll) else claim
        is_well_formed(claim)  # the checker names a clash, but a shape that has no rule makes the claim unread
        inference = self.fit.inference
        drafts = {
            self.finish(each): each
            for each in inference.forms
            if isinstance(each, t.Symbol) and each not in inference.elements
        }
        claim, premises, unsaid = self._in_time(claim, premises, drafts)
        written, stated = claim, premises
        claim, premises = probability.completed(claim, premises, unsaid)
        supposed = self._supposed(claim, connected(claim, premises, probability.joints_in), unsaid)
        claim, premises = probability.finished(self.reader, claim, premises + supposed)
        self._recast = (stated, unsaid, supposed) if claim != written else None
        premises = connected(claim, premises, probability.joints_in)
        if isinstance(claim, t.Proportional) and not definitions(premises).keys().isdisjoint(claim.variables):
            raise Unread("it is not clear what varies in this proportion")
        self.guesses.update(self.reader.guesses)
        mentioned = {
            each: None for tree in (claim, *(each.statement for each in premises)) for each in t.free_symbols(tree)
        }
        introduced = probability.introduced(claim, premises)
        self._guess_shapes(claim, [each for each in unsaid if each in mentioned], mentioned, drafts)
        for guess in [each for each in self.guesses if each.kind is Guessed.SHAPE and each.name in introduced]:
            del self.guesses[guess]
        sizes = (each for each in self.finish.invented.values() if isinstance(each, t.Symbol) and each in mentioned)
        self._guess(Guessed.SIZE, [each for each in sizes if each.name not in introduced])
        used = {premise.fact for premise in premises}
        conventions = [
            self.finish.conventions(each) for each in (draft, *(each for each, fact in self.fit.drafts if fact in used))
        ]
        return Reading(
            t.Step(claim, tuple(t.Given(each.statement) for each in premises)),
            {t.Given(statement): fact for statement, fact in premises if fact},
            tuple(self.guesses),
            self._unused({each.name for each in mentioned}),
            tuple(
                dict.fromkeys((*self.reader.conventions, *(each for found in conventions for each in found.values())))
            ),
            stray=self._stray(claim),
        )

    def recast(self, reader: Reader, edited: t.Statement) -> t.Statement:
        """An edit of the claim, with its probabilities put as those of the claim were."""
        if self._recast is None:
            return edited
        stated, unsaid, supposed = self._recast
        claim, premises = probability.completed(edited, stated, unsaid)
        return probability.finished(reader, claim, premises + supposed)[0]

    def _premises(self) -> list[Premise]:
        for each in self.setting.drafts:
            if each not in self.fit.drafts:
                self.dropped[each.fact] = "its shapes do not fit those of later formulas"
        premises = []
        for draft, fact in self.fit.drafts:
            try:
                t.require_well_formed(statement := self.finish(draft))
                premises.append(Premise(sequences.confined(statement), fact))
            except OBSTACLES as problem:
                self.dropped[fact] = str(problem)
        return without_own_moments(premises)

    def _in_time(
        self, claim: t.Statement, premises: list[Premise], drafts: dict[t.Symbol, t.Symbol]
    ) -> tuple[t.Statement, list[Premise], list[t.Symbol]]:
        """With a symbol for each member of a sequence, if few are needed. Also the symbols that nothing declares."""
        if isinstance(claim, t.Proportional):  # what is varied is not also defined
            premises = [each for each in premises if getattr(each.statement, "symbol", None) not in claim.variables]
        bearing = connected(claim, premises, probability.joints_in)
        rest = [each for each in premises if each not in bearing]  # one may yet bear on a density
        few = sequences.unrolled(claim, bearing) if self.unrolls else sequences.Unrolled(claim, bearing, {})
        claim, premises, families, self.loses_start = few.claim, [*few.premises, *rest], few.families, few.loses_start
        if few.loses_others:
            self._guess(Guessed.SIZE, list(families.values())[:1])
        sources = self.scope.sources
        sources.update(
            {member.name: sources[family.name] for member, family in families.items() if family.name in sources}
        )
        members = [each for each, family in families.items() if family in drafts and each not in definitions(premises)]
        symbols = (each for tree in (claim, *(each.statement for each in premises)) for each in t.free_symbols(tree))
        return (
            claim,
            premises,
            [*drafts, *members, *dict.fromkeys(each for each in symbols if each.name in self.scope.opaque)],
        )

    def _supposed(self, claim: t.Statement, premises: list[Premise], unsaid: list[t.Symbol]) -> list[Premise]:
        """What the step means nothing without: that a name varies, or is random."""
        varying = dependence(claim, premises, unsaid, self.scope)
        found = [Premise(each) for each in varying.definitions]
        named = [guess.name for guess in self.guesses if guess.kind is Guessed.RANDOM]
        random, constants = probability.taken_as_random(claim, premises + found, named, self.scope)
        self._guess(Guessed.FUNCTION, [each.symbol for each in varying.definitions])
        self._guess(Guessed.RANDOM, [symbol for each in random if (symbol := t.base_symbol(each.variable))])
        self._guess(Guessed.CONSTANT, [*varying.constants, *constants])
        squares = (each for tree in (claim, *(each.statement for each in premises)) for each in t.free_symbols(tree))
        positive = [
            t.Relation(">", each, t.ZERO)
            for each in squares
            if each.name.removesuffix("^2") in self.scope.squares
            and each not in definitions(premises)
            and not each.parameters
        ]
        return found + [Premise(each) for each in (*random, *positive, *sample_sizes(claim, premises))]

    def _guess(self, kind: Guessed, symbols: Sequence[t.Symbol]) -> None:
        self.guesses.update({Guess(kind, each.name): None for each in symbols if each.name not in self.scope.opaque})

    def _guess_shapes(
        self,
        claim: t.Statement,
        unsaid: list[t.Symbol],
        mentioned: dict[t.Symbol, None],
        drafts: dict[t.Symbol, t.Symbol],
    ) -> None:
        for symbol in mentioned:
            if opaque := self.scope.opaque.get(symbol.name):
                self.guesses[Guess(Guessed.OPAQUE, opaque.written, cause=opaque.cause)] = None
            elif symbol.name in MATRIX_FUNCTIONS.values():
                self.guesses[
                    Guess(
                        Guessed.OPAQUE,
                        symbol.name.replace("#1", r"\cdot"),
                        cause="this function of a matrix is not read",
                    )
                ] = None
        plain = sorted(
            (each for each in unsaid if each.name not in self.scope.opaque), key=lambda each: len(each.parameters)
        )
        nouns = {each: getattr(self.scope.entity_of(drafts.get(each, each)), "noun", None) for each in plain}
        for symbol in plain:
            if isinstance(symbol.domain, t.Shape) and nouns[symbol] != "scalar":
                self.guesses[Guess(Guessed.SHAPE, symbol.name, symbol.domain)] = None
        self._guess(
            Guessed.FUNCTION,
            [each for each in plain if len(each.parameters) > (drafts.get(each, each).subscripts or 0)],
        )
        scalars = [
            each for each in plain if each.domain == t.SCALAR and not nouns[each] and each in t.free_symbols(claim)
        ]
        self._guess(
            Guessed.SCALAR, [each for each in scalars if drafts.get(each) in self.fit.turned or _is_array_name(each)]
        )
        self.commuting = [drafts[each] for each in _may_not_commute(claim, scalars, self.guesses) if each in drafts]
        self._guess(Guessed.COMMUTING, self.commuting)
        for form in self.fit.inference.forms if self.commuting else ():
            opaque = self.scope.opaque.get(getattr(form, "name", ""))
            if isinstance(form, t.Symbol) and opaque and opaque.like in customs.MATRICES:
                self.commuting.append(form)

    def _unused(self, mentioned: set[str]) -> tuple[Unused, ...]:
        related = mentioned.union(names(self.syntax))
        bears = (fact for fact in self.dropped if any(related.intersection(names(tree)) for tree in fact.trees()))
        return tuple(Unused(fact, self.dropped[fact]) for fact in bears)

    def _stray(self, claim: t.Statement) -> tuple[str, ...]:
        if not isinstance(claim, t.Relation):
            return ()
        summed = {part.index.name for part in t.walk(claim) if isinstance(part, t.Sum | t.Product)}
        left, right = (
            {each.name for each in t.free_symbols(side) if not each.parameters} for side in (claim.lhs, claim.rhs)
        )
        return tuple(sorted((summed & (left ^ right)) - self.scope.values.keys()))


def _is_array_name(symbol: t.Symbol) -> bool:
    is_matrix = (
        customs.letter_of(symbol.name) in customs.SQUARE_MATRICES and len(symbol.parameters) < 2 and is_value(symbol)
    )
    return is_matrix or customs.is_bold(symbol.name)


def _may_not_commute(claim: t.Statement, scalars: list[t.Symbol], guesses: dict[Guess, None]) -> list[t.Symbol]:
    """Undeclared capitals that are taken for scalars, among arrays or beside one another."""
    random = {guess.name for guess in guesses if guess.kind is Guessed.RANDOM}
    letters = [
        each
        for each in scalars
        if each.name.startswith(customs.MATRICES) and not each.parameters and each.name not in random
    ]
    if any(isinstance(each.domain, t.Shape) and each.domain != t.SCALAR for each in t.free_symbols(claim)):
        return letters
    return letters if len(letters) > 1 and not any(isinstance(part, t.Moment) for part in t.walk(claim)) else []
