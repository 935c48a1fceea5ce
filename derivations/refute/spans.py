"""Intervals that hold every value of a term, from those of its parts."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from derivations import terms as t


@dataclass(frozen=True)
class Span:
    """Holds every value of a term. Whether an end is attained is not known."""

    lower: Fraction | float = -inf
    upper: Fraction | float = inf
    nonzero: bool = False

    @property
    def negative(self) -> bool:
        return self.upper < 0 or (self.upper == 0 and self.nonzero)

    @property
    def positive(self) -> bool:
        return self.lower > 0 or (self.lower == 0 and self.nonzero)

    def __contains__(self, other: "Span") -> bool:
        is_apart = not self.nonzero or other.nonzero or other.positive or other.negative
        return self.lower <= other.lower and other.upper <= self.upper and is_apart

    def __mul__(self, other: "Span") -> "Span":
        ends = [a * b if a and b else 0 for a in (self.lower, self.upper) for b in (other.lower, other.upper)]
        return Span(min(ends), max(ends), self.nonzero and other.nonzero)

    def __add__(self, other: "Span") -> "Span":
        rises = min(self.lower, other.lower) >= 0 and (self.positive or other.positive)
        falls = max(self.upper, other.upper) <= 0 and (self.negative or other.negative)
        return Span(self.lower + other.lower, self.upper + other.upper, rises or falls)


Known = Callable[[t.Term], Span | None]


def exactly(value: int | Fraction) -> Span:
    return Span(Fraction(value), Fraction(value), value != 0)


def span_of(known: Known, term: t.Term) -> Span:
    if not t.shape_of(term).is_scalar:
        return Span()
    if (found := known(term)) is not None:
        return found
    match term:
        case t.Number(value):
            return exactly(value)
        case t.Constant("pi"):
            return Span(3, 4, True)
        case t.Neg(argument):
            return exactly(-1) * span_of(known, argument)
        case t.Add((left, t.Neg(right))) if left == right:
            return exactly(0)
        case t.Add(terms):
            return sum((span_of(known, each) for each in terms), exactly(0))
        case t.Mul(factors):
            product = exactly(1)
            for factor in factors:
                product *= span_of(known, factor)
            return product
        case t.Div(numerator, denominator) if (below := span_of(known, denominator)).positive:
            return span_of(known, numerator) * Span(0, inf if not below.lower else 1 / Fraction(below.lower), True)
        case t.Pow(base, t.TWO):
            square = (span := span_of(known, base)) * span
            return Span(max(square.lower, 0), square.upper, square.nonzero)
        case t.Call("exp", argument):
            return Span(0, 1 if span_of(known, argument).upper <= 0 else inf, True)
        case t.Call("sqrt" | "abs", argument):
            return Span(0, inf, span_of(known, argument).nonzero)
        case t.Pow(base, _) if span_of(known, base).positive:
            return Span(0, inf, True)
        case t.Norm():
            return Span(0)
        case t.Call("sin" | "cos" | "tanh", _):
            return Span(-1, 1)
        case t.Call("log", argument):
            span = span_of(known, argument)
            return Span(0 if span.lower >= 1 else -inf, 0 if span.upper <= 1 else inf, span.upper < 1 or span.lower > 1)
    return Span()
