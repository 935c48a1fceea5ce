"""The operations of algebra and calculus. None of them evaluates anything."""

from collections.abc import Sequence
from typing import Any, Literal

from derivations import terms as t

from .declaration import merge
from .expression import Expression, Operand, build, lift, symbol_of


def _call(name: t.FunctionName, argument: Operand) -> Expression:
    return build(lambda term: t.Call(name, term), argument)


def exp(argument: Operand) -> Expression:
    return _call("exp", argument)


def log(argument: Operand) -> Expression:
    """The natural logarithm."""
    return _call("log", argument)


def sqrt(argument: Operand) -> Expression:
    return _call("sqrt", argument)


def delta(left: Operand, right: Operand) -> Expression:
    """1 if two indices or elements are equal, otherwise 0."""
    return build(t.Delta, left, right)


def trace(matrix: Operand) -> Expression:
    return build(t.Trace, matrix)


def det(matrix: Operand) -> Expression:
    return build(t.Det, matrix)


def norm(argument: Operand) -> Expression:
    """Euclidean for a vector, Frobenius for a matrix."""
    return build(t.Norm, argument)


def vec(matrix: Operand) -> Expression:
    """The columns, stacked."""
    return build(t.Vec, matrix)


def kronecker(left: Operand, right: Operand) -> Expression:
    return build(t.Kronecker, left, right)


def hadamard(left: Operand, right: Operand) -> Expression:
    return build(t.Hadamard, left, right)


def identity(size: Operand) -> Expression:
    return build(lambda term: t.Identity(t.canonical_size(term)), size)


def zeros(rows: Operand, columns: Operand = 1) -> Expression:
    return build(lambda *sides: t.Zeros(*map(t.canonical_size, sides)), rows, columns)


def ones(size: Operand) -> Expression:
    """A column of ones."""
    return build(lambda term: t.Ones(t.canonical_size(term)), size)


def columns(body: Operand, index: Operand) -> Expression:
    """The matrix whose column `index` is `body`."""
    bound = index_symbol(index)
    return build(lambda term, _: t.Columns(bound, term), body, index)


def diag(argument: Operand, index: Operand = None) -> Expression:
    """The diagonal matrix of a vector, or of `argument` at each `index`; the diagonal of a square matrix."""
    return build(t.Diag, argument if index is None else columns(argument, index))


def block(*rows: Any) -> Expression:
    """`block([A, B], [C, D])`; a row of one block needs no list. A plain 0 takes the size that fits."""
    grid = [[lift(part) for part in (row if isinstance(row, Sequence) else [row])] for row in rows]
    if not grid or not grid[0] or any(len(row) != len(grid[0]) for row in grid):
        raise t.IllFormed("the rows of a block matrix must have one number of blocks, and at least one")

    def sized(row: int, column: int) -> t.Term:
        if grid[row][column].term != t.ZERO:
            return grid[row][column].term
        beside = (t.shape_of(part.term).rows for part in grid[row] if part.term != t.ZERO)
        above = (t.shape_of(each[column].term).columns for each in grid if each[column].term != t.ZERO)
        size = t.Shape(next(beside, t.ONE), next(above, t.ONE))
        return t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns)

    term = t.Block(tuple(tuple(sized(row, column) for column in range(len(grid[0]))) for row in range(len(grid))))
    return Expression(term, merge(*(part.context for row in grid for part in row)))


def index_symbol(value: Operand) -> t.Symbol:
    if isinstance(value, tuple):
        raise TypeError(f"an index knows its range, so it stands without limits: declare it with `index`, not {value}")
    symbol = symbol_of(value)
    if isinstance(symbol.domain, t.Shape) or any(
        symbol in each.symbols and not each.is_index for each in lift(value).context
    ):
        raise TypeError(f"`{value}` is not an index: declare one with `index`")
    return symbol


def _over(binder: type[t.Sum | t.Product], body: Operand, indices: Sequence[Operand], skip: Operand) -> Expression:
    if not indices or (skip is not None and len(indices) > 1):
        raise TypeError(f"{binder.__name__} needs an index, and only one if it skips a value")
    result = lift(body)
    for index in reversed(indices):
        bound, left_out = index_symbol(index), () if skip is None else (lift(skip),)
        context = merge(result.context, lift(index).context, *(each.context for each in left_out))
        result = Expression(binder(bound, result.term, tuple(each.term for each in left_out)), context)
    return result


def Sum(body: Operand, *indices: Operand, skip: Operand = None) -> Expression:
    """Over the whole range of each index, less the value `skip`. An empty sum is 0."""
    return _over(t.Sum, body, indices, skip)


def Product(body: Operand, *indices: Operand, skip: Operand = None) -> Expression:
    """Of scalars, over the same values as `Sum`."""
    return _over(t.Product, body, indices, skip)


def Integral(body: Operand, variable: Operand, lower: Operand = None, upper: Operand = None) -> Expression:
    """A limit that is left out is infinite."""
    start = Expression(t.Neg(t.INFINITY), ()) if lower is None else lower
    end = Expression(t.INFINITY, ()) if upper is None else upper
    return build(lambda _, *parts: t.Integral(symbol_of(variable), *parts), variable, body, start, end)


def grad(body: Operand, variable: Operand) -> Expression:
    """Of a scalar it has the variable's shape, with all entries free; of a vector by a vector it is the Jacobian."""
    return lift(body).diff(variable)


def hessian(body: Operand, variable: Operand) -> Expression:
    return lift(body).diff(variable, variable)


def _extremum(
    binder: type[t.Extremum | t.ArgExtremum], kind: Literal["max", "min"], body: Operand, variables: Sequence[Operand]
) -> Expression:
    if not variables:
        raise TypeError(f"a {kind}imum needs a variable")
    return build(lambda term, *_: binder(kind, tuple(map(symbol_of, variables)), term), body, *variables)


def maximum(body: Operand, *variables: Operand) -> Expression:
    return _extremum(t.Extremum, "max", body, variables)


def minimum(body: Operand, *variables: Operand) -> Expression:
    return _extremum(t.Extremum, "min", body, variables)


def argmax(body: Operand, *variables: Operand) -> Expression:
    """Over what the variables' declarations allow. Several variables are stacked in a column."""
    return _extremum(t.ArgExtremum, "max", body, variables)


def argmin(body: Operand, *variables: Operand) -> Expression:
    return _extremum(t.ArgExtremum, "min", body, variables)
