"""Derivatives by the product rule and one rule for each kind of atom, and arbitrary smooth functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derivations.terms import Shape, Symbol, Unsupported

from . import marks, sums, symbols
from .poly import ANY_SIGN, Atom, Kind, Poly, argument, arguments, rational


class _Function(Kind):
    """An entry of an arbitrary function, or of one of its derivatives.

    Its arguments are a product of marks, one for each derivative taken; the function's own arguments, of which vectors
    and matrices are packed; and the indices of the entry.
    """

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        ring, symbol = atom[0].ring, atom[0].data
        taken, *values = arguments(atom)
        parts = []
        for place, domain in enumerate(symbol.parameters):
            if not isinstance(domain, Shape):
                continue
            change = d(values[place])
            for term in marks.unpacked(change):
                further = taken * marks.mark(ring, ("derivative", place), term.places.get("argument", ()))
                parts.append(sums.total(self.build(ring, symbol, [further, *values]) * term.value, term.freed))
        return ring.add(parts)

    def sign(self, atom: Atom) -> int:
        return symbols.ENTRY.sign(atom) if argument(atom).constant == 1 else ANY_SIGN

    def is_integer(self, atom: Atom) -> bool:
        return symbols.ENTRY.is_integer(atom)


FUNCTION = _Function()


def derivative(poly: Poly, symbol: Symbol, at: Sequence[Poly] = ()) -> Poly:
    """By the entry of `symbol` with these arguments. Nothing must be assumed of the symbol, not even symmetry."""
    ring = poly.ring
    done: dict[Atom, Poly] = {}

    def of_atom(atom: Atom) -> Poly:
        head = atom[0]
        if head.kind is symbols.ENTRY and head.data == symbol:
            return ring.multiply(symbols.delta(*pair) for pair in zip(arguments(atom), at, strict=True))
        if head.kind in (symbols.ENTRY, symbols.DELTA, symbols.ORDER):
            raise Unsupported(f"a derivative by {symbol.name}, on which an index depends")
        return head.kind.derivative(atom, d)

    def d(inner: Poly) -> Poly:
        parts = []
        for monomial, coefficient in inner.terms.items():
            for place, (atom, exponent) in enumerate(monomial):
                if symbol in atom[0].symbols:
                    if atom not in done:
                        done[atom] = of_atom(atom)
                    others = (*monomial[:place], (atom, rational(exponent - 1)), *monomial[place + 1 :])
                    parts.append(ring.monomial(others, coefficient * exponent) * done[atom])
        return ring.add(parts)

    return d(poly)
