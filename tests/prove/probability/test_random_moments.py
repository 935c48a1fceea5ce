"""Moments and integrals that the prover computes, held against the refuter's exact evaluator."""

import random

import pytest

from derivations import prove, refute
from derivations import terms as t
from tests.prove.written import Claim, step_of

CONSTANTS = r"Let $c, m \in \mathbb{R}$. Let $s > 0$. Let $a > 0$. Let $0 < q < 1$. Let $n \in \mathbb{N}$. "
VECTORS = (
    r"Let $h, g \in \mathbb{R}^{k}$. Let $F \in \mathbb{R}^{k \times k}$. "
    r"Let $V \in \mathbb{R}^{k \times k}$ be positive definite. "
)
APART = r" Assume $u$ and $v$ are independent."
MEMBERS = ["z_1", "z_n", r"(\sum_{i=1}^{n} z_i)", r"(\sum_{i=1}^{n} z_i^2)", r"(\sum_{i=1}^{n} i z_i)"]
FORMS = ["(h^T u)", "(u^T F u)", "(u^T u)", "(g^T F u)"]

# The sentences of each model, and its random scalars.
MODELS = {
    "unrelated": (r"Let $u, v \in \mathbb{R}$ be random.", ["u", "v"]),
    "independent": (r"Let $u, v \in \mathbb{R}$ be random." + APART, ["u", "v"]),
    "gaussian and gamma": (
        r"Let $u \sim \mathcal{N}(m, s)$. Let $v \sim \operatorname{Gamma}(a, s)$." + APART,
        ["u", "v"],
    ),
    "counts": (
        r"Let $u \sim \operatorname{Bin}(n, q)$. Let $v \sim \operatorname{Poisson}(a)$." + APART,
        ["u", "v"],
    ),
    "bounded": (
        r"Let $u \sim \operatorname{Beta}(a, s)$. Let $v \sim \mathcal{U}(m, m + s)$." + APART,
        ["u", "v"],
    ),
    "hierarchy": (r"Let $u \sim \mathcal{N}(m, s)$. Let $v \mid u \sim \mathcal{N}(c u, a)$.", ["u", "v"]),
    "sample": (r"Let $z_1, \dots, z_n \in \mathbb{R}$ be i.i.d. with mean $m$ and variance $s$.", MEMBERS),
    "gaussian sample": (r"Let $z_1, \dots, z_n \sim \mathcal{N}(m, s)$ be i.i.d. Assume $n \ge 1$.", MEMBERS),
    "coins": (r"Let $z_1, \dots, z_n \sim \operatorname{Bern}(q)$ be i.i.d. Assume $n \ge 1$.", MEMBERS),
    "gaussian vector": (VECTORS + r"Let $u \sim \mathcal{N}(h, V)$.", FORMS),
    "vector": (VECTORS + r"Let $u \in \mathbb{R}^{k}$ be random with mean $h$ and covariance $V$.", FORMS[::3]),
}


def polynomial(draw, scalars, degree):
    def factor():
        return f"({draw.choice(scalars)} {draw.choice(['+ c', '- 1', '- m', '+ ' + draw.choice(scalars)])})"

    return " ".join(factor() for _ in range(draw.randint(1, degree)))


def moment(draw, scalars):
    return draw.choice(
        [
            rf"\mathbb{{E}}[{polynomial(draw, scalars, 2 if len(scalars) > 2 else 4)}]",
            rf"\operatorname{{Var}}[{polynomial(draw, scalars, 1 if len(scalars) > 2 else 2)}]",
            rf"\operatorname{{Cov}}({polynomial(draw, scalars, 1)}, {polynomial(draw, scalars, 2)})",
        ]
    )


def integral(draw):
    factors = ["t", "t^2", "(t - c)", "e^{-a t}", "e^{-s t^2}", "e^{c t}", "t^{a}", "(1 - t)^{s}", r"\log(t)"]
    factors += [r"\frac{1}{1 + t}", r"\frac{1}{t}", "|t - q|", r"\sqrt{t}", r"\sin(t)", r"\frac{1}{1 + t^2}"]
    lower, upper = draw.choice([(0, 1), (0, r"\infty"), (r"-\infty", r"\infty"), ("a", "s"), (0, "c"), (-1, "a")])
    return rf"\int_{{{lower}}}^{{{upper}}} {' '.join(draw.sample(factors, draw.randint(1, 3)))} \, dt"


def evaluated_against_its_value(sentences, formula):
    step = step_of(Claim(CONSTANTS + sentences, f"{formula} < 0"))
    value = prove.compute(step.claim.lhs, step.givens)
    found = refute.search(t.Step(t.Relation("=", step.claim.lhs, value), step.givens), thorough=False)
    assert not isinstance(found, refute.Counterexample), (formula, t.latex(value), found)
    return isinstance(found, refute.Held)


@pytest.mark.parametrize("model", MODELS)
def test_a_computed_moment_is_the_evaluated_one(model, count=4, seed=0):
    sentences, scalars = MODELS[model]
    draw = random.Random(f"{model} {seed}")
    held = [evaluated_against_its_value(sentences, moment(draw, scalars)) for _ in range(count)]
    assert sum(held) >= count / 2


def test_a_computed_integral_is_the_evaluated_one(count=20, seed=0):
    draw, held = random.Random(seed), 0
    for _ in range(count):
        try:
            held += evaluated_against_its_value("", integral(draw))
        except t.Unsupported:
            continue  # most of these integrands are undefined somewhere in the range
    assert held >= count / 10
