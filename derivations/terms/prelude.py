"""Notions that a term defines. One record here teaches a notion to the reader, both engines and the scripts."""

from collections.abc import Callable
from dataclasses import dataclass

from .algebra import Add, Call, Div, Eigenvalue, Entry, Mul, Neg, Notion, Sum, Transpose
from .arrays import entrywise, index_over, tabulate
from .build import subtract
from .conditions import Cases, Relation
from .errors import IllFormed
from .node import Term
from .symbols import ONE, TWO, ZERO, Shape


@dataclass(frozen=True)
class NotionSpec:
    """`define` takes the shape that the arguments share, and then the arguments."""

    name: str
    latex: str  # what stands before the bracketed arguments, or a whole notation with # for them
    spellings: tuple[str, ...]  # the operator names that authors write, in lower case
    define: Callable[..., Term]
    arity: int = 1


def _by_entries(function: Callable[..., Term]) -> Callable[..., Term]:
    return lambda shape, *arrays: entrywise(function, arrays, shape)


def _exp(x: Term) -> Term:
    return Call("exp", x)


def _larger(a: Term, b: Term) -> Term:
    return Div(Add((a, b, Call("abs", subtract(a, b)))), TWO)


def _smaller(a: Term, b: Term) -> Term:
    return Div(Add((a, b, Neg(Call("abs", subtract(a, b))))), TWO)


def _sign(x: Term) -> Term:
    return Cases(((Relation(">", x, ZERO), ONE), (Relation("<", x, ZERO), Neg(ONE))), ZERO)


def _sum_of_entries(shape: Shape, x: Term, function: Callable[[Term], Term]) -> Term:
    if ONE not in (shape.rows, shape.columns):
        raise IllFormed("this takes a vector, not a matrix", x)
    k = index_over(shape.rows if shape.is_column else shape.columns, (x,))
    return Sum(k, function(Entry(x, (k,))))


def _softmax(shape: Shape, z: Term) -> Term:
    """Of a matrix, each row is normalised."""
    if ONE in (shape.rows, shape.columns):
        total = _sum_of_entries(shape, z, _exp)
        return entrywise(lambda entry: Div(_exp(entry), total), (z,), shape)
    i = index_over(shape.rows, (z,), "i")
    j, k = (index_over(shape.columns, (z,), name) for name in "jk")
    return tabulate((i, j), Div(_exp(Entry(z, (i, j))), Sum(k, _exp(Entry(z, (i, k))))))


def _spectral_norm(_: Shape, matrix: Term) -> Term:
    return Call("sqrt", Eigenvalue(Mul((Transpose(matrix), matrix)), ONE))


def _smallest_singular_value(shape: Shape, matrix: Term) -> Term:
    """Of a matrix with no more columns than rows."""
    return Call("sqrt", Eigenvalue(Mul((Transpose(matrix), matrix)), shape.columns))


def _named(name: str, function: Callable[[Term], Term], *spellings: str) -> NotionSpec:
    return NotionSpec(name, rf"\operatorname{{{name}}}", (name.lower(), *spellings), _by_entries(function))


PRELUDE: dict[str, NotionSpec] = {
    spec.name: spec
    for spec in (
        _named("sigmoid", lambda x: Div(ONE, Add((ONE, _exp(Neg(x))))), "sigm", "logistic", "expit"),
        _named("logit", lambda p: Call("log", Div(p, subtract(ONE, p)))),
        _named("softplus", lambda x: Call("log", Add((ONE, _exp(x))))),
        _named("ReLU", lambda x: Div(Add((x, Call("abs", x))), TWO)),
        _named("sign", _sign, "sgn"),
        _named("sinh", lambda x: Div(subtract(_exp(x), _exp(Neg(x))), TWO)),
        _named("cosh", lambda x: Div(Add((_exp(x), _exp(Neg(x)))), TWO)),
        _named("sech", lambda x: Div(TWO, Add((_exp(x), _exp(Neg(x)))))),
        _named("tan", lambda x: Div(Call("sin", x), Call("cos", x))),
        _named("cot", lambda x: Div(Call("cos", x), Call("sin", x))),
        _named("sec", lambda x: Div(ONE, Call("cos", x))),
        NotionSpec("ceiling", r"\lceil # \rceil", ("ceil",), _by_entries(lambda x: Neg(Call("floor", Neg(x))))),
        NotionSpec("larger", r"\max", (), _by_entries(_larger), arity=2),
        NotionSpec("smaller", r"\min", (), _by_entries(_smaller), arity=2),
        NotionSpec("softmax", r"\operatorname{softmax}", ("softmax",), _softmax),
        NotionSpec(
            "logsumexp",
            r"\operatorname{logsumexp}",
            ("logsumexp", "lse"),
            lambda shape, z: Call("log", _sum_of_entries(shape, z, _exp)),
        ),
        NotionSpec("1-norm", r"\|#\|_1", (), lambda shape, x: _sum_of_entries(shape, x, lambda e: Call("abs", e))),
        NotionSpec("spectral norm", r"\|#\|_2", (), _spectral_norm),
        NotionSpec("smallest singular value", r"\sigma_{\min}", (), _smallest_singular_value),
        NotionSpec("largest eigenvalue", r"\lambda_{\max}", (), lambda _, matrix: Eigenvalue(matrix, ONE)),
        NotionSpec("smallest eigenvalue", r"\lambda_{\min}", (), lambda shape, matrix: Eigenvalue(matrix, shape.rows)),
    )
}


def defined(notion: Notion, shape: Shape) -> Term:
    """What the notion stands for, given the shape of its arguments."""
    spec = PRELUDE[notion.name]
    if len(notion.arguments) != spec.arity:
        raise IllFormed(f"{spec.name} takes {spec.arity} arguments", notion)
    return spec.define(shape, *notion.arguments)
