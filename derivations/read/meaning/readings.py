"""A claim and the facts around it, as steps: one for each plausible reading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import combinations

from derivations import terms as t

from ..formula import Syntax, Unread
from . import statements
from .declarations import Declarer
from .expressions import new_reader
from .guessing import attempt, infer, sources_in
from .inference import Inference
from .legacy import ANY_SIZE, Fact, Reading
from .names import as_written, is_bold, names
from .reader import Reader
from .resolving import Resolver
from .scope import Scope
from .selection import connected, implied, require_meaningful, without_randomness
from .sketches import sketcher
from .usage import Usage, Use, uses

MOST_READINGS = 8
ROW_GRADIENTS = "with each gradient as a row (numerator layout)"
_DENOMINATOR = "with one column of the Jacobian for each output (denominator layout)"
Draft = tuple[t.Statement, Fact]


def readings(claim: Syntax, facts: tuple[Fact, ...]) -> list[Reading]:
    """The likeliest reading first. Raises `Unread` if there is none."""
    return list(each_reading(claim, facts))


def each_reading(claim: Syntax, facts: tuple[Fact, ...]) -> Iterator[Reading]:
    setting = _setting(facts, _news(claim, facts))
    ambiguities: list[str] = []
    problem, count = None, 0
    for other_way in _choices(ambiguities):
        reader = new_reader(setting.scope, "claim", other_way)
        try:
            reading = setting.read(reader, claim)
        except Unread as unread:
            problem = problem or unread
        except RecursionError:
            problem = problem or Unread("a name is defined in terms of itself")
        except (t.Unsupported, t.IllFormed) as obstacle:
            problem = problem or Unread(str(obstacle))
        else:
            count += 1
            note = ", and ".join(reader.ambiguities[at] for at in sorted(other_way) if at < len(reader.ambiguities))
            yield replace(reading, note=note)
            yield from _other_layouts(reading)
        if not other_way:
            ambiguities += reader.ambiguities
    if problem and not count:
        raise problem if problem.end else Unread(problem.cause, claim.start, claim.end)


def is_well_formed(claim: t.Statement) -> bool:
    try:
        t.require_well_formed(claim)
    except t.IllFormed:
        return False
    return True


def _demoted(claim: t.Statement, unsaid: Sequence[t.Symbol], scope: Scope) -> tuple[str, ...]:
    turned = {t.base_symbol(part.argument) for part in t.walk(claim) if isinstance(part, t.Transpose)}
    scalars = (
        each.name
        for each in unsaid
        if (each in turned or is_bold(as_written(each.name).partition("(")[0])) and each.domain == t.SCALAR
    )
    return tuple(name for name in scalars if scope.kinds.get(name) != "scalar")


def _choices(ambiguities: list[str]) -> Iterator[frozenset[int]]:
    """The usual reading, then each kind of ambiguity turned throughout, then each one alone."""
    yield frozenset()
    kinds = (frozenset(at for at, each in enumerate(ambiguities) if each == kind) for kind in ambiguities)
    few = (frozenset(chosen) for size in (1, 2) for chosen in combinations(range(min(len(ambiguities), 8)), size))
    yield from list(dict.fromkeys((*kinds, *few)))[: MOST_READINGS - 1]


def _other_layouts(reading: Reading) -> Iterator[Reading]:
    claim = reading.step.claim
    for note in (_DENOMINATOR, ROW_GRADIENTS) if any(isinstance(each, t.Derivative) for each in t.walk(claim)) else ():
        try:
            other = _turned(claim, of_scalars=note == ROW_GRADIENTS)
        except (t.IllFormed, t.Unsupported):
            return
        if other != claim and isinstance(other, t.Statement):
            yield replace(reading, step=t.Step(other, reading.step.givens), note=note, sketcher=None)


def _turned(tree: t.Node, of_scalars: bool) -> t.Node:
    if isinstance(tree, t.Derivative) and not isinstance(tree.body, t.Derivative):
        of, by = t.shape_of(tree.body), t.shape_of(tree.variable)
        if of.is_scalar == of_scalars and by.is_column and not by.is_scalar:
            return t.Transpose(tree)
    return t.map_children(tree, partial(_turned, of_scalars=of_scalars))


@lru_cache(maxsize=64)
def _uses_in(facts: tuple[Fact, ...]) -> tuple[Use, ...]:
    trees = (tree for fact in facts for tree in (*fact.subjects, fact.mean, fact.covariance) if tree)
    return tuple(dict.fromkeys(use for tree in trees for use in uses(tree)))


def _news(claim: Syntax, facts: tuple[Fact, ...]) -> tuple[Use, ...]:
    known = set(_uses_in(facts))
    return tuple(use for use in uses(claim) if use not in known)


@lru_cache(maxsize=64)
def _setting(facts: tuple[Fact, ...], news: tuple[Use, ...]) -> "_Setting":
    return _Setting(facts, Usage((*_uses_in(facts), *news)))


class _Setting:
    """The facts as drafts. It serves every claim that uses names in the same way, as the edits of a claim mostly do."""

    def __init__(self, facts: Sequence[Fact], usage: Usage) -> None:
        declarer = Declarer(facts, usage)
        self.scope = declarer.scope
        self.dropped = declarer.dropped
        self.drafts: list[Draft] = []
        for number, fact in enumerate(facts):
            if fact not in declarer.absorbed and fact not in self.dropped:
                self._draft(fact, number, declarer)
        for name, joint in self.scope.joints.items():
            if joint.symbol.name not in self.scope.declared:
                said = Fact("mass", (), f"`{name}` is taken as one joint mass function")
                self.drafts.append((t.MassFunction(joint.symbol, tuple(range(len(joint.variables)))), said))
        self._taken = {name for fact in facts for tree in fact.subjects for name in names(tree)}
        self._alone = attempt([draft for draft, _ in self.drafts], sources_in([draft for draft, _ in self.drafts]), {})
        self._finished: tuple[t.Given, ...] | None = None

    def _draft(self, fact: Fact, number: int, declarer: Declarer) -> None:
        reader = new_reader(self.scope, str(number))
        try:
            if fact.role != "evidence":
                self.drafts += [(draft, fact) for draft in list(statements.givens(reader, fact, declarer))]
            elif fact.subjects[0].kind == "relation":
                self.drafts.append((statements.claim(reader, fact.subjects[0]), fact))
            else:
                self.drafts.append((t.Independent((reader.term(fact.subjects[0]),)), fact))
        except (Unread, t.Unsupported, t.IllFormed, RecursionError) as problem:
            if fact.role != "evidence":
                self.dropped[fact] = str(problem)
            if fact.role == "hypothesis" and (law := fact.subjects[0].bare).is_a("relation", "~"):
                # Whatever its law is, the variable is random.
                self._draft(Fact("random", law.parts[:1], fact.label), number, declarer)

    def read(self, reader: Reader, syntax: Syntax) -> Reading:
        draft = statements.claim(reader, syntax)
        dropped = dict(self.dropped)
        if inference := self._without_guesses(draft):
            resolver = Resolver(inference, self._taken, self.scope.counts)
            givens = self._finished or self._givens(self.drafts, resolver, dropped)
            if not resolver.invented and len(dropped) == len(self.dropped):
                self._finished = givens
        else:
            inference, drafts = self._with_guesses(draft, dropped)
            resolver = Resolver(inference, self._taken | set(names(syntax)), self.scope.counts)
            givens = self._givens(drafts, resolver, dropped)
        claim = resolver(draft)
        fits = is_well_formed(claim)  # the checker names a clash, but a shape that has no rule makes the claim unread
        guessed = {resolver(symbol): symbol for symbol in inference.met if symbol not in inference.elements}
        if isinstance(claim, t.Proportional):  # what is varied is not also defined
            givens = tuple(each for each in givens if getattr(each.statement, "symbol", None) not in claim.variables)
        for given in without_randomness(givens, guessed):
            givens = tuple(each for each in givens if each != given)
            dropped.update(
                {fact: "nothing in its moment is random" for _, fact in self.drafts if fact.label == given.label}
            )
        step = t.Step(claim, connected(claim, givens + implied(claim, givens, guessed)))
        mentioned = {each for part in (claim, *step.givens) for each in t.free_symbols(part)}
        stated = {name for name, kind in self.scope.kinds.items() if kind == "scalar"}
        unsaid = sorted((each for each in guessed if each in mentioned), key=lambda each: len(each.parameters))
        opaque = tuple(
            as_written(each.name) for each in unsaid if len(each.parameters) > (guessed[each].subscripts or 0)
        )
        require_meaningful(step, unsaid)
        inferred = {
            as_written(each.name): t.describe_shape(each.domain)
            for each in unsaid
            if isinstance(each.domain, t.Shape) and not (each.name in stated and each.domain.is_scalar)
        }
        inferred |= {
            each.name: ANY_SIZE
            for each in resolver.invented.values()
            if each in mentioned and isinstance(each, t.Symbol)
        }
        related = {each.name for each in mentioned} | set(names(syntax))
        lost = tuple(
            (fact, why)
            for fact, why in dropped.items()
            if any(related.intersection(names(each)) for each in fact.subjects)
        )
        # Shapes that were guessed from an ill-formed claim may be wrong for its edits.
        quick = partial(sketcher, syntax, reader, resolver, fits) if fits or not inferred else None
        return Reading(step, "", inferred, opaque, lost, self._stray(claim), quick, _demoted(claim, unsaid, self.scope))

    def _without_guesses(self, claim: t.Statement) -> Inference | None:
        """With every shape declared, a clash is the author's, and is left for the checker to name."""
        if self._alone is None or self._alone.met.keys() - self._alone.elements.keys():
            return None
        inference = self._alone.fork()
        inference.lenient = True
        inference.statement(claim)
        return None if inference.met.keys() - inference.elements.keys() else inference

    def _fitted(self, drafts: list[Draft], *more: t.Statement) -> Inference | None:
        return infer([*(draft for draft, _ in drafts), *more], self.scope)

    @cached_property
    def _consistent(self) -> tuple[list[Draft], Inference | None]:
        """What is stated, less what clashes. The latest facts win, as a letter may have changed its meaning."""
        stated = [each for each in self.drafts if each[1].role != "evidence" or each[1].word == "firm"]
        if alone := self._fitted(stated):
            return stated, alone
        kept: list[Draft] = []
        for each in reversed(stated):
            if fitted := self._fitted([each, *kept]):
                kept, alone = [each, *kept], fitted
        return kept, alone

    def _with_guesses(self, claim: t.Statement, dropped: dict[Fact, str]) -> tuple[Inference, list[Draft]]:
        if inference := self._fitted(self.drafts, claim):
            return inference, self.drafts
        stated, alone = self._consistent
        for each in self.drafts:
            if each not in stated and each[1].role != "evidence":
                dropped[each[1]] = "its shapes do not fit those of later formulas"
        if len(stated) < len(self.drafts) and (inference := self._fitted(stated, claim)):
            return inference, stated
        for each in self.drafts:  # the clash is then named in the sizes that the rest of the document gives
            if each not in stated and each[1].role == "evidence" and (fitted := self._fitted([*stated, each])):
                stated, alone = [*stated, each], fitted
        every = [*(draft for draft, _ in stated), claim]
        inference = attempt(every, sources_in(every), alone.kinds if alone else {}, lenient=True)
        if inference is None or any(
            each not in inference.kinds and each not in inference.elements for each in inference.met
        ):
            raise Unread("no shapes of the undeclared symbols make this formula fit")
        return inference, stated

    @staticmethod
    def _givens(drafts: Sequence[Draft], resolver: Resolver, dropped: dict[Fact, str]) -> tuple[t.Given, ...]:
        givens = []
        for draft, fact in drafts:
            if fact.role != "evidence":
                try:
                    t.require_well_formed(statement := resolver(draft))
                    givens.append(t.Given(statement, fact.label))
                except (Unread, t.IllFormed, t.Unsupported) as problem:
                    dropped[fact] = str(problem)
        return tuple(givens)

    def _stray(self, claim: t.Statement) -> tuple[str, ...]:
        if not isinstance(claim, t.Relation):
            return ()
        summed = {part.index.name for part in t.walk(claim) if isinstance(part, t.Sum | t.Product)}
        left, right = (
            {each.name for each in t.free_symbols(side) if not each.parameters} for side in (claim.lhs, claim.rhs)
        )
        return tuple(sorted((summed & (left ^ right)) - self.scope.values.keys()))
