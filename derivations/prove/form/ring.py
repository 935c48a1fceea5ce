"""The table of heads, sorts and indices of one claim, with what is known about them and the work done so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from derivations.terms import Given, LimitReached, Symbol, require_time
from derivations.terms.budget import budget

from . import labelling, rules, signs
from .matrices import Matrix
from .poly import (
    SLOTS,
    Atom,
    Equation,
    Head,
    Index,
    Kind,
    Monomial,
    Poly,
    Rational,
    Sort,
    accumulate,
    oriented,
    rational,
    renamed,
    renamed_monomial,
)
from .symbols import VALUE

Group = tuple[tuple[tuple[int, ...], int], ...]
Value = TypeVar("Value")
_CHECK_EVERY = 1000


class Ring:
    def __init__(self, explicit: bool = False) -> None:
        self.explicit = explicit  # whether sums over a numeral range are written out
        self.work = self._next_check = 0
        self.guesswork = 0  # the part of the work that went into guessing antiderivatives
        self.averages = 0  # how often an integral or a mean was left standing
        self.zero, self.one = Poly(self, {}), Poly(self, {(): 1})
        self.used: dict[Given, None] = {}  # an ordered set of the givens relied on
        self.signs = signs.Facts()
        self.rules = rules.Rules()
        self.equations: list[Equation] = []
        self.symmetries: dict[Symbol, tuple[int, tuple[Given, ...]]] = {}  # -1 for skew, 0 for diagonal
        self.masses: dict[Symbol, tuple[tuple[int, ...], tuple[Given, ...]]] = {}  # the arguments that sum to one
        self.domains: dict[Hashable, Sort] = {}  # the sorts of their parameters
        self.lengths: dict[Symbol, list[Poly]] = {}  # of the axes of a symbol, where they are such as n + 1
        self.orthogonal: list[tuple[Matrix, tuple[Given, ...]]] = []
        self.memory: dict[Hashable, tuple[Any, tuple[Given, ...]]] = {}
        self._heads: dict[Hashable, Head] = {}
        self._sorts: dict[Hashable, Sort] = {}
        self._pinned: dict[Poly, Index] = {}
        self._last_index = len(SLOTS)
        self._most_work = budget().work

    def spend(self, steps: int) -> None:
        self.work += steps
        if self.work > self._next_check:
            self._next_check = self.work + _CHECK_EVERY
            require_time()
            if self.work > self._most_work:
                self._next_check = 0
                raise LimitReached(f"more than {budget().work:,} steps of algebra")

    @contextmanager
    def allowance(self, steps: int) -> Iterator[None]:
        """For a trial that may not end: it is stopped early, and leaves the rest of the work to others."""
        kept, self._most_work = self._most_work, min(self._most_work, self.work + steps)
        try:
            yield
        finally:
            self._most_work = kept

    def use(self, givens: Iterable[Given]) -> None:
        for given in givens:
            self.used[given] = None

    @contextmanager
    def aside(self) -> Iterator[dict[Given, None]]:
        """Collects the givens used within apart, for work that the proof may turn out not to need."""
        outer, self.used = self.used, {}
        try:
            yield self.used
        finally:
            self.used = outer

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Computes once, and relies each time on the givens that it took."""
        if key not in self.memory:
            with self.aside() as used:
                self.memory[key] = compute(), tuple(used)
        value: Value = self.memory[key][0]
        self.use(self.memory[key][1])
        return value

    def number(self, value: Rational) -> Poly:
        return Poly(self, {(): rational(value)} if value else {})

    def add(self, parts: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, Rational] = {}
        for part in parts:
            if terms:
                accumulate(terms, part.terms)
            else:
                terms.update(part.terms)
        return Poly(self, terms)

    def multiply(self, parts: Iterable[Poly]) -> Poly:
        product = self.one
        for part in parts:
            product = part if product is self.one else product * part
        return product

    def monomial(self, factors: Iterable[tuple[Atom, Rational]], coefficient: Rational = 1) -> Poly:
        """The product of powers of distinct atoms."""
        kept, settled = [], []
        for atom, exponent in factors:
            head = atom[0]
            if head.is_unit and exponent.denominator == 1:
                exponent %= 2
            if not exponent:
                continue
            if head.settles and (value := head.kind.settle(atom, exponent)) is not None:
                settled.append(value)
            else:
                kept.append((atom, exponent))
        kept.sort()
        product = Poly(self, {tuple(kept): coefficient})
        return self.multiply([product, *settled]) if settled else product

    def of(self, atom: Atom) -> Poly:
        return self.monomial(((atom, 1),))

    def sort(self, first: Poly | None, last: Poly | None, size: Poly | None, origin: Hashable = None) -> Sort:
        key = first, last, size is None, origin
        if key not in self._sorts:
            self._sorts[key] = Sort(len(self._sorts), first, last, size, origin)
        return self._sorts[key]

    def up_to(self, size: Poly) -> Sort:
        """The integers from 1 to a size, which must not be negative."""
        return self.sort(self.one, size, size)

    def fresh(self, sort: Sort) -> Index:
        self._last_index += 1
        index = Index(self._last_index)
        index.sort = sort
        return index

    def pin(self, value: Poly) -> Index:
        """The index that stands for a value with no generic index in it."""
        if value not in self._pinned:
            index = self._pinned[value] = self.fresh(self.sort(None, None, None, "pinned"))
            index.value = value
        return self._pinned[value]

    def value(self, index: Index) -> Poly:
        """An index as a number."""
        if index.value is not None:
            return index.value
        return Poly(self, {(((self.head(VALUE, None), (index,)), 1),): 1})

    def as_index(self, value: Poly) -> Index | None:
        """The inverse of `value`. There is none for the likes of i + 1."""
        if (atom := value.atom) and atom[0].kind is VALUE:
            return atom[1][0]
        # What a function such as the floor holds must stay in sight of derivatives and substitutions.
        is_plain = value in self._pinned or not (value.generic_indices() or any(h.bodies for h, _ in value.atoms()))
        return self.pin(value) if is_plain else None

    def head(
        self, kind: Kind, data: Any, bodies: tuple[Poly, ...] = (), bound: tuple[Sort, ...] = (), group: Group = ()
    ) -> Head:
        key = kind, data, bodies, bound, group if kind.has_places else None
        head = self._heads.get(key)
        if head is None:
            head = self._heads[key] = Head(len(self._heads))
            head.ring, head.kind, head.data, head.bodies, head.bound = self, kind, data, bodies, bound
            head.group, head.settles = group, kind.settles
            head.orbits = tuple(map(min, zip(*(o for o, _ in group), range(len(SLOTS)), strict=False))) if group else ()
            head.slots = len({index for body in bodies for index in body.indices()})
            ends = [end for sort in bound for end in (sort.first, sort.last) if end is not None]
            head.inside = frozenset([head]).union(*(body.heads() for body in bodies))
            own = frozenset([data] if isinstance(data, Symbol) else [])
            head.symbols = own.union(*(part.symbols() for part in (*bodies, *ends)))
        return head

    def atom(self, head: Head, indices: tuple[Index, ...]) -> Poly:
        """A head at some indices, or what a hypothesis says that this equals."""
        atom, sign = oriented(head, indices) if head.group else ((head, indices), 1)
        if not sign:
            return self.zero
        if self.rules.atoms and (value := rules.rewritten_atom(atom)) is not None:
            return value * sign
        return Poly(self, {((atom, 1),): sign})

    def compound(self, kind: Kind, data: Any, arguments: Sequence[Poly]) -> Poly:
        """An opaque function of normal forms."""
        self.averages += kind.averages
        atom, sign = self.labelled(kind, data, arguments)
        return self.atom(*atom) * sign

    def labelled(self, kind: Kind, data: Any, arguments: Sequence[Poly]) -> tuple[Atom, int]:
        """The atom for a function of normal forms, and the sign by which it differs from that."""
        self.spend(4 + sum(len(each.terms) for each in arguments))
        free = list(dict.fromkeys(index for each in arguments for index in each.indices()))
        self._require_few(free)
        factors = [
            ((place, abs(coefficient), [(head, e) for (head, _), e in monomial], exponent), atom)
            for place, each in enumerate(arguments if len(free) > 1 else ())
            for monomial, coefficient in each.terms.items()
            for atom, exponent in monomial
        ]
        candidates = []
        for order in islice(labelling.orders(factors, free, (), exhaustive=False), budget().labellings):
            self.spend(len(factors) // 2)
            names = dict(zip(order, SLOTS, strict=False))
            bodies = tuple(renamed(each, names) if names else each for each in arguments)
            sign = 1
            if kind.parity and bodies[0] and max(bodies[0].terms.items())[1] < 0:
                bodies, sign = (-bodies[0], *bodies[1:]), kind.parity
            candidates.append(([body.key() for body in bodies], order, sign, bodies))
        _, order, sign, bodies = least = min(candidates, key=lambda candidate: candidate[0])
        ties = [(other, sign * flip) for key, other, flip, _ in candidates if key == least[0]]
        atom, flip = oriented(self.head(kind, data, bodies, group=_group(order, ties)), tuple(order))
        return atom, sign * flip

    def binder(self, kind: Kind, factors: Monomial, bound: Sequence[Index]) -> Poly:
        """The atom that sums a product over `bound`."""
        self.spend(4 + len(factors) * len(bound))
        free = list(dict.fromkeys(i for (_, indices), _ in factors for i in indices if i not in bound))
        self._require_few([*free, *bound])
        # A symmetry that changes the sign makes the sum zero, and only a full search finds it.
        skew = any(sign < 0 for (head, _), _ in factors for _, sign in head.group)
        tagged = [(exponent, atom) for atom, exponent in factors]
        candidates = [
            (*renamed_monomial(factors, dict(zip(order, SLOTS, strict=False))), order)
            for order in islice(labelling.orders(tagged, free, bound, skew), budget().labellings)
        ]
        self.spend((len(candidates) - 1) * len(factors))
        body, sign, order = min(candidates)
        outer = order[: len(free)]
        ties = [(other[: len(free)], sign * flip) for key, flip, other in candidates if key == body]
        if (outer, -1) in ties:
            return self.zero
        sorts = tuple(index.sort for index in order[len(free) :])
        head = self.head(kind, None, (Poly(self, {body: 1}),), sorts, _group(outer, ties))
        return self.atom(head, tuple(outer)) * sign

    @staticmethod
    def _require_few(indices: Sequence[Index]) -> None:
        if len(indices) > (most := min(len(SLOTS), budget().indices)):
            raise LimitReached(f"more than {most} indices in one sum")


def _group(order: list[Index], ties: list[tuple[list[Index], int]]) -> Group:
    return tuple(dict.fromkeys((tuple(map(order.index, other)), sign) for other, sign in ties if other != order))
