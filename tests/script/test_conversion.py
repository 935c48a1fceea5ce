import numpy as np
import pytest
import sympy as sp
from scipy import stats

from derivations import (
    E,
    Gamma,
    Normal,
    Product,
    Sum,
    Unsupported,
    Var,
    argmax,
    argmin,
    block,
    columns,
    delta,
    det,
    diag,
    exp,
    finite_set,
    function,
    grad,
    hadamard,
    identity,
    index,
    kronecker,
    log,
    matrix,
    maximum,
    norm,
    ones,
    random_variable,
    scalar,
    sizes,
    to_numpy,
    to_sympy,
    trace,
    vec,
    vector,
)

N, d = sizes("N d")
i, j = index("i j", N)
k, up_to_i = index("k", d), index("l", i)
x, w, v = vector("x", d, over=N), scalar("w", over=N), vector("v", d)
A, S = matrix("A", d, N), matrix("S", d, d, "positive definite")

_random = np.random.default_rng(0)
X, W, V, A_ = (_random.normal(size=shape) for shape in [(3, 2), 3, 2, (2, 3)])
S_ = A_ @ A_.T
VALUES = {"x": X, "w": W, "v": V, "A": A_, "S": S_}

CASES = [
    (Sum(w[i] * x[i] * x[i].T, i) / N, X.T * W @ X / 3),
    (Sum((x[i] - Sum(x[j], j) / N).T * S.I * x[i], i), np.sum((X - X.mean(0)) @ np.linalg.inv(S_) * X)),
    (Sum(Sum(w[up_to_i], up_to_i), i), W.cumsum().sum()),
    (Sum(w[i] * Product(w[j], j, skip=i), i), 3 * W.prod()),
    (Sum(delta(i, j) * A[k, i] * w[j] * v[k], i, j, k), V @ A_ @ W),
    (Sum(A[:, i] * w[i], i), A_ @ W),
    (Sum(v, i), 3 * V),
    (A[1, :], A_[:1]),
    (columns(x[i], i) * diag(w[i], i), X.T * W),
    (block([S, v], [v.T, 0]), np.block([[S_, V[:, None]], [V, 0]])),
    (kronecker(A, S) * vec(A), np.kron(A_, S_) @ A_.T.ravel()),
    (hadamard(diag(S), v + ones(d)), np.diag(S_) * (V + 1)),
    (
        log(det(S)) + trace(S**2 + identity(d)) + norm(A),
        np.log(np.linalg.det(S_)) + np.sum(S_**2) + 2 + np.linalg.norm(A_),
    ),
    (A.T * (v.T * v) * v, A_.T @ V * (V @ V)),
    (Product(Normal(v, S).pdf(x[i]), i), stats.multivariate_normal(V, S_).pdf(X).prod()),
]


@pytest.mark.parametrize(("expression", "expected"), CASES)
def test_numpy(expression, expected):
    found = to_numpy(expression)(**VALUES, N=3)
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(("expression", "expected"), CASES)
def test_explicit_sympy(expression, expected):
    explicit = to_sympy(expression, N=3, d=2)
    entries = {each: each.name.split("_") for each in explicit.free_symbols}
    numbers = {each: VALUES[name][tuple(int(n) - 1 for n in at)] for each, (name, *at) in entries.items()}
    np.testing.assert_allclose(np.array(explicit.xreplace(numbers), float).reshape(np.shape(expected)), expected)


def test_numpy_over_a_finite_set():
    Y = finite_set("Y")
    y, phi = index("y", Y), function("phi", Y, size=d)
    mass = exp(v.T * phi(y)) / Sum(exp(v.T * phi(y)), y)
    weights = np.exp(X @ V) / np.exp(X @ V).sum()
    spread = to_numpy(Var(phi(y), under=mass, over=y))(phi=X, v=V)
    np.testing.assert_allclose(spread, np.cov(X.T, aweights=weights, bias=True))
    assert to_numpy(mass)(phi=X, v=V, y=2) == pytest.approx(weights[2])
    assert to_numpy(maximum(mass, y))(phi=X, v=V) == pytest.approx(weights.max())


def test_numpy_with_functions_laws_and_complex_steps():
    a, f = scalar("a"), function("f", v)
    assert to_numpy(Sum(f(x[i]), i))(x=X, f=np.prod) == pytest.approx(X.prod(1).sum())
    assert to_numpy(Gamma(2, 3).pdf(a))(a=0.5) == pytest.approx(9 * 0.5 * np.exp(-1.5))
    assert to_numpy(exp(a**2))(a=1 + 1e-20j).imag / 1e-20 == pytest.approx(2 * np.e)


def test_numpy_names_what_is_wrong_with_its_arguments():
    compiled = to_numpy(S * v)
    assert compiled.parameters == ("S", "v")
    with pytest.raises(TypeError, match="no value for v"):
        compiled(S=S_)
    with pytest.raises(ValueError, match=r"v has the shape \(3,\)"):
        compiled(S=S_, v=W)
    with pytest.raises(TypeError, match="size N"):
        to_numpy(N * v)(v=V)
    with pytest.raises(ValueError, match="leaves the range"):
        to_numpy(w[i])(w=W, i=0)
    with pytest.raises(Unsupported, match="compute it first"):
        to_numpy(grad(v.T * v, v))


def test_a_maximiser_among_finitely_many_is_found():
    y = index("y", finite_set("Y"))
    f = function("f", y)
    assert to_numpy(argmax(w[i], i))(w=[3, 7, 5]) == 2
    assert to_numpy(argmin(f(y), y))(f=[3, 7, 1]) == 2
    with pytest.raises(Unsupported, match="compute it first"):
        to_numpy(argmin(v.T * v, v))


def test_symbolic_sympy():
    n, size, at = sp.symbols("N d i", positive=True, integer=True)
    stock_S, stock_v = sp.MatrixSymbol("S", size, size), sp.MatrixSymbol("v", size, 1)
    assert to_sympy(S.I * v / trace(S)) == stock_S.I * stock_v / sp.Trace(stock_S)
    assert to_sympy(v.T * v).subs(size, 2).doit() == sum(entry**2 for entry in stock_v.subs(size, 2).as_explicit())
    assert to_sympy(Sum(w[i], i) / N) == sp.Sum(sp.IndexedBase("w", real=True)[at], (at, 1, n)) / n


@pytest.mark.parametrize("expression", [Sum(x[i], i), grad(log(det(S)), S), E(random_variable("z"))])
def test_what_sympy_would_mishandle_is_refused(expression):
    with pytest.raises(Unsupported, match="no faithful form"):
        to_sympy(expression)


def test_an_explicit_derivative_takes_symmetric_entries_as_free():
    assert to_sympy(S, d=2).is_symmetric()
    assert to_sympy(grad(S[1, 2], S), d=2) == sp.Matrix([[0, 1], [0, 0]])
    with pytest.raises(TypeError, match="give a value for `N`"):
        to_sympy(A, d=2)
