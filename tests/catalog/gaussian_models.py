"""Stock SymPy's derivations of the Gaussian scripts. Each yields the names of results with their values."""

from functools import cache
from math import prod

import sympy as sp
from sympy import stats

from tests.catalog.instance import span

STANDARD, SKEWED = stats.Normal("e", 0, 1), stats.Exponential("e", 1) - 1


def unknowns(name, rows, columns=1):
    return sp.Matrix(sp.MatrixSymbol(name, rows, columns)).applyfunc(lambda entry: sp.Symbol(str(entry), real=True))


@cache
def moment(law, order):
    return stats.E(law**order)


def mean_of(value, noise, law=STANDARD):
    """Of a matrix of polynomials in independent draws from one law."""

    def mean(entry):
        return sum(c * prod(moment(law, k) for k in powers) for powers, c in sp.Poly(entry, *noise).terms())

    return sp.Matrix([value]).applyfunc(mean)


def covariance_of(left, right, noise):
    return mean_of(left * right.T, noise) - mean_of(left, noise) * mean_of(right, noise).T


def drawn(name, mean, covariance):
    """A Gaussian vector as a function of standard noise."""
    noise = unknowns(name, mean.rows)
    lower, diagonal = covariance.LDLdecomposition()
    return mean + lower * diagonal.applyfunc(sp.sqrt) * noise, list(noise)


def density(point, mean, variance):
    return stats.density(stats.Normal("x", mean, sp.sqrt(variance)))(point)


def energy(point, mean, covariance):
    return (point - mean).dot(covariance.inv() * (point - mean)) / 2


def log_density(point, mean, covariance):
    return -energy(point, mean, covariance) - sp.log((2 * sp.pi * covariance).det()) / 2


def law_from(exponent, x):
    """The mean and covariance of the Gaussian whose density is proportional to exp(-exponent)."""
    return x.xreplace(sp.solve(sp.expand(exponent).diff(x), list(x))), sp.hessian(exponent, x).inv()


def gaussian_mle(at):
    at.fix(N=3)
    mu, sigma, data = sp.Symbol("mu", real=True), sp.Symbol("sigma", positive=True), at.matrix("x", 3)
    at.scalar("mu"), at.scalar("sigma")
    likelihood = sp.expand_log(sum(sp.log(density(point, mu, sigma**2)) for point in data))
    (mean,) = sp.solve(likelihood.diff(mu), mu)
    (deviation,) = sp.solve(likelihood.diff(sigma).subs(mu, mean), sigma)
    yield from {"log-likelihood": likelihood, "mean": mean, "variance": deviation**2}.items()


def variance_bias(at):
    at.fix(N=3)
    noise = unknowns("e", 3)
    sample = [at.scalar("mu", 2) + at.scalar("sigma", sp.Rational(5, 3)) * each for each in noise]
    mean = sum(sample) / 3
    squares = sum((each - mean) ** 2 for each in sample)
    for law in (STANDARD, SKEWED):
        yield "mean", mean_of(mean, noise, law)
        yield "mean-variance", mean_of(mean**2, noise, law) - mean_of(mean, noise, law) ** 2
        yield "bias", mean_of(squares / 3, noise, law)
        yield "bessel", mean_of(squares / 2, noise, law)
    yield "variance", mean_of((squares / 3) ** 2, noise) - mean_of(squares / 3, noise) ** 2


def _spectrum(at):
    at.fix(d=3, k=2)
    U = at.orthogonal("U", 3)
    return U, U * sp.diag(*at.table("lambda", 3).values()) * U.T, at.matrix("x", 3), at.matrix("mu", 3)


def eigen_expansion(at):
    U, Sigma, x, mu = _spectrum(at)
    yield "eigenvectors", Sigma * U[:, 1]
    yield from {"inverse": Sigma.inv(), "mahalanobis": 2 * energy(x, mu, Sigma), "determinant": Sigma.det()}.items()


