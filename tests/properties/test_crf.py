from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from derivations import Sum, to_numpy
from numeric import CRF, HMM, LogLinear

from .references import all_paths, path_weights, slope
from .rows import Row, assert_close

row = Row("crf")
PENALTY = 0.5


def potentials(psi, phi, seen):
    return psi.T[seen], np.moveaxis(phi, 2, 0)[seen[1:]]


def as_tables(model):
    """The script's potentials for a tagger whose features say which symbol is seen."""
    return {"psi": np.exp(model.weights.T), "phi": np.exp(model.transition)[..., None].repeat(len(model.weights), 2)}


def trained_by_crfsuite(rng):
    """Sequences of three symbols, their labels, the weights that it finds, and its beliefs about each first label."""
    states, symbols = rng.integers(2, 4, size=2)
    seen, labels = (rng.permutation(np.arange(12) % count).reshape(4, 3) for count in (symbols, states))
    options = {"c2": PENALTY, "feature.possible_states": 1, "feature.possible_transitions": 1}
    trainer, tagger = (
        pycrfsuite.Trainer(params=options | {"epsilon": 1e-9, "delta": 0}, verbose=False),
        pycrfsuite.Tagger(),
    )
    items = seen.astype(str)[..., None].tolist()
    for sequence, path in zip(items, labels.astype(str).tolist(), strict=True):
        trainer.append(sequence, path)
    weights, transition, beliefs = np.zeros((symbols, states)), np.zeros((states, states)), []
    with TemporaryDirectory() as folder:
        trainer.train(file := str(Path(folder, "model")))
        with tagger.open(file):
            found = tagger.info()  # rounded to six places
            for sequence in items:
                tagger.set(sequence)
                beliefs.append([tagger.marginal(str(label), 0) for label in range(states)])
    for table, entries in (weights, found.state_features), (transition, found.transitions):
        for (first, second), value in entries.items():
            table[int(first), int(second)] = value
    return seen, labels, CRF(weights, transition), beliefs


@row.checks("forward", slip=lambda psi, phi, alpha, r, s, x: psi(s, x) * Sum(alpha(r) * phi(s, r, x), r))
def test_the_forward_message_of_a_tagger(result, rng):
    states, symbols, length = rng.integers(2, 5, size=3)
    model = CRF(rng.normal(size=(symbols, states)), rng.normal(size=(states, states)))
    seen, s, tables = rng.integers(symbols, size=length), rng.integers(states), as_tables(model)
    w = path_weights(*potentials(**tables, seen=seen[:-1])).reshape(-1, states)
    derived = to_numpy(result)(w=w, s=s, x=seen[-1], **tables)
    assert_close(model.forward_backward(np.eye(symbols)[seen]).log_forward[-1, s], np.log(derived))


@row.checks("chain-forward", "chain-partition")
def test_a_tagger_of_any_length(result, rng):
    states, symbols, length = rng.integers(2, (4, 4, 6))
    model = CRF(rng.normal(size=(symbols, states)), rng.normal(size=(states, states)))
    seen, s, t = rng.integers(symbols, size=length), rng.integers(states), rng.integers(1, length)
    posterior = model.forward_backward(np.eye(symbols)[seen])
    found = posterior.log_forward[t, s] if result.name == "chain-forward" else posterior.log_partition
    assert_close(found, np.log(to_numpy(result)(o=seen, s=s, t=t, **as_tables(model))))


@row.computes("chain-hmm", max_size=3)
def test_a_tagger_with_those_scores_at_any_length(p_0, a, b, o, y):
    tagger, features = CRF(np.log(np.vstack([b, p_0])), np.log(a.T)), np.c_[np.eye(len(b))[o], np.eye(len(o))[0]]
    return np.exp(tagger.log_likelihood(features, y)[0])


@row.computes("partition", max_size=3)
def test_the_partition_function_by_enumeration(psi, phi, x_1, x_2, x_3):
    return path_weights(*potentials(psi, phi, [x_1, x_2, x_3])).sum()


@row.computes("marginal", max_size=3)
def test_the_first_label_by_enumeration(psi, phi, x_1, x_2, x_3, y_1):
    weights = path_weights(*potentials(psi, phi, [x_1, x_2, x_3]))
    return weights.reshape(len(psi), -1)[y_1].sum() / weights.sum()


@row.checks("marginal")
def test_the_first_label_against_crfsuite(result, rng):
    seen, _, model, beliefs = trained_by_crfsuite(rng)
    derived = to_numpy(result)
    for (x_1, x_2, x_3), belief in zip(seen, beliefs, strict=True):
        assert_close(belief[1], derived(x_1=x_1, x_2=x_2, x_3=x_3, y_1=1, **as_tables(model)), 1e-5)


@row.computes("gradient", tolerance=1e-6, slip=lambda rhs: -rhs)
def test_the_gradient_by_differences(theta, F, x, z):
    return slope(lambda at: F[z, x] @ at - LogLinear(F[:, x], at).log_partition, theta)


@row.checks("gradient")
def test_the_gradient_balances_the_penalty_where_crfsuite_stops(result, rng):
    seen, labels, model, _ = trained_by_crfsuite(rng)
    symbols, states = model.weights.shape
    chosen, theta = np.eye(states)[all_paths(states, 3)], np.vstack([model.weights, model.transition]).ravel()
    total = 0
    for sequence, path in zip(np.eye(symbols)[seen], labels, strict=True):
        counts = np.hstack([sequence.T @ chosen, chosen[:, :-1].transpose(0, 2, 1) @ chosen[:, 1:]])
        z = np.ravel_multi_index(path, (states,) * 3)
        gradient = to_numpy(result)(theta=theta, F=counts.reshape(len(chosen), 1, -1), x=0, z=z)
        assert_close(np.vstack(model.log_likelihood(sequence, path)[1:]).ravel(), gradient)
        total += gradient
    assert_close(total, 2 * PENALTY * theta, 1e-4)


@row.computes("hmm", max_size=3)
def test_a_tagger_with_the_scores_of_a_hidden_markov_model(p_0, a, b, x_1, x_2, x_3, y_1, y_2, y_3):
    seen = [x_1, x_2, x_3]
    tagger, features = CRF(np.log(np.vstack([b, p_0])), np.log(a.T)), np.c_[np.eye(len(b))[seen], [1, 0, 0]]
    assert_close(tagger.forward_backward(features).marginals, HMM(p_0, a.T, b.T).forward_backward(seen).marginals)
    return np.exp(tagger.log_likelihood(features, [y_1, y_2, y_3])[0])
