"""Derivatives of terms.

The body is translated in a twin of the variable, of which nothing is known, and the variable is put back afterwards.
Otherwise symmetry, or any hypothesis, would change the form first: a^T S b and b^T S a have different gradients.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from .. import form
from ..form import Poly
from .positions import Position

if TYPE_CHECKING:
    from .scope import Scope


def derivative(scope: Scope, term: t.Derivative, row: Position, column: Position) -> Poly:
    first, variable = scope.first, t.base_symbol(term.variable)
    if variable is None or not isinstance(variable.domain, t.Shape):
        raise t.Unsupported(f"a derivative by `{t.latex(term.variable)}`, which is not a real variable")
    if any(isinstance(domain, t.Shape) for domain in variable.parameters):
        raise t.Unsupported(f"a derivative by a value of the function `{variable.name}`")
    if member := next((each for each in t.walk(term.body) if _is_indexed_by(each, variable)), None):
        raise t.Unsupported(f"a derivative of `{t.latex(member)}`, which has values only on a discrete set")
    of: tuple[Position, Position]
    by: tuple[Position, Position]
    if t.shape_of(term.body).is_scalar:
        of, by = (first, first), (row, column)
    elif t.shape_of(term.variable).is_scalar:
        of, by = (row, column), (first, first)
    else:
        of, by = (row, first), (column, first)
    inner, twin = scope.twinned(variable)
    scope.context.stand_ins.add(twin)
    target = inner.entry(term.variable, *by).atom
    if target is None:
        raise t.Unsupported(f"a derivative by `{t.latex(term.variable)}`")
    borders = len(scope.context.borders)
    body = inner.entry(term.body, *of)
    if any(head.kind is form.steps.SIGNUM and twin in head.symbols for head in body.heads()):
        scope.context.keep_off_borders(borders)
    value = form.derivative(body, twin, form.arguments(target))
    return form.replace_symbol(value, twin, lambda at: scope.lookup(variable, at))


def evaluated(scope: Scope, term: t.At, row: Position, column: Position) -> Poly:
    size = t.shape_of(term.value)
    if term.variable.parameters or not isinstance(term.variable.domain, t.Shape):
        return scope.bind(term.variable, scope.scalar(term.value)).entry(term.body, row, column)

    def value(at: list[Poly]) -> Poly:
        places = iter(at)
        down, across = (scope.first if length == t.ONE else next(places) for length in (size.rows, size.columns))
        return scope.entry(term.value, down, across)

    known = set(scope.context.conditions)
    result = scope.bind(term.variable, value).entry(term.body, row, column)
    conditions = scope.context.conditions
    for condition in [each for each in conditions if each not in known]:
        del conditions[condition]
        conditions[t.substitute(condition, {term.variable: term.value})] = None
    return result


def _is_indexed_by(term: t.Node, variable: t.Symbol) -> bool:
    pairs = zip(term.symbol.parameters, term.arguments, strict=False) if isinstance(term, t.Apply) else ()
    return any(not isinstance(domain, t.Shape) and variable in t.free_symbols(each) for domain, each in pairs)
