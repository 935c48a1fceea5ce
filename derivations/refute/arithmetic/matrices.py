"""Matrices of any scalars of the tower. A 1 x 1 matrix is its entry, so every function here takes a scalar too."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import mul
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from derivations.terms import Unsupported
from derivations.terms.budget import budget

from . import scalars
from .duals import Dual, primal
from .numbers import ONE, ZERO, Imprecise, Scalar, Undefined, is_zero, spend, weight

Value: TypeAlias = Any  # a `Scalar` or a `Matrix`

_SHORT = 512  # bits, below which the length of a number costs nothing


class Matrix:
    """Entries row by row."""

    __slots__ = ("columns", "entries", "rows")

    def __init__(self, rows: int, columns: int, entries: list[Scalar]) -> None:
        self.rows, self.columns, self.entries = rows, columns, entries


def matrix(rows: int, columns: int, entries: list[Scalar]) -> Value:
    if rows < 1 or columns < 1:
        raise Undefined("a matrix with no entries")
    spend(len(entries))
    return entries[0] if rows == columns == 1 else Matrix(rows, columns, entries)


def tabulate(rows: int, columns: int, entry: Callable[[int, int], Scalar]) -> Value:
    spend(abs(rows * columns))
    return matrix(rows, columns, [entry(row, column) for row in range(rows) for column in range(columns)])


def column(entries: list[Scalar]) -> Value:
    return matrix(len(entries), 1, entries)


def diagonal(entries: Sequence[Scalar]) -> Value:
    return tabulate(len(entries), len(entries), lambda i, j: entries[i] if i == j else ZERO)


def identity(size: int) -> Value:
    return tabulate(size, size, lambda i, j: ONE if i == j else ZERO)


def size_of(x: Value) -> tuple[int, int]:
    return (x.rows, x.columns) if type(x) is Matrix else (1, 1)


def entries_of(x: Value) -> list[Scalar]:
    return x.entries if type(x) is Matrix else [x]


def rows_of(x: Value) -> list[list[Scalar]]:
    entries, width = entries_of(x), size_of(x)[1]
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def diagonal_of(x: Value) -> list[Scalar]:
    return entries_of(x)[:: size_of(x)[1] + 1]


def like(x: Value, entries: list[Scalar]) -> Value:
    return matrix(x.rows, x.columns, entries) if type(x) is Matrix else entries[0]


def entrywise(operation: Callable[[Scalar, Scalar], Scalar], x: Value, y: Value) -> Value:
    if size_of(x) != size_of(y):
        raise Unsupported("two matrices of one shape came out with different sizes")
    return like(x, list(map(operation, entries_of(x), entries_of(y))))


def add(x: Value, y: Value) -> Value:
    return entrywise(lambda a, b: a + b, x, y) if type(x) is Matrix or type(y) is Matrix else x + y


def subtract(x: Value, y: Value) -> Value:
    return entrywise(lambda a, b: a - b, x, y) if type(x) is Matrix or type(y) is Matrix else x - y


def dot(left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
    return sum(map(mul, left, right), ZERO)


def _bits(x: Scalar) -> int:
    x = primal(x)
    return x.height_bits() if type(x) is fmpq else 0


def exact_bits(x: Matrix) -> int | None:
    """The length of the longest entry, if all are rational. FLINT is then many times faster than a loop."""
    return max([each.height_bits() for each in x.entries]) if set(map(type, x.entries)) == {fmpq} else None


def exact(x: Matrix) -> Any:
    return fmpq_mat(x.rows, x.columns, x.entries)


def _enclosed(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return Dual(x.tag, _enclosed(x.value), {key: _enclosed(each) for key, each in x.partials.items()})
    return arb(x) if type(x) is fmpq and x.height_bits() > budget().exact_bits else x


def counted(x: Value) -> Value:
    """Long rationals are paid for, and past a limit give way to balls: in a recursion their length can double."""
    if type(x) is Matrix:
        bits = exact_bits(x) or max(map(_bits, x.entries))
    else:
        bits = x.height_bits() if type(x) is fmpq else _bits(x)
    if bits < _SHORT:
        return x
    spend(len(entries_of(x)) * weight(bits))
    return like(x, list(map(_enclosed, entries_of(x)))) if bits > budget().exact_bits else x


def total(terms: Iterable[Value]) -> Value:
    return reduce(lambda so_far, term: counted(add(so_far, term)), terms)


def multiply(x: Value, y: Value) -> Value:
    if type(x) is not Matrix:
        return like(y, [x * entry for entry in y.entries]) if type(y) is Matrix else x * y
    if type(y) is not Matrix:
        return multiply(y, x)
    if x.columns != y.rows:
        raise Unsupported("two matrices that fit came out with sizes that do not")
    operations = x.rows * x.columns * y.columns
    if operations > 12 and (left := exact_bits(x)) is not None and (right := exact_bits(y)) is not None:
        spend((operations // 32 + x.rows * y.columns) * weight(left + right) + len(x.entries + y.entries) // 2)
        return matrix(x.rows, y.columns, (exact(x) * exact(y)).entries())
    spend(operations * weight(max(map(_bits, x.entries)) + max(map(_bits, y.entries))))
    columns = [y.entries[start :: y.columns] for start in range(y.columns)]
    return matrix(x.rows, y.columns, [dot(row, each) for row in rows_of(x) for each in columns])


def product(first: Value, *others: Value) -> Value:
    for other in others:
        first = counted(multiply(first, other))
    return first


def transpose(x: Value) -> Value:
    if type(x) is not Matrix:
        return x
    return Matrix(x.columns, x.rows, [entry for start in range(x.columns) for entry in x.entries[start :: x.columns]])


def trace(x: Value) -> Scalar:
    return sum(diagonal_of(x), ZERO)


def kronecker(x: Value, y: Value) -> Value:
    (m, n), (p, q), left, right = size_of(x), size_of(y), rows_of(x), rows_of(y)
    return tabulate(m * p, n * q, lambda i, j: left[i // p][j // q] * right[i % p][j % q])


def block(grid: Sequence[Sequence[Value]]) -> Value:
    rows = [
        [entry for piece in pieces for entry in piece]
        for row in grid
        for pieces in zip(*map(rows_of, row), strict=True)
    ]
    return matrix(len(rows), len(rows[0]), [entry for row in rows for entry in row])


def is_pivot(x: Scalar) -> bool:
    """Whether it is a number that is certainly not zero."""
    x = primal(x)
    return bool(x) if type(x) is fmpq else type(x) is arb and not x.contains(0)


def eliminate(rows: list[list[Scalar]], unknowns: int) -> tuple[list[int], Scalar]:
    """Gauss-Jordan in place, on the first columns. The columns of the pivots, and their signed product."""
    pivots: list[int] = []
    volume = ONE
    for at in range(unknowns):
        top = len(pivots)
        found = next((row for row in range(top, len(rows)) if is_pivot(rows[row][at])), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        volume = volume * (rows[top][at] if found == top else -rows[top][at])
        scale = scalars.reciprocal(rows[top][at])
        lead = rows[top] = [ONE if k == at else e if is_zero(e) else e * scale for k, e in enumerate(rows[top])]
        live = [k for k, entry in enumerate(lead) if k != at and not is_zero(entry)]
        spend(len(rows) + len(lead))
        cost = weight(2 * max(map(_bits, lead)))
        for row in rows:
            if row is not lead and not is_zero(factor := row[at]):
                spend(len(live) * cost + 1)
                row[at] = ZERO
                for k in live:
                    row[k] = row[k] - factor * lead[k]
        pivots.append(at)
    return pivots, volume


def _adjugate(x: Matrix) -> tuple[Value, Scalar]:
    """With the determinant, by Faddeev and LeVerrier: it needs no pivot, so it suits forms and singular matrices."""
    unit = current = identity(x.rows)
    for step in range(1, x.rows):
        current = multiply(x, current)
        current = subtract(current, multiply(trace(current) * fmpq(1, step), unit))
    current = multiply(fmpq((-1) ** (x.rows - 1)), current)
    return current, dot(rows_of(x)[0], rows_of(transpose(current))[0])


def determinant(x: Value) -> Scalar:
    if type(x) is not Matrix:
        return x
    if (bits := exact_bits(x)) is not None:
        spend(x.rows**3 * weight(x.rows * bits) // 32 + len(x.entries))
        return exact(x).det()
    pivots, volume = eliminate(rows_of(x), x.rows)
    return volume if len(pivots) == x.rows else _adjugate(x)[1]


def inverse(x: Value) -> Value:
    if type(x) is not Matrix:
        return scalars.reciprocal(x)
    if (bits := exact_bits(x)) is not None:
        return _inverse_in_balls(x) if x.rows * bits > budget().exact_bits else _exact_inverse(x, bits)
    rows = rows_of(block([[x, identity(x.rows)]]))
    if len(eliminate(rows, x.rows)[0]) == x.rows:
        return like(x, [entry for row in rows for entry in row[x.rows :]])
    adjugate, volume = _adjugate(x)
    return multiply(scalars.reciprocal(volume), adjugate)


def _exact_inverse(x: Matrix, bits: int) -> Value:
    spend((x.rows**3 // 16 + len(x.entries)) * weight(x.rows * bits))
    try:
        return like(x, exact(x).inv().entries())
    except ZeroDivisionError:
        raise Undefined("the inverse of a singular matrix") from None


def _inverse_in_balls(x: Matrix) -> Value:
    spend(x.rows**3 // 4 + len(x.entries))
    try:
        return like(x, arb_mat(exact(x)).inv().entries())
    except ZeroDivisionError:
        raise Imprecise from None


def values_of(x: Value) -> Value:
    """Without derivatives."""
    return like(x, [primal(entry) for entry in entries_of(x)])


def is_symmetric(x: Value) -> bool:
    """As far as balls can tell."""
    rows = rows_of(x)
    if any(len(row) != len(rows) for row in rows):
        return False
    return not any(is_pivot(rows[i][j] - rows[j][i]) for i in range(len(rows)) for j in range(i))


def squares(x: Value) -> list[tuple[Scalar, list[Scalar]]] | None:
    """A symmetric matrix as a sum of d l l^T with every d positive, one for each unit of rank; None if it is none."""
    rows, found = rows_of(x), []
    for at, lead in enumerate(rows):
        spend(len(rows) * (len(rows) - at) * weight(2 * max(map(_bits, lead))))
        direction = scalars.sign(lead[at])
        if direction < 0 or (direction == 0 and any(scalars.sign(entry) for entry in lead[at:])):
            return None
        if direction:
            scale = scalars.reciprocal(lead[at])
            vector = [ZERO] * at + [ONE] + [entry * scale for entry in lead[at + 1 :]]
            found.append((lead[at], vector))
            for below in range(at + 1, len(rows)):
                rows[below] = [entry - vector[below] * top for entry, top in zip(rows[below], lead, strict=True)]
    return found


def is_definite(x: Value, strictly: bool = True) -> bool:
    x = values_of(x)
    found = squares(x) if is_symmetric(x) else None
    return found is not None and (not strictly or len(found) == size_of(x)[0])
