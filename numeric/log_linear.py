"""Log-linear models on a finite set, and their fit by maximum entropy."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import logsumexp

from ._checks import Array, Indices, Seed, array, whole


class LogLinear:
    """p(y) is proportional to exp(features[y] @ weights)."""

    def __init__(self, features: ArrayLike, weights: ArrayLike) -> None:
        self.features = array("features", features, None, None)
        self.weights = array("weights", weights, self.features.shape[1])
        scores = self.features @ self.weights
        self.log_partition = float(logsumexp(scores))
        self.probabilities: Array = np.exp(scores - self.log_partition)

    def mean(self) -> Array:
        return self.probabilities @ self.features

    def covariance(self) -> Array:
        centred = self.features - self.mean()
        return centred.T @ (self.probabilities[:, None] * centred)

    def sample(self, count: int, rng: Seed) -> Indices:
        return np.random.default_rng(rng).choice(len(self.features), whole("count", count, 0), p=self.probabilities)

    @classmethod
    def fit(cls, features: ArrayLike, moments: ArrayLike) -> "LogLinear":
        """The distribution of greatest entropy whose features have these means. It also maximises the likelihood."""
        original = array("features", features, None, None)
        # The tolerances below are absolute, so each feature is first brought to the range from 0 to 1.
        least, ranges = original.min(axis=0), np.ptp(original, axis=0)
        scales = np.where(ranges > 0, ranges, np.maximum(np.abs(least), 1))
        table, target = (original - least) / scales, (array("moments", moments, len(scales)) - least) / scales

        def curvature(weights: Array) -> Array:
            return cls(table, weights).covariance() + 1e-12 * np.eye(len(target))  # features may be redundant

        def dual(weights: Array) -> tuple[float, Array]:
            model = cls(table, weights)
            return model.log_partition - float(weights @ target), model.mean() - target

        # A trust region keeps the weights finite where the moments are out of reach and the dual has no minimum.
        found = minimize(dual, np.zeros(len(target)), jac=True, hess=curvature, method="trust-exact", tol=1e-10)
        if not np.abs(found.jac).max() <= 1e-6:
            raise ValueError("moments must be an average of the rows of features")
        return cls(original, found.x / scales)
