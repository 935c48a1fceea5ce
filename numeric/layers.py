"""Layers of a network, each with its backward pass."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax

from ._checks import Array, array


class Layer(NamedTuple):
    """`backward` takes the gradient of a loss by `output`, and gives its gradients by the layer's arrays, in order."""

    output: Array
    backward: Callable[[ArrayLike], tuple[Array, ...]]


def _layer(output: Array, backward: Callable[[Array], tuple[Array, ...]]) -> Layer:
    return Layer(output, lambda upstream: backward(array("upstream", upstream, *output.shape)))


def dense(inputs: ArrayLike, weights: ArrayLike, bias: ArrayLike) -> Layer:
    """`inputs @ weights + bias`, with one example a row."""
    rows = array("inputs", inputs, None, None)
    matrix = array("weights", weights, rows.shape[1], None)
    return _layer(
        rows @ matrix + array("bias", bias, matrix.shape[1]),
        lambda upstream: (upstream @ matrix.T, rows.T @ upstream, upstream.sum(axis=0)),
    )


def cross_entropy(logits: ArrayLike, targets: ArrayLike) -> Layer:
    """Of each row of targets against the softmax of that row of logits."""
    scores = log_softmax(array("logits", logits, None, None), axis=1)
    weights = array("targets", targets, *scores.shape)
    by_logits = np.exp(scores) * weights.sum(axis=1, keepdims=True) - weights
    return _layer(
        -(weights * scores).sum(axis=1), lambda upstream: (upstream[:, None] * by_logits, -upstream[:, None] * scores)
    )


def layer_norm(inputs: ArrayLike, epsilon: float = 1e-5) -> Layer:
    """Standardises each row."""
    rows = array("inputs", inputs, None, None)
    if not array("epsilon", epsilon) > 0:
        raise ValueError("epsilon must be positive")
    spread = np.sqrt(rows.var(axis=1, keepdims=True) + epsilon)
    output = (rows - rows.mean(axis=1, keepdims=True)) / spread

    def backward(upstream: Array) -> tuple[Array]:
        by_centred = (upstream - output * (upstream * output).mean(axis=1, keepdims=True)) / spread
        return (by_centred - by_centred.mean(axis=1, keepdims=True),)

    return _layer(output, backward)


def attention(queries: ArrayLike, keys: ArrayLike, values: ArrayLike) -> Layer:
    """Scaled dot-product attention, with one query, key or value a row."""
    asked = array("queries", queries, None, None)
    offered = array("keys", keys, None, asked.shape[1])
    held, scale = array("values", values, len(offered), None), asked.shape[1] ** -0.5
    weights = softmax(asked @ offered.T * scale, axis=1)
    output = weights @ held

    def backward(upstream: Array) -> tuple[Array, Array, Array]:
        by_scores = weights * (upstream @ held.T - (upstream * output).sum(axis=1, keepdims=True)) * scale
        return by_scores @ offered, by_scores.T @ asked, weights.T @ upstream

    return _layer(output, backward)
