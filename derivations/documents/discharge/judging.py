"""Tries each attempt under each reading, and says what came of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from derivations import terms as t
from derivations.check import INTERNAL_ERROR, Cause, Options, Verdict, condition_latex
from derivations.read.forms import Unread, layout, naming
from derivations.read.meaning.reading import Guess, Guessed, Reading
from derivations.read.meaning.substituting import substituted
from derivations.report.causes import code_of_cause
from derivations.report.codes import Code
from derivations.terms.budget import within

from ..obligation import Attempt, Judgement, Obligation, Status, Way
from . import local
from .effort import effort
from .readings import readings
from .trials import Trial, tried

# Of readings that are not proved, the one that comes first here speaks for the attempt.
_PRECEDENCE = (Status.TESTED, Status.OPEN, Status.FALSE, Status.ILL_FORMED)
_MOST_OPEN = 2  # readings that the engines cannot decide. The next ones are seldom easier
_LONGEST_RETRIED = 40  # symbols in a side that was past the engines once
_LONGEST_REMAINDER = 200  # characters


def discharge(obligation: Obligation, options: Options) -> Judgement:
    try:
        with within(options.budget):
            return _judged(obligation, options)
    except MemoryError:
        raise
    except RecursionError:
        return Judgement(Status.OPEN, "the step is nested deeper than the recursion limit", code=Code.LIMIT)
    except Exception as fault:  # a fault of ours costs one verdict and says so, and not the rest of the document
        return Judgement(Status.OPEN, f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}", code=Code.INTERNAL_ERROR)


def _judged(obligation: Obligation, options: Options) -> Judgement:
    telling: Judgement | None = None
    failing = []
    for number, attempt in enumerate(obligation.attempts):
        is_unread = telling is None or telling.status is Status.UNREAD
        if telling and not _is_worth_trying(attempt, telling, obligation.attempts[telling.attempt]):
            continue
        allowed = effort(options, _is_a_long_shot(attempt, obligation, is_unread))
        found = replace(_attempted(attempt, obligation, allowed, obligation.search and is_unread), attempt=number)
        if found.is_proved and not (attempt.way is Way.INSIDE_OPTIMUM and found.conditions):
            return found
        if telling and attempt.way.only_proves:
            continue
        failing += [number] if found.has_failed else []
        if telling is None or _tells_more(found, attempt, telling):
            telling = found
    assert telling is not None
    may_be_misread = telling.gap or telling.status in (Status.UNREAD, Status.TESTED) or telling.code is Code.LIMIT
    return (may_be_misread and _by_substitution(obligation)) or replace(telling, failing=failing)


def _by_substitution(obligation: Obligation) -> Judgement | None:
    for number, attempt in enumerate(obligation.attempts):
        if attempt.way is not Way.PUT_BACK and (facts := substituted(attempt.claim, attempt.facts)):
            used = sorted(set(map(attempt.facts.index, facts)))
            return Judgement(Status.PROVED, "it only puts one side of an equation for the other", number, used=used)
    return None


def _tells_more(found: Judgement, attempt: Attempt, telling: Judgement) -> bool:
    if telling.status is Status.UNREAD:
        return found.status is not Status.UNREAD
    if attempt.way not in (Way.RECENT, Way.ALONE) or found.status is not Status.FALSE:
        return False
    if telling.cause == Cause.NO_PROOF.name and attempt.way is Way.ALONE:
        # The model around a density is seldom read whole.
        return any(map(naming.has_probability, (attempt.claim.left, attempt.claim.right)))
    if telling.status is Status.ILL_FORMED and len(found.unused) > len(telling.unused):
        return False  # recent facts cannot be read without the old ones, so the old letters have kept their meaning
    return telling.status in (Status.OPEN, Status.ILL_FORMED)


def _is_a_long_shot(attempt: Attempt, obligation: Obligation, is_first: bool) -> bool:
    if attempt.way in (Way.FROM_ROWS, Way.PUT_BACK):
        return attempt.claim.sign not in layout.ORDERINGS and not obligation.search
    return not is_first or attempt.way is Way.PUT_IN


def _is_worth_trying(attempt: Attempt, telling: Judgement, told: Attempt) -> bool:
    way = attempt.way
    if way is Way.OTHER_FORMS and telling.status is not Status.UNREAD and attempt.claim == told.claim:
        if {told.facts[at] for at in (*telling.used, *telling.unused)}.issubset(attempt.facts):
            return False  # no definition that bore on it has another form
    if way is Way.OTHER_FORMS and telling.status is Status.OPEN:
        return layout.size_of(attempt.claim.right) <= _LONGEST_RETRIED
    if way is Way.FROM_ROWS and telling.code in (Code.LIMIT, Code.NO_INSTANCE):
        return told.way is Way.FROM_ROWS and len(attempt.premises) <= len(told.premises)  # more is no easier to meet
    if telling.code is Code.INTERNAL_ERROR:
        return way is Way.AS_WRITTEN
    if way is Way.RECENT:
        return telling.status in (Status.UNREAD, Status.ILL_FORMED) or telling.code is Code.NO_INSTANCE
    if telling.cause == Cause.UNDEFINED.name and way in (Way.ALONE, Way.BARE, Way.INSIDE, Way.INSIDE_OPTIMUM):
        return False  # it has no value for those that are given
    if way is Way.ALONE:
        if telling.status is Status.ILL_FORMED:
            return any(map(naming.has_probability, (attempt.claim.left, attempt.claim.right)))
        return telling.status is not Status.FALSE or bool(telling.gap or telling.unused)
    if way is Way.BARE:
        return telling.status is not Status.FALSE and telling.cause != Cause.NO_PROOF.name
    if way in (Way.INSIDE, Way.INSIDE_OPTIMUM):
        return telling.status is not Status.FALSE or bool(telling.gap)
    return True


def _attempted(attempt: Attempt, obligation: Obligation, options: Options, search: bool) -> Judgement:
    found: list[Judgement] = []
    try:
        for reading in readings(attempt, obligation, options):
            is_decisive = search and all(each.has_failed for each in found)
            judgement = _judgement(tried(reading, attempt, options, is_decisive), attempt)
            if judgement.is_proved:
                return judgement
            # A convention or a custom may explain a step, but it is no reason to doubt what the plain reading shows.
            if not found or judgement.status is Status.TESTED or not _is_a_stretch(reading):
                found.append(judgement)
            if sum(each.status is Status.OPEN for each in found) >= _MOST_OPEN or judgement.code is Code.LIMIT:
                break
    except (Unread, t.IllFormed, t.Unsupported) as problem:
        if not found:
            return Judgement(Status.UNREAD, str(problem), code=Code.NOT_READ)
    if attempt.way is Way.PUT_IN:  # these are ways to go on, and no rival meanings
        return found[0]
    return min(found, key=lambda each: _PRECEDENCE.index(each.status))


def _is_a_stretch(reading: Reading) -> bool:
    return bool(reading.conventions or reading.guessed(Guessed.MEANING))


def _judgement(trial: Trial, attempt: Attempt) -> Judgement:
    reading, outcome = trial.reading, trial.outcome
    places = {fact: at for at, fact in enumerate(attempt.facts)}
    givens = outcome.uses if trial.is_proved else reading.step.givens
    worked_in = (each for each in attempt.premises if each in reading.sources.values())
    facts = (*reading.behind(givens), *(worked_in if attempt.way in (Way.PUT_BACK, Way.PUT_IN) else ()))
    used = sorted({places[fact] for fact in facts if fact in places})
    guesses = list(dict.fromkeys(filter(None, map(_in_words, reading.guesses))))
    if trial.is_proved:
        held = (rf"{each.name} \text{{ is constant}}" for each in reading.guessed(Guessed.CONSTANT))
        conditions = [*map(condition_latex, outcome.conditions), *held]
        reason = "; ".join(_how(trial, attempt))
        return Judgement(
            Status.PROVED, reason, used=used, conditions=conditions, guesses=guesses, confirmed=outcome.confirmed
        )
    status, code = _status(trial), code_of_cause(outcome.cause) if outcome.cause else Code.HOLDS_IF
    stray = f"`{reading.stray[0]}` is used outside its sum, and " if reading.stray and status is Status.FALSE else ""
    return Judgement(
        status,
        stray + outcome.reason,
        code=code if status is Status.OPEN else None,
        cause=outcome.cause.name if outcome.cause and status is Status.OPEN else "",
        used=used,
        unused=[places[each.fact] for each in reading.unused if each.fact in places],
        gap=_gap(trial),
        is_local=trial.is_local,
        stray=bool(stray),
        guesses=guesses,
        remainder=_remainder(reading.step.claim) if status in (Status.OPEN, Status.FALSE) else None,
    )


def _status(trial: Trial) -> Status:
    verdict = trial.outcome.verdict
    if verdict is Verdict.ILL_FORMED:
        return Status.ILL_FORMED
    return Status.FALSE if trial.has_failed else Status.TESTED if verdict is Verdict.TESTED else Status.OPEN


def _how(trial: Trial, attempt: Attempt) -> Iterator[str]:
    reading = trial.reading
    yield "it solves the equation above" if attempt.way is Way.PUT_BACK else trial.outcome.reason
    yield from (each.words for each in reading.conventions)
    yield from reading.choices


def _in_words(guess: Guess) -> str | None:
    said = {
        Guessed.SHAPE: f"is {t.describe_shape(guess.shape)}" if guess.shape else None,
        Guessed.FUNCTION: "is any function",
        Guessed.OPAQUE: "is not read, and stands for any value",
        Guessed.MEANING: f"is {guess.cause}",
        Guessed.RANDOM: "is random",
        Guessed.CONSTANT: "is constant",
    }.get(guess.kind)
    return said and f"`{guess.name}` {said}"


def _gap(trial: Trial) -> str:
    """What is on one side only is named first, as that is what a sentence would most likely settle."""
    reading, claim = trial.reading, trial.reading.step.claim
    if scalars := reading.guessed(Guessed.SCALAR):
        return f"`{scalars[0].name}` may be a scalar, though it is not written like one"
    if opaque := reading.guessed(Guessed.OPAQUE):
        return opaque[0].cause or f"`{opaque[0].name}` is not read"
    with suppress(t.IllFormed, t.Unsupported):
        claim = t.unfold(claim, reading.step.givens)
    sides = (claim.lhs, claim.rhs) if isinstance(claim, t.Relation) else (claim, claim)
    left, right = ({each.name for each in t.free_symbols(side)} for side in sides)
    named = reading.guessed(Guessed.SHAPE, Guessed.FUNCTION, Guessed.RANDOM, Guessed.CONSTANT, Guessed.MEANING)
    if lone := next((each for each in named if each.kind is Guessed.FUNCTION or each.name in left ^ right), None):
        return f"`{lone.name}` has no definition"
    if named:
        return f"`{named[0].name}` is not declared"
    if reading.guesses:
        return "a size or the range of an index is not stated"
    if trial.is_local:
        return "only the parts that changed were compared"
    return "the optimum was not found" if trial.outcome.doubtful else ""


def _remainder(claim: t.Statement) -> str | None:
    if not isinstance(claim, t.Relation):
        return None
    try:
        written = t.latex(local.changed(claim)) if claim.sign in ("=", "<=", ">=") else t.latex(claim)
    except (t.IllFormed, t.Unsupported):
        return None
    return written if len(written) <= _LONGEST_REMAINDER and written != t.latex(claim) else None
