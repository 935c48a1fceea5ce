"""The moment of a product of factors, over the symbols of one declaration. All other symbols are held fixed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from derivations import terms as t

from .. import form
from ..analysis import parts
from ..analysis.antiderivatives import NoClosedForm
from ..analysis.goals import margin
from ..analysis.wick import Powers, family_moment
from ..form import Atom, Monomial, Poly, Rational
from ..form.exponentials import EXP, RAISED, formal_log, raised
from ..form.symbols import ENTRY
from ..translate import Position, Scope
from ..translate.positions import Within
from . import averages, gaussian, laws
from .dependence import Dependence, Member
from .model import Source

Factor = tuple[Atom, Rational]


class SourceMoments:
    def __init__(self, scope: Scope, source: Source, dependence: Dependence, opaque: Callable[[Poly], Poly]) -> None:
        """`opaque` gives the expectation of a product that has no closed form."""
        self.scope, self.ring, self.source = scope, scope.ring, source
        self.dependence, self.opaque = dependence, opaque
        self.varies = dependence.on(source.symbols)
        self.symbol = source.symbols[0]
        self._scopes: dict[Member, Scope] = {}

    def moment(self, factors: Monomial) -> Poly:
        source = self.source
        homes = [self._member(atom) for atom, _ in factors]
        is_one_member = None not in homes and len(set(homes)) == 1
        if source.is_gaussian and (is_one_member or source.is_independent or not self.symbol.parameters):
            found = gaussian.moment(self.ring, factors, self.dependence, self.varies, self._mean, self._covariance)
            if found is not None:
                return found
        if is_one_member and homes[0] is not None:
            return self._of_member(factors, homes[0])
        if source.is_independent and None not in homes:
            return self._by_cumulants(factors)
        if source.is_independent and (found := self._of_exponential(factors)) is not None:
            return found
        return self.opaque(parts.product(self.ring, factors))

    def _member(self, atom: Atom) -> Member | None:
        """The one member on which the atom depends. A symbol that is no family is its own only member."""
        found = [self.dependence.members(atom, symbol) for symbol in self.source.symbols]
        members = {member for each in found for member in each or ()}
        return members.pop() if None not in found and len(members) == 1 else None

    def _at(self, member: Member) -> Scope:
        """Where the parameters of that member's law are translated."""
        if member not in self._scopes:
            scope = self.scope
            for index, value in zip(self.source.members, member, strict=False):
                scope = scope.bind(index, value)
            self._scopes[member] = scope
            for bound in laws.facts(self.source.law).bounds() if self.source.law else ():
                # The variable of a derivative has lost its facts, yet the law must exist.
                if isinstance(bound, t.Relation) and bound.sign != "=" and not form.has_sign(*margin(scope, bound)):
                    scope.learn(*margin(scope, bound))
        return self._scopes[member]

    def _place(self, atom: Atom) -> tuple[Member, Position, Position]:
        """The member of an entry, and its row and column among the symbols of the declaration."""
        symbol, places = atom[0].data, form.arguments(atom)
        count = len(symbol.parameters)
        rest = (index if (index := self.ring.as_index(each)) is not None else each for each in places[count:])
        row, column = (self.scope.first if size == t.ONE else next(rest) for size in _sizes(symbol))
        if len(self.source.symbols) > 1:
            sizes = tuple(_sizes(each)[0] for each in self.source.symbols)
            return (), Within(sizes, self.source.symbols.index(symbol), row), column
        return tuple(places[:count]), row, column

    def _mean(self, atom: Atom) -> Poly:
        if self.source.mean is None:
            return self._opaque_member(self.ring.of(atom), self._place(atom)[0])
        member, row, column = self._place(atom)
        return self._at(member).entry(self.source.mean, row, column)

    def _covariance(self, left: Atom, right: Atom) -> Poly:
        assert self.source.covariance is not None
        (member, row, _), (other, column, _) = self._place(left), self._place(right)
        same = self.ring.multiply(map(form.delta, member, other))
        return same and same * self._at(member).entry(self.source.covariance, row, column)

    def _of_member(self, factors: Monomial, member: Member) -> Poly:
        source, body = self.source, parts.product(self.ring, factors)
        if all(self.dependence.is_entry(atom) and power in (1, 2) for atom, power in factors):
            match [atom for atom, power in factors for _ in range(int(power))]:
                case [only] if source.mean is not None:
                    return self._mean(only)
                case [left, right] if source.covariance is not None:
                    return self._covariance(left, right) + self._mean(left) * self._mean(right)
        if source.law is not None and len(source.symbols) == 1:
            try:
                return averages.mean(self._at(member), source.law, partial(self._with_entries, body, len(member)))
            except (NoClosedForm, form.Undefined):
                pass
        return self._opaque_member(body, member)

    def _with_entries(self, body: Poly, skipped: int, entry: Callable[[list[Poly]], Poly]) -> Poly:
        return self.dependence.replaced(body, self.symbol, lambda at: entry(at[skipped:]))

    def _opaque_member(self, body: Poly, member: Member) -> Poly:
        if self.source.is_identical and member:
            firsts = [self.scope.sort(domain).first for domain in self.symbol.parameters]
            if None not in firsts:
                body = self._moved(body, tuple(first for first in firsts if first is not None))
        return self.opaque(body)

    def _moved(self, body: Poly, member: Member) -> Poly:
        def entry(places: list[Poly]) -> Poly:
            return ENTRY.build(self.ring, self.symbol, [*member, *places[len(member) :]])

        return self.dependence.replaced(body, self.symbol, entry)

    def _by_cumulants(self, factors: Monomial) -> Poly:
        powers = tuple(((atom, 1), int(e)) if parts.is_natural(e) else ((atom, e), 1) for atom, e in factors)
        homes = {factor: self._member(factor[0]) or () for factor, _ in powers}

        def same(left: Factor, right: Factor) -> Poly:
            return self.ring.multiply(map(form.delta, homes[left], homes[right]))

        def together(home: Factor, block: Powers[Factor]) -> Poly:
            body = self.ring.multiply(self.ring.monomial([factor]) ** count for factor, count in block)
            return self._linearly(self._moved(body, homes[home]))

        return family_moment(self.ring, powers, same, together)

    def _linearly(self, body: Poly) -> Poly:
        return parts.linearly(body, self.varies, lambda each: self.moment(each) if each else self.ring.one)

    def _of_exponential(self, factors: Monomial) -> Poly | None:
        """Of a product over all the members, which is the exponential of a sum."""
        if any(atom[0].kind not in (EXP, RAISED) for atom, _ in factors) or len(self.symbol.parameters) != 1:
            return None
        exponent = self.ring.add(form.argument(atom) * power for atom, power in factors)
        index = self.ring.fresh(self.scope.sort(self.symbol.parameters[0]))
        each = []
        for outside, bound, coefficient, inner in parts.summands(exponent, self.varies):
            homes = {self._member(atom) for atom, _ in inner}
            if len(homes) != 1 or (home := homes.pop()) is None:
                return None
            own = self.ring.as_index(home[0])
            if own is None or own not in bound or own.sort is not index.sort:
                return None
            summand = form.total(coefficient * parts.product(self.ring, inner), [i for i in bound if i != own])
            each.append(outside * form.substitute(summand, {own: index}))
        one = self._linearly(raised(self.ring.add(each)))
        return raised(form.total(formal_log(one), [index]))


def _sizes(symbol: t.Symbol) -> tuple[t.Term, t.Term]:
    size = symbol.domain if isinstance(symbol.domain, t.Shape) else t.SCALAR
    return size.rows, size.columns
