"""Rules that complete squares in vectors and under sums."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, permutations

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form, zero
from ..analysis.goals import Goal, Reductions
from ..analysis.parts import collected, degrees, new_scalar, new_symbol
from ..form import ANY_SIGN, NONNEGATIVE, NONZERO, POSITIVE, Atom, Index, Matrix, Poly
from ..form.definiteness import least_eigenvalue_sign
from ..form.inverses import INVERSE
from ..form.sums import SUM
from ..form.symbols import ENTRY
from ..translate import Scope
from .polynomials import by_powers_of

HALF = Fraction(1, 2)


def quadratic_form(matrix: Matrix) -> Poly:
    """v^T M v, for a new and arbitrary v."""
    ring = matrix.ring
    parts = [new_symbol(ring) for _ in matrix.rows]
    vector = Matrix.of(ring, matrix.axis, ((),), lambda p, q, row, column: form.entry(ring, parts[p], row))
    return (vector.T @ matrix @ vector).cells[0][0]


def is_definite(matrix: Matrix) -> bool:
    found = least_eigenvalue_sign(matrix)
    return found == POSITIVE or (found != ANY_SIGN and form.has_sign(form.determinant(matrix), NONZERO))


def _freed(atom: Atom, count: int) -> Iterator[tuple[tuple[Index, ...], Poly]]:
    """A sum as one over `count` of its indices, in each way, where the summand is a single product."""
    bound, body = form.opened(atom)
    for chosen in combinations(bound, count):
        summand = form.total(body, [index for index in bound if index not in chosen])
        if len(summand.terms) == 1:
            yield chosen, summand


def learn_gram_signs(poly: Poly) -> None:
    """The inner product of two positive semidefinite matrices is not negative: x^T A x and tr(A B) are such."""
    ring = poly.ring
    for atom in poly.atoms():
        if atom[0].kind is SUM and not atom[1] and form.sign(ring.of(atom)) & form.NEGATIVE:
            with ring.aside() as used:
                is_gram = any(_is_gram(*each) for count in (1, 2) for each in _freed(atom, count))
            if is_gram:
                form.assume(ring.of(atom), NONNEGATIVE, tuple(used))


def _is_gram(indices: tuple[Index, ...], summand: Poly) -> bool:
    if form.has_sign(summand, NONNEGATIVE):
        return True
    if len(indices) != 2 or (split := _mirrored(summand, *indices)) is None:
        return False
    ring, (i, j) = summand.ring, indices
    ((monomial, coefficient),) = split[1].terms.items()
    linking = [(atom, e) for atom, e in monomial if i in atom[1]]
    scale = ring.monomial([factor for factor in monomial if factor not in linking], coefficient)
    # By Schur's theorem, their product entry by entry is semidefinite too.
    return form.has_sign(scale, NONNEGATIVE) and all(
        e > 0 and e.denominator == 1 and least_eigenvalue_sign(Matrix([(i,)], [(j,)], [[ring.of(atom)]])) != ANY_SIGN
        for atom, e in linking
    )


def _mirrored(summand: Poly, i: Index, j: Index) -> tuple[Poly, Poly] | None:
    """h and M, if the product is h(i) M(i, j) h(j)."""
    ring, ((monomial, coefficient),) = summand.ring, summand.terms.items()
    left, right = ([f for f in monomial if a in f[0][1] and b not in f[0][1]] for a, b in ((i, j), (j, i)))
    if i.sort is not j.sort or form.substitute(ring.monomial(left), {i: j}) != ring.monomial(right):
        return None
    return ring.monomial(left), ring.monomial([f for f in monomial if f not in left + right], coefficient)


def _divided(product: Poly, divisor: Poly) -> Poly | None:
    """Of two products, if each factor of the second is one of the first."""
    ((monomial, coefficient),), ((factors, scale),) = product.terms.items(), divisor.terms.items()
    left = dict(monomial)
    for atom, exponent in factors:
        if left.get(atom, 0) * exponent < exponent * exponent:
            return None
        left[atom] -= exponent
    return product.ring.monomial(left.items(), Fraction(coefficient, scale))


def by_completing_squares(scope: Scope, goal: Goal) -> Reductions:
    """Takes a sum of squares of h, and subtracts that of h + g, where g accounts for the other terms that hold h."""
    terms = collected(goal.poly, lambda atom: atom[0].kind is SUM)
    sums = {f[0][0]: c for f, c in terms.items() if len(f) == 1 and f[0][1] == 1}
    longest = sorted(sums, key=lambda atom: -len(next(iter(atom[0].bodies[0].terms))))
    squares = (
        each for atom in longest if form.has_sign(sums[atom], NONNEGATIVE) for each in _squares(atom, sums, terms)
    )
    for square in islice(squares, 2 * budget().pivots):
        yield goal.by(goal.poly - square)


def _squares(pivot: Atom, sums: dict[Atom, Poly], terms: dict[form.Monomial, Poly]) -> Iterator[Poly]:
    ring, scale = pivot[0].ring, sums[pivot]
    others = [(factors, c) for factors, c in terms.items() if factors != ((pivot, 1),)]

    def partner(indices: tuple[Index, ...], divisor: Poly) -> Poly:
        """Half of what multiplies the divisor in the other terms, over the pivot's coefficient."""
        found = []
        for factors, coefficient in others:
            ways = (
                quotient * ring.monomial([(a, e - (a == atom)) for a, e in factors])
                for atom, exponent in factors
                if exponent >= 1
                for chosen, summand in _freed(atom, len(indices))
                for order in permutations(chosen)
                if all(a.sort is b.sort for a, b in zip(order, indices, strict=True))
                if (quotient := _divided(form.substitute(summand, dict(zip(order, indices, strict=True))), divisor))
            )
            found.append(coefficient * next(ways, ring.zero))
        return ring.add(found) * form.reciprocal(scale) * HALF if form.has_sign(scale, POSITIVE) else ring.zero

    for indices, summand in (*_freed(pivot, 1), *_freed(pivot, 2)):
        h = ring.monomial([(atom, e // 2) for atom, e in next(iter(summand.terms)) if e >= 2])
        weight = _divided(summand, h * h)
        if set(indices) <= set(h.indices()) and weight and form.has_sign(weight, NONNEGATIVE):
            g = partner(indices, h * weight) or (
                partner(indices, h) * form.reciprocal(weight) if form.has_sign(weight, POSITIVE) else ring.zero
            )
            yield scale * form.total(weight * (h + g) ** 2, indices)
        elif len(indices) == 2 and (split := _mirrored(summand, *indices)) and split[0].constant is None:
            (h, metric), (i, j) = split, indices
            if least_eigenvalue_sign(Matrix([(i,)], [(j,)], [[metric]])) != ANY_SIGN:
                g = Poly(ring, {m: c for m, c in partner(indices, h * metric).terms.items() if _lacks(m, i)})
                right = form.substitute(h, {i: j}) + g
                yield scale * form.total(form.substitute(right, {j: i}) * metric * right, indices)


def _lacks(monomial: form.Monomial, index: Index) -> bool:
    return all(index not in atom[1] for atom, _ in monomial)


def _gradient(poly: Poly, symbol: t.Symbol, part: tuple[Index, ...]) -> Poly:
    return form.derivative(poly, symbol, [*map(poly.ring.value, part)])


def hessian(poly: Poly, symbol: t.Symbol, sorts: tuple[form.Sort, ...]) -> Matrix:
    return Matrix.of(poly.ring, (sorts,), (sorts,), lambda p, q, i, j: _gradient(_gradient(poly, symbol, i), symbol, j))


def by_minimising(scope: Scope, goal: Goal) -> Reductions:
    """A convex quadratic in a vector is at least its minimum."""
    ring = scope.ring
    for symbol, sorts in _vectors(goal.poly).items():
        parts = degrees(goal.poly, symbol)
        if symbol in ring.symmetries or not parts or max(parts) != 2:
            continue
        square, linear, rest = parts[2], parts.get(1, ring.zero), parts.get(0, ring.zero)
        bend = hessian(square, symbol, sorts)
        slope = Matrix.of(ring, (sorts,), ((),), lambda p, q, i, j: _gradient(linear, symbol, i))  # noqa: B023
        if not linear:
            if least_eigenvalue_sign(bend) != ANY_SIGN or _is_projection(bend.map(lambda cell: cell * HALF)):
                yield goal.by(rest)
        elif is_definite(bend) or _is_positive_diagonal(bend):
            yield goal.by(rest - (slope.T @ form.inverse(bend) @ slope).cells[0][0] * HALF)
        elif least_eigenvalue_sign(bend) != ANY_SIGN:
            # There is no inverse to find the minimum with, but it often lies at another vector of the goal.
            for other in (each for each, own in _vectors(goal.poly).items() if own == sorts and each != symbol):
                for side in (1, -1):
                    centre = Matrix.of(ring, (sorts,), ((),), lambda p, q, i, j: form.entry(ring, other, i) * side)  # noqa: B023
                    if zero.vanishes((bend @ centre + slope).cells[0][0]):
                        yield goal.by(rest + (slope.T @ centre).cells[0][0] * HALF)


def _is_projection(matrix: Matrix) -> bool:
    """Of a symmetric matrix, which is then its own Gram matrix."""
    ring = matrix.ring
    has_relations = ring.equations or any(head.kind is INVERSE for head in matrix.cells[0][0].heads())
    return bool(has_relations) and zero.vanishes((matrix @ matrix - matrix).cells[0][0])


def _is_positive_diagonal(matrix: Matrix) -> bool:
    entry = form.structure.diagonal(matrix)
    return entry is not None and form.has_sign(entry, POSITIVE)


def _vectors(poly: Poly) -> dict[t.Symbol, tuple[form.Sort, ...]]:
    """The symbols whose entries stand only at bound indices of fixed sorts, with those sorts."""
    found: dict[t.Symbol, set[tuple[form.Sort, ...] | None]] = {}
    for term in poly.summands():
        bound, body = form.flattened(term)
        for head, indices in body.atoms():
            if head.kind is ENTRY and (indices or head.bodies):
                is_plain = not head.bodies and all(index in bound for index in indices)
                found.setdefault(head.data, set()).add(tuple(i.sort for i in indices) if is_plain else None)
    return {symbol: sorts for symbol, each in found.items() if len(each) == 1 and (sorts := next(iter(each)))}


def by_cauchy_schwarz(scope: Scope, goal: Goal) -> Reductions:
    """a c >= b^2, if a - 2 b t + c t^2 is never negative."""
    ring = scope.ring
    for atom in goal.poly.atoms() if not goal.strict else ():
        parts = by_powers_of(goal.poly, atom)
        if atom[0].kind is not SUM or parts.keys() != {0, 1}:
            continue
        coefficient, factors = form.factorised(parts[0])
        if coefficient < 0 and factors and not any(e % 2 for _, e in factors):
            b, (_, step) = ring.monomial([(each, e // 2) for each, e in factors]), new_scalar(ring)
            yield [Goal(ring.of(atom) - b * step * 2 + parts[1] * step * step * (-1 / Fraction(coefficient)))]


def by_opening_inverse(scope: Scope, goal: Goal) -> Reductions:
    """-h^T M^-1 h is the least value of z^T M z - 2 h^T z, if M is positive definite."""
    ring = scope.ring
    for atom in goal.poly.atoms():
        parts = by_powers_of(goal.poly, atom)
        if atom[0].kind is not SUM or not parts.keys() <= {0, 1} or not form.has_sign(-parts[1], NONNEGATIVE):
            continue
        for (i, j), summand in _freed(atom, 2) if any(head.kind is INVERSE for head in atom[0].inside) else ():
            split = _mirrored(summand, i, j)
            if split is None or split[1].atom is None or split[1].atom[0].kind is not INVERSE:
                continue
            if is_definite(matrix := form.inverse(Matrix([(i,)], [(j,)], [[split[1]]]))):
                z = new_symbol(ring)
                square = form.total(
                    form.entry(ring, z, [i]) * matrix.at(0, 0, [i], [j]) * form.entry(ring, z, [j]), [i, j]
                )
                value = form.total(split[0] * form.entry(ring, z, [i]), [i]) * 2 - square
                yield goal.by(parts.get(0, ring.zero) + parts[1] * value)
