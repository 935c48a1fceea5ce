"""A matrix of normal forms: a grid of blocks, each given by its entry at generic indices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import marks, substitution, sums, symbols
from .poly import Atom, Index, Poly, Sort

if TYPE_CHECKING:
    from .ring import Ring

Part = tuple[Index, ...]  # none for a single row or column, several in a Kronecker product
Axis = tuple[tuple[Sort, ...], ...]


def fresh_parts(ring: Ring, axis: Axis) -> list[Part]:
    return [tuple([ring.fresh(sort) for sort in part]) for part in axis]


def axis_of(parts: Sequence[Part]) -> Axis:
    return tuple(tuple(index.sort for index in part) for part in parts)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Its indices are its own: no two parts share one, and they mean nothing outside its cells."""

    rows: Sequence[Part]
    columns: Sequence[Part]
    cells: Sequence[Sequence[Poly]]

    @staticmethod
    def of(ring: Ring, rows: Axis, columns: Axis, cell: Callable[[int, int, Part, Part], Poly]) -> Matrix:
        down, across = fresh_parts(ring, rows), fresh_parts(ring, columns)
        return Matrix(down, across, [[cell(p, q, i, j) for q, j in enumerate(across)] for p, i in enumerate(down)])

    @staticmethod
    def identity(ring: Ring, axis: Axis) -> Matrix:
        def cell(p: int, q: int, row: Part, column: Part) -> Poly:
            pairs = zip(row, column, strict=True)
            return ring.multiply(symbols.same(ring, *pair) for pair in pairs) if p == q else ring.zero

        return Matrix.of(ring, axis, axis, cell)

    @staticmethod
    def unpacked(packed: Poly, axis: Axis) -> Matrix:
        terms = marks.unpacked(packed)

        def cell(p: int, q: int, row: Part, column: Part) -> Poly:
            return packed.ring.add(
                term.at(term.places["row", p] + term.places["column", q], row + column)
                for term in terms
                if ("row", p) in term.places and ("column", q) in term.places
            )

        return Matrix.of(packed.ring, axis, axis, cell)

    @property
    def ring(self) -> Ring:
        return self.cells[0][0].ring

    @property
    def axis(self) -> Axis:
        """That of the rows."""
        return axis_of(self.rows)

    @property
    def T(self) -> Matrix:
        return Matrix(self.columns, self.rows, list(zip(*self.cells, strict=True)))

    def at(self, p: int, q: int, row: Sequence[Index | Poly], column: Sequence[Index | Poly]) -> Poly:
        places = zip(self.rows[p] + self.columns[q], (*row, *column), strict=True)
        return substitution.substitute(self.cells[p][q], dict(places))

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> Matrix:
        cells = [[self.cells[p][q] for q in columns] for p in rows]
        return Matrix([self.rows[p] for p in rows], [self.columns[q] for q in columns], cells)

    def map(self, change: Callable[[Poly], Poly]) -> Matrix:
        return Matrix(self.rows, self.columns, [[change(cell) for cell in row] for row in self.cells])

    def __add__(self, other: Matrix) -> Matrix:
        cells = [
            [self.cells[p][q] + other.at(p, q, row, column) for q, column in enumerate(self.columns)]
            for p, row in enumerate(self.rows)
        ]
        return Matrix(self.rows, self.columns, cells)

    def __neg__(self) -> Matrix:
        return self.map(Poly.__neg__)

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __matmul__(self, other: Matrix) -> Matrix:
        inner = fresh_parts(self.ring, other.axis)

        def cell(p: int, q: int, row: Part, column: Part) -> Poly:
            return self.ring.add(
                sums.total(self.at(p, k, row, middle) * other.at(k, q, middle, column), middle)
                for k, middle in enumerate(inner)
                if self.cells[p][k] and other.cells[k][q]
            )

        return Matrix.of(self.ring, self.axis, axis_of(other.columns), cell)

    def __pow__(self, exponent: int) -> Matrix:
        if exponent < 2:
            return self if exponent else Matrix.identity(self.ring, self.axis)
        half = self ** (exponent // 2)
        return half @ half @ self if exponent % 2 else half @ half

    def is_zero(self) -> bool:
        return not any(identified(cell) for row in self.cells for cell in row)

    def trace(self) -> Poly:
        return self.ring.add(sums.total(self.at(p, p, row, row), row) for p, row in enumerate(self.rows))

    def packed(self) -> Poly:
        ring = self.ring
        return ring.add(
            sums.total(marks.mark(ring, ("row", p), row) * marks.mark(ring, ("column", q), column) * cell, row + column)
            for p, row in enumerate(self.rows)
            for q, column in enumerate(self.columns)
            if (cell := self.cells[p][q])
        )


def identified(poly: Poly) -> Poly:
    """Each product uses only the least of the free indices that its deltas make equal."""
    ring = poly.ring

    def is_plain_delta(atom: Atom) -> bool:
        return atom[0].kind is symbols.DELTA and not atom[0].bodies

    if not any(map(is_plain_delta, poly.atoms())):
        return poly
    parts = []
    for monomial, coefficient in poly.terms.items():
        classes: dict[Index, set[Index]] = {}
        for atom, _ in monomial:
            if is_plain_delta(atom):
                joined = set(atom[1]).union(*(classes.get(index, ()) for index in atom[1]))
                classes.update(dict.fromkeys(joined, joined))
        least = {i: min(joined, key=lambda j: (j.value is None, j)) for i, joined in sorted(classes.items())}
        rest = Poly(ring, {tuple([factor for factor in monomial if not is_plain_delta(factor[0])]): coefficient})
        deltas = [symbols.same(ring, *pair) for pair in least.items()]
        parts.append(ring.multiply([substitution.substitute(rest, least), *deltas]))
    return ring.add(parts)
