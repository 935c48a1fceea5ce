"""The Gaussian integral over a whole space of vectors."""

from collections.abc import Sequence

from derivations.terms import Symbol

from .. import form
from ..form import POSITIVE, Matrix, Monomial, Poly, Ring
from ..form.definiteness import least_eigenvalue_sign
from ..form.poly import HALF
from .antiderivatives import NoClosedForm
from .kernels import as_entries, exponent_of
from .parts import at, degrees
from .wick import gaussian_moment


def over_space(ring: Ring, factors: Monomial, x: Symbol, axes: tuple[form.Sort, ...]) -> Poly:
    """Of a polynomial times exp(-x^T P x / 2 + b^T x), over all vectors."""
    exponent, rest = exponent_of(ring, factors)
    plain = as_entries(rest, x)
    if plain is None or len(axes) != 1 or any(atom[0].bodies for atom, _ in plain):
        raise NoClosedForm

    def gradient(poly: Poly, part: Sequence[form.Index]) -> Poly:
        return form.derivative(poly, x, [*map(ring.value, part)])

    precision = Matrix.of(ring, (axes,), (axes,), lambda p, q, i, j: -gradient(gradient(exponent, i), j))
    if degrees(exponent, x) is None or x in precision.cells[0][0].symbols():
        raise NoClosedForm
    if least_eigenvalue_sign(precision) != POSITIVE:
        raise NoClosedForm
    slope = Matrix.of(ring, (axes,), ((),), lambda p, q, i, j: at(gradient(exponent, i), x, ring.zero))
    covariance = form.inverse(precision)
    mean, size = covariance @ slope, axes[0].size
    assert size is not None
    mass = form.exp(((slope.T @ mean).cells[0][0] + size * form.log(form.pi(ring) * 2)) * HALF)
    moment = gaussian_moment(
        ring, plain, lambda a: mean.at(0, 0, a[1], ()), lambda a, b: covariance.at(0, 0, a[1], b[1])
    )
    return mass * form.power(form.determinant(precision), -HALF) * moment
