"""Expectations of normal forms: by linearity, then by independence, then by each declaration's law."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..analysis import parts
from ..form import Atom, Matrix, Monomial, Poly
from ..translate import Context, Position, Scope
from . import gaussian, thresholds
from .dependence import Dependence, Mean, Symbols, is_mean
from .model import Model, Source
from .sources import SourceMoments

Conditions = tuple[t.Term, ...]
NOTHING: Symbols = frozenset()


class _Entangled(Exception):
    """The moment has no closed form, and depends on symbols that are still to be averaged over."""


class Space:
    """The probability space of one context."""

    def __init__(self, context: Context) -> None:
        self.model = Model(context.givens)
        self.dependence = Dependence(self.model)
        self.mean = Mean(lambda body, conditions: Moments(context.scope()).conditional(body, conditions))

    @staticmethod
    def of(context: Context) -> Space:
        if Space not in context.state:
            context.state[Space] = Space(context)
        space: Space = context.state[Space]
        return space


def entry(scope: Scope, term: t.Moment, row: Position, column: Position) -> Poly:
    moments = Moments(scope, term)
    if isinstance(term, t.Expectation):
        return moments.conditional(scope.entry(term.body, row, column), term.given)
    assert not isinstance(term, t.Entropy)
    sides = (term.body, term.body) if isinstance(term, t.Variance) else (term.left, term.right)
    left, right = scope.entry(sides[0], row, scope.first), scope.entry(sides[1], column, scope.first)
    return moments.covariance(left, right, term.given)


class Moments:
    def __init__(self, scope: Scope, about: t.Node | None = None) -> None:
        """`about` holds all that will be translated in the scope and averaged."""
        self.scope, self.ring = scope, scope.ring
        self.space = space = Space.of(scope.context)
        self.model, self.dependence = space.model, space.dependence
        self._done: dict[tuple[Monomial, Symbols], Poly] = {}
        self._bound = dict(_binders(scope))
        if about is not None:
            self._require_plain_symbols(about)

    def _require_plain_symbols(self, about: t.Node) -> None:
        for symbol in t.free_symbols(about):
            if symbol in self.model.unexplained:
                raise t.Unsupported(f"a moment of {symbol.name}, which is random only as part of something else")
        random = self.model.random_in(about)
        if self._bound and random:
            laws = self.model.law_symbols(random)
            for symbol, is_varied in self._bound.items():
                if symbol in random or (symbol in laws and (not is_varied or symbol in self.model.random)):
                    raise t.Unsupported(f"a moment inside something that binds {symbol.name}")

    def covariance(self, left: Poly, right: Poly, conditions: Sequence[t.Term] = ()) -> Poly:
        first, second = (self._without_constant(each) for each in (left, right))
        means = self.conditional(first, conditions) * self.conditional(second, conditions)
        return self.conditional(first * second, conditions) - means

    def _without_constant(self, poly: Poly) -> Poly:
        return Poly(self.ring, {m: c for m, c in poly.terms.items() if any(self.dependence.of(a) for a, _ in m)})

    def conditional(self, poly: Poly, conditions: Sequence[t.Term]) -> Poly:
        terms = tuple(dict.fromkeys(part for each in conditions for part in _parts(each) if self.model.random_in(part)))
        known = self.model.random_in(*terms)
        if not terms:
            return self.expectation(poly)
        # The answer given all the symbols of the conditions will do, if the conditions themselves fix it.
        found, is_unknown = self.expectation(poly, known), self.unknown(terms)
        is_fixed = not any(map(is_unknown, found.atoms()))
        if is_fixed and not any(isinstance(head.kind, Mean) and head.data for head in found.heads()):
            return found
        if self._may_regress(poly, terms):
            return self._by_regression(poly, terms)
        return found if is_fixed else parts.linearly(poly, is_unknown, lambda factors: self._given_part(factors, terms))

    def expectation(self, poly: Poly, known: Symbols = NOTHING) -> Poly:
        """Conditional on whole symbols."""
        return parts.linearly(poly, self.dependence.beyond(known), lambda factors: self._product(factors, known))

    def _product(self, factors: Monomial, known: Symbols) -> Poly:
        if not factors:
            return self.ring.one
        if (factors, known) not in self._done:
            body = parts.product(self.ring, factors)
            needed = self.dependence.of_form(body) - known
            self.ring.spend(4 * len(factors))
            self.ring.use(self.model.sources[symbol].because[0] for symbol in self.model.ordered(needed))
            rules = (
                self._by_thresholds,
                self._by_tower,
                self._by_elimination,
                self._by_splitting,
                self._by_forgetting,
                self._by_cases,
                self._by_conditioning,
            )
            found = next((value for rule in rules if (value := rule(body, needed, known)) is not None), None)
            self._done[factors, known] = self._opaque(body, self._as_terms(known)) if found is None else found
        return self._done[factors, known]

    def is_independent(self, left: Symbols, right: Symbols, given: Symbols) -> bool:
        because = self.model.independence.holds(left, right, given)
        self.ring.use(because or ())
        return because is not None

    def _by_thresholds(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        factors = next(iter(body.terms))
        values = thresholds.arguments_of_signs(factors)
        if values is None or not all(self.dependence.is_affine(each, known) for each in values):
            return None
        is_gaussian = self.are_jointly_gaussian(needed, known)
        return thresholds.mean_of_signs(factors, lambda each: self.expectation(each, known)) if is_gaussian else None

    def _by_tower(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        """E[g E[f | C]] = E[g f], if C fixes g and what is known."""
        for atom, exponent in next(iter(body.terms)):
            if is_mean(atom) and exponent == 1:
                others, conditions = body * self.ring.monomial([(atom, -1)]), atom[0].data
                is_fixed = not any(map(self.unknown(conditions), others.atoms()))
                if is_fixed and all(symbol in conditions for symbol in known):
                    return self.expectation(others * form.argument(atom), known)
        return None

    def _by_elimination(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        """Averages over one declaration first, if nothing else here says more about it than its parents do."""
        for source in dict.fromkeys(self.model.sources[symbol] for symbol in reversed(self.model.ordered(needed))):
            own = needed.intersection(source.symbols)
            if self.is_independent(own, (needed | known) - own, source.parents):
                ((factors, others),) = parts.collected(body, self.dependence.on(own)).items()
                try:
                    inner = self._over_source(source, factors, own, known)
                except _Entangled:
                    continue
                return self.expectation(others * inner, known)
        return None

    def _over_source(self, source: Source, factors: Monomial, own: Symbols, known: Symbols) -> Poly:
        def opaque(body: Poly) -> Poly:
            fixed = (self.dependence.of_form(body) - own) | source.parents
            if not fixed <= known:
                raise _Entangled
            return self._opaque(body, self._as_terms(fixed))

        if (self.dependence.of_form(parts.product(self.ring, factors)) - own).intersection(source.symbols):
            raise _Entangled
        self.ring.use(source.because)
        return SourceMoments(self.scope, source, self.dependence, opaque).moment(factors)

    def _by_splitting(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        symbols = self.model.ordered(needed)
        for size in range(1, len(symbols) // 2 + 1 if len(symbols) <= budget().split_symbols else 0):
            for group in map(frozenset, combinations(symbols, size)):
                ((factors, others),) = parts.collected(body, self.dependence.on(group)).items()
                is_apart = self.dependence.of_form(parts.product(self.ring, factors)) - known == group
                if is_apart and self.is_independent(group, needed - group, known):
                    return self._product(factors, known) * self.expectation(others, known)
        return None

    def _by_conditioning(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        """E[f g] = E[E[f | C] E[g | C]], if f and g are independent given C."""
        for more in (fact.given for fact in self.model.independence.facts if fact.given - known):
            if more.isdisjoint(needed) and (split := self._by_splitting(body, needed, known | more)) is not None:
                return self.expectation(split, known)
        return None

    def _by_forgetting(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        """Drops a condition that makes no difference."""
        for symbol in self.model.ordered(known - self.dependence.of_form(body)):
            if self.is_independent(needed, frozenset([symbol]), known - {symbol}):
                return self.expectation(body, known - {symbol})
        return None

    def _by_cases(self, body: Poly, needed: Symbols, known: Symbols) -> Poly | None:
        """Any function of a variable that is 0 or 1 is an affine one."""
        for symbol in self.model.ordered(needed):
            if (law := self.model.sources[symbol].law) is None or law.name != "bernoulli":
                continue
            for atom, exponent in next(iter(body.terms)):
                members, is_entry = self.dependence.members(atom, symbol), self.dependence.is_entry(atom)
                if members and len(members) == 1 and not (is_entry and exponent == 1):
                    factor = self.ring.monomial([(atom, exponent)])
                    low, high = (self._at(factor, symbol, value) for value in (self.ring.zero, self.ring.one))
                    line = low + (high - low) * form.symbols.ENTRY.build(self.ring, symbol, members[0])
                    others = Poly(self.ring, {tuple(f for f in next(iter(body.terms)) if f[0] != atom): 1})
                    return self.expectation(others * line, known)
        return None

    def _at(self, poly: Poly, symbol: t.Symbol, value: Poly) -> Poly:
        return self.dependence.replaced(poly, symbol, lambda _: value)

    def _as_terms(self, symbols: Symbols) -> Conditions:
        return tuple(self.model.ordered(symbols))

    def _opaque(self, body: Poly, conditions: Conditions) -> Poly:
        if self._bound:
            # The atom would not show that it depends on these.
            random = self.dependence.of_form(body) | self.model.random_in(*conditions)
            hidden = [*self.model.law_symbols(random), *(s for term in conditions for s in t.free_symbols(term))]
            if clash := [symbol for symbol in hidden if symbol in self._bound]:
                raise t.Unsupported(f"how an unknown moment depends on {clash[0].name}")
        return parts.linearly(body, self._is_random, lambda factors: self._mean_of(factors, conditions))

    def _is_random(self, atom: Atom) -> bool:
        return bool(self.dependence.of(atom))

    def _mean_of(self, factors: Monomial, conditions: Conditions) -> Poly:
        body = parts.product(self.ring, factors)
        return self.ring.compound(self.space.mean, conditions, [body]) if factors else body

    def unknown(self, conditions: Conditions) -> parts.Test:
        """Tells the atoms that the conditions do not evidently fix."""
        whole = frozenset(term for term in conditions if isinstance(term, t.Symbol))
        members = {
            (term.symbol, tuple(map(self.scope.scalar, term.arguments)))
            for term in conditions
            if isinstance(term, t.Apply) and all(t.shape_of(each).is_scalar for each in term.arguments)
        }

        def is_unknown(atom: Atom) -> bool:
            if is_mean(atom) and set(atom[0].data) <= set(conditions):
                return False
            for symbol in self.dependence.of(atom) - whole:
                found = self.dependence.members(atom, symbol)
                if found is None or any((symbol, member) not in members for member in found):
                    return True
            return False

        return is_unknown

    def _given_part(self, factors: Monomial, conditions: Conditions) -> Poly:
        body = parts.product(self.ring, factors)
        found = self.expectation(body, self.model.random_in(*conditions))
        return self._opaque(body, conditions) if any(map(self.unknown(conditions), found.atoms())) else found

    def _may_regress(self, poly: Poly, conditions: Conditions) -> bool:
        if not self.are_jointly_gaussian(self.dependence.of_form(poly) | self.model.random_in(*conditions)):
            return False
        return all(self.dependence.is_affine(row[0]) for each in conditions for row in self.column(each).cells)

    def _by_regression(self, poly: Poly, conditions: Conditions) -> Poly:
        observed = gaussian.Observed(self.expectation)
        for term in conditions:
            observed.observe(self.column(term))

        def rule(factors: Monomial) -> Poly:
            found = gaussian.moment(
                self.ring, factors, self.dependence, self.unknown(conditions), observed.mean, observed.covariance
            )
            return self._opaque(parts.product(self.ring, factors), conditions) if found is None else found

        return parts.linearly(poly, self.unknown(conditions), rule)

    def column(self, term: t.Term) -> Matrix:
        """All the entries of a term, or of a whole family, as one column."""
        if isinstance(term, t.Symbol) and term.parameters:
            size = term.domain if isinstance(term.domain, t.Shape) else t.SCALAR
            axes = [t.Range(t.ONE, length) for length in (size.rows, size.columns) if length != t.ONE]
            part = tuple(self.ring.fresh(self.scope.sort(domain)) for domain in (*term.parameters, *axes))
            return Matrix([part], [()], [[self.scope.lookup(term, [*map(self.ring.value, part)])]])
        return self.scope.matrix(term if t.shape_of(term).is_column else t.Vec(term))

    def are_jointly_gaussian(self, symbols: Symbols, known: Symbols = NOTHING) -> bool:
        """Each is Gaussian given the earlier ones, with a mean that is affine in them and a fixed covariance."""
        sources = list(dict.fromkeys(self.model.sources[symbol] for symbol in reversed(self.model.ordered(symbols))))
        for source in sources:
            own = symbols.intersection(source.symbols)
            if self._is_linear_gaussian(source, known) and not any(other.parents & own for other in sources):
                if self.is_independent(own, (symbols - own) | known, source.parents):
                    self.ring.use(source.because)
                    return self.are_jointly_gaussian(((symbols - own) | source.parents) - known, known)
        return not sources

    def _is_linear_gaussian(self, source: Source, known: Symbols) -> bool:
        if not source.is_gaussian or source.mean is None or source.covariance is None:
            return False
        if (source.members and not source.is_independent) or self.model.random_in(source.covariance) - known:
            return False
        return all(self.dependence.is_affine(row[0], known) for row in self.column(source.mean).cells)


def _parts(term: t.Term) -> Iterator[t.Term]:
    if isinstance(term, t.Block):
        yield from (part for row in term.rows for cell in row for part in _parts(cell))
    else:
        yield term


def _binders(scope: Scope | None) -> Iterator[tuple[t.Symbol, bool]]:
    """Each bound symbol, innermost last, and whether it is the declared one at another value rather than a new one."""
    if scope is not None:
        yield from _binders(scope.parent)
        if scope.symbol is not None:
            is_new = isinstance(scope.value, Poly) or (
                scope.twin is not None and scope.twin not in scope.context.stand_ins
            )
            yield scope.symbol, not is_new
