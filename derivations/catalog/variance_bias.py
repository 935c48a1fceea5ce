from derivations import Derivation, E, Normal, Sum, Var, index, random_variable, scalar, sizes

D = Derivation("The bias of the sample variance", name="variance-bias")
N = sizes("N")
i = index("i", N)
mu, sigma = scalar("mu"), scalar("sigma", positive=True)
x = random_variable("x", mean=mu, covariance=sigma**2, over=N)

D.say("The sample may come from any law that has a mean and a variance: nothing here needs a Gaussian.")
xbar = D.define("xbar", Sum(x[i], i) / N, reason="the sample mean")
v = D.define("v", Sum((x[i] - xbar) ** 2, i) / N, reason="the sample variance")

D.section("The sample mean")
D.say("The sample mean is right on average, and its error shrinks as the sample grows.")
c = D.chain(E(xbar)).eq(Sum(E(x[i]), i) / N, "expectation is linear").compute("each term has the same mean")
c.result("mean", "The sample mean is unbiased")
c = D.chain(Var(xbar)).eq(Sum(Var(x[i]), i) / N**2, "variances of independent terms add")
c.compute("each term has the same variance").result("mean-variance", "The variance of the sample mean")

D.section("The sample variance")
D.say("The sample lies closer to its own mean than to the true one, by just the error of that mean.")
c = D.chain(E(v))
c.eq(E(Sum((x[i] - mu) ** 2, i) / N - (xbar - mu) ** 2), "measure from the true mean")
c.eq(Sum(Var(x[i]), i) / N - Var(xbar), "both terms are variances")
c.compute("insert them").result("bias", "The sample variance is too small on average")

D.section("Bessel's correction")
D.say("Dividing by one less than the sample size removes the bias.")
D.assume(N >= 2)
c = D.chain(E(Sum((x[i] - xbar) ** 2, i) / (N - 1))).eq(N / (N - 1) * E(v), "take out the constant")
c.compute("the bias cancels").result("bessel", "The corrected estimator is unbiased")

D.section("The spread of the estimator, for a Gaussian sample")
D.say("The variance of the estimator depends on fourth moments, so from here on the law matters.")
y = random_variable("y", Normal(mu, sigma**2), over=N)
ybar = D.define("ybar", Sum(y[i], i) / N, reason="the sample mean")
w = D.define("w", Sum((y[i] - ybar) ** 2, i) / N, reason="the sample variance")
c = D.chain(Var(w)).eq(E(w**2) - E(w) ** 2, "variance from moments").compute("Gaussian moments up to the fourth")
c.result("variance", "The variance of the sample variance")
