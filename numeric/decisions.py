"""Finite Markov decision processes."""

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Array, Indices, Seed, array, distributions, whole


class DecisionProcess:
    """The axes are (state) for `initial`, (state, action, next state) for `transition`, (state, action) for `reward`.

    A policy has the axes (state, action).
    """

    def __init__(self, initial: ArrayLike, transition: ArrayLike, reward: ArrayLike, discount: float) -> None:
        self.initial = distributions("initial", initial, None)
        self.reward = array("reward", reward, len(self.initial), None)
        self.transition = distributions("transition", transition, *self.reward.shape, len(self.initial))
        self.discount = float(array("discount", discount))
        if discount < 0:
            raise ValueError("discount must not be negative")

    def values(self, policy: ArrayLike, horizon: int) -> Array:
        """The expected discounted reward of `horizon` steps from each state."""
        choices = distributions("policy", policy, *self.reward.shape)
        return np.asarray((choices * self._action_values(choices, horizon)[0]).sum(axis=1))

    def policy_gradient(self, policy: ArrayLike, horizon: int) -> Array:
        """The derivative of `initial @ values` by each entry of the policy, by dynamic programming."""
        choices = distributions("policy", policy, *self.reward.shape)
        visits, gradient = self.initial, np.zeros_like(choices)
        for worth in self._action_values(choices, horizon):
            gradient += visits[:, None] * worth
            visits = self.discount * np.einsum("s,sa,san->n", visits, choices, self.transition)
        return gradient

    def sample(self, policy: ArrayLike, horizon: int, count: int, rng: Seed) -> tuple[Indices, Indices]:
        """The states and the actions of `count` trajectories, each with the axes (trajectory, time)."""
        rng, choices = np.random.default_rng(rng), distributions("policy", policy, *self.reward.shape)
        states, actions = np.empty((2, whole("count", count, 0), whole("horizon", horizon)), np.intp)
        laws = np.tile(self.initial, (count, 1))
        for time in range(horizon):
            states[:, time] = _draw(laws, rng)
            actions[:, time] = _draw(choices[states[:, time]], rng)
            laws = self.transition[states[:, time], actions[:, time]]
        return states, actions

    def _action_values(self, choices: Array, horizon: int) -> list[Array]:
        """For each time, the first first."""
        worths = [self.reward]
        for _ in range(whole("horizon", horizon) - 1):
            worths.append(self.reward + self.discount * self.transition @ (choices * worths[-1]).sum(axis=1))
        return worths[::-1]


def _draw(laws: Array, rng: np.random.Generator) -> Indices:
    return np.asarray((laws.cumsum(axis=1)[:, :-1] <= rng.random((len(laws), 1))).sum(axis=1))
