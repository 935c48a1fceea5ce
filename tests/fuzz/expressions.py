"""Expressions with their own LaTeX and their own NumPy values. They share nothing with the checker.

A value is NaN where there is none, and also where floating point cannot be trusted to find it.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special


@dataclass(frozen=True)
class Expression:
    operation: str  # a key of the tables below, "name", "number", "notion", or "apply" for a function or sequence
    parts: tuple

    def __add__(self, other):
        return node("add", self, other)

    def __radd__(self, other):
        return node("add", other, self)

    def __sub__(self, other):
        return node("sub", self, other)

    def __rsub__(self, other):
        return node("sub", other, self)

    def __mul__(self, other):
        return node("mul", self, other)

    def __rmul__(self, other):
        return node("mul", other, self)

    def __truediv__(self, other):
        return node("div", self, other)

    def __rtruediv__(self, other):
        return node("div", other, self)

    def __pow__(self, other):
        return node("pow", self, other)

    def __rpow__(self, other):
        return node("pow", other, self)

    def __neg__(self):
        return node("neg", self)

    def __abs__(self):
        return node("abs", self)


class Notion:
    """An operation with a `latex`, a `value` and perhaps a `mutant` of its own. A call gives it its operands."""

    def __call__(self, *operands):
        return node("notion", self, *operands)

    def mutant(self, random):
        return self

    def editable(self, count):
        return range(count)


def lifted(x):
    if isinstance(x, int):
        return Expression("number", (x,)) if x >= 0 else -lifted(-x)
    return x


def node(operation, *parts):
    return Expression(operation, tuple(map(lifted, parts)))


def names(text):
    return [Expression("name", (each,)) for each in text.split()]


def function(name, latex):
    """Its values are those of the callable that the draw holds under `name`."""
    return lambda argument: node("apply", name, latex, argument)


def operator(operation):
    return lambda *parts: node(operation, *parts)


PI, OO = names(r"\pi \infty")
exp, log, sqrt, sin, cos, tanh = map(operator, ("exp", "log", "sqrt", "sin", "cos", "tanh"))
integral, total, derivative, limit = map(operator, ("integral", "sum", "derivative", "limit"))

# name: (LaTeX, value). Operands in round brackets get them only where they need them.
POINTWISE = {
    "add": ("{0} + {1:sum}", np.add),
    "sub": ("{0} - {1:sum}", np.subtract),
    "neg": ("-{0:sum}", np.negative),
    "mul": (r"{0:sum} \cdot {1:sum}", np.multiply),
    "div": (r"\frac{{{0}}}{{{1}}}", np.divide),
    "pow": ("{0:atom}^{{{1}}}", np.power),
    "abs": (r"\left| {0} \right|", np.abs),
    "exp": (r"\exp({0})", np.exp),
    "log": (r"\ln({0})", np.log),
    "sqrt": (r"\sqrt{{{0}}}", np.sqrt),
    "sin": (r"\sin({0})", np.sin),
    "cos": (r"\cos({0})", np.cos),
    "tanh": (r"\tanh({0})", np.tanh),
    "max": (r"\max({0}, {1})", np.maximum),
    "min": (r"\min({0}, {1})", np.minimum),
    "relu": (r"\operatorname{{ReLU}}({0})", lambda x: np.maximum(x, 0)),
    "sigmoid": (r"\operatorname{{sigmoid}}({0})", special.expit),
    "softplus": (r"\operatorname{{softplus}}({0})", lambda x: np.logaddexp(0, x)),
    "if less": (
        r"\begin{{cases}} {2} & \text{{if }} {0} < {1} \\ {3} & \text{{otherwise}} \end{{cases}}",
        lambda a, b, then, otherwise: np.where(np.isnan(a + b), np.nan, np.where(a < b, then, otherwise)),
    ),
    "matmul": ("{0:sum} {1:sum}", np.matmul),
    "T": (r"{0:atom}^\top", np.transpose),
    "inv": ("{0:atom}^{{-1}}", np.linalg.inv),
    "hadamard": (r"\left( {0:atom} \odot {1:atom} \right)", np.multiply),
    "diag": (r"\operatorname{{diag}}({0})", np.diagflat),
    "trace": (r"\operatorname{{tr}}({0})", np.trace),
    "log det": (r"\ln(\det({0}))", lambda x: np.log(np.linalg.det(x))),
    "softmax": (r"\operatorname{{softmax}}({0})", special.softmax),
    "norm": (r"\left\| {0} \right\|", np.linalg.norm),
    "spectral norm": (r"\left\| {0} \right\|_2", lambda x: np.linalg.norm(x, 2)),
    "largest": (r"\lambda_{{\max}}({0})", lambda x: np.linalg.eigvalsh(x)[-1]),
    "smallest": (r"\lambda_{{\min}}({0})", lambda x: np.linalg.eigvalsh(x)[0]),
}


def _rule(count):
    nodes, weights = np.polynomial.legendre.leggauss(8)
    panels = np.arange(count)[:, None]
    return ((panels + (nodes + 1) / 2) / count).ravel(), np.tile(weights / 2 / count, count)


_RULES = _rule(23), _rule(40)


def _with_axis(values, name, points):
    wider = {key: each[..., None] if isinstance(each, np.ndarray) else each for key, each in values.items()}
    return wider | {name: points}


def _agreed(first, second, tolerance):
    return np.where(np.abs(first - second) <= tolerance * (1 + np.abs(second)), second, np.nan)


def _integral(values, variable, body, lower, upper):
    if lower == -OO:
        flipped = node("at", variable, body, -variable)
        end = lifted(0) if upper == OO else upper
        return _integral(values, variable, flipped, -end, OO) + (
            upper == OO and _integral(values, variable, body, end, OO)
        )
    start = np.asarray(value(lower, values))[..., None]

    def by(u, weights):
        if upper == OO:
            offsets, slopes = u / (1 - u), 1 / (1 - u) ** 2
        else:
            slopes = np.asarray(value(upper, values))[..., None] - start
            offsets = u * slopes
        return np.sum(value(body, _with_axis(values, variable.parts[0], start + offsets)) * slopes * weights, axis=-1)

    return _agreed(by(*_RULES[0]), by(*_RULES[1]), 1e-7)


def _sum(values, index, body, first, last):
    start = round(float(value(first, values)))
    end = start + 300 if last == OO else round(float(value(last, values)))
    terms = [value(body, values | {index.parts[0]: float(at)}) for at in range(start, end + 1)]
    return _agreed(sum(terms[:200]), sum(terms), 1e-9) if last == OO else sum(terms)


def _product(values, index, body, first, last):
    start, end = (round(float(value(each, values))) for each in (first, last))
    return math.prod(value(body, values | {index.parts[0]: at}) for at in range(start, end + 1))


def _derivative(values, variable, body):
    def by(step):
        name = variable.parts[0]
        a, b, c, d = (value(body, values | {name: values[name] + k * step}) for k in (-2, -1, 1, 2))
        return (a - 8 * b + 8 * c - d) / (12 * step)

    return _agreed(by(2e-3), by(1e-3), 1e-7)


def _gradient(values, variable, body):
    name = variable.parts[0]
    step, shape = names("step")[0], values[name].shape
    moved = node("at", variable, body, variable + step * names("direction")[0])
    directions = np.eye(values[name].size).reshape(-1, *shape)
    return np.reshape(
        [_derivative(values | {"step": 0.0, "direction": each}, step, moved) for each in directions], shape
    )


def _limit(values, variable, body, point):
    """The mean over a small circle in the complex plane, if there is no pole within it."""
    circle = 0.02 * np.exp(2j * np.pi * (np.arange(24) + 0.5) / 24)
    around = value(body, values | {variable.parts[0]: 1 / circle if point == OO else value(point, values) + circle})
    poles = max(abs(np.mean(around * (circle / 0.02) ** order)) for order in (1, 2, 3, 4, 5))
    return np.mean(around).real if poles < 1e-9 and abs(np.mean(around).imag) < 1e-9 else np.nan


def _arg_max(values, variable, body):
    """Of a function of a real or a positive variable. It has none at an edge, or where there is a tie."""
    name = variable.parts[0]
    grid = np.sinh(np.linspace(-7, 7, 4001)) if name == "u" else np.exp(np.linspace(-9, 9, 4001))

    def heights(points):
        return np.nan_to_num(value(body, values | {name: points}) + 0 * points, nan=-np.inf)

    def refined(low, high):
        for _ in range(3):
            points = np.linspace(low, high, 101)
            best = np.clip(np.argmax(heights(points)), 1, 99)
            low, high = points[best - 1], points[best + 1]
        return heights(points[best : best + 1])[0], points[best]

    y = heights(grid)
    tops = 1 + np.flatnonzero((y[1:-1] >= y[:-2]) & (y[1:-1] >= y[2:]))
    peaks = sorted((refined(grid[at - 1], grid[at + 1]) for at in tops[np.argsort(-y[tops])[:3]]), reverse=True)
    rivals = [y[0], y[-1], *(height for height, point in peaks[1:] if abs(point - peaks[0][1]) > 1e-4)]
    return peaks[0][1] if peaks and peaks[0][0] > max(rivals) + 1e-7 else np.nan


def _mean(values, body, axes=(0, 1)):
    """Outcomes of x run along the first axis, and those of y given x along the second."""
    weights = values["chance of y"] * (values["chance of x"] if 0 in axes else 1)
    return np.sum(value(body, values) * weights, axis=axes, keepdims=True)


def _variance(values, body, axes=(0, 1)):
    return _mean(values, body**2, axes) - _mean(values, body, axes) ** 2


BINDING = {
    "integral": (r"\int_{{{2}}}^{{{3}}} {1:sum} \, d{0}", _integral),
    "sum": (r"\sum_{{{0}={2}}}^{{{3}}} {1:sum}", _sum),
    "product": (r"\prod_{{{0}={2}}}^{{{3}}} {1:sum}", _product),
    "derivative": (r"\frac{{d}}{{d{0}}} \left( {1} \right)", _derivative),
    "gradient": (r"\nabla_{{{0}}} \left( {1} \right)", _gradient),
    "limit": (r"\lim_{{{0} \to {2}}} {1:atom}", _limit),
    "arg max": (r"\arg\max_{{{0}}} \left( {1} \right)", _arg_max),
    "arg min": (r"\arg\min_{{{0}}} \left( {1} \right)", lambda values, x, body: _arg_max(values, x, -body)),
    "E": (r"\mathbb{{E}}[{0}]", _mean),
    "Var": (r"\operatorname{{Var}}[{0}]", _variance),
    "E given": (r"\mathbb{{E}}[{0} \mid x]", lambda values, body: _mean(values, body, (1,))),
    "Var given": (r"\operatorname{{Var}}[{0} \mid x]", lambda values, body: _variance(values, body, (1,))),
    "at": (None, lambda values, x, body, point: value(body, values | {x.parts[0]: value(point, values)})),
}
_OPEN_ENDED = ("add", "sub", "neg", "integral", "sum", "product", "derivative", "gradient", "limit", "if less")


@dataclass
class _Operand:
    expression: Expression

    def __format__(self, binds):
        operation, text = self.expression.operation, latex(self.expression)
        is_loose = operation not in ("name", "number") if binds == "atom" else binds and operation in _OPEN_ENDED
        return rf"\left( {text} \right)" if is_loose else text


def latex(expression):
    operation, parts = expression.operation, expression.parts
    if operation in ("name", "number"):
        return str(parts[0])
    if operation == "apply":
        return parts[1].replace("#", latex(parts[2]))
    operands = list(map(_Operand, parts))
    if operation == "notion":
        return parts[0].latex(*operands[1:])
    if operation in ("add", "sub") and _ends_in_binder(parts[0]):
        operands[0] = rf"\left( {latex(parts[0])} \right)"
    return (POINTWISE | BINDING)[operation][0].format(*operands)


def _ends_in_binder(expression):
    return expression.operation in _OPEN_ENDED[3:]


def value(expression, values):
    operation, parts = expression.operation, expression.parts
    if operation == "number":
        return np.float64(parts[0])
    if operation == "name":
        return np.pi if expression == PI else values[parts[0]]
    if operation == "apply":
        return values[parts[0]](value(parts[2], values))
    if operation == "notion":
        return parts[0].value(values, *parts[1:])
    if operation in BINDING:
        return BINDING[operation][1](values, *parts)
    result = POINTWISE[operation][1](*(value(part, values) for part in parts))
    return np.where(np.isfinite(result), result, np.nan)


def substituted(expression, old, new):
    if expression == old:
        return lifted(new)
    if not isinstance(expression, Expression):
        return expression
    return Expression(expression.operation, tuple(substituted(part, old, new) for part in expression.parts))


def mentioned(expression):
    if not isinstance(expression, Expression):
        return set()
    return {expression.parts[0]} if expression.operation == "name" else set().union(*map(mentioned, expression.parts))


_TWINS = {"a": "b", "b": "a", "s": "r", "r": "s", "X": "Y", "Y": "Z", "Z": "X"}
# No number is added to these, as a note may mean by that a multiple of the identity, or one for each entry.
_ARRAY_TWINS = {"A": "B", "B": "A", "P": "Q", "Q": "P", "I": "P", r"\mathbf{1}": r"\mathbf{z}"}
_ARRAY_TWINS |= {rf"\mathbf{{{one}}}": rf"\mathbf{{{other}}}" for one, other in ("xy", "yz", "zx")}
_SWAPS = {"add": "sub", "sub": "add", "max": "min", "min": "max", "sin": "cos", "cos": "sin", "E": "Var", "Var": "E"}
_SWAPS |= {"largest": "smallest", "smallest": "largest", "tanh": "sigmoid"}
# The parts in which a slip may be made, where that is not all of them: the others bind, index or stand for infinity.
_EDITABLE = dict.fromkeys(
    ("integral", "sum", "product", "derivative", "gradient", "limit", "arg max", "arg min"), (1,)
) | {"apply": ()}


def mutant(expression, random):
    """The expression with one slip."""
    operation, parts = expression.operation, list(expression.parts)
    if operation == "number":
        return lifted(parts[0] + 1)
    places = () if operation == "name" else _EDITABLE.get(operation, range(len(parts)))
    if operation == "notion":
        places = [at + 1 for at in parts[0].editable(len(parts) - 1)]
        if (not places or random.random() < 0.3) and (slipped := parts[0].mutant(random)) != parts[0]:
            return slipped(*parts[1:])
    if not places and parts[0] in _ARRAY_TWINS:
        return random.choice([-expression, 2 * expression, *names(_ARRAY_TWINS[parts[0]]) * 2])
    if operation == "apply" and parts[0] in ("slope", "w"):
        return random.choice([-expression, 2 * expression])
    if not places:
        twins = names(_TWINS[parts[0]]) * 2 if parts[0] in _TWINS else []
        return random.choice([-expression, 2 * expression, expression + 1, *twins])
    if operation in _SWAPS and random.random() < 0.3:
        return Expression(_SWAPS[operation], expression.parts)
    place = 0 if operation == "pow" and parts[1].operation != "number" else random.choice(places)
    parts[place] = mutant(parts[place], random)
    return Expression(operation, tuple(parts))
