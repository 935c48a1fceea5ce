"""One joint law of all the random symbols: one of the many that the givens may allow.

It is a network of sources, each with its law given its parents. A `Link` makes two normal sources correlated, and a
tilt makes any roots dependent: it multiplies the joint by 1 + g(x) g(y) ..., where each g has mean 0 and |g| < 1.
Neither changes the law of any one source, and a tilt leaves every proper subset of its sources independent.
Two tilts of finite pairs may share one source, through which the other two then depend on each other.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ONE, Scalar, Undefined
from ..arithmetic.scalars import divide, reciprocal
from ..probability import laws
from ..probability.families import CLASSES, Finite, Infinite, Law, Outcomes
from .tables import Key

if TYPE_CHECKING:
    from .scope import Scope


@dataclass(frozen=True)
class Recipe:
    """How to make a finite law with any mean and covariance.

    With no covariance to meet, the law takes the `points`. Otherwise it leaves its mean along one axis of the
    covariance at a time: `steps` says how far one way, and mean and variance then fix the step the other way.
    """

    points: list[m.Value]
    weights: list[Scalar]
    steps: list[Scalar]
    rest: Scalar  # the weight of staying at the mean
    normal: bool = False  # take the normal law instead

    def outcomes(self, mean: m.Value | None, covariance: m.Value | None) -> Outcomes:
        if covariance is None:
            total = sum(self.weights[: len(self.points)])
            found = [(point, weight / total) for point, weight in zip(self.points, self.weights, strict=False)]
            if mean is None:
                return found
            for point, weight in found:
                mean = m.subtract(mean, m.multiply(weight, point))
            return [(m.add(point, mean), weight) for point, weight in found]
        centre = self.points[0] if mean is None else mean
        if not m.is_symmetric(covariance) or (axes := m.squares(covariance)) is None:
            raise Undefined("a covariance is not positive semidefinite")
        if not axes:
            return [(centre, ONE)]
        total = sum(self.weights[: len(axes)]) + self.rest
        found = [(centre, self.rest / total)] if self.rest else []
        for (variance, axis), weight, step in zip(axes, self.weights, self.steps, strict=False):
            share = weight / total
            back = variance * (1 / (share * step))
            chance = divide(back, back + step)
            for move, mass in ((step, chance), (-back, ONE - chance)):
                found.append((m.add(centre, m.multiply(move, m.column(axis))), mass * share))
        return found


@dataclass(frozen=True)
class Link:
    """The covariance of a source x with its partner y is a multiple of Var(x) own other' Var(y)."""

    partner: Source
    own: m.Value
    other: m.Value


@dataclass(eq=False)
class Source:
    """One draw: of a symbol, of a block of symbols, or of one member of a family."""

    statement: t.Random
    indices: dict[t.Symbol, Scalar]
    recipe: Recipe | None
    parents: list[Source] = field(default_factory=list)
    link: Link | None = None

    @property
    def key(self) -> Key:
        return tuple(int(each) for each in self.indices.values())

    @property
    def name(self) -> t.LawName | None:
        """Of its law, unless that is a finite law made by the recipe."""
        if self.recipe is None:
            assert self.statement.law is not None
            return self.statement.law.name
        return "normal" if self.recipe.normal else None

    @property
    def is_finite(self) -> bool:
        return self.name is None or issubclass(CLASSES[self.name], Finite)

    def _moments(self, scope: Scope) -> list[m.Value | None]:
        own = scope.bind(self.indices)
        return [None if each is None else own.value(each) for each in (self.statement.mean, self.statement.covariance)]

    def own_parameters(self, scope: Scope) -> list[m.Value]:
        """Of its named law, before any link."""
        if self.statement.law is not None:
            own = scope.bind(self.indices)
            laws.require_bounds(own, self.statement.law)
            return list(map(own.value, self.statement.law.parameters))
        assert self.recipe is not None
        (mean, covariance), point = self._moments(scope), self.recipe.points[0]
        if covariance is not None and not m.is_definite(covariance, strictly=False):
            raise Undefined("a covariance is not positive semidefinite")
        return [point if mean is None else mean, m.identity(m.size_of(point)[0]) if covariance is None else covariance]

    def _regression(self, scope: Scope) -> m.Value:
        """How the mean moves with the partner: so little that what is left of the covariance keeps its rank."""
        link = self.link
        assert link is not None
        reach, probe = m.multiply(self.own_parameters(scope)[1], link.own), m.transpose(link.other)
        other_variance = m.product(probe, link.partner.own_parameters(scope)[1], link.other)
        return m.product(reciprocal(ONE + m.multiply(m.transpose(link.own), reach) * other_variance), reach, probe)

    def linked_covariance(self, scope: Scope) -> m.Value:
        assert self.link is not None
        return m.multiply(self._regression(scope), self.link.partner.own_parameters(scope)[1])

    def parameters(self, scope: Scope) -> list[m.Value]:
        if self.link is None:
            return self.own_parameters(scope)
        (mean, covariance), partner, slope = self.own_parameters(scope), self.link.partner, self._regression(scope)
        signal = m.subtract(partner.current(scope), partner.own_parameters(scope)[0])
        explained = m.multiply(self.linked_covariance(scope), m.transpose(slope))
        return [m.add(mean, m.multiply(slope, signal)), m.subtract(covariance, explained)]

    def law(self, scope: Scope) -> Law:
        assert self.name is not None
        return CLASSES[self.name](*self.parameters(scope))

    def infinite_law(self, scope: Scope) -> Infinite:
        law = self.law(scope)
        assert isinstance(law, Infinite)
        return law

    def outcomes(self, scope: Scope) -> Outcomes:
        if self.recipe is not None:
            return self.recipe.outcomes(*self._moments(scope))
        law = self.law(scope)
        assert isinstance(law, Finite)
        return law.outcomes()

    @property
    def bump(self) -> str | None:
        """In words, the function of it by which a tilt weighs. None if it cannot be tilted."""
        return "the indicator of its first value" if self.is_finite else CLASSES[self.name or ""].BUMP

    def current(self, scope: Scope) -> m.Value:
        return scope.bind(self.indices).value(self.statement.variable)

    def assign(self, scope: Scope, value: m.Value) -> Scope:
        entries, changes = m.entries_of(value), dict[t.Symbol, Any]()
        for symbol in random_symbols(self.statement):
            rows, columns = scope.size(symbol.domain) if isinstance(symbol.domain, t.Shape) else (1, 1)
            own, entries = m.matrix(rows, columns, entries[: rows * columns]), entries[rows * columns :]
            changes[symbol] = scope.value(symbol).changed(self.key, own) if symbol.parameters else own
        return scope.bind(changes)


