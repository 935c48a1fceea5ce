import pytest
import sympy as sp

from derivations import Derivation, Eq, Unsupported, WrongStep, check_claim, matrix, scalar, sizes, to_numpy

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
    "stock", [sp.Symbol("k", even=True, positive=True), sp.Symbol("z", imaginary=True), sp.zeta(t), sp.I]
)
def test_what_has_no_counterpart_is_refused(stock):
    with pytest.raises(Unsupported, match="no counterpart"):
        Eq(stock, 0)


def test_a_claim_that_sympy_has_already_evaluated_is_refused():
    with pytest.raises(TypeError, match="already been evaluated"):
        check_claim(sp.Eq(t, t))


def test_a_symbol_that_is_whole_in_one_line_is_whole_in_the_next():
    D = Derivation("t")
    D.assume(n >= 2)
    chain = D.chain(sp.Sum(j, (j, 1, n))).eq(n * (n + 1) / 2).ge(3)
    assert chain.result("r").verdict == "proved"
    assert D.chain(sp.Sum(1, (j, 1, n)) ** 2).eq(n**2).ge(2 * n).result("s").verdict == "proved"
    with pytest.raises(WrongStep):
        D.chain(sp.Sum(j, (j, 1, n))).ge(4)


def test_a_family_may_run_over_other_ranges_in_a_hypothesis_and_in_each_line():
    D, z = Derivation("t"), sp.IndexedBase("z", positive=True)
    D.assume(sp.Eq(sp.Sum(x[j], (j, 1, n)), 0))
    assert D.chain(x[n]).eq(-sp.Sum(x[j], (j, 1, n - 1))).result("last").verdict == "proved"
    split = D.chain(sp.Sum(z[j], (j, 1, n))).eq(z[n] + sp.Sum(z[j], (j, 1, n - 1))).gt(0)
    assert split.result("split").verdict == "proved"


def test_a_solution_does_not_mention_its_unknown():
    found = Derivation("t").solve(sp.Eq(sp.Sum(x[j] - t, (j, 1, n)), 0), t, "c")
    assert to_numpy(found)(x=[1, 2, 6]) == pytest.approx(3)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (sp.Max(t, 0) - sp.Min(t, 0), abs(t)),
        (sp.cosh(t) ** 2 - sp.sinh(t) ** 2, 1),
        (sp.tan(t) * sp.cos(t), sp.sin(t)),
        (sp.beta(p, 2, evaluate=False), 1 / (p * (p + 1))),
        (sp.Derivative(sp.loggamma(p), p), sp.digamma(p)),
        (sp.OneMatrix(1, n) * sp.OneMatrix(n, 1), n),
        (sp.Determinant(sp.Matrix([[t, 1], [1, t]])), t**2 - 1),
    ],
)
def test_functions_that_have_no_term_of_their_own(lhs, rhs):
    assert check_claim(Eq(lhs, rhs))
    assert check_claim(Eq(lhs, rhs + 1)).verdict == "refuted"


def test_a_sign_may_be_given_as_a_predicate():
    assert check_claim(Eq(abs(t), t), sp.Q.positive(t))
    assert not check_claim(Eq(abs(t), t))


@pytest.mark.parametrize("name", "exp log sin cos tan sinh cosh tanh gamma loggamma digamma sqrt Abs".split())
def test_a_stock_function_takes_our_expressions(name):
    function, s = getattr(sp, name), scalar("s", positive=True)
    assert to_numpy(function(s / 2 + 1))(s=3) == pytest.approx(float(function(sp.Rational(5, 2))))


def test_stock_calculus_refuses_what_it_would_take_for_a_constant():
    a, b = scalar("a b")
    for attempt in (
        lambda: sp.sin(a * b).diff(a),
        lambda: sp.integrate(a**2, (a, 0, 1)),
        lambda: sp.integrate(a * t, t),
    ):
        with pytest.raises(TypeError, match="SymPy's own calculus"):
            attempt()
