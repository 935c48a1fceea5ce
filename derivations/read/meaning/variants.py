"""Other things that a finished claim may mean: another layout of its derivatives, or a rounded or limiting equality."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from derivations import terms as t

from ..formula import Syntax
from . import customs
from .names import head
from .reading import Claim, Convention, Conventions, Guess, Guessed, Reading

ROUNDED = "to the digits shown"
_ROUNDED_DIGITS = range(3, 7)  # of a decimal among other terms. A shorter one, such as 0.25, is meant exactly


def _with_claim(reading: Reading, claim: t.Statement, *choices: str) -> Reading:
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
            others.append(replace(_with_claim(reading, turned), conventions=(*reading.conventions, convention)))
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
    sides = (t.Derivative(_replaced(side, definite), variable) for side in (claim.lhs, claim.rhs))
    return _with_claim(reading, t.Relation("=", *sides), "up to a constant")


def rounded(reading: Reading, asked: Claim) -> Reading | None:
    """A side that is written in decimals, or a worked example, claims only the digits that it shows."""
    claim = reading.step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=":
        return None
    for shown, other, value in ((asked.right, asked.left, claim.rhs), (asked.left, asked.right, claim.lhs)):
        if places := _places(shown.bare, asked.sign == "approx"):
            is_worked = bool(_decimals(other) or t.free_symbols(claim))  # from numbers that were rounded themselves
            gap = t.subtract(claim.lhs if value is claim.rhs else claim.rhs, value)
            return _with_claim(reading, _within(gap, value, places, is_worked), ROUNDED)
    digits = [len(each.replace(".", "").lstrip("0")) for side in (asked.left, asked.right) for each in _decimals(side)]
    if (digits := [each for each in digits if each in _ROUNDED_DIGITS]) and (
        reading.guesses or not t.free_symbols(claim)
    ):
        bound = t.Mul((t.number(Fraction(10, 10 ** min(digits))), t.Norm(claim.lhs)))
        return _with_claim(reading, t.Relation("<=", t.Norm(t.subtract(claim.lhs, claim.rhs)), bound), ROUNDED)
    return None


def _within(gap: t.Term, shown: t.Term, places: list[int], is_worked: bool) -> t.Statement:
    """The exact value was rounded or cut off to give what is shown."""
    unit = Fraction(1, 10) ** min(places)
    if places[1:] or not t.shape_of(gap).is_scalar:
        return t.Relation("<=", t.Pow(t.Norm(gap), t.TWO), t.number(len(places) * unit**2 / (1 if is_worked else 4)))
    if is_worked and min(places) > 1:
        return t.Relation("<", t.Call("abs", gap), t.number(unit))
    centre = t.number(-unit / 4 if isinstance(shown, t.Neg) else unit / 4)
    return t.Relation("<", t.Call("abs", t.subtract(gap, centre)), t.number(unit * 3 / 4 + unit / 10**6))


def _decimals(side: Syntax) -> list[str]:
    return [part.text for part in side.walk() if part.kind == "number" and "." in part.text]


def _places(side: Syntax, counts_whole: bool) -> list[int]:
    """The decimal places of each number, if the side is one number or an array of them."""
    parts = [part for part in side.walk() if part.kind not in ("neg", "matrix", "row", "list", "bracket")]
    if not all(part.kind == "number" for part in parts):
        return []
    wholes = [len(part.text.rstrip("0") or "0") - len(part.text) for part in parts if "." not in part.text]
    return [len(each.partition(".")[2]) for each in _decimals(side)] or wholes * counts_whole


def approximation(reading: Reading, asked: Claim) -> Reading | None:
    """How close an approximation is meant to be is a guess, unless it is of numbers or words give its order."""
    found = rounded(reading, asked)
    is_definite = asked.order is not None or (bool(_decimals(asked.right)) and not t.free_symbols(reading.step.claim))
    if (found := found or _to_degree(reading, asked)) is None or is_definite:
        return found
    doubt = Guess(Guessed.OPAQUE, r"\approx", cause="it is not said how close the sides are")
    return replace(found, guesses=(*found.guesses, doubt))


def to_order(reading: Reading, asked: Claim) -> Reading | None:
    """f = g + O(h^k) says that (f - g) / h^{k-1} tends to 0, whatever multiple of h^k each O stands for."""
    claim = reading.step.claim
    orders = [part for part in t.walk(claim) if isinstance(part, t.Apply) and _order_letter(part)]
    powers = {each: _power(each.arguments[0]) for each in orders}
    letters = {power and power[0] for power in powers.values()}
    if not isinstance(claim, t.Relation) or claim.sign != "=" or len(letters) != 1 or not (letter := letters.pop()):
        return None
    least = min(power[1] - (_order_letter(each) in customs.ORDERS) for each, power in powers.items() if power)
    written = _degree(_replaced(claim.rhs, dict.fromkeys(orders, t.ONE)), letter)
    is_expansion = written is not None and 0 < written <= least  # the rest is of a higher power than all before it
    if customs.letter_of(letter.name) not in customs.SMALL and not is_expansion:
        return None
    multiples = {
        each: t.Mul(
            (
                t.Pow(letter, t.number(power[1] + (_order_letter(each) not in customs.ORDERS))),
                t.Symbol(f"c_{{{at}}}", each.symbol.domain),
            )
        )
        for at, (each, power) in enumerate(powers.items(), 1)
        if power
    }
    left = [guess for guess in reading.guesses if guess.kind is not Guessed.OPAQUE or not _is_order(guess.name)]
    return replace(
        _with_claim(reading, _vanishes(_replaced(claim, multiples), letter, least), f"as `{letter.name}` tends to 0"),
        guesses=tuple(left),
    )


def _to_degree(reading: Reading, asked: Claim) -> Reading | None:
    """To the order that the text names, or else to that of the right side, in the one letter that is small."""
    claim = reading.step.claim
    if not isinstance(claim, t.Relation):
        return None
    small = [
        each
        for each in t.free_symbols(claim)
        if each.domain == t.SCALAR and not each.parameters and customs.letter_of(each.name) in customs.SMALL
    ]
    named = [
        each
        for each in t.free_symbols(claim)
        if asked.small and (lone := head(asked.small)) and each.name == lone.whole
    ]
    if len(named or small) != 1:
        return None
    letter = (named or small)[0]
    order = asked.order if asked.order is not None else _degree(claim.rhs, letter)
    if not order:
        return None
    return _with_claim(reading, _vanishes(claim, letter, order), f"to order {order} in `{letter.name}`")


def _vanishes(claim: t.Relation, letter: t.Symbol, order: int) -> t.Statement:
    gap = t.subtract(claim.lhs, claim.rhs)
    shape = t.shape_of(gap)
    below = (each.denominator for each in t.walk(gap) if isinstance(each, t.Div))
    if any(_vanishes_with(each, letter) for each in below):
        total: t.Term = t.Limit(letter, t.Div(gap, t.Pow(letter, t.number(order))) if order else gap, t.ZERO)
    else:  # the first terms of its series, less their factorials
        slopes = accumulate(range(order), lambda body, _: t.Derivative(body, letter), initial=gap)
        total = t.add(
            *(t.Mul((t.Pow(letter, t.number(at)), t.At(letter, each, t.ZERO))) for at, each in enumerate(slopes))
        )
    return t.Relation("=", total, t.ZERO if shape.is_scalar else t.Zeros(shape.rows, shape.columns))


def _vanishes_with(term: t.Term, letter: t.Symbol) -> bool:
    if isinstance(term, t.Mul):
        return any(_vanishes_with(each, letter) for each in term.factors)
    return (term.base if isinstance(term, t.Pow) else term) == letter


def _degree(term: t.Term, letter: t.Symbol) -> int | None:
    """Of a polynomial in the letter."""
    if letter not in t.free_symbols(term):
        return 0
    if power := _power(term):
        return power[1]
    parts = [_degree(each, letter) for each in t.children(term) if isinstance(each, t.Term)]
    degrees = [each for each in parts if each is not None]
    if (
        len(degrees) < len(parts)
        or not isinstance(term, t.Add | t.Neg | t.Mul | t.Div)
        or (isinstance(term, t.Div) and degrees[1])
    ):
        return None
    return max(degrees) if isinstance(term, t.Add) else sum(degrees)


def _order_letter(call: t.Apply) -> str | None:
    return next((each for each in (*customs.ORDERS, *customs.LITTLE_ORDERS) if call.symbol.name == f"{each}(#1)"), None)


def _is_order(written: str) -> bool:
    return written.partition("(")[0] in (*customs.ORDERS, *customs.LITTLE_ORDERS)


def _power(term: t.Term) -> tuple[t.Symbol, int] | None:
    base, exponent = (term.base, term.exponent) if isinstance(term, t.Pow) else (term, t.ONE)
    is_whole = isinstance(exponent, t.Number) and exponent.value.denominator == 1
    if isinstance(base, t.Symbol) and base.domain == t.SCALAR and isinstance(exponent, t.Number) and is_whole:
        return base, int(exponent.value)
    return None


def _replaced(tree: Any, values: Mapping[Any, t.Term]) -> Any:
    return values.get(tree) or t.map_children(tree, partial(_replaced, values=values))
