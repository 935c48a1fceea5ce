import numpy as np
from scipy.linalg import block_diag

from derivations import identity, to_numpy
from derivations.catalog import derive
from numeric import Gaussian, kalman_filter

from .rows import Row, assert_close

row = Row("kalman-filter")


def predicted(m, P, F, Q):
    """A measurement of nothing leaves the filter with its prediction."""
    return kalman_filter(Gaussian(m, P), F, Q, np.zeros((1, len(m))), [[1]], [[0]])


def updated(m, P, H, R, y):
    """The state stays, and half its covariance comes from the process."""
    return kalman_filter(Gaussian(m, P / 2), np.eye(len(m)), P / 2, H, R, [y])


def last_state_of_the_joint(m, P, F, Q, H, R, observations):
    """Every state and measurement is a linear map of the first state and the independent noises."""
    n, k, length = len(m), len(H), len(observations)
    sources = Gaussian(np.r_[m, np.zeros(length * (n + k))], block_diag(P, *[Q, R] * length))
    state, later = np.vsplit(np.eye(len(sources.mean)), [n])
    measurements = []
    for noises in np.vsplit(later, length):
        state = F @ state + noises[:n]
        measurements.append(H @ state + noises[n:])
    joint = sources.affine(np.vstack([*measurements, state]), np.zeros(length * k + n))
    return joint.condition(range(length * k), observations.ravel())


@row.computes("predicted-mean", slip=lambda F, m: F.T * m)
def test_the_predicted_mean(m, P, F, Q):
    return predicted(m, P, F, Q).means[0]


@row.computes("predicted-covariance", slip=lambda F, P, Q: F * P * F + Q)
def test_the_predicted_covariance(m, P, F, Q):
    return predicted(m, P, F, Q).covariances[0]


@row.computes("updated-mean", slip=lambda m, K, y, H: m + K * (y + H * m))
def test_the_updated_mean(m, P, H, R, y):
    return updated(m, P, H, R, y).means[0]


@row.computes("updated-covariance", "joseph", slip=lambda n, K, H, P: (identity(n) - K * H).T * P)
def test_the_updated_covariance(P, H, R, n, k):
    return updated(np.zeros(n), P, H, R, np.zeros(k)).covariances[0]


@row.checks("joseph")
def test_a_filter_of_the_derived_steps_conditions_the_whole_joint(result, rng):
    n, k, length = rng.integers(1, 5, size=3)
    P, Q, R = (Gaussian.fit(rng.normal(size=(size + 8, size))).covariance for size in (n, n, k))
    model = {"m": rng.normal(size=n), "P": P, "F": rng.uniform(-1, 1, (n, n)), "Q": Q}
    model |= {"H": rng.normal(size=(k, n)), "R": R}
    observations, steps, now = rng.normal(size=(length, k)), derive(row.name), dict(model)
    for y in observations:
        for mean, covariance in (
            (steps["predicted-mean"], steps["predicted-covariance"]),
            (steps["updated-mean"], result),
        ):
            now |= {"m": to_numpy(mean)(y=y, **now), "P": to_numpy(covariance)(**now)}
    expected = last_state_of_the_joint(**model, observations=observations)
    assert_close(now["m"], expected.mean)
    assert_close(now["P"], expected.covariance)
