"""What is known of one step, before anything is known of where it stands."""

from dataclasses import dataclass
from enum import StrEnum

from derivations import terms as t

from .results import Counterexample, Verdict

INTERNAL_ERROR = "internal error, please report it"


class Cause(StrEnum):
    """Why a step is `tested` or `unknown`. Callers branch on this, never on a reason's words."""

    NO_PROOF = "no-proof"  # the prover took the step in, and its rules did not settle it
    NO_RULE = "no-rule"  # the prover has no rule for some part of it
    LIMIT = "limit"  # the budget, or the time, ran out
    NO_INSTANCE = "no-instance"  # no values were found that meet the givens
    UNDEFINED = "undefined"  # no values were found at which both sides exist and the conditions hold
    DOUBTFUL = "doubtful"  # it looks false, in a way that is no refutation
    ILL_FORMED_GIVEN = "ill-formed-given"
    INTERNAL = "internal-error"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reason: str
    uses: tuple[t.Given, ...] = ()
    conditions: tuple[t.Statement, ...] = ()  # what the proof took for granted, as both sides must be defined
    counterexample: Counterexample | None = None
    cause: Cause | None = None
    confirmed: bool = False  # whether the evaluator tried the proved step on instances too

    @property
    def doubtful(self) -> bool:
        return self.cause is Cause.DOUBTFUL

    @property
    def lacks_instance(self) -> bool:
        return self.cause is Cause.NO_INSTANCE


def undecided(cause: Cause, reason: str) -> Outcome:
    return Outcome(Verdict.UNKNOWN, reason, cause=cause)


def condition_latex(condition: t.Statement) -> str:
    """A term that equals itself is one that exists."""
    match condition:
        case t.Relation("=", lhs, rhs) if lhs == rhs:
            return rf"{t.latex(lhs)} \text{{ {'is unique' if isinstance(lhs, t.ArgExtremum) else 'exists'}}}"
        case t.ForAll(variables, t.Relation("=", lhs, rhs) as inner) if lhs == rhs:
            return rf"{condition_latex(inner)} \text{{ for all }} {', '.join(map(t.latex, variables))}"
    return t.latex(condition)
