"""Experiments on learning by gradients."""

from typing import Any

import numpy as np
from numpy.random import Generator

import numeric

from ..formulas import formula
from .table import DRAWS, Experiment


def backpropagation() -> Experiment:
    x, g, epsilon, nudge = np.array([1.0, -2, 0.5, 3]), np.array([1.0, 0, -1, 2]), 0.01, 1e-4

    def simulate(rng: Generator) -> Any:
        directions = rng.standard_normal((DRAWS, len(x)))
        ahead, behind = (numeric.layer_norm(x + sign * nudge * directions, epsilon).output @ g for sign in (1, -1))
        return ((ahead - behind) / (2 * nudge) @ directions / DRAWS)[:2]

    derived = formula("backpropagation", "layer-norm")(x=x, g=g, epsilon=epsilon)
    return Experiment(
        r"For layer normalisation of $x = (1, -2, 0.5, 3)$, with $g = (1, 0, -1, 2)$ and $\epsilon = 0.01$",
        {r"gradient by $x_1$": derived[0], r"gradient by $x_2$": derived[1]},
        "a backward pass through each operation",
        numeric.layer_norm(x[None], epsilon).backward(g[None])[0][0, :2].tolist(),
        "slopes of the forward pass in random directions",
        simulate,
    )


def policy_gradient() -> Experiment:
    moves, rewards, discount, horizon = np.array([[0.7, 0.3], [0.4, 0.6]]), np.array([1.0, -2]), 0.9, 6
    process, policy = numeric.DecisionProcess([1, 0], moves[:, None], rewards[:, None], discount), np.ones((2, 1))

    def simulate(rng: Generator) -> list[float]:
        states, _ = process.sample(policy, horizon, DRAWS, rng)
        return [(rewards[states] @ discount ** np.arange(horizon)).mean()]

    return Experiment(
        r"For $M_{11} = 0.7$, $M_{21} = 0.4$, $\rho = (1, -2)$ and $\gamma = 0.9$",
        {
            "value of six steps from the first state": formula("policy-gradient", "bellman")(
                M=moves, rho=rewards, gamma=discount, h=horizon - 1
            )[0]
        },
        "dynamic programming",
        [process.values(policy, horizon)[0]],
        "the return of drawn trajectories",
        simulate,
    )
