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
        (lambda: MarkovField(3, {}), "states"),
        (lambda: MarkovField([2], {0: [0, 1]}), "log_potentials"),
    ],
)
def test_the_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
