"""Whether what a user's code returned is the exact value, up to the rounding of its own precision."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def as_array(returned: Any) -> Array:
    # A PyTorch tensor refuses to be converted while it tracks a gradient.
    return np.asarray(returned.detach() if hasattr(returned, "detach") else returned)


@dataclass(frozen=True)
class Tolerance:
    """What is None follows from the precision of the array that is compared."""

    rtol: float | None = None
    atol: float | None = None

    def at(self, precision: np.dtype[Any]) -> tuple[float, float]:
        """About half of its digits must be right, which leaves room for an ill-conditioned input."""
        spacing = float(np.spacing(np.ones((), precision))) if precision.kind not in "iub" else 0
        rtol, atol = max(spacing**0.5, 1e-7), max(spacing**0.6, 1e-9)
        return rtol if self.rtol is None else self.rtol, atol if self.atol is None else self.atol

    def accepts(self, actual: Array, expected: Array, precision: np.dtype[Any] | None = None) -> bool:
        """Errors count against the largest entry, as that is the scale on which a sound algorithm rounds."""
        if actual.shape != expected.shape or not np.can_cast(actual.dtype, float, "same_kind"):
            return False
        rtol, atol = self.at(actual.dtype if precision is None else precision)
        return bool(np.all(np.abs(actual.astype(float) - expected) <= atol + rtol * np.abs(expected).max()))


def advice(actual: Array, expected: Array) -> list[str]:
    """For a mismatch that precision alone may explain."""
    single = np.dtype(np.float32)
    if not Tolerance().accepts(actual, expected, single):
        return []
    rtol, atol = Tolerance().at(single)
    return [f"these agree to single precision: if the code works in float32, pass rtol={rtol:.0e}, atol={atol:.0e}"]
