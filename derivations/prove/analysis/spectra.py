"""Eigenvalues of symmetric matrices, in descending order. Shifts, scales and inverses are taken out."""

from collections.abc import Iterator, Sequence
from typing import Any

from derivations import terms as t

from .. import form, zero
from ..form import NEGATIVE, NONNEGATIVE, POSITIVE, Atom, Index, Kind, Matrix, Poly, Ring, structure
from ..form.definiteness import least_eigenvalue_sign
from ..form.exponentials import FORMAL_LOG, LOG, RAISED
from ..form.inverses import INVERSE
from ..form.matrix_functions import whole_function
from ..form.matrix_powers import matrix_power
from ..form.sums import SUM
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
        if least_eigenvalue_sign(matrix) != form.ANY_SIGN:
            yield matrix.trace() - ring.of(atom), NONNEGATIVE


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
        if (turned := structure.in_orthogonal_basis(matrix)) is not None:
            return eigenvalue(turned[1], position)
        if (inner := whole_function(matrix, INVERSE)) is not None and least_eigenvalue_sign(inner[0]) == POSITIVE:
            return form.reciprocal(eigenvalue(inner[0], opposite))
    return ring.compound(EIGENVALUE, matrix.axis, [matrix.packed(), position])


def with_spectra_summed(poly: Poly) -> Poly:
    """The same value, with sums and products over all the eigenvalues of a matrix as traces and determinants."""

    def change(atom: Atom) -> Poly | None:
        total = form.argument(atom).atom if atom[0].kind is RAISED and not atom[0].data else atom
        if total is None or total[0].kind is not SUM or len(total[0].bound) != 1:
            return None
        (index,), body = form.opened(total)
        ((monomial, _),) = body.terms.items()
        factor, power = monomial[0] if len(monomial) == 1 else (total, 0)
        if total is not atom or factor[0].kind is LOG:
            wanted = LOG if total is atom else FORMAL_LOG
            inner = form.argument(factor).atom if factor[0].kind is wanted and power == 1 else None
            if inner is None or not _runs_through(inner, index):
                return None
            return form.log(form.determinant(_matrix(inner))) if total is atom else form.determinant(_matrix(inner))
        if not _runs_through(factor, index) or power.denominator != 1:
            return None
        return matrix_power(_matrix(factor), poly.ring.number(power)).trace()

    return form.rewrite(poly, change, lambda atom: any(head.kind is EIGENVALUE for head in atom[0].inside))


def _runs_through(atom: Atom, index: Index) -> bool:
    """Whether it is each eigenvalue of one matrix in turn."""
    if atom[0].kind is not EIGENVALUE:
        return False
    (packed, position), ring = form.arguments(atom), atom[0].ring
    return (
        position == ring.value(index)
        and index not in packed.indices()
        and index.sort is ring.up_to(_size(_matrix(atom)))
    )
