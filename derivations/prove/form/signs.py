"""What is known of signs: from the kinds of atoms, from facts, and from adding up a few linear bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from derivations.terms import Given, Shape
from derivations.terms.budget import budget

from . import factors, matching, substitution, symbols
from .poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Atom,
    Index,
    Monomial,
    Poly,
    Rational,
    Sort,
    argument,
    ratio,
)

Because = tuple[Given, ...]


@dataclass
class Facts:
    """Each holds at all values of its generic indices, and is filed under the atoms that it is about."""

    signs: dict[object, list[tuple[Atom, int, Because]]] = field(default_factory=dict)
    bounds: dict[object, list[tuple[Atom, Poly, int, Because]]] = field(default_factory=dict)
    known: dict[Atom, tuple[int, Because]] = field(default_factory=dict)
    waiting: list[Callable[[], None]] = field(default_factory=list)  # take in facts that few proofs need
    of_sums: dict[Poly, tuple[int, Because]] = field(default_factory=dict)
    of_atoms: dict[Atom, list[tuple[Poly, int, Because]]] = field(default_factory=dict)  # the bounds that apply
    unbounded: set[tuple[Poly, int]] = field(default_factory=set)  # not shown from below, at this depth
    open_atoms: int = 0  # whose signs are being sought, and count as unknown meanwhile
    count: int = 0


def negated(sign: int) -> int:
    return sign & NULL | (POSITIVE if sign & NEGATIVE else 0) | (NEGATIVE if sign & POSITIVE else 0)


def of_number(value: Rational) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


def of_product(left: int, right: int) -> int:
    sign = (left | right) & NULL
    return sign | (right if left & POSITIVE else 0) | (negated(right) if left & NEGATIVE else 0)


def of_sum(left: int, right: int) -> int:
    if NULL in (left, right):
        return right if left == NULL else left
    either = (left | right) & NONZERO
    return ANY_SIGN if either == NONZERO else either | left & right & NULL


def _of_power(sign: int, exponent: Rational) -> int:
    if exponent < 0:
        sign = sign & NONZERO or ANY_SIGN
    return sign if exponent % 2 == 1 else sign & NULL | (POSITIVE if sign & NONZERO else 0)


def of_factors(monomial: Monomial, coefficient: Rational = 1) -> int:
    sign = of_number(coefficient)
    for atom, exponent in monomial:
        sign = of_product(sign, _of_power(of_atom(atom), exponent))
    return sign


def by_terms(poly: Poly) -> int:
    sign = NULL
    for monomial, coefficient in poly.terms.items():
        if (sign := of_sum(sign, of_factors(monomial, coefficient))) == ANY_SIGN:
            break
    return sign


def by_bounds(poly: Poly) -> int:
    """The sign as far as it shows without factoring."""
    sign = _from_below(poly, budget().sign_depth)
    return sign if sign == POSITIVE else sign & negated(_from_below(-poly, budget().sign_depth))


def sign(poly: Poly) -> int:
    """All the signs that the value may have, wherever it is defined."""
    found = by_terms(poly)
    if found in (POSITIVE, NEGATIVE, NULL):
        return found
    ring, facts = poly.ring, poly.ring.signs
    if len(poly.terms) == 1 or facts.open_atoms:
        return _sought(poly, found)
    if (known := facts.of_sums.get(poly)) is None:
        with ring.aside() as used:
            known = facts.of_sums[poly] = _sought(poly, found), tuple(used)
    ring.use(known[1])
    return known[0]


def _sought(poly: Poly, found: int) -> int:
    if poly.atom is None:
        found &= by_bounds(poly)
    if found not in (POSITIVE, NEGATIVE) and 1 < len(poly.terms) <= budget().factored_terms:
        coefficient, parts = factors.factorised(poly)
        found &= of_factors(parts, coefficient)
    # No sign at all means that the facts contradict each other, and nothing should follow from that.
    return found or ANY_SIGN


def by_coefficients(poly: Poly) -> int:
    """As a polynomial in one atom: x - q x + q is (1 - q) x + q."""
    ring = poly.ring
    for atom in poly.atoms() if len(poly.terms) <= budget().collected_terms else ():
        by_power: dict[Rational, dict[Monomial, Rational]] = {}
        for monomial, coefficient in poly.terms.items():
            rest = tuple([factor for factor in monomial if factor[0] != atom])
            by_power.setdefault(dict(monomial).get(atom, 0), {})[rest] = coefficient
        found = NULL if 1 < len(by_power) < len(poly.terms) else ANY_SIGN
        for exponent, terms in by_power.items():
            if found != ANY_SIGN:
                power = _of_power(of_atom(atom), exponent) if exponent else POSITIVE
                found = of_sum(found, of_product(power, by_bounds(Poly(ring, terms))))
        if found != ANY_SIGN:
            return found
    return ANY_SIGN


def has_sign(poly: Poly, wanted: int) -> bool:
    """Whether the sign is known to be among those wanted. A failure relies on no given."""
    with poly.ring.aside() as used:
        holds = not by_terms(poly) & ~wanted or not sign(poly) & ~wanted
    if holds:
        poly.ring.use(used)
    return holds


def may_divide(poly: Poly) -> bool:
    """Whether it is not zero, or is so only at isolated values of a real variable that no hypothesis holds.

    An identity that holds on both sides of such a value holds at it too, by continuity.
    """
    ring = poly.ring
    if has_sign(poly, NONZERO):
        return True
    coefficient, parts = factors.factorised(poly)
    with ring.aside():
        doubtful = [ring.of(atom) for atom, _ in parts if of_atom(atom) & NULL]
        is_loose = all(sign(part) == ANY_SIGN for part in doubtful)
    heads = [head for part in doubtful for head in part.heads()]
    is_real = all(head.kind is symbols.ENTRY and isinstance(head.data.domain, Shape) for head in heads)
    held = {symbol for equation in ring.equations for symbol in equation.poly.symbols()}
    if not coefficient or not is_loose or not is_real or any(head.data in held for head in heads):
        return False
    of_factors(parts)  # for the givens behind the other factors
    return True


def of_atom(atom: Atom) -> int:
    head = atom[0]
    ring = head.ring
    known = ring.signs.known
    if atom not in known:
        known[atom] = ANY_SIGN, ()  # so that a bound cannot rest on itself
        ring.signs.open_atoms += 1
        try:
            with ring.aside() as used:
                known[atom] = (found := _stated(atom)) or ANY_SIGN, tuple(used)
                if found not in (POSITIVE, NEGATIVE) and bounds_on(atom):
                    found &= by_bounds(ring.of(atom))
        finally:
            ring.signs.open_atoms -= 1
        known[atom] = found or ANY_SIGN, tuple(used)
    found, because = known[atom]
    ring.use(because)
    return found


def _stated(atom: Atom) -> int:
    """By its kind, and by the facts about it alone."""
    head = atom[0]
    found = head.kind.sign(atom) & (NONZERO if head.is_unit else ANY_SIGN)
    for pattern, stated, because in head.ring.signs.signs.get(matching.family(head), ()):
        for _, flip in matching.unified(pattern, atom):
            if found & ~(stated := stated if flip > 0 else negated(stated)):
                found &= stated
                head.ring.use(because)
            break
    return found


def bounds_on(atom: Atom) -> list[tuple[Poly, int, Because]]:
    """Normal forms in this atom that are positive, or not negative."""
    ring = atom[0].ring
    if (found := ring.signs.of_atoms.get(atom)) is None:
        with ring.aside() as used:
            found = [(bound, stated, (*because, *used)) for bound, stated, because in _bounds_on(atom)]
        ring.signs.of_atoms[atom] = found
    return found


def _bounds_on(atom: Atom) -> Iterator[tuple[Poly, int, Because]]:
    head, indices = atom
    ring = head.ring
    if head.kind is symbols.VALUE and (first := indices[0].sort.first) is not None:
        yield ring.of(atom) - first, NONNEGATIVE, ()
        if (last := indices[0].sort.last) is not None:
            yield last - ring.of(atom), NONNEGATIVE, ()
    elif head.kind is symbols.SIZE:
        yield ring.of(atom) - 1, NONNEGATIVE, ()
    elif head.kind is symbols.PI:
        yield ring.of(atom) - ratio(333, 106), POSITIVE, ()
        yield ratio(355, 113) - ring.of(atom), POSITIVE, ()
    elif head.kind is symbols.DELTA:
        yield 1 - ring.of(atom), NONNEGATIVE, ()
    yield from ((bound, stated, ()) for bound, stated in head.kind.bounds(atom))
    for pattern, bound, stated, because in ring.signs.bounds.get(matching.family(head), ()):
        if pattern[1]:
            for values, _ in matching.unified(pattern, atom):
                yield substitution.substitute(bound, values), stated, because
        elif pattern == atom:
            yield bound, stated, because


def _from_below(poly: Poly, depth: int) -> int:
    """POSITIVE, NONNEGATIVE or ANY_SIGN, by subtracting bounds until no term can be negative."""
    poly.ring.spend(len(poly.terms))
    found = by_terms(poly)
    best = ANY_SIGN if found & NEGATIVE else found | POSITIVE
    if best == POSITIVE or not depth or (poly, depth) in poly.ring.signs.unbounded:
        return best
    doubtful = [m for m, c in poly.terms.items() if m and of_factors(m, c) & NEGATIVE]
    for monomial in doubtful[:1] or poly.terms:
        for atom, _ in monomial:
            for bound, stated, because in bounds_on(atom):
                if monomial not in bound.terms and doubtful:
                    bound, stated = _scaled_bound(bound, stated, atom, monomial)
                if monomial not in bound.terms or (scale := ratio(poly.terms[monomial], bound.terms[monomial])) < 0:
                    continue
                if depth == 1 and any(each not in bound.terms for each in doubtful):
                    continue  # the last bound must leave nothing in doubt
                rest = _from_below(poly - bound * scale, depth - 1)
                if rest != ANY_SIGN and (better := of_sum(rest, stated)) != best:
                    poly.ring.use(because)
                    if (best := better) == POSITIVE:
                        return best
    if best == ANY_SIGN and not poly.ring.signs.open_atoms:
        poly.ring.signs.unbounded.add((poly, depth))
    return best


def _scaled_bound(bound: Poly, stated: int, atom: Atom, monomial: Monomial) -> tuple[Poly, int]:
    """A bound on one factor of a product, times the others if they are not negative: a < 1 gives a b < b."""
    others = tuple([(each, left) for each, e in monomial if (left := e - (each == atom))])
    if dict(monomial)[atom] < 1 or len(bound.terms) > 2 or any(e < 0 or each[0].bodies for each, e in others):
        return bound, stated
    own = of_factors(others)
    return (bound, stated) if own & NEGATIVE else (bound * Poly(bound.ring, {others: 1}), of_product(stated, own))


def assume(poly: Poly, stated: int, because: Because = (), needs: Sequence[Index] = ()) -> None:
    """Take the sign as known at all values of the generic indices.

    `needs` are indices whose ranges may be empty, so that nothing is known of a part that does not carry them.
    """
    ring = poly.ring
    if poly.constant is not None:
        return
    if stated & NEGATIVE and not stated & POSITIVE:
        poly, stated = -poly, negated(stated)
    if not stated & NEGATIVE:
        _add_bound(poly, stated, because, needs)
    with ring.aside() as used:
        coefficient, parts = factors.factorised(poly)
        unsigned = [(atom, e) for atom, e in parts if _of_power(of_atom(atom) & nonzero(stated), e) not in _STRICT]
        others = of_number(coefficient)
        for atom, exponent in parts:
            if (atom, exponent) not in unsigned:
                others = of_product(others, _of_power(of_atom(atom) & nonzero(stated), exponent))
        if any(exponent < 0 and of_atom(atom) & NULL for atom, exponent in parts):
            return  # a^(n - 1) is written a^n / a, and is not zero at a = 0 if n = 1
    if not stated & NULL:
        for atom, _ in parts:
            _add_sign(atom, NONZERO, because, needs)
            if atom[0].kind is factors.RADICAND:
                assume(argument(atom), POSITIVE, because, needs)
    if len(unsigned) == 1 and unsigned[0][1] % 2 == 1 and not stated & NEGATIVE and others in _STRICT:
        atom, because = unsigned[0][0], (*because, *used)
        _add_sign(atom, of_product(others, stated), because, needs)
        if atom[0].kind is factors.PAREN and len(parts) > 1:
            _add_bound(argument(atom) * (1 if others == POSITIVE else -1), stated, because, needs)


_STRICT = (POSITIVE, NEGATIVE)


def nonzero(stated: int) -> int:
    """What a sign of a product says of each factor."""
    return ANY_SIGN if stated & NULL else NONZERO


def _add_sign(atom: Atom, stated: int, because: Because, needs: Sequence[Index]) -> None:
    ring = atom[0].ring
    with ring.aside():
        is_new = of_atom(atom) & ~stated
    if is_new and set(needs) <= set(atom[1]):
        ring.signs.signs.setdefault(matching.family(atom[0]), []).append((atom, stated, because))
        _changed(ring.signs)


def _add_bound(poly: Poly, stated: int, because: Because, needs: Sequence[Index]) -> None:
    if stated == POSITIVE and symbols.is_integer(poly):
        poly, stated = poly - 1, NONNEGATIVE
    elif len(poly.terms) == 1 and len(poly.atoms()) == 1:
        return
    facts, generic = poly.ring.signs, {*poly.generic_indices(), *needs}
    if generic and any(head.kind is symbols.ENTRY and head.bodies for head in poly.heads()):
        return  # a bound on x_{t+1} by x_t would lead from each member to the next for ever
    for atom in poly.atoms():
        filed = facts.bounds.setdefault(matching.family(atom[0]), [])
        if generic <= set(atom[1]) and (atom, poly, stated, because) not in filed:
            filed.append((atom, poly, stated, because))
            _changed(facts)


def _changed(facts: Facts) -> None:
    facts.count += 1
    facts.of_sums.clear()
    facts.of_atoms.clear()
    facts.unbounded.clear()
    for atom in [atom for atom, (found, _) in facts.known.items() if found not in _STRICT]:
        del facts.known[atom]


def is_within(place: Index | Poly, sort: Sort) -> bool:
    if isinstance(place, Index) and place.value is None and place.sort is sort:
        return True
    if sort.first is None:
        if isinstance(place, Index):
            return is_within(place.value, sort) if place.value is not None else False
        if (atom := place.atom) and atom[0].kind is symbols.VALUE:
            return atom[1][0].sort is sort
        return atom is not None and getattr(atom[0].data, "domain", None) == sort.origin
    value = sort.first.ring.value(place) if isinstance(place, Index) else place
    return (
        symbols.is_integer(value)
        and has_sign(value - sort.first, NONNEGATIVE)
        and (sort.last is None or has_sign(value - sort.last, NONPOSITIVE))
    )
