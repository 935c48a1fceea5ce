"""Shorthands that build terms without needless nesting, for code that makes terms rather than reads them."""

from fractions import Fraction

from .algebra import Add, Div, Mul, Neg
from .node import Term
from .symbols import ONE, ZERO, Number


def number(value: int | Fraction) -> Term:
    """A rational as a person writes it."""
    if value < 0:
        return Neg(number(-value))
    if value.denominator == 1:
        return Number(Fraction(value))
    return Div(number(value.numerator), number(value.denominator))


def add(*terms: Term) -> Term:
    flat = tuple(part for term in terms for part in (term.terms if isinstance(term, Add) else (term,)))
    return Add(flat) if len(flat) > 1 else flat[0] if flat else ZERO


def subtract(left: Term, right: Term) -> Term:
    return add(left, Neg(right))


def multiply(*factors: Term) -> Term:
    """Inner products keep their brackets, which may be what makes a run of factors a scalar."""
    kept = tuple(factor for factor in factors if factor != ONE)
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE
