import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats
from sklearn import mixture

import numeric
from numeric import DecisionProcess, Diffusion, Gaussian, GaussianMixture, gradient_descent, least_squares

LAYERS = {
    "dense": (lambda x, w, b: x @ w + b, [(2, 3), (3, 4), (4,)]),
    "cross_entropy": (lambda z, y: -(y * jax.nn.log_softmax(z)).sum(axis=1), [(2, 3), (2, 3)]),
    "layer_norm": (lambda x: jax.nn.standardize(x, epsilon=1e-5), [(2, 4)]),
    "attention": (lambda q, k, v: jax.nn.softmax(q @ k.T / jnp.sqrt(3.0)) @ v, [(2, 3), (4, 3), (4, 5)]),
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("name", LAYERS)
def test_a_backward_pass_agrees_with_jax(name, rng):
    forward, shapes = LAYERS[name]
    arrays = [rng.standard_normal(shape) for shape in shapes]
    layer = getattr(numeric, name)(*arrays)
    upstream = rng.standard_normal(layer.output.shape)

    def both_passes(upstream, *arrays):
        output, backward = jax.vjp(forward, *arrays)
        return output, *backward(upstream)

    with jax.enable_x64():
        expected = jax.jit(both_passes)(upstream, *arrays)
    for pair in zip((layer.output, *layer.backward(upstream)), expected, strict=True):
        np.testing.assert_allclose(*pair, atol=1e-10)


def test_an_em_step_agrees_with_scikit_learn(rng):
    points, means = rng.standard_normal((60, 2)), [[-1, 0], [1, 1]]
    stepped = GaussianMixture([0.3, 0.7], [Gaussian(mean, np.eye(2)) for mean in means]).em_step(points)
    start = {"weights_init": [0.3, 0.7], "means_init": means, "precisions_init": [np.eye(2)] * 2}
    reference = mixture.GaussianMixture(2, max_iter=1, reg_covar=0, **start)
    with pytest.warns(Warning, match="did not converge"):
        reference.fit(points)
    np.testing.assert_allclose(stepped.log_density(points), reference.score_samples(points))
    np.testing.assert_allclose(
        stepped.evidence_bound(points, reference.predict_proba(points)), stepped.log_density(points)
    )


def test_least_squares_agrees_with_scipy(rng):
    x, y = rng.standard_normal((2, 9))
    fit, line = least_squares(np.c_[np.ones(9), x], y), stats.linregress(x, y)
    np.testing.assert_allclose(
        fit.t_statistics([0, 0]), [line.intercept / line.intercept_stderr, line.slope / line.stderr]
    )
    np.testing.assert_allclose(least_squares(np.ones((9, 1)), y).t_statistics([2]), stats.ttest_1samp(y, 2).statistic)


def test_the_policy_gradient_is_the_slope_of_the_value(rng):
    process = DecisionProcess([0.2, 0.3, 0.5], rng.dirichlet([1] * 3, (3, 2)), rng.standard_normal((3, 2)), 0.9)
    policy, change = rng.dirichlet([2, 2], 3), 1e-6 * rng.standard_normal((3, 1)) * [1, -1]
    gain = process.initial @ (process.values(policy + change, 5) - process.values(policy - change, 5)) / 2
    assert gain == pytest.approx((process.policy_gradient(policy, 5) * change).sum(), rel=1e-6)


def test_a_tiny_diffusion_step_keeps_its_variance():
    assert Diffusion([1e-20, 1e-20]).marginal([1], 2).covariance == pytest.approx(2e-20, abs=0)


def test_descent_halves_the_distance():
    assert gradient_descent(lambda x: x - 1, [9], 0.5, 3).tolist() == [[9], [5], [3], [2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: numeric.dense([[1]], [[1, 2]], [0, 0]).backward([1, 1]), "upstream must have the shape"),
        (lambda: Diffusion([0.5, 1]), "variances must lie"),
        (lambda: Diffusion([0.5]).marginal([0], 2), "time must be at most 1"),
        (lambda: least_squares([[1, 2], [2, 4]], [0, 1]), "design must have independent"),
        (lambda: least_squares([[1]], [0]).noise_variance, "more rows than columns"),
        (lambda: gradient_descent(lambda x: x * np.inf, [1], 1, 1), "gradient holds NaN or infinity"),
    ],
)
def test_the_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
