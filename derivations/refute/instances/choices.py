"""Every choice behind an instance, recorded by name, so that the instance can be drawn again, or a simpler one."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Literal

from flint import fmpq

from ..arithmetic.numbers import ONE, ZERO, Scalar

Kind = Literal["real", "positive", "pick"]
Tape = dict[tuple[str, Kind, int], Scalar]
# "gentle" keeps most terms defined: numbers between 0 and 1, and square matrices positive definite.
# Many inequalities are extreme where entries are all 1 ("level"), all but the first ("outlier"), or 0 ("null").
# "tight" is generic, but meets the inequalities among the givens with little or nothing to spare.
Style = Literal[
    "generic", "gentle", "counts", "binary", "simple", "large", "tiny", "mixed", "level", "outlier", "null", "tight"
]

SIMPLEST: dict[Kind, tuple[Scalar, ...]] = {
    "real": (ZERO, ONE, -ONE, fmpq(2), fmpq(-2), fmpq(1, 2), fmpq(3)),
    "positive": (ONE, fmpq(2), fmpq(1, 2), fmpq(3), fmpq(4)),
    "pick": (ZERO, ONE),
}


class Choices:
    """Replays a tape. What the tape lacks is as simple as can be."""

    def __init__(self, style: Style = "generic", tape: Tape | None = None) -> None:
        self.style = style
        self.tape: Tape = {}
        self._replayed = tape or {}
        self._counts: Counter[tuple[str, Kind]] = Counter()

    def fresh(self, kind: Kind, is_first: bool = False) -> Scalar:
        return SIMPLEST[kind][0]

    def _next(self, label: str, kind: Kind) -> Scalar:
        self._counts[label, kind] = count = self._counts[label, kind] + 1
        key = label, kind, count
        value = self.tape[key] = self._replayed[key] if key in self._replayed else self.fresh(kind, count == 1)
        return value

    def real(self, label: str) -> Scalar:
        return self._next(label, "real")

    def positive(self, label: str) -> Scalar:
        return self._next(label, "positive")

    def below(self, label: str, count: int) -> int:
        return int(self._next(label, "pick")) % count


class RandomChoices(Choices):
    """`landmarks` are numbers near which a claim may turn: those that it mentions."""

    def __init__(
        self, random: Random, style: Style, landmarks: Sequence[Scalar] = (), tape: Tape | None = None
    ) -> None:
        super().__init__(style, tape)
        self._random, self._landmarks = random, landmarks

    def _below(self, count: int) -> int:
        return int(self._random.random() * count)

    def fresh(self, kind: Kind, is_first: bool = False) -> Scalar:
        if kind == "pick":
            return fmpq(self._below(5040))
        if self.style in ("level", "outlier"):
            return fmpq(1000) if is_first and self.style == "outlier" else ONE
        if self.style == "null":
            return super().fresh(kind)
        size = self._magnitude(self.style)
        if kind == "positive":
            return size or ONE
        return size if self.style in ("gentle", "counts", "binary") or self._below(2) else -size

    def _magnitude(self, style: Style) -> Scalar:
        match style:
            case "generic" | "tight":
                return fmpq(1 + self._below(11), 2 + self._below(4))
            case "gentle":
                return fmpq(1 + self._below(12), 13)
            case "counts":
                return fmpq(1 + self._below(7))
            case "binary":
                return fmpq(self._below(2))
            case "simple":
                return fmpq(self._below(5) // 2 if self._below(2) else 1)
            case "large":
                return fmpq((1 + self._below(9)) * 10 ** (1 + self._below(3) ** 2))
            case "tiny":
                return 1 / self._magnitude("large")
        if self._landmarks and not self._below(3):
            near = self._landmarks[self._below(len(self._landmarks))]
            return near * (ONE, fmpq(2), fmpq(11, 10), near)[self._below(4)]
        return self._magnitude(("generic", "generic", "simple", "large", "tiny")[self._below(5)])
