"""The geometric, exponential and binomial series, each with any polynomial in the index as a factor."""

from __future__ import annotations

from collections.abc import Callable
from math import comb, factorial

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import NONZERO, POSITIVE, Atom, Index, Monomial, Poly
from ..form.exponentials import EXP, RAISED
from ..form.sums import SUM
from ..translate import Position, Scope
from .antiderivatives import NoClosedForm
from .parts import linearly, product
from .special import GAMMA, gamma


def entry(scope: Scope, term: t.Sum, row: Position, column: Position) -> Poly:
    """Of a sum that has no end."""
    inner, index = scope.over(term.index)
    body = inner.entry(term.body, row, column)
    try:
        if term.skip:
            raise NoClosedForm
        return _from_first(body, index)
    except (NoClosedForm, form.Undefined):
        raise t.Unsupported(f"`{t.latex(term)}`") from None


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
