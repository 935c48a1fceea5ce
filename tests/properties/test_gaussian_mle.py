import numpy as np
from scipy import stats

from numeric import Gaussian

from .references import maximiser
from .rows import Row

row = Row("gaussian-mle")


def log_likelihood(x, mu, sigma):
    return Gaussian([mu], [[sigma**2]]).log_density(x[:, None]).sum()


def optimised(x):
    mu, log_sigma = maximiser(lambda at: -np.square((x - at[0]) / np.exp(at[1])).mean() / 2 - at[1], [0, 0])
    return mu, np.exp(log_sigma)


@row.computes("log-likelihood", slip=lambda rhs, mu: rhs.subs(mu, -mu))
def test_the_log_likelihood(x, mu, sigma):
    return log_likelihood(x, mu, sigma)


@row.computes("mean")
def test_the_mean_against_scipy(x):
    return stats.norm.fit(x)[0]


@row.computes("variance", min_size=2, slip=lambda rhs, N: rhs * N / (N - 1))
def test_the_variance_against_scipy(x):
    return stats.norm.fit(x)[1] ** 2


@row.computes("variance", min_size=2, where=lambda rhs: rhs > 0, tolerance=1e-5)
def test_an_optimiser_finds_the_variance(x):
    return optimised(x)[1] ** 2


@row.computes("maximum", min_size=2)
def test_the_optimum_beats_any_other_parameters(x, mu, sigma):
    return log_likelihood(x, *optimised(x)) - log_likelihood(x, mu, sigma)
