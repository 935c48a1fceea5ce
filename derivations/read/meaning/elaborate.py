"""A claim and the facts around it, as steps: one for each plausible reading."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from derivations import terms as t

from ..formula import Syntax, Unread, joined
from . import capturing, expansions, repeats, variants
from .assembling import Assembler, is_well_formed
from .bearing import bearing
from .drafting.claims import claim as drafted
from .drafting.reader import Choice, Reader
from .facts import Fact, HasSign, IsA
from .fitting import Fit, fits
from .reading import Claim, Convention, Conventions, Guess, Guessed, Reading
from .setting import OBSTACLES, Setting, setting_for
from .shapes.inference import Form
from .sketches import sketcher
from .suppositions import suppositions
from .tidying import Tidier, may_be_raised, numbered, plain, raised_letters

MOST_CHOICES = 8  # ways in which the ambiguities of one formula are turned
_UNSET = Conventions()


def elaborate(claim: Claim, facts: tuple[Fact, ...], conventions: Conventions = _UNSET) -> Iterator[Reading]:
    """The likeliest reading first, and each only when it is asked for. Raises `Unread` if there is none."""
    if claim.sign in ("<", ">", "!=") and any(map(_has_supremum, (claim.left, claim.right))):
        raise Unread("a supremum is read as a maximum, which is too strong for a strict bound")
    claim = replace(claim, left=claim.in_unknowns(claim.left), right=claim.in_unknowns(claim.right))
    claim = expansions.truncated(capturing.opened(claim, facts))
    problems: list[Unread] = []
    steps: set[t.Step] = set()
    for reading in _readings(claim, bearing((claim.left, claim.right), facts), conventions, problems):
        if reading.step not in steps:
            steps.add(reading.step)
            yield reading
    if not steps:
        problem = problems[0] if problems else Unread("the shapes of the sides do not fit")
        raise problem if problem.end else Unread(problem.cause, claim.left.start, claim.right.end)


def _has_supremum(side: Syntax) -> bool:
    return any(part.is_a("operator", "sup", "inf") for part in side.walk())


def _readings(
    claim: Claim, facts: tuple[Fact, ...], conventions: Conventions, problems: list[Unread]
) -> Iterator[Reading]:
    usual = _Elaboration(claim, facts, conventions, problems)
    first = None
    for reading in usual.readings():
        first = first or reading
        yield reading
    scope = usual.setting.scope
    for more, guesses in suppositions(scope, usual.relation, first):
        yield from _Elaboration(claim, (*facts, *more), conventions, problems, supposed=more).readings(guesses)
    if length := repeats.likely_length(claim.left, claim.right):
        counts = (IsA(length, "integer"), HasSign(length, ">"))
        sized = _Elaboration(claim, (*facts, *counts), conventions, problems, supposed=counts, length=length)
        yield from sized.readings(
            (Guess(Guessed.MEANING, length.text, cause="the length of what is written with dots"),)
        )
    is_plain = (
        first and is_well_formed(first.step.claim) and not first.conventions and not first.guessed(Guessed.SCALAR)
    )
    if not is_plain and (raised := may_be_raised(scope, usual.relation)):
        others = _Elaboration(claim, facts, conventions, problems, raised=raised).readings()
        yield from (replace(each, choices=(*each.choices, "with a superscript as an index")) for each in others)
    rows = Convention.ROW_VECTORS
    if (
        first
        and not is_well_formed(first.step.claim)
        and scope.has_vectors
        and rows not in conventions.forbidden | conventions.fixed
    ):
        turned = _Elaboration(claim, facts, replace(conventions, fixed=conventions.fixed | {rows}), problems).readings()
        yield from (each for each in turned if is_well_formed(each.step.claim))


class _Elaboration:
    def __init__(
        self,
        claim: Claim,
        facts: tuple[Fact, ...],
        conventions: Conventions,
        problems: list[Unread],
        raised: frozenset[tuple[str, str]] = frozenset(),
        supposed: tuple[Fact, ...] = (),
        length: Syntax | None = None,
    ) -> None:
        self.problems = problems
        relation = joined("relation", (claim.left, claim.right), claim.sign)
        plainer = tuple(plain(fact, facts) for fact in facts)
        scope = setting_for(plainer, [claim.left, claim.right], conventions).scope
        labels = frozenset(each for each in numbered(relation) if not scope.is_declared(each[0]))
        self.tidy = Tidier(scope, raised | raised_letters(scope) | labels, length)
        self.relation = self.tidy(relation)
        self.claim = replace(claim, opening=claim.opening and self.tidy(claim.opening))
        self.originals = {
            self.tidy.fact(new): old for new, old in zip(plainer, facts, strict=True) if old not in supposed
        }
        self.setting: Setting = setting_for(tuple(map(self.tidy.fact, plainer)), self.relation.parts, conventions)

    def readings(self, guesses: tuple[Guess, ...] = ()) -> Iterator[Reading]:
        ambiguities: list[Choice] = []
        for other_way in _choices(ambiguities):
            reader = self.setting.reader("claim")
            reader.other_way = other_way
            try:
                for reading in self._read(reader):
                    yield from self._variants(self._as_asked(reading, reader, guesses))
            except RecursionError:
                self.problems.append(Unread("a name is defined in terms of itself"))
            except OBSTACLES as problem:
                self.problems.append(problem if isinstance(problem, Unread) else Unread(str(problem)))
            ambiguities += () if other_way else reader.ambiguities

    def _read(self, reader: Reader) -> Iterator[Reading]:
        draft = drafted(reader, self.relation, self.claim.opening)
        for fit in fits(self.setting, draft, {}):
            assembler = Assembler(self.setting, reader, fit, self.relation)
            reading = self._assembled(assembler, draft)
            is_guessed = any(guess.shape != t.SCALAR for guess in reading.guessed(Guessed.SHAPE))
            if not is_guessed and self._is_relaxed(assembler, draft):
                yield self._assembled(Assembler(self.setting, reader, fit, self.relation, strict=True), draft)
                has_ones = any(isinstance(each, t.Ones) for each in t.walk(draft))
                if has_ones and Convention.BROADCASTING in reading.conventions:
                    continue  # an author who writes out a vector of ones does not leave it out beside that
            yield reading
            if assembler.loses_start:
                yield self._assembled(Assembler(self.setting, reader, fit, self.relation, unrolls=False), draft)

    def _assembled(self, assembler: Assembler, draft: t.Statement) -> Reading:
        reading = assembler.reading(draft)
        general = partial(self._general, assembler.reader, draft, assembler.commuting) if assembler.commuting else None
        # Shapes that were guessed from an ill-formed claim may be wrong for its edits.
        is_settled = assembler.fit.is_clean or not reading.guessed(Guessed.SHAPE)
        quick = partial(sketcher, self.claim, self.tidy, assembler, reading.step) if is_settled else None
        return replace(reading, general=general, sketcher=quick)

    def _is_relaxed(self, assembler: Assembler, draft: t.Statement) -> bool:
        """Whether the core notation would call the claim ill-formed, which stands unless the convention proves it."""
        found = assembler.finish.conventions(draft).items()
        is_core = (
            isinstance(part, t.Add | t.Div | t.Pow | t.Inverse) and each not in self.setting.conventions.fixed
            for part, each in found
        )
        return any(is_core)

    def _general(self, reader: Reader, draft: t.Statement, letters: list[t.Symbol]) -> t.Step | None:
        try:
            fit: Fit = next(fits(self.setting, draft, dict.fromkeys(letters, Form.SQUARE)))
            is_plain = fit.is_clean and fit.drafts == self.setting.drafts
            reading = Assembler(self.setting, reader, fit, self.relation).reading(draft)
        except OBSTACLES:
            return None
        return reading.step if is_plain and not reading.conventions else None

    def _as_asked(self, reading: Reading, reader: Reader, guesses: tuple[Guess, ...]) -> Reading:
        """In the facts as they were passed, and with the choices that were made."""
        turned = (reader.ambiguities[at] for at in sorted(reader.other_way) if at < len(reader.ambiguities))
        rows = self.setting.conventions.fixed & {Convention.ROW_VECTORS} if self.setting.scope.has_vectors else ()
        return replace(
            reading,
            sources={given: self.originals[fact] for given, fact in reading.sources.items() if fact in self.originals},
            unused=tuple(
                replace(each, fact=self.originals[each.fact]) for each in reading.unused if each.fact in self.originals
            ),
            guesses=(*guesses, *reading.guesses),
            conventions=(*rows, *reading.conventions),
            choices=tuple(dict.fromkeys(each for each in turned if not isinstance(each, Convention))),
        )

    def _variants(self, reading: Reading) -> Iterator[Reading]:
        claim = self.claim
        if not is_well_formed(reading.step.claim):
            yield from variants.layouts(reading, self.setting.conventions) if claim.sign != "approx" else ()
            return
        if not expansions.is_carried(reading.step.claim) and claim.sign != "approx":
            yield from filter(None, [expansions.to_order(reading)])
        if claim.sign != "approx":
            yield from variants.layouts(variants.indefinite(reading), self.setting.conventions)
        if claim.sign != "approx" and claim.order is None:
            yield from filter(None, (variants.rounded(reading, claim), expansions.to_order(reading)))
        elif found := expansions.approximation(reading, claim):
            yield found
        elif claim.sign == "approx":
            raise Unread("an approximation is checked only between numbers, or as an expansion")


def _choices(ambiguities: list[Choice]) -> Iterator[frozenset[int]]:
    """The usual reading, then each kind of ambiguity turned throughout, then each one alone."""
    yield frozenset()
    kinds = (frozenset(at for at, each in enumerate(ambiguities) if each == kind) for kind in ambiguities)
    few = (frozenset(chosen) for size in (1, 2) for chosen in combinations(range(min(len(ambiguities), 8)), size))
    yield from list(dict.fromkeys((*kinds, *few)))[: MOST_CHOICES - 1]
