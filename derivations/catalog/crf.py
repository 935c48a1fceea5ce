from derivations import (
    Derivation,
    E,
    Sum,
    element,
    exp,
    finite_set,
    function,
    grad,
    index,
    log,
    mass_function,
    sizes,
    vector,
)

D = Derivation("Conditional random fields", name="crf")
d, S, X = sizes("d"), finite_set("Scal"), finite_set("Xcal")
r, s, y1, y2, y3 = index("r s y_1 y_2 y_3", S)
x1, x2, x3 = (element(f"x_{t}", X) for t in (1, 2, 3))
psi, phi = function("psi", S, X, positive=True), function("phi", S, S, X, positive=True)

D.say("A chain of labels has a potential on each label and on each neighbouring pair, and is normalised only once.")
D.let(S, X, x1, x2, x3, psi, phi)
weight = psi(y1, x1) * phi(y1, y2, x2) * psi(y2, x2) * phi(y2, y3, x3) * psi(y3, x3)
Z = D.define("Z", Sum(weight, y1, y2, y3), reason="the partition function, which depends on the observations")
p = D.define("p", weight / Z, y1, y2, y3, reason="the law of three labels, given the observations")

D.section("The partition function")
U = finite_set("Ucal")
u, w, x = index("u", U), function("w", U, S, positive=True), element("x", X)
D.say("At any length, let $w(u, r)$ be the weight of a path $u$ that ends in $r$, and add one more label.")
alpha = D.define("alpha", Sum(w(u, r), u), r, reason="the forward message")
c = D.chain(Sum(w(u, r) * phi(r, s, x) * psi(s, x), u, r))
c.eq(psi(s, x) * Sum(alpha(r) * phi(r, s, x), r), "sum over $u$ first").result("forward", "The forward recursion")
second = D.define("alpha_2", psi(s, x2) * Sum(psi(r, x1) * phi(r, s, x2), r), s)
third = D.define("alpha_3", psi(s, x3) * Sum(second(r) * phi(r, s, x3), r), s)
D.chain(Z).eq(Sum(third(s), s), "two steps of the recursion").result("partition", "The partition function")
D.say("No factor sums to one, so the later observations stay in the belief about the first label: no label bias.")
beta = D.define("beta", Sum(phi(y1, y2, x2) * psi(y2, x2) * Sum(phi(y2, y3, x3) * psi(y3, x3), y3), y2), y1)
c = D.chain(Sum(p(y1, y2, y3), y2, y3)).eq(psi(y1, x1) * beta(y1) / Z, "sum from the end")
c.result("marginal", "The belief about the first label")

D.section("The gradient")
Y = finite_set("Ycal")
y, seen = index("y", Y), element("z", Y)
theta, F = vector("theta", d), function("F", Y, X, size=d)
D.say("With log-linear potentials, $F$ adds up the features along a path $y$ of any length. The true path is $z$.")
W = D.define("W", Sum(exp(theta.T * F(y, x)), y), reason="the partition function")
model = D.define("q", exp(theta.T * F(y, x)) / W, y, reason="the model")
c = D.chain(grad(log(model(seen)), theta))
c.eq(F(seen, x) - grad(log(W), theta), "the logarithm of a quotient")
c.compute("differentiate").eq(F(seen, x) - E(F(y, x), under=model(y)), "a weighted sum is an expectation")
c.result("gradient", "The gradient is the observed minus the expected features")

D.section("The posterior of a hidden Markov model")
start, a, b = mass_function("p_0", S), mass_function("a", S, given=S), mass_function("b", X, given=S)
joint = start(y1) * b(x1, y1) * a(y2, y1) * b(x2, y2) * a(y3, y2) * b(x3, y3)
D.say("Take the logarithms of the model's own tables as scores. The likelihood is then the partition function.")
score = log(start(y1)) + log(a(y2, y1)) + log(a(y3, y2)) + log(b(x1, y1)) + log(b(x2, y2)) + log(b(x3, y3))
G = D.define("G", score, y1, y2, y3, reason="a sum over labels and neighbouring pairs")
L = D.define("L", Sum(joint, y1, y2, y3), reason="the likelihood")
D.chain(L).eq(Sum(exp(G(y1, y2, y3)), y1, y2, y3), "exponents add")
c = D.chain(joint / L).eq(exp(G(y1, y2, y3)) / L, "exponents add")
c.result("hmm", "The posterior of a hidden Markov model is a conditional random field")
