"""The geometric, exponential and binomial series, each with any polynomial in the index as a factor.

Any other series is an atom, in the one shift that makes its index plain.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import comb, factorial

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import NONZERO, POSITIVE, Atom, Index, Monomial, Poly
from ..form.derivatives import FUNCTION
from ..form.exponentials import EXP, RAISED
from ..form.sums import SUM
from ..translate import Position, Scope
from .antiderivatives import NoClosedForm
from .parts import collected, linearly, product
from .special import GAMMA, gamma


def entry(scope: Scope, term: t.Sum, row: Position, column: Position) -> Poly:
    """Of a sum that has no end."""
    inner, index = scope.over(term.index)
    if term.skip or index.sort.first is None or index.sort.first.generic_indices():
        raise t.Unsupported(f"`{t.latex(term)}`")
    body = inner.entry(term.body, row, column)
    with suppress(NoClosedForm, form.Undefined):
        return _from_first(body, index)
    parts = [_of_one_part(inner, inner.entry(each, row, column), index, term) for each in _written_parts(term.body)]
    opaque = [{head for head in each.heads() if _is_series(head)} for each in parts]
    opaque, known = list(filter(None, opaque)), scope.context.convergent
    scope.require_existence(term)
    if len(opaque) > 1:
        # The parts may diverge though the whole does not, as in a sum that telescopes.
        obstacle = f"`{t.latex(term)}`, whose parts may not converge"
        scope.context.defer(lambda: sum(not each <= known for each in opaque) <= 1, obstacle)
    elif opaque and not scope.is_partial and _has_no_vanishing_factor(scope.ring.add(parts), opaque[0]):
        known.update(opaque[0])
    return scope.ring.add(parts)


def _is_series(head: form.Head) -> bool:
    return any(sort.first is not None and sort.last is None for sort in head.bound)


def _has_no_vanishing_factor(value: Poly, series: set[form.Head]) -> bool:
    terms = collected(value, lambda atom: atom[0] in series)
    return all(form.has_sign(coefficient, NONZERO) for factors, coefficient in terms.items() if factors)


def _written_parts(term: t.Term) -> list[t.Term]:
    match term:
        case t.Add(parts):
            return [each for part in parts for each in _written_parts(part)]
        case t.Neg(inner):
            return [t.Neg(each) for each in _written_parts(inner)]
        case t.Mul((*first, last)):
            return [t.Mul((*first, each)) for each in _written_parts(last)]
    return [term]


def _of_one_part(scope: Scope, body: Poly, index: Index, written: t.Sum) -> Poly:
    with suppress(NoClosedForm, form.Undefined):
        return _from_first(body, index)
    varying = collected(body, lambda atom: index in atom[1])
    is_nested = any(map(_is_series, body.heads()))
    # Derivatives and integrals pass into a series of arbitrary functions only, which are taken to allow it.
    is_moved = not body.symbols().isdisjoint(scope.twins()) and all(h.kind is not FUNCTION for h in body.heads())
    if len(varying) != 1 or () in varying or is_nested or is_moved:
        raise t.Unsupported(f"`{t.latex(written)}`")
    ((factors, coefficient),) = varying.items()
    return coefficient * form.ranges.tail(product(scope.ring, factors), index)


def total(body: Poly, index: Index) -> Poly:
    """Term by term, with no shift. Only the terms that are known to converge are carried out."""

    def of_term(term: Poly) -> Poly:
        with suppress(NoClosedForm, form.Undefined):
            return _from_first(term, index)
        return form.total(term, [index])

    is_endless = index.sort.first is not None and index.sort.last is None
    return body.ring.add(map(of_term, body.summands())) if is_endless else form.total(body, [index])


def with_binomial_sums(poly: Poly) -> Poly:
    """The same value, with each sum of binomial terms carried out."""

    def change(atom: Atom) -> Poly | None:
        if atom[0].kind is not SUM or len(atom[0].bound) != 1:
            return None
        (index,), body = form.opened(atom)
        try:
            return _from_first(body, index)
        except (NoClosedForm, form.Undefined):
            return None

    return form.rewrite(poly, change, lambda atom: any(head.kind is GAMMA for head in atom[0].inside))


def _from_first(body: Poly, index: Index) -> Poly:
    ring, first, last = body.ring, index.sort.first, index.sort.last
    if first is None:
        raise NoClosedForm
    # The summand is taken beyond its range, where nothing that is known of the index holds.
    k = ring.fresh(ring.sort(ring.zero, last, None))
    start = first.constant
    if start is None or not 0 <= start <= budget().series_start:
        if last is not None:
            raise NoClosedForm
        body, start = form.substitute(body, {index: ring.value(k) + first}), 0
    else:
        body = form.substitute(body, {index: k})
    whole = linearly(body, lambda atom: k in atom[1], lambda factors: _from_zero(factors, k, last, body))
    return whole - ring.add(form.substitute(body, {k: ring.number(each)}) for each in range(int(start)))


def _from_zero(factors: Monomial, k: Index, last: Poly | None, body: Poly) -> Poly:
    ring, number = body.ring, body.ring.value(k)
    growth = product(ring, tuple(factor for factor in factors if factor[0][0].kind in (EXP, RAISED)))
    degree = dict(factors).get(number.atoms()[0], 0)
    rest = product(ring, tuple(f for f in factors if f[0][0].kind not in (EXP, RAISED) and f[0] != number.atom))
    z = form.substitute(growth, {k: number + 1}) * form.reciprocal(growth)
    if k in z.indices() or degree.denominator != 1 or not 0 <= degree <= budget().degree:
        raise NoClosedForm
    falling = _falling_sums(rest, number, z, last)
    powers = (falling(j) * z**j * _stirling(int(degree), j) for j in range(int(degree) + 1))
    return form.substitute(growth, {k: ring.zero}) * ring.add(powers)


def _falling_sums(rest: Poly, k: Poly, z: Poly, last: Poly | None) -> Callable[[int], Poly]:
    """The j-th derivative in z of the sum of `rest` z^k."""
    ring = z.ring
    if last is None and rest == ring.one and form.has_sign(1 - z, POSITIVE) and form.has_sign(1 + z, POSITIVE):
        return lambda j: form.power(1 - z, -j - 1) * factorial(j)
    if last is None and rest * gamma(k + 1) == ring.one:
        return lambda j: form.exp(z)
    if last is not None and rest * gamma(k + 1) * gamma(last - k + 1) == ring.one and form.has_sign(1 + z, NONZERO):
        whole = form.general_power(1 + z, last) * form.reciprocal(gamma(last + 1))
        return lambda j: whole * ring.multiply(last - step for step in range(j)) * form.power(1 + z, -j)
    raise NoClosedForm


def _stirling(n: int, j: int) -> int:
    """The coefficient of k (k - 1) ... (k - j + 1) in k^n."""
    total: int = sum((-1) ** (j - i) * comb(j, i) * i**n for i in range(j + 1))
    return total // factorial(j)
