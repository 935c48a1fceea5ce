"""Vectors and matrices as arguments of atoms.

A matrix M is packed into the scalar sum_ab ROW(a) M_ab COLUMN(b), where the marks are symbols that mean nothing. So
sums stay the only binder, and all that rewrites sums also rewrites the inside of an inverse or a determinant.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from . import substitution, sums, symbols
from .poly import Atom, Index, Kind, Poly

if TYPE_CHECKING:
    from .ring import Ring


class _Mark(Kind):
    has_places = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        indices = [index for each in arguments if (index := ring.as_index(each)) is not None]
        return mark(ring, data, indices) if len(indices) == len(arguments) else ring.compound(self, data, arguments)


MARK = _Mark()


def mark(ring: Ring, name: Hashable, indices: Sequence[Index]) -> Poly:
    return ring.atom(ring.head(MARK, name), tuple(indices))


def _is_marked(atom: Atom) -> bool:
    head = atom[0]
    return head.kind is MARK or (head.kind is sums.SUM and any(h.kind is MARK for h, _ in head.bodies[0].atoms()))


def unpacked(packed: Poly) -> list[tuple[dict[Hashable, tuple[Index, ...]], Poly]]:
    """Each term as the indices of its marks, by name, and the product of the rest with those indices left free."""
    ring, found = packed.ring, []
    for monomial, coefficient in packed.terms.items():
        bound, body = sums.flattened(Poly(ring, {tuple([f for f in monomial if _is_marked(f[0])]): coefficient}))
        outside = Poly(ring, {tuple([f for f in monomial if not _is_marked(f[0])]): 1})
        for factors, scale in body.terms.items():
            places = {head.data: indices for (head, indices), _ in factors if head.kind is MARK}
            rest = Poly(ring, {tuple([f for f in factors if f[0][0].kind is not MARK]): scale})
            freed = {index for indices in places.values() for index in indices}
            found.append((places, outside * sums.total(rest, [index for index in bound if index not in freed])))
    return found


def contents(packed: Poly) -> list[tuple[tuple[Index, ...], Poly]]:
    """The terms of a packed argument of a function, each with the indices of its entry, to be summed if generic."""
    return [(next(iter(places.values())), term) for places, term in unpacked(packed)]


def moved(term: Poly, old: Sequence[Index], new: Sequence[Index]) -> Poly:
    """An unpacked term at other indices. Where two marks shared an index, a delta joins the new ones."""
    ring = term.ring
    names: dict[Index, Index] = {}
    deltas = [
        symbols.same(ring, names.setdefault(before, after) if before.value is None else before, after)
        for before, after in zip(old, new, strict=True)
    ]
    return ring.multiply([substitution.substitute(term, names), *deltas])
