"""Maxima that can be found exactly: over finitely many values, or of a quadratic that nothing constrains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import Atom, atom_form, new_atom
from ..arithmetic.integrals import coefficients_in
from ..arithmetic.numbers import ZERO, Scalar, Undefined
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
    """All of them."""
    require_fixed_laws(scope, term.variables, term.body)
    if not scope.constrained.isdisjoint(term.variables):
        raise t.Unsupported(f"the exact {term.kind}imum under constraints")
    if not is_discrete(term):
        return [_vertex(scope, term)]
    best: list[Scope] = []
    for inner in scope.each(term.variables):
        value = inner.value(term.body)
        gain = direction(term) * sign(value - best[0].value(term.body)) if best else 1
        best = [inner] if gain > 0 else [*best, inner] if gain == 0 else best
    if not best:
        raise Undefined(f"a {term.kind}imum over no values")
    return best


def _vertex(scope: Scope, term: Optimum) -> Scope:
    rows, columns = scope.size(t.shape_of(t.ArgExtremum(term.kind, term.variables, term.body)))
    atoms = [new_atom() for _ in range(rows * columns)]
    beyond = t.Unsupported(f"the exact {term.kind}imum of anything but a definite quadratic")
    if not all(isinstance(variable.domain, t.Shape) for variable in term.variables):
        raise beyond
    try:
        body = placed(scope, term, m.column(list(map(atom_form, atoms)))).value(term.body)
    except t.LimitReached:
        raise
    except t.Unsupported:
        raise beyond from None
    if (found := coefficients_in(body, atoms)) is None or any(len(monomial) > 2 for monomial in found):
        raise beyond

    def coefficient(*monomial: Atom) -> Scalar:
        return found.get(tuple(sorted(monomial)), ZERO)

    hessian = m.tabulate(len(atoms), len(atoms), lambda i, j: coefficient(atoms[i], atoms[j]) * (1 + (i == j)))
    if not m.is_definite(m.multiply(ZERO - direction(term), hessian)):
        raise beyond
    return placed(scope, term, m.multiply(m.inverse(hessian), m.column([-coefficient(atom) for atom in atoms])))


def extremum(scope: Scope, term: t.Extremum) -> m.Value:
    return optimisers(scope, term)[0].value(term.body)


def arg_extremum(scope: Scope, term: t.ArgExtremum) -> m.Value:
    first, *others = optimisers(scope, term)
    if others:
        raise Undefined(f"an arg {term.kind} that is not unique")
    return stacked(first, term)
