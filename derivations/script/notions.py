"""Arrays by their entries, the functions of networks, values by cases, and limits. None of them evaluates anything."""

from collections.abc import Callable
from typing import Any, Literal

from derivations import terms as t

from .claims import as_claim
from .declaration import merge
from .expression import Claim, Expression, Operand, aligned, build, fitted, lift, lifted, relation, symbol_of
from .functions import index_symbol


def _notion(name: str, argument: Operand) -> Expression:
    return build(lambda term: t.Notion(name, (term,)), argument)


def sigmoid(argument: Operand) -> Expression:
    """1 / (1 + exp(-x)), of a scalar or of each entry."""
    return _notion("sigmoid", argument)


def relu(argument: Operand) -> Expression:
    """max(x, 0), of a scalar or of each entry."""
    return _notion("ReLU", argument)


def softmax(argument: Operand) -> Expression:
    """Of a vector, or of each row of a matrix."""
    return _notion("softmax", argument)


def logsumexp(vector: Operand) -> Expression:
    return _notion("logsumexp", vector)


def entries(body: Operand, *indices: Operand) -> Expression:
    """The vector, or with two indices the matrix, whose entry at these indices is `body`."""
    if len(indices) not in (1, 2):
        raise TypeError("an array has one index or two")
    bound = [index_symbol(each) for each in indices]
    if not t.shape_of(lift(body).term).is_scalar:
        raise t.IllFormed(f"an entry must be a scalar, and `{body}` is not")
    return build(lambda term, *_: t.tabulate(bound, term), body, *indices)


def entrywise(function: Callable[..., Operand], *arrays: Operand) -> Expression:
    """A function of scalars, such as `exp` or `lambda a, b: a / b`, applied to the matching entries of the arrays."""
    parts = lifted(*arrays)
    shapes = {t.shape_of(part.term) for part in parts}
    if len(shapes) != 1:
        raise t.IllFormed("`entrywise` needs at least one array, and all of one shape")
    stand_ins = [t.fresh(t.Symbol(f"e_{{{at}}}"), [part.term for part in parts]) for at in range(len(parts))]
    body = lift(function(*(Expression(each, ()) for each in stand_ins)))

    def at(*values: t.Term) -> t.Term:
        return t.substitute(body.term, dict(zip(stand_ins, values, strict=True)))

    whole = t.entrywise(at, [part.term for part in parts], shapes.pop())
    return Expression(whole, merge(body.context, *(part.context for part in parts)))


def eigenvalue(matrix: Operand, position: Operand = 1) -> Expression:
    """Of a symmetric matrix: the largest for position 1, and so on down."""
    return build(t.Eigenvalue, matrix, position)


def _condition(claim: Claim) -> t.Condition:
    if not isinstance(claim.statement, t.Condition):
        raise TypeError(f"`{claim}` is not a condition, such as `a < b`")
    return claim.statement


def indicator(*conditions: Any) -> Expression:
    """1 where all the conditions hold, and 0 elsewhere. Its mean is their probability."""
    if not conditions:
        raise TypeError("an indicator needs a condition")
    claims = aligned(*map(as_claim, conditions))
    first, *rest = map(_condition, claims)
    return Expression(t.indicator(t.And((first, *rest)) if rest else first), merge(*(each.context for each in claims)))


def cases(*branches: tuple[Operand, Any], otherwise: Operand = None) -> Expression:
    """The value of the first pair (value, condition) whose condition holds. Where none does, it is `otherwise`."""
    if not branches:
        raise TypeError("name at least one pair of a value and its condition")
    values = [value for value, _ in branches] + ([] if otherwise is None else [otherwise])
    # As claims, so that values and conditions get one reading of each stock symbol.
    own = [relation("=", *[fitted(value, lift(values[0]))] * 2) for value in values]
    claims = aligned(*own, *(as_claim(condition) for _, condition in branches))
    terms = [claim.statement.fields()[1] for claim in claims[: len(own)]]
    chosen = tuple(zip(map(_condition, claims[len(own) :]), terms, strict=False))
    whole = t.Cases(chosen, None if otherwise is None else terms[-1])
    return Expression(whole, merge(*(each.context for each in claims)))


def limit(
    body: Operand, variable: Operand, point: Operand = None, side: Literal["both", "above", "below"] = "both"
) -> Expression:
    """As a real variable or a size goes to `point`, or without one to infinity."""
    if side not in ("both", "above", "below"):
        raise ValueError(f"the side of a limit is 'both', 'above' or 'below', not {side!r}")
    goal = Expression(t.INFINITY, ()) if point is None else point
    return build(lambda _, term, end: t.Limit(symbol_of(variable), term, end, side), variable, body, goal)
