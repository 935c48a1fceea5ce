"""Inverses and determinants. Both follow a matrix's structure as far as it goes, and are atoms beyond that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import TYPE_CHECKING

from derivations.terms import Unsupported

from . import definiteness, exponentials, matrix_powers, powers, rules, signs, structure, sums
from .matrices import Axis, Matrix, Part
from .matrix_functions import MatrixFunction, equations, operand, split_arguments, whole_function
from .poly import (
    NONZERO,
    Atom,
    Equation,
    Index,
    Kind,
    Poly,
    Undefined,
    argument,
    arguments,
)

if TYPE_CHECKING:
    from .ring import Ring


class _Inverse(MatrixFunction):
    def of(self, matrix: Matrix, parameters: Sequence[Poly]) -> Matrix:
        return inverse(matrix)

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        axis, p, q = atom[0].data
        (packed,), row, column = split_arguments(atom[0].data, arguments(atom))
        whole = self.opaque(operand(atom))
        return -(whole @ Matrix.unpacked(d(packed), axis) @ whole).at(p, q, row, column)

    def relations(self, atom: Atom) -> list[Equation]:
        matrix = operand(atom)
        whole, identity = self.opaque(matrix), Matrix.identity(matrix.ring, matrix.axis)
        with rules.without_sum_rules(matrix.ring):
            return [*equations(whole @ matrix - identity), *equations(matrix @ whole - identity)]


class _Determinant(Kind):
    """Its data is the matrix's axis."""

    def build(self, ring: Ring, data: Axis, arguments: Sequence[Poly]) -> Poly:
        key = self, data, arguments[0]
        return ring.remembered(key, lambda: determinant(Matrix.unpacked(arguments[0], data)))

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        change = Matrix.unpacked(d(argument(atom)), atom[0].data)
        return (inverse(operand(atom)) @ change).trace() * atom[0].ring.of(atom)

    def sign(self, atom: Atom) -> int:
        return definiteness.least_eigenvalue_sign(operand(atom))


INVERSE, DETERMINANT = _Inverse(), _Determinant()


def is_invertible(matrix: Matrix) -> bool:
    return signs.has_sign(determinant(matrix), NONZERO)


def inverse(matrix: Matrix) -> Matrix:
    """Right wherever the matrix is invertible."""
    ring = matrix.ring
    if not any(matrix.rows):
        scale, size = powers.reciprocal(determinant(matrix)), range(len(matrix.rows))
        minor = _minors(matrix)

        def cofactor(p: int, q: int) -> Poly:
            return minor(tuple(k for k in size if k != p), tuple(k for k in size if k != q)) * (
                -1 if (p + q) % 2 else 1
            )

        return Matrix(matrix.rows, matrix.columns, [[cofactor(q, p) * scale for q in size] for p in size])
    if len(matrix.rows) > 1:
        return _block_inverse(matrix)
    if not matrix.cells[0][0]:
        raise Undefined("the inverse of a zero matrix")
    if (entry := structure.diagonal(matrix)) is not None:
        return structure.from_diagonal(matrix, powers.reciprocal(entry))
    scale, matrix = structure.scalar_content(matrix)
    if scale.constant != 1:
        scale = powers.reciprocal(scale)
        return inverse(matrix).map(lambda cell: cell * scale)
    if (inner := whole_function(matrix, INVERSE)) is not None:
        return inner[0]
    if (parts := structure.kronecker_factors(matrix)) is not None:
        entries = (inverse(part).at(0, 0, *part.rows, *part.columns) for part in parts)
        return structure.with_entry(matrix, ring.multiply(entries))
    if (product := structure.square_factors(matrix)) is not None:
        return reduce(Matrix.__matmul__, map(inverse, reversed(product)))
    if (update := structure.low_rank_update(matrix)) is not None and is_invertible(update[0]):
        base, left, right = inverse(update[0]), update[1], update[2]
        return base - base @ left @ inverse(_capacitance(base, left, right)) @ right @ base
    return _opaque_inverse(matrix)


def _opaque_inverse(matrix: Matrix) -> Matrix:
    """The inverse of a single product cancels it in the normal form itself. Others wait for `Kind.relations`."""
    ring, whole = matrix.ring, INVERSE.opaque(matrix)
    atom = whole.cells[0][0].atom
    if len(matrix.cells[0][0].terms) > 1 or atom is None or atom[0].kind is not INVERSE:
        return whole
    key = atom[0], tuple(index if index.value is not None else index.sort for index in atom[1][: atom[0].slots])
    if key not in ring.rules.cancelling:
        ring.rules.cancelling.add(key)
        identity = Matrix.identity(ring, matrix.axis)
        for left, right in ((whole, matrix), (matrix, whole)):
            with ring.aside() as used:
                product = left @ right
            if (chain := product.cells[0][0].atom) is not None and chain[0].kind is sums.SUM:
                rules.add_rule(chain, identity.at(0, 0, *product.rows, *product.columns), tuple(used))
    return whole


def _capacitance(base_inverse: Matrix, left: Matrix, right: Matrix) -> Matrix:
    return Matrix.identity(left.ring, right.axis) + right @ base_inverse @ left


