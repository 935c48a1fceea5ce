"""A third opinion: stock SymPy derives each result from its model, at small explicit sizes, with no code of ours."""

import sympy as sp
from sympy import stats

from derivations import to_sympy
from derivations.catalog import derive


def ours(script, result, **sizes):
    return to_sympy(derive(script)[result], **sizes)


def vector(name, size):
    return sp.Matrix(sp.symbols(f"{name}_1:{size + 1}", real=True))


def matrix(name, rows, columns):
    return sp.Matrix(rows, columns, lambda r, c: sp.Symbol(f"{name}_{r + 1}_{c + 1}", real=True))


def symmetric(name, size):
    free = matrix(name, size, size)
    return sp.Matrix(size, size, lambda r, c: free[min(r, c), max(r, c)])


def agree(found, expected):
    return all(sp.cancel(sp.together(entry)) == 0 for entry in sp.Matrix([found - expected]))


mu, sigma = sp.Symbol("mu", real=True), sp.Symbol("sigma", positive=True)


def test_gaussian_mle():
    density = stats.density(stats.Normal("x", mu, sigma))
    likelihood = sp.expand_log(sum(sp.log(density(point)) for point in vector("x", 3)))
    (mean,) = sp.solve(likelihood.diff(mu), mu)
    (variance,) = sp.solve(sp.expand(likelihood.diff(sigma) * sigma**3).subs(mu, mean), sigma**2)
    assert agree(sp.expand_log(ours("gaussian-mle", "log-likelihood", N=3)), likelihood)
    assert agree(ours("gaussian-mle", "mean", N=3), mean)
    assert agree(ours("gaussian-mle", "variance", N=3), variance)
    assert not agree(ours("gaussian-mle", "variance", N=3), variance * 3 / 2)


def test_variance_bias():
    def sample_variance(sample):
        return sp.expand(sum((each - sum(sample) / 3) ** 2 for each in sample) / 3)

    gaussian = sample_variance([stats.Normal(f"x{n}", mu, sigma) for n in range(3)])
    skewed = sample_variance([stats.Exponential(f"y{n}", 1 / sigma) for n in range(3)])
    assert agree(ours("variance-bias", "bias", N=3), stats.E(gaussian))
    assert agree(ours("variance-bias", "bias", N=3), stats.E(skewed))
    assert agree(ours("variance-bias", "variance", N=3), stats.E(sp.expand(gaussian**2)) - stats.E(gaussian) ** 2)


def test_eigen_expansion():
    t = sp.Symbol("t")
    eigenvalues = sp.diag(*sp.symbols("lambda_1:3", positive=True))
    rotation = sp.Matrix([[1 - t**2, -2 * t], [2 * t, 1 - t**2]]) / (1 + t**2)
    for U in (rotation, rotation * sp.diag(1, -1)):
        Sigma, away = U * eigenvalues * U.T, vector("x", 2) - vector("mu", 2)
        inverse, entries = Sigma.inv(method="ADJ"), dict(zip(matrix("U", 2, 2), U, strict=True))
        assert agree(ours("eigen-expansion", "inverse", d=2).xreplace(entries), inverse)
        assert agree(ours("eigen-expansion", "mahalanobis", d=2).xreplace(entries), away.dot(inverse * away))
        assert agree(ours("eigen-expansion", "determinant", d=2), Sigma.det())


def test_schur_complement():
    """The conditional is read off the joint exponent. The covariance is in numbers: in symbols this takes minutes."""
    cross = matrix("Sigma_ab", 2, 3)
    Sigma = sp.BlockMatrix([[symmetric("Sigma_aa", 2), cross], [cross.T, symmetric("Sigma_bb", 3)]]).as_explicit()
    root = sp.Matrix(5, 5, lambda r, c: (r + 1) ** 2 - 3 * c if c <= r else 0)
    numbers = dict(zip(Sigma, root * root.T, strict=True))
    Sigma, x_b = root * root.T, vector("x_b", 3)
    away = sp.Matrix.vstack(vector("x_a", 2) - vector("mu_a", 2), x_b - vector("mu_b", 3))
    energy = away.dot(Sigma.inv() * away) / 2
    mode = x_b.xreplace(sp.solve(energy.diff(x_b), list(x_b)))
    assert agree(ours("schur-complement", "mean", m=2, n=3).xreplace(numbers), mode)
    assert agree(ours("schur-complement", "covariance", m=2, n=3).xreplace(numbers), sp.hessian(energy, x_b).inv())
    assert agree(ours("schur-complement", "inverse", m=2, n=3).xreplace(numbers), Sigma.inv())
    assert agree(ours("schur-complement", "determinant", m=2, n=3).xreplace(numbers), Sigma.det())


def test_log_partition():
    theta, features = vector("theta", 2), matrix("phi", 3, 2)
    weights = (features * theta).applyfunc(sp.exp)
    log_Z = sp.log(sum(weights))
    named = dict(zip(weights, sp.symbols("w_1:4"), strict=True))
    assert agree(ours("log-partition", "gradient", d=2, Ycal=3).subs(named), log_Z.diff(theta).subs(named))
    assert agree(ours("log-partition", "hessian", d=2, Ycal=3).subs(named), sp.hessian(log_Z, theta).subs(named))
