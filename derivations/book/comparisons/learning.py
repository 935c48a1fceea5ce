"""Experiments on learning by gradients."""

from typing import Any

import numpy as np
from numpy.random import Generator

import numeric

from ..formulas import formula, parameters
from .methods import leading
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


def diffusion() -> Experiment:
    process, start, time = numeric.Diffusion([0.1, 0.2, 0.3, 0.4]), np.array([2.0]), 4
    values = {"beta": process.variances, "x_0": start, "t": time, "d": 1, "v": start}
    mean, variance = (each(**values) for each in parameters("diffusion", "marginal"))

    def simulate(rng: Generator) -> list[float]:
        before, now = process.simulate(start, DRAWS, rng)[-2:]
        both = numeric.Gaussian.fit(np.c_[now, before], unbiased=True)
        return [*leading(both), both.condition([0], start).covariance[0, 0]]

    return Experiment(
        r"For $x_0 = 2$, $\beta = (0.1, 0.2, 0.3, 0.4)$ and $t = 4$",
        {
            "mean of $x_t$": mean[0],
            "variance of $x_t$": variance[0, 0],
            "variance of the step before": parameters("diffusion", "posterior")[1](**values)[0, 0],
        },
        "sums of logarithms, and Gaussian conditioning",
        [*leading(process.marginal(start, time)), process.posterior(start, start, time).covariance[0, 0]],
        "the chain, step by step",
        simulate,
    )


def gradient_descent() -> Experiment:
    """On this quadratic one coordinate is solved at once, and the other shrinks by just the factor of the bound."""
    curvatures, start, steps = np.array([1.0, 4]), np.array([1.0, 0]), 3

    def simulate(rng: Generator) -> list[float]:
        point = start + rng.standard_normal((DRAWS, 2))
        for _ in range(steps):
            point = point - curvatures * point / 4
        return [point[:, 0].mean()]

    last = numeric.gradient_descent(lambda point: curvatures * point, start, 1 / 4, steps)[-1]
    return Experiment(
        r"For $f(x) = (x_1^2 + 4 x_2^2) / 2$ from $(1, 0)$, where the factor of the bound is the distance at $T = 3$",
        {r"$(1 - \mu / L)^T$": formula("gradient-descent", "strongly-convex")(x=[start], z=[0, 0], mu=1, L=4, T=steps)},
        "the length of the last iterate",
        [np.linalg.norm(last)],
        "the first coordinate of runs from noisy starts",
        simulate,
    )
