"""Cancels denominators that stand inside sums, where multiplying through cannot reach them."""

from derivations.terms.budget import budget

from . import form
from .form import Atom, Head, Index, Poly, Rational, factors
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
            # The denominator is the same under its symmetries, so the summand may be averaged over them.
            orders = [freed, *([indices[at] for at in order] for order, _ in head.group if len(freed) == len(indices))]
            orders = [order for order in orders if [i.sort for i in order] == [i.sort for i in names]]
            turned = (form.substitute(summand, dict(zip(order, names, strict=True))) for order in orders)
            summands.append(ring.add(turned) * ratio(1, len(orders)))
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


def as_remainders(poly: Poly) -> Poly:
    """Divides out, inside every sum at any depth, so that x/(1 + x) is 1 - 1/(1 + x) there."""

    def change(atom: Atom) -> Poly | None:
        if atom[0].kind is not SUM:
            return None
        bound, body = form.opened(atom)
        for _ in range(budget().division_steps):
            before, body = body, poly.ring.add(_divided(term, bound) for term in body.summands())
            if body == before:
                break
        return form.total(as_remainders(body), bound)

    def holds_one(atom: Atom) -> bool:
        return any(head.kind is SUM and _denominators(head.ring.of((head, ()))) for head in atom[0].inside)

    return form.rewrite(poly, change, holds_one)


def _divided(term: Poly, bound: list[Index]) -> Poly:
    """One step of dividing a term by a denominator of its own, in the latest atom that varies with the sum."""
    ring, exponents = term.ring, dict(next(iter(term.terms)))
    for atom in exponents:
        if atom[0].kind is factors.PAREN and not set(bound).isdisjoint(atom[1]):
            divisor = form.argument(atom)
            main = max(each for each in divisor.atoms() if not set(bound).isdisjoint(each[1]))
            degrees: dict[Rational, list[Poly]] = {}
            for part in divisor.summands():
                degrees.setdefault(dict(next(iter(part.terms))).get(main, 0), []).append(part)
            own = exponents.get(main, 0)
            parts = degrees[max(degrees)] if own >= max(degrees) else degrees[min(degrees)] if own < 0 else []
            if len(parts) == 1 and all(
                each == main or form.has_sign(ring.of(each), form.NONZERO) for each in parts[0].atoms()
            ):
                if len((share := term * form.reciprocal(parts[0])).terms) > 1:
                    continue
                ((monomial, coefficient),) = share.terms.items()
                lowered = ring.monomial([(each, e + (each == atom)) for each, e in monomial], coefficient)
                return lowered - share * (divisor - parts[0])
    return term
