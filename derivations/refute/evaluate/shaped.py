"""Arbitrary functions that are built to have a property: a polynomial of high degree has hardly any."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, is_zero, spend
from ..arithmetic.scalars import divide, exp, sign, sqrt, whole
from .tables import Function, Key


@dataclass(frozen=True)
class Axis:
    """slope u + curvature u² / 2 + bump u² / (1 + u²) + bend (√(1 + u²) - 1), where u runs along `direction`.

    Per unit, the bump has a curvature from -1/2 to 2 and slopes below 2/3; the bend from 0 to 1, and below 1.
    """

    direction: list[Scalar]
    slope: Scalar = ZERO
    curvature: Scalar = ZERO
    bump: Scalar = ZERO
    bend: Scalar = ZERO

    def at(self, offset: list[Scalar]) -> Scalar:
        spend(len(offset) + 8)
        u = m.dot(self.direction, offset)
        value = u * (u * (self.curvature * HALF) + self.slope)
        if self.bump:
            value = value + divide(u * u, ONE + u * u) * self.bump
        return value + (sqrt(ONE + u * u) - ONE) * self.bend if self.bend else value

    def least_curvature(self, side: int) -> Scalar:
        """Of the function times `side`, or a little less."""
        bump = self.bump * side
        return self.curvature * side + min(-bump / 2, bump * 2) + min(self.bend * side, ZERO)

    @property
    def wobble(self) -> Scalar:
        """How far the slope strays, if the curvature is zero."""
        return abs(self.bump) * 2 / 3 + abs(self.bend)


@dataclass(frozen=True)
class Surface:
    """A sum of functions along orthonormal axes, zero at the centre. Its properties can be read off theirs."""

    centre: list[Scalar]
    axes: list[Axis]

    def at(self, point: list[Scalar]) -> Scalar:
        offset = [each - own for each, own in zip(point, self.centre, strict=True)]
        return sum((axis.at(offset) for axis in self.axes), ZERO)

    def has(self, name: t.FunctionProperty, constant: Scalar | None) -> bool:
        """Certainly. With no constant, some will do."""
        convexity, concavity = (min(axis.least_curvature(side) for axis in self.axes) for side in (1, -1))
        is_straight = not any(axis.curvature for axis in self.axes)
        match name:
            case "convex" | "concave":
                return bool((convexity if name == "convex" else concavity) >= 0)
            case "strongly convex":
                return bool(convexity > 0 if constant is None else convexity >= constant)
            case "smooth":
                return constant is None or bool(-min(convexity, concavity) <= constant)
            case "Lipschitz":
                steepest = sum(abs(axis.slope) + axis.wobble for axis in self.axes)
                return is_straight and (constant is None or bool(steepest <= constant))
            case "nondecreasing" | "nonincreasing":
                side = 1 if name == "nondecreasing" else -1
                rises = all(axis.slope * side >= axis.wobble and min(axis.direction) >= 0 for axis in self.axes)
                return is_straight and rises

    def is_least_at_centre(self, side: int) -> bool:
        """Times `side`."""
        return all(not a.slope and min(a.curvature * side, a.bump * side, a.bend * side) >= 0 for a in self.axes)


@dataclass(frozen=True)
class Shaped(Function):
    """A scalar function of one real argument. Each cell is its value at the centre of that cell's surface."""

    surfaces: dict[Key, Surface] = field(default_factory=dict)

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        level, (point,) = self._split(arguments)
        key = tuple(whole(each) for each, real in zip(arguments, self.real, strict=True) if not real)
        return level + self.surfaces[key].at(point)

    def stays_beyond(self, limit: Scalar, side: int, strictly: bool) -> bool:
        """Above it everywhere, or below it if `side` is -1."""
        gaps = [level - limit for level in self.cells.values() if level is not limit or strictly]
        is_beyond = all(sign(gap) == side or (not strictly and is_zero(gap)) for gap in gaps)
        return is_beyond and all(each.is_least_at_centre(side) for each in self.surfaces.values())


@dataclass(frozen=True)
class Integrable(Function):
    """p(x) exp(-|x|²/2), with p affine, or 1/2 + p² if it is to be positive. Or else p(x) + `bowl` |x|².

    The first has a finite integral, and so has the exponential of the second or of its negative.
    """

    bowl: int = 0

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        cell, reals = self._split(arguments)
        point = [entry for each in reals for entry in each]
        square, lines = m.dot(point, point), [m.dot(row, [ONE, *point]) for row in m.rows_of(cell)]
        if self.bowl:
            return m.matrix(*self.size, [line + square * self.bowl for line in lines])
        return m.matrix(*self.size, [self._bounded(line) * exp(square * -HALF) for line in lines])
