"""Summation. Each connected sum of a product is one atom, and the only thing that binds an index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from derivations.terms.budget import budget

from . import derivatives, matching, ranges, rules, signs, substitution, symbols
from .poly import (
    NULL,
    POSITIVE,
    SLOTS,
    Atom,
    Index,
    Kind,
    Monomial,
    Poly,
    Rational,
    accumulate,
    argument,
    arguments,
    renamed,
)


class _Sum(Kind):
    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        bound, body = opened(atom)
        return total(d(body), bound)

    def sign(self, atom: Atom) -> int:
        bound, body = opened(atom)
        each = signs.by_terms(body)
        may_be_empty = any(i.sort.size is None or signs.sign(i.sort.size) != POSITIVE for i in bound)
        return signs.of_sum(each, each) | (NULL if may_be_empty else 0)

    def is_integer(self, atom: Atom) -> bool:
        return symbols.is_integer(opened(atom)[1])


SUM = _Sum()


def opened(atom: Atom, bound: Sequence[Index] | None = None) -> tuple[list[Index], Poly]:
    """The indices of a sum, fresh unless given, and its summand in them."""
    head, free = atom
    indices = [head.ring.fresh(sort) for sort in head.bound] if bound is None else list(bound)
    return indices, renamed(head.bodies[0], dict(zip(SLOTS, (*free, *indices), strict=False)))


def flattened(term: Poly, touching: Iterable[Index] | None = None) -> tuple[list[Index], Poly]:
    """One term as a single sum: its sums are opened (if they carry one of `touching`) unless they are denominators."""
    ((monomial, coefficient),) = term.terms.items()
    wanted = None if touching is None else set(touching)
    kept, bodies, bound = [], [], []
    for atom, exponent in monomial:
        if _is_unfoldable(atom, exponent) and (wanted is None or not wanted.isdisjoint(atom[1])):
            term.ring.spend(int(exponent))
            for _ in range(int(exponent)):
                indices, body = opened(atom)
                bound += indices
                bodies.append(body)
        else:
            kept.append((atom, exponent))
    return bound, term.ring.multiply([Poly(term.ring, {tuple(kept): coefficient}), *bodies])


def total(poly: Poly, indices: Sequence[Index]) -> Poly:
    """The sum over generic indices, each through its whole sort."""
    if not indices:
        return poly
    ring = poly.ring
    if ring.explicit:
        for index in indices:
            first, size = index.sort.first, index.sort.size
            count = None if size is None else size.constant
            if first is not None and count is not None and count <= budget().explicit_terms:
                values = (substitution.substitute(poly, {index: first + step}) for step in range(int(count)))
                return total(ring.add(values), [other for other in indices if other != index])
    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in poly.terms.items():
        inside = tuple([factor for factor in monomial if any(index in indices for index in factor[0][1])])
        value = _sum_of_product(Poly(ring, {inside: 1}), inside, indices)
        if len(inside) < len(monomial):
            value *= Poly(ring, {tuple([factor for factor in monomial if factor not in inside]): 1})
        accumulate(terms, value.terms, coefficient)
    return Poly(ring, terms)


def _is_unfoldable(atom: Atom, exponent: Rational) -> bool:
    return atom[0].kind is SUM and exponent > 0 and exponent.denominator == 1


def _sum_of_product(term: Poly, factors: Monomial, bound: Sequence[Index]) -> Poly:
    ring = term.ring
    ring.spend(1 + len(factors) * len(bound) // 8)
    for atom, _ in factors:
        if atom[0].kind is symbols.DELTA and (solution := _solved_delta(atom, bound)):
            index, value = solution
            rest = Poly(ring, {tuple([factor for factor in factors if factor[0] != atom]): 1})
            return total(substitution.substitute(rest, {index: value}), [i for i in bound if i != index])
    if any(_is_unfoldable(*factor) for factor in factors):
        inner, body = flattened(term)
        return total(body, [*bound, *inner])
    for simplify in (_cancelled_sum, _total_mass, rules.rewritten_sum, ranges.closed_form):
        if (simpler := simplify(term, factors, bound)) is not None:
            return total(*simpler)
    return ring.multiply(
        indices[0].sort.size if not part and indices[0].sort.size is not None else ring.binder(SUM, part, indices)
        for part, indices in components(factors, bound)
    )


def _solved_delta(atom: Atom, bound: Sequence[Index]) -> tuple[Index, Index | Poly] | None:
    """A bound index, and the one value in its range at which the delta is 1."""
    head, indices = atom
    if not head.bodies:
        for index, other in (indices, indices[::-1]):
            if index in bound and signs.is_within(other, index.sort):
                return index, other
        return None
    difference = argument(atom)
    for index in indices:
        if index in bound:
            number = head.ring.value(index)
            for value in (number - difference, number + difference):
                if index not in value.indices() and signs.is_within(value, index.sort):
                    return index, value
    return None


def _cancelled_sum(term: Poly, factors: Monomial, bound: Sequence[Index]) -> tuple[Poly, list[Index]] | None:
    """Finds, among the factors, the very sum that one of them divides by."""
    for atom, exponent in factors:
        if atom[0].kind is SUM and (exponent < 0 or exponent.denominator != 1):
            inner, body = opened(atom)
            for match in matching.matches(matching.Pattern.of(body, inner, ()), factors, bound):
                return match.rest * term.ring.of(atom), match.bound
    return None


def _total_mass(term: Poly, factors: Monomial, bound: Sequence[Index]) -> tuple[Poly, list[Index]] | None:
    """A mass function sums to one, and so each of its derivatives to zero."""
    ring = term.ring
    for atom, exponent in factors if ring.masses else ():
        head = atom[0]
        is_function = head.kind is derivatives.FUNCTION
        if exponent != 1 or not (is_function or head.kind is symbols.ENTRY) or head.data not in ring.masses:
            continue
        positions, because = ring.masses[head.data]
        taken, *values = arguments(atom) if is_function else [ring.one, *arguments(atom)]
        summed = {ring.as_index(values[position]): head.data.parameters[position] for position in positions}
        rest = Poly(ring, {tuple([factor for factor in factors if factor[0] != atom]): 1})
        others = [rest, taken, *(value for position, value in enumerate(values) if position not in positions)]
        if len(summed) == len(positions) and all(
            index is not None
            and index in bound
            and index.sort is ring.domains.get(domain)
            and all(index not in o.indices() for o in others)
            for index, domain in summed.items()
        ):
            ring.use(because)
            return rest if taken.constant == 1 else ring.zero, [index for index in bound if index not in summed]
    return None


def components(factors: Monomial, bound: Sequence[Index]) -> list[tuple[Monomial, list[Index]]]:
    """The factors that carry bound indices, in groups that share none, each with its own."""
    group_of = {index: [index] for index in bound}
    for (_, indices), _ in factors:
        groups = [group_of[index] for index in indices if index in group_of]
        for group in groups[1:]:
            if group_of[group[0]] is not groups[0]:
                groups[0] += group
                group_of.update(dict.fromkeys(group, groups[0]))
    return [
        (tuple([factor for factor in factors if any(group_of.get(i) is group for i in factor[0][1])]), group)
        for index, group in group_of.items()
        if group[0] == index
    ]
