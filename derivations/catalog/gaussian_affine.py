from derivations import (
    Cov,
    Derivation,
    E,
    Eq,
    Normal,
    Var,
    block,
    distributed,
    identity,
    independent,
    matrix,
    random_variable,
    sizes,
    vector,
    zeros,
)

D = Derivation("Affine maps of a Gaussian", name="gaussian-affine")
d, m, n = sizes("d m n")
mu, Sigma = vector("mu", d), matrix("Sigma", d, d, "positive definite")
x = random_variable("x", Normal(mu, Sigma))
A, b = matrix("A", m, d), vector("b", m)

D.say("An affine function of a Gaussian vector is Gaussian, so its two moments are all there is to find.")
D.let(mu, b, A, Sigma, x)
mean = D.chain(E(A * x + b)).eq(A * E(x) + b, "expectation is linear").compute("insert the mean")
covariance = D.chain(Var(A * x + b)).eq(E(A * (x - mu) * (x - mu).T * A.T), "definition of the covariance")
covariance.eq(A * Var(x) * A.T, "expectation is linear").compute("insert the covariance")
law = D.claim(distributed(A * x + b, Normal(mean.rhs, covariance.rhs)), "a Gaussian with these moments")
law.result("affine", "The law of an affine map")

D.section("Marginals")
D.say("Selecting a part of a vector is a linear map, so a marginal is read off from the blocks.")
mu_a, mu_b = vector("mu_a", m), vector("mu_b", n)
Saa, Sbb = matrix("Sigma_aa", m, m, "symmetric"), matrix("Sigma_bb", n, n, "symmetric")
Sab = matrix("Sigma_ab", m, n)
joint = block([Saa, Sab], [Sab.T, Sbb])
x_a, x_b = random_variable("x_a x_b", Normal(block(mu_a, mu_b), joint))
D.let(mu_a, mu_b, Sab, Saa, Sbb, x_a)
P = D.define("P", block([identity(m), zeros(m, n)]), reason="the selection")
mean = D.chain(E(x_a)).eq(P * E(block(x_a, x_b)), "select")
mean.eq(P * block(mu_a, mu_b), "insert the mean").compute("multiply out")
covariance = D.chain(Var(x_a)).eq(P * Var(block(x_a, x_b)) * P.T, "select")
covariance.eq(P * joint * P.T, "insert the covariance").compute("multiply out")
D.claim(distributed(x_a, Normal(mean.rhs, covariance.rhs)), "a linear map").result("marginal", "A marginal law")
D.claim(distributed(x_b, Normal(mu_b, Sbb)), "in the same way")

D.section("The covariance of two linear maps")
M, N = matrix("M", m, d), matrix("N", n, d)
cross = D.chain(Cov(M * x, N * x)).eq(E((M * x - M * mu) * (N * x - N * mu).T), "definition of the covariance")
cross.eq(M * E((x - mu) * (x - mu).T) * N.T, "expectation is linear").compute("insert the covariance")
cross.result("cross-covariance", "The covariance of two linear maps")
D.say("For the two parts above, it vanishes between $x_a$ and what is left of $x_b$ after regression on $x_a$.")
left = D.chain(block([-Sab.T * Saa.I, identity(n)]) * joint * P.T)
left.eq(block([zeros(n, m), Sbb - Sab.T * Saa.I * Sab]) * P.T, "multiply out the blocks").eq(0, "select the first")

D.section("If the covariance vanishes, they are independent")
D.assume(Eq(cross.rhs, 0))
c = D.claim(independent(M * x, N * x), "jointly Gaussian and uncorrelated")
c.result("independent", "Uncorrelated linear maps of a Gaussian are independent")

D.section("If they are independent, the covariance vanishes")
D.assume(independent(M * x, N * x))
c = D.chain(cross.rhs).eq(cross.lhs, "as above").eq(0, "independent variables are uncorrelated")
c.result("uncorrelated", "Independent linear maps are uncorrelated")
