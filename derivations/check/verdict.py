"""The only place where a step is called proved or refuted."""

from dataclasses import dataclass

from derivations import prove, refute
from derivations.terms import (
    ZERO,
    ForAll,
    Given,
    HasProperty,
    IllFormed,
    Relation,
    Statement,
    Step,
    Unsupported,
    deadline,
    latex,
    require_well_formed,
)

from .results import Counterexample, Options, Verdict

INTERNAL_ERROR = "internal error, please report it"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reason: str
    uses: tuple[Given, ...] = ()
    conditions: tuple[Statement, ...] = ()  # what the proof took for granted, as both sides must be defined
    counterexample: Counterexample | None = None
    doubtful: bool = False  # unknown, though it looks false
    lacks_instance: bool = False  # unknown, as no values were found that meet the givens


def check_step(step: Step, options: Options = Options(), *, search: bool = True) -> Outcome:  # noqa: B008
    """The verdict, taking the givens as complete. Without `search`, a step with no proof is at once `unknown`."""
    try:
        with deadline(options.timeout):
            return _ill_formed(step) or _decide(step, options.seed, search)
    except (Unsupported, IllFormed) as obstacle:
        # The claim as written was well formed, so a clash that shows only now may lie in how it was opened.
        return Outcome(Verdict.UNKNOWN, str(obstacle))
    except RecursionError:
        return Outcome(Verdict.UNKNOWN, "the step is nested deeper than the recursion limit")
    except Exception as fault:
        # A fault of ours costs one verdict and says so. It must not cost the rest of the author's document.
        return Outcome(Verdict.UNKNOWN, f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}")


def _ill_formed(step: Step) -> Outcome | None:
    for given in step.givens:
        try:
            require_well_formed(given.statement)
        except IllFormed as clash:
            return Outcome(Verdict.UNKNOWN, f"{given.label or 'a given'} is ill-formed: {clash}")
    try:
        require_well_formed(step.claim)
    except IllFormed as clash:
        return Outcome(Verdict.ILL_FORMED, str(clash))
    return None


def _decide(step: Step, seed: int, search: bool) -> Outcome:
    # The prover runs on false equations too: a refutation is checked by it, as a proof is by the refuter.
    # On a false inequality it would spend its whole budget.
    is_ordering = isinstance(step.claim, Relation) and step.claim.sign != "="
    glance = refute.search(step, seed, thorough=False) if is_ordering else None
    if isinstance(glance, refute.Counterexample):
        return _refuted(step, glance)
    proof = prove.prove(step)
    if isinstance(proof, prove.Proof):
        return _confirm(step, proof, glance or _cross_check(step, proof, seed), seed)
    if not search or proof.limit:
        return Outcome(Verdict.UNKNOWN, proof.reason)
    match found := refute.search(step, seed):
        case refute.Counterexample():
            return _refuted(step, found)
        case refute.NowhereDefined(reason):
            return Outcome(Verdict.ILL_FORMED, reason)
        case refute.Held(count, sizes) if count:
            where = f" ({sizes})" if sizes else ""
            return Outcome(Verdict.TESTED, f"held on {count} instances{where}; no proof: {proof.reason}", step.givens)
        case refute.NotEvaluated(reason, doubtful=True):
            return Outcome(Verdict.UNKNOWN, reason, doubtful=True)
        case refute.NoInstance(reason) | refute.NotEvaluated(reason):
            return Outcome(
                Verdict.UNKNOWN,
                f"no proof: {proof.reason}; not tested: {reason}",
                lacks_instance=isinstance(found, refute.NoInstance),
            )
    raise Unsupported(f"no proof: {proof.reason}; not tested: {found}")


def _refuted(step: Step, found: refute.Counterexample) -> Outcome:
    shown = Counterexample(found.values, found.lhs, found.rhs)
    return Outcome(Verdict.REFUTED, found.note or "the sides differ", step.givens, (), shown)


def _cross_check(step: Step, proof: prove.Proof, seed: int) -> refute.Result:
    """A proof that used no relation among the givens is not vacuous for want of values that meet their equations."""

    def core(given: Given) -> Statement:
        return given.statement.statement if isinstance(given.statement, ForAll) else given.statement

    if not any(isinstance(core(given), Relation | HasProperty) for given in proof.uses):
        kept = tuple(given for given in step.givens if getattr(core(given), "sign", None) != "=")
        if kept != step.givens:
            found = refute.search(Step(step.claim, kept), seed, thorough=False)
            if isinstance(found, refute.Held):
                return found
    return refute.search(step, seed, thorough=False)


def _confirm(step: Step, proof: prove.Proof, found: refute.Result, seed: int) -> Outcome:
    if isinstance(found, refute.NotEvaluated):
        # The claim is beyond the evaluator. What can still be shown is that the proof is not about nothing.
        assumptions = step.givens + tuple(map(Given, proof.conditions))
        found = refute.search(Step(Relation("=", ZERO, ZERO), assumptions), seed, thorough=False)
    match found:
        case refute.Held(count) if count:
            provided = ", ".join(f"`{latex(condition)}`" for condition in proof.conditions)
            reason = f"holds wherever both sides are defined: {provided}" if provided else "follows from the givens"
            return Outcome(Verdict.PROVED, reason, proof.uses, proof.conditions)
        case refute.Counterexample(values):
            where = ", ".join(f"{name} = {value}" for name, value in values.items())
            return Outcome(Verdict.UNKNOWN, f"{INTERNAL_ERROR}: a proof was found, yet the step fails at {where}")
        case refute.NowhereDefined(reason):
            return Outcome(Verdict.ILL_FORMED, reason)
    reason = "no values were found that meet all the givens, so its proof may be vacuous"
    return Outcome(Verdict.UNKNOWN, reason, lacks_instance=True)
