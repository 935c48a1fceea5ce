"""Experiments on Gaussian vectors."""

from typing import Any

import numpy as np
from numpy.random import Generator

from numeric import Gaussian, ProbabilisticPCA, kalman_filter, linear_gaussian_posterior

from ..examples import PLANE, by_blocks, by_eigenvectors
from ..formulas import formula, parameters
from .methods import leading, weighted
from .table import DRAWS, Experiment

_MAP, _OFFSET = np.array([[1, 0.5], [-0.5, 1]]), np.array([0.5, -1])
_NOISE = Gaussian([0, 0], [[1, 0.25], [0.25, 2]])
_SEEN = np.array([2.5, -0.5])


def _written(values: Any) -> str:
    rows = r" \\ ".join(" & ".join(f"{each:g}" for each in np.atleast_1d(row)) for row in values)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _setting(**values: Any) -> str:
    """A name of several letters is Greek."""
    named = [("$\\" if name[1:] else "$") + f"{name} = {_written(value)}$" for name, value in values.items()]
    return f"For {', '.join(named[:-1])} and {named[-1]}"


def _moments(of: str, mean: Any, covariance: Any) -> dict[str, float]:
    return {f"mean of {of}": mean[0], f"variance of {of}": covariance[0, 0]}


def eigen_expansion() -> Experiment:
    def quantities(law: Gaussian) -> list[float]:
        return [np.linalg.inv(law.covariance)[0, 1], law.squared_distance([_SEEN])[0], np.exp(law.log_determinant)]

    results = {
        r"$(\Sigma^{-1})_{12}$": "inverse",
        "squared distance of $x$": "mahalanobis",
        "determinant": "determinant",
    }
    inverse, *others = (
        formula("eigen-expansion", name)(x=_SEEN, **by_eigenvectors(PLANE)) for name in results.values()
    )
    return Experiment(
        _setting(mu=PLANE.mean, Sigma=PLANE.covariance, x=_SEEN),
        dict(zip(results, [inverse[0, 1], *others], strict=True)),
        "triangular factorisations",
        quantities(PLANE),
        "the same, from the moments of a sample",
        lambda rng: quantities(Gaussian.fit(PLANE.sample(DRAWS, rng))),
    )


def schur_complement() -> Experiment:
    def regression(rng: Generator) -> list[float]:
        seen, hidden = PLANE.sample(DRAWS, rng).T
        line = np.polyfit(seen, hidden, 1)
        return [float(np.polyval(line, _SEEN[0])), np.var(hidden - np.polyval(line, seen), ddof=2)]

    derived = (each(x_a=_SEEN[:1], **by_blocks(PLANE)) for each in parameters("schur-complement", "conditional"))
    return Experiment(
        f"{_setting(mu=PLANE.mean, Sigma=PLANE.covariance)}, at $x_a = {_SEEN[0]:g}$",
        _moments("$x_b$ given $x_a$", *derived),
        "a Cholesky factor of the joint covariance",
        leading(PLANE.condition([0], _SEEN[:1])),
        "regression on samples",
        regression,
    )


def ellipses() -> Experiment:
    level, reach = 0.05, 2.5

    def simulate(rng: Generator) -> Any:
        points = PLANE.mean + rng.uniform(-reach, reach, (DRAWS, 2))
        inside = points[PLANE.log_density(points) > np.log(level)]
        return 4 * Gaussian.fit(inside, unbiased=True).principal_axes()[0]

    derived = formula("gaussian-ellipses", "semi-axes")
    return Experiment(
        rf"For $\Sigma = {_written(PLANE.covariance)}$ and $\beta = {level}$",
        {f"$a_{k}^2$": derived(k=k, beta=level, **by_eigenvectors(PLANE)) for k in (1, 2)},
        "an eigendecomposition and the peak of the density",
        list(PLANE.semi_axes(level) ** 2),
        r"four times the principal variances of uniform points at which the density exceeds $\beta$",
        simulate,
    )


def affine() -> Experiment:
    model = {"mu": PLANE.mean, "Sigma": PLANE.covariance, "A": _MAP, "b": _OFFSET}
    return Experiment(
        _setting(**model),
        _moments("$(Ax + b)_1$", *(each(**model) for each in parameters("gaussian-affine", "affine"))),
        "the mapped Cholesky factor",
        leading(PLANE.affine(_MAP, _OFFSET)),
        "mapped samples",
        lambda rng: leading(Gaussian.fit(PLANE.sample(DRAWS, rng) @ _MAP.T + _OFFSET, unbiased=True)),
    )


def _given(hidden: Any, mapping: Any, noise: Gaussian, seen: Any) -> list[float]:
    return leading(weighted(hidden, noise.log_density(seen - hidden @ mapping.T)))


def linear_gaussian() -> Experiment:
    precision = np.array([[1, 0.25], [0.25, 0.5]])
    noise = Gaussian(_OFFSET, np.linalg.inv(precision))
    model = {"mu": PLANE.mean, "Sigma": PLANE.covariance, "A": _MAP, "b": _OFFSET, "L": precision, "y": _SEEN}
    derived = (formula("linear-gaussian", name)(**model) for name in ("precision-mean", "precision-covariance"))
    return Experiment(
        _setting(**model),
        _moments("$x_1$ given $y$", *derived),
        "the Joseph form, from Cholesky factors",
        leading(linear_gaussian_posterior(PLANE, _MAP, _OFFSET, noise.covariance, _SEEN)[0]),
        "draws from the prior, weighted by the likelihood",
        lambda rng: _given(PLANE.sample(DRAWS, rng), _MAP, noise, _SEEN),
    )


def kalman() -> Experiment:
    sensor, error, seen = np.array([[1.0, 1]]), Gaussian([0], [[2]]), _SEEN[:1]
    model = {"m": PLANE.mean, "P": PLANE.covariance, "F": _MAP, "Q": _NOISE.covariance, "H": sensor}
    mean, covariance = (formula("kalman-filter", f"predicted-{name}")(**model) for name in ("mean", "covariance"))
    update = {"m": mean, "P": covariance, "H": sensor, "R": error.covariance, "y": seen}
    filtered = kalman_filter(PLANE, _MAP, _NOISE.covariance, sensor, error.covariance, [seen])
    return Experiment(
        f"{_setting(**model)}, after one prediction and one update "
        f"with $R = {error.covariance.item():g}$ and $y = {seen[0]:g}$",
        _moments("$x_1$ given $y$", *(formula("kalman-filter", name)(**update) for name in ("updated-mean", "joseph"))),
        "a square-root filter",
        leading(Gaussian(filtered.means[0], filtered.covariances[0])),
        "a particle filter",
        lambda rng: _given(PLANE.sample(DRAWS, rng) @ _MAP.T + _NOISE.sample(DRAWS, rng), sensor, error, seen),
    )


def probabilistic_pca() -> Experiment:
    loadings, sigma = np.array([[1.5], [0.5]]), 1.0
    model = {"W": loadings, "mu": PLANE.mean, "x": _SEEN}
    noise = Gaussian(PLANE.mean, sigma**2 * np.eye(2))
    derived = (each(sigma=sigma, **model) for each in parameters("probabilistic-pca", "posterior"))
    return Experiment(
        rf"{_setting(**model)}, with $\sigma = {sigma:g}$",
        _moments("$z$ given $x$", *derived),
        "conditioning in the space of the data",
        leading(ProbabilisticPCA(PLANE.mean, loadings, sigma**2).posterior(_SEEN)),
        "draws of the factor, weighted by the likelihood",
        lambda rng: _given(rng.standard_normal((DRAWS, 1)), loadings, noise, _SEEN),
    )
