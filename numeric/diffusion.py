"""The forward process of a diffusion model."""

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Array, Seed, array, whole
from .gaussian import Gaussian, linear_gaussian_posterior


class Diffusion:
    """Step t, counted from 1, scales by sqrt(1 - variances[t - 1]) and adds noise of that variance."""

    def __init__(self, variances: ArrayLike) -> None:
        self.variances = array("variances", variances, None)
        if np.any((self.variances <= 0) | (self.variances >= 1)):
            raise ValueError("variances must lie between 0 and 1")

    def simulate(self, start: ArrayLike, count: int, rng: Seed) -> Array:
        """`count` chains, step by step, with the axes (time, chain, coordinate). Time 0 is the start."""
        rng, states = np.random.default_rng(rng), [np.tile(array("start", start, None), (whole("count", count, 0), 1))]
        for variance in self.variances:
            states.append(rng.normal(np.sqrt(1 - variance) * states[-1], np.sqrt(variance)))
        return np.array(states)

    def marginal(self, start: ArrayLike, time: int) -> Gaussian:
        """The law of the state at this time, given the start."""
        point = array("start", start, None)
        log_signal = np.log1p(-self.variances[: self._time(time, 1)]).sum()
        return Gaussian(np.exp(log_signal / 2) * point, -np.expm1(log_signal) * np.eye(len(point)))

    def posterior(self, start: ArrayLike, state: ArrayLike, time: int) -> Gaussian:
        """The law of the state before `time`, given the start and the state at `time`."""
        variance, before = self.variances[self._time(time, 2) - 1], self.marginal(start, time - 1)
        same = np.eye(len(before.mean))
        seen = array("state", state, len(same))
        return linear_gaussian_posterior(before, np.sqrt(1 - variance) * same, 0 * seen, variance * same, seen)[0]

    def _time(self, time: int, least: int) -> int:
        if whole("time", time, least) > len(self.variances):
            raise ValueError(f"time must be at most {len(self.variances)}")
        return time