def gaussian_ellipses(at):
    U, Sigma, x, mu = _spectrum(at)
    level, square = at.scalar("beta", sp.Rational(1, 1000)), sp.Symbol("square")
    along = log_density(mu, mu, Sigma) - square * energy(mu + U[:, 1], mu, Sigma)
    (square,) = sp.solve(along - sp.log(level), square, simplify=False, check=False)
    yield "density", sp.exp(log_density(x, mu, Sigma))
    yield "semi-axes", square
    yield "vertex", sp.exp(log_density(mu + sp.sqrt(square) * U[:, 1], mu, Sigma))


def _blocks(at):
    at.fix(m=3, n=2)
    Sigma = at.definite("whole", 5)
    at.put("Sigma_aa", Sigma[:3, :3]), at.put("Sigma_ab", Sigma[:3, 3:]), at.put("Sigma_bb", Sigma[3:, 3:])
    return sp.Matrix.vstack(at.matrix("mu_a", 3), at.matrix("mu_b", 2)), Sigma


def schur_complement(at):
    (mu, Sigma), x_b = _blocks(at), unknowns("x_b", 2)
    mean, covariance = law_from(energy(sp.Matrix.vstack(at.matrix("x_a", 3), x_b), mu, Sigma), x_b)
    yield from {"mean": mean, "covariance": covariance, "conditional": (mean, covariance)}.items()
    yield from {"inverse": Sigma.inv(), "determinant": Sigma.det()}.items()


def bayes_map(at):
    at.fix(N=3)
    mu, data = sp.Symbol("mu", real=True), at.matrix("x", 3)
    prior_mean, sigma, tau = at.scalar("mu_0"), at.scalar("sigma"), sp.Symbol("tau", positive=True)
    at.scalar("tau"), at.scalar("mu")
    factors = [density(mu, prior_mean, tau**2), *(density(point, mu, sigma**2) for point in data)]
    score = sp.expand_log(sum(map(sp.log, factors)))
    (mode,), variance = sp.solve(score.diff(mu), mu), -1 / score.diff(mu, 2)
    yield from {"gaussian-map": mode, "gaussian-variance": variance}.items()
    yield "gaussian-flat", mode - sp.limit(mode, tau, sp.oo)
    at.fix(h=4, k=2)
    theta = sp.Symbol("theta", positive=True)
    joint = theta**4 * (1 - theta) ** 2 * stats.density(stats.Beta("t", at.scalar("a", 3), at.scalar("b", 7)))(theta)
    yield "coin-map", sp.solve(sp.cancel(joint.diff(theta) / joint), theta)[0]


def multivariate_mle(at):
    at.fix(N=3, d=2)
    data, mu, Sigma = at.table("x", 3, length=2).values(), at.matrix("mu", 2), at.definite("Sigma", 2)
    yield "log-likelihood", sum(log_density(point, mu, Sigma) for point in data)
    centre, (p, q, r) = unknowns("centre", 2), sp.symbols("p q r")
    mean, _ = law_from(sum(energy(point, centre, Sigma) for point in data), centre)
    precision = sp.Matrix([[p, q], [q, r]])
    likelihood = sum(sp.log(precision.det()) - (point - mean).dot(precision * (point - mean)) for point in data)
    slopes = [sp.numer(sp.together(likelihood.diff(each))) for each in (p, q, r)]
    (best,) = [each for each in sp.solve(slopes, [p, q, r], dict=True) if precision.det().subs(each)]
    yield from {"mean": mean, "covariance": precision.subs(best).inv()}.items()
    sample, noises = zip(*(drawn(f"e{n}", mu, Sigma) for n in span(3)), strict=True)
    average, noise = sum(sample, sp.zeros(2, 1)) / 3, [each for part in noises for each in part]
    yield "mean-unbiased", mean_of(average, noise)
    yield "bias", mean_of(sum(((y - average) * (y - average).T for y in sample), sp.zeros(2)) / 3, noise)


def gaussian_affine(at):
    whole, noise = drawn("e", *_blocks(at))
    yield "marginal", (mean_of(whole[:3, :], noise), covariance_of(whole[:3, :], whole[:3, :], noise))
    at.fix(d=2, m=3, n=4)
    x, noise = drawn("e", at.matrix("mu", 2), at.definite("Sigma", 2))
    y = at.matrix("A", 3, 2) * x + at.matrix("b", 3)
    yield "affine", (mean_of(y, noise), covariance_of(y, y, noise))
    yield "cross-covariance", covariance_of(at.matrix("M", 3, 2) * x, at.matrix("N", 4, 2) * x, noise)


