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
