"""One reading, tried with the least context first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from derivations import terms as t
from derivations.check import Cause, Options, Outcome, Verdict, check_step
from derivations.read.meaning.reading import Guessed, Reading

from ..obligation import Attempt, Way
from . import local
from .readings import equation_in
from .rewriting import rewritten


class Trial(NamedTuple):
    reading: Reading
    outcome: Outcome
    is_local: bool = False  # only the parts that changed were seen to differ

    @property
    def is_proved(self) -> bool:
        return self.outcome.verdict is Verdict.PROVED

    @property
    def has_failed(self) -> bool:
        return self.outcome.verdict.is_wrong or self.outcome.doubtful


def tried(reading: Reading, attempt: Attempt, options: Options, search: bool) -> Trial:
    trial = _decided(reading, attempt, options, search)
    if not trial.is_proved:
        return trial
    if scalars := reading.guessed(Guessed.SCALAR):
        reason = f"it fits only if `{scalars[0].name}` is a scalar, though it is not written like one"
        return Trial(reading, Outcome(Verdict.UNKNOWN, reason, cause=Cause.DOUBTFUL))
    if reading.general and (general := reading.general()) and _fails(general, options):
        letters = [f"`{each.name}`" for each in reading.guessed(Guessed.COMMUTING)]
        reason = f"holds if {' and '.join(letters)} {'are scalars' if letters[1:] else 'is a scalar'}"
        return Trial(reading, Outcome(Verdict.UNKNOWN, reason))
    if attempt.way is Way.PUT_BACK:
        anywhere = t.Step(equation_in(reading, attempt), reading.step.givens)
        if check_step(anywhere, options, search=False).verdict is not Verdict.REFUTED:
            return Trial(reading, Outcome(Verdict.UNKNOWN, "the equation above may not determine it"))
    return trial


def _fails(step: t.Step, options: Options) -> bool:
    verdict = check_step(step, options, search=False).verdict
    # A law whose covariance is no longer one cannot be refuted.
    return verdict is Verdict.REFUTED or (verdict is Verdict.UNKNOWN and isinstance(step.claim, t.Distributed))


def _decided(reading: Reading, attempt: Attempt, options: Options, search: bool) -> Trial:
    step = reading.step
    least = None
    if not attempt.premises and (fewest := local.alone(step)) != step:
        least = check_step(fewest, options, search=False)
        # The givens may meet the conditions of a proof, or show that they cannot be met.
        if least.verdict is Verdict.PROVED and not least.conditions:
            return Trial(reading, least)
    whole = check_step(step, options, search=search, hasty=True)
    if whole.verdict is Verdict.PROVED or whole.verdict.is_wrong:
        return Trial(reading, whole)
    if least and least.verdict is Verdict.PROVED and whole.cause is not Cause.UNDEFINED:
        return Trial(reading, least)
    found = Trial(reading, whole)
    for smaller, used, is_telling in _smaller(reading, attempt):
        outcome = check_step(smaller, options, search=False)
        if outcome.verdict is Verdict.PROVED:
            return Trial(reading, replace(outcome, uses=(*outcome.uses, *used)))
        if (
            is_telling
            and outcome.verdict is Verdict.REFUTED
            and whole.verdict is Verdict.UNKNOWN
            and not whole.doubtful
        ):
            found = Trial(reading, outcome, is_local=True)
    return found


def _smaller(reading: Reading, attempt: Attempt) -> Iterator[tuple[t.Step, tuple[t.Given, ...], bool]]:
    """Each with the equations that were put in, and whether it would tell of a slip if it failed."""
    try:
        if narrow := local.narrowed(reading.step):
            yield narrow, (), True
        equations = [each for each in reading.step.givens if reading.sources.get(each) in attempt.premises]
        for step, used in rewritten(reading.step, equations):
            t.require_well_formed(step.claim)
            yield local.narrowed(step) or step, used, False
    except (t.IllFormed, t.Unsupported):
        return
