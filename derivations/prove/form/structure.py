"""Structure in a square matrix of one block: factors that can be split off, and updates of low rank."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.terms.budget import budget

from . import factors, inverses, matrices, signs, substitution, sums, symbols
from .matrices import Matrix
from .matrix_functions import operand
from .poly import NONZERO, Atom, Index, Monomial, Poly, Rational


def ends(matrix: Matrix) -> tuple[Index, Index] | None:
    """The two indices of a matrix that has no blocks and is no Kronecker product."""
    is_plain = len(matrix.rows) == len(matrix.columns) == 1 and len(matrix.rows[0]) == len(matrix.columns[0]) == 1
    return (matrix.rows[0][0], matrix.columns[0][0]) if is_plain else None


def with_entry(matrix: Matrix, entry: Poly) -> Matrix:
    return Matrix(matrix.rows, matrix.columns, [[entry]])


def diagonal(matrix: Matrix) -> Poly | None:
    """The entry on the diagonal, at the row's indices, if all others are zero."""
    ring, row, column = matrix.ring, matrix.rows[0], matrix.columns[0]
    deltas = {symbols.same(ring, *pair).atom for pair in zip(row, column, strict=True)}
    if len(matrix.rows) == 1 and all(deltas <= {atom for atom, _ in each} for each in matrix.cells[0][0].terms):
        return matrix.at(0, 0, row, row)
    return None


def from_diagonal(matrix: Matrix, entry: Poly) -> Matrix:
    return with_entry(matrix, entry * Matrix.identity(matrix.ring, matrix.axis).at(0, 0, *matrix.rows, *matrix.columns))


def scalar_content(matrix: Matrix) -> tuple[Poly, Matrix]:
    """A scalar and a matrix with this product, the same for all multiples of one matrix."""
    own = {*matrix.rows[0], *matrix.columns[0]}
    scale, common, rest = factors.content(matrix.cells[0][0], lambda atom: own.isdisjoint(atom[1]))

    def simplicity(monomial: Monomial) -> tuple[object, ...]:
        heads = [head for (head, indices), _ in monomial if not own.isdisjoint(indices)]
        return sum(len(head.inside) for head in heads), heads, [head for (head, _), _ in monomial]

    # The plainest term is made positive, which keeps I - H and a Schur complement as they are written.
    if rest.terms[min(rest.terms, key=simplicity)] < 0:
        scale, rest = -scale, -rest
    return matrix.ring.monomial(common, scale), with_entry(matrix, rest)


def square_factors(matrix: Matrix) -> Sequence[Matrix] | None:
    """Simpler square matrices with this product."""
    if ends(matrix) is None:
        return None
    if (pair := _left_factor(matrix)) is not None:
        return pair
    if (pair := _left_factor(matrix.T)) is not None:
        return pair[1].T, pair[0].T
    return in_orthogonal_basis(matrix) or _in_other_basis(matrix)


def _in_other_basis(matrix: Matrix) -> tuple[Matrix, Matrix, Matrix] | None:
    """P, M and P^-1 with this product, where M does not mention the inverse."""
    for head in sorted(matrix.cells[0][0].heads()):
        if head.kind is inverses.INVERSE and not head.slots and head.data[0] == matrix.axis:
            basis = operand((head, ()))
            if basis.cells[0][0].atom is None:
                continue
            back = inverses.INVERSE.opaque(basis)
            for left, right in ((basis, back), (back, basis), (basis.T, back.T), (back.T, basis.T)):
                inner = right @ matrix @ left
                if basis.cells[0][0].heads().isdisjoint(inner.cells[0][0].heads()):
                    return left, inner, right
    return None


def in_orthogonal_basis(matrix: Matrix) -> tuple[Matrix, Matrix, Matrix] | None:
    """Q, M and Q^T with this product, for an orthogonal Q that the matrix mentions and M does not."""
    ring, heads = matrix.ring, matrix.cells[0][0].heads()
    for basis, because in ring.orthogonal:
        own = {head for head in basis.cells[0][0].heads() if head.kind is symbols.ENTRY}
        if basis.axis == matrix.axis and own <= heads:
            for turn in (basis, basis.T):
                inner = turn.T @ matrix @ turn
                if own.isdisjoint(inner.cells[0][0].heads()):
                    ring.use(because)
                    return turn, inner, turn.T
    return None


