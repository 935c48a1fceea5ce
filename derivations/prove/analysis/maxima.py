"""Maxima over finite sets. Nested ones merge into one, out of which comes all that does not depend on its indices."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import ANY_SIGN, NEGATIVE, NONNEGATIVE, POSITIVE, Atom, Index, Kind, Poly, Ring, marks
from ..form.exponentials import LOG
from ..translate import Scope
from .parts import collected


class _Maximum(Kind):
    """Its data is the sorts of its indices, and its argument the body, packed with a mark for each of them."""

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return maximum(*_unpacked(data, arguments[0]))

    def sign(self, atom: Atom) -> int:
        found = form.sign(opened(atom)[1])
        return ANY_SIGN if found & POSITIVE and found & NEGATIVE else found


MAXIMUM = _Maximum()


def entry(scope: Scope, term: t.Extremum) -> Poly:
    indices = []
    for variable in term.variables:
        scope, index = scope.over(variable)
        first, last = index.sort.first, index.sort.last
        if first is not None and (last is None or first.generic_indices() or last.generic_indices()):
            raise t.Unsupported("a maximum over a range that has no fixed end")
        indices.append(index)
    side = 1 if term.kind == "max" else -1
    return maximum(scope.scalar(term.body) * side, indices) * side


def opened(atom: Atom) -> tuple[list[Index], Poly]:
    body, indices = _unpacked(atom[0].data, form.argument(atom))
    return indices, body


def _unpacked(sorts: Sequence[form.Sort], packed: Poly) -> tuple[Poly, list[Index]]:
    ring = packed.ring
    indices = [ring.fresh(sort) for sort in sorts]
    terms = (term.at([term.places["max", k][0] for k in range(len(sorts))], indices) for term in marks.unpacked(packed))
    return ring.add(terms), indices


def maximum(body: Poly, indices: Sequence[Index]) -> Poly:
    ring, wanted = body.ring, set(indices)

    def varies(atom: Atom) -> bool:
        return not wanted.isdisjoint(atom[1])

    if not any(map(varies, body.atoms())):
        return body
    if constant := collected(body, varies).get(()):
        return constant + maximum(body - constant, indices)
    for atom in filter(varies, body.atoms()):
        if (merged := _merged(body, atom)) is not None:
            return maximum(merged[0], [*indices, *merged[1]])
    if all(len(m) == 1 and m[0][0][0].kind is LOG and m[0][1] == 1 for m in body.terms):
        return form.log(maximum(form.exp(body), indices))
    scale, common, rest = form.factors.content(body, lambda a: not varies(a) and form.has_sign(ring.of(a), NONNEGATIVE))
    if scale != 1 or common:
        return ring.monomial(common, scale) * maximum(rest, indices)
    return _apart(body, indices) or _packed(body, [index for index in indices if index in body.indices()])


def _merged(body: Poly, atom: Atom) -> tuple[Poly, list[Index]] | None:
    """c + k max f is the maximum of c + k f, if k is not negative."""
    if atom[0].kind is LOG and (inner := form.argument(atom).atom) and inner[0].kind is MAXIMUM:
        indices, value = opened(inner)
        if not form.has_sign(value, POSITIVE):
            return None
        value = form.log(value)
    elif atom[0].kind is MAXIMUM:
        indices, value = opened(atom)
    else:
        return None
    parts = collected(body, lambda each: each == atom)
    if not parts.keys() <= {(), ((atom, 1),)} or not form.has_sign(parts[((atom, 1),)], NONNEGATIVE):
        return None
    return parts.get((), body.ring.zero) + parts[((atom, 1),)] * value, indices


def _apart(body: Poly, indices: Sequence[Index]) -> Poly | None:
    """Of a sum, or of a product of factors that are not negative, whose parts share no index."""
    ring, is_product = body.ring, len(body.terms) == 1
    if is_product:
        ((monomial, coefficient),) = body.terms.items()
        pieces = [ring.number(coefficient), *(ring.monomial([factor]) for factor in monomial)]
        if not all(form.has_sign(piece, NONNEGATIVE) for piece in pieces):
            return None
    else:
        pieces = list(body.summands())
    group = {next(index for index in body.indices() if index in indices)}
    for _ in indices:
        group.update(
            i for piece in pieces if not group.isdisjoint(piece.indices()) for i in piece.indices() if i in indices
        )
    inside = [piece for piece in pieces if not group.isdisjoint(piece.indices())]
    outside = [piece for piece in pieces if group.isdisjoint(piece.indices())]
    if not any(index in indices for piece in outside for index in piece.indices()):
        return None
    combine = ring.multiply if is_product else ring.add
    return combine(maximum(combine(part), indices) for part in (inside, outside))


def _packed(body: Poly, indices: Sequence[Index]) -> Poly:
    if len(indices) > budget().maximised_indices:
        raise t.LimitReached(f"a maximum over more than {budget().maximised_indices} indices")
    ring, candidates = body.ring, []
    sorts = tuple(sorted((index.sort for index in indices), key=lambda sort: sort.number))
    for order in permutations(indices):
        if tuple(index.sort for index in order) == sorts:
            marked = ring.multiply(marks.mark(ring, ("max", k), [index]) for k, index in enumerate(order))
            candidates.append(ring.compound(MAXIMUM, sorts, [form.total(marked * body, order)]))
    return min(candidates, key=Poly.key)
