"""One way of justifying a step, tried under every reading."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from derivations.check import Options, Outcome, Verdict, check_step
from derivations.read.formula import Syntax, Unread, parse
from derivations.read.meaning import ANY_SIZE, ROW_GRADIENTS, Fact, Reading, readings
from derivations.terms import (
    SCALAR,
    Distributed,
    Given,
    Independent,
    Moment,
    Random,
    Relation,
    Shape,
    Step,
    free_symbols,
    walk,
)

from .context import Form
from .forms import relation

_MATRIX_LETTERS = "ABCDFGHJMPQRSUVWXY"  # the other capitals are mostly counts and constants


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
    shape_doubt: str | None = None  # why a declared shape may no longer be meant

    def read(self, left: Syntax | None = None, right: Syntax | None = None) -> list[Reading]:
        """Every plausible reading, also of edited sides. Raises `Unread`."""
        found = readings(relation(self.sign, left or self.left, right or self.right), self.facts)
        # In a document that was wholly read, a gradient has its variable's shape.
        found = [each for each in found if each.note != ROW_GRADIENTS or self.doubt or each.inferred]
        return [_with_data_fixed(reading) if self.premise or self.doubt else reading for reading in found]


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
        """Every reading is wrong, or looks it."""
        return self.outcome.verdict.is_wrong or self.outcome.doubtful

    @property
    def gap(self) -> str | None:
        """Why the givens may be incomplete."""
        if self.outcome.doubtful:
            return self._first(_demoted) or "the optimum was not found"
        return self.shape_gap or self.attempt.doubt

    @property
    def shape_gap(self) -> str | None:
        return self._first(_dropped) or self._first(_undeclared) or self.attempt.shape_doubt

    def _first(self, find: Callable[[Reading], str | None]) -> str | None:
        return next(filter(None, map(find, self.others)), None)


def _with_data_fixed(reading: Reading) -> Reading:
    """Where no law is spoken of, a sample is just numbers: an equation in it need not hold for every outcome."""
    step = reading.step
    laws = [given for given in step.givens if isinstance(given.statement, Random | Independent)]
    others = tuple(given for given in step.givens if given not in laws)
    parts = (part for tree in (step.claim, *others) for part in walk(tree))
    if not laws or any(isinstance(part, Moment | Distributed | Independent) for part in parts):
        return reading
    bounded = tuple(given for given in laws if _bounds_its_variable(given) and not _has_equation(others))
    return replace(reading, step=Step(step.claim, others + bounded))


def _bounds_its_variable(given: Given) -> bool:
    law = given.statement.law if isinstance(given.statement, Random) else None
    return law is not None and law.name != "normal"


def _has_equation(givens: tuple[Given, ...]) -> bool:
    return any(isinstance(given.statement, Relation) and given.statement.sign == "=" for given in givens)


def _undeclared(reading: Reading) -> str | None:
    """What is on one side only is named first, as that is what a sentence would most likely settle."""
    if reading.opaque:
        return f"`{next(iter(reading.opaque))}` has no definition"
    guessed = [name for name, shape in reading.inferred.items() if shape != ANY_SIZE]
    if isinstance(claim := reading.step.claim, Relation):
        left, right = ({each.name for each in free_symbols(side)} for side in (claim.lhs, claim.rhs))
        if lone := next((name for name in guessed if name in left ^ right), None):
            return f"`{lone}` has no definition"
    if guessed:
        return f"`{guessed[0]}` is not declared"
    return "a size or the range of an index is not stated" if reading.inferred else None


def _demoted(reading: Reading) -> str | None:
    return next((f"`{name}` may be a scalar, though it is not written like one" for name in reading.demoted), None)


def _dropped(reading: Reading) -> str | None:
    return next((f"{fact.label} was not read" for fact, _ in reading.dropped if fact.role != "evidence"), None)


# The verdict on a step is the first of these that one of its readings gets.
_PRECEDENCE = (Verdict.PROVED, Verdict.TESTED, Verdict.UNKNOWN, Verdict.REFUTED, Verdict.ILL_FORMED)


def _may_not_commute(attempt: Attempt, reading: Reading, options: Options) -> list[str]:
    """Undeclared capitals that were taken for scalars, if the step fails where they are matrices."""
    symbols = free_symbols(reading.step.claim)
    scalars = {each.name for each in symbols if each.domain == SCALAR and not each.parameters}
    letters = [name for name in reading.inferred if name in scalars and name[0] in _MATRIX_LETTERS]
    laws = [given.statement for given in reading.step.givens if isinstance(given.statement, Random)]
    if any(isinstance(each.domain, Shape) and each.domain != SCALAR for each in symbols):
        random = {each.name for law in laws for each in free_symbols(law.variable)}
        letters = [name for name in letters if name not in random]
    elif len(letters) < 2 or laws or any(isinstance(part, Moment) for part in walk(reading.step)):
        return []
    if not letters:
        return []
    kinds = (Fact("kind", (parse(name),), word="square") for name in letters)
    try:
        general = replace(attempt, facts=(*attempt.facts, *kinds)).read()
    except Unread:
        return []
    verdicts = {check_step(each.step, options, search=False).verdict for each in general}
    # A law whose covariance is no longer one cannot be refuted.
    failures = {Verdict.REFUTED, Verdict.UNKNOWN} if isinstance(reading.step.claim, Distributed) else {Verdict.REFUTED}
    return letters if verdicts <= failures else []


def run(attempt: Attempt, options: Options, *, search: bool = True, hasty: bool = True) -> Trial:
    try:
        found = attempt.read()
    except Unread as problem:
        return Trial(attempt, Outcome(Verdict.UNKNOWN, problem.cause))
    outcomes = []
    for reading in found:
        outcome = check_step(reading.step, options, search=search, hasty=hasty)
        if outcome.verdict is Verdict.PROVED and reading.demoted:
            reason = f"it fits only if `{reading.demoted[0]}` is a scalar, though it is not written like one"
            outcome = Outcome(Verdict.UNKNOWN, reason, doubtful=True)
        if outcome.verdict is Verdict.PROVED and (letters := _may_not_commute(attempt, reading, options)):
            listed = " and ".join(f"`{each}`" for each in letters)
            outcome = Outcome(Verdict.UNKNOWN, f"holds if {listed} {'are scalars' if letters[1:] else 'is a scalar'}")
        if outcome.verdict is Verdict.PROVED:
            return Trial(attempt, outcome, reading, tuple(found))
        outcomes.append((outcome, reading))
    outcome, reading = min(outcomes, key=lambda pair: (_PRECEDENCE.index(pair[0].verdict), pair[0].doubtful))
    if outcome.verdict is Verdict.REFUTED and reading.stray:
        outcome = replace(outcome, reason=f"`{reading.stray[0]}` is used outside its sum, and {outcome.reason}")
    return Trial(attempt, outcome, reading, tuple(found))
