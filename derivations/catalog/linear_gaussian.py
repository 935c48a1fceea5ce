from derivations import (
    Cov,
    Derivation,
    E,
    Normal,
    Var,
    block,
    distributed,
    independent,
    matrix,
    random_variable,
    sizes,
    vector,
)
from derivations.catalog import derive

D = Derivation("The linear Gaussian model", name="linear-gaussian")
d, m = sizes("d m")
mu, Sigma = vector("mu", d), matrix("Sigma", d, d, "positive definite")
A, b, L = matrix("A", m, d), vector("b", m), matrix("L", m, m, "positive definite")
x = random_variable("x", Normal(mu, Sigma))
y = random_variable("y", Normal(A * x + b, L.I), given=x)

D.say("A hidden Gaussian vector is observed through an affine map, with noise whose precision is $L$.")
D.let(mu, b, A, Sigma, L, y)

D.section("The noise")
D.say("The law of the noise is the same whatever the hidden vector is, which is what independence means.")
noise = D.define("varepsilon", y - A * x - b)
D.claim(distributed(noise, Normal(0, L.I), given=x), "subtract the conditional mean")
D.claim(independent(noise, x), "that law does not depend on $x$").result("noise", "The noise is independent")

D.section("The law of the observation")
mean = D.chain(E(y)).eq(A * E(x) + b + E(noise), "expectation is linear").compute("the noise has mean zero")
spread = D.chain(Var(y)).eq(Var(A * x + b) + Var(noise), "variances of independent terms add").compute("insert them")
law = D.claim(distributed(y, Normal(mean.rhs, spread.rhs)), "a sum of independent Gaussians")
law.result("marginal", "The marginal law")
cross = D.chain(Cov(x, y)).eq(Var(x) * A.T + Cov(x, noise), "covariance is bilinear")
cross.compute("the noise is uncorrelated with $x$").result("cross-covariance", "The covariance of the two")
D.chain(Cov(y, x)).eq(Cov(x, y).T, "swap the arguments").eq(A * Sigma, r"$\Sigma$ is symmetric")

D.section("The posterior in gain form")
D.say("The two vectors are jointly Gaussian, so we condition one on the other through the Schur complement.")
joint = Normal(block(mu, mean.rhs), block([Sigma, cross.rhs], [A * Sigma, spread.rhs]))
D.claim(distributed(block(x, y), joint), "the moments above")
parts = {"x_a": y, "mu_a": mean.rhs, "Sigma_aa": spread.rhs, "x_b": x, "mu_b": mu, "Sigma_bb": Sigma}
D.use(derive("schur-complement")["conditional"], **parts, Sigma_ab=A * Sigma)
K = D.define("K", cross.rhs * spread.rhs.I, reason="the gain")
centre = D.chain(E(x, given=y)).eq(E(x) + Cov(x, y) * Var(y).I * (y - E(y)), "Gaussian conditioning")
centre.eq(mu + K * (y - A * mu - b), "insert the moments").result("mean", "The posterior mean")
width = D.chain(Var(x, given=y)).eq(Var(x) - Cov(x, y) * Var(y).I * Cov(y, x), "Gaussian conditioning")
width.eq(Sigma - K * A * Sigma, "insert the moments").result("covariance", "The posterior covariance")
law = D.claim(distributed(x, Normal(centre.rhs, width.rhs), given=y), "a Gaussian with these moments")
law.result("posterior", "The posterior law")

D.section("The posterior in precision form")
D.say("The precisions of the prior and of the observation add, and the mean weighs each source by its precision.")
P = D.define("P", Sigma.I + A.T * L * A, reason="the posterior precision")
D.chain(width.rhs).eq(P.I, "the Woodbury identity").result("precision-covariance", "The covariance in precision form")
D.chain(K).eq(P.I * A.T * L, "push $A$ through the inverse")
c = D.chain(centre.rhs).eq(P.I * (Sigma.I * mu + A.T * L * (y - b)), "insert that gain")
c.result("precision-mean", "The mean in precision form")
