import numpy as np

from derivations import to_numpy
from numeric import Gaussian

from .monte_carlo import COUNT, Draws, mean_and_covariance, nonlinear, products
from .rows import Row, assert_close

row = Row("gaussian-affine")


@row.estimates("affine", slip=lambda A: A * A.T)
def test_the_moments_of_an_affine_map(mu, Sigma, A, b, rng):
    return mean_and_covariance(Gaussian(mu, Sigma).sample(COUNT, rng) @ A.T + b)


@row.estimates("marginal")
def test_the_moments_of_a_part(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, m, rng):
    """The covariance may be singular here, which NumPy's sampler allows."""
    whole = rng.multivariate_normal(np.r_[mu_a, mu_b], np.block([[Sigma_aa, Sigma_ab], [Sigma_ab.T, Sigma_bb]]), COUNT)
    return mean_and_covariance(whole[:, :m])


@row.estimates("cross-covariance", slip=lambda rhs: -rhs)
def test_the_covariance_of_two_maps(mu, Sigma, M, N, rng):
    x = Gaussian(mu, Sigma).sample(COUNT, rng)
    return Draws(products(x @ M.T, x @ N.T))


@row.estimates("independent", min_size=2)
def test_functions_of_uncorrelated_maps_are_uncorrelated(mu, Sigma, M, N, rng):
    x = Gaussian(mu, Sigma).sample(COUNT, rng)
    return Draws(products(nonlinear(x @ M.T), nonlinear(x @ N.T)), span=1)


@row.checks("uncorrelated")
def test_maps_whose_joint_density_is_a_product_meet_the_equation(result, rng):
    m, n = rng.integers(1, 4, size=2)
    law = Gaussian.fit(rng.normal(size=(4 * (m + n), m + n)))
    whitening = np.linalg.inv(np.linalg.cholesky(law.covariance))
    M, N, x = whitening[:m], whitening[m:], law.sample(1, rng)
    apart = sum(law.affine(each, np.zeros(len(each))).log_density(x @ each.T) for each in (M, N))
    assert_close(apart, law.affine(whitening, np.zeros(m + n)).log_density(x @ whitening.T))
    assert_close(to_numpy(result.lhs)(M=M, N=N, Sigma=law.covariance), to_numpy(result)(m=m, n=n))
