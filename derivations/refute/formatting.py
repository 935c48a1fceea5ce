"""Numbers, matrices and functions as text."""

from typing import Any

from flint import arb, fmpq

from .arithmetic import matrices as m
from .arithmetic.numbers import HALF, ONE, Scalar, is_zero
from .evaluate.shaped import Integrable, Shaped, Surface
from .evaluate.tables import DEGREES, Density, Function, Key, mixture

DIGITS = (6, 12, 24, 48, 96)
_LONGEST_FRACTION = 160  # bits; a longer one is shown in decimals
_PLAIN_DENOMINATOR, _PLAIN_SIZE, _SHARP_BITS = 64, 10**6, 90  # of a ball that is shown as the fraction it holds


def show(value: Any, digits: int = DIGITS[0]) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, m.Matrix):
        rows = [", ".join(show(entry, digits) for entry in row) for row in m.rows_of(value)]
        return f"[{', '.join(rows if value.columns == 1 else (f'[{row}]' for row in rows))}]"
    if isinstance(value, fmpq) and value.height_bits() <= _LONGEST_FRACTION:
        return str(value)
    ball = arb(value)
    if ball.contains(0):
        return "≈0" if ball.rad() < fmpq(1, _PLAIN_SIZE) else f"≈0 ± {float(abs(ball).upper()):.2g}"
    # A value that came by way of logarithms or roots is only enclosed, however simple it is.
    # FLINT ends the process when asked for the whole number in a ball with a vast exponent, of either sign.
    is_plain = fmpq(1, _PLAIN_SIZE) < abs(ball) < _PLAIN_SIZE and ball.rel_accuracy_bits() > _SHARP_BITS
    for denominator in range(1, _PLAIN_DENOMINATOR + 1) if is_plain else ():
        if (numerator := (ball * denominator).unique_fmpz()) is not None:
            return f"≈{fmpq(numerator, denominator)}"
    is_wide = ball.rel_accuracy_bits() < 3 * digits
    return "≈" + decimal(ball, digits) + (f" ± {float(ball.rad()):.1g}" if is_wide else "")


def decimal(value: Any, digits: int) -> str:
    return str(arb(value).str(digits, radius=False, more=True))


def _combination(coefficients: list[Scalar], names: list[str]) -> str:
    pairs = ((c, name) for c, name in zip(coefficients, names, strict=True) if not is_zero(c))
    terms = (name if name and c == 1 else f"-{name}" if name and c == -1 else f"{show(c)} {name}" for c, name in pairs)
    return " + ".join(map(str.strip, terms)).replace("+ -", "- ") or "0"


def _coordinates(count: int) -> list[str]:
    return ["t"] if count == 1 else [f"t_{at + 1}" for at in range(count)]


def _bracketed(text: str) -> str:
    return f"({text})" if " " in text or text.startswith("-") else text


def function_text(function: Function, key: Key) -> str:
    """In t, whose entries are those of all its real arguments."""
    cell = function.cells[key]
    if isinstance(function, Shaped):
        return _surface(function.surfaces[key], cell)
    if isinstance(function, Density):
        return function.in_words(*map(show, m.entries_of(cell)))
    entries = [_entry(function, row) for row in m.rows_of(cell)]
    return entries[0] if len(entries) == 1 else f"[{', '.join(entries)}]"


def _entry(function: Function, row: list[Scalar]) -> str:
    if isinstance(function, Integrable):
        names = ["", *_coordinates(len(row) - 1)]
        if function.bowl:
            return _combination([*row, ONE * function.bowl], [*names, "|t|^2"])
        return f"{_bracketed(_bounded(function, _combination(row, names)))} exp(-|t|^2 / 2)"
    names = _coordinates(len(row) - 1 - len(DEGREES))
    mixtures = (_combination(list(map(fmpq, mixture(len(names), degree))), names) for degree in DEGREES)
    powers = [f"{_bracketed(each)}^{degree}" for each, degree in zip(mixtures, DEGREES, strict=True)]
    return _bounded(function, _combination(row, ["", *names, *powers]))


def _bounded(function: Function, text: str) -> str:
    lower, upper = (None if end is None else show(end) for end in (function.lower, function.upper))
    if lower and upper:
        return f"{lower} + ({upper} - {lower}) / (3/2 + ({text})^2)"
    return f"{lower or upper} {'+' if lower else '-'} (1/2 + ({text})^2)" if lower or upper else text


def _surface(surface: Surface, level: Scalar) -> str:
    coefficients, names = [level], [""]
    for axis in surface.axes:
        line = [*axis.direction, -m.dot(axis.direction, surface.centre)]
        u = _bracketed(_combination(line, [*_coordinates(len(surface.centre)), ""]))
        coefficients += [axis.slope, axis.curvature * HALF, axis.bump, axis.bend]
        names += [u, f"{u}^2", f"{u}^2 / (1 + {u}^2)", f"(sqrt(1 + {u}^2) - 1)"]
    return _combination(coefficients, names)
