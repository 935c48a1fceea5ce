import numpy as np

from derivations import to_numpy
from numeric import Gaussian, linear_gaussian_posterior

from .monte_carlo import COUNT, Draws, assert_means, mean_and_covariance, nonlinear, products
from .references import inverse
from .rows import Row

row = Row("linear-gaussian")


def simulated(mu, Sigma, A, b, L, rng):
    x = Gaussian(mu, Sigma).sample(COUNT, rng)
    return x, x @ A.T + Gaussian(b, inverse(L)).sample(COUNT, rng)


def posterior(mu, Sigma, A, b, L, y):
    return linear_gaussian_posterior(Gaussian(mu, Sigma), A, b, inverse(L), y)[0]


@row.checks("noise", simulates=True)
def test_functions_of_the_noise_and_of_the_hidden_vector_are_uncorrelated(result, values, mu, Sigma, A, b, L, rng):
    x, y = simulated(mu, Sigma, A, b, L, rng)
    noise = linear_map(to_numpy(result.symbols("varepsilon")), values, x, y)
    assert_means([Draws(products(nonlinear(noise), nonlinear(x)), span=1)], [0])


def linear_map(formula, values, x, y):
    """A formula that is affine in x and y, at all their rows, from its values at the corners of a simplex."""
    d, rows = x.shape[1], np.c_[x, y]
    corners = np.eye(rows.shape[1] + 1, rows.shape[1], -1)
    images = np.array([formula(**values | {"x": each[:d], "y": each[d:]}) for each in corners])
    return images[0] + rows @ (images[1:] - images[0])


@row.estimates("marginal", slip=lambda L, A, Sigma: L + A * Sigma * A.T)
def test_the_moments_of_the_observation(mu, Sigma, A, b, L, rng):
    return mean_and_covariance(simulated(mu, Sigma, A, b, L, rng)[1])


@row.estimates("cross-covariance")
def test_the_covariance_of_the_two(mu, Sigma, A, b, L, rng):
    return Draws(products(*simulated(mu, Sigma, A, b, L, rng)))


@row.computes("mean", "precision-mean", slip=lambda rhs, b: rhs.subs(b, -b))
def test_the_posterior_mean(mu, Sigma, A, b, L, y):
    return posterior(mu, Sigma, A, b, L, y).mean


@row.computes("covariance", "precision-covariance", slip=lambda Sigma, K, A: Sigma + K * A * Sigma)
def test_the_posterior_covariance(Sigma, A, L, d, m):
    return posterior(np.zeros(d), Sigma, A, np.zeros(m), L, np.zeros(m)).covariance


@row.estimates("posterior")
def test_the_posterior_by_importance_sampling(mu, Sigma, A, b, L, y, rng):
    """Any proposal gives the same means. One a little wider than the target keeps the weights bounded."""
    prior, noise = Gaussian(mu, Sigma), Gaussian(b, inverse(L))
    near, evidence = linear_gaussian_posterior(prior, A, b, noise.covariance, y)
    proposal = Gaussian(near.mean, 2 * near.covariance)
    x = proposal.sample(COUNT, rng)
    joint = prior.log_density(x) + noise.log_density(y - x @ A.T)
    weights = np.exp(joint - evidence.log_density([y]) - proposal.log_density(x))
    pairs = weights[: COUNT // 2] * weights[COUNT // 2 :]
    return Draws(weights[:, None] * x), Draws(pairs[:, None, None] * products(x, x))
