"""Hidden Markov models with discrete observations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _chain
from ._checks import Array, Indices, Seed, distributions, indices, whole


class HMM:
    """initial[s], transition[s, next] and emission[s, symbol] are probabilities."""

    def __init__(self, initial: ArrayLike, transition: ArrayLike, emission: ArrayLike) -> None:
        self.initial = distributions("initial", initial, None)
        states = len(self.initial)
        self.transition = distributions("transition", transition, states, states)
        self.emission = distributions("emission", emission, states, None)

    def _scores(self, observations: ArrayLike) -> tuple[Array, Array]:
        seen = indices("observations", observations, self.emission.shape[1])
        with np.errstate(divide="ignore"):
            nodes = np.log(self.emission).T[seen]
            nodes[0] += np.log(self.initial)
            return nodes, np.log(self.transition)

    def forward_backward(self, observations: ArrayLike) -> _chain.ChainPosterior:
        return _chain.forward_backward(*self._scores(observations))

    def viterbi(self, observations: ArrayLike) -> tuple[Indices, float]:
        """The likeliest states, and the logarithm of their joint probability with the observations."""
        return _chain.viterbi(*self._scores(observations))

    def sample(self, length: int, rng: Seed) -> tuple[Indices, Indices]:
        """States and observations."""
        rng, states = np.random.default_rng(rng), np.empty(whole("length", length), dtype=np.intp)
        thresholds, row = self.transition.cumsum(axis=1)[:, :-1], self.initial.cumsum()[:-1]
        for time, draw in enumerate(rng.random(length)):
            states[time] = row.searchsorted(draw, side="right")
            row = thresholds[states[time]]
        return states, (self.emission.cumsum(axis=1)[states, :-1] <= rng.random((length, 1))).sum(axis=1)

    @classmethod
    def from_counts(
        cls, paths: Sequence[ArrayLike], sequences: Sequence[ArrayLike], states: int, symbols: int
    ) -> "HMM":
        """The maximum-likelihood model when the states are seen. A state that is never left gets a uniform row."""
        if not len(paths) or len(paths) != len(sequences):
            raise ValueError("paths and sequences must be equally many, and not none")
        states, symbols = whole("states", states), whole("symbols", symbols)
        first, moves, emitted = np.zeros(states), np.zeros((states, states)), np.zeros((states, symbols))
        for path, sequence in zip(paths, sequences, strict=True):
            hidden, seen = indices("paths", path, states), indices("sequences", sequence, symbols)
            if len(hidden) != len(seen):
                raise ValueError("paths and sequences must have equal lengths")
            first[hidden[0]] += 1
            np.add.at(moves, (hidden[:-1], hidden[1:]), 1)
            np.add.at(emitted, (hidden, seen), 1)
        return cls(_shares(first), _shares(moves), _shares(emitted))

    def baum_welch(self, sequences: Sequence[ArrayLike], rounds: int) -> tuple["HMM", Array]:
        """The model after some rounds of EM, and the log-likelihood before each round."""
        observed = [indices("sequences", sequence, self.emission.shape[1]) for sequence in sequences]
        if not observed:
            raise ValueError("sequences must not be empty")
        model, history = self, np.zeros(whole("rounds", rounds, 0))
        for done in range(rounds):
            first, moves, emitted = map(np.zeros_like, (self.initial, self.transition, self.emission))
            for seen in observed:
                posterior = _chain.forward_backward(*model._scores(seen), name="sequences")
                history[done] += posterior.log_partition
                first += posterior.marginals[0]
                moves += posterior.pair_marginals.sum(axis=0)
                np.add.at(emitted.T, seen, posterior.marginals)
            model = HMM(_shares(first), _shares(moves), _shares(emitted))
        return model, history


def _shares(counts: Array) -> Array:
    filled = counts + (counts.sum(axis=-1, keepdims=True) == 0)
    return np.asarray(filled / filled.sum(axis=-1, keepdims=True))
