"""One rule for each kind of term."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING, Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic import scalars, spectra
from ..arithmetic.functions import FUNCTIONS
from ..arithmetic.numbers import ONE, ZERO, Undefined
from ..probability import rules as probability
from . import calculus, conditions, limits, optima, sequences, series

if TYPE_CHECKING:
    from .scope import Scope


def _constant(_: Scope, term: t.Constant) -> m.Value:
    if term.name != "pi":
        raise t.Unsupported("infinity as a value")
    return scalars.pi()


def _product(scope: Scope, term: t.Mul) -> m.Value:
    grouped = term if len(term.factors) == 2 else t.associate(term)
    if isinstance(grouped, t.Mul) and len(grouped.factors) == 2:
        return m.multiply(scope.value(grouped.factors[0]), scope.value(grouped.factors[1]))
    return scope.value(grouped)


def _sum_of_squares(x: m.Value) -> m.Value:
    return m.dot(m.entries_of(x), m.entries_of(x))


def _power(scope: Scope, term: t.Pow) -> m.Value:
    exponent, base = scope.value(term.exponent), term.base
    if scalars.is_whole(exponent) and exponent.p % 2 == 0:
        # Without the root, an even power stays exact, and is smooth at zero.
        if isinstance(base, t.Norm) or (isinstance(base, t.Call) and base.function == "abs"):
            return scalars.power(_sum_of_squares(scope.value(base.argument)), exponent / 2)
    if isinstance(base, t.Call) and base.function == "exp":
        return scalars.exp(scope.value(base.argument) * exponent)
    return spectra.power(scope.value(base), exponent)


def _diag(x: m.Value) -> m.Value:
    return m.diagonal(m.entries_of(x)) if 1 in m.size_of(x) else m.column(m.diagonal_of(x))


def _position(scope: Scope, index: t.Term, length: int) -> int:
    if not 1 <= (position := scope.whole(index)) <= length:
        raise Undefined("an index is out of range")
    return position - 1


def _entry(scope: Scope, term: t.Entry) -> m.Value:
    x = scope.value(term.of)
    entries, (rows, columns) = m.entries_of(x), m.size_of(x)
    if len(term.indices) == 1:
        return entries[_position(scope, term.indices[0], len(entries))]
    return entries[_position(scope, term.indices[0], rows) * columns + _position(scope, term.indices[1], columns)]


def _column(scope: Scope, term: t.Column) -> m.Value:
    x = scope.value(term.of)
    width = m.size_of(x)[1]
    return m.column(m.entries_of(x)[_position(scope, term.index, width) :: width])


def _eigenvalue(scope: Scope, term: t.Eigenvalue) -> m.Value:
    values = spectra.eigenvalues(scope.value(term.of))
    return values[_position(scope, term.position, len(values))]


def _across(scope: Scope, index: t.Symbol, body: t.Term, skip: tuple[t.Term, ...] = ()) -> list[m.Value]:
    skipped = [scope.whole(each) for each in skip]
    points = (point for point in scope.points(index.domain) if point not in skipped)
    return [scope.at(index, point).value(body) for point in points]


def _columns(scope: Scope, term: t.Columns) -> m.Value:
    if not (columns := _across(scope, term.index, term.body)):
        raise Undefined("a matrix with no entries")
    return m.block([columns])


def _sum(scope: Scope, term: t.Sum) -> m.Value:
    if isinstance(domain := term.index.domain, t.Range) and domain.last == t.INFINITY:
        return series.series(scope, term)
    terms = _across(scope, term.index, term.body, term.skip)
    return m.total(terms) if terms else _zeros(*scope.size(t.shape_of(term)))


def _zeros(rows: int, columns: int) -> m.Value:
    return m.tabulate(rows, columns, lambda *_: ZERO)


def _of_argument(function: Callable[[m.Value], m.Value]) -> Callable[[Scope, Any], m.Value]:
    return lambda scope, term: function(scope.value(term.argument))


RULES: dict[type[t.Term], Callable[[Scope, Any], m.Value]] = {
    t.Constant: _constant,
    t.Apply: sequences.applied,
    t.Cardinality: lambda s, x: fmpq(s.values[x.of]),
    t.Add: lambda s, x: reduce(m.add, map(s.value, x.terms)),
    t.Neg: lambda s, x: m.multiply(-ONE, s.value(x.argument)),
    t.Mul: _product,
    t.Div: lambda s, x: m.multiply(scalars.reciprocal(s.value(x.denominator)), s.value(x.numerator)),
    t.Pow: _power,
    t.Call: lambda s, x: FUNCTIONS[x.function](s.value(x.argument)),
    t.Binomial: lambda s, x: scalars.binomial(s.value(x.top), s.value(x.bottom)),
    t.Delta: lambda s, x: ZERO if scalars.sign(s.value(x.left) - s.value(x.right)) else ONE,
    t.Transpose: _of_argument(m.transpose),
    t.Inverse: _of_argument(m.inverse),
    t.Trace: _of_argument(m.trace),
    t.Det: _of_argument(m.determinant),
    t.Norm: _of_argument(lambda x: scalars.sqrt(_sum_of_squares(x))),
    t.Eigenvalue: _eigenvalue,
    t.Cases: conditions.chosen,
    t.Limit: limits.limit,
    t.Diag: _of_argument(_diag),
    t.Vec: _of_argument(lambda x: m.column(m.entries_of(m.transpose(x)))),
    t.Kronecker: lambda s, x: m.kronecker(s.value(x.left), s.value(x.right)),
    t.Hadamard: lambda s, x: m.entrywise(mul, s.value(x.left), s.value(x.right)),
    t.Block: lambda s, x: m.block([[s.value(part) for part in row] for row in x.rows]),
    t.Identity: lambda s, x: m.identity(s.whole(x.size)),
    t.Zeros: lambda s, x: _zeros(s.whole(x.rows), s.whole(x.columns)),
    t.Ones: lambda s, x: m.tabulate(s.whole(x.size), 1, lambda *_: ONE),
    t.Entry: _entry,
    t.Column: _column,
    t.Columns: _columns,
    t.Sum: _sum,
    t.Product: lambda s, x: m.product(ONE, *_across(s, x.index, x.body, x.skip)),
    t.Integral: calculus.integral,
    t.Derivative: calculus.derivative,
    t.At: lambda s, x: s.bind({x.variable: s.value(x.value)}).value(x.body),
    t.Extremum: optima.extremum,
    t.ArgExtremum: optima.arg_extremum,
    **probability.RULES,
}
