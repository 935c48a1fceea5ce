"""The one table that turns what is known of a link into its verdict. The first rule that applies decides."""

from collections.abc import Callable

from derivations.check.results import Verdict
from derivations.read.forms import Blunder, Fault
from derivations.records import record
from derivations.report.codes import Code

from .advice import Advice
from .obligation import Gap, Judgement, Status
from .plan import Link, Role

_GIVEN = {
    Role.DECLARATION: "a declaration",
    Role.RANGE: "the range of an index",
    Role.MODEL: "a model",
    Role.DEFINITION: "a definition",
    Role.NAMING: "a definition",
    Role.HYPOTHESIS: "a hypothesis",
    Role.VALUE: "a hypothesis",
    Role.UPDATE: "an update",
    Role.EQUATION: "the equation being solved",
}
_UNCHECKED = Judgement(Status.UNREAD, "not checked", code=Code.NOT_ASSERTED)


@record
class Evidence:
    link: Link
    judgement: Judgement = _UNCHECKED
    blunder: Blunder | None = None
    excuse: Gap | None = None  # why a failure would show no slip
    gap: Gap | None = None  # why the givens may be incomplete
    taint: Gap | None = None  # its only proof leans on a line that cannot bear it
    advice: Advice = Advice()

    @property
    def may_be_flagged(self) -> bool:
        """No excuse covers a row that spoils the shapes of both its links, if one edit mends them."""
        is_excused = self.excuse and not self.excuse.spares_marks and self.judgement.status is not Status.ILL_FORMED
        return self.judgement.has_failed and not is_excused and not self.taint

    @property
    def is_asserted(self) -> bool:
        """A first link is more often a hypothesis than an identity, unless the words say that it follows."""
        link = self.link
        return link.statement.displayed and bool(link.position or link.anchor or link.setting.concludes)


@record
class Finding:
    verdict: Verdict
    reason: str
    code: Code | None = None


def _proved(case: Evidence) -> Finding | None:
    if case.judgement.is_proved and not case.taint:
        return Finding(Verdict.PROVED, case.judgement.reason)
    return None


def _blundered(case: Evidence) -> Finding | None:
    if case.blunder is None or case.judgement.status is Status.TESTED:
        return None
    code = Code.UNCLOSED_BRACKET if case.blunder.fault is Fault.UNCLOSED_BRACKET else Code.MISPLACED_INDEX
    return Finding(Verdict.SUSPECT, case.blunder.reason, code)


def _given(case: Evidence) -> Finding | None:
    return Finding(Verdict.ASSUMED, _GIVEN[case.link.role]) if case.link.role.is_given else None


def _set_aside(case: Evidence) -> Finding | None:
    cause = case.link.obstacle or case.taint
    return cause and Finding(Verdict.UNKNOWN, cause.words, cause.code)


def _undecided(case: Evidence) -> Finding | None:
    judgement = case.judgement
    if judgement.status is Status.TESTED:
        return Finding(Verdict.TESTED, judgement.reason)
    return None if judgement.has_failed else Finding(Verdict.UNKNOWN, judgement.reason, judgement.code)


def _excused(case: Evidence) -> Finding | None:
    if case.advice.shares or case.advice.mend:
        return None
    return case.excuse and Finding(Verdict.UNKNOWN, f"{_fault(case)}, but {case.excuse.words}", case.excuse.code)


def _wrong(case: Evidence) -> Finding | None:
    advice = case.advice
    if case.gap or case.excuse or not advice.is_confirmed:
        return None
    if case.judgement.status is Status.ILL_FORMED:
        return Finding(Verdict.ILL_FORMED, case.judgement.reason, Code.SHAPES_CLASH)
    if advice.counterexample and (advice.mend or advice.shares or case.is_asserted):
        return Finding(
            Verdict.REFUTED, case.judgement.reason if case.judgement.stray else advice.reason, Code.SIDES_DIFFER
        )
    return None


def _suspect(case: Evidence) -> Finding | None:
    advice = case.advice
    if not advice.is_confirmed or not (advice.mend or advice.shares):
        return None
    why = doubt.words if (doubt := case.gap or case.excuse) else "no counterexample was found for the whole step"
    reason = f"this does not hold as written, but it does after a small edit. It is only suspect, because {why}"
    return Finding(Verdict.SUSPECT, reason, Code.LIKELY_SLIP)


def _rescued(case: Evidence) -> Finding | None:
    return Finding(Verdict.UNKNOWN, case.advice.holds_if, Code.HOLDS_IF) if case.advice.holds_if else None


def _unexplained(case: Evidence) -> Finding:
    if case.advice.reason and not case.advice.is_confirmed:
        return Finding(Verdict.UNKNOWN, case.advice.reason, Code.NO_PROOF)
    if case.gap is None:
        return Finding(Verdict.UNKNOWN, "does not hold in general: a hypothesis?", Code.MAY_BE_SUPPOSED)
    return Finding(Verdict.UNKNOWN, f"{_fault(case)}, but {case.gap.words}", case.gap.code)


def _fault(case: Evidence) -> str:
    return "the shapes do not fit as read" if case.judgement.status is Status.ILL_FORMED else "does not follow as read"


RULES: tuple[Callable[[Evidence], Finding | None], ...] = (
    _proved,
    _blundered,
    _given,
    _set_aside,
    _undecided,
    _excused,
    _wrong,
    _suspect,
    _rescued,
)


def finding(case: Evidence) -> Finding:
    return next(filter(None, (rule(case) for rule in RULES)), None) or _unexplained(case)


def as_reported(case: Evidence) -> Finding:
    """A line under `nocheck` is judged only so that nothing is built on it if it is false."""
    is_waived = case.link.formula.nocheck and (not case.link.role.is_given or case.blunder)
    return Finding(Verdict.ASSUMED, "not checked, by request") if is_waived else finding(case)
