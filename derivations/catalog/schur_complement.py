from derivations import (
    Cov,
    Derivation,
    E,
    Eq,
    Normal,
    Var,
    block,
    det,
    distributed,
    has_property,
    identity,
    independent,
    matrix,
    random_variable,
    sizes,
    vector,
)

D = Derivation("Conditioning a Gaussian: the Schur complement", name="schur-complement")
m, n = sizes("m n")
mu_a, mu_b = vector("mu_a", m), vector("mu_b", n)
Saa, Sbb = matrix("Sigma_aa", m, m, "symmetric"), matrix("Sigma_bb", n, n, "symmetric")
Sab = matrix("Sigma_ab", m, n)
Sigma = block([Saa, Sab], [Sab.T, Sbb])
x_a, x_b = random_variable("x_a x_b", Normal(block(mu_a, mu_b), Sigma))

D.say("A Gaussian vector is split into a part that we observe and a part that we want to predict.")
D.let(mu_a, mu_b, Sab, Saa, Sbb, x_a)
D.assume(has_property(Sigma, "positive definite"))

D.section("The gain")
D.say("Subtract from the second part a linear function of the first, and ask that the rest be uncorrelated with it.")
G = matrix("G", n, m)
c = D.chain(Cov(x_b - G * x_a, x_a)).eq(Cov(x_b, x_a) - G * Var(x_a), "covariance is bilinear")
c.compute("read off the blocks")
K = D.solve(Eq(c.rhs, 0), G, "K")
z = D.define("z", x_b - K * x_a, reason="the residual")
D.chain(Cov(z, x_a)).compute("by the choice of the gain").result("gain", "The gain decorrelates the residual")
D.claim(independent(z, x_a), "jointly Gaussian and uncorrelated")

D.section("The conditional law")
D.say("Observing the first part fixes its own contribution, and says nothing about the residual.")
mean = D.chain(E(x_b, given=x_a)).eq(E(z + K * x_a, given=x_a), "definition of $z$")
mean.eq(E(z) + K * x_a, "$z$ is independent of $x_a$").compute("take the expectation")
mean.eq(mu_b + Sab.T * Saa.I * (x_a - mu_a), "definition of $K$").result("mean", "The conditional mean")
covariance = D.chain(Var(x_b, given=x_a)).eq(Var(z), "only the residual still varies").compute("take the variance")
covariance.unfold(K).result("covariance", "The conditional covariance")
S = D.define("S", covariance.rhs, reason="the Schur complement")
D.claim(distributed(z, Normal(mu_b - K * mu_a, S)), "an affine map of a Gaussian")
law = D.claim(distributed(x_b, Normal(mean.rhs, S), given=x_a), "the residual, shifted")
law.result("conditional", "The conditional law")
D.say("The two parts can change places.")
D.claim(
    distributed(x_a, Normal(mu_a + Sab * Sbb.I * (x_b - mu_b), Saa - Sab * Sbb.I * Sab.T), given=x_b), "by symmetry"
)

D.section("The block inverse and determinant")
D.say("Passing to the residual is a block elimination, which leaves the covariance block diagonal.")
L, blocks = block([identity(m), 0], [K, identity(n)]), block([Saa, 0], [0, S])
factored = D.chain(Sigma).eq(L * blocks * L.T, "multiply out the blocks")
c = D.chain(Sigma.I).eq(L.T.I * blocks.I * L.I, "invert each factor", using=factored)
c.eq(block([Saa.I + K.T * S.I * K, -K.T * S.I], [-S.I * K, S.I]), "multiply out the blocks")
c.result("inverse", "The block inverse")
c = D.chain(det(Sigma)).eq(det(L) * det(blocks) * det(L.T), "the determinant of a product", using=factored)
c.eq(det(Saa) * det(S), "the outer factors are unit triangular").result("determinant", "The block determinant")
