"""Searches for an inequality as a non-negative combination of facts, and a rest. `certificates` checks what it finds.

A term that may be negative is cancelled against a fact that holds the same atom. The multiplier may be symbolic.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from heapq import heappop, heappush
from itertools import count, islice

from derivations.terms.budget import budget

from .. import certificates, form
from ..analysis import series
from ..analysis.goals import Goal, Reductions
from ..analysis.parts import collected
from ..certificates import Fact, Weighted
from ..form import NEGATIVE, NONNEGATIVE, Atom, Monomial, Poly, Rational, matching, signs
from ..form.powers import ABSOLUTE
from ..form.sums import SUM
from ..probability.dependence import is_mean
from ..translate import Scope
from . import measures
from .gram import without_squares
from .polynomials import by_powers_of

Factor = tuple[Atom, Rational]


class Combiner:
    def __init__(self, lemmas: Sequence[Fact], work: int) -> None:
        self._lemmas = lemmas
        self._known: dict[Factor, list[tuple[Fact, Poly, int]]] = {}
        self._work_left = work

    def by_facts(self, scope: Scope, goal: Goal) -> Reductions:
        start = scope.ring.work
        with scope.ring.aside():
            proposals = self._proposals(scope, goal)
        self._work_left -= scope.ring.work - start
        for parts in proposals:
            if (checked := certificates.remainder(goal.poly, parts)) is not None:
                yield [Goal(checked[0], goal.strict and not checked[1])]

    def _proposals(self, scope: Scope, goal: Goal) -> list[list[Weighted]]:
        """Those that leave the least in doubt."""
        order, seen = count(), {goal.poly}
        waiting: list[tuple[int, int, Poly, list[Weighted]]] = [(0, next(order), goal.poly, [])]
        found: list[tuple[int, int, list[Weighted]]] = []
        last_work = scope.ring.work + self._work_left
        while waiting and len(seen) < budget().combinations and scope.ring.work < last_work:
            _, _, poly, parts = heappop(waiting)
            for part in self._moves(scope, poly):
                scope.ring.spend(len(poly.terms))
                if any(part.fact == each.fact and part.weight == each.weight for each in parts):
                    continue
                if (rest := poly - part.value()) in seen:
                    continue
                seen.add(rest)
                chosen = [*parts, part]
                if not goal.strict and (last := self._as_multiple(rest)):
                    return [[*chosen, last]]
                doubt = _doubt(rest) if not _is_settled(rest) else 0
                if not doubt and not goal.strict:
                    return [chosen]
                found.append((doubt, next(order), chosen))
                if len(chosen) < budget().combined_facts:
                    heappush(waiting, (doubt + len(chosen), next(order), rest, chosen))
        return [parts for *_, parts in sorted(found)[: budget().remainders]]

    @cached_property
    def _by_primitive(self) -> dict[Poly, tuple[Fact, Poly]]:
        plain = (fact for fact in self._lemmas if not fact.poly.generic_indices())
        return {primitive: (fact, scale) for fact in plain for scale, primitive in [_without_content(fact.poly)]}

    def _as_multiple(self, poly: Poly) -> Weighted | None:
        """The last move of a proof is found by a look-up, which spares a whole round of the search."""
        if not poly or not self._lemmas:
            return None
        scale, primitive = _without_content(poly)
        if primitive not in self._by_primitive:
            return None
        fact, own = self._by_primitive[primitive]
        weight = scale * form.reciprocal(own)
        return (
            Weighted(fact, weight) if certificates.is_defined(weight) and form.has_sign(weight, NONNEGATIVE) else None
        )

    def _moves(self, scope: Scope, poly: Poly) -> Iterator[Weighted]:
        ring = scope.ring
        doubtful = Poly(ring, {m: c for m, c in poly.terms.items() if signs.of_factors(m, c) & NEGATIVE})
        factors = dict.fromkeys(factor for each in doubtful.terms for factor in each)
        pivots = (
            list(self._cancelling(poly, doubtful, each)) for each in sorted(factors, key=lambda f: -_weight(f[0]))
        )
        for moves in islice(filter(None, pivots), budget().cancelled_atoms):
            yield from moves
        for inner, scale in collected(doubtful, lambda atom: atom[0].kind is SUM or is_mean(atom)).items():
            side = 1 if form.has_sign(scale, NONNEGATIVE) else -1
            for body, over in _averaged(scope, inner) if form.has_sign(scale * side, NONNEGATIVE) else ():
                for factor in next(iter(body.terms)) if len(body.terms) == 1 else ():
                    for move in self._cancelling(body * side, body * side, factor):
                        yield Weighted(move.fact, move.weight, over, scale * side)

    def _cancelling(self, poly: Poly, doubtful: Poly, factor: Factor) -> Iterator[Weighted]:
        """By the whole coefficient of the factor if a fact allows that, or else by the part of it that is in doubt."""
        if not (handles := self._handles(factor)):
            return
        shares = dict.fromkeys(by_powers_of(each, factor[0])[factor[1]] for each in (poly, doubtful))
        signed = [(share, form.sign(share)) for share in shares]
        for fact, unit, side in handles:
            share = next((each for each, own in signed if not signs.of_product(own, side) & NEGATIVE), None)
            if share is not None and certificates.is_defined(weight := form.cancelled(share * unit)):
                yield Weighted(fact, weight)

    def _handles(self, factor: Factor) -> list[tuple[Fact, Poly, int]]:
        """Each fact with what to multiply it by so that the factor has the coefficient 1, and the sign of that."""
        if factor not in self._known:
            (atom, exponent), found = factor, []
            for fact in self._facts_on(atom):
                own = by_powers_of(fact.poly, atom)
                power = exponent if exponent in own else max((e for e in own if 0 < e < exponent), default=None)
                if power is not None:
                    rest = fact.poly.ring.monomial([(atom, exponent - power)])
                    side = signs.of_product(form.sign(rest), form.sign(own[power]))
                    found += [(fact, rest * form.reciprocal(own[power]), side)] if side != form.ANY_SIGN else []
            self._known[factor] = found
        return self._known[factor]

    def _facts_on(self, atom: Atom) -> list[Fact]:
        is_index = atom[0].kind.is_integer(atom) and not atom[0].bodies
        known = [] if is_index else [Fact(*each) for each in signs.bounds_on(atom)]
        return list(dict.fromkeys(known + [each for fact in self._lemmas for each in _instances(fact, atom)]))


def _without_content(poly: Poly) -> tuple[Poly, Poly]:
    scale, common, primitive = form.factors.content(poly)
    return poly.ring.monomial(common, scale), primitive


def _instances(fact: Fact, atom: Atom) -> Iterator[Fact]:
    generic = set(fact.poly.generic_indices())
    for pattern in fact.poly.atoms():
        if matching.family(pattern[0]) == matching.family(atom[0]) and generic <= set(pattern[1]):
            for values, _ in matching.unified(pattern, atom):
                yield Fact(form.substitute(fact.poly, values), fact.sign, fact.because)


def _averaged(scope: Scope, factors: Monomial) -> Iterator[tuple[Poly, Callable[[Poly], Poly]]]:
    """The atom as a mean of something, or as a sum over one of its indices."""
    if len(factors) != 1 or factors[0][1] != 1:
        return
    if is_mean(atom := factors[0][0]):
        average = measures.opened(scope, factors)
        yield average.body, average.over
        return
    bound, body = form.opened(atom)
    for index in bound:
        yield form.total(body, [i for i in bound if i != index]), partial(series.total, index=index)


def _weight(atom: Atom) -> int:
    """How little else can be done with it: inner products give way to squares, and plain symbols to factoring."""
    kind = atom[0].kind
    if kind is SUM:
        return 2 if len(atom[0].bound) == 1 and len(atom[0].bodies[0].atoms()) <= 2 else 3
    return 5 if kind is ABSOLUTE or kind is form.factors.RADICAND else 8 if atom[0].bodies or atom[1] else 1


def _doubt(poly: Poly) -> int:
    doubtful = (m for m, c in poly.terms.items() if signs.of_factors(m, c) & NEGATIVE)
    return 1 + sum(max((_weight(atom) for atom, _ in monomial), default=1) for monomial in doubtful)


def _is_settled(poly: Poly) -> bool:
    if not signs.by_terms(poly) & NEGATIVE:
        return True
    parts = without_squares(poly) or [poly]
    return all(len(each.terms) <= budget().settled_terms and form.has_sign(each, NONNEGATIVE) for each in parts)
