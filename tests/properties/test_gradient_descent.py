"""Each bound on real runs: on a quadratic, or on a logistic loss with a ridge penalty."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from derivations import to_numpy
from numeric import gradient_descent

from .rows import Row, assert_sides

row = Row("gradient-descent")


class Run:
    def __init__(self, rng):
        size, T = rng.integers(1, 5), int(rng.integers(1, 12))
        self.data, self.mu = rng.standard_normal((6, size)), rng.uniform(0.1, 2)
        self.is_quadratic, self.labels = rng.random() < 0.5, rng.choice([-1, 1], 6)
        self.L = self.mu + np.linalg.norm(self.data, 2) ** 2 / (1 if self.is_quadratic else 4)
        self.z = minimize(self.f, np.zeros(size), jac=self.gradient, tol=1e-13).x
        self.x = gradient_descent(self.gradient, 3 * rng.standard_normal(size), 1 / self.L, T)
        self.t = int(rng.integers(T))
        self.values = {"f": self.f, "x": self.x, "z": self.z, "L": self.L, "mu": self.mu, "T": T, "t": self.t}

    def f(self, point):
        margins = self.labels * (self.data @ point)
        losses = (margins - 1) ** 2 / 2 if self.is_quadratic else np.logaddexp(0, -margins)
        return losses.sum() + self.mu * point @ point / 2

    def gradient(self, point):
        margins = self.labels * (self.data @ point)
        return self.labels * (margins - 1 if self.is_quadratic else -expit(-margins)) @ self.data + self.mu * point

    def assert_bound(self, result, left):
        assert_sides(result, self.values, left, to_numpy(result)(**self.values))


@row.checks("descent", slip=lambda f, x, t, L: f(x[t]) - L * (x[t + 1] - x[t]).T * (x[t + 1] - x[t]))
def test_each_step_goes_downhill(result, rng):
    run = Run(rng)
    before, after = run.x[run.t : run.t + 2]
    assert_sides(result, run.values, run.f(after), run.f(before) - np.square(run.gradient(before)).sum() / (2 * run.L))


@row.checks("convex")
def test_the_gap_of_a_convex_function(result, rng):
    run = Run(rng)
    run.assert_bound(result, run.f(run.x[-1]) - run.f(run.z))


@row.checks("contraction")
def test_each_step_shrinks_the_distance(result, rng):
    run = Run(rng)
    run.assert_bound(result, np.square(run.x[run.t + 1] - run.z).sum())


@row.checks("strongly-convex", slip=lambda rhs, mu, L, T: rhs * (1 - mu / L) ** (3 * T))
def test_the_distance_shrinks_geometrically(result, rng):
    run = Run(rng)
    run.assert_bound(result, np.square(run.x[-1] - run.z).sum())
