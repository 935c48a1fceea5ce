"""Bayes' rule among named laws: the posterior is proportional to the prior times the likelihood."""

from derivations import terms as t
from derivations.terms.probability.jumps import may_jump

from ..analysis.subproofs import are_equal
from . import laws
from .model import Source, whole_symbols
from .moments import Moments


def is_posterior(moments: Moments, claim: t.Distributed) -> bool:
    model, unknown = moments.model, claim.term
    if not isinstance(unknown, t.Symbol) or unknown not in model.sources or not all(map(whole_symbols, claim.given)):
        return False
    if unknown in model.random_in(*claim.given):
        return False
    symbols = model.random_in(*claim.given) | {unknown}
    sources = list(dict.fromkeys(model.sources[each] for each in model.ordered(symbols)))
    prior, likelihoods = model.sources[unknown], [each for each in sources if unknown in each.parents]
    if not likelihoods or not _has_same_support(prior, claim.law) or unknown in t.free_symbols(claim.law):
        return False
    if not _is_network(moments, sources, symbols) or not all(_is_regular(each, unknown) for each in likelihoods):
        return False
    logarithms = [_log_density(each) for each in (prior, *likelihoods)]
    gap = t.subtract(t.add(*logarithms), t.Call("log", laws.facts(claim.law).density(unknown)))
    size = t.shape_of(unknown)
    moments.ring.use(given for each in (prior, *likelihoods) for given in each.because)
    level = t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns)
    return are_equal(moments.scope, t.Derivative(gap, unknown), level)


def _has_same_support(prior: Source, law: t.Law) -> bool:
    """One connected set, on which a function with no slope is constant."""
    if prior.law is None or len(prior.symbols) > 1 or law.spec.is_discrete or prior.law.spec.is_discrete:
        return False
    own, wanted = (each.spec.support(*each.parameters) for each in (prior.law, law))
    return own == wanted if own is not None else prior.law.name == law.name


def _is_network(moments: Moments, sources: list[Source], symbols: frozenset[t.Symbol]) -> bool:
    """Whether the joint density of the symbols is the product of the declared ones."""
    for last in sources:
        own, rest = symbols.intersection(last.symbols), [each for each in sources if each is not last]
        if last.parents <= symbols and not any(each.parents & own for each in rest):
            if moments.is_independent(own, symbols - own, last.parents):
                return _is_network(moments, rest, symbols - own)
    return not sources


def _is_regular(source: Source, unknown: t.Symbol) -> bool:
    if source.law is None or len(source.symbols) > 1 or (source.members and not source.is_independent):
        return False
    box = source.law.spec.support(*source.law.parameters)
    if any(unknown in t.free_symbols(end) for end in box or ()):
        return False
    return not may_jump(source.law, unknown)  # else it can have no slope anywhere and yet not be constant


def _log_density(source: Source) -> t.Term:
    assert source.law is not None
    point = t.Apply(source.symbols[0], source.members) if source.members else source.symbols[0]
    total: t.Term = t.Call("log", laws.facts(source.law).density(point))
    for index in source.members:
        total = t.Sum(index, total)
    return total
