"""One reading, tried with the least context first."""

from functools import lru_cache
from typing import NamedTuple

from derivations import check
from derivations import terms as t
from derivations.check import Cause, Options, Outcome, Verdict, vacuity
from derivations.read.forms import layout
from derivations.read.meaning.reading import Guessed, Reading

from ..obligation import Attempt, Way
from . import local
from .readings import equation_in

_LEAST_ROUNDED = 10
_remembered = lru_cache(maxsize=512)(check.check_step)


def check_step(step: t.Step, options: Options, *, search: bool = True, hasty: bool = False) -> Outcome:
    """The attempts of a link often come to the same step."""
    return (check.check_step if options.timeout else _remembered)(step, options, search=search, hasty=hasty)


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
    if trial.outcome.verdict is Verdict.REFUTED and _may_be_rounded(reading.step.claim, options):
        return Trial(reading, Outcome(Verdict.UNKNOWN, "it holds to the nearest whole number", cause=Cause.NO_PROOF))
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


def _may_be_rounded(claim: t.Statement, options: Options) -> bool:
    """1000 / 3 = 333"""
    match claim:
        case t.Relation("=", lhs, t.Number(value) as rhs) if value >= _LEAST_ROUNDED and not t.free_symbols(lhs):
            near = t.Relation("<", t.Norm(t.subtract(lhs, rhs)), t.ONE)
            return value.denominator == 1 and check_step(t.Step(near), options).verdict in (
                Verdict.PROVED,
                Verdict.TESTED,
            )
    return False


def _fails(step: t.Step, options: Options) -> bool:
    verdict = check_step(step, options, search=False).verdict
    # A law whose covariance is no longer one cannot be refuted.
    return verdict is Verdict.REFUTED or (verdict is Verdict.UNKNOWN and isinstance(step.claim, t.Distributed))


def _decided(reading: Reading, attempt: Attempt, options: Options, search: bool) -> Trial:
    step = reading.step
    least = None
    # An inequality seldom holds without its givens, and is dear to try twice.
    needs_givens = attempt.way in (Way.FROM_ROWS, Way.PUT_BACK) or attempt.claim.sign in layout.ORDERINGS
    if not needs_givens and (fewest := local.alone(step)) != step:
        least = check_step(fewest, options, search=False)
        # The givens may meet the conditions of a proof, or show that they cannot be met.
        if least.verdict is Verdict.PROVED and not least.conditions:
            return Trial(reading, _contradiction(step, options) or least)
    whole = check_step(step, options, search=search and reading.can_refute, hasty=True)
    if whole.verdict is Verdict.PROVED or whole.verdict.is_wrong:
        return Trial(reading, whole)
    if whole.lacks_instance and whole.uses and (needed := local.with_only(step, whole.uses)) != step:
        if (enough := check_step(needed, options, search=False)).verdict is Verdict.PROVED:
            return Trial(reading, _contradiction(step, options) or enough)
    if least is None and attempt.claim.sign in layout.ORDERINGS and whole.cause is Cause.NO_INSTANCE:
        least = check_step(local.alone(step), options, search=False)
    if least and least.verdict is Verdict.PROVED and whole.cause is not Cause.UNDEFINED:
        return Trial(reading, least)
    return _narrowed(Trial(reading, whole), options)


def _contradiction(step: t.Step, options: Options) -> Outcome | None:
    """Bounds that cannot hold together are worth telling of, even where the proof needs none of them."""
    statements = ((each, each.statement) for each in step.givens)
    bounds = tuple(given for given, each in statements if isinstance(each, t.Relation) and _is_bound(each))
    return vacuity(bounds, (), options.seed) if bounds[1:] else None


def _is_bound(relation: t.Relation) -> bool:
    sides = (relation.lhs, relation.rhs)
    return relation.sign != "=" and all(isinstance(each, t.Symbol) or not t.free_symbols(each) for each in sides)


def _narrowed(whole: Trial, options: Options) -> Trial:
    try:
        narrow = local.narrowed(whole.reading.step)
    except (t.IllFormed, t.Unsupported):
        narrow = None
    outcome = check_step(narrow, options, search=False) if narrow else whole.outcome
    if outcome.verdict is Verdict.PROVED:
        return Trial(whole.reading, outcome)
    is_undecided = whole.outcome.verdict is Verdict.UNKNOWN and not whole.outcome.doubtful
    return (
        Trial(whole.reading, outcome, is_local=True) if is_undecided and outcome.verdict is Verdict.REFUTED else whole
    )
