"""A small expression language with its own LaTeX and its own NumPy values. It shares nothing with the checker.

An expression is a symbol's name or a tuple `(operation, *arguments)`. Every value is a two-dimensional array.
"""

import itertools

import numpy as np

SCALAR = ("1", "1")
# name: (shape, kind)
SYMBOLS = {
    "a": (SCALAR, "real"),
    "b": (SCALAR, "real"),
    "s": (SCALAR, "positive"),
    "t": (SCALAR, "positive"),
    "u": (("n", "1"), "real"),
    "v": (("n", "1"), "real"),
    "w": (("m", "1"), "real"),
    "A": (("n", "n"), "real"),
    "B": (("n", "n"), "real"),
    "C": (("m", "n"), "real"),
    "D": (("m", "n"), "real"),
    "P": (("n", "n"), "positive definite"),
    "Q": (("n", "n"), "positive definite"),
    "R": (("m", "m"), "positive definite"),
    "S": (("n", "n"), "symmetric"),
    "U": (("n", "n"), "orthogonal"),
}
MEMBERS = {"x_i": ("n", "1"), "y_i": SCALAR}
RANDOM = "z"  # Gaussian, with mean u and covariance P

LATEX = {
    "add": "({0} + {1})",
    "sub": "({0} - {1})",
    "neg": "(-{0})",
    "mul": "({0} {1})",
    "scale": r"({0} \cdot {1})",
    "div": r"\frac{{{0}}}{{{1}}}",
    "square": "({0})^2",
    "T": r"({0})^\top",
    "inv": "({0})^{{-1}}",
    "tr": r"\operatorname{{tr}}({0})",
    "det": r"\det({0})",
    "exp": r"\exp({0})",
    "log": r"\log({0})",
    "sqrt": r"\sqrt{{{0}}}",
    "abs": r"\left| {0} \right|",
    "norm2": r"\left\| {0} \right\|^2",
    "hadamard": r"({0} \odot {1})",
    "sum": r"\left( \sum_{{i=1}}^{{N}} {0} \right)",
    "grad": r"\left( \nabla_v {0} \right)",
    "E": r"\mathbb{{E}}[{0}]",
    "Var": r"\operatorname{{Var}}[{0}]",
}
VALUE = {
    "add": np.add,
    "sub": np.subtract,
    "neg": np.negative,
    "mul": np.matmul,
    "scale": np.multiply,
    "div": np.divide,
    "square": lambda x: x @ x,
    "T": np.transpose,
    "inv": np.linalg.inv,
    "tr": np.trace,
    "det": np.linalg.det,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "norm2": lambda x: np.sum(x * x),
    "hadamard": np.multiply,
}


def latex(expression):
    if isinstance(expression, str):
        return expression
    operation, *arguments = expression
    return LATEX[operation].format(*map(latex, arguments))


def leaves(expression):
    return {expression} if isinstance(expression, str) else set().union(*map(leaves, expression[1:]))


def declarations(names):
    names = names | ({"u", "P"} if RANDOM in names else set()) | {"v"}
    sentences = [r"Let $n, m, N \in \mathbb{N}$."]
    for name, ((rows, columns), kind) in SYMBOLS.items():
        if name in names:
            space = "" if rows == "1" else f"^{{{rows}}}" if columns == "1" else rf"^{{{rows} \times {columns}}}"
            member = rf"Let ${name} \in \mathbb{{R}}{space}$"
            sentences.append({"positive": f"Let ${name} > 0$.", "real": f"{member}."}.get(kind, f"{member} be {kind}."))
    optional = {
        "x_i": r"Let $x_1, \dots, x_N \in \mathbb{R}^{n}$.",
        "y_i": r"Let $y_1, \dots, y_N \in \mathbb{R}$.",
        RANDOM: r"Let $z \sim \mathcal{N}(u, P)$.",
    }
    return " ".join(sentences + [sentence for name, sentence in optional.items() if name in names])


def draw(rng, n, m, count):
    sizes = {"1": 1, "n": n, "m": m}
    values = {"N": count, "n": n, "m": m, "I_n": np.eye(n), "I_m": np.eye(m)}
    for name, ((rows, columns), kind) in SYMBOLS.items():
        raw = rng.normal(size=(sizes[rows], sizes[columns]))
        if kind == "positive":
            raw = np.exp(raw)
        elif kind == "positive definite":
            raw = (raw @ raw.T + 0.3 * np.eye(len(raw))) / len(raw)
        elif kind == "symmetric":
            raw = raw + raw.T
        elif kind == "orthogonal":
            raw = np.linalg.qr(raw)[0] * rng.choice([-1, 1], size=len(raw))
        values[name] = raw
    values["members"] = [
        {name: rng.normal(size=(sizes[rows], 1)) for name, (rows, _) in MEMBERS.items()} for _ in range(count)
    ]
    return values


def value(expression, values):
    if isinstance(expression, str):
        return np.atleast_2d(float(expression) if expression.isdigit() else values[expression]) * 1.0
    operation, *arguments = expression
    if operation == "sum":
        return sum(value(arguments[0], values | member) for member in values["members"])
    if operation == "grad":
        steps = 1e-30j * np.eye(values["n"])
        slopes = [value(arguments[0], values | {"v": values["v"] + step[:, None]}).imag / 1e-30 for step in steps]
        return np.vstack(slopes)
    if operation in ("E", "Var"):
        outcomes = [(weight, value(arguments[0], values | {RANDOM: point})) for weight, point in _gaussian_grid(values)]
        mean = sum(weight * outcome for weight, outcome in outcomes)
        return mean if operation == "E" else sum(weight * (x - mean) @ (x - mean).T for weight, x in outcomes)
    return np.atleast_2d(VALUE[operation](*(value(argument, values) for argument in arguments)))


def _gaussian_grid(values):
    """Exact for polynomials of degree up to 9."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    root = np.linalg.cholesky(values["P"])
    for choice in map(list, itertools.product(range(5), repeat=values["n"])):
        yield np.prod(weights[choice] / weights.sum()), values["u"] + root @ nodes[choice][:, None]


def judge(lhs, rhs, rng, rounds=2):
    """ "true" or "false" where floating point leaves no doubt, and otherwise None."""
    errors = []
    for sizes in [(1, 1, 1), (1, 2, 3), (2, 3, 2), (3, 2, 4)] * rounds:
        values = draw(rng, *sizes)
        try:
            with np.errstate(all="raise"):
                left, right = value(lhs, values), value(rhs, values)
        except (FloatingPointError, np.linalg.LinAlgError):
            continue
        scale = max(np.abs(left).max(), np.abs(right).max())
        if scale < 1e6:
            errors.append(np.abs(left - right).max() / (1 + scale))
    if errors and max(errors) > 1e-4:
        return "false"
    return "true" if len(errors) > 2 * rounds and max(errors) < 1e-10 else None
