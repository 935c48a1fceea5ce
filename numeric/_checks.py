"""Arguments are refused on entry, by name."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Seed = np.random.Generator | int

# What single precision leaves in a correlation. An array's type does not tell in which precision it was made.
_ROUNDING = 1e-5


def array(name: str, value: ArrayLike, *shape: int | None, log: bool = False) -> Array:
    """A copy of `value` as floats of this shape, in which None is any length but 0. A log may be minus infinity."""
    if np.ma.is_masked(value):
        raise ValueError(f"{name} holds masked entries")
    try:
        if np.iscomplexobj(value):  # NumPy would drop the imaginary parts
            raise TypeError
        result = np.array(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers") from error
    if not result.size and 0 not in shape:
        raise ValueError(f"{name} must not be empty")
    if result.ndim != len(shape) or any(
        wanted not in (None, it) for wanted, it in zip(shape, result.shape, strict=True)
    ):
        wanted = ", ".join("any" if length is None else str(length) for length in shape)
        raise ValueError(f"{name} must have the shape ({wanted}), not {result.shape}")
    if not np.all(np.isfinite(result) | (log & np.isneginf(result))):
        raise ValueError(f"{name} holds NaN or infinity")
    return result


def whole(name: str, value: int, least: int = 1) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}")
    return int(value)


def indices(name: str, value: ArrayLike, count: int) -> Indices:
    result = array(name, value, None)
    if np.any((result != np.floor(result)) | (result < 0) | (result >= count)):
        raise ValueError(f"{name} must hold whole numbers from 0 to {count - 1}")
    return result.astype(np.intp)


def coordinates(name: str, value: ArrayLike, count: int) -> Indices:
    result = indices(name, value, count)
    if np.asarray(value).dtype == bool:
        raise ValueError(f"{name} must list coordinates, and not be a mask")
    if len(set(result)) < len(result):
        raise ValueError(f"{name} names a coordinate twice")
    return result


def has_independent_columns(matrix: Array) -> bool:
    """In whatever units each is measured."""
    scales = np.abs(matrix).max(axis=0)
    return bool(scales.all() and np.linalg.matrix_rank(matrix / scales) == len(scales))


def distributions(name: str, value: ArrayLike, *shape: int | None) -> Array:
    """Probabilities that sum to one along the last axis."""
    result = array(name, value, *shape)
    if np.any(result < 0) or not np.allclose(result.sum(axis=-1), 1):
        raise ValueError(f"{name} must hold probabilities that sum to one")
    return result


def spanned_dimensions(rows: Array) -> int:
    """Of the cloud of these points, in any units, and not counting what rounding alone adds to it."""
    scales = np.abs(rows).max(axis=0)
    differences = (rows - rows[0]) / np.where(scales, scales, 1)
    return int(np.linalg.matrix_rank(differences, tol=8 * np.finfo(float).eps * np.sqrt(rows.size)))


def symmetric(name: str, value: ArrayLike, size: int) -> Array:
    matrix = array(name, value, size, size)
    scales = np.sqrt(np.abs(matrix.diagonal()))
    if np.any(np.abs(matrix - matrix.T) > _ROUNDING * np.outer(scales, scales)):
        raise ValueError(f"{name} is not symmetric")
    return (matrix + matrix.T) / 2


def cholesky(name: str, value: ArrayLike, size: int) -> Array:
    """The lower factor of a covariance."""
    try:
        return np.asarray(np.linalg.cholesky(symmetric(name, value, size)), dtype=float)
    except np.linalg.LinAlgError as error:
        raise ValueError(f"{name} is not positive definite") from error


def semidefinite_root(name: str, value: ArrayLike, size: int) -> Array:
    """A square matrix whose product with its own transpose is this covariance, which may be singular."""
    matrix = symmetric(name, value, size)
    scales = np.sqrt(np.abs(matrix.diagonal()))
    units = np.where(scales, scales, 1)
    variances, axes = np.linalg.eigh(matrix / np.outer(units, units))
    if variances[0] < -_ROUNDING or matrix[scales == 0].any():
        raise ValueError(f"{name} is not positive semidefinite")
    return np.asarray(scales[:, None] * axes * np.sqrt(np.maximum(variances, 0)))
