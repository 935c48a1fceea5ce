"""Vectors and matrices as arguments of atoms.

A matrix M is packed into the scalar sum_ab ROW(a) M_ab COLUMN(b), where the marks are symbols that mean nothing. So
sums stay the only binder, and all that rewrites sums also rewrites the inside of an inverse or a determinant.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Marked:
    """One term of a packed value: the sum over `freed` of `value` times the marks at `places`."""

    places: dict[Hashable, tuple[Index, ...]]
    freed: list[Index]
    value: Poly

    def at(self, old: Sequence[Index], new: Sequence[Index]) -> Poly:
        """The entry at which the marks' indices `old` are `new`."""
        ring = self.value.ring
        names: dict[Index, Index] = {}
        deltas = [
            symbols.same(ring, names.setdefault(before, after) if before in self.freed else before, after)
            for before, after in zip(old, new, strict=True)
        ]
        return ring.multiply([substitution.substitute(self.value, names), *deltas])


def unpacked(packed: Poly) -> list[Marked]:
    ring, found = packed.ring, []
    for monomial, coefficient in packed.terms.items():
        bound, body = sums.flattened(Poly(ring, {tuple([f for f in monomial if _is_marked(f[0])]): coefficient}))
        outside = Poly(ring, {tuple([f for f in monomial if not _is_marked(f[0])]): 1})
        for factors, scale in body.terms.items():
            places = {head.data: indices for (head, indices), _ in factors if head.kind is MARK}
            rest = Poly(ring, {tuple([f for f in factors if f[0][0].kind is not MARK]): scale})
            freed = [index for index in bound if any(index in indices for indices in places.values())]
            found.append(Marked(places, freed, outside * sums.total(rest, [i for i in bound if i not in freed])))
    return found
