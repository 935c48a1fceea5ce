"""Stock SymPy's derivations of the scripts on estimators and learning: entry by entry."""

import sympy as sp

from tests.catalog.gaussian_models import SKEWED, covariance_of, drawn, energy, law_from, log_density, mean_of, unknowns


def soft_rows(scores):
    weights = scores.applyfunc(sp.exp)
    return sp.Matrix.vstack(*(weights[row, :] / sum(weights[row, :]) for row in range(scores.rows)))


def slopes(loss, **points):
    """The gradient of `loss` by each matrix, at these values."""
    for name, point in points.items():
        free = unknowns(name, *point.shape)
        value = loss(**points | {name: free})
        yield free.applyfunc(value.diff).xreplace(dict(zip(free, point, strict=True)))


def backpropagation(at):
    at.fix(N=2, d=3, m=2, M=4)
    G, g, z = at.matrix("G", 2, 2), at.matrix("g", 3), at.matrix("z", 3)

    def dense(X, W, b):
        return (G.T * (X * W + sp.ones(2, 1) * b.T)).trace()

    def normalised(x):
        centred = x - sp.ones(3, 1) * sum(x) / 3
        return g.dot(centred) / sp.sqrt(centred.dot(centred) / 3 + at.scalar("epsilon"))

    def attention(Q, K, V):
        return (G.T * soft_rows(Q * K.T / sp.sqrt(3)) * V).trace()

    found = slopes(dense, X=at.matrix("X", 2, 3), W=at.matrix("W", 3, 2), b=at.matrix("b", 2))
    yield from zip(("dense-input", "dense-weights", "dense-bias"), found, strict=True)
    yield "activation", *slopes(lambda z: g.dot(z.applyfunc(lambda each: 1 / (1 + sp.exp(-each)))), z=z)
    yield "softmax", sp.Matrix.hstack(*(next(slopes(lambda z, k=k: soft_rows(z.T)[k], z=z)) for k in range(3))).T
    y = sp.Matrix(list(at.mass("y", 3).values()))
    yield "cross-entropy", *slopes(lambda z: -y.dot(soft_rows(z.T).applyfunc(sp.log)), z=z)
    yield "layer-norm", *slopes(normalised, x=at.matrix("x", 3))
    found = slopes(attention, Q=at.matrix("Q", 2, 3), K=at.matrix("K", 4, 3), V=at.matrix("V", 4, 2))
    yield from zip(("attention-queries", "attention-keys", "attention-values"), found, strict=True)


def sampling_distributions(at):
    at.fix(N=4, d=2)
    mu, sigma, noise = at.scalar("mu"), at.scalar("sigma"), unknowns("e", 4)
    average = sp.Matrix([mu + sigma * sum(noise) / 4])
    yield "mean", (mean_of(average, noise), covariance_of(average, average, noise))
    # A chi-square law has its degrees of freedom as its mean.
    freedom = mean_of(sum((each - sum(noise) / 4) ** 2 for each in noise), noise)
    yield from {"variance": freedom, "t": freedom}.items()
    X, guess = at.matrix("X", 4, 2), unknowns("b", 2)
    errors = X * at.matrix("beta", 2) + sigma * noise - X * guess
    best = sp.solve(errors.dot(errors).diff(guess), list(guess))
    estimate = guess.xreplace(best)
    yield "unbiased", mean_of(estimate, noise, SKEWED)
    yield "covariance", covariance_of(estimate, estimate, noise)
    yield "residuals", mean_of(errors.dot(errors).xreplace(best), noise, SKEWED)


def evidence_bound(at):
    at.fix(d=2)
    a, b, A, B = at.matrix("a", 2), at.matrix("b", 2), at.definite("A", 2), at.definite("B", 2)
    point, noise = drawn("w", a, A)
    yield "gaussian", mean_of(sp.expand(log_density(point, a, A) - log_density(point, b, B)), noise)


def policy_gradient(at):
    at.fix(n=2, h=3)
    M, rho, gamma, free = at.matrix("M", 2, 2), at.matrix("rho", 2), at.scalar("gamma"), unknowns("v", 2)
    values = [sp.zeros(2, 1)]
    for _ in range(4):
        values.append(sum((gamma**k * M**k * rho for k in range(len(values))), sp.zeros(2, 1)))
    endless = free.xreplace(sp.solve(free - rho - gamma * M * free, list(free)))
    yield from {"bellman": values[4], "fixed-point": endless, "tail": endless - values[3]}.items()


def diffusion(at):
    at.fix(d=2, T=4, t=3)
    betas = [at.scalar(f"beta_{time}", sp.Rational(time, 7)) for time in (1, 2, 3, 4)]
    start, state, clean = at.matrix("x_0", 2), at.matrix("v", 2), unknowns("c", 2)
    noise, chain = unknowns("n", 2, 3), [clean]
    for time in range(3):
        chain.append(sp.sqrt(1 - betas[time]) * chain[-1] + sp.sqrt(betas[time]) * noise[:, time])
    before, now = ((mean_of(each, noise), covariance_of(each, each, noise)) for each in chain[2:])
    u = unknowns("u", 2)
    mean, spread = law_from(energy(u, *before) + energy(state, sp.sqrt(1 - betas[2]) * u, betas[2] * sp.eye(2)), u)

    def given(value, point):
        return value.xreplace(dict(zip(clean, point, strict=True)))

    def mean_for(e):
        return mean.xreplace(sp.solve(now[0] + sp.sqrt(now[1][0, 0]) * e - at.put("z", state), list(clean)))

    yield "marginal", (given(now[0], start), now[1])
    yield "posterior", (given(mean, start), spread)
    yield "mean", (true := mean_for(at.matrix("e", 2)))
    yield "loss", energy(true, mean_for(at.matrix("ehat", 2)), spread)
