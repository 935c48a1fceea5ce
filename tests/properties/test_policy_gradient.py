import numpy as np
from scipy.special import softmax

from derivations import Expression, Sum, exp, finite_set, function, index, sizes, to_numpy, vector
from derivations import terms as t
from numeric import DecisionProcess

from .monte_carlo import COUNT, Draws, assert_means
from .planting import specialised
from .rows import Row, assert_close

row = Row("policy-gradient")
S, A, d = finite_set("Scal"), finite_set("Acal"), sizes("d")
x, (y, other), theta, features = index("x", S), index("y y'", A), vector("theta", d), function("F", S, A, size=d)
SOFTMAX = exp(theta.T * features(x, y)) / Sum(exp(theta.T * features(x, other)), other)


def drawn_process(rng, actions):
    moves = rng.dirichlet([2, 2], (2, actions))
    return DecisionProcess(rng.dirichlet([2, 2]), moves, rng.normal(size=(2, actions)), rng.uniform(0.3, 0.9))


@row.checks("bellman", "fixed-point", "tail", slip=lambda M, gamma, rho: rho + gamma * M.T * rho)
def test_values_by_dynamic_programming(result, rng):
    process, h = drawn_process(rng, 1), int(rng.integers(1, 5))
    short, longer, endless = (process.values(np.ones((2, 1)), horizon) for horizon in (h, h + 1, 300))
    values = {"M": process.transition[:, 0], "rho": process.reward[:, 0], "gamma": process.discount, "h": h}
    expected = {"bellman": longer, "fixed-point": endless, "tail": endless - short}
    assert_close(expected[result.name], to_numpy(result)(**values))


def carried_out(side):
    """For a softmax policy, with each derivative computed where it stands."""
    whole = specialised(side, **{r"\pi": (SOFTMAX, y, x, theta)})

    def computed(tree):
        is_derivative = isinstance(tree, t.Derivative)
        return Expression(tree, whole.context).doit().term if is_derivative else t.map_children(tree, computed)

    return to_numpy(Expression(computed(whole.term), whole.context))


@row.checks("gradient", "baseline", simulates=True)
def test_the_gradient_by_dynamic_programming_and_by_reinforce(result, rng):
    process, T = drawn_process(rng, 2), int(rng.integers(1, 3))
    F, theta, b = rng.normal(size=(2, 2, 3)), rng.normal(size=3), rng.normal(size=2) * (result.name == "baseline")
    policy = softmax(F @ theta, axis=1)
    scores = F - np.einsum("sa,sad->sd", policy, F)[:, None]
    values = {"p_0": process.initial, "P": np.moveaxis(process.transition, 2, 0), "r": process.reward, "b": b}
    derived = carried_out(result.rhs)(**values, F=F, theta=theta, gamma=process.discount, T=T)
    assert_close(np.einsum("sa,sad->d", process.policy_gradient(policy, T) * policy, scores), derived)
    states, actions = process.sample(policy, T, COUNT, rng)
    returns = process.reward[states, actions] @ process.discount ** np.arange(T)
    assert_means([Draws(np.einsum("nt,ntd->nd", returns[:, None] - b[states], scores[states, actions]))], [derived])
