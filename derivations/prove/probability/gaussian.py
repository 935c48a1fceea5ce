"""Moments of jointly Gaussian entries, and conditioning them on linear observations."""

from collections.abc import Callable
from fractions import Fraction

from derivations.terms import Unsupported

from .. import form
from ..analysis.kernels import exponent_of
from ..analysis.parts import Test, is_natural, linearly
from ..analysis.wick import gaussian_moment
from ..form import NONZERO, POSITIVE, Atom, Matrix, Monomial, Poly, Ring
from ..form.definiteness import least_eigenvalue_sign
from .dependence import Dependence


class _NotAffine(Exception):
    pass


def moment(
    ring: Ring,
    factors: Monomial,
    dependence: Dependence,
    varies: Test,
    mean: Callable[[Atom], Poly],
    covariance: Callable[[Atom, Atom], Poly],
) -> Poly | None:
    """Of a product of entries and of exp(L), for an affine L. That factor shifts each mean by a covariance with L."""
    exponent, rest = exponent_of(ring, factors)
    if not all(dependence.is_entry(atom) and is_natural(power) for atom, power in rest):
        return None

    def of_exponent(value: Callable[[Atom], Poly]) -> Poly:
        def rule(inner: Monomial) -> Poly:
            if len(inner) != 1 or inner[0][1] != 1 or not dependence.is_entry(inner[0][0]):
                raise _NotAffine
            return value(inner[0][0])

        return linearly(exponent, varies, rule)

    def shift(atom: Atom) -> Poly:
        return of_exponent(lambda other: covariance(atom, other))

    try:
        scale = form.exp(of_exponent(lambda atom: mean(atom) + shift(atom) * Fraction(1, 2)))
    except _NotAffine:
        return None
    entries = tuple((atom, int(power)) for atom, power in rest)
    return scale * gaussian_moment(ring, entries, lambda atom: mean(atom) + shift(atom), covariance)


class Observed:
    """Affine forms in jointly Gaussian entries, after some columns of such forms were observed.

    What is left of a form, once its regression on the observations is taken out, is independent of them.
    """

    def __init__(self, expectation: Callable[[Poly], Poly]) -> None:
        self._expectation = expectation
        self._innovations: list[tuple[Matrix, Matrix]] = []  # uncorrelated, each also times its precision

    def observe(self, column: Matrix) -> None:
        innovation = column.map(self.residual)
        variance = (innovation @ innovation.T).map(self._expectation)
        # The conditional law exists even if the variance is singular, so its inverse cannot be taken for granted.
        if not form.has_sign(form.determinant(variance), NONZERO) and least_eigenvalue_sign(variance) != POSITIVE:
            raise Unsupported("conditioning on a Gaussian whose variance may be singular")
        self._innovations.append((innovation, form.inverse(variance) @ innovation))

    def residual(self, poly: Poly) -> Poly:
        centred = poly - self._expectation(poly)
        explained = (
            (innovation.T.map(lambda entry: self._expectation(entry * centred)) @ weighted).cells[0][0]
            for innovation, weighted in self._innovations
        )
        return centred - poly.ring.add(explained)

    def mean(self, atom: Atom) -> Poly:
        entry = atom[0].ring.of(atom)
        return entry - self.residual(entry)

    def covariance(self, left: Atom, right: Atom) -> Poly:
        ring = left[0].ring
        return self._expectation(self.residual(ring.of(left)) * ring.of(right))
