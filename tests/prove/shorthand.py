"""Terms written as Python expressions, over a fixed cast of symbols.

`*` is the matrix product, `.T` and `.I` transpose and invert, and `==`, `<`, `>=` and so on make relations.
"""

import re
from fractions import Fraction

from derivations import terms as t
from derivations.prove.hypotheses import gradient


def term(value):
    return value.term if isinstance(value, Written) else t.number(value) if isinstance(value, int | Fraction) else value


def _binary(make):
    return (
        lambda self, other: Written(make(self.term, term(other))),
        lambda self, other: Written(make(term(other), self.term)),
    )


def _relation(sign):
    def relate(self, other):
        size = t.shape_of(self.term)
        is_zero = isinstance(other, int) and not other and not size.is_scalar
        return t.Relation(sign, self.term, t.Zeros(size.rows, size.columns) if is_zero else term(other))

    return relate


class Written:
    def __init__(self, term):
        self.term = term

    __add__, __radd__ = _binary(lambda a, b: t.Add((a, b)))
    __sub__, __rsub__ = _binary(t.subtract)
    __mul__, __rmul__ = _binary(lambda a, b: t.Mul((a, b)))
    __truediv__, __rtruediv__ = _binary(t.Div)
    __pow__, __rpow__ = _binary(t.Pow)
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_relation, ("=", "!=", "<", "<=", ">", ">="))
    T = property(lambda self: Written(t.Transpose(self.term)))
    I = property(lambda self: Written(t.Inverse(self.term)))

    def __neg__(self):
        return Written(t.Neg(self.term))

    def __call__(self, *arguments):
        return Written(t.Apply(self.term, tuple(map(term, arguments))))

    def __getitem__(self, at):
        return Written(t.Entry(self.term, tuple(map(term, at if isinstance(at, tuple) else (at,)))))


def _lifted(make):
    return lambda *arguments: Written(make(*map(term, arguments)))


def _binder(make):
    def bind(body, *indices, skip=()):
        for index in reversed(indices):
            body = Written(make(index.term, term(body), tuple(map(term, skip))))
        return body

    return bind


def index(name, first, last):
    return Written(t.Symbol(name, t.Range(term(first), term(last))))


def real(name, rows=1, columns=1, over=()):
    return Written(t.Symbol(name, t.shape(term(rows), term(columns)), tuple(over)))


def define(symbol, body, *parameters):
    return t.Definition(symbol.term, term(body), tuple(map(term, parameters)))


def _law(name, *parameters):
    return t.Law(name, tuple(map(term, parameters)))


