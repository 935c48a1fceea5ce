"""One way of justifying a step, tried under every reading."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from derivations.check import Options, Outcome, Verdict, check_step
from derivations.read.formula import Syntax, Unread
from derivations.read.meaning import Fact, Reading, readings
from derivations.terms import IllFormed, Moment, Random, Unsupported, unfold, walk

from .context import Form
from .forms import relation
from .randomness import idle_derivative, with_randomness


@dataclass(frozen=True)
class Attempt:
    """`left sign right`, from these facts. With `anchor`, the left side is what it was last said to equal."""

    sign: str
    left: Syntax
    right: Syntax
    facts: tuple[Fact, ...]
    declared: frozenset[str]
    constants: frozenset[str]
    doubt: str | None  # why the facts may be incomplete
    anchor: Form | None = None
    premise: str | None = None  # the label of the row from which this one is to follow

    def read(self, left: Syntax | None = None, right: Syntax | None = None) -> list[Reading]:
        """Every plausible reading, also of edited sides. Raises `Unread`."""
        found = readings(relation(self.sign, left or self.left, right or self.right), self.facts)
        return [each for reading in found for each in self._completed(reading)]

    def _completed(self, reading: Reading) -> list[Reading]:
        step = reading.step
        try:
            opened = unfold(step.claim, step.givens)
        except (IllFormed, Unsupported):
            return [reading]  # checking it will say why
        if name := idle_derivative(opened, self.declared):
            raise Unread(f"`{name}` is differentiated, but has no definition")
        if not any(isinstance(part, Moment) for part in walk(opened)):
            return [reading]
        has_laws = any(isinstance(given.statement, Random) for given in step.givens)
        if has_laws and not (self.doubt or reading.inferred or reading.dropped):
            return [reading]
        completed = []
        for each in with_randomness(step, opened, self.constants):
            guessed = {given.label: "" for given in each.givens[len(step.givens) :]}
            completed.append(replace(reading, step=each, inferred={**reading.inferred, **guessed}))
        return completed


@dataclass(frozen=True)
class Trial:
    attempt: Attempt
    outcome: Outcome
    reading: Reading | None = None  # the one that the outcome is of
    others: tuple[Reading, ...] = field(default=())

    @property
    def proved(self) -> bool:
        return self.outcome.verdict is Verdict.PROVED

    @property
    def failed(self) -> bool:
        """Every reading is wrong."""
        return self.outcome.verdict.is_wrong

    @property
    def gap(self) -> str | None:
        """Why the givens may be incomplete."""
        return self.shape_gap or self.attempt.doubt or self._first(_dropped)

    @property
    def shape_gap(self) -> str | None:
        return self._first(_undeclared)

    def _first(self, find: Callable[[Reading], str | None]) -> str | None:
        return next(filter(None, map(find, self.others)), None)


def _undeclared(reading: Reading) -> str | None:
    if reading.opaque:
        return f"`{next(iter(reading.opaque))}` has no definition"
    for name, shape in reading.inferred.items():
        return f"`{name}` is not declared" if shape else name
    return None


def _dropped(reading: Reading) -> str | None:
    return next((f"{fact.label} was not read" for fact, _ in reading.dropped if fact.role != "evidence"), None)


# The verdict on a step is the first of these that one of its readings gets.
_PRECEDENCE = (Verdict.PROVED, Verdict.TESTED, Verdict.UNKNOWN, Verdict.REFUTED, Verdict.ILL_FORMED)


def run(attempt: Attempt, options: Options, *, search: bool = True) -> Trial:
    try:
        found = attempt.read()
    except Unread as problem:
        return Trial(attempt, Outcome(Verdict.UNKNOWN, problem.cause))
    outcomes = []
    for reading in found:
        outcome = check_step(reading.step, options, search=search)
        if outcome.verdict is Verdict.PROVED:
            return Trial(attempt, outcome, reading, tuple(found))
        outcomes.append((outcome, reading))
    outcome, reading = min(outcomes, key=lambda pair: _PRECEDENCE.index(pair[0].verdict))
    return Trial(attempt, outcome, reading, tuple(found))
