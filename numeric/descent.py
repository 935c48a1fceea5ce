"""Gradient descent with a fixed step."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Array, array, whole


def gradient_descent(gradient: Callable[[Array], ArrayLike], start: ArrayLike, step: float, count: int) -> Array:
    """The start and the `count` iterates after it, as rows."""
    point = array("start", start, None)
    if not array("step", step) > 0:
        raise ValueError("step must be positive")
    iterates = np.tile(point, (whole("count", count, 0) + 1, 1))
    for iterate in iterates[1:]:
        iterate[:] = point = point - step * array("gradient", gradient(point.copy()), len(point))
    return iterates