def _cast():
    cast = {name: Written(t.Symbol(name, t.NATURALS)) for name in ("n", "m", "N")}
    n, m, N = cast.values()
    sample, Y = t.Range(t.ONE, N.term), t.FiniteSet("Y")
    for names, make in {
        "a b c s": real,
        "x y z": lambda name: real(name, n),
        "u v": lambda name: real(name, m),
        "A B C P Q": lambda name: real(name, n, n),
        "D R": lambda name: real(name, m, m),
        "U X": lambda name: real(name, n, m),
        "V": lambda name: real(name, m, n),
        "G H": lambda name: real(name, 2, 2),
        "r w": lambda name: real(name, over=[sample]),
        "xs": lambda name: real(name, n, over=[sample]),
        "As": lambda name: real(name, n, n, over=[sample]),
        "f g": lambda name: real(name, over=[t.SCALAR]),
        "F": lambda name: real(name, over=[t.shape(n.term)]),
        "i j": lambda name: index(name, 1, N),
        "k l": lambda name: index(name, 1, n),
        "e o": lambda name: Written(t.Symbol(name, Y)),
        "p": lambda name: real(name, over=[Y]),
        "q": lambda name: real(name, over=[Y, t.SCALAR]),
        "T": lambda name: Written(t.Symbol(name, t.NATURALS)),
        "t h": lambda name: index(name, 0, t.INFINITY),
        "E J K": lambda name: real(name, over=[t.Range(t.ZERO, t.INFINITY)]),
        "xt gt": lambda name: real(name, n, over=[t.Range(t.ZERO, t.INFINITY)]),
        "L mu eta": real,
        "phi": lambda name: real(name, n, over=[Y]),
    }.items():
        cast |= {name: make(name) for name in names.split()}
    for name in t.FUNCTIONS:
        cast[name] = _lifted(lambda argument, name=name: t.Call(name, argument))
    for name, prop in {
        "invertible": "invertible",
        "symmetric": "symmetric",
        "skew": "skew-symmetric",
        "definite": "positive definite",
        "semidefinite": "positive semidefinite",
        "orthogonal": "orthogonal",
        "diagonal": "diagonal",
        "idempotent": "idempotent",
    }.items():
        cast[name] = lambda matrix, prop=prop: t.HasProperty(matrix.term, prop)
    functions = {"tr": t.Trace, "det": t.Det, "norm": t.Norm, "diag": t.Diag, "vec": t.Vec, "kron": t.Kronecker}
    functions |= {"had": t.Hadamard, "d": t.Derivative, "delta": t.Delta, "col": t.Column, "eye": t.Identity}
    functions |= {"ones": t.Ones, "zeros": t.Zeros, "at": t.At, "columns": t.Columns, "number": lambda value: value}
    functions |= {"integral": t.Integral, "limit": t.Limit, "eig": t.Eigenvalue, "mean": t.Expectation}
    functions |= {"argmax": lambda variable, body: t.ArgExtremum("max", (variable,), body)}
    functions |= {"maximum": lambda variable, body: t.Extremum("max", (variable,), body)}
    functions |= {name: lambda *each, name=name: t.Notion(name, each) for name in t.PRELUDE if name.isidentifier()}
    return (
        cast
        | {name: _lifted(make) for name, make in functions.items()}
        | {
            "In": Written(t.Identity(n.term)),
            "Im": Written(t.Identity(m.term)),
            "pi": Written(t.PI),
            "half": Fraction(1, 2),
            "Sum": _binder(t.Sum),
            "Prod": _binder(t.Product),
            "block": lambda *rows: Written(t.Block(tuple(tuple(map(term, row)) for row in rows))),
            "every": lambda variable, statement: t.ForAll((variable.term,), statement),
            "mass": lambda symbol: t.MassFunction(symbol.term, (0,)),
            "oo": Written(t.INFINITY),
            "grad": lambda function, point: Written(gradient(function.term, term(point))),
            "has": lambda function, name, constant=None: t.FunctionHas(function.term, name, term(constant)),
            "cases": lambda *pairs, rest=None: Written(t.Cases(tuple((c, term(v)) for c, v in pairs), term(rest))),
            "one": lambda condition: Written(t.indicator(condition)),
            "both": lambda *parts: t.And(parts),
            "either": lambda *parts: t.Or(parts),
            "random": lambda variable, *law: t.Random(variable.term, _law(*law) if law else None),
            "proportional": lambda lhs, rhs, variable: t.Proportional(term(lhs), term(rhs), (variable.term,)),
            "independent": lambda *parts: t.Independent(tuple(map(term, parts))),
            "index": index,
            "real": real,
            "family": lambda name, size: Written(t.Symbol(name, t.NATURALS, (t.Range(t.ONE, size.term),))),
            "define": define,
        }
    )


CAST = _cast()


def read(text):
    return term(eval(text, dict(CAST)))


def step(text):
    """From "claim | given | given". A part "t := ..." names something for the other parts."""
    names, statements = dict(CAST), []
    parts = [part.strip() for part in text.split(" | ")]
    for part in parts:
        if ":=" in part:
            name, _, value = part.partition(":=")
            names[name.strip()] = eval(value, names)
    statements = [eval(part, names) for part in parts if ":=" not in part]
    for statement in statements:
        t.require_well_formed(statement)
    return t.Step(statements[0], tuple(t.Given(each, f"given {k}") for k, each in enumerate(statements[1:], 1)))


def lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def twins(path):
    """Each line with `{right @ wrong}` in it is a true step and a false one. A line without is only false."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line and not line.startswith("#"):
            right, wrong = (re.sub(r"\{(.*?) ?@ ?(.*?)\}", side, line) for side in (r"\1", r"\2"))
            yield from [(number, right, True)] if right != wrong else []
            yield number, wrong, False
