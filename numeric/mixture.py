"""Mixtures of Gaussians, and their fit by EM."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, logsumexp, softmax

from ._checks import Array, array, distributions
from .gaussian import Gaussian, dimension


class GaussianMixture:
    def __init__(self, weights: ArrayLike, components: Sequence[Gaussian]) -> None:
        self.weights, self.components = distributions("weights", weights, len(components)), tuple(components)
        if len({dimension("each of components", each) for each in components}) != 1 or not self.weights.all():
            raise ValueError("components must have one dimension, and positive weights")

    def log_joint(self, points: ArrayLike) -> Array:
        """With the axes (point, component)."""
        return np.asarray(np.transpose([each.log_density(points) for each in self.components]) + np.log(self.weights))

    def log_density(self, points: ArrayLike) -> Array:
        return np.asarray(logsumexp(self.log_joint(points), axis=1))

    def responsibilities(self, points: ArrayLike) -> Array:
        """The posterior of the component of each point."""
        return np.asarray(softmax(self.log_joint(points), axis=1))

    def evidence_bound(self, points: ArrayLike, beliefs: ArrayLike) -> Array:
        """For each point, the lower bound on its log-density that these beliefs about its component give."""
        joint = self.log_joint(points)
        shares = distributions("beliefs", beliefs, *joint.shape)
        return np.asarray((shares * joint + entr(shares)).sum(axis=1))

    def em_step(self, points: ArrayLike) -> "GaussianMixture":
        rows = array("points", points, None, None)
        shares, components = self.responsibilities(rows), []
        for share in shares.T:
            mean = np.average(rows, axis=0, weights=share)
            root = (rows - mean).T * np.sqrt(share / share.sum())
            components.append(Gaussian(mean, root @ root.T))
        return GaussianMixture(shares.mean(axis=0), components)
