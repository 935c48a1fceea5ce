from derivations import (
    Derivation,
    Expression,
    Product,
    Sum,
    delta,
    element,
    finite_set,
    function,
    index,
    log,
    mass_function,
    max_over_paths,
    maximum,
    scalar,
    sizes,
    sum_over_paths,
)

D = Derivation("Hidden Markov models", name="hmm")
S, X = finite_set("Scal"), finite_set("Xcal")
r, s, other = index("r s s'", S)
start, a, b = mass_function("p_0", S), mass_function("a", S, given=S), mass_function("b", X, given=S)
T = sizes("T")
states, outputs = element("y", S, over=T), element("o", X, over=T)
t, now = index("t", T), index("t", T - 1)


def steps(first: Expression | int, last: Expression) -> Expression:
    k = index("k", last, first)
    return Product(a(states[k], states[k - 1]) * b(outputs[k], states[k]), k)


def up_to(last: Expression) -> Expression:
    product: Expression = start(states[1]) * b(outputs[1], states[1]) * steps(2, last)
    return product


D.say("A hidden state moves by the transition $a$, and emits each observation by $b$. The joint is their product.")
D.let(S, X, start, a, b, states, outputs)
likelihood = sum_over_paths(up_to(T), states, 1, T)
c = D.chain(sum_over_paths(likelihood, outputs, 1, T)).eq(1, "sum from the last factor back")
c.result("chain-joint", "The joint sums to one, at any length")

D.section("Forward and backward")
alpha = D.define("alpha", sum_over_paths(up_to(t), states, 1, t, fixed={t: s}), t, s, reason="the joint of the past")
D.chain(alpha(1, s)).eq(start(s) * b(outputs[1], s), "a path of one state")
c = D.chain(alpha(now + 1, s)).eq(b(outputs[now + 1], s) * Sum(alpha(now, r) * a(s, r), r), "split off the last step")
c.result("chain-forward", "The forward recursion")
c = D.chain(likelihood).eq(Sum(alpha(T, s), s), "sum over the last state")
c.result("chain-likelihood", "The likelihood of a chain of any length")
beta = D.define("beta", sum_over_paths(steps(t + 1, T), states, t, T, fixed={t: r}), t, r, reason="that of the future")
D.chain(beta(T, r)).eq(1, "an empty product")
ahead = a(s, r) * b(outputs[now + 1], s) * beta(now + 1, s)
D.chain(beta(now, r)).eq(Sum(ahead, s), "split off the first step").result("chain-backward", "The backward recursion")
c = D.chain(sum_over_paths(up_to(T), states, 1, T, fixed={now: r, now + 1: s}))
c.eq(alpha(now, r) * ahead, "past and future come apart")
c.result("chain-pair", "The joint of two neighbouring states with all observations")

D.section("The best path")
best = D.define("delta", max_over_paths(up_to(t), states, 1, t, fixed={t: s}), t, s, reason="the best path to a state")
c = D.chain(best(now + 1, s))
c.eq(b(outputs[now + 1], s) * maximum(best(now, r) * a(s, r), r), "positive factors pass through a maximum")
c.result("chain-viterbi", "The Viterbi recursion")
c = D.chain(max_over_paths(up_to(T), states, 1, T)).eq(maximum(best(T, s), s), "choose the last state")
c.result("chain-best-path", "The best path of any length")

D.section("One step, for any weights")
U, V = finite_set("Ucal"), finite_set("Vcal")
u, v, new = index("u", U), index("v", V), element("x", X)
w, f = function("w", U, S, positive=True), function("f", V, S, positive=True)
D.say(
    "The same steps serve wherever the past $u$ and the future $v$ meet only through one transition from $r$ to $s$, "
    "which emits $x$. Their weights $w$ and $f$ may be anything positive."
)
alpha = D.define("alpha", Sum(w(u, r), u), r, reason="the forward message")
c = D.chain(Sum(w(u, r) * a(s, r) * b(new, s), u, r)).eq(b(new, s) * Sum(alpha(r) * a(s, r), r), "sum over $u$ first")
c.result("forward", "The forward message at the next time")
beta = D.define("beta", Sum(f(v, s), v), s, reason="the backward message")
c = D.chain(Sum(a(s, r) * b(new, s) * f(v, s), s, v)).eq(Sum(a(s, r) * b(new, s) * beta(s), s), "sum over $v$ first")
c.result("backward", "The backward message at the time before")
c = D.chain(Sum(w(u, r) * a(s, r) * b(new, s) * f(v, s), u, v))
c.eq(alpha(r) * a(s, r) * b(new, s) * beta(s), "past and future come apart")
c.result("pair", "The joint of two neighbouring states with all observations")
best = D.define("delta", maximum(w(u, r), u), r, reason="the best path to a state")
c = D.chain(maximum(w(u, r) * a(s, r) * b(new, s), u, r))
c.eq(b(new, s) * maximum(best(r) * a(s, r), r), "positive factors pass through a maximum")
c.result("viterbi", "The Viterbi recursion")

D.section("Short chains, written out")
y, x = index("y_1 y_2 y_3 y_4", S), [element(f"x_{t}", X) for t in (1, 2, 3, 4)]


def joint(length: int, seen: list[Expression] = x) -> Expression:
    product: Expression = start(y[0]) * b(seen[0], y[0])
    for t in range(1, length):
        product *= a(y[t], y[t - 1]) * b(seen[t], y[t])
    return product


