"""Taking a normal form apart into what varies and what does not."""

from collections.abc import Callable, Iterator

from derivations.terms import SCALAR, Domain, Symbol, Unsupported

from ..form import (
    Atom,
    Index,
    Monomial,
    Poly,
    Rational,
    Ring,
    arguments,
    assume,
    depends,
    entry,
    flattened,
    opened,
    replace_symbol,
    total,
)
from ..form.sums import SUM
from ..form.symbols import ENTRY

Test = Callable[[Atom], bool]


def product(ring: Ring, factors: Monomial) -> Poly:
    return Poly(ring, {factors: 1})


def is_natural(exponent: Rational) -> bool:
    return exponent > 0 and exponent.denominator == 1


def varying_with(*symbols: Symbol) -> Test:
    return lambda atom: depends(atom, symbols)


def collected(poly: Poly, varies: Test) -> dict[Monomial, Poly]:
    """Each product of varying factors, with its coefficient."""
    found: dict[Monomial, dict[Monomial, Rational]] = {}
    varying = {atom for atom in poly.atoms() if varies(atom)}
    for monomial, coefficient in poly.terms.items():
        inner = tuple([factor for factor in monomial if factor[0] in varying])
        found.setdefault(inner, {})[tuple([factor for factor in monomial if factor[0] not in varying])] = coefficient
    return {inner: Poly(poly.ring, terms) for inner, terms in found.items()}


def summands(poly: Poly, varies: Test) -> Iterator[tuple[Poly, list[Index], Poly, Monomial]]:
    """The form as terms `outside * sum(coefficient * factors for bound)`, where only the factors vary."""
    for inner, outside in collected(poly, varies).items():
        bound, body = flattened(product(poly.ring, inner))
        ends = (end for index in bound for end in (index.sort.first, index.sort.last) if end is not None)
        if any(varies(atom) for end in ends for atom in end.atoms()):
            raise Unsupported("a sum whose number of terms varies")
        for factors, coefficient in collected(body, varies).items():
            yield outside, bound, coefficient, factors


def linearly(poly: Poly, varies: Test, rule: Callable[[Monomial], Poly]) -> Poly:
    """A linear operator that commutes with finite sums, given by its value on products of varying factors."""
    return poly.ring.add(
        outside * total(coefficient * rule(factors), bound)
        for outside, bound, coefficient, factors in summands(poly, varies)
    )


def inner_forms(atom: Atom) -> list[Poly]:
    """What the atom is made of: its arguments, or its summand in fresh indices."""
    return [opened(atom)[1]] if atom[0].kind is SUM else arguments(atom)


def new_symbol(ring: Ring, domain: Domain = SCALAR, parameters: tuple[Domain, ...] = ()) -> Symbol:
    """One that no author can have written, and of which nothing is known."""
    return Symbol(f"\\xi_{{#{int(ring.fresh(ring.sort(None, None, None)))}}}", domain, parameters)


def new_scalar(ring: Ring, sign: int | None = None) -> tuple[Symbol, Poly]:
    symbol = new_symbol(ring)
    value = entry(ring, symbol)
    if sign is not None:
        assume(value, sign)
    return symbol, value


def at(poly: Poly, symbol: Symbol, value: Poly) -> Poly:
    """With a scalar set to a value."""
    return replace_symbol(poly, symbol, lambda _: value)


def coefficients(poly: Poly, symbol: Symbol) -> dict[Rational, Poly] | None:
    """Of the powers of a scalar, if the form depends on it in no other way."""
    variable = entry(poly.ring, symbol).atom
    found: dict[Rational, Poly] = {}
    for factors, coefficient in collected(poly, varying_with(symbol)).items():
        if any(atom != variable for atom, _ in factors):
            return None
        found[factors[0][1] if factors else 0] = coefficient
    return found


def affine(poly: Poly, symbol: Symbol) -> tuple[Poly, Poly] | None:
    """The slope and the intercept."""
    powers = coefficients(poly, symbol)
    if powers is None or not powers.keys() <= {0, 1}:
        return None
    return powers.get(1, poly.ring.zero), powers.get(0, poly.ring.zero)


def degrees(poly: Poly, symbol: Symbol) -> dict[int, Poly] | None:
    """The homogeneous parts of a polynomial in the entries of a symbol; None if it is no polynomial."""
    ring, found = poly.ring, dict[int, Poly]()
    for outside, bound, coefficient, factors in summands(poly, varying_with(symbol)):
        if not all(atom[0].kind is ENTRY and atom[0].data == symbol and is_natural(e) for atom, e in factors):
            return None
        degree = int(sum(e for _, e in factors))
        found[degree] = found.get(degree, ring.zero) + outside * total(coefficient * product(ring, factors), bound)
    return found
