"""Rules for inequalities that treat atoms as plain real numbers: factors, squares, roots and bounds."""

from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from derivations.terms.budget import budget

from ..analysis import maxima
from ..analysis.goals import Goal, Reductions
from ..analysis.parts import collected, new_scalar
from ..analysis.trigonometry import COSINE, SINE
from ..form import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    Atom,
    Poly,
    Rational,
    argument,
    assume,
    factorised,
    has_sign,
    map_atoms,
    opened,
    reciprocal,
    sign,
    substitute,
    total,
)
from ..form.exponentials import LOG
from ..form.powers import ABSOLUTE
from ..form.signs import bounds_on, is_within, of_atom
from ..form.sums import SUM
from ..form.symbols import ENTRY
from ..translate import Scope


def by_powers_of(poly: Poly, atom: Atom) -> dict[Rational, Poly]:
    return {inner[0][1] if inner else 0: part for inner, part in collected(poly, lambda each: each == atom).items()}


def by_factors(scope: Scope, goal: Goal) -> Reductions:
    """Leaves out the factors, and the denominators, whose signs are known."""
    ring = goal.poly.ring
    coefficient, parts = factorised(goal.poly)
    side, open_factors = (coefficient > 0) - (coefficient < 0), []
    for atom, exponent in parts:
        known = of_atom(atom) & ~(NULL if exponent < 0 else 0)
        if exponent % 2 != 1:
            if goal.strict and known & NULL:
                return
        elif known not in (POSITIVE, NEGATIVE) and (goal.strict or known not in (NONNEGATIVE, NONPOSITIVE)):
            open_factors.append(ring.of(atom))
        elif known & NEGATIVE:
            side = -side
    yield goal.by(ring.multiply(open_factors) * side)
    if len(open_factors) == 2:
        first, second = open_factors
        for flip in (1, -1):
            yield goal.by(first * flip) + goal.by(second * (flip * side))


def by_discriminant(scope: Scope, goal: Goal) -> Reductions:
    """Of a quadratic in a power of one atom."""
    found = 0
    for atom in goal.poly.atoms():
        parts = by_powers_of(goal.poly, atom)
        top = max(parts)
        if len(parts) < 3 or parts.keys() != {0, Fraction(top, 2), top} or (top % 2 and of_atom(atom) & NEGATIVE):
            continue
        a, b, c = parts[top], parts[Fraction(top, 2)], parts[0]
        if has_sign(a, POSITIVE):
            yield goal.by(a * c * 4 - b * b)
        elif not goal.strict and has_sign(a, NONNEGATIVE):
            yield [Goal(a * c * 4 - b * b), Goal(c)]
        else:
            continue
        if (found := found + 1) == budget().pivots:
            return


def by_squaring(scope: Scope, goal: Goal) -> Reductions:
    """Removes a square root or an absolute value r from a + b r."""
    ring = goal.poly.ring
    for atom in goal.poly.atoms():
        parts = by_powers_of(goal.poly, atom)
        step = 1 if atom[0].kind is ABSOLUTE else Fraction(1, 2)
        if min(parts) < 0 or any(e % step for e in parts) or not any(e % (2 * step) for e in parts):
            continue
        root = ring.monomial([(atom, step)])
        a = ring.add(part * ring.monomial([(atom, e)]) for e, part in parts.items() if not e % (2 * step))
        b = ring.add(part * ring.monomial([(atom, e - step)]) for e, part in parts.items() if e % (2 * step))
        if has_sign(b, NONPOSITIVE):
            if atom[0].kind is ABSOLUTE:
                yield goal.by(a + b * argument(atom)) + goal.by(a - b * argument(atom))
            yield goal.by(a) + goal.by(a * a - b * b * root * root)
        elif has_sign(b, NONNEGATIVE):
            yield goal.by(b * b * root * root - a * a)
            if atom[0].kind is ABSOLUTE:
                yield from (goal.by(a + b * argument(atom) * side) for side in (1, -1))


