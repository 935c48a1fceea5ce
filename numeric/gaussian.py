"""The multivariate Gaussian."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve, lapack, solve_triangular

from ._checks import (
    Array,
    Seed,
    array,
    cholesky,
    coordinates,
    has_independent_columns,
    spanned_dimensions,
    symmetric,
    whole,
)


class Gaussian:
    """A Gaussian with a positive definite covariance, which is factored once."""

    def __init__(self, mean: ArrayLike, covariance: ArrayLike) -> None:
        self.mean = array("mean", mean, None)
        self.covariance = symmetric("covariance", covariance, len(self.mean))
        self._factor = cholesky("covariance", self.covariance, len(self.mean))

    @classmethod
    def fit(cls, samples: ArrayLike, *, unbiased: bool = False) -> "Gaussian":
        """From one sample a row: the maximum-likelihood estimate, or with Bessel's correction."""
        rows = array("samples", samples, None, None)
        centred = rows - rows.mean(axis=0)
        if spanned_dimensions(rows) < rows.shape[1]:
            raise ValueError("samples must span every dimension")
        return cls(rows.mean(axis=0), centred.T @ centred / (len(rows) - unbiased))

    @property
    def log_determinant(self) -> float:
        return float(2 * np.log(np.diag(self._factor)).sum())

    def squared_distance(self, points: ArrayLike) -> Array:
        """The squared Mahalanobis distance of each row from the mean."""
        centred = array("points", points, None, len(self.mean)) - self.mean
        return np.asarray(np.square(solve_triangular(self._factor, centred.T, lower=True)).sum(axis=0))

    def log_density(self, points: ArrayLike) -> Array:
        return np.asarray(
            -(self.squared_distance(points) + self.log_determinant + len(self.mean) * np.log(2 * np.pi)) / 2
        )

    def kl_divergence(self, other: "Gaussian") -> float:
        """KL(self || other), in nats."""
        if dimension("other", other) != len(self.mean):
            raise ValueError(f"other must have {len(self.mean)} dimensions")
        spread = np.square(solve_triangular(other._factor, self._factor, lower=True)).sum()
        shift = other.squared_distance(self.mean[None])[0]
        return float(spread + shift - len(self.mean) + other.log_determinant - self.log_determinant) / 2

    def sample(self, count: int, rng: Seed) -> Array:
        white = np.random.default_rng(rng).standard_normal((whole("count", count, 0), len(self.mean)))
        return self.mean + white @ self._factor.T

    def affine(self, matrix: ArrayLike, offset: ArrayLike) -> "Gaussian":
        """The law of `matrix @ x + offset`."""
        mapping = array("matrix", matrix, None, len(self.mean))
        if not has_independent_columns(mapping.T):
            raise ValueError("matrix must have independent rows, or the covariance is singular")
        root = mapping @ self._factor
        return Gaussian(mapping @ self.mean + array("offset", offset, len(mapping)), root @ root.T)

    def marginal(self, kept: ArrayLike) -> "Gaussian":
        at = coordinates("kept", kept, len(self.mean))
        return Gaussian(self.mean[at], self.covariance[np.ix_(at, at)])

    def condition(self, observed: ArrayLike, values: ArrayLike) -> "Gaussian":
        """The law of the other coordinates, in their order."""
        seen = coordinates("observed", observed, len(self.mean))
        rest = np.setdiff1d(np.arange(len(self.mean)), seen)
        if not len(rest):
            raise ValueError("observed must leave one coordinate out")
        # With the observed coordinates first, the factor's last block is that of the conditional covariance.
        order, count = np.concatenate([seen, rest]), len(seen)
        factor = np.linalg.cholesky(self.covariance[np.ix_(order, order)])
        white = solve_triangular(factor[:count, :count], array("values", values, count) - self.mean[seen], lower=True)
        root = factor[count:, count:]
        return Gaussian(self.mean[rest] + factor[count:, :count] @ white, root @ root.T)

    def principal_axes(self) -> tuple[Array, Array]:
        """The variances along the axes, largest first, and the axes as columns."""
        # Jacobi rotations of the factor get each variance to its own precision; `eigh` only to that of the largest.
        lengths, _, axes, scale, _, _ = lapack.dgejsv(self._factor.T, joba=0, jobr=0)
        return np.square(lengths * scale[0] / scale[1]), axes

    def semi_axes(self, density: float) -> Array:
        """Of the ellipsoid on which the density has this value, in the order of `principal_axes`."""
        log_peak = self.log_density(self.mean[None])[0]
        if not (array("density", density) > 0 and np.log(density) < log_peak):
            raise ValueError("density must lie between 0 and the peak")
        return np.asarray(np.sqrt(2 * self.principal_axes()[0] * (log_peak - np.log(density))))


def dimension(name: str, law: Gaussian) -> int:
    if not isinstance(law, Gaussian):
        raise ValueError(f"{name} must be a Gaussian, not {type(law).__name__}")
    return len(law.mean)


def linear_gaussian_posterior(
    prior: Gaussian, matrix: ArrayLike, offset: ArrayLike, noise_covariance: ArrayLike, observation: ArrayLike
) -> tuple[Gaussian, Gaussian]:
    """For y = matrix @ x + offset + noise: the law of x given the observed y, and the law of y beforehand."""
    mapping = array("matrix", matrix, None, dimension("prior", prior))
    noise_root = cholesky("noise_covariance", noise_covariance, len(mapping))
    spread = mapping @ prior._factor
    predicted = mapping @ prior.mean + array("offset", offset, len(mapping))
    evidence = Gaussian(predicted, spread @ spread.T + noise_root @ noise_root.T)
    gain = cho_solve((evidence._factor, True), mapping @ prior.covariance).T
    # The Joseph form, as a product with its own transpose, stays positive definite under rounding.
    root = np.hstack([prior._factor - gain @ spread, gain @ noise_root])
    innovation = array("observation", observation, len(mapping)) - predicted
    return Gaussian(prior.mean + gain @ innovation, root @ root.T), evidence
