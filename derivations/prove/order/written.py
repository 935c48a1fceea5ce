"""Signs that show in a term as it is written: squares, norms, variances, and forms in definite matrices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from derivations import terms as t

from .. import form
from ..form import ANY_SIGN, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Poly, signs
from ..form.definiteness import least_eigenvalue_sign
from ..results import unless_unsupported
from ..translate import Scope


def signed_terms(scope: Scope, term: t.Term, side: int = 1) -> Iterator[tuple[Poly, bool]]:
    """The summands that are not negative, but only as written, and whether each is positive."""
    if isinstance(term, t.Add):
        for part in term.terms:
            yield from signed_terms(scope, part, side)
    elif isinstance(term, t.Neg):
        yield from signed_terms(scope, term.argument, -side)
    elif signs.by_terms(value := scope.scalar(term) * side) & NEGATIVE:
        found = ANY_SIGN
        with unless_unsupported():  # a part of the term may be beyond the normal form, though the whole is not
            found = sign(scope, term if side > 0 else t.Neg(term))
        if not found & NEGATIVE:
            yield value, found == POSITIVE


def lower_bounds(scope: Scope, term: t.Term, side: int = 1) -> Iterator[t.Term]:
    """The term with one written log u replaced by 1 - 1/u or by u - 1, whichever makes `side` times it no greater.

    The normal form splits a logarithm over its factors, after which u may be beyond finding.
    """
    match term:
        case t.Call("log", inner):
            yield t.subtract(t.ONE, t.Div(t.ONE, inner)) if side > 0 else t.subtract(inner, t.ONE)
        case t.Neg(inner):
            yield from map(t.Neg, lower_bounds(scope, inner, -side))
        case t.Add(parts):
            for k, part in enumerate(parts):
                yield from (t.Add((*parts[:k], each, *parts[k + 1 :])) for each in lower_bounds(scope, part, side))
        case t.Sum(index, body, skip) if _has_logarithm(body):
            yield from (t.Sum(index, each, skip) for each in lower_bounds(scope.over(index)[0].partial(), body, side))
        case t.Mul(parts) if all(t.shape_of(each).is_scalar for each in parts):
            for k, part in enumerate(parts):
                weight = sign(scope, t.multiply(*parts[:k], *parts[k + 1 :])) if _has_logarithm(part) else ANY_SIGN
                if weight & NONZERO != NONZERO:
                    bounds = lower_bounds(scope, part, -side if weight & NEGATIVE else side)
                    yield from (t.Mul((*parts[:k], each, *parts[k + 1 :])) for each in bounds)


def _has_logarithm(term: t.Term) -> bool:
    return any(isinstance(part, t.Call) and part.function == "log" for part in t.walk(term))


def sign(scope: Scope, term: t.Term) -> int:
    found = _by_structure(scope, term)
    return found if found in (POSITIVE, NEGATIVE) else found & form.sign(scope.scalar(term)) or ANY_SIGN


def _by_structure(scope: Scope, term: t.Term) -> int:
    match term:
        case t.Add(parts):
            return reduce(signs.of_sum, (sign(scope, part) for part in parts))
        case t.Neg(inner):
            return signs.negated(sign(scope, inner))
        case t.Div(top, bottom):
            return signs.of_product(sign(scope, top), sign(scope, bottom) & NONZERO or ANY_SIGN)
        case t.Pow(base, t.Number(exponent)):
            return NONNEGATIVE if exponent % 2 == 0 or not sign(scope, base) & NEGATIVE else ANY_SIGN
        case t.Mul(factors) if all(t.shape_of(each).is_scalar for each in factors):
            single = [each for each in dict.fromkeys(factors) if factors.count(each) % 2]
            start = POSITIVE if len(single) == len(factors) else NONNEGATIVE
            return reduce(signs.of_product, (sign(scope, each) for each in single), start)
        case t.Sum(index, body):
            each = sign(scope.over(index)[0].partial(), body)
            return signs.of_sum(each, each) | NULL
        case t.Expectation(body):
            each = sign(scope.partial(), body)
            return signs.of_sum(each, each)
        case t.Norm() | t.Variance():
            return NONNEGATIVE
        case t.Trace(inner) | t.Det(inner):
            return definiteness(scope, inner)
        case t.Mul():
            return _congruence(scope, term)
    return ANY_SIGN


def definiteness(scope: Scope, term: t.Term) -> int:
    """POSITIVE or NONNEGATIVE if the matrix is symmetric and definite or semidefinite, and otherwise ANY_SIGN."""
    found = sign(scope, term) if t.shape_of(term).is_scalar else _definite_by_structure(scope, term)
    if found != POSITIVE and not t.shape_of(term).is_scalar:
        found &= least_eigenvalue_sign(scope.square(term).matrix)
    if found & NEGATIVE:
        return ANY_SIGN
    is_definite = found == POSITIVE or form.has_sign(scope.scalar(t.Det(term)), NONZERO)
    return POSITIVE if is_definite else NONNEGATIVE


def _definite_by_structure(scope: Scope, term: t.Term) -> int:
    match term:
        case t.Add(parts):
            return reduce(signs.of_sum, (definiteness(scope, part) for part in parts))
        case t.Div(top, bottom):
            return signs.of_product(definiteness(scope, top), sign(scope, bottom) & NONZERO or ANY_SIGN)
        case t.Transpose(inner):
            return definiteness(scope, inner)
        case t.Inverse(inner):
            return ANY_SIGN if definiteness(scope, inner) == ANY_SIGN else POSITIVE
        case t.Pow(inner, _):
            return POSITIVE if definiteness(scope, inner) == POSITIVE else ANY_SIGN
        case t.Kronecker(left, right) | t.Hadamard(left, right) if t.shape_of(left).is_square:
            return signs.of_product(definiteness(scope, left), definiteness(scope, right))
        case t.Sum(index, body):
            return definiteness(scope.over(index)[0].partial(), body) | NULL
        case t.Expectation(body):
            return definiteness(scope.partial(), body)
        case t.Variance():
            return NONNEGATIVE
        case t.Mul():
            return _congruence(scope, term)
    return ANY_SIGN


def _factors(term: t.Term) -> list[t.Term]:
    """A scalar in brackets stays whole."""
    if not isinstance(term, t.Mul):
        return [term]
    return [f for each in term.factors for f in ([each] if t.shape_of(each).is_scalar else _factors(each))]


def _congruence(scope: Scope, product: t.Mul) -> int:
    """Of c F^T M F, with scalars c, any F, and a semidefinite M or none."""
    factors = _factors(product)
    scalars = [each for each in factors if t.shape_of(each).is_scalar]
    chain = [each for each in factors if not t.shape_of(each).is_scalar]
    shapes = [t.shape_of(each) for each in chain]
    if any(left.columns != right.rows for left, right in pairwise(shapes)):
        return ANY_SIGN
    found = sign(scope, t.multiply(*scalars))
    while len(chain) > 1 and (chain[0] == t.Transpose(chain[-1]) or t.Transpose(chain[0]) == chain[-1]):
        found |= 0 if _is_one_to_one(scope, chain[-1]) else NULL
        chain = chain[1:-1]
    if len(chain) == len(factors) or (len(chain) > 1 and len(chain) == len(shapes)):
        return ANY_SIGN
    return signs.of_product(found, definiteness(scope, t.multiply(*chain)) if chain else POSITIVE)


def _is_one_to_one(scope: Scope, factor: t.Term) -> bool:
    gram = factor if t.shape_of(factor).is_square else t.Mul((t.Transpose(factor), factor))
    return form.has_sign(scope.scalar(t.Det(gram)), NONZERO)
