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
    if _exceeds_a_known_gap(scope, term, is_strict):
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


def _exceeds_a_known_gap(scope: Scope, term: t.Term, is_strict: bool) -> bool:
    """The Loewner order is transitive."""
    for gap, is_definite, because in _gaps(scope, term):
        if t.shape_of(gap) == t.shape_of(term):
            found = least_eigenvalue_sign(scope.square(t.subtract(term, gap)).matrix)
            if found == POSITIVE or (found != ANY_SIGN and (not is_strict or is_definite)):
                scope.ring.use(because)
                return True
    return False


def _gaps(scope: Scope, term: t.Term) -> Iterator[tuple[t.Term, bool, tuple[t.Given, ...]]]:
    """Semidefinite differences, each with whether it is definite and the givens that make it so."""
    parts = list(t.walk(term))
    for matrix in dict.fromkeys(part.of for part in parts if isinstance(part, t.Eigenvalue)):
        size = t.shape_of(matrix).rows
        if set(t.free_symbols(matrix)) <= set(t.free_symbols(term)):
            yield t.subtract(t.Mul((t.Eigenvalue(matrix, t.ONE), t.Identity(size))), matrix), False, ()
            yield t.subtract(matrix, t.Mul((t.Eigenvalue(matrix, size), t.Identity(size)))), False, ()
    for given in scope.context.givens:
        match given.statement:
            case t.HasProperty(t.Add() as written, "positive definite" | "positive semidefinite" as name):
                gap, is_definite = scope.context.unfold(written), name == "positive definite"
                yield gap, is_definite, (given,)
                for factor in _outer_factors(term, t.shape_of(gap).rows):
                    yield t.Mul((t.Transpose(factor), gap, factor)), False, (given,)
                if any(isinstance(part, t.Inverse) for part in parts) and (turned := _of_inverses(scope, gap)):
                    yield turned, is_definite, (given,)


def _outer_factors(term: t.Term, size: t.Term) -> list[t.Term]:
    """Each F for which a summand may be F^T M F."""
    summands = (each.argument if isinstance(each, t.Neg) else each for each in getattr(term, "terms", ()))
    last = dict.fromkeys(each.factors[-1] for each in summands if isinstance(each, t.Mul))
    return [each for each in last if t.shape_of(each) == t.Shape(size, t.shape_of(term).columns)]


def _of_inverses(scope: Scope, gap: t.Term) -> t.Term | None:
    """Between definite matrices, inverting turns the order."""
    match gap:
        case t.Add((larger, t.Neg(smaller))) if definiteness(scope, smaller) == POSITIVE:
            return t.subtract(t.Inverse(smaller), t.Inverse(larger))
    return None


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
