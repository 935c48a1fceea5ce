from derivations import Derivation, Sum, element, exp, finite_set, function, index, sizes, vector

D = Derivation("Maximum-entropy Markov models and label bias", name="memm")
d, S, X = sizes("d"), finite_set("Scal"), finite_set("Xcal")
r, s = index("r s", S)
o = index("x", X)
theta, phi = vector("theta", d), function("phi", S, S, X, size=d)

D.say("The model is discriminative: it gives each state a log-linear law, given the state before and an observation.")
D.let(theta, phi)
Z = D.define("Z", Sum(exp(theta.T * phi(r, s, o)), s), r, o, reason="one partition function for each step")
p = D.define("p", exp(theta.T * phi(r, s, o)) / Z(r, o), s, r, o, reason="from $r$ to $s$, on seeing $x$")
local = D.chain(Sum(p(s, r, o), s)).eq(Sum(exp(theta.T * phi(r, s, o)), s) / Z(r, o), "take out the common factor")
local.eq(1, "definition of $Z$").result("local", "Each step is normalised by itself")

y0, (y1, y2, y3) = element("y_0", S), index("y_1 y_2 y_3", S)
x1, x2, x3 = (element(f"x_{t}", X) for t in (1, 2, 3))
first, second, third = p(y1, y0, x1), p(y2, y1, x2), p(y3, y2, x3)
D.say("The probability of a path is the product of its steps, and needs no other constant.")
c = D.chain(Sum(first * second * third, y1, y2, y3)).eq(Sum(first * second, y1, y2), "the last step sums to one")
c.eq(1, "and so do the others").result("normalised", "A path of three steps is normalised")

D.section("Label bias")
D.say("For the same reason, the later observations drop out of the belief about the first state.")
c = D.chain(Sum(first * second * third, y2, y3)).eq(first * Sum(second, y2), "the third step sums to one")
c.eq(first, "the second too").result("label-bias", "Later observations cannot change the belief about a state")
U = finite_set("Ucal")
u, w = index("u", U), function("w", U, S)
D.say("At any length: let $w(u, r)$ be the probability of a path $u$ that ends in $r$, and add one more step.")
c = D.chain(Sum(w(u, r) * p(s, r, o), s)).eq(w(u, r), "the new step sums to one")
c.result("any-length", "One more observation leaves the law of the earlier states as it was")
fit = function("g", S, X)
D.say("A score for how well the observation suits the earlier state is exactly what local normalising removes.")
scored = exp(theta.T * phi(r, s, o) + fit(r, o))
c = D.chain(scored / Sum(scored, s)).eq(
    exp(fit(r, o)) * exp(theta.T * phi(r, s, o)) / (exp(fit(r, o)) * Z(r, o)), "factor"
)
c.eq(p(s, r, o), "it cancels").result("lost-evidence", "A state passes on all its mass, whatever is observed")
