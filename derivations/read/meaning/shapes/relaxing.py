"""What a term means by a convention, where the core notation would find its shapes at odds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t

from ...formula import Unread
from ..reading import Convention
from .rules import is_by_entries

if TYPE_CHECKING:
    from .finishing import Finisher

MATRIX_FUNCTIONS = {"exp": r"e^{#1}", "log": r"\log #1"}  # of a square matrix, these are not taken by entries


def relaxed(finisher: "Finisher", draft: t.Node, term: t.Node) -> tuple[t.Node, Convention | None] | None:
    """The term that `term`, whose parts are finished, stands for. None if it means just what it says."""
    if not isinstance(draft, t.Add | t.Div | t.Pow | t.Inverse | t.Call | t.Notion | t.Apply | t.Relation):
        return None
    if isinstance(draft, t.Relation):
        return _compared(finisher, draft, term)
    if finisher.sizes.is_scalar(finisher.inference.shape(draft)):
        if isinstance(term, t.Notion) and term.name in ("1-norm", "logsumexp") and t.is_matrix(term.arguments[0]):
            raise Unread(f"the {term.name} of a matrix is not read")
        return None
    shape, forbidden = finisher.shape(draft), finisher.inference.premises.forbidden
    if isinstance(term, t.Add | t.Notion):
        drafts = list(t.children(draft))
        fills = isinstance(term, t.Notion) or Convention.BROADCASTING in finisher.inference.premises.fixed
        parts = tuple(_spread(finisher(each), finisher.shape(each), shape, fills) for each in drafts)  # type: ignore[arg-type]
        if parts == tuple(t.children(term)):
            return None
        if isinstance(term, t.Notion):
            return t.Notion(term.name, parts), None
        return None if Convention.BROADCASTING in forbidden else (t.Add(parts), Convention.BROADCASTING)
    if isinstance(term, t.Call) and shape.is_square and Convention.ENTRYWISE not in finisher.inference.premises.fixed:
        if term.function == "sqrt":
            return t.Pow(term.argument, t.Div(t.ONE, t.TWO)), None
        if name := MATRIX_FUNCTIONS.get(term.function):
            return t.Apply(t.Symbol(name, shape, (shape,), 0), (term.argument,)), None
    found = None if Convention.ENTRYWISE in forbidden else _by_entries(finisher, draft, term, shape)
    return found and (found, Convention.ENTRYWISE)


def _by_entries(finisher: "Finisher", draft: t.Term, term: t.Node, shape: t.Shape) -> t.Term | None:
    is_vector = t.ONE in (shape.rows, shape.columns)
    match draft, term:
        case t.Div(above, below), t.Div(numerator, denominator) if finisher.shape(below) == shape and is_vector:
            if finisher.shape(above).is_scalar:
                return t.entrywise(lambda entry: t.Div(numerator, entry), (denominator,), shape)
            return t.entrywise(t.Div, (numerator, denominator), shape) if finisher.shape(above) == shape else None
        case _, t.Pow(base, exponent) if is_vector:
            return t.entrywise(lambda entry: t.Pow(entry, exponent), (base,), shape)
        case _, t.Inverse(base) if is_vector:
            return t.entrywise(t.Inverse, (base,), shape)
        case _, t.Call(function, argument):
            return t.entrywise(lambda entry: t.Call(function, entry), (argument,), shape)
        case _, t.Apply(_, (*indices, array)) if is_by_entries(finisher.inference, draft):
            return t.entrywise(lambda entry: replace(term, arguments=(*indices, entry)), (array,), shape)
    return None


def _spread(term: t.Term, own: t.Shape, wide: t.Shape, fills_matrices: bool) -> t.Term:
    down, across = t.Ones(wide.rows), t.Transpose(t.Ones(wide.columns))
    ones: Sequence[t.Term] = [each for each, size in ((down, wide.rows), (across, wide.columns)) if size != t.ONE]
    if own.is_scalar and (len(ones) == 1 or fills_matrices):
        return t.Mul((term, *ones))
    if own.is_scalar or len(ones) < 2:
        return term
    if own in (t.Shape(t.ONE, wide.columns), t.Shape(wide.columns, t.ONE)):
        return t.Mul((down, t.Transpose(term) if own.is_column else term))
    return t.Mul((term, across)) if own == t.Shape(wide.rows, t.ONE) else term


def _compared(finisher: "Finisher", draft: t.Relation, term: t.Node) -> tuple[t.Node, Convention] | None:
    if draft.sign in ("=", "!=") or finisher.sizes.is_scalar(finisher.inference.shape(draft.lhs)):
        return None
    shape = finisher.shape(draft.lhs)
    if shape != finisher.shape(draft.rhs) or not isinstance(term, t.Relation):
        return None
    if t.ONE not in (shape.rows, shape.columns):
        raise Unread("an inequality between matrices is not read")
    index = t.index_over(shape.rows if shape.is_column else shape.columns, (term,))
    at = (t.ZERO if isinstance(side, t.Zeros) else t.Entry(side, (index,)) for side in (term.lhs, term.rhs))
    return t.ForAll((index,), t.Relation(term.sign, *at)), Convention.ENTRYWISE
