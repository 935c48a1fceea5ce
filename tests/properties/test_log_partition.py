import numpy as np

from numeric import LogLinear

from .monte_carlo import COUNT, Draws, products
from .references import complex_step, slope
from .rows import Row

row = Row("log-partition")


def gradient(phi, theta):
    return complex_step(lambda at: np.log(np.exp(phi @ at).sum()), theta)


def drawn_features(phi, theta, rng):
    return phi[LogLinear(phi, theta).sample(COUNT, rng)]


@row.computes("normalised")
def test_the_probabilities_sum_to_one(phi, theta):
    return LogLinear(phi, theta).probabilities.sum()


@row.computes("gradient", slip=lambda rhs: -rhs)
def test_the_gradient_by_complex_steps(phi, theta):
    return gradient(phi, theta)


@row.computes("gradient")
def test_the_gradient_by_enumeration(phi, theta):
    return LogLinear(phi, theta).mean()


@row.estimates("gradient")
def test_the_gradient_by_simulation(phi, theta, rng):
    return Draws(drawn_features(phi, theta, rng), span=np.ptp(phi))


@row.computes("hessian")
def test_the_hessian_by_differences(phi, theta):
    return slope(lambda at: gradient(phi, at), theta)


@row.estimates("hessian")
def test_the_hessian_by_simulation(phi, theta, rng):
    features = drawn_features(phi, theta, rng)
    return Draws(products(features, features), span=np.ptp(phi) ** 2)


@row.computes("convexity")
def test_the_curvature_along_a_line(phi, theta, v):
    return v @ LogLinear(phi, theta).covariance() @ v
