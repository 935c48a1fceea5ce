import numpy as np

from derivations import to_numpy
from numeric import LogLinear, MarkovField

from .monte_carlo import Draws, assert_means
from .rows import Row

row = Row("gibbs-distribution")


def with_energies(energies):
    """One row for each clique, and one column for each outcome."""
    return LogLinear(energies.T, -np.ones(len(energies))).probabilities


@row.computes("gibbs", slip=lambda rhs, Z: 1 / (rhs * Z**2))
def test_the_gibbs_distribution(psi, y):
    return with_energies(-np.log(psi))[y]


@row.checks("gibbs", simulates=True)
def test_gibbs_sampling_visits_each_outcome_as_often_as_derived(result, rng):
    states = rng.integers(2, 4), 2, 2
    tables = {edge: rng.uniform(-0.7, 0.7, [states[v] for v in edge]) for edge in [(0, 1), (1, 2), (2, 0)]}
    outcomes = np.indices(states).reshape(3, -1)
    psi = np.exp([table[tuple(outcomes[list(edge)])] for edge, table in tables.items()])
    drawn = np.ravel_multi_index(MarkovField(states, tables).gibbs_sample(4000, 15, rng).T, states)
    derived = to_numpy(result)
    assert_means([Draws(np.eye(psi.shape[1])[drawn], span=1)], [[derived(psi=psi, y=y) for y in range(psi.shape[1])]])


@row.computes("odds", slip=lambda rhs: -rhs)
def test_the_odds(psi, y, z):
    return np.log(np.divide(*with_energies(-np.log(psi))[[y, z]]))


@row.computes("shift")
def test_a_shift_of_the_energies(psi, k, y):
    return with_energies(k[:, None] - np.log(psi))[y]


@row.computes("log-linear")
def test_the_log_linear_form(theta, phi, y):
    return LogLinear(np.hstack(phi), theta.ravel()).probabilities[y]


@row.computes("indicators")
def test_indicator_features(psi, c, y):
    model = LogLinear(np.eye(psi.shape[1]), np.log(psi[c - 1]))
    return model.probabilities[y] * np.exp(model.log_partition)
