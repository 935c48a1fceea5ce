from derivations import (
    Derivation,
    Eq,
    for_all,
    function,
    function_is,
    grad,
    index,
    integers,
    norm,
    scalar,
    sizes,
    vector,
)

D = Derivation("Gradient descent", name="gradient-descent")
d, T = sizes("d T")
u, z = vector("u z", d)
f, L = function("f", u), scalar("L", positive=True)
t = index("t", integers(0))
x = vector("x", d, over=integers(0))

D.say("The gradient of $f$ changes by at most $L$ times the distance moved, and each step has the size $1/L$.")
D.assume(function_is(f, "smooth", L))
g = D.define("g", grad(f(u), u), u, reason="the gradient")
D.assume(for_all(Eq(x[t + 1], x[t] - g(x[t]) / L), t))

D.section("The descent lemma")
step = x[t + 1] - x[t]
c = D.chain(f(x[t + 1])).le(f(x[t]) + g(x[t]).T * step + L / 2 * norm(step) ** 2, "smoothness")
c.eq(f(x[t]) - norm(g(x[t])) ** 2 / (2 * L), "insert the step")
descent = c.eq(f(x[t]) - L / 2 * norm(step) ** 2, "in terms of its length").result("descent", "Each step goes downhill")

D.section("Convex functions")
D.assume(function_is(f, "convex"))
D.say("We compare with any point $z$, such as a minimiser.")
c = D.chain(f(x[t + 1]) - f(z))
c.le(f(x[t]) - f(z) - norm(g(x[t])) ** 2 / (2 * L), "the descent lemma", using=descent)
c.le(g(x[t]).T * (x[t] - z) - norm(g(x[t])) ** 2 / (2 * L), "a tangent lies below")
gap = c.eq(L / 2 * (norm(x[t] - z) ** 2 - norm(x[t + 1] - z) ** 2), "complete the square")
Phi = D.define("Phi", t * (f(x[t]) - f(z)) + L / 2 * norm(x[t] - z) ** 2, t, reason="a potential")
falls = D.chain(Phi[t + 1]).le(t * (f(x[t + 1]) - f(z)) + L / 2 * norm(x[t] - z) ** 2, "that bound", using=gap)
falls.le(Phi[t], "each step goes downhill", using=descent)
c = D.chain(f(x[T]) - f(z)).le(Phi[T] / T, "a square is not negative")
c.le(Phi[0] / T, "the potential never rises", using=falls).eq(
    L * norm(x[0] - z) ** 2 / (2 * T), r"definition of $\Phi$"
)
c.result("convex", "The gap shrinks like one over the number of steps")

D.section("Strongly convex functions")
mu = scalar("mu", positive=True)
D.assume(function_is(f, "strongly convex", mu), mu < L, for_all(f(z) <= f(u), u))
c = D.chain(norm(x[t + 1] - z) ** 2)
c.eq(norm(x[t] - z) ** 2 - 2 / L * g(x[t]).T * (x[t] - z) + norm(g(x[t])) ** 2 / L**2, "insert the step")
c.le((1 - mu / L) * norm(x[t] - z) ** 2 - 2 / L * (f(x[t]) - f(z)) + norm(g(x[t])) ** 2 / L**2, "strong convexity")
c.le((1 - mu / L) * norm(x[t] - z) ** 2 - 2 / L * (f(x[t + 1]) - f(z)), "the descent lemma", using=descent)
shrinks = c.le((1 - mu / L) * norm(x[t] - z) ** 2, "$z$ is the minimiser").result(
    "contraction", "Each step shrinks the distance"
)
Psi = D.define("Psi", norm(x[t] - z) ** 2 / (1 - mu / L) ** t, t, reason="a potential")
falls = D.chain(Psi[t + 1]).le(Psi[t], "each step shrinks the distance", using=shrinks)
fallen = D.chain(Psi[T]).le(Psi[0], "by induction", using=falls)
c = D.chain(norm(x[T] - z) ** 2).eq((1 - mu / L) ** T * Psi[T], r"definition of $\Psi$")
c.le((1 - mu / L) ** T * Psi[0], "the potential never rises", using=fallen)
c.eq((1 - mu / L) ** T * norm(x[0] - z) ** 2, r"definition of $\Psi$")
c.result("strongly-convex", "The distance shrinks geometrically")
