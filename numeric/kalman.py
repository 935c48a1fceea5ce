"""The Kalman filter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Array, array, cholesky, semidefinite_root
from .gaussian import Gaussian, dimension


class Filtered(NamedTuple):
    means: Array
    covariances: Array
    log_likelihood: float


def kalman_filter(
    prior: Gaussian,
    transition: ArrayLike,
    process_covariance: ArrayLike,
    emission: ArrayLike,
    noise_covariance: ArrayLike,
    observations: ArrayLike,
) -> Filtered:
    """The law of each state given the observations up to it. `prior` is the law of the state before the first."""
    size = dimension("prior", prior)
    dynamics, sensor = array("transition", transition, size, size), array("emission", emission, None, size)
    process_root = semidefinite_root("process_covariance", process_covariance, size)
    noise_root = cholesky("noise_covariance", noise_covariance, len(sensor))
    rows = array("observations", observations, None, len(sensor))
    seen = len(sensor)
    means, roots = np.empty((len(rows), size)), np.empty((len(rows), size, size))
    mean, root = prior.mean, np.linalg.cholesky(prior.covariance)
    log_likelihood = -rows.size * np.log(2 * np.pi) / 2
    # A square-root filter: one QR of a root of the joint of (observation, state) both predicts and updates,
    # and no covariance is ever subtracted from another.
    joint = np.zeros((seen + size, seen + 2 * size))
    joint[:seen, :seen] = noise_root
    joint[:, seen + size :] = np.vstack([sensor @ process_root, process_root])
    both = np.vstack([sensor @ dynamics, dynamics])
    for time, row in enumerate(rows):
        joint[:, seen : seen + size] = both @ root
        lower, predicted = np.transpose(np.linalg.qr(joint.T, mode="r")), both @ mean
        white = np.linalg.solve(lower[:seen, :seen], row - predicted[:seen])
        mean, root = predicted[seen:] + lower[seen:, :seen] @ white, lower[seen:, seen:]
        means[time], roots[time] = mean, root
        log_likelihood -= white @ white / 2 + np.log(np.abs(lower.diagonal()[:seen])).sum()
    return Filtered(means, roots @ roots.transpose(0, 2, 1), float(log_likelihood))
