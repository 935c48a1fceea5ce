import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.linalg import block_diag, solve_discrete_are
from sklearn.decomposition import PCA

from numeric import Gaussian, ProbabilisticPCA, kalman_filter, linear_gaussian_posterior, metropolis


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def drawn(rng, size):
    root = rng.normal(size=(size, size))
    return Gaussian(rng.normal(size=size), root @ root.T + np.eye(size))


def test_density_and_fit_agree_with_scipy(rng):
    law = drawn(rng, 3)
    samples = law.sample(30, rng)
    assert_allclose(law.log_density(samples), stats.multivariate_normal(law.mean, law.covariance).logpdf(samples))
    assert_allclose(Gaussian.fit(samples).covariance, stats.multivariate_normal.fit(samples)[1])
    assert_allclose(Gaussian.fit(samples, unbiased=True).covariance, np.cov(samples.T))


def test_a_conditional_is_a_ratio_of_densities(rng):
    law, point = drawn(rng, 4), rng.normal(size=(1, 4))
    ratio = law.log_density(point) - law.marginal([3, 1]).log_density(point[:, [3, 1]])
    assert_allclose(law.condition([3, 1], point[0, [3, 1]]).log_density(point[:, [0, 2]]), ratio)


def test_the_semi_axes_end_on_the_level_set(rng):
    law = drawn(rng, 2)
    ends = law.mean + (law.principal_axes()[1] * law.semi_axes(1e-3)).T
    assert_allclose(np.exp(law.log_density(ends)), 1e-3)


def test_the_posterior_obeys_bayes_rule(rng):
    prior, noise, matrix = drawn(rng, 3), drawn(rng, 2), rng.normal(size=(2, 3))
    x, y = rng.normal(size=(1, 3)), rng.normal(size=(1, 2))
    posterior, evidence = linear_gaussian_posterior(prior, matrix, noise.mean, noise.covariance, y[0])
    joint = prior.log_density(x) + noise.log_density(y - x @ matrix.T)
    assert_allclose(posterior.log_density(x) + evidence.log_density(y), joint)


def test_the_filter_agrees_with_conditioning_the_whole_joint(rng):
    prior, Q, R = drawn(rng, 2), drawn(rng, 2).covariance, drawn(rng, 1).covariance
    A, H, seen = rng.normal(size=(2, 2)), rng.normal(size=(1, 2)), rng.normal(size=(2, 1))
    sources = Gaussian(np.r_[prior.mean, np.zeros(6)], block_diag(prior.covariance, Q, Q, R, R))
    pick = np.eye(8)
    first = A @ pick[:2] + pick[2:4]
    second = A @ first + pick[4:6]
    joint = sources.affine(np.vstack([H @ first + pick[6], H @ second + pick[7], second]), np.zeros(4))
    filtered, expected = kalman_filter(prior, A, Q, H, R, seen), joint.condition([0, 1], seen[:, 0])
    assert_allclose(filtered.means[-1], expected.mean)
    assert_allclose(filtered.covariances[-1], expected.covariance)
    assert_allclose(filtered.log_likelihood, joint.marginal([0, 1]).log_density(seen.T)[0])


def test_probabilistic_pca_agrees_with_scikit_learn(rng):
    samples = drawn(rng, 5).sample(40, rng)
    reference = PCA(2).fit(samples).get_covariance() * 39 / 40
    assert_allclose(ProbabilisticPCA.fit(samples, 2).marginal().covariance, reference)


def test_a_filter_of_100000_steps_reaches_the_steady_state(rng):
    A, H, Q, R = np.array([[1, 1], [0, 1]]), np.array([[1, 0]]), 0.1 * np.eye(2), np.eye(1)
    filtered = kalman_filter(drawn(rng, 2), A, Q, H, R, rng.normal(size=(100_000, 1)))
    assert_allclose(A @ filtered.covariances[-1] @ A.T + Q, solve_discrete_are(A.T, H.T, Q, R))
    assert np.isfinite(filtered.log_likelihood) and np.isfinite(filtered.means).all()


def test_a_law_keeps_its_own_copy_of_its_arguments():
    mean, covariance = np.zeros(1), np.eye(1)
    law = Gaussian(mean, covariance)
    mean[0] = covariance[0, 0] = 9
    assert (law.mean.item(), law.covariance.item()) == (0, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gaussian([0, 0], [[1, 2], [2, 1]]), "covariance is not positive definite"),
        (lambda: Gaussian([0, 0], [[1, 0.5], [0, 1]]), "covariance is not symmetric"),
        (lambda: Gaussian([0, 0], [[1]]), "covariance must have the shape"),
        (lambda: Gaussian([np.nan], [[1]]), "mean holds NaN"),
        (lambda: Gaussian(np.array([1j]), [[1]]), "mean must be an array of real numbers"),
        (lambda: Gaussian([0, 0], [[1, 0], [1]]), "covariance must be an array of real numbers"),
        (lambda: Gaussian([0], [[1]]).sample(-1, np.random.default_rng(0)), "count must be a whole number"),
        (lambda: ProbabilisticPCA.fit(np.eye(4), 1.5), "components must be a whole number"),
        (lambda: metropolis(lambda x: x[:, 0] * np.nan, [[0]], 1, 1, None), "log_density at starts holds NaN"),
        (lambda: linear_gaussian_posterior(Gaussian([0], [[1]]), [[1]], [0], [[1]], [0, 0]), "observation must have"),
        (lambda: Gaussian.fit([[1, 2], [2, 4], [3, 6]]), "samples must span"),
        (lambda: Gaussian([0], [[1]]).semi_axes(1), "density must lie"),
        (lambda: kalman_filter(Gaussian([0], [[1]]), [[1]], [[1]], [[1]], [[-1]], [[0]]), "noise_covariance is not"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
