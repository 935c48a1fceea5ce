from itertools import product

import numpy as np
import pycrfsuite
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from numeric import CRF, HMM, MEMM, LogLinear, MarkovField


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def hmm(rng):
    return HMM(rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(4), 3))


def in_hmmlearn(hmm):
    reference = CategoricalHMM(3, n_features=4, init_params="", n_iter=1)
    reference.startprob_, reference.transmat_, reference.emissionprob_ = hmm.initial, hmm.transition, hmm.emission
    return reference


def test_a_chain_of_100000_steps_agrees_with_hmmlearn(hmm, rng):
    _, seen = hmm.sample(100_000, rng)
    posterior, reference = hmm.forward_backward(seen), in_hmmlearn(hmm)
    likelihood, marginals = reference.score_samples(seen[:, None])
    assert_allclose(posterior.log_partition, likelihood)
    assert_allclose(posterior.marginals, marginals, atol=1e-8)
    assert_allclose(hmm.viterbi(seen)[1], reference.decode(seen[:, None])[0])


def test_counting_gives_shares_and_a_uniform_row_to_a_state_never_left():
    counted = HMM.from_counts([[0, 0, 1], [0, 1]], [[0, 2, 1], [0, 1]], 2, 3)
    assert_allclose(counted.initial, [1, 0])
    assert_allclose(counted.transition, [[1 / 3, 2 / 3], [1 / 2, 1 / 2]])
    assert_allclose(counted.emission, [[2 / 3, 0, 1 / 3], [0, 1, 0]])


def test_baum_welch_agrees_with_hmmlearn_and_never_loses(hmm, rng):
    seen = rng.integers(4, size=60)
    reference, stepped = in_hmmlearn(hmm).fit(seen[:, None]), hmm.baum_welch([seen], 1)[0]
    assert_allclose(stepped.initial, reference.startprob_)
    assert_allclose(stepped.transition, reference.transmat_)
    assert_allclose(stepped.emission, reference.emissionprob_)
    assert np.all(np.diff(hmm.baum_welch([seen], 10)[1]) > 0)


@pytest.mark.parametrize("kind", [CRF, MEMM])
@pytest.mark.parametrize("length", [1, 4])
def test_taggers_agree_with_enumeration(kind, length, rng):
    model, features = kind(rng.normal(size=(2, 3)), rng.normal(size=(3, 3))), rng.normal(size=(length, 2))
    paths = np.array(list(product(range(3), repeat=length)))
    chances = np.exp([model.log_likelihood(features, path)[0] for path in paths])
    assert_allclose(chances.sum(), 1)
    assert_allclose(model.forward_backward(features).marginals, np.tensordot(chances, np.eye(3)[paths], 1))
    assert_array_equal(model.viterbi(features), paths[chances.argmax()])

    def likelihood(flat):
        return kind(*np.split(flat.reshape(5, 3), [2])).log_likelihood(features, paths[1])[0]

    slopes = approx_fprime(np.vstack([model.weights, model.transition]).ravel(), likelihood)
    assert_allclose(np.vstack(model.log_likelihood(features, paths[1])[1:]).ravel(), slopes, atol=1e-5)


def test_a_trained_crf_agrees_with_crfsuite(rng, tmp_path):
    features, labels = rng.random((6, 5, 2)), rng.integers(3, size=(6, 5))
    items = [[{"a": a, "b": b} for a, b in rows] for rows in features]
    settings = {"c2": 0.5, "feature.possible_states": 1, "feature.possible_transitions": 1, "epsilon": 1e-9, "delta": 0}
    trainer, tagger = pycrfsuite.Trainer(params=settings, verbose=False), pycrfsuite.Tagger()
    for sequence, path in zip(items, labels, strict=True):
        trainer.append(sequence, list(map(str, path)))
    trainer.train(str(tmp_path / "model"))
    with tagger.open(str(tmp_path / "model")):
        tagger.set(items[0])
        expected = [[tagger.marginal(str(label), time) for label in range(3)] for time in range(5)]
    assert_allclose(CRF.fit(features, labels, 3, 0.5).forward_backward(features[0]).marginals, expected, atol=1e-4)


def test_a_trained_memm_is_a_logistic_regression_on_the_label_before(rng):
    features, labels = rng.normal(size=(6, 5, 2)), rng.integers(3, size=(6, 5))
    before = np.concatenate([np.zeros((6, 1, 3)), np.eye(3)[labels[:, :-1]]], axis=1)
    reference = LogisticRegression(C=1, fit_intercept=False, tol=1e-10)
    reference.fit(np.concatenate([features, before], axis=2).reshape(30, 5), labels.ravel())
    model = MEMM.fit(features, labels, 3, penalty=0.5)
    assert_allclose(np.vstack([model.weights, model.transition]), reference.coef_.T, atol=1e-5)


@pytest.mark.parametrize("kind", [CRF, MEMM])
def test_a_tagger_keeps_its_precision_over_100000_steps(kind, rng):
    """Without transitions the labels are independent, so each has a closed form."""
    model, features = kind(rng.normal(size=(2, 3)), np.zeros((3, 3))), rng.normal(size=(100_000, 2))
    local = softmax(features @ model.weights, axis=1)
    assert_allclose(model.forward_backward(features).marginals, local, atol=1e-9)
    assert_array_equal(model.viterbi(features), local.argmax(axis=1))


def test_maximum_entropy_recovers_the_model_of_its_moments(rng):
    model = LogLinear(rng.normal(size=(7, 3)), rng.normal(size=3))
    assert_allclose(LogLinear.fit(model.features, model.mean()).weights, model.weights, atol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HMM([0.5, 0.6], np.eye(2), np.eye(2)), "initial must hold probabilities"),
        (lambda: HMM([1, 0], np.eye(2), np.eye(2)).viterbi([0, 2]), "observations must hold whole numbers"),
        (lambda: HMM([1, 0], np.eye(2), np.eye(2)).forward_backward([0, 1]), "observations have probability zero"),
        (lambda: HMM([1, 0], np.eye(2), np.eye(2)).baum_welch([[0, 1]], 1), "sequences have probability zero"),
        (lambda: HMM([1], [[1]], [[1]]).baum_welch([[0]], -1), "rounds must be a whole number"),
        (lambda: HMM([1], [[1]], [[1]]).sample(2.5, None), "length must be a whole number"),
        (lambda: HMM.from_counts([[0]], [[0]], 1, 0), "symbols must be a whole number"),
        (lambda: MEMM.fit([[[1]]], [[0]], 0), "states must be a whole number"),
        (lambda: CRF.fit([[[1]], [[np.nan]]], [[0], [0]], 2), "features holds NaN"),
        (lambda: CRF.fit([[[1]]], [[0, 1]], 2), "labels must have one entry"),
        (lambda: MarkovField([2.5], {}), "states must be a whole number"),
        (lambda: MarkovField([2], {}).gibbs_sample(0, 1, np.random.default_rng(0)), "chains must be a whole number"),
        (lambda: CRF(np.eye(2), np.eye(3)), "transition must have the shape"),
        (lambda: LogLinear.fit([[0], [1]], [2]), "moments must be an average"),
        (lambda: MarkovField([2], {(0,): [0, np.nan]}), r"log_potentials\[\(0,\)\] holds NaN"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
