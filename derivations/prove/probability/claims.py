"""Claims of a law, and of independence."""

from __future__ import annotations

from itertools import combinations

from derivations import terms as t

from .. import form, zero
from ..analysis import integrals, parts
from ..analysis.goals import margin
from ..analysis.subproofs import are_equal
from ..form import NEGATIVE, POSITIVE, Poly
from ..translate import Scope
from . import laws
from .dependence import Mean
from .model import whole_symbols
from .moments import Moments


def has_law(scope: Scope, claim: t.Distributed) -> bool:
    moments, term, law, given = Moments(scope, claim), claim.term, claim.law, claim.given
    if not moments.model.random_in(term):
        return False
    if law.name == "normal" and _is_gaussian(moments, term, given):
        mean, covariance = law.parameters
        return are_equal(scope, t.Expectation(term, given), mean) and are_equal(
            scope, t.Variance(term, given), covariance
        )
    if not t.shape_of(term).is_scalar or law.name == "normal":
        return False
    spellings = [law, t.Law("beta", (t.ONE, t.ONE))] if law == t.Law("uniform", (t.ZERO, t.ONE)) else [law]
    return any(_has_transform(moments, term, each, given) for each in spellings)


def _entries(moments: Moments, *terms: t.Term) -> list[Poly]:
    return [row[0] for term in terms for row in moments.column(term).cells]


def _symbols(moments: Moments, *terms: t.Term) -> frozenset[t.Symbol]:
    return frozenset[t.Symbol]().union(*map(moments.dependence.of_form, _entries(moments, *terms)))


def _is_gaussian(moments: Moments, term: t.Term, given: tuple[t.Term, ...]) -> bool:
    if _are_jointly_gaussian(moments, term, *given):
        return True
    if not given or not all(map(whole_symbols, given)):
        return False
    known = moments.model.random_in(*given)
    is_affine = all(moments.dependence.is_affine(each, known) for each in _entries(moments, term))
    return is_affine and moments.are_jointly_gaussian(_symbols(moments, term) - known, known)


def _are_jointly_gaussian(moments: Moments, *terms: t.Term) -> bool:
    is_affine = all(map(moments.dependence.is_affine, _entries(moments, *terms)))
    return is_affine and moments.are_jointly_gaussian(_symbols(moments, *terms))


def _has_transform(moments: Moments, term: t.Term, law: t.Law, given: tuple[t.Term, ...]) -> bool:
    """A law is fixed by its moment generating function at negative arguments; on (0, 1), by its moments."""
    scope, ring = moments.scope, moments.ring
    value = scope.scalar(term)
    for bound in laws.bounds(law):
        if isinstance(bound, t.Relation):
            scope.require_value(*margin(scope, bound), bound)
    is_beta = law.name == "beta"
    if is_beta and not form.has_sign(value, POSITIVE):
        return False
    _, argument = parts.new_scalar(ring, POSITIVE if is_beta else NEGATIVE)

    def kernel(point: Poly) -> Poly:
        return form.exp(argument * (form.log(point) if is_beta else point))

    actual = moments.conditional(kernel(value), given)
    if any(isinstance(head.kind, Mean) for head in actual.heads()):
        return False
    point = parts.new_symbol(ring)
    if law.name in laws.DISCRETE:
        claimed = scope.bind(point, lambda _: form.exp(argument)).scalar(laws.generating_function(law, point))
    else:
        inner, span = integrals.spanned(scope, point, *laws.support(law))
        claimed = span.integral(kernel(inner.scalar(point)) * inner.scalar(laws.density(law, point)))
    return zero.vanishes(actual - claimed)


def are_independent(scope: Scope, claim: t.Independent) -> bool:
    moments = Moments(scope, claim)
    if not all(map(moments.model.random_in, claim.parts)):
        return False  # more likely a variable that was never declared than a constant
    if all(map(whole_symbols, claim.given)):
        known = moments.model.random_in(*claim.given)
        groups = [_symbols(moments, part) for part in claim.parts]
        rests = (frozenset[t.Symbol]().union(*groups[:place]) for place in range(len(groups)))
        if all(moments.is_independent(group, rest, known) for group, rest in zip(groups, rests, strict=True)):
            return True
        if _are_distinct_members(moments, claim, known):
            return True
    if not _are_jointly_gaussian(moments, *claim.parts, *claim.given):
        return False
    return all(
        zero.vanishes(moments.covariance(left, right, claim.given))
        for first, second in combinations(claim.parts, 2)
        for left in _entries(moments, first)
        for right in _entries(moments, second)
    )


def _are_distinct_members(moments: Moments, claim: t.Independent, known: frozenset[t.Symbol]) -> bool:
    symbols = _symbols(moments, *claim.parts) - known
    if len(symbols) != 1 or any(isinstance(part, t.Symbol) for part in claim.parts):
        return False
    (symbol,) = symbols
    source, used = moments.model.sources[symbol], []
    if not source.is_independent or source.parents != known:
        return False
    for part in claim.parts:
        found = [moments.dependence.members(atom, symbol) for each in _entries(moments, part) for atom in each.atoms()]
        if None in found:
            return False
        used.append([member for members in found for member in members or ()])
    moments.ring.use(source.because)
    pairs = ((left, right) for first, second in combinations(used, 2) for left in first for right in second)
    return not any(moments.ring.multiply(map(form.delta, left, right)) for left, right in pairs)
