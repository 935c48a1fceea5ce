from sympy import Rational, pi

from derivations import (
    Cov,
    Derivation,
    E,
    Eq,
    Normal,
    Product,
    Sum,
    block,
    finite_set,
    function,
    identity,
    index,
    log,
    matrix,
    random_variable,
    scalar,
    sizes,
    sqrt,
    vector,
)

D = Derivation("Pitfalls", name="pitfalls")
D.say("Each of these statements looks right, and is wrong. It comes with its counterexample, and then the right form.")
N, d = sizes("N d")
i = index("i", N)
mu, sigma = scalar("mu"), scalar("sigma", positive=True)

D.section("A lost index")
D.say("Each factor of a likelihood has its own observation. Without its index, the sum repeats one term.")
x, t = scalar("x", over=N), scalar("t")
density = Normal(mu, sigma**2).pdf
D.refute(Eq(log(Product(density(x[i]), i)), Sum(log(density(t)), i)), "one point for all the observations")
c = D.chain(log(Product(density(x[i]), i))).eq(Sum(log(density(x[i])), i), "each factor has its own")
c.result("index", "The log-likelihood")

D.section("A sample can vary more than its law")
D.say("The sample variance is too small on average. Yet it exceeds the true one in 35% of samples of ten.")
y = random_variable("y", Normal(mu, sigma**2), over=N)
ybar = D.define("ybar", Sum(y[i], i) / N)
v = D.define("v", Sum((y[i] - ybar) ** 2, i) / N)
D.refute(v <= sigma**2, "for every sample")
c = D.chain(E(v)).eq((N - 1) / N * sigma**2, "the bias").lt(sigma**2, "the factor is below one")
c.result("variance", "Only the mean of the sample variance is smaller")

D.section("The transpose stacks rows")
D.say("The transpose of a matrix of columns is a stack of rows. A stack of the columns is one long vector.")
u, w = vector("u_1", d), vector("u_2", d)
D.refute(Eq(block([u, w]).T, block(u, w)), "a stack of columns")
D.chain(block([u, w]).T).eq(block(u.T, w.T), "a stack of rows").result("transpose", "The transpose by rows")

D.section("A density is not a probability")
D.say("Only its integral is bounded by one. A narrow Gaussian is almost four high at its mode.")
D.refute(density(t) <= 1, "as if it were a probability")
c = D.chain(Normal(mu, Rational(1, 100)).pdf(mu)).eq(10 / sqrt(2 * pi), "the exponent vanishes at the mode")
c.result("density", "The height of a narrow Gaussian")
D.claim(c.rhs > 3, "it is about 3.99")

D.section("A lost transpose")
D.say("With square matrices the shapes do not give the slip away.")
m, Sigma = vector("m", d), matrix("Sigma", d, d, "positive definite")
z, A, B = random_variable("z", Normal(m, Sigma)), matrix("A", d, d), matrix("B", d, d)
D.let(m, A, B, Sigma)
D.refute(Eq(Cov(A * z, B * z), A * Sigma * B), "the second factor is not transposed")
D.chain(Cov(A * z, B * z)).compute("covariance is bilinear").result("covariance", "The covariance of two linear maps")
D.say("As a test of independence the wrong form would even pass a variable paired with itself.")
J = D.define("J", block([0, 1], [0, 0]))
D.chain(J * identity(2) * J).eq(0, "the wrong form vanishes")
D.chain(J * identity(2) * J.T).eq(block([1, 0], [0, 0]), "the right one does not")

D.section("A sum over the wrong variable")
D.say("A partition function sums over the variable of its summand. A sum over another one only counts terms.")
Y = finite_set("Ycal")
r, s = index("r s", Y)
psi = function("psi", Y, positive=True)
D.refute(Eq(Sum(psi(s), r), Sum(psi(r), r)), "the sum ignores its own index")
c = D.chain(Sum(psi(s) / Sum(psi(r), r), s)).eq(1, "the weights are divided by their total")
c.result("partition", "A normalised model")
