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


def check_step(step: Step, options: Options = Options(), *, search: bool = True, hasty: bool = False) -> Outcome:  # noqa: B008
    """The verdict, taking the givens as complete.

    Without `search`, only a proof is looked for. A `hasty` counterexample is neither shrunk nor held against the
    prover, so it is not to be reported.
    """
    try:
        with deadline(options.timeout):
            return _ill_formed(step) or _decide(step, options.seed, search, hasty or not search)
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


def _decide(step: Step, seed: int, search: bool, hasty: bool) -> Outcome:
    # A few instances come first: they are needed to cross-check a proof, and they spare the search for a false one.
    glance = refute.search(step, seed, thorough=False, shrunk=not hasty)
    is_ordering = isinstance(step.claim, Relation) and step.claim.sign != "="
    if isinstance(glance, refute.Counterexample) and (hasty or is_ordering):
        return _refuted(step, glance)
    # A refutation is checked by the prover, as a proof is by the refuter. A false inequality would take all its budget.
    is_unmet = isinstance(glance, refute.NoInstance)
    proof = prove.prove(_without_equations(step) if is_unmet else step)
    if isinstance(proof, prove.Proof):
        return _confirm(step, proof, _unhindered(step, proof, seed) or glance if is_unmet else glance, seed)
    if isinstance(glance, refute.Counterexample):
        return _refuted(step, glance)
    if isinstance(glance, refute.NoInstance) and hasty:
        return Outcome(Verdict.UNKNOWN, f"not decided: {glance.reason}", lacks_instance=True)
    if not search or proof.limit:
        return Outcome(Verdict.UNKNOWN, proof.reason)
    match found := refute.search(step, seed, shrunk=not hasty):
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


def _core(given: Given) -> Statement:
    return given.statement.statement if isinstance(given.statement, ForAll) else given.statement


def _without_equations(step: Step) -> Step:
    return Step(step.claim, tuple(given for given in step.givens if getattr(_core(given), "sign", None) != "="))


def _unhindered(step: Step, proof: prove.Proof, seed: int) -> refute.Held | None:
    """A proof that used no relation among the givens is not vacuous for want of values that meet their equations."""
    if any(isinstance(_core(given), Relation | HasProperty) for given in proof.uses):
        return None
    found = refute.search(_without_equations(step), seed, thorough=False)
    return found if isinstance(found, refute.Held) else None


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
