"""Infinite sums: the first terms one by one, and the rest in closed form or within bounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import arb, fmpq

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.forms import Support, atom_form, new_atom
from ..arithmetic.numbers import Scalar, Undefined, is_zero, spend
from ..arithmetic.signs import Corner
from ..arithmetic.tails import Tail, Unbounded, tending
from .calculus import first_of, in_closed_form

if TYPE_CHECKING:
    from .scope import Scope

_CUTS = (32, 256)  # how many terms are added up before the rest is bounded
_NEGLIGIBLE = arb(2) ** -40
_MOST_CORNERS = 4


def series(scope: Scope, term: t.Sum) -> m.Value:
    assert isinstance(term.index.domain, t.Range)
    first, skipped = scope.whole(term.index.domain.first), [scope.whole(each) for each in term.skip]
    start = max(first, 0, *(each + 1 for each in skipped))

    def with_head(end: int, rest: m.Value) -> m.Value:
        spend(end - first)
        head = (scope.at(term.index, at).value(term.body) for at in range(first, end) if at not in skipped)
        return m.total([rest, *head])

    return with_head(*first_of(lambda: _closed(scope, term, start), lambda: _bounded(scope, term, start)))


def _closed(scope: Scope, term: t.Sum, start: int) -> tuple[int, m.Value]:
    """A start beyond every corner, such as the point where a sequence settles, and the sum from there on."""
    shift = 0
    for _ in range(_MOST_CORNERS):
        atom = new_atom(Support.COUNT)
        try:
            body = scope.bind({term.index: atom_form(atom) + fmpq(shift)}).value(term.body)
        except Corner as corner:
            if corner.atom != atom:
                raise
            shift += int(corner.root.floor()) + 1
        except Undefined:
            break  # a power of a negative number has no logarithm, yet its terms have values
        else:
            return max(start, shift), in_closed_form(body, [atom], integrals.series(atom, max(start - shift, 0)))
    raise Unbounded


def _bounded(scope: Scope, term: t.Sum, start: int) -> tuple[int, m.Value]:
    for cut in _CUTS:
        try:
            with tending():
                body = scope.bind({term.index: Tail(fmpq(start + cut))}).value(term.body)
            rest = m.like(body, list(map(_total, m.entries_of(body))))
        except (Unbounded, Undefined):
            continue
        if cut == _CUTS[-1] or all(arb(each).rad() < _NEGLIGIBLE for each in m.entries_of(rest)):
            return start + cut + 1, rest
    raise Unbounded


def _total(x: Scalar) -> Scalar:
    if type(x) is not Tail and not is_zero(x):
        raise Unbounded
    return x.total() if type(x) is Tail else x
