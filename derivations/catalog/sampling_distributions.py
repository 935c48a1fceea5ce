from derivations import (
    Derivation,
    E,
    Normal,
    Sum,
    Var,
    distributed,
    identity,
    independent,
    index,
    law,
    matrix,
    norm,
    random_variable,
    scalar,
    sizes,
    sqrt,
    vector,
)

D = Derivation("Sampling distributions", name="sampling-distributions")
N, d = sizes("N d")
i = index("i", N)
mu, sigma = scalar("mu"), scalar("sigma", positive=True)
x = random_variable("x", Normal(mu, sigma**2), over=N)

D.section("The mean and the variance of a Gaussian sample")
D.assume(N >= 2)
xbar = D.define("xbar", Sum(x[i], i) / N, reason="the sample mean")
v = D.define("v", Sum((x[i] - xbar) ** 2, i) / (N - 1), reason="the sample variance")
D.claim(distributed(xbar, Normal(mu, sigma**2 / N)), "a sum of independent Gaussians").result(
    "mean", "The law of the sample mean"
)
D.say("The squares about the true mean are $N$ independent ones. Estimating the mean takes one of them away.")
D.chain(Sum((x[i] - mu) ** 2, i)).eq((N - 1) * v + N * (xbar - mu) ** 2, "the deviations sum to zero")
c = D.claim(distributed((N - 1) * v / sigma**2, law("chi-square", N - 1)), "a projection of rank $N - 1$")
c.result("variance", "The law of the sample variance")
c = D.claim(independent(xbar, v), "each deviation is uncorrelated with the mean")
c.result("independent", "The sample mean and variance are independent")
c = D.claim(
    distributed((xbar - mu) / sqrt(v / N), law("t", N - 1)), "a Gaussian over the root of an independent mean square"
)
c.result("t", "The law of the t statistic")

D.section("Least squares")
D.say("The design $X$ is given, and has independent columns. The noise may have any law with these two moments.")
X, beta = matrix("X", N, d), vector("beta", d)
noise = random_variable("epsilon", mean=0, covariance=sigma**2 * identity(N))
y = D.define("y", X * beta + noise, reason="the responses")
estimate = D.define("betahat", (X.T * X).I * X.T * y, reason="the least-squares estimator")
D.chain(estimate).eq(beta + (X.T * X).I * X.T * noise, "insert the model")
c = (
    D.chain(E(estimate))
    .eq(beta + (X.T * X).I * X.T * E(noise), "expectation is linear")
    .eq(beta, "the noise has mean zero")
)
c.result("unbiased", "Least squares is unbiased")
c = D.chain(Var(estimate)).eq((X.T * X).I * X.T * Var(noise) * X * (X.T * X).I, "the variance of a linear map")
c.eq(sigma**2 * (X.T * X).I, "insert the noise's").result("covariance", "The covariance of the estimator")
c = D.chain(E(norm(y - X * estimate) ** 2)).eq(sigma**2 * (N - d), "the trace of a projection is its rank")
c.result("residuals", "The mean of the squared residuals")
