"""Each gradient against JAX's own derivative of a loss that is no linear function of the layer's output."""

from functools import cache

import jax
import jax.numpy as jnp
import numpy as np

import numeric
from derivations import to_numpy

from .rows import Row, assert_close

row = Row("backpropagation")
FORWARD = {
    "dense": lambda X, W, b: X @ W + b,
    "activation": jax.nn.sigmoid,
    "layer_norm": lambda x: jax.nn.standardize(x, epsilon=0.25),
    "attention": lambda Q, K, V: jax.nn.softmax(Q @ K.T / Q.shape[1] ** 0.5) @ V,
}
GRADIENTS = {"dense-input": 0, "dense-weights": 1, "dense-bias": 2}
GRADIENTS |= {"attention-queries": 0, "attention-keys": 1, "attention-values": 2}


def loss(output):
    return jnp.log1p(jnp.sum(jnp.cumsum(output) ** 2))


@cache
def compiled(layer):
    def gradients(*arrays):
        whole = jax.grad(lambda arrays: loss(FORWARD[layer](*arrays)))(arrays)
        return jax.grad(loss)(FORWARD[layer](*arrays)), whole

    return jax.jit(gradients)


def by_jax(layer, rng, **shapes):
    """Drawn arrays, the upstream gradient, and the gradient by each array. JAX compiles once for these shapes."""
    arrays = {name: rng.standard_normal(shape) for name, shape in shapes.items()}
    with jax.enable_x64():
        return arrays, *jax.device_get(compiled(layer)(*arrays.values()))


def assert_backward_pass(layer, result, rng, **shapes):
    arrays, upstream, gradients = by_jax(layer, rng, **shapes)
    ours = getattr(numeric, layer)(*arrays.values()).backward(upstream)
    for found in (gradients, ours):
        assert_close(found[GRADIENTS[result.name]], to_numpy(result)(G=upstream, **arrays))


@row.checks("dense-input", "dense-weights", "dense-bias")
def test_a_dense_layer(result, rng):
    assert_backward_pass("dense", result, rng, X=(2, 3), W=(3, 4), b=4)


@row.checks("attention-queries", "attention-keys", "attention-values")
def test_attention(result, rng):
    assert_backward_pass("attention", result, rng, Q=(2, 3), K=(4, 3), V=(4, 5))


@row.checks("activation", slip=lambda g, a: g.T * a * (g - a))
def test_a_sigmoid(result, rng):
    arrays, upstream, (gradient,) = by_jax("activation", rng, z=3)
    assert_close(gradient, to_numpy(result)(g=upstream, **arrays))


@row.checks("layer-norm", slip=lambda g, h, d, sigma: (g - g.T * h / d * h) / sigma)
def test_layer_normalisation(result, rng):
    arrays, upstream, (gradient,) = by_jax("layer_norm", rng, x=4)
    (ours,) = numeric.layer_norm([arrays["x"]], 0.25).backward([upstream])
    assert_close([gradient, ours[0]], [to_numpy(result)(g=upstream, epsilon=0.25, **arrays)] * 2)


@row.computes("softmax", min_size=3, max_size=3, slip=lambda p: -p * p.T)
def test_the_jacobian_of_softmax(z):
    with jax.enable_x64():
        return np.asarray(jax.jacobian(jax.nn.softmax)(z))


@row.computes("cross-entropy", slip=lambda p, y: y - p)
def test_cross_entropy(z, y):
    return numeric.cross_entropy([z], [y]).backward([1])[0][0]
