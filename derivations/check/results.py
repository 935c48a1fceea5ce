"""What checking gives back. Reports only format these."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from derivations.terms.budget import Budget


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    SUSPECT = "suspect"
    ASSUMED = "assumed"
    UNKNOWN = "unknown"

    @property
    def is_wrong(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)

    @property
    def is_flagged(self) -> bool:
        return self.is_wrong or self is Verdict.SUSPECT


# A run that fails on one of these also fails on those before it. It always fails on a wrong step.
GRAVEST_FIRST = (Verdict.REFUTED, Verdict.ILL_FORMED, Verdict.SUSPECT, Verdict.UNKNOWN, Verdict.TESTED)


class SinceBaseline(StrEnum):
    """How a step that is not proved compares with a baseline."""

    KNOWN = "known"
    NEW = "new"
    REGRESSED = "regressed"  # it was proved, until it was edited


@dataclass(frozen=True)
class Options:
    seed: int = 0
    timeout: float | None = None  # seconds for one step: a last resort, as work is counted
    budget: Budget = field(default_factory=Budget)
    conventions: tuple[tuple[str, bool], ...] = ()  # by name, those that the project fixes (true) or forbids (false)


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy every given, by the LaTeX of their symbols, and what the two sides come to."""

    values: dict[str, str]
    lhs: str
    rhs: str


@dataclass(frozen=True)
class Fix:
    """Replace the source text `old`, which starts at this line and column, with `new`."""

    line: int
    column: int
    old: str
    new: str


@dataclass(frozen=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True)
class StepResult:
    """The verdict on one step. `line` and `column` count from 1, within `cell` in a notebook."""

    file: str
    line: int
    column: int
    relation: str
    lhs: str
    rhs: str
    verdict: Verdict
    reason: str
    uses: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # in LaTeX: what it takes for both sides to be defined
    counterexample: Counterexample | None = None
    fix: Fix | None = None
    cell: int | None = None
    derivation: str | None = None
    expected: bool = False  # declared wrong on purpose
    hint: str | None = None  # for an unknown step, the `given:` comment that would settle it
    same_slip: bool = False  # flagged only for the wrong row that also breaks the step before
    code: str | None = None  # for a flagged or unknown step, a stable name for the kind of finding or cause
    rests_on: tuple[Place, ...] = ()  # the claims that a proof leans on, and that were not proved
    confirmed: bool | None = None  # for a proved step, whether the evaluator tried it on instances too
    remainder: str | None = None  # for an unknown step that was read, the LaTeX of what is left after cancelling
    guesses: tuple[str, ...] = ()  # what the text does not say, and was taken to be so
    ignored: bool = False  # silenced by a comment, or by the settings
    baseline: SinceBaseline | None = None

    def fails(self, strict: bool = False, fail_on: Verdict = Verdict.REFUTED) -> bool:
        """`strict` is the same as failing on `tested`."""
        if self.ignored:
            return False
        if self.expected:
            return not self.verdict.is_wrong
        if self.baseline is SinceBaseline.KNOWN:
            return False
        if self.baseline is SinceBaseline.REGRESSED or (self.baseline and self.verdict.is_flagged):
            return True
        mildest = GRAVEST_FIRST.index(Verdict.TESTED if strict else fail_on)
        return self.verdict.is_wrong or self.verdict in GRAVEST_FIRST[: mildest + 1]


@dataclass(frozen=True)
class FileProblem:
    """A file that could not be checked, or with `warning`, one that was checked with something missing."""

    file: str
    message: str
    warning: bool = False


@dataclass(frozen=True)
class Report:
    steps: tuple[StepResult, ...] = ()
    problems: tuple[FileProblem, ...] = ()

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(step.verdict for step in self.steps)
        return {verdict.value: counts[verdict] for verdict in Verdict}

    def exit_status(self, strict: bool = False, fail_on: Verdict = Verdict.REFUTED) -> int:
        if any(not problem.warning for problem in self.problems):
            return 2
        return int(any(step.fails(strict, fail_on) for step in self.steps))
