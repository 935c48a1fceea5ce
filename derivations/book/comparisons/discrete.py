"""Experiments on models of discrete variables."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from numeric import CRF, MEMM, LogLinear, MarkovField

from ..examples import FEATURES, LOADED, OUTCOMES, SIX, as_crf, as_memm, casino
from ..formulas import formula
from .methods import draw
from .table import DRAWS, Experiment

_WEIGHTS = np.array([0.5, -1, 1.5])
_BITS = r"two bits and their product as features, with $\theta = (0.5, -1, 1.5)$"
_EDGE = np.array([[3.0, 1], [1, 2]])
_CYCLE = MarkovField([2] * 4, dict.fromkeys([(0, 1), (1, 2), (2, 3), (0, 3)], np.log(_EDGE)))
_ON_THE_CYCLE = "For four bits on a cycle, where each edge has the potential 3 at 00, 2 at 11 and otherwise 1"
_SWEEPS = 12
_SCORES, _STAY = np.array([[0.5, 0], [0, 1], [0, 2]]), 1.5 * np.eye(2)
_TAGGED = (
    "For two labels, of which the first scores $(0.5, 0, 0)$ and the second $(0, 1, 2)$ on three observations, "
    "with a score of 1.5 for keeping the label"
)


def log_partition() -> Experiment:
    def log_z(step: Any) -> float:
        return LogLinear(FEATURES, _WEIGHTS + step).log_partition

    def simulate(rng: Generator) -> list[float]:
        features = FEATURES[LogLinear(FEATURES, _WEIGHTS).sample(DRAWS, rng)]
        return [features[:, 0].mean(), np.cov(features.T)[0, 1]]

    h = 1e-3
    one, two = h * np.eye(3)[:2]
    mixed = (log_z(one + two) - log_z(one - two) - log_z(two - one) + log_z(-one - two)) / (4 * h * h)
    gradient, hessian = (
        formula("log-partition", name)(theta=_WEIGHTS, phi=FEATURES) for name in ("gradient", "hessian")
    )
    return Experiment(
        f"For {_BITS}",
        {r"$(\nabla \log Z)_1$": gradient[0], r"$(\nabla^2 \log Z)_{12}$": hessian[0, 1]},
        r"central differences of $\log Z$",
        [(log_z(one) - log_z(-one)) / (2 * h), mixed],
        "the mean and covariance of sampled features",
        simulate,
    )


def moment_matching() -> Experiment:
    model, seen = LogLinear(FEATURES, _WEIGHTS), FEATURES[OUTCOMES].mean(axis=0)

    def likelihood(step: Any) -> float:
        return float(np.log(LogLinear(FEATURES, _WEIGHTS + step).probabilities[OUTCOMES]).mean())

    h = 1e-4
    derived = formula("moment-matching", "gradient")(x=OUTCOMES, phi=[FEATURES], theta=[_WEIGHTS], c=1)
    counts = ", ".join(map(str, np.bincount(OUTCOMES)))
    return Experiment(
        f"For {_BITS}, after seeing 00, 01, 10 and 11 with the counts {counts}",
        {rf"$(\nabla \ell)_{k}$": value for k, value in enumerate(derived, 1)},
        "central differences of the log-likelihood",
        [(likelihood(step) - likelihood(-step)) / (2 * h) for step in h * np.eye(3)],
        "the observed features less those of samples",
        lambda rng: seen - FEATURES[model.sample(DRAWS, rng)].mean(axis=0),
    )


def graph_independence() -> Experiment:
    f, g, noisy_or = np.array([0.7, 0.3]), np.array([0.4, 0.6]), np.array([[0.1, 0.8], [0.8, 0.95]])
    potentials: dict[tuple[int, ...], Any] = {(0,): f, (1,): g, (0, 1, 2): np.stack([1 - noisy_or, noisy_or], axis=2)}
    field = MarkovField([2] * 3, {clique: np.log(table) for clique, table in potentials.items()})
    return Experiment(
        "For two bits with $f(1) = 0.3$ and $g(1) = 0.6$, and their noisy OR",
        {"$P(a = 1, b = 1)$": formula("graph-independence", "causes")(f=f, g=g, a=1, b=1)},
        "the joint table, summed over $c$",
        [field.joint()[1, 1].sum()],
        "Gibbs sampling of all three",
        lambda rng: [field.gibbs_sample(DRAWS, _SWEEPS, rng)[:, :2].all(axis=1).mean()],
    )


def _on_the_cycle(derived: dict[tuple[int, ...], float]) -> Experiment:
    def simulate(rng: Generator) -> list[float]:
        states = _CYCLE.gibbs_sample(DRAWS, _SWEEPS, rng)
        return [(states == outcome).all(axis=1).mean() for outcome in derived]

    return Experiment(
        _ON_THE_CYCLE,
        {f"probability of {''.join(map(str, outcome))}": value for outcome, value in derived.items()},
        "enumeration in log space",
        [_CYCLE.joint()[outcome] for outcome in derived],
        "Gibbs sampling",
        simulate,
    )


def hammersley_clifford() -> Experiment:
    # The sum over cliques reads the table only next to the reference outcome, and must predict the far side.
    expansion, reference = formula("hammersley-clifford", "converse"), {f"{node}_0": 0 for node in "abcd"}
    return _on_the_cycle(
        {
            outcome: np.exp(expansion(P=_CYCLE.joint(), **reference, **dict(zip("abcd", outcome, strict=True))))
            for outcome in [(1, 1, 1, 1), (1, 0, 1, 1)]
        }
    )


def gibbs_distribution() -> Experiment:
    outcomes = list(np.ndindex(_CYCLE.states))
    psi = [[_EDGE[each[u], each[v]] for each in outcomes] for u, v in _CYCLE.log_potentials]
    derived = formula("gibbs-distribution", "gibbs")
    return _on_the_cycle({outcomes[y]: derived(psi=psi, y=y) for y in (0, 3)})


def hmm() -> Experiment:
    model, rolls = casino(0.05), [SIX, SIX, SIX]

    def simulate(rng: Generator) -> list[float]:
        states, matches = draw(np.tile(model.initial, (DRAWS, 1)), rng), np.ones(DRAWS, dtype=bool)
        for roll in rolls:
            matches &= draw(model.emission[states], rng) == roll
            states = draw(model.transition[states], rng)
        loaded = rng.random(DRAWS) < LOADED
        return [matches.mean(), np.average(loaded, weights=model.emission[loaded.astype(int), SIX] ** len(rolls))]

    seen = {f"x_{time}": roll for time, roll in enumerate(rolls, 1)}
    tables = {"p_0": model.initial, "a": model.transition.T, "b": model.emission.T}
    return Experiment(
        rf"For the two dice with $\rho = {LOADED}$, and three sixes",
        {
            "likelihood, with swaps at the rate 0.05": formula("hmm", "likelihood-3")(**tables, **seen),
            "posterior of loaded, with no swaps": formula("hmm", "die")(rho=LOADED, k=len(rolls)),
        },
        "forward–backward in log space",
        [np.exp(model.forward_backward(rolls).log_partition), casino(0).forward_backward(rolls).marginals[0, 1]],
        "simulated rolls, and dice weighted by the likelihood",
        simulate,
    )


def _all_paths(rng: Generator) -> tuple[Any, Any, Any]:
    """Uniform paths of three labels, with the score of their first label, and of every label at the later steps."""
    paths = rng.integers(2, size=(DRAWS, 3))
    return paths, _SCORES[0][paths[:, 0]], _SCORES[1:] + _STAY[paths[:, :2]]


def _taken(paths: Any, steps: Any) -> Any:
    return np.take_along_axis(steps, paths[:, 1:, None], axis=2)[:, :, 0]


def memm() -> Experiment:
    def simulate(rng: Generator) -> list[float]:
        paths, first, steps = _all_paths(rng)
        weights = np.exp(first) * _taken(paths, softmax(steps, axis=2)).prod(axis=1)
        return [np.average(paths[:, 0] == 0, weights=weights)]

    return Experiment(
        _TAGGED,
        {
            "belief that $y_1$ is the first label": formula("memm", "label-bias")(
                **as_memm(_SCORES, _STAY), y_1=0, x_1=0
            )
        },
        "forward–backward over all three observations",
        [MEMM(_SCORES, _STAY).forward_backward(np.eye(3)).marginals[0, 0]],
        "uniform paths, weighted by their probability",
        simulate,
    )


def crf() -> Experiment:
    def simulate(rng: Generator) -> list[float]:
        paths, first, steps = _all_paths(rng)
        weights = np.exp(first + _taken(paths, steps).sum(axis=1))
        return [2**3 * weights.mean(), np.average(paths[:, 0] == 0, weights=weights)]

    model = {**as_crf(_SCORES, _STAY), "x_1": 0, "x_2": 1, "x_3": 2}
    posterior = CRF(_SCORES, _STAY).forward_backward(np.eye(3))
    return Experiment(
        _TAGGED,
        {
            "$Z$": formula("crf", "partition")(**model),
            "belief that $y_1$ is the first label": formula("crf", "marginal")(**model, y_1=0),
        },
        "forward–backward in log space",
        [np.exp(posterior.log_partition), posterior.marginals[0, 0]],
        "uniform paths, weighted by their potentials",
        simulate,
    )
