import numpy as np
from scipy import stats
from scipy.linalg import null_space

from derivations import to_numpy
from numeric import LogLinear

from .references import slope
from .rows import Row, assert_close, assert_sides

row = Row("moment-matching")


def model(theta, phi):
    return LogLinear(np.hstack(phi), theta.ravel())


def likelihood(theta, phi, x):
    fit = model(theta, phi)
    return (fit.features[x] @ fit.weights).mean() - fit.log_partition


def drawn_features(rng):
    """For more outcomes than weights, so that the moments leave the distribution open."""
    C, d = rng.integers(1, 3, size=2)
    return rng.normal(size=(C, C * d + rng.integers(2, 6), d))


@row.computes("gradient", tolerance=1e-6, max_size=3, slip=lambda rhs: -rhs)
def test_the_gradient_by_differences(theta, phi, x, c):
    return slope(lambda at: likelihood(at, phi, x), theta)[c - 1]


@row.checks("matching")
def test_a_fitted_model_matches_the_moments(result, rng):
    phi = drawn_features(rng)
    C, outcomes, d = phi.shape
    x = np.r_[:outcomes, rng.integers(outcomes, size=20)]  # each is seen, so the best weights are finite
    theta = LogLinear.fit(np.hstack(phi), np.hstack(phi)[x].mean(axis=0)).weights.reshape(C, d)
    assert_close(slope(lambda at: likelihood(at, phi, x), theta), 0, 1e-5)
    values = {"theta": theta, "phi": phi, "x": x, "c": rng.integers(C) + 1}
    assert_close(to_numpy(result.lhs)(**values), to_numpy(result)(**values), 1e-5)


@row.computes("concavity", max_size=3)
def test_the_curvature_along_a_line(theta, phi, v, t):
    return -v.ravel() @ model(theta + t * v, phi).covariance() @ v.ravel()


@row.checks("entropy")
def test_no_distribution_with_the_same_moments_has_more_entropy(result, rng):
    phi = drawn_features(rng)
    theta = rng.normal(0, 0.5, phi.shape[::2])
    p = model(theta, phi).probabilities
    free = null_space(np.c_[np.hstack(phi), np.ones(len(p))].T)
    move = free @ rng.normal(size=free.shape[1])
    q = p + rng.uniform(0.1, 0.9) * move / np.abs(move / p).max()
    assert_sides(result, {"theta": theta, "phi": phi, "q": q}, stats.entropy(q), stats.entropy(p))
