from derivations import (
    Derivation,
    E,
    Expression,
    Product,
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
    sum_over_paths,
    vector,
)

D = Derivation("Conditional random fields", name="crf")
d, S, X = sizes("d"), finite_set("Scal"), finite_set("Xcal")
r, s, y1, y2, y3 = index("r s y_1 y_2 y_3", S)
x1, x2, x3 = (element(f"x_{t}", X) for t in (1, 2, 3))
psi, phi = function("psi", S, X, positive=True), function("phi", S, S, X, positive=True)

D.say("A chain of labels has a potential on each label and on each neighbouring pair, and is normalised only once.")
T = sizes("T")
labels, inputs = element("y", S, over=T), element("o", X, over=T)
t, now = index("t", T), index("t", T - 1)
D.let(S, X, psi, phi, labels, inputs)


def up_to(last: Expression) -> Expression:
    k = index("k", last, 2)
    steps = Product(phi(labels[k - 1], labels[k], inputs[k]) * psi(labels[k], inputs[k]), k)
    weight: Expression = psi(labels[1], inputs[1]) * steps
    return weight


D.section("The partition function")
alpha = D.define("alpha", sum_over_paths(up_to(t), labels, 1, t, fixed={t: s}), t, s, reason="the forward message")
D.chain(alpha(1, s)).eq(psi(s, inputs[1]), "a path of one label")
c = D.chain(alpha(now + 1, s))
c.eq(psi(s, inputs[now + 1]) * Sum(alpha(now, r) * phi(r, s, inputs[now + 1]), r), "split off the last step")
c.result("chain-forward", "The forward recursion")
c = D.chain(sum_over_paths(up_to(T), labels, 1, T)).eq(Sum(alpha(T, s), s), "sum over the last label")
c.result("chain-partition", "The partition function of a chain of any length")

D.section("Three labels, written out")
D.let(x1, x2, x3)
weight = psi(y1, x1) * phi(y1, y2, x2) * psi(y2, x2) * phi(y2, y3, x3) * psi(y3, x3)
Z = D.define("Z", Sum(weight, y1, y2, y3), reason="the partition function, which depends on the observations")
p = D.define("p", weight / Z, y1, y2, y3, reason="the law of three labels, given the observations")
U = finite_set("Ucal")
u, w, x = index("u", U), function("w", U, S, positive=True), element("x", X)
D.say("Let $w(u, r)$ be any weight of a path $u$ that ends in $r$, and add one more label.")
alpha = D.define("alpha", Sum(w(u, r), u), r, reason="the forward message")
c = D.chain(Sum(w(u, r) * phi(r, s, x) * psi(s, x), u, r))
c.eq(psi(s, x) * Sum(alpha(r) * phi(r, s, x), r), "sum over $u$ first").result("forward", "One step, for any weights")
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
k = index("k", T, 2)
first, later = start(labels[1]) * b(inputs[1], labels[1]), a(labels[k], labels[k - 1]) * b(inputs[k], labels[k])
hidden, scored = first * Product(later, k), exp(log(first) + Sum(log(later), k))
c = D.chain(hidden / sum_over_paths(hidden, labels, 1, T)).eq(
    scored / sum_over_paths(scored, labels, 1, T), "exponents add"
)
c.result("chain-hmm", "The posterior of a hidden Markov model is a conditional random field, at any length")
D.say("For three labels, this reads as follows.")
score = log(start(y1)) + log(a(y2, y1)) + log(a(y3, y2)) + log(b(x1, y1)) + log(b(x2, y2)) + log(b(x3, y3))
G = D.define("G", score, y1, y2, y3, reason="a sum over labels and neighbouring pairs")
L = D.define("L", Sum(joint, y1, y2, y3), reason="the likelihood")
D.chain(L).eq(Sum(exp(G(y1, y2, y3)), y1, y2, y3), "exponents add")
c = D.chain(joint / L).eq(exp(G(y1, y2, y3)) / L, "exponents add")
c.result("hmm", "The posterior of a hidden Markov model is a conditional random field")
