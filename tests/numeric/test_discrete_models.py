from itertools import product

import numpy as np
import pycrfsuite
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime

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
    states, seen = hmm.sample(100_000, rng)
    posterior, reference = hmm.forward_backward(seen), in_hmmlearn(hmm)
    likelihood, marginals = reference.score_samples(seen[:, None])
    assert_allclose(posterior.log_partition, likelihood)
    assert_allclose(posterior.marginals, marginals, atol=1e-8)
    assert_allclose(hmm.viterbi(seen)[1], reference.decode(seen[:, None])[0])
    counted = HMM.from_counts([states], [seen], 3, 4)
    assert_allclose(np.c_[counted.transition, counted.emission], np.c_[hmm.transition, hmm.emission], atol=0.03)


def test_baum_welch_agrees_with_hmmlearn_and_never_loses(hmm, rng):
    seen = rng.integers(4, size=60)
    reference, stepped = in_hmmlearn(hmm).fit(seen[:, None]), hmm.baum_welch([seen], 1)[0]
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


def test_gibbs_sampling_agrees_with_enumeration(rng):
    field = MarkovField([2, 3, 2], {(1, 0): rng.normal(size=(3, 2)), (1, 2): rng.normal(size=(3, 2))})
    counts, joint = np.zeros((2, 3, 2)), field.joint()
    np.add.at(counts, tuple(field.gibbs_sample(20_000, 30, rng).T), 1)
    assert np.all(np.abs(counts / 20_000 - joint) < 5 * np.sqrt(joint / 20_000))


def test_maximum_entropy_recovers_the_model_of_its_moments(rng):
    model = LogLinear(rng.normal(size=(7, 3)), rng.normal(size=3))
    assert_allclose(LogLinear.fit(model.features, model.mean()).weights, model.weights, atol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HMM([0.5, 0.6], np.eye(2), np.eye(2)), "initial must hold probabilities"),
        (lambda: HMM([1, 0], np.eye(2), np.eye(2)).viterbi([0, 2]), "observations must hold whole numbers"),
        (lambda: HMM([1, 0], np.eye(2), np.eye(2)).forward_backward([0, 1]), "observations have probability zero"),
        (lambda: CRF(np.eye(2), np.eye(3)), "transition must have the shape"),
        (lambda: LogLinear.fit([[0], [1]], [2]), "moments must be an average"),
        (lambda: MarkovField([2], {(0,): [0, np.nan]}), r"log_potentials\[\(0,\)\] holds NaN"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
