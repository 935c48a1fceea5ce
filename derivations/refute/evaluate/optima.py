"""Maxima that can be found exactly: over finitely many values, of a quadratic, or of a polynomial in one variable."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import Atom, Monomial, atom_form, new_atom
from ..arithmetic.integrals import coefficients_in
from ..arithmetic.numbers import ONE, ZERO, Scalar, Undefined, is_zero
from ..arithmetic.roots import real_roots
from ..arithmetic.scalars import sign
from .calculus import require_fixed_laws

if TYPE_CHECKING:
    from .scope import Scope

Optimum = t.Extremum | t.ArgExtremum


def direction(term: Optimum) -> int:
    return 1 if term.kind == "max" else -1


def is_discrete(term: Optimum) -> bool:
    return not any(isinstance(variable.domain, t.Shape) for variable in term.variables)


def stacked(scope: Scope, term: Optimum) -> m.Value:
    return m.block([[scope.value(variable)] for variable in term.variables])


def placed(scope: Scope, term: Optimum, point: m.Value) -> Scope:
    """With the variables at a point, given as `stacked` gives it."""
    entries, values = m.entries_of(point), {}
    for variable in term.variables:
        rows, columns = scope.size(t.shape_of(variable))
        values[variable], entries = m.matrix(rows, columns, entries[: rows * columns]), entries[rows * columns :]
    return scope.bind(values)


def optimisers(scope: Scope, term: Optimum) -> list[Scope]:
    """All of them, or two where they fill a line."""
    require_fixed_laws(scope, term.variables, term.body)
    if not scope.constrained.isdisjoint(term.variables):
        raise t.Unsupported(f"the exact {term.kind}imum under constraints")
    if not is_discrete(term):
        return _of_polynomial(scope, term)
    return _best(term, scope.each(term.variables))


def _best(term: Optimum, candidates: Iterable[Scope]) -> list[Scope]:
    best: list[Scope] = []
    for inner in candidates:
        value = inner.value(term.body)
        gain = direction(term) * sign(value - best[0].value(term.body)) if best else 1
        best = [inner] if gain > 0 else [*best, inner] if gain == 0 else best
    if not best:
        raise Undefined(f"a {term.kind}imum over no values")
    return best


def beyond(term: Optimum) -> t.Unsupported:
    return t.Unsupported(f"the exact {term.kind}imum of anything but a quadratic or a polynomial in one variable")


def not_unique(term: Optimum) -> Undefined:
    return Undefined(f"an arg {term.kind} that is not unique")


def _of_polynomial(scope: Scope, term: Optimum) -> list[Scope]:
    rows, columns = scope.size(t.shape_of(t.ArgExtremum(term.kind, term.variables, term.body)))
    atoms = [new_atom() for _ in range(rows * columns)]
    if not all(isinstance(variable.domain, t.Shape) for variable in term.variables):
        raise beyond(term)
    try:
        body = placed(scope, term, m.column(list(map(atom_form, atoms)))).value(term.body)
    except t.LimitReached:
        raise
    except t.Unsupported:
        raise beyond(term) from None
    if (found := coefficients_in(body, atoms)) is None:
        raise beyond(term)
    found = {monomial: each * -direction(term) for monomial, each in found.items()}
    if all(len(monomial) <= 2 for monomial in found):
        if points := _lowest_points(found, atoms):
            return [placed(scope, term, each) for each in points]
    elif len(atoms) == 1 and all(type(each) is fmpq for each in found.values()):
        curve = fmpq_poly([found.get((atoms[0],) * degree) or 0 for degree in range(max(map(len, found)) + 1)])
        if curve.degree() % 2 == 0 and curve[curve.degree()] > 0:
            return _best(term, (placed(scope, term, root) for root, _ in real_roots(curve.derivative())))
    raise beyond(term)


def hessian_of(quadratic: dict[Monomial, Scalar], atoms: list[Atom]) -> m.Value:
    def entry(i: int, j: int) -> Scalar:
        coefficient: Scalar = quadratic.get(tuple(sorted((atoms[i], atoms[j]))), ZERO)
        return coefficient * (1 + (i == j))

    return m.tabulate(len(atoms), len(atoms), entry)


def _lowest_points(quadratic: dict[Monomial, Scalar], atoms: list[Atom]) -> list[m.Value]:
    """There are none if it falls without bound."""
    size, hessian = len(atoms), hessian_of(quadratic, atoms)
    if not m.is_definite(hessian, strictly=False):
        return []
    rows = [[*row, ZERO - quadratic.get((atom,), 0)] for row, atom in zip(m.rows_of(hessian), atoms, strict=True)]
    pivots, _ = m.eliminate(rows, size)
    if not all(is_zero(each) for row in rows[len(pivots) :] for each in row):
        return []

    def solution(rest: Scalar) -> m.Value:
        free = [ZERO if at in pivots else rest for at in range(size)]
        fixed = {at: row[-1] - m.dot(row, free) for at, row in zip(pivots, rows, strict=False)}
        return m.column([fixed.get(at, rest) for at in range(size)])

    return [solution(ZERO)] if len(pivots) == size else [solution(ZERO), solution(ONE)]


def extremum(scope: Scope, term: t.Extremum) -> m.Value:
    return optimisers(scope, term)[0].value(term.body)


def arg_extremum(scope: Scope, term: t.ArgExtremum) -> m.Value:
    first, *others = optimisers(scope, term)
    if others:
        raise not_unique(term)
    return stacked(first, term)
