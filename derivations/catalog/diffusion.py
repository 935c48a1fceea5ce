from derivations import (
    Derivation,
    E,
    Normal,
    Product,
    Sum,
    Var,
    distributed,
    for_all,
    identity,
    index,
    integers,
    log,
    norm,
    random_variable,
    scalar,
    sizes,
    sqrt,
    vector,
)

D = Derivation("Diffusion models", name="diffusion")
d, T = sizes("d T")
t, n = index("t", T), index("n", integers(0, T))
unit, x0 = identity(d), vector("x_0", d)
beta = scalar("beta", positive=True, over=T)
D.say(r"Each step shrinks the sample a little and adds Gaussian noise. Its variance $\beta_t$ follows any schedule.")
k = index("k", T)
D.assume(for_all(beta[k] < 1, k))
s = index("s", n)
abar = D.define("alphabar", Product(1 - beta[s], s), n, reason="the share of the signal that is left")

D.section("Any number of steps at once")
noise = random_variable("epsilon", Normal(0, unit), over=T)
x = D.define("x", sqrt(abar[n]) * (x0 + Sum(sqrt(beta[s] / abar[s]) * noise[s], s)), n, reason="the chain, unrolled")
D.say("At time 0 the sum is empty, which leaves the clean sample. From there it takes each step of the chain.")
D.chain(x[t]).eq(sqrt(1 - beta[t]) * x[t - 1] + sqrt(beta[t]) * noise[t], "split off the last term")
s = index("s", t)
mean = D.chain(E(x[t])).eq(sqrt(abar[t]) * x0, "the noise has mean zero")
c = D.chain(Var(x[t])).eq(abar[t] * Sum(beta[s] / abar[s], s) * unit, "variances of independent terms add")
c.eq(abar[t] * Sum(1 / abar[s] - 1 / abar[s - 1], s) * unit, r"definition of $\bar\alpha$")
c.eq((1 - abar[t]) * unit, "the sum telescopes")
law = D.claim(distributed(x[t], Normal(mean.rhs, c.rhs)), "a sum of independent Gaussians", using=c)
law.result("marginal", "The law of the noisy sample, given the clean one")

D.section("The step before")
t = index("t", T, first=2)
D.say("Let $u$ and $v$ be the samples at the times $t - 1$ and $t$, given the clean one.")
u = random_variable("u", Normal(sqrt(abar[t - 1]) * x0, (1 - abar[t - 1]) * unit))
v = random_variable("v", Normal(sqrt(1 - beta[t]) * u, beta[t] * unit), given=u)
start, point = vector("y z", d)
blend = sqrt(abar[t - 1]) * beta[t] * start + sqrt(1 - beta[t]) * (1 - abar[t - 1]) * point
centre = D.define("mutilde", blend / (1 - abar[t]), start, point, reason="a blend of a clean and a noisy sample")
spread = D.define("betatilde", (1 - abar[t - 1]) / (1 - abar[t]) * beta[t])
law = D.claim(distributed(u, Normal(centre(x0, v), spread * unit), given=v), "Gaussian conditioning")
law.result("posterior", "The law of the step before")

D.section("The loss as noise prediction")
e, guess = vector("e", d), vector("ehat", d)
D.say(r"The noisy sample $z$ was made with the noise $e$. The model guesses $\hat e$, and so guesses the clean sample.")
clean = D.define("g", (point - sqrt(1 - abar[t]) * e) / sqrt(abar[t]), e, reason="the clean sample, given the noise")
c = D.chain(centre(clean(e), point)).eq((point - beta[t] / sqrt(1 - abar[t]) * e) / sqrt(1 - beta[t]), "collect terms")
c.result("mean", "The posterior mean in terms of the noise")
true, model = (Normal(centre(clean(each), point), spread * unit) for each in (e, guess))
w = random_variable("w", true)
c = D.chain(E(log(true.pdf(w) / model.pdf(w))))
c.eq(norm(centre(clean(e), point) - centre(clean(guess), point)) ** 2 / (2 * spread), "the two have one covariance")
c.eq(beta[t] / (2 * (1 - beta[t]) * (1 - abar[t - 1])) * norm(e - guess) ** 2, "insert the means")
c.result("loss", "The divergence of a step is a weighted error in the noise")
