"""Drawing a function that is convex, smooth, Lipschitz, monotone or bounded, often only just."""

from dataclasses import dataclass

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ONE, ZERO, Scalar, midpoint
from ..evaluate.scope import Scope
from ..evaluate.shaped import Axis, Shaped, Surface
from ..evaluate.tables import Key
from .choices import Choices
from .declarations import Declaration
from .structures import orthogonal


@dataclass
class _Room:
    """What the properties leave open. None is no limit."""

    least: Scalar | None = None  # curvature
    greatest: Scalar | None = None
    steepest: Scalar | None = None
    trend: int = 0
    side: int = 0  # 1 if it must have a minimum, -1 if a maximum

    def narrow(self, name: t.FunctionProperty, constant: Scalar) -> None:
        match name:
            case "convex" | "strongly convex":
                self.raise_to(ZERO if name == "convex" else constant)
            case "concave":
                self.lower_to(ZERO)
            case "smooth":
                self.raise_to(-constant)
                self.lower_to(constant)
            case "Lipschitz":
                self.steepest = constant if self.steepest is None else min(self.steepest, constant)
            case "nondecreasing" | "nonincreasing":
                self.trend = 1 if name == "nondecreasing" else -1

    def raise_to(self, least: Scalar) -> None:
        self.least = least if self.least is None else max(self.least, least)

    def lower_to(self, greatest: Scalar) -> None:
        self.greatest = greatest if self.greatest is None else min(self.greatest, greatest)


class Shaper:
    def __init__(self, scope: Scope, symbol: t.Symbol, declaration: Declaration, choices: Choices) -> None:
        self._scope, self._symbol, self._declaration, self._choices = scope, symbol, declaration, choices
        self._label = symbol.name
        self._room = _Room(side=(declaration.optimum or declaration.floor or (None, 0))[1])
        for trait in sorted(declaration.traits, key=lambda each: each.constant is None):
            if trait.constant is not None:
                self._room.narrow(trait.property, midpoint(scope.value(trait.constant)))
            elif trait.property != "smooth":
                self._room.narrow(trait.property, self._between(ZERO, self._room.greatest) or ONE)

    def function(self, keys: list[Key]) -> Shaped:
        real = tuple(isinstance(each, t.Shape) for each in self._symbol.parameters)
        (domain,) = (each for each in self._symbol.parameters if isinstance(each, t.Shape))
        rows, columns = self._scope.size(domain)
        surfaces = {key: self._surface(rows * columns) for key in keys}
        return Shaped({key: self._level() for key in keys}, False, real, surfaces=surfaces)

    def _level(self) -> Scalar:
        if (floor := self._declaration.floor) is None:
            return self._choices.real(self._label)
        limit = self._scope.value(floor[0])
        return limit + self._choices.positive(self._label) * floor[1] if self._pick(3) == 2 else limit

    def _pick(self, count: int) -> int:
        return self._choices.below(self._label, count)

    def _between(self, low: Scalar | None, high: Scalar | None) -> Scalar:
        """Bounds are tight at the ends, so those come up often."""
        ends = [each for each in (high, low) if each is not None]
        if (at := self._pick(2 if self._choices.style == "tight" else 5)) < len(ends):
            return ends[at]
        gap = self._choices.positive(self._label)
        if low is not None and high is not None:
            return low + (high - low) * gap / (gap + 1)
        if high is not None:
            return high - gap
        return low + gap if low is not None else gap if self._pick(3) < 2 else -gap

    def _surface(self, size: int) -> Surface:
        room, optimum = self._room, self._declaration.optimum
        centre = [self._choices.real(self._label) for _ in range(0 if optimum else size)]
        is_turned = size > 1 and not room.trend and self._pick(2)
        directions = m.rows_of(orthogonal(size, self._label, self._choices) if is_turned else m.identity(size))
        is_plain = not self._pick(2)
        if room.steepest is None and not room.trend and (self._declaration.traits or self._pick(4) < 3):
            axes = [self._curved(each, is_plain) for each in directions]
        else:
            steepest = self._choices.positive(self._label) if room.steepest is None else room.steepest
            shares = [steepest / size] * size if self._pick(2) else [steepest, *[ZERO] * (size - 1)]
            axes = [self._straight(each, share, is_plain) for each, share in zip(directions, shares, strict=True)]
        return Surface(m.entries_of(self._scope.value(optimum[0])) if optimum else centre, axes)

    def _limits(self, low: Scalar | None, high: Scalar | None) -> tuple[Scalar | None, Scalar | None]:
        """Of a curvature at the centre, within these."""
        room = _Room(low, high)
        for least in (self._room.least, ZERO if self._room.side > 0 else None):
            if least is not None:
                room.raise_to(least)
        for greatest in (self._room.greatest, ZERO if self._room.side < 0 else None):
            if greatest is not None:
                room.lower_to(greatest)
        return room.least, room.greatest

    def _curved(self, direction: list[Scalar], is_plain: bool) -> Axis:
        room, curvature = self._room, self._between(*self._limits(None, None))
        slope = ZERO if room.side or curvature else self._choices.real(self._label)
        if is_plain:
            return Axis(direction, slope, curvature)
        side = room.side or 1
        below = None if room.least is None else curvature - room.least
        above = None if room.greatest is None else room.greatest - curvature
        widths = zip((below, above)[::side], (2, ONE / 2), strict=True)
        most = min((gap * factor for gap, factor in widths if gap is not None), default=None)
        bump = abs(curvature) * 4 + self._choices.positive(self._label) if most is None else most
        return Axis(direction, slope, curvature, bump=bump * side)

    def _straight(self, direction: list[Scalar], steepest: Scalar, is_plain: bool) -> Axis:
        room = self._room
        most = steepest / 2 if room.trend else steepest
        bend = ZERO if is_plain and not room.side else self._between(*self._limits(-most, most))
        if room.side:
            return Axis(direction, bend=ZERO if room.trend else bend)
        rest = steepest - abs(bend)
        slope = self._between(abs(bend), rest) * room.trend if room.trend else self._between(-rest, rest)
        return Axis(direction, slope, bend=bend)
