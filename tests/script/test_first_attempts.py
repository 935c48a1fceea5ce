"""What someone who knows Python and SymPy types before reading the manual: it works, or the error says what to type."""

import math

import pytest

import derivations as dv
from derivations import Derivation, E, Eq, IllFormed, Normal, Sum, Unsupported, Var, check_claim

N, d = dv.sizes("N, d")
i = dv.index("i", N)
a, b = dv.scalar("a b")
x, sigma = dv.scalar("x", over=N), dv.scalar("sigma", over=N, positive=True)
(A, B), w = dv.matrix("A B", d, d), dv.vector("w", d)


def test_names_are_split_but_not_within_latex():
    assert [str(each) for each in (N, d, a, b, A, B)] == ["N", "d", "a", "b", "A", "B"]
    assert [str(dv.scalar(name)) for name in (r"\hat x", "x_{a, b}")] == [r"\hat x", "x_{a, b}"]


def test_the_spellings_of_sympy_and_python():
    assert (A.inv(), A.det(), A.transpose().trace(), w.dot(w)) == (A.I, dv.det(A), dv.trace(A.T), w.T * w)
    assert sum([A, B]) == A + B
    assert float((a * b).subs({a: 2, b: 3})) == 6


def test_only_a_proved_claim_is_true():
    assert check_claim(Eq(a + b, b + a))
    wrong = check_claim(Eq(A * B, B * A))
    assert not wrong
    assert "Counterexample" in wrong._repr_markdown_()


def test_a_sample_may_have_a_law_for_each_index():
    y = dv.random_variable("y", Normal(a * x[i], sigma[i] ** 2), over=i)
    assert check_claim(Eq(E(Sum(y[i], i)), a * Sum(x[i], i)))
    assert check_claim(Eq(Var(Sum(x[i] * y[i], i)), Sum(x[i] ** 2 * sigma[i] ** 2, i)))
    assert check_claim(Eq(Var(Sum(y[i], i)), N * sigma[1] ** 2)).verdict == "refuted"


@pytest.mark.parametrize(
    ("attempt", "error", "advice"),
    [
        (lambda: x[0], IllFormed, "no member 0"),
        (lambda: A[1:2, :], Unsupported, "use `block`"),
        (lambda: Sum(x[i], (i, 1, N)), TypeError, "without limits"),
        (lambda: 0 < a < 1, TypeError, "two claims"),
        (lambda: (w.T * w / d).subs(d, 3), Unsupported, "d is a side of w"),
        (lambda: dv.random_variable("y", Normal(x[i], 1), over=N), ValueError, "over=i"),
        (lambda: dv.to_numpy(A * w)([[1]], [1]), TypeError, "by name: A, w"),
        (lambda: Derivation("t").chain(a == b), TypeError, "`Eq` makes a claim"),
        (lambda: Derivation("t").chain(a).eq(a + 0, b), TypeError, "is a string"),
        (lambda: Derivation("t").say(a), TypeError, "is a string"),
        (lambda: Derivation("t").use(Eq(a, a)), TypeError, "is not a result"),
        (lambda: Derivation("t").solve(Eq(b, 1), a, "c"), ValueError, "does not mention `a`"),
        (lambda: Derivation("t").solve(Eq(dv.exp(a) + a, b), a, "c"), Unsupported, "state a solution"),
    ],
)
def test_a_mistake_is_explained(attempt, error, advice):
    with pytest.raises(error, match=advice):
        attempt()


def test_the_log_likelihood_of_a_long_sample_does_not_underflow():
    likelihood = dv.exp(-b) * dv.Product(Normal(a, 1).pdf(x[i]), i)
    found = dv.to_numpy(dv.log(likelihood))(x=[50.0] * 1000, a=0, b=800)
    assert found == pytest.approx(-800 - 1000 * (1250 + math.log(2 * math.pi) / 2))
