"""Definite matrices, as far as their sums and congruences show."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from derivations.terms import Given

from . import inverses, matrix_powers, signs, structure, substitution, sums
from .matrices import Matrix
from .matrix_functions import whole_function
from .poly import ANY_SIGN, NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Index, Kind, Undefined


class _LeastEigenvalue(Kind):
    """Only facts mention it: to have a sign, a matrix must be symmetric."""


_LEAST = _LeastEigenvalue()


def assume_definite(matrix: Matrix, stated: int, because: tuple[Given, ...], needs: Sequence[Index] = ()) -> None:
    ring, count = matrix.ring, len(matrix.rows)
    signs.assume(ring.compound(_LEAST, matrix.axis, [matrix.packed()]), stated, because, needs)
    if count > 1:
        for k in range(count):
            assume_definite(matrix.block([k], [k]), stated, because, needs)
        if all(matrix.rows):
            ring.signs.waiting.append(partial(_assume_of_complements, matrix, stated, because, needs))
        else:
            _assume_of_complements(matrix, stated, because, needs)
        return
    if matrix.cells[0][0]:
        signs.assume(matrix.at(0, 0, *matrix.rows, *matrix.rows), stated, because, needs)
        if structure.ends(matrix) is not None:
            # Inverses and determinants hold a matrix without its scalar factor.
            scale, rest = structure.scalar_content(matrix)
            if scale.constant != 1 and signs.has_sign(scale, POSITIVE):
                assume_definite(rest, stated, tuple(dict.fromkeys((*because, *ring.used))), needs)
    signs.assume(inverses.determinant(matrix), stated, because, needs)


def _assume_of_complements(matrix: Matrix, stated: int, because: tuple[Given, ...], needs: Sequence[Index]) -> None:
    """Dear, and of use only once the sign of a sum of matrices is asked for."""
    count = len(matrix.rows)
    first, later = [0], list(range(1, count))
    if stated == POSITIVE:
        for pivot, others in ((first, later), (later, first))[: 2 if count == 2 else 1]:
            through = matrix.block(others, pivot) @ inverses.inverse(matrix.block(pivot, pivot))
            complement = matrix.block(others, others) - through @ matrix.block(pivot, others)
            assume_definite(complement, stated, because, needs)
    signs.assume(inverses.determinant(matrix), stated, because, needs)


def least_eigenvalue_sign(matrix: Matrix) -> int:
    """POSITIVE if the matrix is known to be positive definite, NONNEGATIVE if semidefinite, else ANY_SIGN."""
    ring = matrix.ring
    if len(matrix.rows) == 1 and len(matrix.cells[0][0].terms) > 1:
        waiting, ring.signs.waiting = ring.signs.waiting, []
        for take_in in waiting:
            with ring.aside(), suppress(Undefined):
                take_in()
    with ring.aside() as used:
        found = signs.by_terms(ring.compound(_LEAST, matrix.axis, [matrix.packed()]))
        if found != POSITIVE and structure.ends(matrix) is not None:
            found &= _of_terms(matrix)
    if found & NEGATIVE:
        return ANY_SIGN
    ring.use(used)
    return found | POSITIVE


def _of_terms(matrix: Matrix) -> int:
    if (entry := structure.diagonal(matrix)) is not None:
        return signs.sign(entry)
    found, terms = NULL, list(matrix.cells[0][0].summands())
    for term in terms:
        scale, rest = structure.scalar_content(structure.with_entry(matrix, term))
        own = least_eigenvalue_sign(rest) if len(terms) > 1 or scale.constant != 1 else _of_product(rest)
        if (found := signs.of_sum(found, signs.of_product(signs.sign(scale), own))) & NEGATIVE:
            return ANY_SIGN
    return found


def _of_product(matrix: Matrix) -> int:
    for kind in (inverses.INVERSE, matrix_powers.POWER):
        if (inner := whole_function(matrix, kind)) is not None:
            own = least_eigenvalue_sign(inner[0])
            return POSITIVE if kind is inverses.INVERSE and own != ANY_SIGN else own
    (row,), (column,), term = *matrix.rows, *matrix.columns, matrix.cells[0][0]
    bound, body = sums.flattened(term)
    if len(body.terms) != 1:
        return ANY_SIGN
    ((monomial, coefficient),) = body.terms.items()
    ring = matrix.ring
    down, across = ([factor for factor in monomial if end in factor[0][1]] for end in (row, column))
    if any(factor in across for factor in down):
        return ANY_SIGN
    middle = ring.monomial([factor for factor in monomial if factor not in down + across], coefficient)
    left, right = ring.monomial(down), ring.monomial(across)
    if substitution.substitute(left, {row: column}) == right:
        return NONNEGATIVE if signs.has_sign(middle, NONNEGATIVE) else ANY_SIGN
    # Otherwise it may be F C F^T, with any indices that both Fs share summed outside.
    own_left = [index for index in left.indices() if index in bound and index not in right.indices()]
    own_right = [index for index in right.indices() if index in bound and index not in left.indices()]
    if len(own_left) != 1 or len(own_right) != 1 or (a := own_left[0]).sort is not (b := own_right[0]).sort:
        return ANY_SIGN
    if substitution.substitute(left, {row: column, a: b}) != right:
        return ANY_SIGN
    core = sums.total(middle, [index for index in bound if index not in (*left.indices(), b)])
    return ANY_SIGN if least_eigenvalue_sign(Matrix([(a,)], [(b,)], [[core]])) == ANY_SIGN else NONNEGATIVE
