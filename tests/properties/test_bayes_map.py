import numpy as np
from scipy import stats
from scipy.integrate import fixed_quad
from scipy.optimize import minimize_scalar
from scipy.special import softmax, xlog1py, xlogy

from derivations import argmax, to_numpy
from numeric import Gaussian, LogLinear, linear_gaussian_posterior, metropolis

from .monte_carlo import Draws, assert_means
from .references import slope
from .rows import Row, assert_close

row = Row("bayes-map")
GRID = np.linspace(-15, 15, 3001)  # the rectangle rule is exact to rounding for a Gaussian this much wider than a cell


def log_joint(mu, x, mu_0, sigma, tau):
    return -np.square((mu - mu_0) / tau) / 2 - np.square(np.subtract.outer(mu, x) / sigma).sum(axis=-1) / 2


def posterior_by_quadrature(x, mu_0, sigma, tau):
    weights = softmax(log_joint(GRID, x, mu_0, sigma, tau))
    return weights @ GRID, weights @ (GRID - weights @ GRID) ** 2


def discrete_posterior(p, q, o):
    return LogLinear(np.log(np.c_[p, q[o]]), [1, 1]).probabilities


def assert_proportional(found, result, values, name, points):
    ratios = found / np.array([to_numpy(result)(**values | {name: point}) for point in points])
    assert_close(ratios / ratios[0], 1)


@row.computes("normalised")
def test_the_posterior_sums_to_one(p, q, o):
    return discrete_posterior(p, q, o).sum()


@row.computes("map", spoil=False, slip=lambda p, t: argmax(p(t), t))
def test_the_map_estimate_is_the_most_probable(p, q, o):
    return discrete_posterior(p, q, o).argmax()


@row.computes("gaussian-map", slip=lambda rhs, N, sigma, tau: rhs * (sigma**2 + N * tau**2) / (sigma**2 + tau**2))
def test_gradient_ascent_finds_the_map_estimate(x, mu_0, sigma, tau):
    mu, rate = 0.0, 0.5 / max(tau**-2, len(x) * sigma**-2)
    for _ in range(30):
        mu += rate * slope(lambda at: log_joint(at, x, mu_0, sigma, tau), mu, step=1e-2)
    return mu


@row.estimates("gaussian-map")
def test_metropolis_sampling_finds_the_same_centre(x, mu_0, sigma, tau, rng):
    width = min(tau, sigma / np.sqrt(len(x)))
    chains = metropolis(lambda mu: log_joint(mu[:, 0], x, mu_0, sigma, tau), np.zeros((1000, 1)), 2 * width, 150, rng)
    return Draws(chains[-1, :, 0])


@row.computes("gaussian-variance")
def test_the_posterior_variance_by_quadrature(N, sigma, tau):
    return posterior_by_quadrature(np.zeros(N), 0, sigma, tau)[1]


@row.computes("gaussian-flat")
def test_the_pull_of_the_prior(x, mu_0, sigma, tau, N):
    prior = Gaussian([mu_0], [[tau**2]])
    posterior, _ = linear_gaussian_posterior(prior, np.ones((N, 1)), np.zeros(N), sigma**2 * np.eye(N), x)
    return posterior.mean[0] - stats.norm.fit(x)[0]


@row.checks("gaussian-posterior")
def test_the_gaussian_posterior_by_quadrature(result, values, x, mu_0, sigma, tau, mu):
    mean, variance = posterior_by_quadrature(x, mu_0, sigma, tau)
    points = np.array([mean, mean + 0.1, (mean + mu) / 2])
    assert_proportional(np.exp(log_joint(points, x, mu_0, sigma, tau)), result, values, "mu", points)
    assert_close(to_numpy(result)(**values), stats.norm.pdf(mu, mean, np.sqrt(variance)))


@row.checks("coin-posterior")
def test_the_posterior_of_a_coin(result, values, h, k, a, b, rng):
    points = rng.uniform(0.01, 0.99, 3)
    assert_proportional(
        stats.binom.pmf(h, h + k, points) * stats.beta.pdf(points, a, b), result, values, "theta", points
    )


@row.checks("coin-posterior", simulates=True)
def test_metropolis_sampling_of_a_coin(result, values, h, k, a, b, rng):
    def log_density(points):
        inside = np.clip(points[:, 0], 1e-300, 1 - 1e-16)
        return np.where(inside == points[:, 0], xlogy(h + a - 1, inside) + xlog1py(k + b - 1, -inside), -np.inf)

    drawn = metropolis(log_density, np.full((1000, 1), 0.5), 0.4, 60, rng)[-1, :, 0]
    density = to_numpy(result)
    derived = fixed_quad(lambda cuts: [density(**values | {"theta": cut}) for cut in cuts], 0.3, 0.7, n=8)[0]
    assert_means([Draws(1.0 * (np.abs(drawn - 0.5) < 0.2), span=1)], [derived])


@row.computes("coin-map", tolerance=1e-6, slip=lambda h, k, a, b: (h + a) / (h + a + k + b))
def test_an_optimiser_finds_the_mode_for_a_coin(h, k, a, b):
    def surprise(theta):
        return -xlogy(h + a - 1, theta) - xlog1py(k + b - 1, -theta)

    return minimize_scalar(surprise, bounds=(0, 1), options={"xatol": 1e-10}).x
