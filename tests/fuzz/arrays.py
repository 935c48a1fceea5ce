"""Random claims about vectors and matrices: layers, gradients, convex functions, the Loewner order and iterations.

A vector is a column, so every value is a number or a two-dimensional array.
"""

import numpy as np
from scipy import special

from .expressions import Expression, exp, function, lifted, log, names, node, operator, sqrt, tanh, total
from .topics import ONE, Claim, T, Topics, a, b, k, p, r, relu, s, sigmoid

SIZE = 3
x, y, z, A, B, P, Q, UNIT, ONES = names(r"\mathbf{x} \mathbf{y} \mathbf{z} A B P Q I \mathbf{1}")
times, turned, inverse, hadamard, diag, trace = map(operator, ("matmul", "T", "inv", "hadamard", "diag", "trace"))
norm, spectral, largest, smallest = map(operator, ("norm", "spectral norm", "largest", "smallest"))
softmax, gradient, log_det = map(operator, ("softmax", "gradient", "log det"))
f, slope, iterate = function("f", "f(#)"), function("slope", r"\nabla f(#)"), function("w", r"\mathbf{w}_{#}")

_DECLARED = (
    r"Let $\mathbf{x}, \mathbf{y}, \mathbf{z} \in \mathbb{R}^d$. Let $A, B, P, Q \in \mathbb{R}^{d \times d}$. "
    "Assume that $P$ is positive definite. Assume that $Q$ is positive definite."
)
_FUNCTION = r"Let $f : \mathbb{R}^d \to \mathbb{R}$."


def dot(left, right):
    return times(turned(left), right)


def _arrays(rng):
    scale = rng.choice([0.3, 1, 2])
    found = {each.parts[0]: rng.normal(size=(SIZE, 1)) * scale for each in (x, y, z)}
    found |= {name: rng.normal(size=(SIZE, SIZE)) for name in "ABPQ"}
    found |= {name: found[name] @ found[name].T + rng.choice([0.1, 1]) * np.eye(SIZE) for name in "PQ"}
    return found | {"I": np.eye(SIZE), r"\mathbf{1}": np.ones((SIZE, 1))}


def _curved(rng, low, high):
    """A function, and its gradient, whose curvature in every direction stays between the bounds."""
    axes, _ = np.linalg.qr(rng.normal(size=(SIZE, SIZE)))
    least, most = np.sort(np.clip(rng.uniform(-0.5, 1.5, size=(2, SIZE, 1)), 0, 1) * (high - low) + low, axis=0)
    tilt, bend = rng.normal(size=(SIZE, 1)), 4 * (most - least)

    def value(point):
        along = axes.T @ point
        return np.sum(tilt * along + least * along**2 / 2 + bend * np.logaddexp(0, along))

    return {"f": value, "slope": lambda at: axes @ (tilt + least * (axes.T @ at) + bend * special.expit(axes.T @ at))}


def _claim(lhs, sign, rhs, sentences="", drawn=lambda rng, values: {}, trap=None):
    def all_drawn(rng, values):
        arrays = _arrays(rng)
        return arrays | drawn(rng, values | arrays)

    return Claim(lifted(lhs), sign, lifted(rhs), f"{_DECLARED} {sentences}", "absrpT", all_drawn, trap)