def _pivot(matrix: Matrix) -> tuple[list[int], list[int], bool] | None:
    """Blocks on the diagonal that are invertible if the whole is, the others, and whether the whole is triangular."""
    count = len(matrix.rows)
    splits = [([k], [other for other in range(count) if other != k]) for k in range(count)]
    for first, rest in splits + [(list(range(k)), list(range(k, count))) for k in range(2, count - 1)]:
        if matrix.block(first, rest).is_zero() or matrix.block(rest, first).is_zero():
            return first, rest, True
    for first, rest in splits + [(rest, first) for first, rest in splits if count > 2 and not matrix.rows[first[0]]]:
        if is_invertible(matrix.block(first, first)):
            return first, rest, False
    return None


def _block_inverse(matrix: Matrix) -> Matrix:
    if (pivot := _pivot(matrix)) is None:
        return INVERSE.opaque(matrix)
    first, rest, _ = pivot
    corner = inverse(matrix.block(first, first))
    above, below = corner @ matrix.block(first, rest), matrix.block(rest, first) @ corner
    last = inverse(matrix.block(rest, rest) - matrix.block(rest, first) @ above)
    blocks = [[corner + above @ last @ below, -(above @ last)], [-(last @ below), last]]
    place = {k: (half, offset) for half, each in enumerate((first, rest)) for offset, k in enumerate(each)}

    def cell(p: int, q: int, row: Part, column: Part) -> Poly:
        return blocks[place[p][0]][place[q][0]].at(place[p][1], place[q][1], row, column)

    return Matrix.of(matrix.ring, matrix.axis, matrix.axis, cell)


def _minors(matrix: Matrix) -> Callable[[tuple[int, ...], tuple[int, ...]], Poly]:
    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Poly:
        matrix.ring.spend(len(columns))
        expansion = (
            entry * minor(rows[1:], columns[:place] + columns[place + 1 :]) * (-1) ** place
            for place, column in enumerate(columns)
            if (entry := matrix.cells[rows[0]][column])
        )
        return matrix.ring.add(expansion) if rows else matrix.ring.one

    return minor


def _size(ring: Ring, indices: Sequence[Index]) -> Poly:
    sizes = [index.sort.size for index in indices if index.sort.size is not None]
    if len(sizes) < len(indices):
        raise Unsupported("a matrix whose size may be negative")
    return ring.multiply(sizes)


def determinant(matrix: Matrix) -> Poly:
    ring = matrix.ring
    if not any(matrix.rows):
        everything = tuple(range(len(matrix.rows)))
        return _minors(matrix)(everything, everything)
    if len(matrix.rows) > 1:
        if (pivot := _pivot(matrix)) is None:
            return _opaque_determinant(matrix)
        first, rest, is_triangular = pivot
        corner, last = matrix.block(first, first), matrix.block(rest, rest)
        if not is_triangular:
            last -= matrix.block(rest, first) @ inverse(corner) @ matrix.block(first, rest)
        return determinant(corner) * determinant(last)
    row = matrix.rows[0]
    if not matrix.cells[0][0]:
        return exponentials.general_power(ring.zero, _size(ring, row))
    if (entry := structure.diagonal(matrix)) is not None:
        return exponentials.raised(sums.total(exponentials.formal_log(entry), row))
    scale, matrix = structure.scalar_content(matrix)
    if scale.constant != 1:
        return exponentials.general_power(scale, _size(ring, row)) * determinant(matrix)
    if (inner := whole_function(matrix, INVERSE)) is not None:
        return powers.reciprocal(determinant(inner[0]))
    if (inner := whole_function(matrix, matrix_powers.POWER)) is not None:
        return exponentials.general_power(determinant(inner[0]), inner[1][0])
    if (parts := structure.kronecker_factors(matrix)) is not None:
        return ring.multiply(
            exponentials.general_power(determinant(part), _size(ring, row[:place] + row[place + 1 :]))
            for place, part in enumerate(parts)
        )
    if (product := structure.square_factors(matrix)) is not None:
        return ring.multiply(map(determinant, product))
    update = structure.low_rank_update(matrix) or structure.cancelling_update(matrix)
    if update is not None and (is_invertible(update[0]) or _is_loose_multiple_of_identity(update[0])):
        return determinant(update[0]) * determinant(_capacitance(inverse(update[0]), update[1], update[2]))
    return _opaque_determinant(matrix)


def _is_loose_multiple_of_identity(matrix: Matrix) -> bool:
    entry = structure.diagonal(matrix)
    return entry is not None and not entry.generic_indices() and signs.may_divide(entry)


def _opaque_determinant(matrix: Matrix) -> Poly:
    ring = matrix.ring
    packed = min(matrix.packed(), matrix.T.packed(), key=Poly.key)
    for basis, because in ring.orthogonal:
        if basis.axis == matrix.axis and packed in (basis.packed(), basis.T.packed()):
            ring.use(because)
            (head, indices), _ = ring.labelled(DETERMINANT, matrix.axis, [packed])
            # Other members of a family share the head, and need not be orthogonal.
            head.is_unit = head.settles = not indices
    return ring.compound(DETERMINANT, matrix.axis, [packed])
