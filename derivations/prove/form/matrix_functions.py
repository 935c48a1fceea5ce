"""Atoms that are an entry of a function of a whole matrix, such as its inverse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .matrices import Matrix, Part
from .poly import Atom, Equation, Kind, Poly, argument, arguments

if TYPE_CHECKING:
    from .ring import Ring


class MatrixFunction(Kind):
    """An entry of a function of a square matrix.

    The data is the matrix's axis and the block of the entry. The arguments are the packed matrix, any parameters,
    and the entry's indices.
    """

    has_places = True

    def of(self, matrix: Matrix, parameters: Sequence[Poly]) -> Matrix:
        raise NotImplementedError

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        axis, p, q = data
        given, row, column = split_arguments(data, arguments)
        if any(ring.as_index(each) is None for each in (*row, *column)):
            return ring.compound(self, data, arguments)
        whole = ring.remembered((self, axis, *given), lambda: self.of(Matrix.unpacked(given[0], axis), given[1:]))
        return whole.at(p, q, row, column)

    def opaque(self, matrix: Matrix, parameters: Sequence[Poly] = (), symmetric: bool = False) -> Matrix:
        """The function must commute with transposition."""
        ring, axis = matrix.ring, matrix.axis
        straight, turned = matrix.packed(), matrix.T.packed()
        (model, outer), _ = ring.labelled(self, axis, [min(straight, turned, key=Poly.key), *parameters])
        is_symmetric, is_turned = symmetric or straight == turned, turned.key() < straight.key()

        def cell(p: int, q: int, row: Part, column: Part) -> Poly:
            if p > q if is_symmetric else is_turned:
                p, q, row, column = q, p, column, row
            first, middle, last = len(outer), len(outer) + len(row), len(outer) + 2 * len(row)
            swap = (*range(first), *range(middle, last), *range(first, middle))
            group = ((swap, 1),) if is_symmetric and p == q and row else ()
            return ring.atom(ring.head(self, (axis, p, q), model.bodies, group=group), outer + row + column)

        return Matrix.of(ring, axis, axis, cell)


def split_arguments(data: Any, given: Sequence[Poly]) -> tuple[Sequence[Poly], Sequence[Poly], Sequence[Poly]]:
    axis, p, q = data
    middle = len(given) - len(axis[q])
    first = middle - len(axis[p])
    return given[:first], given[first:middle], given[middle:]


def operand(atom: Atom) -> Matrix:
    """The matrix inside an inverse, a power or a determinant."""
    data, packed = atom[0].data, argument(atom)
    axis = data[0] if isinstance(atom[0].kind, MatrixFunction) else data
    return packed.ring.remembered(("operand", axis, packed), lambda: Matrix.unpacked(packed, axis))


def equations(zero: Matrix) -> list[Equation]:
    return [
        Equation(zero.cells[p][q], row + column)
        for p, row in enumerate(zero.rows)
        for q, column in enumerate(zero.columns)
        if zero.cells[p][q]
    ]


def whole_function(matrix: Matrix, kind: MatrixFunction) -> tuple[Matrix, Sequence[Poly]] | None:
    """The operand and the parameters, if the matrix is just that function of another."""
    atom = matrix.cells[0][0].atom
    if len(matrix.rows) > 1 or atom is None or atom[0].kind is not kind or atom[0].data[0] != matrix.axis:
        return None
    (row,), (column,), slots = matrix.rows, matrix.columns, atom[0].slots
    if atom[1][slots:] not in (row + column, column + row) or not set(row + column).isdisjoint(atom[1][:slots]):
        return None
    inner = operand(atom)
    return inner if atom[1][slots:] == row + column else inner.T, arguments(atom)[1 : len(atom[0].bodies)]
