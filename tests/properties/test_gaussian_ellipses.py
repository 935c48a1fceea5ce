import numpy as np
from scipy import stats
from scipy.optimize import brentq

from derivations import log, to_numpy
from numeric import Gaussian

from .rows import Row, assert_close

row = Row("gaussian-ellipses")


def on_the_level(law, beta, direction):
    """The point at which a ray from the mean meets the level set, by a search that knows only the density."""
    distance = brentq(lambda far: law.log_density([law.mean + far * direction])[0] - np.log(beta), 0, 100)
    return law.mean + distance * direction


def drawn_level(rng):
    size = rng.integers(1, 5)
    law = Gaussian.fit(rng.normal(size=(size + 5, size)))
    variances, axes = law.principal_axes()
    beta = rng.uniform(0.01, 0.99) * np.exp(law.log_density([law.mean])[0])
    return law, {"mu": law.mean, "U": axes, "lambda_": variances, "beta": beta}


@row.computes("density")
def test_the_density_against_scipy(x, mu, Sigma):
    return stats.multivariate_normal.pdf(x, mu, Sigma)


@row.checks("ellipse")
def test_any_point_of_the_level_set_is_on_the_ellipse(result, rng):
    law, values = drawn_level(rng)
    direction = rng.normal(size=len(law.mean))
    x = on_the_level(law, values["beta"], direction / np.linalg.norm(direction))
    assert_close(to_numpy(result.lhs)(x=x, **values), to_numpy(result)())


@row.checks("semi-axes", slip=lambda lambda_, k, alpha, beta: 2 * lambda_[k] * (log(alpha) + log(beta)))
def test_the_density_is_level_along_the_curve_with_these_semi_axes(result, rng):
    law, values = drawn_level(rng)
    squares = np.array([to_numpy(result)(k=k + 1, **values) for k in range(len(law.mean))])
    assert_close(squares, law.semi_axes(values["beta"]) ** 2)
    turns = rng.normal(size=(20, len(squares)))
    curve = law.mean + (turns / np.linalg.norm(turns, axis=1, keepdims=True) * np.sqrt(squares)) @ values["U"].T
    assert_close(np.exp(law.log_density(curve)), values["beta"])


@row.checks("vertex")
def test_the_end_of_a_semi_axis(result, rng):
    law, values = drawn_level(rng)
    k = rng.integers(len(law.mean))
    end = law.mean + to_numpy(result.symbols("a")[result.symbols("k")])(k=k + 1, **values) * values["U"][:, k]
    assert_close(end, on_the_level(law, values["beta"], values["U"][:, k]))
    assert_close(np.exp(law.log_density([end])[0]), to_numpy(result)(**values))
