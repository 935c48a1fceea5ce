from derivations import (
    Derivation,
    E,
    Eq,
    Sum,
    delta,
    element,
    exp,
    finite_set,
    for_all,
    function,
    grad,
    hessian,
    index,
    log,
    mass_function,
    scalar,
    sizes,
    vector,
)

D = Derivation("Learning a log-linear model: moment matching", name="moment-matching")
N, C, d = sizes("N C d")
Y = finite_set("Ycal")
i, (c, k), (y, z) = index("i", N), index("c k", C), index("y z", Y)
theta, phi, data = vector("theta", d, over=C), function("phi", C, Y, size=d), element("x", Y, over=N)

D.say("Each clique has its own features and weights, and we have seen $N$ outcomes.")
D.let(Y, theta, data, phi)
Z = D.define("Z", Sum(exp(Sum(theta[k].T * phi(k, y), k)), y), reason="the partition function")
p = D.define("p", exp(Sum(theta[k].T * phi(k, y), k)) / Z, y, reason="the model")
empirical = D.define("phat", Sum(delta(data[i], y), i) / N, y, reason="the empirical distribution")
ell = D.define("ell", Sum(log(p(data[i])), i) / N, reason="the mean log-likelihood")
D.chain(ell).eq(Sum(Sum(theta[k].T * phi(k, data[i]), k) - log(Z), i) / N, "write out the model")

D.section("The gradient")
expected = D.chain(grad(log(Z), theta[c])).compute("differentiate")
expected.eq(Sum(phi(c, y) * p(y), y), "definition of $p$").eq(E(phi(c, y), under=p(y)), "a weighted sum")
g = D.chain(grad(ell, theta[c])).eq(Sum(phi(c, data[i]) - grad(log(Z), theta[c]), i) / N, "only one clique has it")
g.eq(Sum(phi(c, data[i]), i) / N - E(phi(c, y), under=p(y)), "the gradient of $\\log Z$")
g.eq(E(phi(c, y), under=empirical(y)) - E(phi(c, y), under=p(y)), "an average is an empirical expectation")
g.result("gradient", "The gradient is the empirical minus the model expectation")
matched = D.equation(Eq(grad(ell, theta[c]), 0), "at a stationary point")
matched.implies(Eq(E(phi(c, y), under=p(y)), E(phi(c, y), under=empirical(y))), "the gradient, as above")
matched.result("matching", "The fitted model matches the moments")

D.section("Concavity")
v, t = vector("v", d, over=C), scalar("t")
D.say("Move all the weights along any line. The curvature is minus a variance, so a stationary point is a maximum.")
score = D.define("s", Sum((theta[k] + t * v[k]).T * phi(k, y), k), y, reason="the score on the line")
slope = D.define("u", Sum(v[k].T * phi(k, y), k), y, reason="its slope")
moved = D.define("r", exp(score(y)) / Sum(exp(score(z)), z), y, reason="the model on the line")
curvature = D.chain(hessian(Sum(log(moved(data[i])), i) / N, t))
curvature.eq(-hessian(log(Sum(exp(score(y)), y)), t), "the scores are linear in $t$")
curvature.eq(-Sum(moved(y) * (slope(y) - E(slope(y), under=moved(y))) ** 2, y), "differentiate twice")
curvature.le(0, "squares with positive weights").result("concavity", "The log-likelihood is concave")

D.section("Maximum entropy")
q = mass_function("q", Y)
D.say("Take any other distribution whose features have the same means as the model's.")
D.assume(for_all(Eq(E(phi(k, y), under=q(y)), E(phi(k, y), under=p(y))), k))
entropy = D.chain(-Sum(q(y) * log(q(y)), y))
entropy.eq(Sum(q(y) * log(p(y) / q(y)), y) - Sum(q(y) * log(p(y)), y), "bring in the model")
entropy.le(Sum(q(y) * (p(y) / q(y) - 1), y) - Sum(q(y) * log(p(y)), y), r"$\log t \le t - 1$")
entropy.eq(-Sum(q(y) * log(p(y)), y), "both distributions sum to one")
entropy.eq(log(Z) - Sum(theta[k].T * E(phi(k, y), under=q(y)), k), "write out the model")
entropy.eq(log(Z) - Sum(theta[k].T * E(phi(k, y), under=p(y)), k), "the means agree")
entropy.eq(-Sum(p(y) * log(p(y)), y), "the model again").result("entropy", "The log-linear model has the most entropy")
