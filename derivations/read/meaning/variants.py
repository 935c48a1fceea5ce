"""Other things that a finished claim may mean: another layout of its derivatives, an antiderivative, or a rounding."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from derivations import terms as t

from ..formula import Syntax
from .reading import Claim, Convention, Conventions, Reading

ROUNDED = "to the digits shown"
_FEWEST_ROUNDED = 3
_ROUNDED_DIGITS = range(3, 7)  # of a decimal among other terms. A shorter one, such as 0.25, is meant exactly


def with_claim(reading: Reading, claim: t.Statement, *choices: str) -> Reading:
    return replace(
        reading, step=t.Step(claim, reading.step.givens), choices=(*reading.choices, *choices), sketcher=None
    )


def layouts(reading: Reading, settings: Conventions) -> Iterator[Reading]:
    """The reading as it is, and with its derivatives by vectors turned. One that the settings fix stands alone."""
    claim = reading.step.claim
    others = []
    for convention in (Convention.DENOMINATOR_LAYOUT, Convention.ROW_GRADIENTS):
        if convention in settings.forbidden or not any(isinstance(each, t.Derivative) for each in t.walk(claim)):
            continue
        try:
            turned = _turned(claim, of_scalars=convention is Convention.ROW_GRADIENTS)
        except (t.IllFormed, t.Unsupported):
            break
        if turned != claim:
            others.append(replace(with_claim(reading, turned), conventions=(*reading.conventions, convention)))
    yield from [each for each in others if each.conventions[-1] in settings.fixed] or (reading, *others)


def _turned(tree: Any, of_scalars: bool) -> Any:
    if isinstance(tree, t.Derivative) and not isinstance(tree.body, t.Derivative):
        of, by = t.shape_of(tree.body), t.shape_of(tree.variable)
        if of.is_scalar == of_scalars and by.is_column and not by.is_scalar:
            return t.Transpose(tree)
    return t.map_children(tree, partial(_turned, of_scalars=of_scalars))


def indefinite(reading: Reading) -> Reading:
    """An integral of a formula, without limits and with its variable free beside it, stands for an antiderivative."""
    claim = reading.step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=":
        return reading
    parts = list(t.walk(claim))
    integrals = [
        each
        for each in parts
        if isinstance(each, t.Integral) and each.upper == t.INFINITY == getattr(each.lower, "argument", None)
    ]
    variables = {each.variable for each in integrals}
    is_formula = not any(isinstance(each, t.Apply | t.Density | t.Moment) for each in parts) and not reading.sources
    if (
        len(variables) != 1
        or not is_formula
        or (variable := variables.pop()) not in t.free_symbols(claim)
        or variable.domain != t.SCALAR
    ):
        return reading
    inner, start = (t.fresh(t.Symbol(name), (claim,)) for name in (variable.name, variable.name + "_0"))
    definite = {
        each: t.Integral(inner, t.substitute(each.body, {variable: inner}), start, variable) for each in integrals
    }
    sides = (t.Derivative(replaced(side, definite), variable) for side in (claim.lhs, claim.rhs))
    return with_claim(reading, t.Relation("=", *sides), "up to a constant")


def rounded(reading: Reading, asked: Claim) -> Reading | None:
    """A side that is written in decimals, or a worked example, claims only the digits that it shows."""
    claim = reading.step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=":
        return None
    for shown, other, value in ((asked.right, asked.left, claim.rhs), (asked.left, asked.right, claim.lhs)):
        if places := _places(shown.bare, asked.sign == "approx"):
            is_worked = shows_decimals(other) or bool(
                t.free_symbols(claim)
            )  # from numbers that were rounded themselves
            gap = t.subtract(claim.lhs if value is claim.rhs else claim.rhs, value)
            shares = (Fraction(1, 2 * int(each.replace(".", ""))) for each in _decimals(other) if _is_rounded(each))
            carried: list[t.Term] = [t.Mul((t.number(each), t.Norm(value))) for each in shares]
            return with_claim(reading, _within(gap, value, places, is_worked, carried), ROUNDED)
    digits = [len(each.replace(".", "").lstrip("0")) for side in (asked.left, asked.right) for each in _decimals(side)]
    if (digits := [each for each in digits if each in _ROUNDED_DIGITS]) and (
        reading.guesses or not t.free_symbols(claim)
    ):
        bound = t.Mul((t.number(Fraction(10, 10 ** min(digits))), t.Norm(claim.lhs)))
        return with_claim(reading, t.Relation("<=", t.Norm(t.subtract(claim.lhs, claim.rhs)), bound), ROUNDED)
    return None


def _within(gap: t.Term, shown: t.Term, places: list[int], is_worked: bool, carried: list[t.Term]) -> t.Statement:
    """The exact value was rounded or cut off to give what is shown. `carried` is the error of rounded inputs."""
    unit = Fraction(1, 10) ** min(places)
    if places[1:] or not t.shape_of(gap).is_scalar:
        return t.Relation("<=", t.Pow(t.Norm(gap), t.TWO), t.number(len(places) * unit**2 / (1 if is_worked else 4)))
    if is_worked and min(places) > 1:
        return t.Relation("<", t.Call("abs", gap), t.add(t.number(unit), *carried))
    centre = t.number(-unit / 4 if isinstance(shown, t.Neg) else unit / 4)
    return t.Relation("<", t.Call("abs", t.subtract(gap, centre)), t.number(unit * 3 / 4 + unit / 10**6))


def _is_rounded(decimal: str) -> bool:
    """Nobody chooses a number such as 0.128 for an example."""
    return len(decimal.replace(".", "").lstrip("0")) >= _FEWEST_ROUNDED


def shows_decimals(side: Syntax) -> bool:
    return bool(_decimals(side))


def _decimals(side: Syntax) -> list[str]:
    return [part.text for part in side.walk() if part.kind == "number" and "." in part.text]


def _places(side: Syntax, counts_whole: bool) -> list[int]:
    """The decimal places of each number, if the side is one number or an array of them."""
    if (scaled := _in_powers_of_ten(side)) is not None:
        return [scaled]
    parts = [part for part in side.walk() if part.kind not in ("neg", "matrix", "row", "list", "bracket")]
    if not all(part.kind == "number" for part in parts):
        return []
    wholes = [len(part.text.rstrip("0") or "0") - len(part.text) for part in parts if "." not in part.text]
    return [len(each.partition(".")[2]) for each in _decimals(side)] or wholes * counts_whole


def _in_powers_of_ten(side: Syntax) -> int | None:
    """The place of the last digit of 4.3 x 10^9."""
    unsigned = side.parts[0] if side.kind == "neg" else side
    factors = [each.bare for each in unsigned.items("run") if each.kind != "times"]
    if len(factors) != 2 or factors[0].kind != "number" or factors[1].kind != "sup":
        return None
    base, above = (each.bare for each in factors[1].parts)
    power = above.parts[0].bare if above.kind == "neg" else above
    if not base.is_a("number", "10") or power.kind != "number" or not power.text.isdigit() or len(power.text) > 3:
        return None
    return len(factors[0].text.partition(".")[2]) - int(power.text) * (-1 if above.kind == "neg" else 1)


def replaced(tree: Any, values: Mapping[Any, t.Term]) -> Any:
    return values.get(tree) or t.map_children(tree, partial(replaced, values=values))
