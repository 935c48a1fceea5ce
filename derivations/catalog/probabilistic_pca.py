from sympy import pi

from derivations import (
    Derivation,
    E,
    Eq,
    Normal,
    Product,
    Sum,
    Var,
    det,
    diag,
    distributed,
    for_all,
    grad,
    identity,
    index,
    log,
    matrix,
    random_variable,
    scalar,
    sizes,
    sqrt,
    trace,
    vector,
    zeros,
)
from derivations.catalog import derive

D = Derivation("Probabilistic PCA", name="probabilistic-pca")
linear = derive("linear-gaussian")
N, d, q = sizes("N d q")
W, mu, sigma = matrix("W", d, q), vector("mu", d), scalar("sigma", positive=True)
z = random_variable("z", Normal(0, identity(q)))
noise = sigma**2 * identity(d)
x = random_variable("x", Normal(W * z + mu, noise), given=z)

D.say("An observation is a linear image of a few standard Gaussian factors, plus the same noise in every direction.")
D.let(mu, W, sigma, x)

D.section("The marginal law")
model = {"x": z, "y": x, "mu": zeros(q), "Sigma": identity(q), "A": W, "b": mu, "L": noise.I}
law = D.use(linear["marginal"], **model)
D.conclude(law, "marginal", "The marginal law")
C = D.define("C", Var(x).doit(), reason="its covariance")

D.section("The posterior of the factors")
D.say("Conditioning inverts a matrix as large as the data. Pushing $W$ through leaves one as small as the factors.")
D.use(linear["posterior"], **model)
M = D.define("M", W.T * W + sigma**2 * identity(q))
mean = D.chain(E(z, given=x)).compute("Gaussian conditioning").eq(M.I * W.T * (x - mu), "push $W$ through the inverse")
spread = D.chain(Var(z, given=x)).compute("Gaussian conditioning").eq(sigma**2 * M.I, "the Woodbury identity")
belief = D.claim(distributed(z, Normal(mean.rhs, spread.rhs), given=x), "a Gaussian with these moments")
belief.result("posterior", "The posterior of the factors")

D.section("The stationarity equation")
i, y = index("i", N), vector("y", d, over=N)
D.say("Each of $N$ observations has the marginal law.")
c = D.chain(log(Product(Normal(mu, C).pdf(y[i]), i)))
constant, scatter = d * log(2 * pi), Sum((y[i] - mu) * (y[i] - mu).T, i) / N
c.eq(-Sum(constant + log(det(C)) + (y[i] - mu).T * C.I * (y[i] - mu), i) / 2, "write out the density")
c.eq(-N / 2 * (constant + log(det(C))) - N / 2 * trace(C.I * scatter), "a quadratic form is a trace")
D.say("The data enter only through their covariance, which we call $S$. We drop the constant.")
S = matrix("S", d, d, "symmetric")
ell = D.define("ell", -N / 2 * (log(det(C)) + trace(C.I * S)), reason="the log-likelihood")
slope = D.chain(grad(ell, W)).compute("differentiate")
slope.result("gradient", "The gradient of the log-likelihood")

D.section("The eigenvector solution")
D.say("Take orthonormal eigenvectors of $S$ with eigenvalues above the noise. Scale each by the root of the excess.")
k = index("k", q)
U, lam = matrix("U", d, q), scalar("lambda", over=q)
Lambda = D.define("Lambda", diag(lam[k], k))
D.assume(Eq(U.T * U, identity(q)), Eq(S * U, U * Lambda), for_all(lam[k] > sigma**2, k))
B = D.define("B", diag(sqrt(lam[k] - sigma**2), k))
W_hat = D.define("What", U * B)
C_hat = D.define("Chat", C.subs(W, W_hat))
moved = D.chain(C_hat * U).eq(U * (B**2 + sigma**2 * identity(q)), "the columns are orthonormal")
moved.eq(U * Lambda, "definition of $B$")
c = D.chain(S * C_hat.I * W_hat).eq(S * U * Lambda.I * B, "so the columns are eigenvectors of the inverse", using=moved)
c.eq(W_hat, "and of $S$").result("stationary", "The eigenvector solution makes the gradient vanish")