o = index("o_1 o_2", X)
D.chain(Sum(joint(2, o), *y[:2], *o)).eq(1, "sum from the last factor back").result("joint", "The joint sums to one")
D.let(*x)
forward = [D.define("alpha_1", start(s) * b(x[0], s), s)]
viterbi = forward[0]
for t in (1, 2, 3):
    forward.append(D.define(f"alpha_{t + 1}", b(x[t], s) * Sum(forward[-1](r) * a(s, r), r), s))
    c = D.chain(Sum(joint(t + 1), *y[: t + 1])).eq(Sum(forward[t](s), s), "the forward recursion")
    c.result(f"likelihood-{t + 1}", f"The likelihood of {t + 1} observations")
    viterbi = D.define(f"delta_{t + 1}", b(x[t], s) * maximum(viterbi(r) * a(s, r), r), s)
    c = D.chain(maximum(joint(t + 1), *y[: t + 1])).eq(maximum(viterbi(s), s), "the Viterbi recursion")
    c.result(f"best-path-{t + 1}", f"The best path of length {t + 1}")
D.say("The backward messages meet the forward ones at any time, and give the same likelihood.")
backward = None
for t in (3, 2, 1):
    step = a(s, r) * b(x[t], s)
    backward = D.define(f"beta_{t}", Sum(step * backward(s) if backward else step, s), r)
    D.chain(Sum(forward[t - 1](r) * backward(r), r)).eq(Sum(forward[3](s), s), "the backward recursion")

D.section("Learning from seen states")
t, j, symbol = index("t", T - 1), index("j", T), index("o", X)
path, seen = element("z", S, over=T), element("e", X, over=T)
D.say("At any length, the log-likelihood of states $z$ and observations $e$ depends on them only through counts.")
transitions, emissions = a(path[t + 1], path[t]), b(seen[j], path[j])
c = D.chain(log(start(path[1]) * Product(transitions, t) * Product(emissions, j)))
c.eq(log(start(path[1])) + Sum(log(transitions), t) + Sum(log(emissions), j), "the logarithm of the joint")
counted = D.define("c", Sum(delta(path[t], r) * delta(path[t + 1], s), t), r, s, reason="the count of a transition")
c = D.chain(Sum(log(transitions), t)).eq(Sum(counted(r, s) * log(a(s, r)), r, s), "collect equal terms")
c.result("counts", "The log-likelihood of the transitions")
emitted = D.define("l", Sum(delta(path[j], s) * delta(seen[j], symbol), j), s, symbol, reason="that of an emission")
D.chain(Sum(log(emissions), j)).eq(Sum(emitted(s, symbol) * log(b(symbol, s)), s, symbol), "collect equal terms")
D.say("The two sums have one form, so we maximise only the first, for any positive counts $n$.")
n = function("n", S, S, positive=True)
shares = D.define("ahat", n(r, s) / Sum(n(r, other), other), s, given=r, reason="the shares of the counts")
c = D.chain(Sum(n(r, s) * log(a(s, r)), r, s) - Sum(n(r, s) * log(shares(s, r)), r, s))
c.eq(Sum(n(r, s) * log(a(s, r) / shares(s, r)), r, s), "the logarithm of a quotient")
c.le(Sum(n(r, s) * (a(s, r) / shares(s, r) - 1), r, s), r"$\log t \le t - 1$").eq(0, "each row of $a$ sums to one")
c.result("estimate", "No transitions are more likely than the shares of the counts")

D.section("Learning from hidden states: EM")
H = finite_set("Hcal")
h, g = index("h g", H)
old, improved, m = function("P", H, positive=True), function("Q", H, positive=True), function("m", H, S, S)
D.say("Let $h$ be a whole hidden path, and $P$ and $Q$ its joint with the observations under old and new parameters.")
q = D.define("q", old(h) / Sum(old(g), g), h, reason="the posterior under the old parameters")
c = D.chain(log(Sum(improved(h), h)) - log(Sum(old(h), h))).eq(log(Sum(q(h) * improved(h) / old(h), h)), "one ratio")
c.ge(Sum(q(h) * log(improved(h) / old(h)), h), "Jensen's inequality")
c.eq(Sum(q(h) * log(improved(h)), h) - Sum(q(h) * log(old(h)), h), "the logarithm of a quotient")
c.result("em", "Raising the expected log joint raises the likelihood")
D.say("If $m$ counts the transitions of a path, the expected log joint is that of seen states with expected counts.")
c = D.chain(Sum(q(h) * Sum(m(h, r, s) * log(a(s, r)), r, s), h))
c.eq(Sum(Sum(q(h) * m(h, r, s), h) * log(a(s, r)), r, s), "swap the sums")
c.result("expected-counts", "The update takes the shares of the expected counts")

D.section("The fair and the loaded die")
k, prior = sizes("k"), scalar("rho", positive=True)
D.say(r"A die is loaded with probability $\rho$, and then shows a six half the time. It has just shown $k$ sixes.")
D.assume(prior < 1)
loaded, fair = prior / 2**k, (1 - prior) / 6**k
c = D.chain(loaded / (loaded + fair)).eq(3**k * prior / (3**k * prior + 1 - prior), "each six triples the odds")
c.result("die", "The posterior that the die is loaded, if it is never swapped")
