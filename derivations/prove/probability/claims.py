"""Claims of a law, and of independence."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import combinations

from derivations import terms as t
from derivations.terms.probability.jumps import may_jump

from .. import form, zero
from ..analysis import parts
from ..analysis.antiderivatives import NoClosedForm
from ..analysis.goals import margin
from ..analysis.subproofs import are_equal
from ..form import NEGATIVE, POSITIVE, Poly
from ..translate import Scope
from . import averages, laws
from .densities import require_bounds
from .dependence import Mean
from .model import whole_symbols
from .moments import Moments
from .posteriors import is_posterior
from .quadratics import Quadratics


def has_law(scope: Scope, claim: t.Distributed) -> bool:
    moments = Moments(scope, claim)
    if not moments.model.random_in(claim.term):
        return False
    rules = _is_declared, _is_normal, is_posterior, _is_quadratic, _is_ratio, _is_image, _has_transform
    return any(rule(moments, claim) for rule in rules)


def _is_declared(moments: Moments, claim: t.Distributed) -> bool:
    source = moments.model.sources.get(claim.term) if isinstance(claim.term, t.Symbol) else None
    if source is None or source.law is None or source.law.name != claim.law.name or len(source.symbols) > 1:
        return False
    if source.parents != frozenset(claim.given):
        return False
    moments.ring.use(source.because)
    return all(
        are_equal(moments.scope, *pair) for pair in zip(source.law.parameters, claim.law.parameters, strict=True)
    )


def _is_normal(moments: Moments, claim: t.Distributed) -> bool:
    if claim.law.name != "normal" or not _is_gaussian(moments, claim.term, claim.given):
        return False
    own = t.Expectation(claim.term, claim.given), t.Variance(claim.term, claim.given)
    return all(are_equal(moments.scope, *pair) for pair in zip(own, claim.law.parameters, strict=True))


def _entries(moments: Moments, *terms: t.Term) -> list[Poly]:
    return [row[0] for term in terms for row in moments.column(term).cells]


def _symbols(moments: Moments, *terms: t.Term) -> frozenset[t.Symbol]:
    return frozenset[t.Symbol]().union(*map(moments.dependence.of_form, _entries(moments, *terms)))


def _is_gaussian(moments: Moments, term: t.Term, given: tuple[t.Term, ...]) -> bool:
    if are_jointly_gaussian(moments, term, *given):
        return True
    if not given or not all(map(whole_symbols, given)):
        return False
    known = moments.model.random_in(*given)
    is_affine = all(moments.dependence.is_affine(each, known) for each in _entries(moments, term))
    return is_affine and moments.are_jointly_gaussian(_symbols(moments, term) - known, known)


def are_jointly_gaussian(moments: Moments, *terms: t.Term) -> bool:
    is_affine = all(map(moments.dependence.is_affine, _entries(moments, *terms)))
    return is_affine and moments.are_jointly_gaussian(_symbols(moments, *terms))


def _is_quadratic(moments: Moments, claim: t.Distributed) -> bool:
    if not isinstance(facts := laws.facts(claim.law), laws.Gamma):
        return False
    value, shape, rate = map(moments.scope.scalar, (claim.term, facts.a, facts.b))
    require_bounds(moments.scope, claim.law)
    quadratics = Quadratics.of(moments, [value], claim.given)
    return quadratics is not None and quadratics.is_gamma(value, shape, rate)


def _is_ratio(moments: Moments, claim: t.Distributed) -> bool:
    """A normal over the root of an independent mean square is t, and one mean square over another is F."""
    scope, given, (top, bottom) = moments.scope, claim.given, _as_fraction(claim.term)

    def is_mean_square(term: t.Term, k: t.Term, mean: t.Term) -> bool:
        law = t.Law("gamma", (t.Div(k, t.TWO), t.Div(k, t.Mul((t.TWO, mean)))))
        return has_law(scope, t.Distributed(term, law, given))

    match claim.law:
        case t.Law("t", (k,)) if square := _square_of_root(scope, bottom):
            spread, bottom = t.Variance(top, given), square
            fits = has_law(scope, t.Distributed(top, t.Law("normal", (t.ZERO, spread)), given))
            fits = fits and is_mean_square(square, k, spread)
        case t.Law("F", (m, n)):
            mean = t.Expectation(top, given)
            fits = is_mean_square(top, m, mean) and is_mean_square(bottom, n, mean)
        case _:
            return False
    return fits and are_independent(scope, t.Independent((top, bottom), given))


def _square_of_root(scope: Scope, term: t.Term) -> t.Term | None:
    """The term's square, if the term is the root of that. What stands under a root is not asked for its sign."""
    match term:
        case t.Call("sqrt", square):
            return square
        case t.Div(top, bottom) if (above := _square_of_root(scope, top)) and (below := _square_of_root(scope, bottom)):
            return t.Div(above, below)
        case t.Mul(factors) if all(t.shape_of(each).is_scalar for each in factors):
            squares = [own for each in factors if (own := _square_of_root(scope, each))]
            return t.multiply(*squares) if len(squares) == len(factors) else None
    return t.Pow(term, t.TWO) if form.has_sign(scope.scalar(term), form.NONNEGATIVE) else None


