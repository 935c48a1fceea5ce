"""Slow and plain ways to the same numbers: optimisers, difference quotients and enumeration."""

from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from numeric import Gaussian


def maximiser(function, start):
    return minimize(lambda point: -function(point), start, method="BFGS", jac="3-point", tol=1e-9).x


def slope(function, point, step=1e-5):
    """Central differences. The axes of `point` come first."""
    point = np.asarray(point, dtype=float)
    moves = step * np.eye(point.size).reshape(-1, *point.shape)
    quotients = np.array([(function(point + move) - function(point - move)) / (2 * step) for move in moves])
    return quotients.reshape(point.shape + quotients.shape[1:])


def complex_step(function, point):
    """A gradient with no cancellation, for a function that is analytic."""
    return np.array([function(point + 1e-20j * move).imag / 1e-20 for move in np.eye(len(point))])


def inverse(covariance):
    return cho_solve(cho_factor(covariance), np.eye(len(covariance)))


def joint_gaussian(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb):
    return Gaussian(np.r_[mu_a, mu_b], np.block([[Sigma_aa, Sigma_ab], [Sigma_ab.T, Sigma_bb]]))


def parameters(law):
    return law.mean, law.covariance


def all_paths(states, length):
    return np.array(list(product(range(states), repeat=length)))


def path_weights(nodes, edges):
    """The product of the potentials along each of `all_paths`. `edges` has a table for each step."""
    paths, times = all_paths(nodes.shape[1], len(nodes)), np.arange(len(nodes))
    return nodes[times, paths].prod(axis=1) * edges[times[:-1], paths[:, :-1], paths[:, 1:]].prod(axis=1)
