"""Powers of a matrix whose exponent is not a whole numeral."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import floor

from derivations.terms import LimitReached, Unsupported
from derivations.terms.budget import budget

from . import exponentials, inverses, rules, signs, structure, symbols
from .matrices import Matrix
from .matrix_functions import MatrixFunction, equations, operand, split_arguments, whole_function
from .poly import NONNEGATIVE, POSITIVE, Atom, Equation, Index, Poly, Undefined, arguments


class _MatrixPower(MatrixFunction):
    """To a natural power that is one monomial, or a principal root."""

    def of(self, matrix: Matrix, parameters: Sequence[Poly]) -> Matrix:
        return matrix_power(matrix, parameters[0])

    def relations(self, atom: Atom) -> list[Equation]:
        matrix, exponent = operand(atom), arguments(atom)[1]
        root = exponent.constant
        whole = self.opaque(matrix, [exponent], symmetric=root is not None)
        with rules.without_sum_rules(matrix.ring):
            zero = whole @ matrix - matrix @ whole if root is None else whole**root.denominator - matrix
            return equations(zero)


class _Series(MatrixFunction):
    """M + M^2 + ... + M^n."""

    def of(self, matrix: Matrix, parameters: Sequence[Poly]) -> Matrix:
        return self.opaque(matrix, parameters)

    def relations(self, atom: Atom) -> list[Equation]:
        matrix, count = operand(atom), arguments(atom)[1]
        whole, ends = self.opaque(matrix, [count]), matrix - matrix_power(matrix, count + 1)
        with rules.without_sum_rules(matrix.ring):
            return [*equations(whole - matrix @ whole - ends), *equations(whole - whole @ matrix - ends)]


POWER, SERIES = _MatrixPower(), _Series()


def series(atom: Atom, index: Index, rate: Poly, count: Poly) -> Poly | None:
    """The sum from 1 to `count` of rate^index times an entry of M^index, if the atom is that entry."""
    (packed, exponent), row, column = split_arguments(atom[0].data, arguments(atom))
    if exponent != packed.ring.value(index) or any(index in each.indices() for each in (packed, *row, *column)):
        return None
    return SERIES.build(packed.ring, atom[0].data, [packed * rate, count, *row, *column])


def matrix_power(matrix: Matrix, exponent: Poly) -> Matrix:
    """A fractional power takes the matrix to be positive semidefinite."""
    ring, constant = matrix.ring, exponent.constant
    if constant is not None and constant.denominator == 1:
        if abs(int(constant)) > budget().exponent:
            raise LimitReached(f"a power above {budget().exponent:,} to multiply out")
        return (matrix if constant >= 0 else inverses.inverse(matrix)) ** abs(int(constant))
    if len(matrix.rows) == 1 and matrix.cells[0][0]:
        if (entry := structure.diagonal(matrix)) is not None:
            return structure.from_diagonal(matrix, exponentials.general_power(entry, exponent))
        scale, rest = structure.scalar_content(matrix)
        if scale.constant != 1 and (symbols.is_integer(exponent) or signs.has_sign(scale, POSITIVE)):
            scale = exponentials.general_power(scale, exponent)
            return matrix_power(rest, exponent).map(lambda cell: cell * scale)
        if (inner := whole_function(matrix, inverses.INVERSE)) is not None:
            return inverses.inverse(matrix_power(inner[0], exponent))
        if (similar := _similar(matrix, symbols.is_integer(exponent))) is not None:
            return similar[0] @ matrix_power(similar[1], exponent) @ similar[2]
    if constant is not None:
        root = POWER.opaque(matrix, [ring.number(Fraction(1, constant.denominator))], symmetric=True)
        whole = floor(constant)
        return matrix_power(matrix, ring.number(whole)) @ root ** int((constant - whole) * constant.denominator)
    if not symbols.is_integer(exponent):
        raise Unsupported("a matrix to a power that is neither whole nor a numeral")
    if matrix.ring.rules.sums and signs.has_sign(exponent, POSITIVE) and (matrix @ matrix - matrix).is_zero():
        return matrix
    if any(c < 0 for c in exponent.terms.values()) and not inverses.is_invertible(matrix):
        return _lowered(matrix, exponent)
    product = Matrix.identity(ring, matrix.axis)
    for monomial, count in exponent.terms.items():
        base = POWER.opaque(matrix, [Poly(ring, {monomial: 1})]) if monomial else matrix
        product @= matrix_power(base, ring.number(count))
    return product


def _lowered(matrix: Matrix, exponent: Poly) -> Matrix:
    """A^(n - 1) is not A^n A^-1, since A may be singular."""
    if not signs.has_sign(exponent, NONNEGATIVE):
        raise Undefined("a matrix that may be singular, to a power that may be negative")
    if signs.has_sign(exponent - 1, NONNEGATIVE):
        matrix.ring.spend(budget().context_work)
        return matrix @ _lowered(matrix, exponent - 1)
    return POWER.opaque(matrix, [exponent])


def _similar(matrix: Matrix, in_any_basis: bool) -> Sequence[Matrix] | None:
    if structure.ends(matrix) is None:
        return None
    if (turned := structure.in_orthogonal_basis(matrix)) is not None or not in_any_basis:
        return turned
    if (outer := structure.square_factors(matrix)) and (inner := structure.square_factors(outer[1].T)):
        left, right = outer[0], inner[0].T
        if len(outer) == len(inner) == 2 and (right @ left - Matrix.identity(matrix.ring, matrix.axis)).is_zero():
            return left, inner[1].T, right
    return None
