"""The code under which the checker's own outcome is reported, where no context has a say."""

from derivations.check.outcome import Cause, Outcome
from derivations.check.results import Verdict

from .codes import Code

_BY_VERDICT = {Verdict.REFUTED: Code.SIDES_DIFFER, Verdict.ILL_FORMED: Code.SHAPES_CLASH}
_BY_CAUSE = {
    Cause.LIMIT: Code.LIMIT,
    Cause.NO_INSTANCE: Code.NO_INSTANCE,
    Cause.ILL_FORMED_GIVEN: Code.CONTEXT_NOT_READ,
    Cause.INTERNAL: Code.INTERNAL_ERROR,
}


def code_of_cause(cause: Cause | None) -> Code:
    return _BY_CAUSE.get(cause, Code.NO_PROOF) if cause else Code.NO_PROOF


def code_of(outcome: Outcome) -> Code | None:
    return code_of_cause(outcome.cause) if outcome.verdict is Verdict.UNKNOWN else _BY_VERDICT.get(outcome.verdict)
