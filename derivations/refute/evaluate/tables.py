"""The values of families and functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import fmpq

from derivations.terms import Unsupported

from ..arithmetic import matrices as m
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, Undefined
from ..arithmetic.scalars import divide, exp, pi, power, whole

Key = tuple[int, ...]


class PastHorizon(Unsupported):
    """An endless family is drawn only so far."""


@dataclass(frozen=True)
class Table:
    """A family, or a function of indices and elements. Elements are numbered from 1."""

    cells: dict[Key, m.Value]
    endless: bool = False

    def cell(self, key: Key) -> m.Value:
        if key in self.cells:
            return self.cells[key]
        if self.endless:
            raise PastHorizon("a member of an endless family lies beyond those that were drawn")
        raise Undefined("an index is out of range")

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        return self.cell(tuple(map(whole, arguments)))

    def changed(self, key: Key, value: m.Value) -> "Table":
        return replace(self, cells=self.cells | {key: value})


@dataclass(frozen=True)
class Function(Table):
    """An arbitrary smooth function. Each cell has, for each entry of the value, a row of coefficients of `features`.

    `real` says which arguments are real. The polynomial is bent, where there are bounds, to keep within them.
    """

    real: tuple[bool, ...] = ()
    size: tuple[int, int] = (1, 1)
    lower: Scalar | None = None
    upper: Scalar | None = None

    def _split(self, arguments: Sequence[m.Value]) -> tuple[m.Value, list[list[Scalar]]]:
        reals = [m.entries_of(each) for each, real in zip(arguments, self.real, strict=True) if real]
        return self.cell(self._key(arguments)), reals

    def _key(self, arguments: Sequence[m.Value]) -> Key:
        return tuple(whole(each) for each, real in zip(arguments, self.real, strict=True) if not real)

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        cell, reals = self._split(arguments)
        basis = features([entry for each in reals for entry in each])
        return m.matrix(*self.size, [self._bounded(m.dot(row, basis)) for row in m.rows_of(cell)])

    def _bounded(self, x: Scalar) -> Scalar:
        if self.lower is None and self.upper is None:
            return x
        gap = HALF + x * x
        if self.lower is None or self.upper is None:
            return self.lower + gap if self.upper is None else self.upper - gap
        return self.lower + divide(self.upper - self.lower, ONE + gap)


DEGREES = (2, 3, 4)


def mixture(length: int, degree: int) -> list[int]:
    return [(at * (2 - degree % 2)) % 3 + 1 + at // 3 for at in range(length)]


def features(point: list[Scalar]) -> list[Scalar]:
    """1, each coordinate, and powers of mixtures of them, so that no mixed derivative vanishes."""
    return [ONE, *point, *(power(m.dot(point, mixture(len(point), degree)), fmpq(degree)) for degree in DEGREES)]


@dataclass(frozen=True)
class Density(Function):
    """A mass function with real arguments: a weight times normal densities, each centred on the arguments before.

    Each cell is the column (weight, centre, slope, variance). The weights move with the real conditions too.
    """

    integrated: tuple[bool, ...] = ()  # for each real argument
    summed: tuple[int, ...] = ()  # the positions in a key over which the weights add up to one

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        cell, reals = self._split(arguments)
        _, centre, slope, variance = m.entries_of(cell)
        pairs = list(zip(reals, self.integrated, strict=True))
        conditions = [entry for each, integrated in pairs if not integrated for entry in each]
        before = m.dot(conditions, map(fmpq, range(1, len(conditions) + 1))) if conditions else ZERO
        value = self._weight(self._key(arguments), before)
        for entry in (entry for each, integrated in pairs if integrated for entry in each):
            gap = entry - centre - slope * before
            value = value * exp(divide(gap * gap * -HALF, variance)) * power(pi() * variance * 2, -HALF)
            before = before + entry
        return value

    def _weight(self, key: Key, level: Scalar) -> Scalar:
        def raw(cell: m.Value) -> Scalar:
            weight, _, slope, _ = m.entries_of(cell)
            return weight * (ONE + power(slope * level, fmpq(2)))

        def is_rival(other: Key) -> bool:
            return all(a == b or at in self.summed for at, (a, b) in enumerate(zip(key, other, strict=True)))

        if not self.summed:
            return ONE
        return divide(
            raw(self.cell(key)), sum((raw(cell) for other, cell in self.cells.items() if is_rival(other)), ZERO)
        )

    def in_words(self, weight: str, centre: str, slope: str, variance: str) -> str:
        """Of one cell."""
        level = "c, the sum of the real conditions' entries weighted 1, 2, 3, ..."
        share = f"in proportion to {weight} (1 + ({slope} c)^2)" if not all(self.integrated) else weight
        normal = f"for each integrated entry, N({centre} + {slope} · (c + the entries before), {variance})"
        parts = [share] * bool(self.summed) + [normal] * any(self.integrated)
        return " times, ".join(parts) + (" at c = 0" if all(self.integrated) else f", with {level}")
