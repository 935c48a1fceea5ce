"""Random-walk Metropolis sampling."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Array, Seed, array, whole


def metropolis(
    log_density: Callable[[Array], ArrayLike], starts: ArrayLike, step: float, count: int, rng: Seed
) -> Array:
    """`count` states of one independent chain for each row of `starts`, with the axes (time, chain, coordinate).

    `log_density` takes all the chains' points as rows. It need not be normalised, and may be minus infinity.
    """
    rng, points = np.random.default_rng(rng), array("starts", starts, None, None)
    if not array("step", step) > 0:
        raise ValueError("step must be positive")
    heights = array("log_density at starts", log_density(points), len(points))
    states = np.empty((whole("count", count, 0), *points.shape))
    for state in states:
        proposed = points + step * rng.standard_normal(points.shape)
        new = array("log_density", log_density(proposed), len(points), log=True)
        accepted = -rng.standard_exponential(len(points)) < new - heights
        points[accepted], heights[accepted] = proposed[accepted], new[accepted]
        state[:] = points
    return states
