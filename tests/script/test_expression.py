import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import derivations
from derivations import (
    E,
    Eq,
    IllFormed,
    Normal,
    Sum,
    Unsupported,
    block,
    exp,
    index,
    log,
    matrix,
    random_variable,
    scalar,
    sizes,
    vector,
)

N, d = sizes("N d")
i = index("i", N)
a, b = scalar("a"), scalar("b")
A, B, v = matrix("A", d, d), matrix("B", d, d), vector("v", d)
x = scalar("x", over=N)


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        (a / a, r"\frac{a}{a}"),
        (b + a - b, "b + a - b"),
        ((A * B).I, "(A B)^{-1}"),
        (A @ A.I + B, "A A^{-1} + B"),
        (exp(log(a)), r"\exp(\log a)"),
        (-a * b / 2, r"-\frac{a b}{2}"),
        (Sum(x[i], i) / N, r"\frac{1}{N} \sum_{i=1}^{N} x_i"),
        (Fraction(1, 3) * a, r"\frac{1}{3} a"),
        (A[1, 2], "A_{1, 2}"),
        (scalar("muhat") + scalar("Sigma_ab"), r"\hat{\mu} + \Sigma_{ab}"),
    ],
)
def test_an_expression_stays_as_written(expression, printed):
    assert isinstance(expression, sympy.Expr)
    assert sympy.latex(expression) == printed
    assert printed in expression._repr_latex_()


def test_a_plain_zero_takes_the_shape_that_fits():
    assert block([A, 0], [0, 1]).shape[0].term == (d + 1).term
    assert derivations.check_claim(Eq(A - A, 0)).verdict == "proved"


def test_floats_are_refused():
    with pytest.raises(TypeError, match="float"):
        1 / 3 * a


def test_a_claim_has_no_truth_value():
    with pytest.raises(TypeError, match="until it is checked"):
        bool(a < b)


def test_two_symbols_of_one_name_do_not_mix():
    with pytest.raises(ValueError, match="both called `a`"):
        a + scalar("a", positive=True)
    assert a + scalar("a") == a + a


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda: a + x, IllFormed, "without its index"),
        (lambda: v[0], IllFormed, "counted from 1"),
        (lambda: Sum(a, N), TypeError, "not an index"),
        (lambda: Sum(a), TypeError, "needs an index"),
        (lambda: a + "b", TypeError, "not an expression"),
        (lambda: matrix("C", d, d, "positive"), ValueError, "none of the properties"),
        (lambda: matrix("C", d, N, "symmetric"), IllFormed, "must be square"),
        (lambda: scalar(""), ValueError, "needs a name"),
        (lambda: A.subs(A, v), IllFormed, "cannot be exchanged"),
        (lambda: Normal(v, a), IllFormed, "covariance"),
    ],
)
def test_misuse_names_its_cause(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse()


def test_substitution_sees_through_a_definition():
    square = derivations.Derivation("t").define("s", a**2)
    assert (square + a).subs(a, b) == b**2 + b
    assert (a - b).subs({a: b, b: a}) == b - a


def test_a_moment_is_not_substituted_behind_its_back():
    z = random_variable("z", Normal(a, 1))
    with pytest.raises(Unsupported, match="compute it before"):
        E(z).subs(a, b)
    assert E(z).doit().subs(a, b) == b


def test_stock_functions_do_not_skip_an_expression():
    t = sympy.Symbol("t")
    assert derivations.check_claim(Eq(sympy.exp(a * t).diff(t), a * exp(a * t))).verdict == "proved"
    assert sympy.exp(a * t).subs(t, 2) == sympy.exp(a * 2)


def test_an_expression_survives_pickling():
    assert pickle.loads(pickle.dumps(Sum(x[i], i) / N)) == Sum(x[i], i) / N


def test_the_package_imports_lazily_and_exports_what_it_lists():
    code = "import sys, derivations, derivations.catalog; print('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
    assert sorted(derivations.__all__) == sorted(" ".join(derivations._HOMES.values()).split())
    assert all(getattr(derivations, name).__name__ == name for name in derivations.__all__)
    assert not hasattr(derivations, "simplify")
