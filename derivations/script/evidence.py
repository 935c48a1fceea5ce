"""Checking a script's step, and keeping what it rests on, so that later steps may rest on it in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from derivations import prove
from derivations import terms as t
from derivations.check import Outcome, check_step, condition_latex, vacuity
from derivations.check.results import StepResult, Verdict
from derivations.fixes import suggest_fix
from derivations.report.causes import code_of
from derivations.terms.budget import budget, within

from . import session
from .declaration import Context, Named, clash, mentioned, merge, needed
from .expression import Claim, aligned, free_through
from .sentences import givens_of, label


@dataclass(frozen=True)
class Evidence:
    """A claim that holds under `hypotheses` and `conditions`, as surely as its weakest step.

    It is one checked step, perhaps with the help of `lemmas`, or else follows by transitivity from `links`.
    """

    claim: Claim
    verdict: Verdict
    hypotheses: tuple[Claim, ...] = ()
    conditions: tuple[Claim, ...] = ()  # what had to be defined along the way
    lemmas: tuple["Evidence", ...] = ()
    links: tuple["Evidence", ...] = ()

    @property
    def context(self) -> Context:
        return merge(*(each.context for each in (self.claim, *self.hypotheses, *self.conditions)))


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """What rests on a wrong step is not thereby wrong: it is unknown."""
    found = set(verdicts) - {Verdict.PROVED}
    return Verdict.PROVED if not found else Verdict.TESTED if found == {Verdict.TESTED} else Verdict.UNKNOWN


def joined(claim: Claim, links: Sequence[Evidence]) -> Evidence:
    """From a = b = c, a = c follows only where b is defined too: the conditions of every link stay with it."""
    if len(links) == 1:
        return links[0]
    (claim,), hypotheses, conditions, _ = _aligned_groups(
        [claim],
        [each for link in links for each in link.hypotheses],
        [each for link in links for each in link.conditions],
        [link.claim for link in links],
    )
    whole = Evidence(claim, weakest(link.verdict for link in links), hypotheses, conditions, links=tuple(links))
    # The checker met the conditions of each link on their own.
    is_known_to_be_met = any(set(conditions) <= set(link.conditions) for link in links)
    if whole.verdict is Verdict.UNKNOWN or is_known_to_be_met or _can_be_met(whole):
        return whole
    return replace(whole, verdict=Verdict.UNKNOWN)


@lru_cache(maxsize=256)
def _can_be_met(evidence: Evidence) -> bool:
    givens = step_of(Claim(evidence.claim.statement, evidence.context), evidence.hypotheses).givens
    return vacuity(givens, tuple(each.statement for each in evidence.conditions), session.options().seed) is None


def _aligned_groups(*groups: Sequence[Claim]) -> list[tuple[Claim, ...]]:
    """Each group without its repetitions, and all with one reading of each stock symbol."""
    claims = iter(aligned(*(each for group in groups for each in group)))
    return [tuple(dict.fromkeys(islice(claims, len(group)))) for group in groups]


def pruned(evidence: Evidence) -> Evidence:
    """Without the conditions that follow from the givens and the other conditions. The longest go first."""
    kept = list(evidence.conditions)
    for condition in sorted(kept, key=lambda each: -len(repr(each))):
        others = [each for each in kept if each != condition]
        step = step_of(condition, [*evidence.hypotheses, *others])
        # A proof holds only where its sides are defined, so it may rest on the very condition that it proves.
        with within(replace(budget(), work=budget().second_look_work)):
            proof = prove.prove(step)
        if isinstance(proof, prove.Proof) and not proof.conditions:
            kept = others
    return replace(evidence, conditions=tuple(kept))


def relevant(context: Context, hypotheses: Sequence[Claim]) -> tuple[Claim, ...]:
    """The hypotheses that share a symbol with the context, or with one another. A redeclared name retires its own."""
    chosen: set[Claim] = set()
    while found := [
        each
        for each in hypotheses
        if each not in chosen and not set(each.context).isdisjoint(context) and not clash(context, each.context)
    ]:
        chosen.add(found[0])
        context = merge(context, found[0].context)
    return tuple(each for each in hypotheses if each in chosen)


def judge(claim: Claim, hypotheses: Sequence[Claim], lemmas: Sequence[Evidence] = ()) -> tuple[Outcome, Evidence]:
    """The step on its own first, so that it carries the conditions of its lemmas only when it needs them."""
    strength = weakest(lemma.verdict for lemma in lemmas)
    if lemmas and strength is Verdict.PROVED and not _carried(lemmas, hypotheses):
        # These lemmas cost the result nothing, and failing without them can take long.
        outcome, evidence = _check(claim, hypotheses, lemmas, search=False)
        if outcome.verdict is Verdict.PROVED:
            return outcome, evidence
    outcome, evidence = _check(claim, hypotheses, (), search=not lemmas)
    if outcome.verdict is Verdict.PROVED or not lemmas:
        return outcome, evidence
    if strength is not Verdict.UNKNOWN:
        outcome, evidence = _check(claim, hypotheses, lemmas, search=True)
        if outcome.verdict is Verdict.PROVED and strength is Verdict.TESTED:
            reason = "follows from an earlier step that is only tested"
            return replace(outcome, verdict=strength, reason=reason), replace(evidence, verdict=strength)
        if outcome.verdict is not Verdict.UNKNOWN:
            return outcome, evidence
    alone, unaided = _check(claim, [*hypotheses, *_carried(lemmas, hypotheses)], (), search=True)
    if alone.verdict.is_wrong:
        return alone, unaided
    reason = "it rests on an earlier step that is not proved" if strength is Verdict.UNKNOWN else outcome.reason
    return Outcome(Verdict.UNKNOWN, reason), replace(evidence, verdict=Verdict.UNKNOWN)


def _carried(lemmas: Sequence[Evidence], hypotheses: Sequence[Claim]) -> list[Claim]:
    needs = dict.fromkeys(each for lemma in lemmas for each in (*lemma.hypotheses, *lemma.conditions))
    return [each for each in needs if each not in hypotheses]


def step_of(claim: Claim, hypotheses: Sequence[Claim]) -> t.Step:
    context = merge(claim.context, *(each.context for each in hypotheses))
    stated = (t.Given(each.statement, label(each.statement)) for each in hypotheses)
    return t.Step(claim.statement, (*givens_of(context), *stated))


def _check(
    claim: Claim, hypotheses: Sequence[Claim], lemmas: Sequence[Evidence], search: bool
) -> tuple[Outcome, Evidence]:
    # A law is no given about a term: only a declaration makes something random.
    shown = [_generalised(lemma) for lemma in lemmas if not isinstance(lemma.claim.statement, t.Distributed)]
    behind = [each for lemma in lemmas for each in (lemma.claim, *lemma.hypotheses, *lemma.conditions)]
    (claim,), hypotheses, carried, facts, sources = _aligned_groups(
        [claim], hypotheses, _carried(lemmas, hypotheses), shown, behind
    )
    context = merge(claim.context, *(each.context for each in sources))
    assumed = relevant(context, hypotheses)
    context = merge(context, *(each.context for each in assumed))
    step = step_of(Claim(claim.statement, context), [*assumed, *carried, *facts])
    outcome = check_step(step, session.options(), search=search)
    own = (Claim(each, needed(context, each)) for each in outcome.conditions)
    conditions = tuple(dict.fromkeys((*carried, *own)))
    if outcome.verdict.is_wrong and (fix := suggest_fix(step, session.options())):
        outcome = replace(outcome, reason=f"{outcome.reason}; did you mean `{t.latex(fix.rhs)}`?")
    outcome = replace(outcome, conditions=tuple(each.statement for each in conditions))
    return outcome, Evidence(claim, outcome.verdict, assumed, conditions, tuple(lemmas))


def _generalised(lemma: Evidence) -> Claim:
    """What was shown for a free index, of which nothing was assumed, holds for each of its values."""
    statement, context = lemma.claim.statement, lemma.context
    constraints = [each.statement for each in (*lemma.hypotheses, *lemma.conditions)]
    constraints += [each for declaration in context for each in declaration.statements]
    fixed: set[Named] = {symbol for each in constraints for symbol in free_through(each, context)}
    fixed.update(name for each in mentioned(statement) if isinstance(each, t.Symbol) for name in mentioned(each)[1:])
    indices = {each.symbols[0] for each in context if each.is_index}
    free = tuple(symbol for symbol in t.free_symbols(statement) if symbol in indices and symbol not in fixed)
    return Claim(t.ForAll(free, statement) if free else statement, context)


def step_result(statement: t.Statement, outcome: Outcome, derivation: str | None, expected: bool = False) -> StepResult:
    lhs, sign, rhs = t.latex_sides(statement)
    place = session.caller()
    return StepResult(
        place.file,
        place.line,
        place.column,
        sign,
        lhs,
        rhs,
        outcome.verdict,
        outcome.reason,
        tuple(dict.fromkeys(given.label for given in outcome.uses)),
        tuple(map(condition_latex, outcome.conditions)),
        outcome.counterexample,
        derivation=derivation,
        expected=expected,
        code=code_of(outcome),
        confirmed=outcome.confirmed if outcome.verdict is Verdict.PROVED else None,
    )
