"""The instances at which results are both tabulated and drawn."""

from typing import Any

import numpy as np

from numeric import HMM, Gaussian

Values = dict[str, Any]

PLANE = Gaussian([1, 0.5], [[2, 0.9], [0.9, 1]])
READINGS = np.array([2.1, 3.4, 1.2, 2.9, 4.0])
PRIOR: Values = {"mu_0": 0.0, "tau": 1.0, "sigma": 1.5, "x": READINGS}
FEATURES = np.array([[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]], dtype=float)  # two bits and their product
OUTCOMES = np.array([0, 0, 0, 1, 2, 2, 3, 3, 3, 3])
LOADED = 0.1
SIX = 5


def by_eigenvectors(law: Gaussian) -> Values:
    variances, axes = law.principal_axes()
    return {"mu": law.mean, "lambda_": variances, "U": axes}


def by_blocks(law: Gaussian) -> Values:
    """The first coordinate is the observed part."""
    mean, spread = law.mean, law.covariance
    return {
        "mu_a": mean[:1],
        "mu_b": mean[1:],
        "Sigma_aa": spread[:1, :1],
        "Sigma_ab": spread[:1, 1:],
        "Sigma_bb": spread[1:, 1:],
    }


def casino(swap: float) -> HMM:
    """State 0 is the fair die, and state 1 the one that shows a six half the time."""
    return HMM([1 - LOADED, LOADED], [[1 - swap, swap], [swap, 1 - swap]], [[1 / 6] * 6, [0.1] * 5 + [0.5]])


def as_memm(scores: Any, transition: Any) -> Values:
    """Label s scores scores[x, s] + transition[r, s]. The path starts from an extra row, with no transition score."""
    labels = len(transition)
    table = np.vstack([transition, np.zeros(labels)])[:, :, None] + np.transpose(scores)
    # The extra row is a state of its own, which nothing moves to.
    table = np.concatenate([table, np.full_like(table[:, :1], -np.inf)], axis=1)
    return {"theta": [1.0], "phi": table[..., None], "y_0": labels}


def as_crf(scores: Any, transition: Any) -> Values:
    """The same scores as potentials."""
    return {"psi": np.exp(scores).T, "phi": np.repeat(np.exp(transition)[:, :, None], len(scores), axis=2)}
