"""Cancels denominators that stand inside sums, where multiplying through cannot reach them."""

from . import form
from .form import Atom, Head, Index, Poly, factors
from .form.poly import ratio
from .form.sums import SUM


def _denominators(poly: Poly) -> list[Head]:
    """The brackets that are divided by under a sum, outermost first."""
    bodies = [head.bodies[0] for head, _ in poly.atoms() if head.kind is SUM]
    found = {atom[0] for body in bodies for atom in body.atoms() if atom[0].kind in (factors.PAREN, factors.RADICAND)}
    return sorted(found, reverse=True)


def cancelled_inside(poly: Poly) -> Poly:
    """The same value, with each such denominator gone wherever the terms that hold it allow."""
    done: set[Head] = set()
    while waiting := [head for head in _denominators(poly) if head not in done]:
        done.add(waiting[0])
        poly = _cancelled(poly, waiting[0])
    return poly


def _cancelled(poly: Poly, head: Head) -> Poly:
    """Frees the indices of the denominator, in every term that has it, and cancels in the common summand."""
    ring, free = poly.ring, poly.indices()
    others: list[Poly] = []
    groups: dict[tuple[object, ...], tuple[list[Index], list[Poly], list[Poly]]] = {}
    for term in poly.summands():
        ((monomial, coefficient),) = term.terms.items()
        holding = tuple(
            [f for f in monomial if f[0][0].kind is SUM and any(h is head for h, _ in f[0][0].bodies[0].atoms())]
        )
        bound, body = form.flattened(Poly(ring, {holding: 1}))
        places: list[Atom] = [atom for atom in body.atoms() if atom[0] is head and not set(bound).isdisjoint(atom[1])]
        if not places:
            others.append(term)
            continue
        body *= Poly(ring, {tuple([factor for factor in monomial if factor not in holding]): coefficient})
        for _, indices in places:
            key = tuple(index if index in free else index.sort for index in indices)
            freed = [index for index in indices if index in bound]
            names, summands, originals = groups.setdefault(key, ([ring.fresh(index.sort) for index in freed], [], []))
            summand = form.total(body, [index for index in bound if index not in freed]) * ratio(1, len(places))
            summands.append(form.substitute(summand, dict(zip(freed, names, strict=True))))
            originals.append(term * ratio(1, len(places)))
    for names, summands, originals in groups.values():
        summand = ring.add(summands)
        simpler = _in_lowest_terms(summand, head)
        others.append(ring.add(originals) if simpler is None else form.total(simpler, names))
    return ring.add(others)


def _in_lowest_terms(summand: Poly, head: Head) -> Poly | None:
    """None unless that lowers the power of the denominator."""
    ring = summand.ring
    numerator, powers = factors.together(form.matrices.identified(summand))
    is_lower = not numerator
    for atom in [atom for atom in powers if atom[0] is head]:
        while powers[atom] < 0 and (smaller := factors.quotient(numerator, form.argument(atom))) is not None:
            numerator, powers[atom], is_lower = smaller, powers[atom] + 1, True
    return form.cancelled(numerator * ring.monomial(powers.items())) if is_lower else None
