"""The real roots of a polynomial with rational coefficients."""

from itertools import pairwise
from typing import Any

from flint import arb

from .numbers import Imprecise, Scalar, midpoint, spend, weight


def real_roots(polynomial: Any) -> list[tuple[Scalar, int]]:
    """With their multiplicities, the least first. A rational one is exact."""
    spend((8 + polynomial.degree()) * polynomial.degree() ** 2 * weight(polynomial.numer().height_bits()))
    found: list[tuple[Scalar, int]] = []
    for factor, count in polynomial.factor()[1]:
        if factor.degree() == 1:
            found.append((-factor[0] / factor[1], count))
        else:
            found += [(root.real, count) for root, _ in factor.complex_roots() if root.imag.is_zero()]
    found.sort(key=lambda root: midpoint(root[0]))
    if any(arb(a).overlaps(arb(b)) for (a, _), (b, _) in pairwise(found)):
        raise Imprecise
    return found
