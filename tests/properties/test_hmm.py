import numpy as np
from hmmlearn.hmm import CategoricalHMM

from derivations import Sum, log, to_numpy
from numeric import HMM

from .references import all_paths, path_weights
from .rows import Row, assert_close, assert_sides

row = Row("hmm")


def in_hmmlearn(model):
    states, symbols = model.emission.shape
    reference = CategoricalHMM(states, n_features=symbols, init_params="", n_iter=1)
    reference.startprob_, reference.transmat_, reference.emissionprob_ = model.initial, model.transition, model.emission
    return reference


def joints(model, seen, first=None):
    """Of every path with the observations. `first` takes the place of all that the first state weighs."""
    nodes = model.emission.T[seen]
    nodes[0] = nodes[0] * model.initial if first is None else first
    return path_weights(nodes, np.tile(model.transition, (len(seen) - 1, 1, 1)))


def drawn_chain(rng, length):
    states, symbols = rng.integers(2, 4, size=2)
    model = HMM(
        *(rng.dirichlet(np.full(size, 2), rows) for size, rows in [(states, ()), (states, states), (symbols, states)])
    )
    return model, model.sample(length, rng)[1]


class Cut:
    """A drawn chain at a drawn time, with its past and future enumerated as the recursions take them."""

    def __init__(self, rng):
        self.model, self.seen = model, seen = drawn_chain(rng, rng.integers(2, 6))
        states, self.time = len(model.initial), rng.integers(len(seen) - 1)
        self.r, self.s = rng.integers(states, size=2)
        before, after = np.split(seen, [self.time + 1])
        self.values = {"a": model.transition.T, "b": model.emission.T, "x": after[0], "r": self.r, "s": self.s}
        self.values["w"] = joints(model, before).reshape(-1, states)
        self.values["f"] = joints(model, after, first=1).reshape(states, -1).T
        self.posterior = model.forward_backward(seen)


def observations(values):
    return np.array([values[name] for name in ("x_1", "x_2", "x_3", "x_4") if name in values])


def transition_counts(paths, states):
    chosen = np.eye(states)[paths]
    return np.swapaxes(chosen[..., :-1, :], -1, -2) @ chosen[..., 1:, :]


@row.computes("joint", max_size=3)
def test_the_likelihoods_of_all_sequences_sum_to_one(p_0, a, b):
    return sum(np.exp(HMM(p_0, a.T, b.T).forward_backward(seen).log_partition) for seen in all_paths(len(b), 2))


@row.checks("forward", slip=lambda b, x, s, r, alpha, a: b(x, s) * Sum(alpha(r) * a(r, s), r))
def test_the_forward_message(result, rng):
    cut = Cut(rng)
    assert_close(cut.posterior.log_forward[cut.time + 1, cut.s], np.log(to_numpy(result)(**cut.values)))


@row.checks("backward", slip=lambda b, x, s, r, beta, a: Sum(a(s, r) * b(x, r) * beta(s), s))
def test_the_backward_message(result, rng):
    cut = Cut(rng)
    assert_close(cut.posterior.log_backward[cut.time, cut.r], np.log(to_numpy(result)(**cut.values)))


@row.checks("pair")
def test_two_neighbouring_states(result, rng):
    cut = Cut(rng)
    derived = to_numpy(result)(**cut.values) / np.exp(cut.posterior.log_partition)
    assert_close(np.log(cut.posterior.pair_marginals[cut.time, cut.r, cut.s]), np.log(derived))


@row.checks("viterbi")
def test_the_viterbi_step(result, rng):
    cut = Cut(rng)
    path, score = cut.model.viterbi(cut.seen[: cut.time + 2])
    assert_close(score, np.log(to_numpy(result)(**cut.values | {"s": path[-1]})))


@row.checks(
    *(f"chain-{name}" for name in ("forward", "backward", "pair", "likelihood", "viterbi", "best-path")),
    slip=lambda rhs, b, o, s: rhs * b(o[1], s),
)
def test_a_chain_of_any_length(result, rng):
    cut = Cut(rng)
    model, posterior, time, r, s = cut.model, cut.posterior, cut.time, cut.r, cut.s
    path, best_so_far = model.viterbi(cut.seen[: time + 2])
    found = {
        "forward": posterior.log_forward[time + 1, s],
        "backward": posterior.log_backward[time, r],
        "pair": np.log(posterior.pair_marginals[time, r, s]) + posterior.log_partition,
        "likelihood": in_hmmlearn(model).score(cut.seen[:, None]),
        "viterbi": best_so_far,
        "best-path": in_hmmlearn(model).decode(cut.seen[:, None])[0],
    }
    values = cut.values | {"p_0": model.initial, "o": cut.seen, "t": time + 1}
    values["s"] = path[-1] if result.name == "chain-viterbi" else s
    assert_close(found[result.name.removeprefix("chain-")], np.log(to_numpy(result)(**values)))


