"""Holds the prover and the evaluator against each other. No step is proved or refuted by an engine but through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from derivations import prove, refute
from derivations import terms as t
from derivations.terms.budget import budget, within

from .outcome import INTERNAL_ERROR, Cause, Outcome, condition_latex, undecided
from .results import Counterexample, Options, Verdict

_SHARE_BEFORE_A_PROOF = 3  # what divides the work of the search that only cross-checks an inequality
_CAUSES = {
    prove.Obstacle.NOT_SHOWN: Cause.NO_PROOF,
    prove.Obstacle.NO_RULE: Cause.NO_RULE,
    prove.Obstacle.LIMIT: Cause.LIMIT,
}


def check_step(step: t.Step, options: Options = Options(), *, search: bool = True, hasty: bool = False) -> Outcome:  # noqa: B008
    """The verdict, taking the givens as complete.

    Without `search`, only a proof is looked for. A `hasty` counterexample is neither shrunk nor held against the
    prover, so it is not to be reported.
    """
    try:
        with within(options.budget), t.deadline(options.timeout):
            return _ill_formed(step) or _decide(step, options.seed, search, hasty or not search)
    except t.LimitReached as limit:
        return undecided(Cause.LIMIT, str(limit))
    except (t.Unsupported, t.IllFormed) as obstacle:
        # The claim as written was well formed, so a clash that shows only now may lie in how it was opened.
        return undecided(Cause.NO_RULE, str(obstacle))
    except RecursionError:
        return undecided(Cause.LIMIT, "the step is nested deeper than the recursion limit")
    except Exception as fault:
        # A fault of ours costs one verdict and says so. It must not cost the rest of the author's document.
        return undecided(Cause.INTERNAL, f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}")


def remainder(step: t.Step, options: Options = Options()) -> t.Relation | None:  # noqa: B008
    """The claim without the terms that its sides share, if that is shorter. It is advice, and decides nothing."""
    with within(options.budget):
        return prove.remainder(step)


def _ill_formed(step: t.Step) -> Outcome | None:
    for given in step.givens:
        try:
            t.require_well_formed(given.statement)
        except t.IllFormed as clash:
            return undecided(Cause.ILL_FORMED_GIVEN, f"{given.label or 'a given'} is ill-formed: {clash}")
    try:
        t.require_well_formed(step.claim)
    except t.IllFormed as clash:
        return Outcome(Verdict.ILL_FORMED, str(clash))
    return None


def _decide(step: t.Step, seed: int, search: bool, hasty: bool) -> Outcome:
    # A few instances come first: they are needed to cross-check a proof, and they spare the search for a false one.
    found = refute.search(step, seed, thorough=False, shrunk=not hasty)
    # A false identity fails almost everywhere, but a false inequality may hold almost everywhere.
    if isinstance(found, refute.Held) and _is_inequality(step.claim):
        with within(replace(budget(), refuting_work=budget().refuting_work // _SHARE_BEFORE_A_PROOF)):
            found = refute.search(step, seed, shrunk=not hasty)
    # A refutation is checked by the prover, as a proof is by the refuter. A false inequality would take all its budget.
    if isinstance(found, refute.Counterexample) and (hasty or _is_inequality(step.claim)):
        return _refuted(step, found)
    if isinstance(found, refute.NoInstance) and not search:
        return undecided(Cause.NO_INSTANCE, f"not decided: {found.reason}")
    with within(replace(budget(), work=min(_work_after(found), budget().work))):
        proof = prove.prove(step)
    if isinstance(proof, prove.Proof):
        if _found_no_values(found):
            found = refute.search(step, seed, shrunk=False)
        return _confirm(step, proof, found, seed)
    if isinstance(found, refute.Counterexample):
        return _refuted(step, found)
    if isinstance(found, refute.NoInstance) and hasty:
        return _without_proof(step, proof, found)
    if not search or proof.obstacle is prove.Obstacle.LIMIT:
        return undecided(_CAUSES[proof.obstacle], proof.reason)
    return _without_proof(step, proof, refute.search(step, seed, shrunk=not hasty))


def _work_after(found: refute.Result) -> int:
    if isinstance(found, refute.Counterexample):
        return budget().second_look_work
    return budget().work if isinstance(found, refute.Held) else budget().untested_work


def _is_inequality(claim: t.Statement) -> bool:
    match claim:
        case t.ForAll(_, inner):
            return _is_inequality(inner)
        case t.HasProperty(_, name):
            return name in ("positive definite", "positive semidefinite")
    return isinstance(claim, t.Relation) and claim.sign != "="


def _found_no_values(glance: refute.Result) -> bool:
    return isinstance(glance, refute.NoInstance) or (isinstance(glance, refute.NotEvaluated) and glance.undefined)


def _refuted(step: t.Step, found: refute.Counterexample) -> Outcome:
    shown = Counterexample(found.values, found.lhs, found.rhs)
    return Outcome(Verdict.REFUTED, found.note or "the sides differ", step.givens, (), shown)


def _without_proof(step: t.Step, failure: prove.NoProof, found: refute.Result) -> Outcome:
    cause = _CAUSES[failure.obstacle]
    match found:
        case refute.Counterexample():
            return _refuted(step, found)
        case refute.NowhereDefined(reason):
            return Outcome(Verdict.ILL_FORMED, reason)
        case refute.Held(count, sizes):
            reason = f"held on {count} instances{f' ({sizes})' if sizes else ''}; no proof: {failure.reason}"
            return Outcome(Verdict.TESTED, reason, step.givens, cause=cause)
        case refute.NoInstance(reason):
            return undecided(Cause.NO_INSTANCE, f"no proof: {failure.reason}; not tested: {reason}")
        case refute.NotEvaluated(reason):
            if found.doubtful:
                return undecided(Cause.DOUBTFUL, reason)
            cause = Cause.UNDEFINED if found.undefined else cause
            return undecided(cause, f"no proof: {failure.reason}; not tested: {reason}")
    assert_never(found)


def _confirm(step: t.Step, proof: prove.Proof, found: refute.Result, seed: int) -> Outcome:
    match found:
        case refute.Held():
            return _proved(proof, confirmed=True)
        case refute.Counterexample(values):
            where = ", ".join(f"{name} = {value}" for name, value in values.items())
            return undecided(Cause.INTERNAL, f"{INTERNAL_ERROR}: a proof was found, yet the step fails at {where}")
        case refute.NowhereDefined(reason):
            return Outcome(Verdict.ILL_FORMED, reason)
        case refute.NoInstance():
            reason = "no values were found that meet all the givens, so its proof may be vacuous"
            return replace(undecided(Cause.NO_INSTANCE, reason), uses=proof.uses)
        case refute.NotEvaluated(reason):
            if found.undefined:
                return undecided(Cause.UNDEFINED, f"it holds wherever both sides are defined, but {reason}")
            if found.doubtful:
                return undecided(Cause.DOUBTFUL, f"a proof was found, yet {reason}")
            # The claim is beyond the evaluator. What can still be shown is that the proof is not about nothing.
            return vacuity(step.givens, proof.conditions, seed) or _proved(proof, confirmed=False)
    assert_never(found)


def vacuity(givens: Sequence[t.Given], conditions: Sequence[t.Statement], seed: int = 0) -> Outcome | None:
    """None if one instance meets all of these at once. The links of a chain must pass this together."""
    found = refute.witness(givens, conditions, seed)
    if isinstance(found, refute.NotEvaluated):
        found = refute.witness(givens, [each for each in conditions if not _is_a_choice(each, givens)], seed)
    if isinstance(found, refute.Held):
        return None
    if not conditions or not isinstance(refute.witness(givens, (), seed), refute.Held):
        reason = "no values were found that meet all the givens, so its proof may be vacuous"
        return undecided(Cause.NO_INSTANCE, reason)
    return undecided(Cause.UNDEFINED, f"it holds only where {_listed(conditions)}, and no such values were found")


def _is_a_choice(condition: t.Statement, givens: Sequence[t.Given]) -> bool:
    """Whether it only asks that something about an arbitrary function exist, which a choice of that function meets."""
    match t.unfold(condition, givens):
        case t.ForAll(_, inner):
            return _is_a_choice(inner, ())
        case t.Relation("=", lhs, rhs) if lhs == rhs:
            return any(isinstance(domain, t.Shape) for each in t.free_symbols(lhs) for domain in each.parameters)
    return False


def _proved(proof: prove.Proof, confirmed: bool) -> Outcome:
    reason = f"holds wherever both sides are defined: {_listed(proof.conditions)}"
    reason = reason if proof.conditions else "follows from the givens"
    return Outcome(Verdict.PROVED, reason, proof.uses, proof.conditions, confirmed=confirmed)


def _listed(conditions: Sequence[t.Statement]) -> str:
    return ", ".join(f"`{condition_latex(each)}`" for each in conditions)
