"""Probabilistic principal components."""

import numpy as np
from numpy.typing import ArrayLike

from ._checks import array, spanned_dimensions, whole
from .gaussian import Gaussian, linear_gaussian_posterior


class ProbabilisticPCA:
    """x = loadings @ z + mean + noise, with z standard Gaussian and the noise isotropic."""

    def __init__(self, mean: ArrayLike, loadings: ArrayLike, noise_variance: float) -> None:
        self.mean = array("mean", mean, None)
        self.loadings = array("loadings", loadings, len(self.mean), None)
        self.noise_variance = float(array("noise_variance", noise_variance))
        if noise_variance <= 0:
            raise ValueError("noise_variance must be positive")

    @classmethod
    def fit(cls, samples: ArrayLike, components: int) -> "ProbabilisticPCA":
        """The maximum-likelihood model, from one sample a row."""
        rows = array("samples", samples, None, None)
        count, size = rows.shape
        if whole("components", components) >= size:
            raise ValueError(f"components must be from 1 to {size - 1}")
        centred = rows - rows.mean(axis=0)
        if spanned_dimensions(rows) <= components:
            raise ValueError("samples must span more dimensions than there are components")
        _, singular, axes = np.linalg.svd(centred, full_matrices=False)
        variances = singular**2 / count
        noise = variances[components:].sum() / (size - components)
        return cls(
            rows.mean(axis=0), axes[:components].T * np.sqrt(np.maximum(variances[:components] - noise, 0)), noise
        )

    def marginal(self) -> Gaussian:
        return Gaussian(self.mean, self.loadings @ self.loadings.T + self.noise_variance * np.eye(len(self.mean)))

    def posterior(self, point: ArrayLike) -> Gaussian:
        """The law of z given x."""
        size, components = self.loadings.shape
        prior, noise = Gaussian(np.zeros(components), np.eye(components)), self.noise_variance * np.eye(size)
        return linear_gaussian_posterior(prior, self.loadings, self.mean, noise, array("point", point, size))[0]
