"""Inference on a chain of discrete states, in log space. The HMM, the MEMM and the CRF are all such chains."""

from typing import NamedTuple

import numpy as np

from ._checks import Array, Indices


class ChainPosterior(NamedTuple):
    log_partition: float  # for an HMM, the log-likelihood
    log_forward: Array
    log_backward: Array
    marginals: Array  # of the state at each time
    pair_marginals: Array  # of the states at each time and the next


def forward_backward(nodes: Array, edges: Array, name: str = "observations") -> ChainPosterior:
    """A path scores nodes[t, state] at each time, and edges[t, state, next] between. `edges` may lack the time axis.

    `name` is the argument to blame if no path is possible.
    """
    length, states = nodes.shape
    steps = np.broadcast_to(edges, (length - 1, states, states)) + nodes[1:, None, :]
    forward, backward = np.empty_like(nodes), np.zeros_like(nodes)
    forward[0] = nodes[0]
    for time, step in enumerate(steps):
        forward[time + 1] = np.logaddexp.reduce(forward[time, :, None] + step, axis=0)
    for time in range(length - 2, -1, -1):
        backward[time] = np.logaddexp.reduce(steps[time] + backward[time + 1], axis=1)
    total = float(np.logaddexp.reduce(forward[-1]))
    _require_possible(name, total)
    # Each time is normalised on its own: on a long chain, rounding in `total` would show in the sums.
    singles, pairs = forward + backward, forward[:-1, :, None] + steps + backward[1:, None, :]
    return ChainPosterior(total, forward, backward, _normalised(singles, (1,)), _normalised(pairs, (1, 2)))


def _normalised(scores: Array, axes: tuple[int, ...]) -> Array:
    weights = np.exp(scores - scores.max(axis=axes, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axes, keepdims=True))


def viterbi(nodes: Array, edges: Array) -> tuple[Indices, float]:
    """The best path and its score."""
    length, states = nodes.shape
    came_from = np.zeros((length, states), dtype=np.intp)
    best = nodes[0]
    for time, edge in enumerate(np.broadcast_to(edges, (length - 1, states, states)), 1):
        scores = best[:, None] + edge
        came_from[time], best = scores.argmax(axis=0), scores.max(axis=0) + nodes[time]
    _require_possible("observations", float(best.max()))
    path = np.full(length, best.argmax())
    for time in range(length - 1, 0, -1):
        path[time - 1] = came_from[time, path[time]]
    return path, float(best.max())


def _require_possible(name: str, score: float) -> None:
    if score == -np.inf:
        raise ValueError(f"{name} have probability zero under this model")
