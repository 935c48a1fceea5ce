import pytest
import sympy as sp

from derivations import Eq, Unsupported, check_claim, matrix, sizes

n, m, i, j, t = sp.symbols("n m i j t")
A, B, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("v", n, 1)
x = sp.IndexedBase("x")
p = sp.Symbol("p", positive=True)
mean = sp.Sum(x[j], (j, 1, n)) / n


@pytest.mark.parametrize(
    ("lhs", "right", "wrong"),
    [
        (sp.Trace(A * B), sp.Trace(B * A), sp.Trace(A) * sp.Trace(B)),
        (sp.Determinant(A * B), sp.Determinant(A) * sp.Determinant(B), sp.Determinant(A + B)),
        (sp.Sum(A[i, i], (i, 0, n - 1)), sp.Trace(A), n * A[0, 0]),
        (sp.Sum(x[i] - mean, (i, 1, n)), 0, mean),
        (sp.Derivative(sp.Sum((x[i] - t) ** 2, (i, 1, n)), t), 2 * n * (t - mean), 2 * (t - mean)),
        (sp.sqrt(p**2 + 2 * p + 1) ** 2, (p + 1) ** 2, p**2 + 1),
        (sp.Abs(t) * p, sp.sqrt(t**2) * p, t * p),
        ((v.T * A * v)[0, 0], sp.Trace(A * v * v.T), sp.Trace(A)),
    ],
)
def test_stock_expressions_are_checked(lhs, right, wrong):
    assert check_claim(Eq(lhs, right)).verdict == "proved"
    assert check_claim(Eq(lhs, wrong)).verdict == "refuted"


def test_stock_relations_and_givens():
    assert check_claim(sp.Eq(A.T * B, A * B), sp.Q.symmetric(A)).verdict == "proved"
    assert check_claim(sp.Eq(A.T * B, A * B)).verdict == "refuted"
    assert check_claim(sp.log(p) <= p - 1).verdict == "proved"


def test_shapes_that_sympy_lets_through_are_ill_formed():
    assert check_claim(Eq(A, sp.MatrixSymbol("R", m, n))).verdict == "ill-formed"


def test_a_family_used_beyond_one_range_is_not_cut_short():
    claim = Eq(sp.Sum(x[i], (i, 1, n)) + x[n + 1], sp.Sum(x[i], (i, 1, n + 1)))
    assert not check_claim(claim).verdict.is_wrong


def test_stock_and_own_expressions_mix():
    C = matrix("C", sizes("n"), sizes("n"), "symmetric")
    assert check_claim(Eq((A * C).T, C * A.T)).verdict == "proved"


@pytest.mark.parametrize(
    "stock", [sp.Symbol("k", even=True, positive=True), sp.Symbol("z", imaginary=True), sp.erf(t), sp.I]
)
def test_what_has_no_counterpart_is_refused(stock):
    with pytest.raises(Unsupported, match="no counterpart"):
        Eq(stock, 0)


def test_a_claim_that_sympy_has_already_evaluated_is_refused():
    with pytest.raises(TypeError, match="already been evaluated"):
        check_claim(sp.Eq(t, t))
