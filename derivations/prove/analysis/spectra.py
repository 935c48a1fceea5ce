"""Eigenvalues of symmetric matrices, in descending order. Shifts, scales and inverses are taken out."""

from collections.abc import Iterator, Sequence
from typing import Any

from derivations import terms as t

from .. import form, zero
from ..form import NEGATIVE, NONNEGATIVE, POSITIVE, Atom, Kind, Matrix, Poly, Ring, structure
from ..form.definiteness import least_eigenvalue_sign
from ..form.inverses import INVERSE
from ..form.matrix_functions import whole_function
from ..translate import Scope


class _Eigenvalue(Kind):
    """Its data is the matrix's axis, and its arguments are the packed matrix and the position."""

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return eigenvalue(Matrix.unpacked(arguments[0], data), arguments[1])

    def sign(self, atom: Atom) -> int:
        return least_eigenvalue_sign(_matrix(atom))

    def bounds(self, atom: Atom) -> Iterator[tuple[Poly, int]]:
        matrix, ring = _matrix(atom), atom[0].ring
        for end, side in ((ring.one, 1), (_size(matrix), -1)):
            if gap := (eigenvalue(matrix, end) - ring.of(atom)) * side:
                yield gap, NONNEGATIVE


EIGENVALUE = _Eigenvalue()


def _matrix(atom: Atom) -> Matrix:
    return Matrix.unpacked(form.argument(atom), atom[0].data)


def _size(matrix: Matrix) -> Poly:
    return Matrix.identity(matrix.ring, matrix.axis).trace()


def entry(scope: Scope, term: t.Eigenvalue) -> Poly:
    if t.shape_of(term.of).is_scalar:
        return scope.scalar(term.of)
    if not all(map(zero.vanishes, scope.differences(term.of, t.Transpose(term.of)))):
        scope.require_that(t.HasProperty(term.of, "symmetric"))
    match term.of:
        case t.Mul((t.Transpose(left), right)) if left == right and t.shape_of(right).is_square:
            if least_eigenvalue_sign(root := scope.square(right).matrix) != form.ANY_SIGN:
                return eigenvalue(root, scope.scalar(term.position)) ** 2
    return eigenvalue(scope.square(term.of).matrix, scope.scalar(term.position))


def eigenvalue(matrix: Matrix, position: Poly) -> Poly:
    ring = matrix.ring
    if (ends := structure.ends(matrix)) is not None:
        cell, delta, opposite = matrix.cells[0][0], form.same(ring, *ends), _size(matrix) + 1 - position
        if not cell:
            return cell
        shifts = (
            form.map_atoms(term, {delta.atom: ring.one}.get) for term in cell.summands() if delta.atom in term.atoms()
        )
        if shift := ring.add(each for each in shifts if set(ends).isdisjoint(each.indices())):
            return shift + eigenvalue(structure.with_entry(matrix, cell - shift * delta), position)
        scale, rest = structure.scalar_content(matrix)
        if scale.constant != 1 and (side := form.sign(scale)) & form.NONZERO != form.NONZERO:
            return scale * eigenvalue(rest, opposite if side & NEGATIVE else position)
        if (inner := whole_function(matrix, INVERSE)) is not None and least_eigenvalue_sign(inner[0]) == POSITIVE:
            return form.reciprocal(eigenvalue(inner[0], opposite))
    return ring.compound(EIGENVALUE, matrix.axis, [matrix.packed(), position])
