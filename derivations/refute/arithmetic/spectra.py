"""Powers and eigenvalues of matrices."""

from flint import arb, fmpq

from derivations.terms import Unsupported

from . import matrices as m
from . import roots, scalars
from .numbers import ZERO, Scalar, Undefined, is_zero, midpoint, spend, weight


def power(x: m.Value, exponent: Scalar) -> m.Value:
    if type(x) is not m.Matrix:
        return scalars.power(x, exponent)
    if x.rows != x.columns:
        raise Unsupported("a power of a matrix that is not square")
    if not scalars.is_whole(exponent):
        return _principal_power(x, exponent)
    count = int(exponent.p)
    if count < 0:
        return power(m.inverse(x), -exponent)
    if count <= 1:
        return x if count else m.identity(x.rows)
    scalars.require_short_exponent(count)
    half = power(x, fmpq(count // 2))
    return m.product(half, half, *[x] * (count % 2))


def _principal_power(x: m.Matrix, exponent: Scalar) -> m.Value:
    if all(is_zero(entry) for at, entry in enumerate(x.entries) if at % (x.rows + 1)):
        return m.diagonal([scalars.power(entry, exponent) for entry in m.diagonal_of(x)])
    if m.exact_bits(x) is None:
        raise Unsupported("a fractional power of a matrix whose entries are not rational")
    if not m.is_definite(x, strictly=False):
        raise Undefined("a fractional power of a matrix that is not positive semidefinite")
    # A symmetric matrix has real eigenvalues, and any function of it is the polynomial that agrees on them.
    distinct = [root for root, _ in _spectrum(x)]
    unit, result = m.identity(x.rows), m.multiply(ZERO, x)
    for own in distinct:
        term = m.multiply(scalars.power(own, exponent), unit)
        for other in distinct:
            if other is not own:
                term = m.product(term, m.subtract(x, m.multiply(other, unit)), scalars.reciprocal(own - other))
        result = m.add(result, term)
    return result


def _spectrum(x: m.Matrix) -> list[tuple[Scalar, int]]:
    spend(x.rows**3 * weight(x.rows * (m.exact_bits(x) or 0)))
    return roots.real_roots(m.exact(x).charpoly())


def eigenvalues(x: m.Value) -> list[Scalar]:
    """Of a symmetric matrix, the largest first."""
    if type(x) is not m.Matrix:
        return [x]
    if not all(type(entry) in (fmpq, arb) for entry in x.entries):
        raise Unsupported("an eigenvalue of a matrix that varies")
    if not m.is_symmetric(x):
        raise Undefined("an eigenvalue of a matrix that is not symmetric")
    if m.exact_bits(x) is not None:
        return [root for root, count in reversed(_spectrum(x)) for _ in range(count)]
    # By Weyl's inequality, no eigenvalue moves by more than the norm of a change.
    rows = m.rows_of(x)
    centre = m.tabulate(x.rows, x.rows, lambda i, j: midpoint(rows[min(i, j)][max(i, j)]))
    error = arb(0, arb(sum(abs(gap) for gap in m.subtract(x, centre).entries)).upper())
    return [each + error for each in eigenvalues(centre)]
