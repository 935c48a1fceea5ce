"""Claims that would fool a few small random instances, or floating point. The refuter is asked alone."""

import pytest

from derivations import refute
from tests.prove.written import Claim, step_of

REAL = r"Let $x \in \mathbb{R}$."
SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$."
SAMPLE = r"Let $x_1, \dots, x_N \in \mathbb{R}$. Define $m := \frac{1}{N} \sum_{i=1}^{N} x_i$."
MOMENTS = r"Let $s > 0$. Let $x \in \mathbb{R}$ be random with mean $0$ and variance $s^2$."
NORMALS = r"Let $x \sim \mathcal{N}(0, 1)$. Let $y \sim \mathcal{N}(0, 1)$."
PAIRWISE = r"Let $x, y, z \in \mathbb{R}$ be random. " + " ".join(
    f"Assume ${a}$ and ${b}$ are independent." for a, b in ("xy", "xz", "yz")
)

FALSE = {
    "up to 2 x 2": (SQUARE, r"(A B - B A)^2 A = A (A B - B A)^2"),
    "up to 3 x 3": (
        r"Let $S \in \mathbb{R}^{n \times n}$ be skew-symmetric.",
        r"2 \operatorname{tr}(S^4) = \operatorname{tr}(S^2)^2",
    ),
    "for two points": (SAMPLE, r"\sum_{i=1}^{N} (x_i - m)^3 = \sum_{i=1}^{N} (x_i - m)"),
    "without an outlier": (SAMPLE, r"N (x_1 - m)^2 \le 9 \sum_{i=1}^{N} (x_i - m)^2"),
    "for short sums": (r"Let $N \in \mathbb{N}$.", r"\sum_{k=1}^{N} \frac{1}{k} \le 5"),
    "for Gaussians": (MOMENTS, r"\mathbb{E}[x^4] = 3 s^4"),
    "for symmetric laws": (MOMENTS, r"\operatorname{Cov}(x, x^2) = \mathbb{E}[x]"),
    "for joint Gaussians": (NORMALS, r"\mathbb{E}[x^2 y^2] = 1 + 2 \mathbb{E}[x y]^2"),
    "for mutual independence": (PAIRWISE, r"\mathbb{E}[x y z] = \mathbb{E}[x] \mathbb{E}[y] \mathbb{E}[z]"),
    "to sixteen digits": (REAL, r"\pi x = 3.141592653589793 x"),
    "to eighty digits": (REAL, r"\tanh(x^2 + 100) = 1"),
    "except far out": (REAL, r"|x - 100000| = 100000 - x"),
    "but for a corner": (NORMALS, r"\mathbb{E}[|x - 1|] = 1"),
    "with no closed form": (NORMALS, r"\mathbb{E}[\tanh(x)^2] = 0.39429"),
}
TRUE = {
    "cancellation": (REAL, r"(x + 10^{30})^2 - 10^{60} = x^2 + 2 \cdot 10^{30} x"),
    "overflow": (REAL, r"\log(e^{x + 5000} + e^{x + 5000}) = x + 5000 + \log(2)"),
    "underflow": (REAL, r"e^{-x^2 - 5000} > 0"),
    "decimals": (REAL, r"0.1 x + 0.2 x = 0.3 x"),
    "conditioning": (SQUARE, r"(A^{12})^{-1} A^{13} = A"),
    "equality in a bound": (REAL, r"\sin(x)^2 + \cos(x)^2 \le 1"),
    "undefined points": (REAL, r"\log(x^2) = 2 \log(x)"),
    "a heavy tail": (r"Let $b > 0$.", r"\int_{-\infty}^{\infty} \frac{b}{b^2 + t^2} \, dt = \pi"),
    "a corner": (NORMALS, r"\mathbb{E}[|x|] = \sqrt{2 / \pi}"),
}
BEYOND = {
    "an odd integrand that diverges": (REAL, r"\int_{-\infty}^{\infty} t \, dt = 1"),
    "a pole": (NORMALS, r"\mathbb{E}[1 / x] = 1"),
    "a corner that moves": (REAL, r"\frac{d^2}{dx^2} \int_{-\infty}^{\infty} |t - x| e^{-t^2} \, dt = 2 e^{-x^2}"),
}


def searched(sentences, claim):
    return refute.search(step_of(Claim(sentences, claim)))


@pytest.mark.parametrize("name", FALSE)
def test_refutes_what_is_nearly_true(name):
    assert isinstance(searched(*FALSE[name]), refute.Counterexample)


@pytest.mark.parametrize("name", TRUE)
def test_holds_what_floating_point_would_not(name):
    assert isinstance(searched(*TRUE[name]), refute.Held)


@pytest.mark.parametrize("name", BEYOND)
def test_gives_no_value_where_it_has_none(name):
    assert isinstance(searched(*BEYOND[name]), refute.NotEvaluated)
