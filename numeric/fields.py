"""Markov random fields of discrete variables."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ._checks import Array, Indices, Seed, array, whole

_LARGEST_TABLE = 1 << 24


class MarkovField:
    """Variable v takes the values 0 to states[v] - 1. Each clique has a table with one axis for each member."""

    def __init__(self, states: Sequence[int], log_potentials: Mapping[tuple[int, ...], ArrayLike]) -> None:
        array("states", states, None)
        self.states = tuple(whole("each of states", count) for count in states)
        self.log_potentials: dict[tuple[int, ...], Array] = {}
        for clique, table in log_potentials.items():
            if not isinstance(clique, tuple) or len(set(clique) & set(range(len(self.states)))) < len(clique):
                raise ValueError(f"log_potentials has the clique {clique}, which is no tuple of distinct variables")
            self.log_potentials[clique] = array(f"log_potentials[{clique}]", table, *(self.states[v] for v in clique))

    def _scores(self) -> Array:
        if np.prod(self.states, dtype=float) > _LARGEST_TABLE:
            raise ValueError(f"states allow more than {_LARGEST_TABLE} configurations: sample them instead")
        grid = np.indices(self.states, sparse=True)
        total = np.zeros(self.states)
        for clique, table in self.log_potentials.items():
            total += table[tuple(grid[v] for v in clique)]
        return total

    def log_partition(self) -> float:
        return float(logsumexp(self._scores()))

    def joint(self) -> Array:
        """The probability of every configuration, with one axis for each variable."""
        scores = self._scores()
        return np.asarray(np.exp(scores - logsumexp(scores)))

    def gibbs_sample(self, chains: int, sweeps: int, rng: Seed) -> Indices:
        """The last configuration of each of several independent Gibbs chains, one a row."""
        rng = np.random.default_rng(rng)
        current = rng.integers(self.states, size=(whole("chains", chains), len(self.states)))
        touching: list[list[tuple[int, ...]]] = [[] for _ in self.states]
        for clique in self.log_potentials:
            for variable in clique:
                touching[variable].append(clique)
        for _ in range(whole("sweeps", sweeps)):
            for variable, count in enumerate(self.states):
                scores = rng.gumbel(size=(chains, count))  # whose arg max is then a draw from the conditional
                for clique in touching[variable]:
                    at = tuple(np.arange(count)[None] if v == variable else current[:, v, None] for v in clique)
                    scores += self.log_potentials[clique][at]
                current[:, variable] = scores.argmax(axis=1)
        return current
