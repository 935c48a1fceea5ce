import numpy as np
import pytest
import sympy
from scipy import special

from derivations import (
    Eq,
    IllFormed,
    Integral,
    Normal,
    Sum,
    cases,
    check_claim,
    diag,
    eigenvalue,
    entries,
    entrywise,
    exp,
    function,
    function_is,
    grad,
    index,
    indicator,
    integers,
    kl,
    limit,
    logsumexp,
    matrix,
    relu,
    scalar,
    sigmoid,
    sizes,
    softmax,
    to_numpy,
    to_sympy,
    vector,
)

m, n = sizes("m n")
i, j = index("i", m), index("j", n)
a, u, v, A, S = scalar("a"), vector("u", n), vector("v", n), matrix("A", m, n), matrix("S", n, n, "symmetric")
VALUES = {"a": -0.5, "u": np.array([1.0, -2, 3]), "v": np.array([2.0, 4, -1]), "A": np.arange(6.0).reshape(2, 3) ** 2}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (sigmoid(A), special.expit(VALUES["A"])),
        (relu(u), [1, 0, 3]),
        (softmax(u), special.softmax(VALUES["u"])),
        (softmax(A), special.softmax(VALUES["A"], axis=1)),
        (logsumexp(u), special.logsumexp(VALUES["u"])),
        (entrywise(lambda x, y: a * x / y, u, v), -0.5 * VALUES["u"] / VALUES["v"]),
        (entries(A[i, j] * u[j], i, j), VALUES["A"] * VALUES["u"]),
        (Sum(indicator(u[j] > 0, v[j] > 0), j), 1),
        (cases((u, a > 0), (v, a > -1), otherwise=0), VALUES["v"]),
        (kl(Normal(a, 1), Normal(0, 1)), 1 / 8),
        (Sum(Integral(exp(-a * j), a, 0), j) + 0 * u[1], 11 / 6),
        (eigenvalue(A.T * A, 2), np.linalg.svd(VALUES["A"])[1][1] ** 2),
    ],
)
def test_numpy_agrees_with_scipy(expression, expected):
    np.testing.assert_allclose(to_numpy(expression)(**VALUES), expected)


def test_a_sequence_without_end_is_an_array_of_its_first_members():
    x, T = scalar("x", over=integers(0)), sizes("T")
    t = index("t", integers(0, T))
    assert to_numpy(Sum(x[t], t))(x=[5, 6, 7, 8], T=2) == 18
    with pytest.raises(ValueError, match="leaves the range"):
        to_numpy(Sum(x[t], t))(x=[5, 6], T=2)


def test_the_jacobian_of_softmax_and_its_wrong_twin():
    p = softmax(u)
    assert check_claim(Eq(grad(p, u), diag(p) - p * p.T))
    assert check_claim(Eq(grad(p, u), diag(p) + p * p.T)).verdict == "refuted"


def test_an_entrywise_function_captures_no_index():
    row = index("i", n)
    assert check_claim(Eq(entrywise(lambda x: x * v[row], u), v[row] * u))
    assert check_claim(Eq(grad(Sum(exp(u[j]), j), u), entrywise(exp, u)))


def test_stock_sympy_goes_in_and_comes_out():
    x = sympy.Symbol("x", real=True)
    bent = sympy.Piecewise((x**2, (x > 0) & (x < 1)), (sympy.Max(x, 2), True))
    assert [to_numpy(bent)(x=each) for each in (0.5, 1, 3)] == [0.25, 2, 3]
    assert to_sympy(bent).subs(x, 3) == 3
    assert to_sympy(limit((exp(a) - 1) / a, a, 0)).doit() == 1


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: entries(u, j), IllFormed),
        (lambda: entrywise(exp, u, A), IllFormed),
        (lambda: logsumexp(A), IllFormed),
        (lambda: cases((u, a > 0), otherwise=A), IllFormed),
        (lambda: function_is(function("f", u), "smooth"), TypeError),
        (lambda: function_is(function("f", u), "nice"), ValueError),
        (lambda: limit(a, a, 0, "left"), ValueError),
    ],
)
def test_what_has_no_meaning_is_refused(call, error):
    with pytest.raises(error):
        call()
