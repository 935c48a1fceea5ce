"""The chance that a Gaussian passes thresholds. An indicator is a polynomial in signs, so it takes their means."""

from collections.abc import Callable
from itertools import combinations

from .. import form
from ..analysis.functions import ERF
from ..form import POSITIVE, Monomial, Poly
from ..form.steps import SIGNUM

Mean = Callable[[Poly], Poly]


def arguments_of_signs(factors: Monomial) -> list[Poly] | None:
    """None unless the product is of signs alone."""
    return [form.argument(atom) for atom, _ in factors] if all(atom[0].kind is SIGNUM for atom, _ in factors) else None


def mean_of_signs(factors: Monomial, mean: Mean) -> Poly | None:
    """Their arguments must be jointly Gaussian. One with a positive variance is never zero, so its sign is ±1."""
    ring = factors[0][0][0].ring
    scores = []
    for atom, exponent in factors:
        value = form.argument(atom)
        variance = mean(value * value) - mean(value) ** 2
        if not form.has_sign(variance, POSITIVE):
            return None
        scale = form.power(variance, form.poly.HALF)
        scores += [(value * form.reciprocal(scale), mean(value) * form.reciprocal(scale))] * int(exponent % 2)
    if len(scores) < 2:
        return _mean_sign(scores[0][1]) if scores else ring.one
    for (one, centre), (other, far) in combinations(scores, 2) if len(scores) == 2 else ():
        for side in (1, -1):
            # If two scores differ by a constant, they have one sign but between their two zeros.
            if not form.cancelled(one - centre - (other - far) * side):
                for way in (1, -1):
                    if form.has_sign((centre - far * side) * way, form.NONNEGATIVE):
                        return (1 - (_mean_sign(centre) - _mean_sign(far * side)) * way) * side
    return None


def _mean_sign(centre: Poly) -> Poly:
    ring = centre.ring
    return ERF.build(ring, None, [centre * form.power(ring.number(2), -form.poly.HALF)])
