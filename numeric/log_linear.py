"""Log-linear models on a finite set, and their fit by maximum entropy."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import logsumexp

from ._checks import Array, Indices, array, whole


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

    def sample(self, count: int, rng: np.random.Generator) -> Indices:
        return rng.choice(len(self.features), size=whole("count", count, 0), p=self.probabilities)

    @classmethod
    def fit(cls, features: ArrayLike, moments: ArrayLike) -> "LogLinear":
        """The distribution of greatest entropy whose features have these means. It also maximises the likelihood."""
        table = array("features", features, None, None)
        target = array("moments", moments, table.shape[1])

        def curvature(weights: Array) -> Array:
            return cls(table, weights).covariance() + 1e-12 * np.eye(len(target))  # features may be redundant

        def dual(weights: Array) -> tuple[float, Array]:
            model = cls(table, weights)
            return model.log_partition - float(weights @ target), model.mean() - target

        # A trust region keeps the weights finite where the moments are out of reach and the dual has no minimum.
        found = minimize(dual, np.zeros(len(target)), jac=True, hess=curvature, method="trust-exact", tol=1e-10)
        if not np.abs(found.jac).max() <= 1e-6 * max(1, np.abs(table).max()):
            raise ValueError("moments must be an average of the rows of features")
        return cls(table, found.x)
