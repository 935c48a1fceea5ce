import numpy as np
from scipy import stats

from derivations import to_numpy
from numeric import least_squares

from .monte_carlo import COUNT, Draws, assert_means, mean_and_covariance, nonlinear, products, skewed
from .planting import formulas
from .rows import Row

row = Row("sampling-distributions")
LEVELS = np.array([0.05, 0.3, 0.6, 0.95])


def samples(N, mu, sigma, rng):
    return rng.normal(mu, sigma, (COUNT, N))


def assert_law(statistics, law, result, values):
    """The share of the statistics below each of some quantiles of the law, with the derived degrees of freedom."""
    freedom = to_numpy(formulas(result)[0])(**values)
    assert_means([Draws((statistics[:, None] < law(freedom).ppf(LEVELS)) * 1.0, span=1)], [LEVELS])


def fits(X, beta, sigma, rng):
    """The estimates and residuals of many fits, under skewed noise."""
    responses = X @ beta + sigma * skewed(rng, COUNT, len(X))
    estimates = np.linalg.lstsq(X, responses.T)[0].T
    np.testing.assert_allclose(least_squares(X, responses[0]).coefficients, estimates[0], atol=1e-8)
    return estimates, responses - estimates @ X.T


@row.estimates("mean", max_size=6)
def test_the_sample_mean(N, mu, sigma, rng):
    mean, covariance = mean_and_covariance(samples(N, mu, sigma, rng).mean(axis=1, keepdims=True))
    return Draws(mean.values[:, 0]), Draws(covariance.values[:, 0, 0])


@row.checks("variance", simulates=True, max_size=6, slip=lambda N: N)
def test_the_sample_variance_is_chi_square(N, mu, sigma, rng, result, values):
    assert_law(N * samples(N, mu, sigma, rng).var(axis=1) / sigma**2, stats.chi2, result, values)


@row.checks("t", simulates=True, max_size=3, slip=lambda N: N)
def test_the_t_statistic(N, mu, sigma, rng, result, values):
    assert_law(stats.ttest_1samp(samples(N, mu, sigma, rng), mu, axis=1).statistic, stats.t, result, values)


@row.estimates("independent", max_size=6)
def test_the_mean_says_nothing_of_the_variance(N, mu, sigma, rng):
    drawn = samples(N, mu, sigma, rng)
    return Draws(products(*(nonlinear(each(axis=1, keepdims=True)) for each in (drawn.mean, drawn.var))))


@row.estimates("unbiased")
def test_least_squares_is_unbiased(X, beta, sigma, rng):
    return Draws(fits(X, beta, sigma, rng)[0])


@row.estimates("covariance", slip=lambda X, sigma: sigma**2 * X.T * X)
def test_the_covariance_of_least_squares(X, beta, sigma, rng):
    return mean_and_covariance(fits(X, beta, sigma, rng)[0])[1]


@row.estimates("residuals", slip=lambda N, sigma: N * sigma**2)
def test_the_squared_residuals(X, beta, sigma, rng):
    return Draws(np.square(fits(X, beta, sigma, rng)[1]).sum(axis=1))
