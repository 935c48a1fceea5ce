"""Claims that two functions differ by a constant, or have the same maximisers."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from derivations import terms as t

from .. import form, zero
from ..analysis.parts import collected, varying_with
from ..form import NONNEGATIVE, NONZERO, POSITIVE, Poly
from ..form.exponentials import EXP
from ..translate import Scope
from .variation import Variation, set_to


def is_proportional(scope: Scope, claim: t.Proportional) -> bool:
    if not t.shape_of(claim.lhs).is_scalar or not claim.variables:
        return False
    first = Variation.of(scope, claim.variables)
    seconds = {
        each: t.fresh(twin, [*scope.context.givens, *first.twins.values()]) for each, twin in first.twins.items()
    }

    doubtful: dict[t.Term, None] = {}

    def proves(inner: Scope) -> bool:
        doubtful.clear()
        a, b = (inner.scalar(set_to(side, first.twins)) for side in (claim.lhs, claim.rhs))
        gap = a - b if claim.additive else form.cancelled(a * form.reciprocal(b))
        if not claim.additive:
            if not gap:
                return False
            # A factor of zero would make a function proportional to every other.
            if not all(form.has_sign(inner.ring.of(atom), NONZERO) for atom, _ in form.factorised(gap)[1]):
                sides = ((claim.lhs, a), (claim.rhs, b))
                doubtful.update((side, None) for side, value in sides if not form.has_sign(value, NONZERO))
        if gap.symbols().isdisjoint(first.twins.values()):
            return True
        c, d = (inner.scalar(set_to(side, seconds)) for side in (claim.lhs, claim.rhs))
        return zero.vanishes(a - b - c + d if claim.additive else a * d - b * c)

    unshown, known = len(scope.context.unshown), len(scope.context.conditions)
    if not first.attempt(proves, [t.substitute(each, seconds) for each in first.bounds()], tuple(seconds.values())):
        return False
    if len(scope.context.unshown) - unshown > len(scope.context.conditions) - known:
        # What the twins needed is lost with them. It is a condition on the variables as they stand.
        scope.differences(claim.lhs, claim.rhs)
    for side in doubtful:
        scope.require_that(t.Relation("!=", side, t.ZERO))
    return True


def have_same_extrema(scope: Scope, left: t.ArgExtremum, right: t.ArgExtremum) -> bool:
    """If the one is an increasing function of the other."""
    if left.variables != right.variables:
        return False
    variation = Variation.of(scope, left.variables)
    twins = list(variation.twins.values())

    def proves(inner: Scope) -> bool:
        f, g = (inner.scalar(set_to(each.body, variation.twins)) * direction(each) for each in (left, right))
        others = list(dict.fromkeys(_rescalings(g, twins)))
        return any(_is_multiple(a, b, twins) for a in dict.fromkeys(_rescalings(f, twins)) for b in others)

    return variation.attempt(proves) and _have_one_domain(variation, left.body, right.body)


def _have_one_domain(variation: Variation, left: t.Term, right: t.Term) -> bool:
    """A maximum is over the points where its body is defined, and a logarithm may leave out the best."""
    first, second = (variation.needs(each) for each in (left, right))
    if first is None or second is None:
        return False
    originals = {twin: variable for variable, twin in variation.twins.items()}
    for own, known in ((first, second), (second, first)):
        for need in (each for each in own if each not in known):
            if variation.attempt(lambda inner: inner.context.proves(need), known):  # noqa: B023
                continue
            if not any(isinstance(each, t.Shape) for symbol in t.free_symbols(need) for each in symbol.parameters):
                return False
            variation.scope.require_that(t.ForAll(tuple(variation.twins), t.substitute(need, originals)))
    return True


def direction(extremum: t.Extremum | t.ArgExtremum) -> int:
    return 1 if extremum.kind == "max" else -1


def varying_part(poly: Poly, variables: Collection[t.Symbol]) -> Poly:
    return poly - collected(poly, varying_with(*variables)).get((), poly.ring.zero)


def _rescalings(poly: Poly, variables: Collection[t.Symbol], depth: int = 2) -> Iterator[Poly]:
    """Strictly increasing functions of the form, each without its constant terms."""
    part = varying_part(poly, variables)
    yield part
    for whole in dict.fromkeys((part, poly)) if depth and part else ():
        terms = collected(whole, varying_with(*variables))
        for side in (1, -1):
            if form.has_sign(whole * side, POSITIVE):
                yield from _rescalings(form.log(whole) * side, variables, depth - 1)
            if form.has_sign(whole * side, NONNEGATIVE) and len(terms) == 1 and _has_root(whole):
                yield from _rescalings(whole * whole * side, variables, depth - 1)


def _has_root(poly: Poly) -> bool:
    factors = (factor for monomial in poly.terms for factor in monomial if factor[0][0].kind is not EXP)
    return any(exponent.denominator == 2 or atom[0].kind is form.powers.ABSOLUTE for atom, exponent in factors)


def _is_multiple(left: Poly, right: Poly, variables: Collection[t.Symbol]) -> bool:
    """Whether a constant, and a positive factor, are all that sets them apart."""
    ring, varies = left.ring, varying_with(*variables)
    for a, b in ((left, right), (zero.simplified(left), zero.simplified(right))):
        first, second = collected(a, varies), collected(b, varies)
        shared = [form.cancelled(first[key] * form.reciprocal(second[key])) for key in first if key and key in second]
        for scale in dict.fromkeys([*shared[:2], ring.one]):
            if form.has_sign(scale, POSITIVE) and zero.vanishes(varying_part(a - b * scale, variables)):
                return True
    return False