class Arrays(Topics):
    NAMES = ("layers", "gradients", "convexity", "orders", "iterations")

    def vector(self) -> Expression:
        return self.pick(y, z, y, z, y + z, times(A, y), a * z, y - s * z)

    def layers(self):
        u, v, c, inner = self.vector(), self.vector(), self.real(), times(A, x) + y
        chances, gate = softmax(x), sigmoid(inner)
        return self.pick(
            _claim(softmax(u + c * ONES), "=", softmax(u)),
            _claim(dot(ONES, softmax(u)), "=", 1),
            _claim(hadamard(u, v), "=", times(diag(u), v)),
            _claim(dot(x, hadamard(u, v)), "=", dot(hadamard(x, u), v)),
            _claim(relu(u) - relu(-u), "=", u),
            _claim(exp(u + v), "=", hadamard(exp(u), exp(v))),
            _claim(gradient(x, dot(u, tanh(x))), "=", hadamard(u, ONES - hadamard(tanh(x), tanh(x)))),
            _claim(gradient(x, dot(z, gate)), "=", dot(A, hadamard(z, hadamard(gate, ONES - gate)))),
            _claim(gradient(x, dot(u, chances)), "=", times(diag(chances) - times(chances, turned(chances)), u)),
            _claim(gradient(x, log(dot(ONES, exp(x)))), "=", chances),
            self.pick(
                _claim(relu(u + x), "=", relu(u) + relu(x), trap="false"),
                _claim(times(A, tanh(u)), "=", tanh(times(A, u)), trap="false"),
                _claim(softmax(a * u), "=", softmax(u), trap="false"),
            ),
        )

    def gradients(self):
        u, c, inner = self.vector(), self.real(), times(A, x) + y

        def of_f(lhs, rhs, trap=None):
            return _claim(lhs, "=", rhs, _FUNCTION, lambda rng, _: _curved(rng, -2, 2), trap)

        return self.pick(
            _claim(gradient(x, norm(times(A, x) - u) ** 2), "=", 2 * dot(A, times(A, x) - u)),
            _claim(gradient(x, sqrt(s + dot(x, times(P, x)))), "=", times(P, x) / sqrt(s + dot(x, times(P, x)))),
            _claim(gradient(A, dot(y + c * z, times(A, x))), "=", times(y + c * z, turned(x))),
            _claim(gradient(A, trace(times(turned(A), times(B, A)))), "=", times(B + turned(B), A)),
            of_f(gradient(x, f(inner)), dot(A, slope(inner))),
            of_f(gradient(x, f(c * x) + s * norm(x - u) ** 2), c * slope(c * x) + 2 * s * (x - u)),
            of_f(gradient(x, exp(c * f(x))), c * exp(c * f(x)) * slope(x)),
            of_f(gradient(A, f(inner)), times(slope(inner), turned(x))),
            of_f(node("derivative", b, f(x + b * y)), dot(slope(x + b * y), y)),
            self.pick(
                of_f(gradient(x, f(inner)), slope(inner), "false"),
                _claim(gradient(x, dot(x, times(A, x))), "=", 2 * times(A, x), trap="false"),
            ),
        )

    def convexity(self):
        u = self.vector()
        tangent, distance, change = f(x) + dot(slope(x), u - x), norm(u - x) ** 2, slope(u) - slope(x)
        convex, smooth = ("convex", lambda c: (0, 3)), ("$s$-smooth", lambda c: (-c["s"], c["s"]))
        both = "convex and $s$-smooth", lambda c: (0, c["s"])
        strong = "$r$-strongly convex", lambda c: (c["r"], c["r"] + 2)

        def claim(lhs, sign, rhs, words, bounds, trap=None):
            sentences = f"{_FUNCTION} Assume that $f$ is {words}."
            return _claim(lhs, sign, rhs, sentences, lambda rng, values: _curved(rng, *bounds(values)), trap)

        return self.pick(
            claim(f(u), r"\ge", tangent, *convex),
            claim(f(p * x + (1 - p) * u), r"\le", p * f(x) + (1 - p) * f(u), *convex),
            claim(dot(change, u - x), r"\ge", 0, *convex),
            claim(f(u), r"\le", tangent + s / 2 * distance, *smooth),
            claim(f(x - slope(x) / s), r"\le", f(x) - norm(slope(x)) ** 2 / (2 * s), *smooth),
            claim(norm(change), r"\le", s * norm(u - x), *smooth),
            claim(dot(change, u - x), r"\ge", norm(change) ** 2 / s, *both),
            claim(f(u), r"\ge", tangent + r / 2 * distance, *strong),
            claim(dot(change, u - x), r"\ge", r * distance, *strong),
            self.pick(
                claim(f(u), r"\ge", tangent, *smooth, "false"),
                claim(dot(change, u - x), r"\ge", norm(change) ** 2 / s, *smooth, "false"),
                claim(f(x - r * slope(x)), r"\le", f(x), *both, "false"),
                claim(f(a * x + (1 - a) * u), r"\le", a * f(x) + (1 - a) * f(u), *convex, "false"),
            ),
        )

    def orders(self):
        u, q = self.vector(), self.positive()
        more = self.pick(Q, q * UNIT, dot(A, A), times(u, turned(u)))

        def given(lhs, sign, rhs, trap=None):
            return _claim(lhs, sign, rhs, r"Assume $P \preceq Q$.", lambda rng, c: {"Q": _above(rng, c["P"])}, trap)

        return self.pick(
            _claim(P, r"\preceq", P + more),
            _claim(inverse(P + more), r"\preceq", inverse(P)),
            _claim(dot(A, B) + dot(B, A), r"\preceq", dot(A, A) + dot(B, B)),
            _claim(P, r"\preceq", largest(P) * UNIT),
            _claim(times(u, turned(u)), r"\preceq", norm(u) ** 2 * UNIT),
            _claim(dot(u, times(P, u)), r"\ge", smallest(P) * norm(u) ** 2),
            _claim(norm(times(A, u)), r"\le", spectral(A) * norm(u)),
            _claim(dot(x, u), r"\le", norm(x) * norm(u)),
            _claim(spectral(inverse(P + q * UNIT)), "=", ONE / (smallest(P) + q)),
            given(dot(A, times(P, A)), r"\preceq", dot(A, times(Q, A))),
            given(inverse(Q), r"\preceq", inverse(P)),
            given(dot(u, times(P, u)), r"\le", dot(u, times(Q, u))),
            given(log_det(P), r"\le", log_det(Q)),
            self.pick(
                given(times(P, P), r"\preceq", times(Q, Q), "false"),
                given(inverse(P), r"\preceq", inverse(Q), "false"),
                _claim(0 * UNIT, r"\preceq", times(P, Q) + times(Q, P), trap="false"),
                _claim(trace(times(A, A)), r"\ge", 0, trap="false"),
            ),
        )

    def iterations(self):
        def claim(lhs, sign, rhs, rule, step, start=None, trap=None):
            def drawn(rng, values):
                curve = _curved(rng, 0, values["s"])
                members = [values[start] if start else rng.normal(size=(SIZE, 1))]
                for _ in range(12):
                    members.append(step(members[-1], values | curve))
                return curve | {"w": lambda at: members[round(float(at))]}

            sentences = rf"{_FUNCTION} Assume that $f$ is convex and $s$-smooth. " * ("nabla" in rule)
            sentences += (
                rf"Let $\mathbf{{w}}_t \in \mathbb{{R}}^d$. Assume $\mathbf{{w}}_{{t+1}} = {rule}$ for all $t \ge 0$."
            )
            return _claim(
                lhs, sign, rhs, sentences + rf" Assume $\mathbf{{w}}_0 = {start}$." * bool(start), drawn, trap
            )

        now, later, at_y = iterate(T), iterate(T + 1), y.parts[0]
        linear = r"A \mathbf{w}_t", lambda last, c: c["A"] @ last
        average = r"p \mathbf{w}_t + (1 - p) \mathbf{y}", lambda last, c: c["p"] * last + (1 - c["p"]) * c[at_y]
        descent = r"\mathbf{w}_t - \frac{1}{s} \nabla f(\mathbf{w}_t)", lambda last, c: last - c["slope"](last) / c["s"]
        return self.pick(
            claim(iterate(T + 2), "=", times(A, times(A, now)), *linear),
            claim(norm(later), r"\le", spectral(A) * norm(now), *linear),
            claim(now - y, "=", p**T * (iterate(0) - y), *average),
            claim(now, "=", p**T * x + (1 - p**T) * y, *average, x.parts[0]),
            claim(later, "=", now, *average, at_y),
            claim(f(later), r"\le", f(now) - norm(slope(now)) ** 2 / (2 * s), *descent),
            claim(now, "=", iterate(0) - total(k, slope(iterate(k)), 0, T - 1) / s, *descent),
            self.pick(
                claim(later, "=", now, *average, trap="false"),
                claim(norm(later), r"\le", norm(now), *linear, trap="false"),
                claim(norm(later - z), r"\le", norm(now - z), *descent, trap="false"),
            ),
        )

    def claim(self, topic):
        return getattr(self, topic)()


def _above(rng, matrix):
    root = rng.normal(size=(SIZE, rng.integers(1, SIZE + 1)))
    return matrix + root @ root.T