@row.computes("chain-joint", max_size=2)
def test_the_joint_sums_to_one_at_any_length(p_0, a, b, T):
    return sum(np.exp(HMM(p_0, a.T, b.T).forward_backward(seen).log_partition) for seen in all_paths(len(b), T))


@row.checks("likelihood-2", "likelihood-3", "likelihood-4")
def test_the_likelihood_of_a_whole_chain(result, values, p_0, a, b):
    model, seen = HMM(p_0, a.T, b.T), observations(values)
    found = [model.forward_backward(seen).log_partition, in_hmmlearn(model).score(seen[:, None])]
    assert_close([*found, np.log(joints(model, seen).sum())], np.log(to_numpy(result)(**values)))


@row.checks("best-path-2", "best-path-3", "best-path-4")
def test_the_best_path_of_a_whole_chain(result, values, p_0, a, b):
    model, seen = HMM(p_0, a.T, b.T), observations(values)
    found = [model.viterbi(seen)[1], in_hmmlearn(model).decode(seen[:, None])[0]]
    assert_close([*found, np.log(joints(model, seen).max())], np.log(to_numpy(result)(**values)))


@row.computes("counts", min_size=2, slip=lambda c, a, r, s: Sum(c(r, s) * log(a(r, s)), r, s))
def test_the_transitions_of_a_seen_path(a, z):
    """A model that emits its state makes the path the only one possible."""
    return HMM(np.eye(len(a))[z[0]], a.T, np.eye(len(a))).forward_backward(z).log_partition


@row.checks("estimate")
def test_counting_gives_the_likeliest_transitions(result, rng):
    model, _ = drawn_chain(rng, 1)
    states = len(model.initial)
    path = np.r_[all_paths(states, 2).ravel(), model.sample(30, rng)[0]]  # so that each count is positive
    counted = HMM.from_counts([path], [path], states, states).transition
    loss = np.log(model.transition / counted)[path[:-1], path[1:]].sum()
    assert_sides(result, {"n": transition_counts(path, states), "a": model.transition.T}, loss, 0)


@row.checks("em")
def test_a_round_of_baum_welch_gains_at_least_the_bound(result, rng):
    old, seen = drawn_chain(rng, rng.integers(2, 6))
    stepped, (before,) = old.baum_welch([seen], 1)
    after = stepped.forward_backward(seen).log_partition
    P, Q = joints(old, seen), joints(stepped, seen)
    bound = P @ np.log(Q / P) / P.sum()
    assert_sides(result, {"P": P, "Q": Q}, after - before, bound)
    assert bound >= 0


@row.checks("expected-counts")
def test_the_expected_counts_give_the_update_of_hmmlearn(result, rng):
    model, seen = drawn_chain(rng, 5)
    states = len(model.initial)
    values = {"P": joints(model, seen), "m": transition_counts(all_paths(states, len(seen)), states)}
    # The formula is linear in log a, and its coefficients are the expected counts.
    units = np.exp(np.eye(states**2)).reshape(-1, states, states)
    counts = np.reshape([to_numpy(result)(a=unit.T, **values) for unit in units], (states, states))
    assert_close(model.forward_backward(seen).pair_marginals.sum(axis=0), counts)
    reference = in_hmmlearn(model).fit(np.tile(seen, 10)[:, None], [len(seen)] * 10)
    for update in (reference.transmat_, model.baum_welch([seen], 1)[0].transition):
        assert_close(update, counts / counts.sum(axis=1, keepdims=True))


@row.computes("die", max_size=12, slip=lambda rhs: 1 - rhs)
def test_the_fair_and_the_loaded_die(rho, k):
    casino = HMM([1 - rho, rho], np.eye(2), [[1 / 6] * 6, [0.1] * 5 + [0.5]])
    return casino.forward_backward([5] * k).marginals[0, 1]