def _left_factor(matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    ring, (row,), (column,), cell = matrix.ring, matrix.rows[0], matrix.columns[0], matrix.cells[0][0]
    _, common, _ = factors.content(cell, lambda atom: row in atom[1] and column not in atom[1])
    if common and all(atom in dict(monomial) for atom, _ in common for monomial in cell.terms):
        rest = cell * ring.monomial([(atom, -exponent) for atom, exponent in common])
        return from_diagonal(matrix, ring.monomial(common)), with_entry(matrix, rest)
    letters, rests = set(), []
    for term in cell.summands():
        if (split := first_link(term, row, column)) is None:
            return None
        letter, other, bound, rest = split
        if other.sort is not row.sort:
            return None
        letters.add(substitution.substitute(letter, {other: column}))
        if other == column:
            rests.append(rest * symbols.same(ring, row, column))
        else:
            rests.append(substitution.substitute(sums.total(rest, [i for i in bound if i != other]), {other: row}))
    if len(letters) > 1 or cell in letters or -cell in letters:
        return None
    return with_entry(matrix, letters.pop()), with_entry(matrix, ring.add(rests))


def first_link(term: Poly, start: Index, end: Index) -> tuple[Poly, Index, list[Index], Poly] | None:
    """If one matrix alone carries `start`: its entry, its other index, the term's bound indices, and the rest."""
    bound, body = sums.flattened(term, [start])
    if len(body.terms) != 1:
        return None
    ((monomial, coefficient),) = body.terms.items()
    carriers = [factor for factor in monomial if start in factor[0][1]]
    if len(carriers) != 1 or carriers[0][1] != 1 or (atom := carriers[0][0])[0].kind is symbols.DELTA:
        return None
    others = [index for index in atom[1] if index == end or index in bound]
    if len(others) != 1:
        return None
    rest = Poly(term.ring, {tuple([factor for factor in monomial if factor[0] != atom]): coefficient})
    return term.ring.of(atom), others[0], bound, rest


def kronecker_factors(matrix: Matrix) -> list[Matrix] | None:
    """Matrices whose Kronecker product this is."""
    ring, pairs = matrix.ring, list(zip(matrix.rows[0], matrix.columns[0], strict=True))
    if len(pairs) < 2:
        return None
    coefficient, parts = factors.factorised(matrix.cells[0][0])
    groups: list[list[tuple[Atom, Rational]]] = [[] for _ in pairs]
    for atom, exponent in parts:
        touched = [place for place, pair in enumerate(pairs) if not set(pair).isdisjoint(atom[1])]
        if len(touched) > 1:
            return None
        groups[touched[0] if touched else 0].append((atom, exponent))
    entries = [ring.monomial(group, 1 if place else coefficient) for place, group in enumerate(groups)]
    return [Matrix([(row,)], [(column,)], [[entry]]) for (row, column), entry in zip(pairs, entries, strict=True)]


def low_rank_update(matrix: Matrix) -> tuple[Matrix, Matrix, Matrix] | None:
    """M, U and V such that this is M + U V, where U has a few explicit columns."""
    if (own := ends(matrix)) is None:
        return None
    ring, (row, column) = matrix.ring, own
    connected = {}
    outer: dict[Monomial, Poly] = {}
    for monomial, coefficient in matrix.cells[0][0].terms.items():
        if any(row in indices and column in indices for (_, indices), _ in monomial):
            connected[monomial] = coefficient
        else:
            left = tuple([factor for factor in monomial if row in factor[0][1]])
            right = Poly(ring, {tuple([factor for factor in monomial if factor not in left]): coefficient})
            outer[left] = outer.get(left, ring.zero) + right
    products: list[tuple[Poly, Poly]] = []
    for left, right in sorted(outer.items(), key=lambda item: (len(item[1].terms), max(map(len, item[1].terms)))):
        for place, (down, across) in enumerate(products):
            scale = factors.quotient(right, across)
            if scale is not None and column not in scale.indices() and _is_defined(scale):
                products[place] = down + Poly(ring, {left: 1}) * scale, across
                break
        else:
            products.append((Poly(ring, {left: 1}), right))
    if not connected or not 0 < len(products) <= budget().update_rank:
        return None
    inner: list[matrices.Part] = [()] * len(products)
    return (
        with_entry(matrix, Poly(ring, connected)),
        Matrix(matrix.rows, inner, [[down for down, _ in products]]),
        Matrix(inner, matrix.columns, [[across] for _, across in products]),
    )


def cancelling_update(matrix: Matrix) -> tuple[Matrix, Matrix, Matrix] | None:
    """cI, U and V such that this is cI + U V, where V U no longer mentions U."""
    if (own := ends(matrix)) is None or not matrix.ring.rules.sums:
        return None
    ring, (row, column), cell = matrix.ring, own, matrix.cells[0][0]
    delta = symbols.same(ring, row, column).atom
    base = Poly(ring, {monomial: c for monomial, c in cell.terms.items() if delta in dict(monomial)})
    letters, rests, inner = set(), [], None
    for term in (cell - base).summands():
        if (split := first_link(term, row, column)) is None or split[1] == column:
            return None
        letter, other, bound, rest = split
        inner = inner or ring.fresh(other.sort)
        letters.add((substitution.substitute(letter, {other: inner}), other.sort))
        rests.append(substitution.substitute(sums.total(rest, [i for i in bound if i != other]), {other: inner}))
    if not base or inner is None or len(letters) > 1:
        return None
    letter = letters.pop()[0]
    left, right = Matrix(matrix.rows, [(inner,)], [[letter]]), Matrix([(inner,)], matrix.columns, [[ring.add(rests)]])
    return (
        (with_entry(matrix, base), left, right)
        if letter.heads().isdisjoint((right @ left).cells[0][0].heads())
        else None
    )


def _is_defined(poly: Poly) -> bool:
    return all(e > 0 or signs.has_sign(poly.ring.of(atom), NONZERO) for each in poly.terms for atom, e in each)
