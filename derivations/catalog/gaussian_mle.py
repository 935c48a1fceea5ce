from sympy import pi

from derivations import Derivation, Eq, Normal, Product, Sum, argmax, exp, grad, index, log, scalar, sizes, sqrt

D = Derivation("Maximum likelihood for a Gaussian", name="gaussian-mle")
N = sizes("N")
i = index("i", N)
x, mu, sigma = scalar("x", over=N), scalar("mu"), scalar("sigma", positive=True)

D.say("The observations are drawn independently from one Gaussian, so their likelihood is a product of densities.")
D.let(x, mu, sigma)
density = Normal(mu, sigma**2).pdf(x[i])
ell = D.define("ell", log(Product(density, i)), mu, sigma, reason="the log-likelihood")

D.say("The logarithm turns the product into a sum, in which the data appear only through their squared distances.")
c = D.chain(ell(mu, sigma))
c.eq(Sum(log(density), i), "the logarithm of a product")
exponent = (x[i] - mu) ** 2 / (2 * sigma**2)
c.eq(Sum(log(1 / (sqrt(2 * pi) * sigma) * exp(-exponent)), i), "write out the density")
c.eq(Sum(-log(2 * pi) / 2 - log(sigma) - exponent, i), "the logarithm of each factor")
c.eq(-N / 2 * log(2 * pi) - N * log(sigma) - Sum((x[i] - mu) ** 2, i) / (2 * sigma**2), "add up the constant terms")
c.result("log-likelihood", "The log-likelihood")
D.say("The estimate is the point at which the likelihood is greatest.")
c = D.chain(argmax(Product(density, i), mu, sigma)).eq(argmax(ell(mu, sigma), mu, sigma), "the logarithm is increasing")
c.eq(argmax(Sum(-log(sigma) - exponent, i), mu, sigma), "a constant moves no maximum")

D.section("The mean")
by_mu = D.chain(grad(ell(mu, sigma), mu)).compute("differentiate")
D.say("This vanishes at one value of the mean, whatever the variance is.")
mu_hat = D.solve(Eq(by_mu.rhs, 0), mu, "muhat")
c = D.chain(argmax(ell(mu, sigma), mu)).eq(mu_hat, "the top of a parabola").unfold(mu_hat)
c.result("mean", "The maximum-likelihood mean")

D.section("The variance")
by_sigma = D.chain(grad(ell(mu, sigma), sigma)).compute("differentiate")
sigma_hat = D.solve(Eq(by_sigma.rhs.subs(mu, mu_hat), 0), sigma, "sigmahat")
c = D.chain(sigma_hat**2).unfold(sigma_hat).eq(Sum((x[i] - mu_hat) ** 2, i) / N, "square the root")
c.result("variance", "The maximum-likelihood variance")

D.section("The stationary point is the maximum")
D.say("Unless the observations are all equal, when the likelihood has no bound, no other point does better.")
D.assume(sigma_hat > 0)
ratio = sigma_hat**2 / sigma**2
c = D.chain(ell(mu_hat, sigma_hat) - ell(mu, sigma))
c.eq(N / 2 * (ratio - 1 - log(ratio)) + N * (mu_hat - mu) ** 2 / (2 * sigma**2), "split the squares at the mean")
c.ge(N / 2 * (ratio - 1 - log(ratio)), "a square is not negative")
c.ge(0, r"$\log t \le t - 1$")
c.result("maximum", "No other parameters are more likely")
