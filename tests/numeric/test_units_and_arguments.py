"""No answer depends on the units of a coordinate, and what NumPy would misread in silence is refused."""

import numpy as np
import pytest

from numeric import HMM, Gaussian, LogLinear, MarkovField, kalman_filter

STANDARD = Gaussian([0, 0], np.eye(2))
UNITS = np.array([1e-9, 1e9])


def test_a_gaussian_in_very_different_units():
    samples = STANDARD.sample(50, 0)
    expected = Gaussian.fit(samples).covariance * np.outer(UNITS, UNITS)
    np.testing.assert_allclose(Gaussian.fit(samples * UNITS).covariance, expected)
    np.testing.assert_allclose(Gaussian.fit(samples).affine(np.diag(UNITS), [0, 0]).covariance, expected)


def test_principal_axes_in_very_different_units():
    rng = np.random.default_rng(0)
    for _ in range(50):
        root, units = rng.standard_normal((4, 6)), rng.permutation([1e-8, 1e-3, 1, 1e8])
        law = Gaussian(np.zeros(4), root @ root.T * np.outer(units, units))
        variances, axes = law.principal_axes()
        assert np.all(np.diff(variances) < 0)
        np.testing.assert_allclose(np.log(variances).sum(), law.log_determinant)
        np.testing.assert_allclose(axes * variances @ axes.T / np.outer(units, units), root @ root.T, atol=1e-6)


def test_covariances_made_in_single_precision():
    rng = np.random.default_rng(0)
    for _ in range(100):
        B, D = rng.standard_normal((5, 9), np.float32), np.diag(rng.random(9, np.float32) + 1)
        covariance = Gaussian(np.zeros(5), B @ D @ B.T).covariance
        np.testing.assert_array_equal(covariance, covariance.T)


@pytest.mark.parametrize("constant", [0, 1.0, 0.1, 1e9 / 7])
def test_a_column_that_adds_nothing_is_refused(constant):
    first = STANDARD.sample(37, 0)[:, 0]
    for second in (np.full(37, constant), first + constant):
        with pytest.raises(ValueError, match="span every dimension"):
            Gaussian.fit(np.c_[first, second])


@pytest.mark.parametrize(
    ("transition", "process"),
    [
        ([[1, 0.1], [0, 1]], np.outer([0.005, 0.1], [0.005, 0.1])),
        ([[0.5, 0.3], [1, 0]], [[2, 0], [0, 0]]),
        ([[1, 1], [0, 1]], np.zeros((2, 2))),
        (np.zeros((2, 2)), np.zeros((2, 2))),
    ],
)
def test_the_filter_takes_singular_process_noise(transition, process):
    F, H, seen = np.array(transition), np.array([[1.0, 0]]), np.array([[1.0], [3], [2], [5]])
    filtered = kalman_filter(STANDARD, F, process, H, [[0.5]], seen)
    mean, P = np.zeros(2), np.eye(2)
    for time, row in enumerate(seen):
        mean, P = F @ mean, F @ P @ F.T + process
        gain = P @ H.T / (H @ P @ H.T + 0.5)
        mean, P = mean + gain @ (row - H @ mean), P - gain @ H @ P
        np.testing.assert_allclose(filtered.means[time], mean, atol=1e-9)
        np.testing.assert_allclose(filtered.covariances[time], P, atol=1e-9)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1e-8), (0, 1e8), (1e4, 1)])
def test_maximum_entropy_in_any_unit(offset, unit):
    fitted = LogLinear.fit([[offset, 3], [offset + unit, 3]], [offset + 0.9 * unit, 3])
    np.testing.assert_allclose(fitted.probabilities, [0.1, 0.9], rtol=1e-6)


def test_a_seed_draws_what_its_generator_draws():
    model = HMM([0.5, 0.5], np.eye(2), [[0.5, 0.5], [0.1, 0.9]])
    np.testing.assert_array_equal(model.sample(9, 4), model.sample(9, np.random.default_rng(4)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gaussian([0, 0, 0], [[1e12, 0, 0], [0, 1, 0.5], [0, -0.5, 1]]), "covariance is not symmetric"),
        (lambda: Gaussian(np.ma.array([1, 2], mask=[0, 1]), np.eye(2)), "mean holds masked"),
        (lambda: STANDARD.marginal([True, False]), "kept must list coordinates"),
        (lambda: STANDARD.condition([], []), "observed must not be empty"),
        (lambda: kalman_filter(([0], [[1]]), [[1]], [[1]], [[1]], [[1]], [[1]]), "prior must be a Gaussian"),
        (lambda: kalman_filter(STANDARD, np.eye(2), [[0, 1], [1, 9]], [[1, 0]], [[1]], [[1]]), "not positive semi"),
        (lambda: kalman_filter(STANDARD, np.eye(2), [[1, 2], [2, 1]], [[1, 0]], [[1]], [[1]]), "not positive semi"),
        (lambda: MarkovField(3, {}), "states"),
        (lambda: MarkovField([2], {0: [0, 1]}), "log_potentials"),
    ],
)
def test_the_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
