from derivations import (
    Beta,
    Derivation,
    Eq,
    Integral,
    Normal,
    Product,
    Sum,
    argmax,
    exp,
    finite_set,
    grad,
    hessian,
    index,
    log,
    mass_function,
    proportional,
    scalar,
    sizes,
)

D = Derivation("Bayes' rule and the MAP estimate", name="bayes-map")
Theta, X = finite_set("Tcal"), finite_set("Xcal")
(t, s), o = index("t s", Theta), index("o", X)
prior, likelihood = mass_function("p", Theta), mass_function("q", X, given=Theta)

D.say("""To a frequentist a parameter is an unknown constant, estimated by maximising the likelihood.
    To a Bayesian it is random: it has a prior law, which an observation turns into a posterior one.""")
D.let(prior, likelihood)
evidence = D.define("Z", Sum(likelihood(o, s) * prior(s), s), reason="the evidence")
posterior = D.define("r", likelihood(o, t) * prior(t) / evidence, t, reason="the posterior, by Bayes' rule")
c = D.chain(Sum(posterior(t), t)).eq(Sum(likelihood(o, t) * prior(t), t) / evidence, "take out the evidence")
c.eq(1, "definition of $Z$").result("normalised", "The posterior sums to one")
D.say("The evidence is the hard part, and the most probable parameter does not need it.")
c = D.chain(argmax(posterior(t), t)).eq(argmax(likelihood(o, t) * prior(t), t), "a positive factor moves no maximum")
c.eq(argmax(log(likelihood(o, t)) + log(prior(t)), t), "the logarithm is increasing")
c.result("map", "The MAP estimate maximises likelihood times prior")

D.section("The mean of a Gaussian")
N = sizes("N")
i = index("i", N)
x, mu, mu0 = scalar("x", over=N), scalar("mu"), scalar("mu_0")
sigma, tau = scalar("sigma", positive=True), scalar("tau", positive=True)
D.say(r"The variance $\sigma^2$ of the observations is known, and the prior of their mean is Gaussian.")
joint = Normal(mu0, tau**2).pdf(mu) * Product(Normal(mu, sigma**2).pdf(x[i]), i)
D.let(x, mu, mu0, sigma, tau)
J = D.define("J", log(joint), mu, reason="the logarithm of prior times likelihood")
slope = D.chain(grad(J(mu), mu)).compute("differentiate")
m = D.solve(Eq(slope.rhs, 0), mu, "m")
c = D.chain(argmax(J(mu), mu)).eq(m, "the top of a parabola").unfold(m)
c.result("gaussian-map", "The MAP estimate weighs the prior mean against the data")
D.say("The logarithm is quadratic in the mean, so the posterior is Gaussian, and its precision is the curvature.")
curvature = D.chain(-hessian(J(mu), mu)).compute("differentiate twice")
v = D.define("v", curvature.rhs**-1)
c = D.chain(v).eq(sigma**2 * tau**2 / (sigma**2 + N * tau**2), "clear the fractions")
c.result("gaussian-variance", "The posterior variance")
law = D.claim(proportional(joint, Normal(m, v).pdf(mu), mu), "complete the square")
law.result("gaussian-posterior", "The posterior of the mean")
D.say("Over a real parameter the evidence is an integral, and dividing by it gives just that density.")
D.chain(exp(J(mu)) / Integral(exp(J(mu)), mu)).eq(Normal(m, v).pdf(mu), "Bayes' rule")
D.say(r"As $\tau$ grows the prior flattens, and the distance to the maximum-likelihood estimate goes to zero.")
xbar = D.define("xbar", Sum(x[i], i) / N)
c = D.chain(m - xbar).eq(sigma**2 * (mu0 - xbar) / (sigma**2 + N * tau**2), "over one denominator")
c.result("gaussian-flat", "The pull of the prior")

D.section("A coin")
h, k = sizes("h k")
theta, a, b = scalar("theta", positive=True), scalar("a", positive=True), scalar("b", positive=True)
D.say(r"A coin shows heads with probability $\theta$, which has a Beta prior. We see $h$ heads and $k$ tails.")
D.let(a, b, theta)
D.assume(theta < 1)
joint = theta**h * (1 - theta) ** k * Beta(a, b).pdf(theta)
law = D.claim(proportional(joint, Beta(a + h, b + k).pdf(theta), theta), "add the exponents")
law.result("coin-posterior", "The posterior is again a Beta law")
slope = D.chain(grad(log(joint), theta)).compute("differentiate")
theta_hat = D.solve(Eq(slope.rhs, 0), theta, "thetahat")
c = D.chain(argmax(joint, theta)).eq(theta_hat, "the logarithm is concave")
c.eq((h + a - 1) / (h + k + a + b - 2), "the prior acts as extra tosses")
c.result("coin-map", "The MAP estimate for a coin")
D.say("With both parameters equal to one the prior is flat, and what remains is the maximum-likelihood estimate.")
c = D.chain(argmax(joint.subs({a: 1, b: 1}), theta)).eq(argmax(theta**h * (1 - theta) ** k, theta), "a flat prior")
c.eq(h / (h + k), "no extra tosses")
