"""One way of justifying a step, tried under every reading."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from derivations.check import Options, Outcome, Verdict, check_step
from derivations.read.formula import Syntax, Unread
from derivations.read.meaning import Fact, Reading, readings

from .context import Form
from .forms import relation


@dataclass(frozen=True)
class Attempt:
    """`left sign right`, from these facts. With `anchor`, the left side is what it was last said to equal."""

    sign: str
    left: Syntax
    right: Syntax
    facts: tuple[Fact, ...]
    doubt: str | None  # why the facts may be incomplete
    anchor: Form | None = None
    premise: str | None = None  # the label of the row from which this one is to follow

    def read(self, left: Syntax | None = None, right: Syntax | None = None) -> list[Reading]:
        """Every plausible reading, also of edited sides. Raises `Unread`."""
        return readings(relation(self.sign, left or self.left, right or self.right), self.facts)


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
    return next((f"`{name}` is not declared" for name in reading.inferred), None)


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
    if outcome.verdict is Verdict.REFUTED and reading.stray:
        outcome = replace(outcome, reason=f"`{reading.stray[0]}` is used outside its sum, and {outcome.reason}")
    return Trial(attempt, outcome, reading, tuple(found))
