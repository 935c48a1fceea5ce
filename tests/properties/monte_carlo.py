"""Tolerances for simulated means, from their standard errors and one false-alarm rate for the whole suite."""

from dataclasses import dataclass

import numpy as np
from hypothesis import settings
from scipy import stats

FALSE_ALARM_RATE = 1e-3  # of one run of the whole suite, under any profile
MOST_SIMULATIONS = 70  # the tests that share it; test_coverage.py counts them
COUNT = 20_000
ROUNDING = 1e-9  # for a quantity that does not vary at all


@dataclass(frozen=True)
class Draws:
    """Independent draws, along the first axis, whose mean estimates a formula.

    `span` is the width of an interval known to hold them. A discrete law needs it, since an outcome too rare to be
    drawn leaves no trace in the standard error.
    """

    values: np.ndarray
    span: float | None = None


def products(first, second):
    """Draws of the covariance of two vectors, each drawn as rows. Differences of pairs need no known mean."""
    half = len(first) // 2
    one, other = (each[:half] - each[half : 2 * half] for each in (first, second))
    return one[:, :, None] * other[:, None, :] / 2


def mean_and_covariance(rows):
    return Draws(rows), Draws(products(rows, rows))


def nonlinear(rows):
    """An odd and an even function of each column, from 0 to 1. Their covariances show more than linear dependence."""
    with_unit_spread = (rows - rows[:100].mean(axis=0)) / (rows[:100].std(axis=0) + ROUNDING)
    return (1 + np.c_[np.sin(with_unit_spread[100:]), np.cos(with_unit_spread[100:])]) / 2


def skewed(rng, *shape):
    """Mean 0, variance 1 and skewness 1."""
    return (rng.standard_gamma(4, shape) - 4) / 2


def strays(draws, expected, rate):
    """Which means are too far from `expected`. If that is right, each entry is flagged with probability `rate`."""
    count, mean = len(draws.values), draws.values.mean(axis=0)
    centred = draws.values - mean
    squares = centred * centred
    spread = np.sqrt(squares.sum(axis=0) / (count - 1))
    error, gap = spread / np.sqrt(count), mean - expected
    if draws.span is not None:  # the empirical Bernstein inequality
        nats = np.log(4 / rate)
        return ~(np.abs(gap) <= error * np.sqrt(2 * nats) + 7 * draws.span * nats / (3 * (count - 1)) + ROUNDING)
    # Five standard errors out, the t statistic of skewed draws is far from Gaussian. Hall's cubic removes the skew.
    score = gap / (error + ROUNDING)
    skew = (squares * centred).mean(axis=0) / (spread + ROUNDING) ** 3 / np.sqrt(count)
    corrected = score + skew * score**2 / 3 + skew**2 * score**3 / 27 + skew / 6
    return ~(np.abs(corrected) <= stats.norm.isf(rate / 2))


def assert_means(estimates, formulas):
    """Call this once for each example. The rate is split evenly over the tests, their examples and these entries."""
    entries = sum(draws.values[0].size for draws in estimates)
    rate = FALSE_ALARM_RATE / (MOST_SIMULATIONS * settings().max_examples * entries)
    for draws, expected in zip(estimates, formulas, strict=True):
        found = draws.values.mean(axis=0)
        if np.any(expected):  # a zero stands for one of any shape
            assert found.shape == np.shape(expected)
        assert not strays(draws, expected, rate).any(), f"the mean of the draws is {found}, not {expected}"