def by_bounds(scope: Scope, goal: Goal) -> Reductions:
    """Writes an atom that has bounds in terms of a new variable that is only positive."""
    ring = goal.poly.ring
    for atom in goal.poly.atoms():
        exponents = by_powers_of(goal.poly, atom)
        if any(e < 0 or e.denominator != 1 for e in exponents):
            continue
        ends: dict[int, list[tuple[Poly, int]]] = {1: [], -1: []}
        if atom[0].kind in (SINE, COSINE):
            ends = {side: [(ring.number(-side), NONNEGATIVE)] for side in ends}
        for bound, stated, because in bounds_on(atom):
            parts = by_powers_of(bound, atom)
            if parts.keys() == {0, 1} and (slope := sign(parts[1])) in (POSITIVE, NEGATIVE):
                ring.use(because)
                ends[1 if slope == POSITIVE else -1].append((-parts[0] * reciprocal(parts[1]), stated))
        if ends[-1] and not of_atom(atom) & NEGATIVE:
            ends[1].append((ring.zero, of_atom(atom) | POSITIVE))
        for lower, stated in ends[1]:
            for upper, other in ends[-1]:
                # Every point between the ends is a mean of them; one on an end is a limit of such points.
                if not goal.strict or stated == other == POSITIVE:
                    odds = new_scalar(ring, POSITIVE)[1]
                    yield goal.by(_replaced(goal.poly, atom, (lower + upper * odds) * reciprocal(1 + odds)))
        for direction, found in ends.items():
            for end, stated in found:
                if end:
                    yield goal.by(_replaced(goal.poly, atom, end + new_scalar(ring, stated)[1] * direction))


def _replaced(poly: Poly, atom: Atom, value: Poly) -> Poly:
    return map_atoms(poly, lambda each: value if each == atom else None)


def learn_totals(poly: Poly) -> None:
    """An entry that is never negative is at most the sum of all the entries, which a hypothesis may fix."""
    ring = poly.ring
    logs = [argument(atom) for atom in poly.atoms() if atom[0].kind is LOG]
    for head, indices in (
        (atom for each in (poly, *logs) for atom in each.atoms()) if ring.rules.sums or ring.masses else ()
    ):
        if head.kind is ENTRY and indices and not head.bodies and all(i.value is None for i in indices):
            general = [ring.fresh(index.sort) for index in indices]
            with ring.aside() as used:
                each = ENTRY.build(ring, head.data, [*map(ring.value, general)])
                if (
                    all(i.sort.size for i in general)
                    and has_sign(each, NONNEGATIVE)
                    and (whole := total(each, general)).constant
                ):
                    if not has_sign(whole - each, NONNEGATIVE):
                        assume(whole - each, NONNEGATIVE, tuple(used), general)


def by_one_term(scope: Scope, goal: Goal) -> Reductions:
    """A maximum is one of its terms. It is at least any of them, and so is a sum of terms that are not negative."""
    for atom in goal.poly.atoms():
        parts = by_powers_of(goal.poly, atom)
        if atom[0].kind not in (SUM, maxima.MAXIMUM) or not parts.keys() <= {0, 1}:
            continue
        is_sum = atom[0].kind is SUM
        bound, body = opened(atom) if is_sum else maxima.opened(atom)
        if not has_sign(parts[1], NONNEGATIVE):
            if not is_sum:
                yield goal.by(_replaced(goal.poly, atom, body))
        elif not is_sum or has_sign(body, NONNEGATIVE):
            for index, other in product(bound, goal.poly.indices()):
                if is_within(other, index.sort):
                    one, rest = substitute(body, {index: other}), [each for each in bound if each != index]
                    yield goal.by(_replaced(goal.poly, atom, total(one, rest) if is_sum else maxima.maximum(one, rest)))


def by_counting_roots(scope: Scope, goal: Goal) -> Reductions:
    """Decides a polynomial in one atom, by Sturm's theorem."""
    atoms = goal.poly.atoms()
    parts = by_powers_of(goal.poly, atoms[0]) if len(atoms) == 1 else {}
    if not parts or any(e < 0 or e.denominator != 1 or e > budget().degree for e in parts):
        return
    scope.ring.spend(int(max(parts)) ** 2 * goal.poly.words**2)
    from flint import fmpq, fmpq_poly

    values = [Fraction(parts[e].terms[()]) if e in parts else Fraction(0) for e in range(int(max(parts)) + 1)]
    whole = fmpq_poly([fmpq(each.numerator, each.denominator) for each in values])
    # Only a factor to an odd power changes the sign.
    crossings = [factor for factor, count in whole.factor()[1] if count % 2 or goal.strict]
    is_positive = not of_atom(atoms[0]) & (NONPOSITIVE if goal.strict else NEGATIVE)
    if values[-1] > 0 and not any(_has_root(factor, is_positive) for factor in crossings):
        yield []


def _has_root(factor: Any, among_positives: bool) -> bool:
    """Of an irreducible polynomial."""
    if among_positives and factor(0) == 0:
        return False
    chain = [factor, factor.derivative()]
    while chain[-1].degree() > 0:
        chain.append(-(chain[-2] % chain[-1]))
    leading = [each[each.degree()] for each in chain]
    start = [p(0) if among_positives else c * (-1) ** p.degree() for p, c in zip(chain, leading, strict=True)]

    def changes(values: list[Any]) -> int:
        return sum(a != b for a, b in pairwise(value > 0 for value in values if value != 0))

    return changes(start) != changes(leading)
