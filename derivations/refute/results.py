"""What a search can end in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class _Searched:
    work: int = field(default=0, kw_only=True, compare=False)  # what the search took


@dataclass(frozen=True)
class Counterexample(_Searched):
    """Values that satisfy every given, by the LaTeX of their symbols, at which the claim is defined and false."""

    values: dict[str, str]
    lhs: str
    rhs: str
    note: str


@dataclass(frozen=True)
class Held(_Searched):
    count: int
    sizes: str


@dataclass(frozen=True)
class NowhereDefined(_Searched):
    """Shown from the bounds of the symbols, never from instances alone."""

    reason: str


@dataclass(frozen=True)
class NoInstance(_Searched):
    """The givens could not be met."""

    reason: str


@dataclass(frozen=True)
class NotEvaluated(_Searched):
    """The claim is beyond the evaluator, or was undefined wherever it was tried."""

    reason: str
    doubtful: bool = False  # it looked false, in a way that is no refutation
    undefined: bool = False  # a side had no value wherever it was tried, or had one only at equal sizes


Result = Counterexample | Held | NowhereDefined | NoInstance | NotEvaluated