def _as_fraction(term: t.Term) -> tuple[t.Term, t.Term]:
    """Only the outer quotients are opened: a denominator stays whole."""
    match term:
        case t.Div(top, bottom):
            return top, bottom
        case t.Mul(factors) if all(t.shape_of(each).is_scalar for each in factors):
            tops, bottoms = zip(*map(_as_fraction, factors), strict=True)
            return t.multiply(*tops), t.multiply(*bottoms)
    return term, t.ONE


def _is_image(moments: Moments, claim: t.Distributed) -> bool:
    """A smooth function of one variable, whose slope keeps its sign, carries the density along."""
    scope, law, (variable, *others) = moments.scope, claim.law, moments.model.random_in(claim.term)
    source = moments.model.sources[variable]
    if others or claim.given or source.parents or source.members or source.law is None or len(source.symbols) > 1:
        return False
    if variable.domain != t.SCALAR or not t.shape_of(claim.term).is_scalar or may_jump(claim.term, variable):
        return False
    if not all(isinstance(laws.facts(each), laws.Continuous) for each in (law, source.law)):
        return False
    if moments.model.random_in(law) or any(isinstance(part, t.Moment) for part in t.walk(claim.term)):
        return False
    doubts, slope = len(scope.context.unshown), t.Derivative(claim.term, variable)
    rise = form.cancelled(scope.scalar(slope))
    inside = all(form.has_sign(*margin(scope, each)) for each in laws.within_support(law, claim.term))
    if not inside or len(scope.context.unshown) > doubts or form.sign(rise) not in (POSITIVE, NEGATIVE):
        return False
    require_bounds(scope, law)
    moments.ring.use(source.because)
    carried = t.Mul((laws.facts(law).density(claim.term), slope if form.sign(rise) == POSITIVE else t.Neg(slope)))
    return are_equal(scope, laws.facts(source.law).density(variable), carried)


def _has_transform(moments: Moments, claim: t.Distributed) -> bool:
    """A law is fixed by E[exp(s x)], and that of a positive variable by E[x^s], for the s in any open interval."""
    scope, law = moments.scope, claim.law
    if law.name == "normal" or not t.shape_of(claim.term).is_scalar:
        return False
    value = scope.scalar(claim.term)
    require_bounds(scope, law)
    box = law.spec.support(*law.parameters)
    is_positive = not law.spec.is_discrete and box is not None and box[0] == t.ZERO and form.has_sign(value, POSITIVE)
    falling, small = parts.new_scalar(moments.ring, NEGATIVE)[1], _small(scope, law)
    kernels: list[Callable[[Poly], Poly]] = [lambda x: form.exp(falling * x), lambda x: form.exp(small * x)]
    for kernel in kernels + [lambda x: form.exp(small * form.log(x))] * is_positive:
        with suppress(NoClosedForm, form.Undefined):
            claimed = averages.mean(scope, law, lambda entry: kernel(entry([])))  # noqa: B023
            actual = moments.conditional(kernel(value), claim.given)
            if not any(isinstance(head.kind, Mean) for head in actual.heads()):
                return zero.vanishes(actual - claimed)
    return False


def _small(scope: Scope, law: t.Law) -> Poly:
    """A positive number below half of each positive parameter, and below its reciprocal."""
    _, small = parts.new_scalar(scope.ring, POSITIVE)
    for value in map(scope.scalar, (each for each in law.parameters if t.shape_of(each).is_scalar)):
        if not value.generic_indices() and form.has_sign(value, POSITIVE):
            for bound in (value - small * 2, value - small, form.reciprocal(value) - small):
                form.assume(bound, POSITIVE)
    return small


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
    if not are_jointly_gaussian(moments, *claim.parts, *claim.given):
        return _are_independent_quadratics(moments, claim)
    return all(
        zero.vanishes(moments.covariance(left, right, claim.given))
        for first, second in combinations(claim.parts, 2)
        for left in _entries(moments, first)
        for right in _entries(moments, second)
    )


def _are_independent_quadratics(moments: Moments, claim: t.Independent) -> bool:
    cores = [_entries(moments, _core(moments, part)) for part in claim.parts]
    quadratics = Quadratics.of(moments, [each for core in cores for each in core], claim.given)
    return quadratics is not None and all(
        quadratics.are_independent(left, right)
        for first, second in combinations(cores, 2)
        for left in first
        for right in second
    )


def _core(moments: Moments, term: t.Term) -> t.Term:
    """The innermost term of which this one is a fixed function."""
    if isinstance(term, t.Call | t.Pow | t.Div | t.Mul | t.Neg | t.Add):
        match [each for each in t.children(term) if moments.model.random_in(each)]:
            case [t.Term() as only]:
                return _core(moments, only)
    return term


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
