"""Numeric and sampling methods that several experiments use."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.random import Generator

from numeric import Gaussian


def gaussian_mean(function: Callable[[Any], Any], *shape: int) -> Any:
    """The mean of a polynomial of standard Gaussians, exact to degree 5 in each. The first axis runs over points."""
    nodes, weights = hermegauss(3)
    grid = np.array(list(product(range(3), repeat=int(np.prod(shape)))))
    return np.average(function(nodes[grid].reshape(-1, *shape)), axis=0, weights=weights[grid].prod(axis=1))


def weighted(points: Any, log_weights: Any) -> Gaussian:
    """The mean and covariance of importance samples."""
    weights = np.exp(log_weights - log_weights.max())
    return Gaussian(np.average(points, axis=0, weights=weights), np.atleast_2d(np.cov(points.T, aweights=weights)))


def leading(law: Gaussian) -> list[float]:
    """The mean and the variance of the first coordinate."""
    return [law.mean[0], law.covariance[0, 0]]


def draw(rows: Any, rng: Generator) -> Any:
    """One category from each row of probabilities."""
    return rng.multinomial(1, rows).argmax(axis=-1)
