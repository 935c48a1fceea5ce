"""Claims that a matrix is definite, semidefinite or invertible."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from derivations import terms as t

from .. import form
from ..analysis.subproofs import are_equal
from ..form import ANY_SIGN, NONZERO, POSITIVE, Matrix
from ..form.definiteness import least_eigenvalue_sign
from ..translate import Scope
from .inequalities import is_nonnegative
from .squares import quadratic_form
from .written import definiteness


def holds(scope: Scope, claim: t.HasProperty) -> bool:
    term, matrix = claim.term, scope.square(claim.term).matrix
    if claim.property == "invertible" and form.has_sign(form.determinant(matrix), NONZERO):
        return True
    is_strict = claim.property != "positive semidefinite"
    found = definiteness(scope, term)
    if found == POSITIVE or (found != ANY_SIGN and not is_strict):
        return True
    if _exceeds_what_is_stated(scope, term, is_strict):
        return True
    if not is_strict and any(are_equal(scope, term, t.Variance(each)) for each in _centred_vectors(term)):
        return True
    if not are_equal(scope, term, t.Transpose(term)):
        return False
    return is_positive_definite(scope, matrix) if is_strict else is_nonnegative(scope, quadratic_form(matrix))


def _centred_vectors(term: t.Term) -> Iterator[t.Term]:
    """Each v for which the term may be E[v v^T] - E[v] E[v]^T."""
    for part in t.walk(term):
        if isinstance(part, t.Mul) and len(part.factors) > 1 and isinstance(last := part.factors[-1], t.Transpose):
            if t.shape_of(last) == t.Shape(t.ONE, t.shape_of(term).rows):
                if (vector := _without_means(last.argument)) != last.argument:
                    yield vector


def _without_means(tree: Any) -> Any:
    if isinstance(tree, t.Expectation) and not tree.given:
        return tree.body
    return tree if t.bound_symbols(tree) else t.map_children(tree, _without_means)


def _exceeds_what_is_stated(scope: Scope, term: t.Term, is_strict: bool) -> bool:
    """The Loewner order is transitive."""
    for given in scope.context.givens:
        match given.statement:
            case t.HasProperty(t.Add() as gap, "positive definite" | "positive semidefinite" as name) if t.shape_of(
                gap
            ) == t.shape_of(term):
                found = least_eigenvalue_sign(scope.square(t.subtract(term, scope.context.unfold(gap))).matrix)
                if found == POSITIVE or (found != ANY_SIGN and (not is_strict or name == "positive definite")):
                    scope.ring.use([given])
                    return True
    return False


def is_positive_definite(scope: Scope, matrix: Matrix) -> bool:
    """Of a symmetric matrix."""
    if len(matrix.rows) > 1:
        first, rest = [0], list(range(1, len(matrix.rows)))
        if not is_positive_definite(scope, pivot := matrix.block(first, first)):
            return False
        through = matrix.block(rest, first) @ form.inverse(pivot) @ matrix.block(first, rest)
        return is_positive_definite(scope, matrix.block(rest, rest) - through)
    if not matrix.rows[0]:
        return is_nonnegative(scope, matrix.cells[0][0], strict=True)
    if least_eigenvalue_sign(matrix) == POSITIVE:
        return True
    if form.has_sign(form.determinant(matrix), NONZERO):
        return is_nonnegative(scope, quadratic_form(matrix))
    terms = (Matrix(matrix.rows, matrix.columns, [[term]]) for term in matrix.cells[0][0].summands())
    definite = (term for term in terms if least_eigenvalue_sign(term) == POSITIVE)
    return any(is_nonnegative(scope, quadratic_form(matrix - term)) for term in definite)
