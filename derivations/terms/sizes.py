"""Sizes are polynomials in size symbols, kept in one order so that m + n and n + m are the same term."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from .algebra import Add, Mul, Neg, Pow
from .build import add, multiply, number
from .errors import IllFormed
from .node import Term
from .symbols import ONE, Cardinality, Number, Range, Shape, Symbol

_Polynomial = dict[tuple[Term, ...], int]
_LARGEST_POWER = 8


def shape(rows: Term | int, columns: Term | int = 1) -> Shape:
    return Shape(canonical_size(rows), canonical_size(columns))


@lru_cache(maxsize=1024)
def canonical_size(size: Term | int) -> Term:
    if isinstance(size, int):
        return Number(Fraction(size))
    monomials = sorted(_expand(size).items(), key=lambda item: (item[1] < 0, -len(item[0]), repr(item[0])))
    terms = [(count, multiply(number(abs(count)), *atoms)) for atoms, count in monomials if count]
    return add(*(term if count > 0 else Neg(term) for count, term in terms))


def _expand(size: Term) -> _Polynomial:
    match size:
        case Number(value) if value.denominator == 1:
            return {(): value.numerator}
        case Cardinality(of) if of.size is not None:
            return {(): of.size}
        case Symbol(domain=Range(), parameters=()) | Cardinality():
            return {(size,): 1}
        case Neg(argument):
            return {atoms: -count for atoms, count in _expand(argument).items()}
        case Add(terms):
            total: Counter[tuple[Term, ...]] = Counter()
            for term in terms:
                total.update(_expand(term))
            return total
        case Pow(base, Number(power)) if power.denominator == 1 and 0 <= power <= _LARGEST_POWER:
            return _expand(Mul((base,) * power.numerator))
        case Mul(factors):
            product = _expand(ONE)
            for factor in factors:
                product = _times(product, _expand(factor))
            return product
    raise IllFormed("a size must be a sum or product of whole numbers and sizes", size)


def _times(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    product: Counter[tuple[Term, ...]] = Counter()
    for left_atoms, left_count in left.items():
        for right_atoms, right_count in right.items():
            product[tuple(sorted(left_atoms + right_atoms, key=repr))] += left_count * right_count
    return product
