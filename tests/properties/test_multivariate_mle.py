import numpy as np
from scipy import stats

from derivations import to_numpy
from numeric import Gaussian

from .monte_carlo import COUNT, Draws, skewed
from .references import inverse, maximiser
from .rows import Row, assert_close

row = Row("multivariate-mle")


def optimised(x):
    """Over the mean and a triangular root of the precision, whose diagonal is kept positive."""
    d = x.shape[1]

    def root(point):
        square = point[d:].reshape(d, d)
        return np.tril(square, -1) + np.diag(np.exp(square.diagonal()))

    def likelihood(point):
        return np.log(root(point).diagonal()).sum() - np.square((x - point[:d]) @ root(point)).sum() / (2 * len(x))

    best = maximiser(likelihood, np.zeros(d + d * d))
    return best[:d], inverse(root(best) @ root(best).T)


def samples(N, mu, Sigma, rng):
    return mu + skewed(rng, COUNT, N, len(mu)) @ np.linalg.cholesky(Sigma).T


@row.computes("log-likelihood", slip=lambda rhs, Sigma: rhs.subs(Sigma, Sigma.I))
def test_the_log_likelihood_against_scipy(x, mu, Sigma):
    return stats.multivariate_normal(mu, Sigma).logpdf(x).sum()


@row.computes("mean")
def test_the_mean_against_scipy(x):
    return stats.multivariate_normal.fit(x)[0]


@row.computes("covariance", slip=lambda rhs, N: rhs * N / (N - 1))
def test_the_covariance_against_scipy(x):
    return stats.multivariate_normal.fit(x)[1]


@row.checks("covariance")
def test_an_optimiser_finds_the_covariance(result, rng):
    x = rng.normal(1, 2, size=(rng.integers(8, 30), rng.integers(1, 4)))
    derived = to_numpy(result)(x=x)
    assert_close(optimised(x)[1], derived, 1e-5)
    assert_close(Gaussian.fit(x).covariance, derived)


@row.estimates("mean-unbiased")
def test_the_mean_is_unbiased(N, mu, Sigma, rng):
    return Draws(samples(N, mu, Sigma, rng).mean(axis=1))


@row.estimates("bias", slip=lambda Sigma: Sigma)
def test_the_covariance_is_too_small(N, mu, Sigma, rng):
    drawn = samples(N, mu, Sigma, rng)
    centred = drawn - drawn.mean(axis=1, keepdims=True)
    return Draws(centred.transpose(0, 2, 1) @ centred / N)
