from derivations import (
    Derivation,
    E,
    Normal,
    det,
    distributed,
    function,
    grad,
    kl,
    log,
    marginal,
    mass_function,
    matrix,
    random_variable,
    scalar,
    sizes,
    trace,
    vector,
)

D = Derivation("The evidence lower bound", name="evidence-bound")
x, z = scalar("x z")
p, q = mass_function("p", x, z), mass_function("q", z)
evidence, posterior = marginal(p, {0: x}), marginal(p, {1: z}, {0: x})

D.section("The bound")
D.say("The model $p$ has the observation $x$ and the hidden $z$. Any density $q$ may stand in for its posterior.")
bound = D.define(r"\mathcal{L}", E(log(p(x, z) / q(z)), under=q(z)), reason="the bound")
c = D.chain(log(evidence)).eq(E(log(p(x, z) / posterior), under=q(z)), "the product rule, at any $z$")
c.eq(bound + kl(q(z), posterior), "multiply and divide by $q$").result(
    "decomposition", "The evidence is the bound plus a divergence"
)
c.ge(bound, "a divergence is not negative").result("bound", "The evidence lower bound")

D.section("A step of EM")
new = mass_function("r", x, z)
D.say("The E step takes the posterior of $p$, and the M step finds a model $r$ with a higher expected log joint.")
gain = E(log(new(x, z) / p(x, z)), under=posterior, over=z)
c = D.chain(log(marginal(new, {0: x})) - log(evidence))
c.eq(gain + kl(posterior, marginal(new, {1: z}, {0: x}), over=z), "the decomposition, for each model")
c.ge(gain, "a divergence is not negative").result("em", "The likelihood gains at least what the M step gains")

D.section("The divergence of two Gaussians")
d = sizes("d")
a, b = vector("a b", d)
A, B = matrix("A B", d, d, "positive definite")
w = random_variable("w", Normal(a, A))
c = D.chain(kl(Normal(a, A), Normal(b, B)))
c.eq(
    (log(det(B) / det(A)) + E((w - b).T * B.I * (w - b)) - E((w - a).T * A.I * (w - a))) / 2, "write out the densities"
)
c.eq((log(det(B) / det(A)) + trace(B.I * A) + (a - b).T * B.I * (a - b) - d) / 2, "means of quadratic forms")
c.result("gaussian", "The divergence of two Gaussians")

D.section("Two ways to the gradient")
phi, f = scalar("phi"), function("f", z)
family = mass_function("q", z, given=phi)
c = D.chain(grad(E(f(z), under=family(z, phi)), phi))
c.eq(E(f(z) * grad(log(family(z, phi)), phi), under=family(z, phi)), "the derivative of a logarithm")
c.result("score", "The score-function gradient")
mu, sigma = scalar("mu"), scalar("sigma", positive=True)
noise = random_variable("epsilon", Normal(0, 1))
slope = D.define("g", grad(f(z), z), z, reason="the slope of $f$")
D.say("A Gaussian can instead be written as a function of noise whose law has no parameter.")
D.claim(distributed(mu + sigma * noise, Normal(mu, sigma**2)), "an affine map")
mean = E(f(mu + sigma * noise))
c = D.chain(grad(mean, mu)).eq(E(slope(mu + sigma * noise)), "the chain rule")
c.result("reparameterised-mean", "The reparameterised gradient by the mean")
c = D.chain(grad(mean, sigma)).eq(E(slope(mu + sigma * noise) * noise), "the chain rule")
c.result("reparameterised-scale", "The reparameterised gradient by the scale")
