"""Forms: sums of polynomial * exp(polynomial) in atoms, which stand for variables that have no single value.

The logarithms of a variable are atoms too, so x^a (1 - x)^b and z^k / k! are forms. Coefficients are numbers.
"""

from enum import IntEnum
from itertools import count

from .duals import Dual
from .numbers import ONE, ZERO, Scalar, Subtracting, is_zero, spend

Atom = int  # a serial number, a `Support` and a `Role`, packed so that monomials sort and hash quickly
Monomial = tuple[Atom, ...]  # sorted, with repeats
Polynomial = dict[Monomial, Scalar]
Part = tuple[Polynomial, Polynomial]  # a factor, and an exponent that has no constant term


class Support(IntEnum):
    REAL = 0
    POSITIVE = 4
    UNIT = 8  # between 0 and 1
    COUNT = 12


class Role(IntEnum):
    ITSELF = 0
    LOG = 1
    LOG_COMPLEMENT = 2  # log(1 - x)
    LOG_FACTORIAL = 3


_serials = count(0, 16)


def new_atom(support: Support = Support.REAL) -> Atom:
    return next(_serials) + support


def support_of(atom: Atom) -> int:
    return atom & 12


def variable_of(atom: Atom) -> Atom:
    return atom & ~3


def is_positive(atom: Atom) -> bool:
    return atom == variable_of(atom) and support_of(atom) in (Support.POSITIVE, Support.UNIT)


class Form(Subtracting):
    """Never a constant: `form` gives the number instead."""

    __slots__ = ("parts",)

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) is Dual:
            return NotImplemented
        return form(self.parts + parts_of(other))

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is Dual:
            return NotImplemented
        others = parts_of(other)
        return form([(_times(p, q), _plus(e, f)) for p, e in self.parts for q, f in others])

    __radd__ = __add__
    __rmul__ = __mul__


def form(parts: list[Part]) -> Scalar:
    merged: list[Part] = []
    for factor, exponent in parts:
        spend(len(merged))
        for position, (earlier, its_exponent) in enumerate(merged):
            # Two balls compare equal only if they are one object or both exact, so this merges only true equals.
            if its_exponent == exponent:
                merged[position] = _plus(earlier, factor), exponent
                break
        else:
            merged.append((factor, exponent))
    merged = [part for part in merged if part[0]]
    if not merged:
        return ZERO
    factor, exponent = merged[0]
    return factor[()] if len(merged) == 1 and not exponent and len(factor) == 1 and () in factor else Form(merged)


def atom_form(atom: Atom) -> Scalar:
    return Form([({(atom,): ONE}, {})])


def parts_of(x: Scalar) -> list[Part]:
    return x.parts if type(x) is Form else [] if is_zero(x) else [({(): x}, {})]


def as_polynomial(x: Scalar) -> Polynomial | None:
    if type(x) is Dual or len(parts := parts_of(x)) > 1:
        return None
    return {} if not parts else None if parts[0][1] else parts[0][0]


def as_atom(x: Scalar) -> Atom | None:
    match list((as_polynomial(x) or {}).items()):
        case [((atom,), coefficient)] if coefficient == 1:
            return atom
    return None


def split(polynomial: Polynomial, variables: frozenset[Atom]) -> dict[Monomial, Scalar]:
    """As a polynomial in these variables and their logarithms, whose coefficients are forms in the others."""
    spend(len(polynomial))
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        own = tuple([atom for atom in monomial if variable_of(atom) in variables])
        rest = tuple([atom for atom in monomial if atom not in own])
        groups.setdefault(own, {})[rest] = coefficient
    return {own: form([(rest, {})]) for own, rest in groups.items()}


def _plus(left: Polynomial, right: Polynomial) -> Polynomial:
    if not left or not right:
        return left or right
    spend(len(right))
    total = dict(left)
    for monomial, coefficient in right.items():
        if monomial not in total:
            total[monomial] = coefficient
        elif is_zero(both := total[monomial] + coefficient):
            del total[monomial]
        else:
            total[monomial] = both
    return total


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    spend(len(left) * len(right) * (1 + max(map(len, left), default=0) // 16))
    product: Polynomial = {}
    for first, a in left.items():
        for second, b in right.items():
            monomial = tuple(sorted(first + second)) if second else first
            product[monomial] = product[monomial] + a * b if monomial in product else a * b
    return {monomial: coefficient for monomial, coefficient in product.items() if not is_zero(coefficient)}
