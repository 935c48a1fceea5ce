"""Products of determinants that are constant, such as det(I + AB) / det(I + BA).

Scale one symbol by t. If the derivative in t of the logarithm of the product is zero, which is an identity among
traces, then the product, being a rational function of t, is the same at 1 as at 0.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from derivations import terms as t

from . import form
from .form import NONZERO, POSITIVE, Atom, Monomial, Poly, factors, symbols
from .form.inverses import DETERMINANT, INVERSE, is_invertible
from .form.matrices import Matrix
from .form.sums import SUM

_RATIONAL = (SUM, INVERSE, DETERMINANT, factors.PAREN, symbols.ENTRY)


def split(tree: t.Node) -> Any:
    """With det(X Y) written det(X) det(Y) where both are square, which is lost once sums in them are multiplied out."""
    if not any(isinstance(part, t.Det) for part in t.walk(tree)):
        return tree
    tree = t.map_children(tree, split)
    if not isinstance(tree, t.Det) or not isinstance(product := tree.argument, t.Mul):
        return tree
    for cut in range(1, len(product.factors)):
        halves = [t.multiply(*each) for each in (product.factors[:cut], product.factors[cut:])]
        with suppress(t.IllFormed):
            if all(t.shape_of(half) == t.shape_of(product) for half in halves):
                return t.Mul(tuple(split(t.Det(half)) for half in halves))
    return tree


def evaluated(product: Monomial, vanishes: Callable[[Poly], bool]) -> Poly | None:
    """A simpler value, known not to be zero, for a product of whole powers of determinants and of scalars."""
    ring = product[0][0][0].ring
    scale = t.Symbol(f"t#{ring.work}")
    variable = form.entry(ring, scale)
    form.assume(variable, POSITIVE)
    whole = Poly(ring, {product: 1})
    entries = [head.data for head in sorted(whole.heads(), reverse=True) if head.kind is symbols.ENTRY]
    for symbol in dict.fromkeys(entries):
        if symbols.axes(symbol) + len(symbol.parameters) == 0 or not isinstance(symbol.domain, t.Shape):
            continue
        with ring.aside() as used:
            try:
                parts = [(_scaled(ring.of(atom), symbol, variable), exponent) for atom, exponent in product]
                logarithm = ring.add(form.log(part) * exponent for part, exponent in parts)
                start = _at_zero(ring, *_factors(parts), scale)
            except form.Undefined:
                continue
            is_constant = start is not None and vanishes(form.derivative(logarithm, scale))
        if is_constant:
            ring.use(used)
            return start
    return None


def _scaled(poly: Poly, symbol: t.Symbol, variable: Poly) -> Poly:
    return form.replace_symbol(poly, symbol, lambda at: variable * symbols.ENTRY.build(poly.ring, symbol, at))


def _factors(parts: list[tuple[Poly, form.Rational]]) -> tuple[form.Rational, Monomial]:
    coefficient: form.Rational = 1
    exponents: dict[Atom, form.Rational] = {}
    for part, power in parts:
        scale, monomial = form.factorised(part)
        if not scale:
            raise form.Undefined("a determinant that is zero")
        coefficient *= form.power(part.ring.number(scale), power).terms[()]
        for atom, exponent in monomial:
            exponents[atom] = exponents.get(atom, 0) + exponent * power
    return coefficient, tuple(sorted(factor for factor in exponents.items() if factor[1]))


def _at_zero(ring: form.Ring, coefficient: form.Rational, monomial: Monomial, scale: t.Symbol) -> Poly | None:
    """None unless every factor is a rational function of the scale that is defined and not zero there."""

    def change(atom: Atom) -> Poly | None:
        kind = atom[0].kind
        if kind not in _RATIONAL:
            raise form.Undefined("a function that may not be rational")
        if kind is INVERSE and not is_invertible(Matrix.unpacked(at_zero(form.argument(atom)), atom[0].data[0])):
            raise form.Undefined("an inverse that may not exist")
        if kind is factors.PAREN and not form.has_sign(at_zero(form.argument(atom)), NONZERO):
            raise form.Undefined("a denominator that may be zero")
        return ring.zero if kind is symbols.ENTRY else None

    def at_zero(poly: Poly) -> Poly:
        return form.rewrite(poly, change, lambda atom: scale in atom[0].symbols)

    values = [(at_zero(ring.of(atom)), exponent) for atom, exponent in monomial]
    if not all(form.has_sign(value, NONZERO) for value, _ in values):
        return None
    return ring.multiply(form.power(value, exponent) for value, exponent in values) * coefficient
