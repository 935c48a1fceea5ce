"""The tolerances keep their promise at a rate that is high enough to be counted, and still see a small error."""

import numpy as np
import pytest
from scipy import stats

from .monte_carlo import COUNT, Draws, assert_means, skewed, strays

REPEATS, RATE = 4000, 0.01


@pytest.mark.parametrize(
    ("draw", "mean", "span"),
    [
        (lambda rng, shape: rng.standard_normal(shape), 0, None),
        (lambda rng, shape: skewed(rng, *shape) ** 2, 1, None),
        (lambda rng, shape: 1.0 * (rng.random(shape) < 1e-3), 1e-3, 1),
    ],
    ids=["gaussian", "skewed", "rare"],
)
def test_false_alarms_are_no_more_frequent_than_stated(draw, mean, span):
    draws = Draws(draw(np.random.default_rng(0), (2000, REPEATS)), span)
    assert strays(draws, mean, RATE).sum() <= stats.binom.isf(1e-4, REPEATS, RATE)


@pytest.mark.parametrize("wrong", [0.06, -0.06, np.nan])
def test_a_mean_that_is_off_by_a_small_part_of_the_spread_is_rejected(wrong):
    with pytest.raises(AssertionError, match="the mean of the draws"):
        assert_means([Draws(np.random.default_rng(0).standard_normal(COUNT))], [wrong])
