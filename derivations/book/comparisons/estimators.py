"""Experiments on estimators."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import integrate, optimize, stats

from numeric import Gaussian, least_squares

from ..examples import PLANE, PRIOR, READINGS
from ..formulas import formula
from .methods import gaussian_mean, leading, weighted
from .table import DRAWS, Experiment

_LISTED = f"$x = ({', '.join(map(str, READINGS))})$"


def gaussian_mle() -> Experiment:
    def loss(at: Any) -> float:
        return -float(stats.norm.logpdf(READINGS, at[0], np.exp(at[1])).sum())

    found = optimize.minimize(loss, np.zeros(2), method="Nelder-Mead", tol=1e-9)
    return Experiment(
        f"For {_LISTED}",
        {
            r"$\hat\mu$": formula("gaussian-mle", "mean")(x=READINGS),
            r"$\hat\sigma^2$": formula("gaussian-mle", "variance")(x=READINGS),
        },
        "an optimiser on the log-likelihood",
        [found.x[0], np.exp(2 * found.x[1])],
        "the moments of values drawn from the sample itself",
        lambda rng: leading(Gaussian.fit(rng.choice(READINGS, (DRAWS, 1)), unbiased=True)),
    )


def variance_bias() -> Experiment:
    count, sigma = 5, 2.0

    def moments(standard: Any) -> Any:
        samples = sigma * standard
        return np.stack([samples.mean(axis=1) ** 2, samples.var(axis=1), samples.var(axis=1) ** 2], axis=1)

    def quantities(means: Any) -> list[float]:
        return [means[0], means[1], means[2] - means[1] ** 2]

    results = {
        "variance of the sample mean": "mean-variance",
        "mean of the sample variance": "bias",
        "variance of the sample variance": "variance",
    }
    return Experiment(
        rf"For Gaussian samples with $N = {count}$ and $\sigma = {sigma:g}$",
        {words: formula("variance-bias", name)(N=count, sigma=sigma) for words, name in results.items()},
        "Gauss–Hermite quadrature",
        quantities(gaussian_mean(moments, count)),
        "repeated samples",
        lambda rng: quantities(moments(rng.standard_normal((DRAWS, count))).mean(axis=0)),
    )


def bayes_map() -> Experiment:
    def log_likelihood(means: Any) -> Any:
        return stats.norm.logpdf(READINGS, means, PRIOR["sigma"]).sum(axis=1)

    def simulate(rng: Generator) -> list[float]:
        means = rng.normal(PRIOR["mu_0"], PRIOR["tau"], (DRAWS, 1))
        return leading(weighted(means, log_likelihood(means)))

    grid = np.linspace(-8, 10, 401)
    joint = np.exp(log_likelihood(grid[:, None])) * stats.norm.pdf(grid, PRIOR["mu_0"], PRIOR["tau"])
    total, first, second = (integrate.trapezoid(joint * grid**power, grid) for power in range(3))
    return Experiment(
        rf"For {_LISTED}, $\sigma = {PRIOR['sigma']:g}$, $\mu_0 = {PRIOR['mu_0']:g}$ and $\tau = {PRIOR['tau']:g}$",
        {
            "posterior mean, and MAP estimate": formula("bayes-map", "gaussian-map")(**PRIOR),
            "posterior variance": formula("bayes-map", "gaussian-variance")(**PRIOR, N=len(READINGS)),
        },
        "quadrature of prior times likelihood",
        [first / total, second / total - (first / total) ** 2],
        "draws from the prior, weighted by the likelihood",
        simulate,
    )


def multivariate_mle() -> Experiment:
    count = 4

    def first_row(standard: Any) -> Any:
        samples = standard @ np.linalg.cholesky(PLANE.covariance).T
        centred = samples - samples.mean(axis=1, keepdims=True)
        return (centred[:, :, :1] * centred).mean(axis=1)

    derived = formula("multivariate-mle", "bias")(N=count, Sigma=PLANE.covariance)
    return Experiment(
        rf"For $N = {count}$, $\Sigma_{{11}} = {PLANE.covariance[0, 0]:g}$ "
        rf"and $\Sigma_{{12}} = {PLANE.covariance[0, 1]:g}$",
        {r"mean of $\hat\Sigma_{11}$": derived[0, 0], r"mean of $\hat\Sigma_{12}$": derived[0, 1]},
        "Gauss–Hermite quadrature",
        gaussian_mean(first_row, count, 2),
        "repeated samples",
        lambda rng: first_row(rng.standard_normal((DRAWS, count, 2))).mean(axis=0),
    )


def pitfalls() -> Experiment:
    shift, sigma, width = np.array([[0.0, 1], [0, 0]]), 0.1, 0.004

    def square(standard: Any) -> Any:
        return (standard @ shift.T)[:, 0] ** 2

    return Experiment(
        r"The right forms, with $\sigma = 0.1$ for the density, and $A = B = J$ and $\Sigma = I$ for the covariance",
        {
            "density at the mode": formula("pitfalls", "density")(),
            r"$\operatorname{Cov}(Az, Bz)_{11}$": formula("pitfalls", "covariance")(A=shift, B=shift, Sigma=np.eye(2))[
                0, 0
            ],
        },
        "SciPy's density, and Gauss–Hermite quadrature",
        [stats.norm.pdf(0, scale=sigma), gaussian_mean(square, 2)],
        "the share of draws in a narrow bin, and a mean of products",
        lambda rng: [
            np.mean(abs(rng.normal(0, sigma, DRAWS)) < width / 2) / width,
            square(rng.standard_normal((DRAWS, 2))).mean(),
        ],
    )


def sampling_distributions() -> Experiment:
    design, sigma = np.c_[np.ones(len(READINGS)), READINGS], 2.0

    def simulate(rng: Generator) -> list[float]:
        estimates, squares, *_ = np.linalg.lstsq(design, rng.normal(0, sigma, (len(design), DRAWS)))
        return [estimates[1].var(ddof=1), squares.mean()]

    # The fit is linear in the noise, so its moments are sums over the fits to each unit of noise.
    fits = [least_squares(design, sigma * unit) for unit in np.eye(len(design))]
    return Experiment(
        rf"For a line fitted at {_LISTED}, with $\sigma = {sigma:g}$",
        {
            "variance of the slope": formula("sampling-distributions", "covariance")(X=design, sigma=sigma)[1, 1],
            "mean of the squared residuals": formula("sampling-distributions", "residuals")(
                N=len(design), d=2, sigma=sigma
            ),
        },
        "QR fits to the noise of each observation alone",
        [sum(fit.coefficients[1] ** 2 for fit in fits), sum(fit.residuals @ fit.residuals for fit in fits)],
        "repeated fits",
        simulate,
    )


def evidence_bound() -> Experiment:
    first, second = PLANE, Gaussian([0, 0], np.eye(2))

    def log_ratio(points: Any) -> Any:
        return first.log_density(points) - second.log_density(points)

    derived = formula("evidence-bound", "gaussian")(
        a=first.mean, A=first.covariance, b=second.mean, B=second.covariance
    )
    return Experiment(
        r"For $a = (1, 0.5)$, $A_{11} = 2$, $A_{12} = 0.9$ and $A_{22} = 1$, against the standard Gaussian",
        {"divergence": derived},
        "Gauss–Hermite quadrature of the log ratio",
        [gaussian_mean(lambda white: log_ratio(first.mean + white @ np.linalg.cholesky(first.covariance).T), 2)],
        "the log ratio at draws from the first",
        lambda rng: [log_ratio(first.sample(DRAWS, rng)).mean()],
    )
