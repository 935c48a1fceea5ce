"""A scope gives values to symbols, and through them to terms."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import spend
from ..arithmetic.scalars import whole
from .indices import is_endless as is_endless
from .joint import Joint
from .rules import RULES

Named = t.Symbol | t.FiniteSet
Follows = Mapping[t.Symbol, frozenset[t.Symbol]]  # for each family that a recurrence gives, all that it depends on


class Scope:
    """Immutable. A symbol has a scalar, a matrix or a `Table`, and a finite set has its size.

    A term is evaluated in the outermost scope that agrees on all that it depends on, and is remembered there: so a
    mean inside a sum is computed once. Terms must be unfolded.
    """

    __slots__ = ("_changed", "_members", "_parent", "constrained", "follows", "horizon", "joint", "known", "values")

    def __init__(
        self, values: dict[Named, Any], joint: Joint, horizon: int, constrained: frozenset[t.Symbol], follows: Follows
    ) -> None:
        self.values: dict[Named, Any] = values
        self.joint = joint
        self.horizon = horizon  # how far an endless range is followed
        self.constrained = constrained  # the symbols of which the givens say more than their domain
        self.follows = follows
        self._parent: Scope | None = None
        self._changed: frozenset[Named] = frozenset()
        self.known: dict[Hashable, m.Value] = {}
        self._members: dict[tuple[t.Symbol, int, int], Scope] = {}

    def bind(self, values: Mapping[Any, Any]) -> "Scope":
        if not values:
            return self
        inner = Scope({**self.values, **values}, self.joint, self.horizon, self.constrained, self.follows)
        inner._parent, inner._changed = self, frozenset(values)
        return inner

    def at(self, index: t.Symbol, point: int) -> "Scope":
        """The same scope each time, so that sums over one index share what their terms share."""
        key = index, point, len(self.values)  # while an instance is being drawn, it still gains symbols
        if (found := self._members.get(key)) is None:
            found = self._members[key] = self.bind({index: fmpq(point)})
        return found

    def value(self, term: t.Term) -> m.Value:
        if type(term) is t.Symbol:
            if (found := self.values.get(term)) is None:
                raise t.Unsupported(f"`{term.name}` has no value here")
            return found
        if type(term) is t.Number:
            return _exact(term)
        if (found := self.known.get(term)) is not None:
            return found
        scope = self if self._parent is None else self.outermost(self.needs(term))
        if (found := scope.known.get(term)) is None:
            if (rule := RULES.get(type(term))) is None:
                raise t.Unsupported(f"the evaluator has no rule for {type(term).__name__}")
            spend(4)
            found = scope.known[term] = m.counted(rule(scope, term))
        return found

    def needs(self, tree: t.Node) -> frozenset[t.Symbol]:
        """The symbols on whose values this depends."""
        own = dependencies(tree, self.joint.symbols, self.joint.parameters)
        return with_followed(own, self.follows) if self.follows else own

    def outermost(self, needs: frozenset[t.Symbol]) -> "Scope":
        """That agrees with this one on these symbols."""
        scope = self
        while scope._parent is not None and needs.isdisjoint(scope._changed):
            scope = scope._parent
        return scope

    def random_behind(self, trees: Iterable[t.Node]) -> list[t.Symbol]:
        """The random symbols on which these depend by way of recurrences."""
        families = [each for tree in trees for each in t.free_symbols(tree) if each in self.follows]
        return [each for each in self.joint.members if any(each in self.follows[family] for family in families)]

    def contains(self, domain: t.Domain, point: int) -> bool:
        if not isinstance(domain, t.Range):
            return point in self.points(domain)
        is_after_first = domain.first == t.Neg(t.INFINITY) or point >= self.whole(domain.first)
        return is_after_first and (domain.last == t.INFINITY or point <= self.whole(domain.last))

    def whole(self, term: t.Term) -> int:
        return whole(self.value(term))

    def size(self, shape: t.Shape) -> tuple[int, int]:
        return (1, 1) if shape is t.SCALAR else (self.whole(shape.rows), self.whole(shape.columns))

    def points(self, domain: t.Domain, truncate: bool = False, overhang: int = 0) -> range:
        if isinstance(domain, t.FiniteSet):
            return range(1, self.values[domain] + 1)
        if isinstance(domain, t.Shape) or (is_endless(domain) and not truncate):
            raise t.Unsupported(f"`{t.latex(domain)}` has too many values to try them all")
        first = self.whole(domain.first) if domain.first != t.Neg(t.INFINITY) else -self.horizon
        last = max(first, 0) + self.horizon + overhang if domain.last == t.INFINITY else self.whole(domain.last)
        spend(max(last - first, 0))
        return range(first, last + 1)

    def each(self, indices: Sequence[t.Symbol], truncate: bool = False, overhang: int = 0) -> Iterator["Scope"]:
        """One scope for each value of the indices."""
        if not indices:
            yield self
            return
        for point in self.points(indices[0].domain, truncate, overhang):
            yield from self.bind({indices[0]: fmpq(point)}).each(indices[1:], truncate, overhang)


@lru_cache(maxsize=1024)
def _exact(number: t.Number) -> fmpq:
    return fmpq(number.value.numerator, number.value.denominator)


def with_followed(symbols: frozenset[t.Symbol], follows: Follows) -> frozenset[t.Symbol]:
    return symbols.union(*(behind for family, behind in follows.items() if family in symbols))


@lru_cache(maxsize=16384)
def dependencies(tree: t.Node, random: frozenset[t.Symbol], parameters: frozenset[t.Symbol]) -> frozenset[t.Symbol]:
    """A moment depends on the parameters of the laws, and on no random symbol but those that it is conditional on."""
    free = frozenset(t.free_symbols(tree))
    if not random or isinstance(tree, t.Symbol):
        return free
    if isinstance(tree, t.Moment | t.Distributed | t.Independent):
        conditions = (*tree.given, tree.law) if isinstance(tree, t.Distributed) else tree.given
        return (free - random).union(parameters, *(dependencies(each, random, parameters) for each in conditions))
    below = frozenset[t.Symbol]().union(*(dependencies(child, random, parameters) for child in t.children(tree)))
    return (free - random) | (below & (parameters | (free & random)))
