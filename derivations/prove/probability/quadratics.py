"""Polynomials of degree two in jointly Gaussian variables: when they have a gamma law, and when they are independent.

Both are read off the covariance of the gradients, <A, B> = sum of Cov(x_i, x_j) dA/dx_i dB/dx_j. In standard normal z,
a form Q with <Q, Q> = 4 Q is |P z + m|^2 for a projection P, and <A, B> = 0 puts A and B in orthogonal subspaces.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from derivations import terms as t

from .. import form, zero
from ..analysis import parts
from ..form import Poly
from .model import whole_symbols
from .moments import Moments

Slope = Callable[[Poly], Poly]


@dataclass(frozen=True)
class Quadratics:
    moments: Moments
    symbols: list[t.Symbol]
    given: tuple[t.Term, ...]

    @staticmethod
    def of(moments: Moments, forms: list[Poly], given: tuple[t.Term, ...]) -> Quadratics | None:
        known, dependence = moments.model.random_in(*given), moments.dependence
        symbols = frozenset[t.Symbol]().union(*map(dependence.of_form, forms)) - known
        for each in forms:
            for *_, factors in parts.summands(each, dependence.beyond(known)):
                is_polynomial = all(dependence.is_entry(atom) and parts.is_natural(power) for atom, power in factors)
                if not is_polynomial or sum(power for _, power in factors) > 2:
                    return None
        if not all(map(whole_symbols, given)) or not moments.are_jointly_gaussian(symbols, known):
            return None
        return Quadratics(moments, moments.model.ordered(symbols), given)

    def _contracted(self, value: Callable[[Slope, Slope], Poly]) -> Poly:
        """The sum over pairs of entries of their covariance, times `value` of the derivatives by them."""
        return self.moments.ring.add(
            form.total(
                self.moments.covariance(left, right, self.given) * value(_slope(left), _slope(right)),
                [*left.generic_indices(), *right.generic_indices()],
            )
            for left in self._entries()
            for right in self._entries()
        )

    def _entries(self) -> list[Poly]:
        return [row[0] for symbol in self.symbols for row in self.moments.column(symbol).cells]

    def are_independent(self, left: Poly, right: Poly) -> bool:
        return zero.vanishes(self._contracted(lambda d, e: d(left) * e(right)))

    def is_gamma(self, value: Poly, shape: Poly, rate: Poly) -> bool:
        """The second derivatives give the rank of P. The mean exceeds that unless m is zero."""
        return (
            zero.vanishes(self._contracted(lambda d, e: d(value) * e(value)) * rate - value * 2)
            and zero.vanishes(self._contracted(lambda d, e: d(e(value))) * rate - shape * 2)
            and zero.vanishes(self.moments.conditional(value, self.given) * rate - shape)
        )


def _slope(entry: Poly) -> Slope:
    if (atom := entry.atom) is None or atom[0].kind is not form.symbols.ENTRY:
        raise t.Unsupported("a derivative by a random variable that a hypothesis fixes")
    return lambda poly: form.derivative(poly, atom[0].data, form.arguments(atom))
