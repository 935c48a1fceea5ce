"""Common denominators, factors and exact division."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, gcd, lcm
from typing import TYPE_CHECKING, Any

from derivations.terms.budget import budget

from . import powers, signs, symbols
from .poly import NONNEGATIVE, Atom, Kind, Monomial, Poly, Rational, argument, ratio, rational

if TYPE_CHECKING:
    from .ring import Ring


class _Brackets(Kind):
    """A sum of terms that must stay whole under its exponent."""

    settles = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return arguments[0]

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return d(argument(atom))


class _Paren(_Brackets):
    """An irreducible denominator. Only in the result of `factorised` is its exponent positive."""

    parity = -1

    def sign(self, atom: Atom) -> int:
        return signs.by_bounds(argument(atom))

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        return argument(atom) ** int(exponent) if exponent > 0 else None


class _Radicand(_Brackets):
    """What stands under a root, with its sign as written. Its exponent is a fraction below 1."""

    def sign(self, atom: Atom) -> int:
        return signs.sign(argument(atom)) & NONNEGATIVE or NONNEGATIVE

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if exponent < 1 and exponent.denominator != 1:
            return None
        whole = floor(exponent)
        return powers.power(argument(atom), whole) * atom[0].ring.monomial([(atom, exponent - whole)])


PAREN, RADICAND = _Paren(), _Radicand()


def together(poly: Poly, may_clear: Callable[[Atom], bool] = lambda atom: True) -> tuple[Poly, dict[Atom, Rational]]:
    """A numerator with no brackets in its denominators, and the (negative) powers of brackets that restore `poly`."""
    ring = poly.ring
    cleared: dict[Atom, Rational] = {}
    while True:
        lowest: dict[Atom, Rational] = {}
        for monomial in poly.terms:
            for atom, exponent in monomial:
                if exponent < 0 and isinstance(atom[0].kind, _Brackets) and exponent < lowest.get(atom, 0):
                    lowest[atom] = exponent
        if (outermost := max(filter(may_clear, lowest), default=None)) is None:
            return poly, cleared
        shift = ceil(-lowest[outermost])
        cleared[outermost] = cleared.get(outermost, 0) - shift
        by_power: dict[Rational, dict[Monomial, Rational]] = {}
        for monomial, coefficient in poly.terms.items():
            rest = dict(monomial)
            exponent = rest.pop(outermost, 0)
            by_power.setdefault(exponent + shift, {})[tuple(rest.items())] = coefficient
        poly = ring.add(Poly(ring, terms) * ring.monomial([(outermost, e)]) for e, terms in by_power.items())


def content(poly: Poly, among: Callable[[Atom], bool] = lambda atom: True) -> tuple[Rational, Monomial, Poly]:
    """A positive number and a monomial that divide every term, and what is left."""
    tables = [dict(monomial) for monomial in poly.terms]
    least = {atom: min(table.get(atom, 0) for table in tables) for atom in poly.atoms() if among(atom)}
    common = {atom: exponent for atom, exponent in least.items() if exponent}
    values = poly.terms.values()
    scale = ratio(gcd(*(c.numerator for c in values)), lcm(*(c.denominator for c in values)))
    parts = []
    for table, coefficient in zip(tables, values, strict=True):
        for atom, exponent in common.items():
            table[atom] = rational(table.get(atom, 0) - exponent)
        parts.append(poly.ring.monomial(table.items(), ratio(coefficient, scale)))
    return scale, tuple(sorted(common.items())), poly.ring.add(parts)


def factorised(poly: Poly) -> tuple[Rational, Monomial]:
    """A number and powers of atoms with the product `poly`. Each irreducible sum is a `PAREN`, whatever its power."""
    if len(poly.terms) == 1:
        ((monomial, coefficient),) = poly.terms.items()
        return coefficient, monomial
    ring = poly.ring
    ring.spend(2 * len(poly.terms))
    numerator, exponents = together(poly)
    if not numerator:
        return 0, ()
    coefficient, common, primitive = content(numerator)
    found = list(common)
    for part, count in _irreducible(primitive):
        if len(part.terms) == 1:
            ((monomial, scale),) = part.terms.items()
            found += [(atom, exponent * count) for atom, exponent in monomial]
        elif part:
            atom, scale = ring.labelled(PAREN, None, [part])
            found.append((atom, count))
        else:
            return 0, ()
        coefficient *= scale**count
    for atom, exponent in found:
        exponents[atom] = rational(exponents.get(atom, 0) + exponent)
    return coefficient, tuple(sorted(factor for factor in exponents.items() if factor[1]))


def natural_sign(poly: Poly) -> int:
    """1 or -1, whichever makes a sum look as people write it: 1 - p, but N - 1, and ac - b^2."""
    if signs.has_sign(poly, NONNEGATIVE) or signs.has_sign(-poly, NONNEGATIVE):
        return 1 if signs.has_sign(poly, NONNEGATIVE) else -1
    leading = () if () in poly.terms and not symbols.is_integer(poly) else max(poly.terms, key=lambda m: (len(m), m))
    return 1 if poly.terms[leading] > 0 else -1


def cancelled(poly: Poly) -> Poly:
    """Over one denominator, in lowest terms."""
    if not any(isinstance(head.kind, _Brackets) for head, _ in poly.atoms()):
        return poly
    coefficient, parts = factorised(poly)
    return poly.ring.monomial(parts, coefficient) if coefficient else poly.ring.zero


def _irreducible(poly: Poly) -> list[tuple[Poly, int]]:
    """Of a polynomial with whole coefficients and no content."""
    exponents: dict[Atom, list[Rational]] = {}
    for monomial in poly.terms:
        for atom, exponent in monomial:
            exponents.setdefault(atom, []).append(exponent)
    is_plain = all(c.denominator == 1 for c in poly.terms.values()) and all(min(e) > 0 for e in exponents.values())
    if not is_plain or not 1 < len(poly.terms) <= budget().factored_terms or [1] in exponents.values():
        return [(poly, 1)]
    units = {atom: lcm(*(exponent.denominator for exponent in each)) for atom, each in exponents.items()}
    if max(max(each) * units[atom] for atom, each in exponents.items()) > budget().factored_degree:
        return [(poly, 1)]
    from flint import fmpz_mpoly_ctx

    ring, atoms = poly.ring, sorted(exponents)
    # Paid before FLINT starts, as it cannot be stopped.
    ring.spend((20 + 2 * len(atoms)) * len(poly.terms) * poly.words**2)
    context = fmpz_mpoly_ctx.get(("x", len(atoms)))
    vectors = {
        tuple(int(dict(monomial).get(atom, 0) * units[atom]) for atom in atoms): int(coefficient)
        for monomial, coefficient in poly.terms.items()
    }
    try:
        scale, parts = context.from_dict(vectors).factor()
    except OverflowError:  # python-flint cannot sort factors with large coefficients
        return [(poly, 1)]

    def term(vector: Sequence[Any], coefficient: Any) -> Poly:
        factors = [(atom, ratio(int(e), units[atom])) for atom, e in zip(atoms, vector, strict=True)]
        return ring.monomial(factors, int(coefficient))

    found = [(ring.add(term(*each) for each in part.to_dict().items()), int(count)) for part, count in parts]
    return [(ring.number(int(scale)), 1), *found]


def quotient(top: Poly, bottom: Poly) -> Poly | None:
    """The Laurent polynomial whose product with `bottom` is `top`, if there is one."""
    ring = top.ring
    if not top:
        return top
    atoms = sorted({*top.atoms(), *bottom.atoms()})

    def vectors(poly: Poly) -> dict[tuple[Rational, ...], Rational]:
        return {tuple([table.get(a, 0) for a in atoms]): c for m, c in poly.terms.items() for table in [dict(m)]}

    left, divisor = vectors(top), vectors(bottom)
    # The exponents of a quotient lie in this box, which is what ends a division that cannot succeed.
    columns = zip(zip(*left, strict=True), zip(*divisor, strict=True), strict=True)
    box = [(min(a) - min(b), max(a) - max(b)) for a, b in columns]
    lead, parts = max(divisor), []
    while left:
        ring.spend(len(divisor) + len(left) // 8)
        highest = max(left)
        step = [a - b for a, b in zip(highest, lead, strict=True)]
        if not all(low <= each <= high for each, (low, high) in zip(step, box, strict=True)):
            return None
        scale = Fraction(left[highest], divisor[lead])
        parts.append(ring.monomial(zip(atoms, map(rational, step), strict=True), rational(scale)))
        for vector, coefficient in divisor.items():
            place = tuple([a + b for a, b in zip(vector, step, strict=True)])
            if remainder := left.get(place, 0) - scale * coefficient:
                left[place] = remainder
            else:
                del left[place]
    return ring.add(parts)


def primes(number: Rational) -> list[tuple[int, int]]:
    """Of a positive rational, with their exponents. A large factor may not be prime, which only loses proofs."""
    found = []
    for rest, direction in ((number.numerator, 1), (number.denominator, -1)):
        divisor = 2
        while divisor * divisor <= rest and divisor < budget().trial_divisor:
            count = 0
            while rest % divisor == 0:
                rest, count = rest // divisor, count + 1
            if count:
                found.append((divisor, direction * count))
            divisor += 1
        if rest > 1:
            found.append((rest, direction))
    return found
