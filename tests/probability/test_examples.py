"""The examples of the manual's page on probability."""

import re
from pathlib import Path

import pytest

from derivations import check_notes

PAGE = (Path(__file__).parents[2] / "docs" / "probability.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|(?: `([^`]+)`)? \|$", PAGE, re.MULTILINE)


def last_step(sentences, claim):
    return check_notes(f"{sentences}\n\n$$\n{claim}\n$$\n").steps[-1]


def test_every_row_is_found():
    assert len(ROWS) == PAGE.count("\n| `")


@pytest.mark.parametrize(("sentences", "claim", "slip"), ROWS, ids=[row[1] for row in ROWS])
def test_the_claim_is_proved_and_the_slip_flagged(sentences, claim, slip):
    step = last_step(sentences, claim)
    assert step.verdict == "proved", step.reason
    if slip:
        step = last_step(sentences, slip)
        assert step.verdict.is_flagged, step.reason


def test_a_missing_independence_is_named():
    step = last_step("We have", r"p(a \mid b, c) - p(a \mid c) = 0")
    assert r"\perp" in step.reason


@pytest.mark.parametrize(
    ("sentences", "claim"),
    [
        ("In the Bayesian network of the figure,", r"p(a, b, c) / p(a) = p(b \mid a) p(c \mid b)"),
        ("With $u = g(v)$ we get", r"\log p_U(u) + \log |g'(v)| = \log p_V(v)"),
    ],
)
def test_a_structure_that_is_not_read_raises_no_alarm(sentences, claim):
    assert not last_step(sentences, claim).verdict.is_flagged


def test_a_measurement_that_is_independent_given_its_state_is_not_independent():
    sentences = (
        "In a state-space model the state $s_t$ is Markov, and the measurement $o_t$ is independent of the rest."
    )
    assert last_step(sentences, r"p(o_{t+1} \mid o_t) / p(o_{t+1}) = 1").verdict != "proved"
    assert last_step(sentences, r"p(o_t \mid s_{1:t}) / p(o_t \mid s_t) = 1").verdict == "proved"


@pytest.mark.parametrize(
    ("sentences", "claim", "slip"),
    [
        (r"Let $\tau > 0$ and $W \sim \mathrm{Exp}(\tau)$. Then", r"2 E[W] = 2 \tau", r"2 E[W] = 3 \tau"),
        (r"Let $u, v, w \sim N(0, 1)$ be independent. Then", "3 u + 4 v = 5 w", "3 u + 4 v = 7 w"),
        (
            r"Let $v \in \mathbb{R}^n$ be random. Then",
            r"\mathrm{Var}(v) + E[v]^\top E[v] = E[v^\top v]",
            r"\mathrm{Var}(v) - E[v]^\top E[v] = E[v^\top v]",
        ),
    ],
)
def test_a_common_convention_raises_no_alarm(sentences, claim, slip):
    assert not last_step(sentences, claim).verdict.is_flagged
    assert last_step(sentences, slip).verdict.is_flagged


@pytest.mark.parametrize(
    ("sentences", "claim"),
    [
        ("Take two not necessarily disjoint events $C$ and $D$. Then", r"P(C \cup D) - P(C) = P(D)"),
        ("If $C$ and $D$ are disjoint events, we are done.\n\nIn general,", r"P(C \cup D) - P(C) = P(D)"),
        (
            "Take an autoregressive HMM with states $s_t$ and observations $o_t$. Then",
            r"p(o_{t+1} \mid s_{t+1}, o_t) / p(o_{t+1} \mid s_{t+1}) = 1",
        ),
        ("Take an unnormalized target density $g(u)$. Then", r"2 \int g(u) \, du = 2"),
    ],
)
def test_what_is_not_said_is_not_assumed(sentences, claim):
    assert last_step(sentences, claim).verdict != "proved"
