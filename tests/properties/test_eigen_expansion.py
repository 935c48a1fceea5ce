import numpy as np

from derivations import to_numpy
from numeric import Gaussian

from .references import inverse
from .rows import Row, assert_close

row = Row("eigen-expansion")


@row.computes("eigenvectors")
def test_the_eigenvectors(Sigma, U, k):
    return Sigma @ U[:, k - 1]


@row.computes("inverse", slip=lambda U, Lambda: U.T * Lambda.I * U)
def test_the_inverse_against_a_cholesky_solve(Sigma):
    return inverse(Sigma)


@row.computes("mahalanobis")
def test_the_distance_against_a_triangular_solve(Sigma, x, mu):
    return Gaussian(mu, Sigma).squared_distance([x])[0]


@row.computes("determinant")
def test_the_determinant_against_the_cholesky_factor(Sigma, d):
    return np.exp(Gaussian(np.zeros(d), Sigma).log_determinant)


@row.checks("inverse")
def test_the_expansion_in_the_eigenvectors_that_eigh_finds(result, rng):
    size = rng.integers(1, 12)
    law = Gaussian.fit(rng.normal(size=(3 * size, size)))
    variances, axes = law.principal_axes()
    assert_close(inverse(law.covariance), to_numpy(result)(U=axes, lambda_=variances))
