"""Sums and maxima over all the paths of a sequence, at any length."""

from collections.abc import Mapping
from typing import Literal

from derivations import terms as t

from .expression import Expression, Family, Operand, build

Fixed = Mapping[Operand, Operand] | None


def sum_over_paths(body: Operand, path: Family, first: Operand, last: Operand, *, fixed: Fixed = None) -> Expression:
    """Over all values of the members `first` to `last` of `path`. `fixed={t: s}` holds the member at t at s."""
    return _over_paths("sum", body, path, first, last, fixed or {})


def max_over_paths(body: Operand, path: Family, first: Operand, last: Operand, *, fixed: Fixed = None) -> Expression:
    """The greatest value over the same paths as `sum_over_paths`."""
    return _over_paths("max", body, path, first, last, fixed or {})


def _over_paths(
    kind: Literal["sum", "max"],
    body: Operand,
    path: Family,
    first: Operand,
    last: Operand,
    fixed: Mapping[Operand, Operand],
) -> Expression:
    if not isinstance(path, Family) or [type(each) for each in path.symbol.parameters] != [t.Range]:
        raise TypeError(f"`{path}` is not a sequence: declare one as in `element('y', S, over=T)`")
    if not isinstance(path.symbol.domain, t.FiniteSet):
        raise TypeError(f"the members of `{path}` are not elements of a finite set")

    def make(inner: t.Term, start: t.Term, end: t.Term, *held: t.Term) -> t.Term:
        return t.OverPaths(kind, path.symbol, start, end, inner, tuple(zip(held[::2], held[1::2], strict=True)))

    return build(make, body, first, last, *(each for pair in fixed.items() for each in pair), context=path.context)
