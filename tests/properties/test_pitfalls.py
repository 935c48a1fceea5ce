"""The right forms hold, and here the planted slips are the pitfalls themselves."""

import numpy as np
from scipy import stats

from derivations import Normal, Sum, block, log, to_numpy
from numeric import Gaussian, LogLinear

from .monte_carlo import COUNT, Draws, assert_means, products
from .rows import Row

row = Row("pitfalls")


@row.computes("index", slip=lambda x, i, mu, sigma: Sum(log(Normal(mu, sigma**2).pdf(x[1])), i))
def test_each_factor_has_its_own_observation(x, mu, sigma):
    return stats.norm.logpdf(x, mu, sigma).sum()


@row.computes("variance", max_size=10)
def test_the_mean_of_the_sample_variance_is_smaller(N, sigma):
    return stats.gamma.mean((N - 1) / 2, scale=2 * sigma**2 / N) if N > 1 else 0


@row.checks("variance", min_size=2, max_size=10, spoil=False, simulates=True)
def test_a_sample_often_varies_more_than_its_law(result, values, N, mu, sigma, rng):
    exceeds = rng.normal(mu, sigma, (COUNT, N)).var(axis=1) > to_numpy(result)(**values)
    assert_means([Draws(exceeds * 1.0, span=1)], [stats.chi2.sf(N, N - 1)])
    assert N != 10 or abs(exceeds.mean() - 0.35) < 0.05  # as the page says


@row.computes("transpose", min_size=2, slip=lambda u_1, u_2: block(u_1, u_2))
def test_the_transpose_stacks_rows(u_1, u_2):
    return np.column_stack([u_1, u_2]).T


@row.computes("density", slip=lambda: 1)
def test_the_height_of_a_narrow_gaussian(mu):
    return stats.norm.pdf(mu, mu, 0.1)


@row.estimates("covariance", slip=lambda A, Sigma, B: A * Sigma * B)
def test_the_second_map_is_transposed(m, Sigma, A, B, rng):
    z = Gaussian(m, Sigma).sample(COUNT, rng)
    return Draws(products(z @ A.T, z @ B.T))


@row.computes("partition", slip=lambda psi, r, s: Sum(Sum(psi(r), r) / Sum(psi(s), r), s))
def test_the_sum_runs_over_the_variable_of_its_summand(psi):
    return LogLinear(np.log(psi)[:, None], [1]).probabilities.sum()
