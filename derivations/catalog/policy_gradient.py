from derivations import (
    Derivation,
    Expression,
    Product,
    Sum,
    element,
    finite_set,
    function,
    grad,
    identity,
    index,
    integers,
    log,
    mass_function,
    matrix,
    scalar,
    sizes,
    sum_over_paths,
    vector,
)

D = Derivation("The policy gradient", name="policy-gradient")
S, A = finite_set("Scal"), finite_set("Acal")
n, d, T = sizes("n d T")
gamma = scalar("gamma", positive=True)

D.section("The Bellman equation")
M, rho = matrix("M", n, n), vector("rho", n)
D.say(r"""Under a fixed policy, row $i$ of $M$ is the law of the state that follows the state $i$, and $\rho$ holds
    the mean reward in each state. After $k$ steps the mean reward is then $M^k \rho$.""")
h = index("h", integers(0))
k = index("k", integers(0, h - 1))
V = D.define("V", Sum(gamma**k * M**k * rho, k), h, reason="the value of $h$ steps")
D.chain(V[h + 1]).eq(rho + gamma * M * V[h], "split off the first step").result("bellman", "The Bellman equation")
v = D.define("v", (identity(n) - gamma * M).I * rho, reason="the value without a horizon")
D.chain(v).eq(rho + gamma * M * v, "multiply out").result("fixed-point", "It solves the Bellman equation")
D.chain(v - V[h]).eq(gamma**h * M**h * v, "a geometric sum").result("tail", "What a horizon leaves out")

D.section("The gradient, at any horizon")
theta = vector("theta", d)
start, move, r = mass_function("p_0", S), mass_function("P", S, given=(S, A)), function("r", S, A)
pi = mass_function("pi", A, given=(S, theta))
s, a = element("s", S, over=T), element("a", A, over=T)
t, u, k = index("t", T), index("u", T), index("k", T, 2)
D.say(r"A trajectory has the states $s$ and the actions $a$. Only the policy $\pi$ depends on the parameters.")
p = start(s[1]) * Product(move(s[k], s[k - 1], a[k - 1]), k) * Product(pi(a[u], s[u], theta), u)
R = Sum(gamma ** (u - 1) * r(s[u], a[u]), u)
score = grad(log(pi(a[t], s[t], theta)), theta)


def over_trajectories(body: Expression) -> Expression:
    return sum_over_paths(sum_over_paths(body, a, 1, T), s, 1, T)


D.chain(grad(log(p), theta)).eq(Sum(score, t), "the dynamics drop out")
c = D.chain(grad(over_trajectories(p * R), theta))
c.eq(over_trajectories(p * R * grad(log(p), theta)), "the derivative of a logarithm")
c.eq(over_trajectories(p * R * Sum(score, t)), "the dynamics drop out").result("gradient", "The policy gradient")

D.section("A baseline")
b = function("b", S)
state, action = index("x", S), index("y", A)
c = D.chain(Sum(pi(action, state, theta) * grad(log(pi(action, state, theta)), theta), action))
c.eq(grad(Sum(pi(action, state, theta), action), theta), "the derivative of a logarithm").eq(
    0, "the policy sums to one"
)
D.say("The steps after a time $t$ sum to one, so the same holds there, and any function of the state may be taken off.")
c = D.chain(over_trajectories(p * Sum((R - b(s[t])) * score, t)))
c.eq(over_trajectories(p * R * Sum(score, t)), "the score has mean zero")
c.result("baseline", "A baseline leaves the gradient unchanged")
