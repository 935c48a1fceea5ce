"""Two conditional models of a chain of labels, which differ only in where they normalise."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax

from . import _chain
from ._checks import Array, Indices, array, indices, whole

_OUT_OF_ITERATIONS = 1  # a status of L-BFGS-B


class _Tagger(ABC):
    """At time t, a label scores features[t] @ weights[:, label] + transition[before, label]."""

    def __init__(self, weights: ArrayLike, transition: ArrayLike) -> None:
        self.weights = array("weights", weights, None, None)
        self.transition = array("transition", transition, self.weights.shape[1], self.weights.shape[1])

    @abstractmethod
    def _chain_scores(self, nodes: Array) -> tuple[Array, Array]: ...

    @abstractmethod
    def _expected(self, nodes: Array, labels: Indices) -> tuple[float, Array, Array]:
        """The log-normaliser of the labels' score, and its derivatives by `nodes` and by the transition."""

    def _nodes(self, features: ArrayLike) -> Array:
        return array("features", features, None, len(self.weights)) @ self.weights

    def forward_backward(self, features: ArrayLike) -> _chain.ChainPosterior:
        return _chain.forward_backward(*self._chain_scores(self._nodes(features)))

    def viterbi(self, features: ArrayLike) -> Indices:
        return _chain.viterbi(*self._chain_scores(self._nodes(features)))[0]

    def log_likelihood(self, features: ArrayLike, labels: ArrayLike) -> tuple[float, Array, Array]:
        """log p(labels | features), and its gradients by the weights and by the transition."""
        nodes, path = self._nodes(features), indices("labels", labels, len(self.transition))
        if len(path) != len(nodes):
            raise ValueError("labels must have one entry for each row of features")
        normaliser, singles, pairs = self._expected(nodes, path)
        chosen = np.eye(len(self.transition))[path]
        moves = chosen[:-1].T @ chosen[1:]
        score = float((chosen * nodes).sum() + (moves * self.transition).sum())
        return score - normaliser, np.asarray(features, dtype=float).T @ (chosen - singles), moves - pairs

    @classmethod
    def fit(cls, features: Sequence[ArrayLike], labels: Sequence[ArrayLike], states: int, penalty: float = 1.0) -> Self:
        """Maximises the log-likelihood of the sequences, less `penalty` times the sum of the squared parameters."""
        if not len(features) or len(features) != len(labels):
            raise ValueError("features and labels must hold equally many sequences, and not none")
        if not array("penalty", penalty) >= 0:
            raise ValueError("penalty must not be negative")
        width = array("features", features[0], None, None).shape[1]

        def tables(parameters: Array) -> list[Array]:
            return np.split(parameters.reshape(-1, states), [width])

        def loss(parameters: Array) -> tuple[float, Array]:
            value, slope, current = (
                penalty * float(parameters @ parameters),
                2 * penalty * parameters,
                cls(*tables(parameters)),
            )
            for rows, path in zip(features, labels, strict=True):
                likelihood, *gradients = current.log_likelihood(rows, path)
                value, slope = value - likelihood, slope - np.vstack(gradients).ravel()
            return value, slope

        start = np.zeros((width + whole("states", states)) * states)
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-13, "gtol": 1e-8})
        if found.status == _OUT_OF_ITERATIONS:
            raise ValueError("the fit did not converge: scale the features, or raise the penalty")
        return cls(*tables(found.x))


class CRF(_Tagger):
    """A linear-chain conditional random field: whole paths are normalised against each other."""

    def _chain_scores(self, nodes: Array) -> tuple[Array, Array]:
        return nodes, self.transition

    def _expected(self, nodes: Array, labels: Indices) -> tuple[float, Array, Array]:
        posterior = _chain.forward_backward(nodes, self.transition)
        return posterior.log_partition, posterior.marginals, posterior.pair_marginals.sum(axis=0)


class MEMM(_Tagger):
    """A maximum-entropy Markov model: each step is normalised on its own."""

    def _chain_scores(self, nodes: Array) -> tuple[Array, Array]:
        first = np.zeros_like(nodes)
        first[0] = log_softmax(nodes[0])
        return first, log_softmax(self.transition + nodes[1:, None, :], axis=2)

    def _expected(self, nodes: Array, labels: Indices) -> tuple[float, Array, Array]:
        scores = nodes.copy()
        scores[1:] += self.transition[labels[:-1]]
        normalisers = np.logaddexp.reduce(scores, axis=1)
        local = np.exp(scores - normalisers[:, None])
        return float(normalisers.sum()), local, np.eye(len(self.transition))[labels[:-1]].T @ local[1:]
