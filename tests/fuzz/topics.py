"""Random claims beyond algebra. Each is true by construction, unless it is a trap: one that only looks true."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special, stats

from .expressions import (
    OO,
    PI,
    Expression,
    cos,
    derivative,
    exp,
    function,
    integral,
    lifted,
    limit,
    log,
    names,
    operator,
    sin,
    sqrt,
    substituted,
    tanh,
    total,
)

a, b, s, r, p, N, T = names("a b s r p N T")
DECLARATIONS = {
    "a": r"Let $a \in \mathbb{R}$.",
    "b": r"Let $b \in \mathbb{R}$.",
    "s": "Let $s > 0$.",
    "r": "Let $r > 0$.",
    "p": "Let $0 < p < 1$.",
    "N": r"Let $N \in \mathbb{N}$.",
    "T": r"Let $T \in \mathbb{N}$.",
}
u, v, w, h, n, i, k, x, y = names("u v w h n i k x y")
larger, smaller, relu, sigmoid, softplus = map(operator, ("max", "min", "relu", "sigmoid", "softplus"))
E, Var, E_given, Var_given, if_less = map(operator, ("E", "Var", "E given", "Var given", "if less"))
arg_max, arg_min = map(operator, ("arg max", "arg min"))
g, member, z = function("g", "g(#)"), function("x", "x_{#}"), function("z", "z_{#}")
ONE = lifted(1)


def numbers(rng):
    real, positive = (
        rng.normal(size=2) * rng.choice([0.3, 1, 1, 4]),
        np.exp(rng.normal(size=2) * rng.choice([0.5, 1.5])),
    )
    counts = rng.integers(1, 7, size=2) * 1.0
    return dict(zip("absrNT", (*real, *positive, *counts), strict=True)) | {"p": rng.uniform(0.02, 0.9)}


@dataclass(frozen=True)
class Claim:
    lhs: Expression
    sign: str
    rhs: Expression
    sentences: str = ""
    needs: str = ""  # the letters that the sentences use
    drawn: Callable = lambda rng, values: {}
    trap: str | None = None  # "false", "undefined" if a side has no value, or "either" if the oracle must tell


class Topics:
    def __init__(self, random):
        self.pick = lambda *options: random.choice(options)

    def real(self):
        return self.pick(a, b, a, b, a + b, a - 1, 2 * b, a * b, a - s)

    def positive(self):
        return self.pick(s, r, s, r, s + r, 2 * s, 1 + a**2, s * r, lifted(2))

    def curve(self, of):
        """A smooth function, and its slope."""
        c, q = self.pick(a, b, lifted(2)), self.positive()
        return self.pick(
            (of**3 + c * of, 3 * of**2 + c),
            (c * of**2, 2 * c * of),
            (exp(c * of), c * exp(c * of)),
            (sin(c * of), c * cos(c * of)),
            (of * exp(-of), (1 - of) * exp(-of)),
            (log(q + of**2), 2 * of / (q + of**2)),
            (sqrt(q + of**2), of / sqrt(q + of**2)),
            (tanh(of), 1 - tanh(of) ** 2),
        )

    def integrals(self):
        (F, f), (G, dG), q, c = self.curve(u), self.curve(u), self.positive(), self.real()
        low, high = self.pick((0, 1), (0, s), (-1, 1), (b, b + 1), (1, 2))

        def between(body):
            return substituted(body, u, high) - substituted(body, u, low)

        odd, slow = self.pick(u, u**3, u / (1 + u**2)), self.pick(1 / u, 1 / sqrt(u), ONE + 0 * u)
        return self.pick(
            Claim(integral(u, f, low, high), "=", between(F)),
            Claim(integral(u, f + c * dG, low, high), "=", between(F) + c * integral(u, dG, low, high)),
            Claim(integral(u, u * f, low, high), "=", between(u * F) - integral(u, F, low, high)),
            Claim(derivative(s, integral(u, substituted(G, s, r), 0, s)), "=", substituted(substituted(G, s, r), u, s)),
            Claim(integral(u, u**2 * exp(-q * u), 0, OO), "=", 2 / q**3),
            Claim(integral(u, exp(-q * (u - c) ** 2), -OO, OO), "=", sqrt(PI / q)),
            Claim(integral(u, abs(u - p), 0, 1), "=", (p**2 + (1 - p) ** 2) / 2),
            Claim(integral(u, integral(w, c * u * w, 0, u), 0, s), "=", c * s**4 / 8),
            self.pick(
                Claim(integral(u, q * odd, -OO, OO), "=", lifted(0), trap="undefined"),
                Claim(integral(u, q / u**2, -1, 1), "=", -2 * q, trap="undefined"),
                Claim(integral(u, q / u, -1, 2), "=", q * log(2), trap="undefined"),
                Claim(integral(u, slow, 1, OO) - integral(u, slow, 1, OO) + c, "=", c, trap="undefined"),
                Claim(integral(u, exp(q * u), 0, OO), "=", -1 / q, trap="undefined"),
                Claim(derivative(p, derivative(p, integral(u, q * abs(u - p), 0, 1))), "=", lifted(0), trap="false"),
                Claim(integral(u, 2 * sqrt(a**2 * u**2), 0, 1), "=", a, trap="false"),
            ),
        )

    def _bound(self):
        c, d, q, t = self.real(), self.real(), self.positive(), self.positive()
        return self.pick(
            (2 * c * d, c**2 + d**2),
            (c * d, q / 2 * c**2 + d**2 / (2 * q)),
            (sqrt(q * t), (q + t) / 2),
            (1 + c, exp(c)),
            (log(q), q - 1),
            (abs(c + d), abs(c) + abs(d)),
            ((c + d) ** 2, 2 * c**2 + 2 * d**2),
            (p * log(q) + (1 - p) * log(t), log(p * q + (1 - p) * t)),
            (sqrt(q + t), sqrt(q) + sqrt(t)),
            (p * (1 - p), ONE / 4),
            (q / (q + t), ONE),
            (p**N, p),
        )

    def inequalities(self):
        (low, high), (other, above), q = self._bound(), self._bound(), self.positive()
        low, high = self.pick(
            (low, high), (low, high), (low + other, high + above), (q * low, q * high), (b - high, b - low)
        )
        return self.pick(
            *[Claim(low, r"\le", high), Claim(high, r"\ge", low)] * 3,
            Claim(high, r"\le", low, trap="false"),
            Claim(a * low, r"\le", a * high, trap="false"),
        )

    def optima(self):
        c, q, t = self.real(), self.positive(), self.positive()
        variable, body, best = self.pick(
            (u, -q * (u - c) ** 2, c),
            (u, c * u - q * u**2, c / (2 * q)),
            (u, -((u - a) ** 2) - q * (u - b) ** 2, (a + q * b) / (1 + q)),
            (u, q * u - exp(u), log(q)),
            (v, q * log(v) - t * v, q / t),
            (v, -q / v - t * v, sqrt(q / t)),
        )
        bounds = r"Let $u \in \mathbb{R}$." if variable == u else "Let $v > 0$."
        twin_peaks = arg_max(u, -(((u - c) ** 2 - q**2) ** 2))
        return self.pick(
            *[Claim(arg_max(variable, body), "=", best, bounds), Claim(arg_min(variable, b - body), "=", best, bounds)]
            * 2,
            Claim(arg_max(variable, t * body + a), "=", arg_max(variable, body), bounds),
            self.pick(
                Claim(twin_peaks, "=", c + q, r"Let $u \in \mathbb{R}$.", trap="undefined"),
                Claim(arg_min(variable, body), "=", best, bounds, trap="undefined"),
                Claim(arg_max(u, u**3 - 3 * q**2 * u), "=", -q, r"Let $u \in \mathbb{R}$.", trap="undefined"),
            ),
        )

    def hypotheses(self):
        c, d, q = self.real(), self.real(), self.positive()
        floor, at_floor = self.pick(
            ("0", lambda t: 0), ("t^2", lambda t: t**2), ("1 - t", lambda t: 1 - t), ("a", lambda t: a)
        )

        def claim(lhs, sign, rhs, given, curve, trap=None):
            def drawn(rng, values):
                weights = rng.normal(size=3) * rng.integers(2, size=3)
                return {"g": lambda t: curve(t, weights, values)}

            sentences = rf"Let $g : \mathbb{{R}} \to \mathbb{{R}}$. Assume {given}."
            return Claim(lifted(lhs), sign, lifted(rhs), sentences, "as", drawn, trap)

        def above(t, c, values):
            return {"0": 0, "t^2": t**2, "1 - t": 1 - t, "a": values["a"]}[floor] + (c[0] + c[1] * t) ** 2

        def convex(t, c, _):
            return c[0] * t + c[1] ** 2 * t**2 + abs(c[2]) * np.logaddexp(0, t)

        def rising(t, c, _):
            return c[0] + c[1] ** 2 * t**3 + abs(c[2]) * np.tanh(t)

        def gentle(t, c, values):
            return c[0] + values["s"] * (np.cos(c[1]) * (np.sin(t) if c[2] else t))

        everywhere = rf"$g(t) \ge {floor}$ for all $t \in \mathbb{{R}}$"
        lipschitz = self.pick("$g$ is $s$-Lipschitz", r"$|g(t) - g(w)| \le s |t - w|$ for all $t, w \in \mathbb{R}$")
        return self.pick(
            claim(g(c), r"\ge", at_floor(c), everywhere, above),
            claim(q * g(c) + g(d), r"\ge", q * at_floor(c) + at_floor(d), everywhere, above),
            claim(g(p * c + (1 - p) * d), r"\le", p * g(c) + (1 - p) * g(d), "$g$ is convex", convex),
            claim(g(c), r"\le", g(c + q), "$g$ is nondecreasing", rising),
            claim(abs(g(c) - g(d)), r"\le", s * abs(c - d), lipschitz, gentle),
            self.pick(
                claim(g(-q), r"\ge", 0, r"$g(t) \ge 0$ for all $t > 0$", lambda t, c, _: t, "false"),
                claim(g(a + q), r"\ge", 0, r"$g(a) \ge 0$", lambda t, c, values: values["a"] - t, "false"),
                claim(g(c), r"\ge", 0, r"$g(t) \ge 0$ for some $t \in \mathbb{R}$", lambda t, c, _: -(t**2), "false"),
                claim(g(c), ">", at_floor(c), everywhere, above, "false"),
            ),
        )

    def _law(self):
        """In LaTeX, with its mean, its variance, and outcomes and chances that give its first moments."""

        def gauss(rule, point):
            return lambda values: (point((found := rule(values))[0], values), found[1] / found[1].sum())

        def counts(mass):
            return lambda values: (np.arange(400.0), mass(np.arange(400), values))

        hermite, legendre = special.roots_hermitenorm(12), special.roots_legendre(12)
        return self.pick(
            (r"\mathcal{N}(a, s)", a, s, gauss(lambda _: hermite, lambda t, c: c["a"] + np.sqrt(c["s"]) * t)),
            (r"\mathcal{U}(0, s)", s / 2, s**2 / 12, gauss(lambda _: legendre, lambda t, c: c["s"] * (1 + t) / 2)),
            (
                r"\operatorname{Gamma}(s, r)",
                s / r,
                s / r**2,
                gauss(lambda c: special.roots_genlaguerre(12, c["s"] - 1), lambda t, c: t / c["r"]),
            ),
            (r"\operatorname{Poisson}(s)", s, s, counts(lambda at, c: stats.poisson.pmf(at, c["s"]))),
            (r"\operatorname{Bern}(p)", p, p * (1 - p), counts(lambda at, c: stats.bernoulli.pmf(at, c["p"]))),
            (
                r"\operatorname{Bin}(N, p)",
                N * p,
                N * p * (1 - p),
                counts(lambda at, c: stats.binom.pmf(at, c["N"], c["p"])),
            ),
        )

    def laws(self):
        (law, mean, variance, outcomes), c = self._law(), self.real()
        noise, chances = special.roots_hermitenorm(12)

        def drawn(_, values):
            points, weights = (each[:, None] for each in outcomes(values))
            given = values["b"] * points + np.sqrt(values["r"]) * noise
            return {"x": points, "y": given, "chance of x": weights, "chance of y": chances / chances.sum()}

        lhs, rhs, trap = self.pick(
            (E(c * x + 1), c * mean + 1, None),
            (E((x - c) ** 2), variance + (mean - c) ** 2, None),
            (Var(c * x + b), c**2 * variance, None),
            (E_given(c * y + x), c * b * x + x, None),
            (E_given(y**2), b**2 * x**2 + r, None),
            (E(x * y), b * (variance + mean**2), None),
            (Var(y), E(Var_given(y)) + Var(E_given(y)), None),
            (E(E_given(x * y)), E(x * y), None),
            (Var(x + y), (1 + b) ** 2 * variance + r, None),
            self.pick(
                (Var(x + y), Var(x) + Var(y), "false"), (E_given(y), E(y), "false"), (E(x**2), E(x) ** 2, "false")
            ),
        )
        sentences = rf"Let $x \sim {law}$. Let $y \mid x \sim \mathcal{{N}}(b x, r)$."
        return Claim(lhs, "=", rhs, sentences, "absrpN", drawn, trap)

    def cases(self):
        c, d, q = self.real(), self.real(), self.positive()
        return self.pick(
            Claim(larger(c, d) + smaller(c, d), "=", c + d),
            Claim(larger(c, d), "=", (c + d + abs(c - d)) / 2),
            Claim(q * larger(c, d), "=", larger(q * c, q * d)),
            Claim(-smaller(c, d), "=", larger(-c, -d)),
            Claim(abs(c - d), "=", if_less(c, d, d - c, c - d)),
            Claim(smaller(c, d), "=", if_less(c, d, c, d)),
            Claim(relu(c) - relu(-c), "=", c),
            Claim(relu(c + d), r"\le", relu(c) + relu(d)),
            Claim(derivative(a, relu(a) ** 2), "=", 2 * relu(a)),
            self.pick(
                Claim(b * larger(a, q), "=", larger(b * a, b * q), trap="false"),
                Claim(derivative(a, abs(a)), "=", ONE, trap="false"),
            ),
        )

    def recurrences(self):
        def claim(lhs, sign, rhs, rule, step, trap=None, start=None):
            def drawn(rng, values):
                members = [values[start] if start else rng.normal()]
                for at in range(20):
                    members.append(step(members[-1], at, values, rng.integers(2) * rng.exponential()))
                return {"x": lambda at: members[round(float(at))]}

            sentences = rf"Let $x_t \in \mathbb{{R}}$. Assume ${rule}$ for all $t \ge 0$."
            return Claim(lhs, sign, rhs, sentences + f" Assume $x_0 = {start}$." * bool(start), "absp", drawn, trap)

        affine = "x_{t+1} = a x_t + b", lambda last, at, c, _: c["a"] * last + c["b"]
        average = "x_{t+1} = p x_t + (1 - p) b", lambda last, at, c, _: c["p"] * last + (1 - c["p"]) * c["b"]
        counting = "x_{t+1} = x_t + t", lambda last, at, c, _: last + at
        falling = r"x_{t+1} \le p x_t", lambda last, at, c, slack: c["p"] * last - slack
        unsigned = r"x_{t+1} \le a x_t", lambda last, at, c, slack: c["a"] * last - slack
        return self.pick(
            claim(member(T + 2), "=", a**2 * member(T) + (a + 1) * b, *affine),
            claim(member(3), "=", a**3 * member(0) + (a**2 + a + 1) * b, *affine),
            claim(member(T), "=", p**T * member(0) + (1 - p**T) * b, *average),
            claim(member(T + 1) - b, "=", p * (member(T) - b), *average),
            claim(member(T), "=", member(0) + T * (T - 1) / 2, *counting),
            claim(member(T), r"\le", p**T * member(0), *falling),
            claim(member(T + 1), "=", member(T), *average, start="b"),
            claim(member(T + 1), r"\ge", s, *counting, start="s"),
            claim(member(T + 1), r"\le", s, *falling, start="s"),
            Claim(total(k, b * p**k, T, OO), "=", b * p**T / (1 - p)),
            Claim(total(k, k * p**k, 1, OO), "=", p / (1 - p) ** 2),
            self.pick(
                claim(member(T + 2), r"\le", a**2 * member(T), *unsigned, "false"),
                claim(member(T), r"\ge", p**T * member(0), *falling, "false"),
                Claim(total(k, (1 + s) ** k, 0, OO), "=", -1 / s, trap="undefined"),
            ),
        )

    def entries(self):
        c = self.real()

        def over(body):
            return total(i, body, 1, N)

        lhs, sign, rhs = self.pick(
            (sigmoid(c) + sigmoid(-c), "=", ONE),
            (derivative(a, sigmoid(b * a)), "=", b * sigmoid(b * a) * (1 - sigmoid(b * a))),
            (derivative(a, softplus(a)), "=", sigmoid(a)),
            (log(sigmoid(c)), "=", -softplus(-c)),
            (tanh(c), "=", 2 * sigmoid(2 * c) - 1),
            (log(over(exp(z(i) + c))), "=", c + log(over(exp(z(i))))),
            (derivative(a, log(over(exp(a * z(i))))), "=", over(z(i) * exp(a * z(i))) / over(exp(a * z(i)))),
            (over(relu(z(i)) + relu(-z(i))), "=", over(abs(z(i)))),
            (over(z(i)) ** 2, r"\le", N * over(z(i) ** 2)),
            (over(sigmoid(z(i))), r"\le", N),
        )

        def drawn(rng, _):
            entries = rng.normal(size=7)
            return {"z": lambda at: entries[round(float(at))]}

        return Claim(lhs, sign, rhs, r"Let $z_1, \dots, z_N \in \mathbb{R}$.", "N", drawn)

    def limits(self):
        (F, f), c, q = self.curve(u), self.real(), self.positive()

        def at(body, point):
            return substituted(body, u, point)

        return self.pick(
            Claim(limit(h, (at(F, c + h) - at(F, c)) / h, 0), "=", at(f, c)),
            Claim(limit(h, (at(F, c + h) - at(F, c - h)) / (2 * h), 0), "=", at(f, c)),
            Claim(limit(h, (exp(c * h) - 1 - c * h) / h**2, 0), "=", c**2 / 2),
            Claim(limit(h, sin(c * h) / (q * h), 0), "=", c / q),
            Claim(limit(n, (c * n**2 + n) / (q * n**2 + 1), OO), "=", c / q),
            Claim(limit(n, n * log(1 + c / n), OO), "=", c),
            self.pick(
                Claim(limit(h, q * abs(h) / h, 0), "=", q, trap="undefined"),
                Claim(limit(h, q / h, 0) - limit(h, q / h, 0), "=", lifted(0), trap="undefined"),
                Claim(limit(n, sin(n), OO) * 0 + q, "=", q, trap="undefined"),
            ),
        )

    NAMES = ("integrals", "inequalities", "optima", "hypotheses", "laws", "cases", "recurrences", "entries", "limits")

    def claim(self, topic):
        """An equation may stand in surroundings, or be turned round."""
        claim = getattr(self, topic)()
        if claim.sign != "=" or topic == "optima":
            return claim
        other = self.real()
        return self.pick(
            claim,
            claim,
            replace(claim, lhs=claim.lhs + other, rhs=other + claim.rhs),
            replace(claim, lhs=claim.lhs * s, rhs=s * claim.rhs),
        )
