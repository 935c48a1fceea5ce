"""Changing the indices or the atoms of a normal form, and normalising again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from derivations.terms import Symbol

from . import powers, sums, symbols
from .poly import Atom, Index, Poly, arguments, oriented, renamed, symbols_of


def map_atoms(poly: Poly, change: Callable[[Atom], Poly | None]) -> Poly:
    """Replace each top-level atom for which `change` has a value."""
    ring = poly.ring
    values = {atom: value for atom in poly.atoms() if (value := change(atom)) is not None}
    if not values:
        return poly
    parts = []
    for monomial, coefficient in poly.terms.items():
        kept = Poly(ring, {tuple([factor for factor in monomial if factor[0] not in values]): coefficient})
        changed = [powers.power(values[atom], exponent) for atom, exponent in monomial if atom in values]
        parts.append(ring.multiply([kept, *changed]))
    return ring.add(parts)


def rebuilt(atom: Atom, change: Callable[[Poly], Poly]) -> Poly:
    """The same function of changed arguments."""
    head = atom[0]
    if head.kind is sums.SUM:
        bound, body = sums.opened(atom)
        return sums.total(change(body), bound)
    if not head.bodies and all(index.value is None for index in atom[1]):
        return head.ring.atom(*atom)
    return head.kind.build(head.ring, head.data, [change(each) for each in arguments(atom)])


def rewrite(poly: Poly, change: Callable[[Atom], Poly | None], within: Callable[[Atom], bool]) -> Poly:
    """Replace atoms at any depth, outermost first, looking only at and into those that satisfy `within`."""
    done: dict[Atom, Poly] = {}

    def visit(atom: Atom) -> Poly | None:
        if not within(atom):
            return None
        if atom not in done:
            value = change(atom)
            done[atom] = rebuilt(atom, lambda inner: map_atoms(inner, visit)) if value is None else value
        return done[atom]

    return map_atoms(poly, visit)


def refreshed(poly: Poly) -> Poly:
    """The normal form under all that is known by now."""
    return rewrite(poly, lambda atom: None, lambda atom: True)


def replace_symbol(poly: Poly, symbol: Symbol, value: Callable[[list[Poly]], Poly]) -> Poly:
    """Replace each entry of a real symbol by `value` of the entry's arguments."""

    def change(atom: Atom) -> Poly | None:
        return value(arguments(atom)) if atom[0].kind is symbols.ENTRY and atom[0].data == symbol else None

    return rewrite(poly, change, lambda atom: symbol in atom[0].symbols)


def depends(atom: Atom, on: Collection[Symbol]) -> bool:
    return not symbols_of(atom).isdisjoint(on)


def substitute(poly: Poly, values: Mapping[Index, Index | Poly]) -> Poly:
    """Replace free indices, all at once, by indices or by integer expressions."""
    ring = poly.ring
    present = poly.indices()
    targets: dict[Index, Index | Poly] = {}
    for index in present:
        if (value := values.get(index)) is not None:
            if isinstance(value, Poly) and (plain := ring.as_index(value)) is not None:
                value = plain
            if value is not index:
                targets[index] = value
    if not targets:
        return poly
    ring.spend(len(poly.terms))
    names = {i: new for i, new in targets.items() if isinstance(new, Index) and i.value is None and new.sort is i.sort}
    if len(names) == len(targets) and len({names.get(index, index) for index in present}) == len(present):
        return renamed(poly, names)

    def change(atom: Atom) -> Poly | None:
        head, indices = atom
        if not any(index in targets for index in indices):
            return None
        if all(index in names or index not in targets for index in indices):
            new = tuple([names.get(index, index) for index in indices])
            if len(set(new)) == len(set(indices)):
                atom, sign = oriented(head, new)
                return ring.of(atom) * sign
        places = [targets.get(index, index) for index in indices]
        if head.kind.has_places and places[: head.slots] == list(indices[: head.slots]):
            plain = tuple([at for at in places if isinstance(at, Index)])
            if len(plain) == len(places):
                return ring.atom(head, plain)
        if head.bodies:
            return rebuilt(atom, lambda inner: substitute(inner, targets))
        return head.kind.build(ring, head.data, [ring.value(at) if isinstance(at, Index) else at for at in places])

    return map_atoms(poly, change)
