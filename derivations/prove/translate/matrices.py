"""The normal form of one entry of each kind of term that may have any shape."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t

from .. import form
from ..form import NONNEGATIVE, NONZERO, POSITIVE, Index, Matrix, Poly, definiteness, matrix_powers, signs
from . import calculus, cases, scalars
from .positions import Pair, Position, Within, block_sizes, indices_of, layouts, merged

if TYPE_CHECKING:
    from .scope import Scope, Table


def entry(scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
    ring, first = scope.ring, scope.first
    match term:
        case t.Symbol():
            return scope.member(term, (), row, column)
        case t.Apply(symbol, arguments):
            return scope.member(symbol, arguments, row, column)
        case t.Add(parts):
            return ring.add([scope.entry(part, row, column) for part in parts])
        case t.Neg(inner):
            return -scope.entry(inner, row, column)
        case t.Mul():
            return _product(scope, term, row, column)
        case t.Div(top, bottom):
            return scalars.reciprocal(scope, bottom) * scope.entry(top, row, column)
        case t.Transpose(inner):
            return scope.entry(inner, column, row)
        case t.Hadamard(left, right):
            return scope.entry(left, row, column) * scope.entry(right, row, column)
        case t.Identity():
            return _same(scope, row, column)
        case t.Zeros():
            return ring.zero
        case t.Ones():
            return ring.one
        case t.Inverse(inner):
            return _at(scope, scope.table(term, lambda home: _power(home, inner, t.Neg(t.ONE))), row, column)
        case t.Pow(base, exponent):
            return _at(scope, scope.table(term, lambda home: _power(home, base, exponent)), row, column)
        case t.Diag(inner):
            size = t.shape_of(inner)
            if size.is_square:
                return scope.entry(inner, row, row)
            return _same(scope, row, column) * scope.entry(inner, *((row, first) if size.is_column else (first, row)))
        case t.Column(of, index):
            scope.require_within(scope.scalar(index), t.Range(t.ONE, t.shape_of(of).columns))
            return scope.entry(of, row, scope.scalar(index))
        case t.Columns(index, body):
            return scope.bind(index, scope.number(column)).entry(body, row, first)
        case t.Vec(inner):
            size = t.shape_of(inner)
            across, down = _paired(scope, row, (size.columns, size.rows))
            return scope.entry(inner, down, across)
        case t.Kronecker(left, right):
            a, b = t.shape_of(left), t.shape_of(right)
            rows, columns = _paired(scope, row, (a.rows, b.rows)), _paired(scope, column, (a.columns, b.columns))
            return scope.entry(left, rows[0], columns[0]) * scope.entry(right, rows[1], columns[1])
        case t.Block(rows):
            heights, widths = block_sizes(term)
            return ring.add(
                scope.entry(rows[p][q], down, across) * weight * other
                for p, down, weight in _located(scope, row, heights)
                for q, across, other in _located(scope, column, widths)
            )
        case t.Sum(index, body, skip) if not _is_endless(index):
            return scalars.summed(scope, index, skip, lambda inner: inner.entry(body, row, column))
        case t.Cases():
            return cases.entry(scope, term, row, column)
        case t.Derivative():
            return calculus.derivative(scope, term, row, column)
        case t.At():
            return calculus.evaluated(scope, term, row, column)
    return scope.context.engine.entry(scope, term, row, column)


def _is_endless(index: t.Symbol) -> bool:
    return isinstance(index.domain, t.Range) and index.domain.last == t.INFINITY


def _product(scope: Scope, term: t.Mul, row: Position, column: Position) -> Poly:
    if all(t.shape_of(factor).is_scalar for factor in term.factors):
        return scope.ring.multiply([scope.scalar(factor) for factor in term.factors])
    paired = t.associate(term)
    if not isinstance(paired, t.Mul) or len(paired.factors) != 2:
        return scope.entry(paired, row, column)
    left, right = paired.factors
    if t.shape_of(left).is_scalar:
        return scope.scalar(left) * scope.entry(right, row, column)
    if t.shape_of(right).is_scalar:
        return scope.scalar(right) * scope.entry(left, row, column)

    def compute(home: Scope) -> Table:
        inner = merged(layouts(left)[1], layouts(right)[0])
        a, b = home.tabulated(left, layouts(left)[0], inner), home.tabulated(right, inner, layouts(right)[1])
        # Both sets of indices are fresh, so the product needs to rename only the inner ones.
        cells = [
            [
                home.ring.add(
                    form.total(a.matrix.cells[p][k] * b.matrix.at(k, q, middle, across), middle)
                    for k, middle in enumerate(a.matrix.columns)
                )
                for q, across in enumerate(b.matrix.columns)
            ]
            for p in range(len(a.rows))
        ]
        return replace(a, columns=b.columns, matrix=Matrix(a.matrix.rows, b.matrix.columns, cells))

    return _at(scope, scope.table(paired, compute), row, column)


def _power(scope: Scope, base: t.Term, exponent: t.Term) -> Table:
    table, power = scope.square(base), scope.scalar(exponent)
    is_negative = bool(power) and signs.has_sign(-power, POSITIVE)
    if is_negative:
        scope.require_value(form.determinant(table.matrix), NONZERO, t.HasProperty(base, "invertible"))
    if not form.symbols.is_integer(power):
        if power.constant is None and form.structure.diagonal(table.matrix) is None:
            raise t.Unsupported("a matrix to a power that is neither whole nor a numeral")
        if definiteness.least_eigenvalue_sign(table.matrix) & ~NONNEGATIVE:
            scope.require_that(t.HasProperty(base, "positive semidefinite"))
    return replace(table, matrix=matrix_powers.matrix_power(table.matrix, power))


def _at(scope: Scope, table: Table, row: Position, column: Position) -> Poly:
    return scope.ring.add(
        table.matrix.at(p, q, down, across) * weight * other
        if weight.constant != 1 or other.constant != 1
        else table.matrix.at(p, q, down, across)
        for p, own_row in enumerate(table.rows)
        for down, weight in _conformed(scope, own_row, row)
        for q, own_column in enumerate(table.columns)
        for across, other in _conformed(scope, own_column, column)
    )


def _conformed(scope: Scope, own: Position, wanted: Position) -> Iterator[tuple[list[Index | Poly], Poly]]:
    """The values of the indices of `own` at which it is `wanted`, and a weight that is 1 if it is, and else 0."""
    if isinstance(own, Within):
        for part, inner, weight in _located(scope, wanted, own.sizes):
            if part == own.part:
                yield from ((values, weight * other) for values, other in _conformed(scope, own.inner, inner))
    elif isinstance(own, Pair):
        slow, fast = _paired(scope, wanted, own.sizes)
        for values, weight in _conformed(scope, own.slow, slow):
            yield from ((values + more, weight * other) for more, other in _conformed(scope, own.fast, fast))
    elif indices_of(own):
        yield [wanted if isinstance(wanted, Index) else scope.number(wanted)], scope.ring.one
    elif weight := scope.ring.one if own is wanted else form.delta(scope.number(own), scope.number(wanted)):
        yield [], weight


def _located(scope: Scope, position: Position, sizes: tuple[t.Term, ...]) -> list[tuple[int, Position, Poly]]:
    """The parts of a stack in which a position may lie, the position within each, and a weight as above."""
    ring = scope.ring
    if len(sizes) == 1:
        return [(0, position, ring.one)]
    if isinstance(position, Within) and position.sizes == sizes:
        return [(position.part, position.inner, ring.one)]
    value = scope.number(position)
    if all(size == t.ONE for size in sizes):
        return [(k, scope.first, hit) for k in range(len(sizes)) if (hit := form.delta(value, ring.number(k + 1)))]
    for part, size in enumerate(sizes):
        if signs.is_within(value, ring.up_to(scope.scalar(size))):
            return [(part, value, ring.one)]
        value -= scope.scalar(size)
    raise t.Unsupported("blocks that do not line up")


def _paired(scope: Scope, position: Position, sizes: tuple[t.Term, ...]) -> tuple[Position, Position]:
    if t.ONE in sizes:
        return (scope.first, position) if sizes[0] == t.ONE else (position, scope.first)
    if isinstance(position, Pair):
        if position.sizes == sizes:
            return position.slow, position.fast
        # (A x B) x C and A x (B x C) are laid out alike.
        slow, fast = position.slow, position.fast
        if isinstance(slow, Pair) and slow.sizes[0] == sizes[0]:
            return slow.slow, Pair((slow.sizes[1], position.sizes[1]), slow.fast, fast)
        if isinstance(fast, Pair) and fast.sizes[1] == sizes[1]:
            return Pair((position.sizes[0], fast.sizes[0]), slow, fast.slow), fast.fast
    value, length = scope.number(position).constant, scope.scalar(sizes[1]).constant
    if value is None or length is None:
        raise t.Unsupported("Kronecker products that do not line up")
    return scope.ring.number((value - 1) // length + 1), scope.ring.number((value - 1) % length + 1)


def _same(scope: Scope, row: Position, column: Position) -> Poly:
    if isinstance(row, Index) and isinstance(column, Index):
        return form.same(scope.ring, row, column)
    if isinstance(row, Within) and isinstance(column, Within) and row.sizes == column.sizes:
        return _same(scope, row.inner, column.inner) if row.part == column.part else scope.ring.zero
    if isinstance(row, Pair) and isinstance(column, Pair) and row.sizes == column.sizes:
        return _same(scope, row.slow, column.slow) * _same(scope, row.fast, column.fast)
    return form.delta(scope.number(row), scope.number(column))
