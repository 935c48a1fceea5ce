"""Least squares, with the sampling law of its estimate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from ._checks import Array, array, has_independent_columns


class LeastSquares(NamedTuple):
    """The covariance of `coefficients` is `unit_covariance` times the variance of the noise."""

    coefficients: Array
    unit_covariance: Array
    residuals: Array

    @property
    def noise_variance(self) -> float:
        """The unbiased estimate."""
        if (freedom := len(self.residuals) - len(self.coefficients)) < 1:
            raise ValueError("design must have more rows than columns, or nothing is left to show the noise")
        return float(self.residuals @ self.residuals / freedom)

    def t_statistics(self, null: ArrayLike) -> Array:
        """How many standard errors each coefficient lies from its value in `null`."""
        errors = np.sqrt(self.noise_variance * self.unit_covariance.diagonal())
        return np.asarray((self.coefficients - array("null", null, len(errors))) / errors)


def least_squares(design: ArrayLike, responses: ArrayLike) -> LeastSquares:
    """With one observation a row. A column of ones alone gives the sample mean, variance and t statistic."""
    matrix = array("design", design, None, None)
    seen = array("responses", responses, len(matrix))
    if not has_independent_columns(matrix):
        raise ValueError("design must have independent columns")
    basis, factor = np.linalg.qr(matrix)
    weights = solve_triangular(factor, basis.T)
    return LeastSquares(weights @ seen, weights @ weights.T, seen - basis @ (basis.T @ seen))