@lru_cache(maxsize=1024)
def random_symbols(statement: t.Random) -> tuple[t.Symbol, ...]:
    """The symbols that it makes random; none if it is about some other term."""
    parts = [part for row in statement.variable.rows for part in row] if isinstance(statement.variable, t.Block) else []
    found = []
    for part in parts or [statement.variable]:
        match part:
            case t.Symbol(parameters=()):
                found.append(part)
            case t.Apply(symbol, arguments) if len({each for each in arguments if isinstance(each, t.Symbol)}) == len(
                arguments
            ) and not any(isinstance(each, t.Shape) for each in symbol.parameters):
                found.append(symbol)
            case _:
                return ()
    return tuple(found)


@dataclass
class Joint:
    symbols: frozenset[t.Symbol] = frozenset()
    parameters: frozenset[t.Symbol] = frozenset()  # the symbols that are not random, on which the laws depend
    sources: list[Source] = field(default_factory=list)  # parents first
    members: dict[t.Symbol, dict[Key, Source]] = field(default_factory=dict)
    tilts: list[tuple[Source, ...]] = field(default_factory=list)

    def sources_in(self, scope: Scope, trees: Iterable[t.Node]) -> list[Source]:
        """Those on whose outcomes the terms depend directly."""
        found: dict[Source, None] = {}
        trees = list(trees)
        trees += scope.random_behind(trees)
        for symbol, arguments in (each for tree in trees for each in _mentions(tree, self.symbols)):
            members = self.members[symbol]
            if arguments is None or not all(
                each in scope.values for part in arguments for each in t.free_symbols(part)
            ):
                found |= dict.fromkeys(members.values())
            elif (key := tuple(map(scope.whole, arguments))) in members:
                found[members[key]] = None
        return list(found)

    def with_ancestors(self, sources: Iterable[Source], stop: Iterable[Source] = ()) -> list[Source]:
        """Parents first. The walk goes neither into `stop` nor beyond it."""
        wanted, stop = set(sources), set(stop)
        for source in reversed(self.sources):
            if source in wanted and source not in stop:
                wanted.update(source.parents)
        return [source for source in self.sources if source in wanted and source not in stop]

    def with_centres(self, sources: list[Source]) -> list[Source]:
        """With each source that two of these are tilted against, since it cannot be summed out on its own."""
        pairs = (tilt for tilt in self.tilts if len(tilt) == 2)
        reached = [
            one for pair in pairs for one, other in (pair, pair[::-1]) if other in sources and one not in sources
        ]
        centres = {each for each in reached if reached.count(each) > 1}
        return self.with_ancestors([*sources, *centres]) if centres else sources

    def everywhere(self, scope: Scope, trees: Iterable[t.Node]) -> Iterator[Scope]:
        """One scope for each finite outcome that matters to the terms, with forms for the other sources."""

        def onwards(scope: Scope, sources: list[Source]) -> Iterator[Scope]:
            if not sources:
                yield scope
                return
            if (source := sources[0]).is_finite:
                values = [value for value, _ in source.outcomes(scope)]
            else:
                values = [source.infinite_law(scope).variable().value]
            for value in values:
                yield from onwards(source.assign(scope, value), sources[1:])

        return onwards(scope, self.with_ancestors(self.sources_in(scope, trees)))


@lru_cache(maxsize=4096)
def _mentions(tree: t.Node, random: frozenset[t.Symbol]) -> tuple[tuple[t.Symbol, tuple[t.Term, ...] | None], ...]:
    """The random symbols outside moments, with their indices, or None for all members."""
    if random.isdisjoint(t.free_symbols(tree)):
        return ()
    if isinstance(tree, t.Symbol):
        return ((tree, None),)
    if isinstance(tree, t.Apply) and tree.symbol in random:
        inner = [each for argument in tree.arguments for each in _mentions(argument, random)]
        return ((tree.symbol, None if inner else tree.arguments), *inner)
    bound = set(t.bound_symbols(tree))
    below = (
        each
        for child in (tree.given if isinstance(tree, t.Moment) else t.children(tree))
        for each in _mentions(child, random)
    )
    return tuple(
        dict.fromkeys(
            (symbol, arguments if arguments and all(bound.isdisjoint(t.free_symbols(a)) for a in arguments) else None)
            for symbol, arguments in below
        )
    )
