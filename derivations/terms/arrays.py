"""Arrays that are built from their entries: shorthands for `Columns`, which the engines already know."""

from collections.abc import Callable, Sequence

from .algebra import Columns, Entry, Transpose
from .node import Node, Term
from .substitution import fresh
from .symbols import ONE, Range, Shape, Symbol


def tabulate(indices: Sequence[Symbol], body: Term) -> Term:
    """The column, or with two indices the matrix, whose entry at `indices` is `body`. Each index runs from 1."""
    column = Transpose(Columns(indices[0], body))
    return column if len(indices) == 1 else Columns(indices[1], column)


def tabulated(term: Term) -> tuple[tuple[Symbol, ...], Term] | None:
    """The indices and the body, if the term has the form that `tabulate` gives."""
    match term:
        case Transpose(Columns(row, body)):
            return (row,), body
        case Columns(column, Transpose(Columns(row, body))):
            return (row, column), body
    return None


def index_over(size: Term, avoid: Sequence[Node], name: str = "k") -> Symbol:
    return fresh(Symbol(name, Range(ONE, size)), (*avoid, size))


def entrywise(function: Callable[..., Term], arrays: Sequence[Term], shape: Shape) -> Term:
    """`function` of the matching entries of `arrays`, all of which have this shape."""
    if shape.is_scalar:
        return function(*arrays)
    avoid = (*arrays, function(*arrays))
    row, column = index_over(shape.rows, avoid, "i"), index_over(shape.columns, avoid, "j")
    if shape.rows == ONE:
        return Columns(column, function(*(Entry(array, (column,)) for array in arrays)))
    indices = (row,) if shape.is_column else (row, column)
    return tabulate(indices, function(*(Entry(array, indices) for array in arrays)))
