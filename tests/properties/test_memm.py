import numpy as np
from scipy.special import softmax

from derivations import to_numpy
from numeric import CRF, MEMM, LogLinear

from .references import path_weights
from .rows import Row, assert_close

row = Row("memm")


def step(theta, phi, before, seen):
    return LogLinear(phi[before, :, seen], theta).probabilities


def three_steps(theta, phi, y_0, seen):
    """The table of all paths."""
    states = len(phi)
    nodes = np.ones((3, states))
    nodes[0] = step(theta, phi, y_0, seen[0])
    edges = np.array([[step(theta, phi, before, each) for before in range(states)] for each in seen[1:]])
    return path_weights(nodes, edges).reshape(states, states, states)


@row.computes("local", max_size=3)
def test_a_step_is_normalised(theta, phi, r, x):
    return step(theta, phi, r, x).sum()


@row.computes("normalised", max_size=3)
def test_the_paths_are_normalised(theta, phi, y_0, x_1, x_2, x_3):
    return three_steps(theta, phi, y_0, [x_1, x_2, x_3]).sum()


@row.computes("label-bias", max_size=3, slip=lambda p, y_1, y_0, x_1: p(y_0, y_1, x_1))
def test_the_belief_about_the_first_state_by_enumeration(theta, phi, y_0, y_1, x_1, x_2, x_3):
    return three_steps(theta, phi, y_0, [x_1, x_2, x_3])[y_1].sum()


@row.checks("any-length")
def test_one_more_observation_changes_no_belief_of_a_tagger(result, rng):
    states, symbols, length = rng.integers(2, 5, size=3)
    model = MEMM(rng.normal(size=(symbols, states)), rng.normal(size=(states, states)))
    seen, (u, r) = rng.integers(symbols, size=length + 1), rng.integers(states, size=2)
    shorter, longer = (model.forward_backward(np.eye(symbols)[each]).pair_marginals for each in (seen[:-1], seen))
    assert_close(longer[-2, u, r], to_numpy(result)(w=shorter[-1], u=u, r=r))


@row.computes("lost-evidence", max_size=3)
def test_a_score_of_the_earlier_state_is_lost(theta, phi, g, r, s, x):
    return softmax(phi[r, :, x] @ theta + g[r, x])[s]


@row.checks("label-bias")
def test_the_memm_errs_where_the_crf_does_not(result, rng):
    """Two words start alike and each has its own label throughout, so only the second letter tells them apart."""
    words, common = np.eye(3)[[[0, 1], [0, 2]]], rng.integers(4, 8)
    features, labels = words[[0] * common + [1] * 2], [[0, 0]] * common + [[1, 1]] * 2
    memm, crf = (kind.fit(features, labels, 2, penalty=0.01) for kind in (MEMM, CRF))
    belief = memm.forward_backward(words[1]).marginals[0, 1]
    assert belief < 0.5 < crf.forward_backward(words[1]).marginals[0, 1]
    # The tagger scores its first label without a transition.
    scores = memm.weights.T + memm.transition[:, :, None] * [0, 1, 1]
    assert_close(belief, to_numpy(result)(theta=[1], phi=scores[..., None], y_0=0, y_1=1, x_1=0))
