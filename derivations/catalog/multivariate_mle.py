from sympy import pi

from derivations import (
    Derivation,
    E,
    Eq,
    Normal,
    Product,
    Sum,
    Var,
    argmax,
    det,
    grad,
    index,
    log,
    matrix,
    random_variable,
    sizes,
    vector,
)

D = Derivation("Maximum likelihood for a multivariate Gaussian", name="multivariate-mle")
N, d = sizes("N d")
i = index("i", N)
x, mu, Sigma = vector("x", d, over=N), vector("mu", d), matrix("Sigma", d, d, "positive definite")

D.say("The observations are independent vectors from one Gaussian, whose mean and covariance are unknown.")
D.let(x, mu, Sigma)
density = Normal(mu, Sigma).pdf(x[i])
ell = D.define("ell", log(Product(density, i)), mu, Sigma, reason="the log-likelihood")
c = D.chain(ell(mu, Sigma)).eq(Sum(log(density), i), "the logarithm of a product")
distance = (x[i] - mu).T * Sigma.I * (x[i] - mu)
c.eq(-N * d / 2 * log(2 * pi) - N / 2 * log(det(Sigma)) - Sum(distance, i) / 2, "write out the density")
c.result("log-likelihood", "The log-likelihood")

D.section("The mean")
by_mu = D.chain(grad(ell(mu, Sigma), mu)).compute("differentiate")
mu_hat = D.solve(Eq(by_mu.rhs, 0), mu, "muhat")
D.say("For every covariance, no other mean is more likely.")
c = D.chain(ell(mu_hat, Sigma) - ell(mu, Sigma))
c.eq(N / 2 * (mu_hat - mu).T * Sigma.I * (mu_hat - mu), "split at the mean")
c.ge(0, "the precision is positive definite")
c = D.chain(argmax(ell(mu, Sigma), mu)).eq(mu_hat, "only that mean closes the gap").unfold(mu_hat)
c.result("mean", "The maximum-likelihood mean")

D.section("The covariance")
by_Sigma = D.chain(grad(ell(mu, Sigma), Sigma)).compute("differentiate")
by_Sigma.eq(Sigma.I * (Sum((x[i] - mu) * (x[i] - mu).T, i) - N * Sigma) * Sigma.I / 2, "factor")
Sigma_hat = D.solve(Eq(by_Sigma.rhs.subs(mu, mu_hat), 0), Sigma, "Sigmahat")
c = D.chain(Sigma_hat).eq(Sum((x[i] - mu_hat) * (x[i] - mu_hat).T, i) / N, "collect the outer products")
c.result("covariance", "The maximum-likelihood covariance")
D.say("It is the maximum if it is positive definite, which takes more observations than dimensions.")
D.claim(Eq(argmax(ell(mu_hat, Sigma), Sigma), Sigma_hat), r"$\log t \le t - 1$ for each eigenvalue")

D.section("The bias")
D.say("Now let the sample be random, from any law with this mean and covariance.")
y = random_variable("y", mean=mu, covariance=Sigma, over=N)
ybar = D.define("ybar", Sum(y[i], i) / N)
D.chain(E(ybar)).compute("expectation is linear").result("mean-unbiased", "The mean is unbiased")
c = D.chain(E(Sum((y[i] - ybar) * (y[i] - ybar).T, i) / N))
c.eq(Sum(Var(y[i]), i) / N - Var(ybar), "measure from the true mean").compute("insert the covariances")
c.eq((N - 1) / N * Sigma, "factor").result("bias", "The covariance is too small on average")