def _observed(mu, Sigma, A, b, noise_covariance, seen):
    """The law of y = A x + b + noise, its covariance with x, and the law of x once y is seen."""
    x, first = drawn("e", mu, Sigma)
    y, second = drawn("f", A * x + b, noise_covariance)
    noise, hidden = first + second, unknowns("hidden", mu.rows)
    posterior = law_from(energy(hidden, mu, Sigma) + energy(seen, A * hidden + b, noise_covariance), hidden)
    return (mean_of(y, noise), covariance_of(y, y, noise)), covariance_of(x, y, noise), posterior


def linear_gaussian(at):
    at.fix(d=3, m=2)
    model = at.matrix("mu", 3), at.definite("Sigma", 3), at.matrix("A", 2, 3), at.matrix("b", 2)
    marginal, cross, (mean, covariance) = _observed(*model, at.definite("L", 2).inv(), at.matrix("y", 2))
    yield from {"marginal": marginal, "cross-covariance": cross, "posterior": (mean, covariance)}.items()
    for form in ("", "precision-"):
        yield from {f"{form}mean": mean, f"{form}covariance": covariance}.items()


def kalman_filter(at):
    at.fix(n=3, k=2)
    state, none = (at.matrix("m", 3), at.definite("P", 3)), sp.zeros(3, 1)
    (mean, covariance), _, _ = _observed(*state, at.matrix("F", 3, 3), none, at.definite("Q", 3), none)
    yield from {"predicted-mean": mean, "predicted-covariance": covariance}.items()
    measured = at.matrix("H", 2, 3), sp.zeros(2, 1), at.definite("R", 2), at.matrix("y", 2)
    _, _, (mean, covariance) = _observed(*state, *measured)
    yield from {"updated-mean": mean, "updated-covariance": covariance, "joseph": covariance}.items()


def probabilistic_pca(at):
    at.fix(N=4, d=3, q=2)
    W, noise, S = at.matrix("W", 3, 2), at.scalar("sigma", sp.Rational(1, 2)) ** 2 * sp.eye(3), at.definite("S", 3)
    marginal, _, posterior = _observed(sp.zeros(2, 1), sp.eye(2), W, at.matrix("mu", 3), noise, at.matrix("x", 3))
    yield from {"marginal": marginal, "posterior": posterior}.items()

    def slope(row, column):
        step = sp.Symbol("step")
        moved = W + step * sp.eye(3)[:, row] * sp.eye(2)[column, :]
        C = sp.expand(moved * moved.T + noise)
        return (-2 * (sp.log(C.det()) + (C.adjugate() * S).trace() / C.det())).diff(step).subs(step, 0)

    yield "gradient", sp.Matrix(3, 2, slope)
    basis, eigenvalues = at.orthogonal("basis", 3), [*at.table("lambda", 2).values(), sp.Rational(1, 9)]
    best = at.put("U", basis[:, :2]) * sp.diag(*(sp.sqrt(each - noise[0]) for each in eigenvalues[:2]))
    yield "stationary", basis * sp.diag(*eigenvalues) * basis.T * sp.expand(best * best.T + noise).inv() * best


def pitfalls(at):
    at.fix(N=3, d=2)
    mu, sigma = at.scalar("mu"), at.scalar("sigma")
    yield "index", sp.log(prod(density(point, mu, sigma**2) for point in at.matrix("x", 3)))
    yield "transpose", sp.Matrix.hstack(at.matrix("u_1", 2), at.matrix("u_2", 2)).T
    yield "density", density(mu, mu, sp.Rational(1, 100))
    z, noise = drawn("e", at.matrix("m", 2), at.definite("Sigma", 2))
    yield "covariance", covariance_of(at.matrix("A", 2, 2) * z, at.matrix("B", 2, 2) * z, noise)
