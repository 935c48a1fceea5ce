"""What the symbols of a term stand for at one place in it, and what it takes for the term to be defined there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import NONNEGATIVE, NONZERO, POSITIVE, Index, Matrix, Poly, Ring, Sort, derivatives, marks, ranges, symbols
from . import matrices, scalars
from .positions import Grid, Layout, Pair, Position, Stack, Within, common_layouts, indices_of, layouts, merged

if TYPE_CHECKING:
    from .context import Context

_RELATIONS: dict[int, t.Sign] = {POSITIVE: ">", NONNEGATIVE: ">=", NONZERO: "!="}
Lookup = Callable[[list[Poly]], Poly]  # from the arguments of an entry of a symbol to its value


@dataclass(frozen=True)
class Table:
    """A term's value, with the positions to which the rows and columns of the matrix belong."""

    rows: Sequence[Position]
    columns: Sequence[Position]
    matrix: Matrix


@dataclass(frozen=True, eq=False)
class Scope:
    """Translates unfolded terms. The root is a context's; binders make the others."""

    context: Context
    ring: Ring
    parent: Scope | None = None
    symbol: t.Symbol | None = None
    value: Poly | Lookup | None = None
    twin: t.Symbol | None = None
    needs: tuple[Index, ...] = ()  # enclosing indices whose ranges may be empty
    is_partial: bool = False  # whether the term need not be defined at all values of the enclosing indices
    because: tuple[t.Given, ...] = ()  # the given whose sides these are
    _scalars: dict[t.Term, Poly] = field(default_factory=dict, init=False)
    _tables: dict[t.Term, Table] = field(default_factory=dict, init=False)

    def scalar(self, term: t.Term) -> Poly:
        if term not in self._scalars:
            home = self._home(term)
            self._scalars[term] = scalars.translate(self, term) if home is self else home.scalar(term)
        return self._scalars[term]

    def entry(self, term: t.Term, row: Position, column: Position) -> Poly:
        """An axis of length 1 has the position `first`."""
        return self.scalar(term) if t.shape_of(term).is_scalar else matrices.entry(self, term, row, column)

    @property
    def first(self) -> Index:
        return self.ring.pin(self.ring.one)

    def positions(self, *terms: t.Term) -> list[tuple[Position, Position]]:
        """Rows and columns, with fresh indices, that between them cover every entry of terms of one shape."""
        size, (down, across) = t.shape_of(terms[0]), common_layouts(*terms)
        return [(row, column) for row in self.along(size.rows, down) for column in self.along(size.columns, across)]

    def differences(self, left: t.Term, right: t.Term) -> list[Poly]:
        """Normal forms that are all zero just if the terms are equal."""
        return [self.entry(left, *at) - self.entry(right, *at) for at in self.positions(left, right)]

    def along(self, size: t.Term, layout: Layout = None) -> list[Position]:
        ring, length = self.ring, self.scalar(size)
        count = length.constant
        if count is not None and count <= (budget().explicit_size if ring.explicit else 1):
            return [ring.pin(ring.number(k + 1)) for k in range(int(count))]
        match layout:
            case Stack(sizes, parts):
                each = enumerate(zip(sizes, parts, strict=True))
                return [Within(sizes, k, inner) for k, part in each for inner in self.along(*part)]
            case Grid(sizes, (slow, fast)):
                count = len(self.along(sizes[0], slow))
                return [
                    Pair(sizes, self.along(sizes[0], slow)[k], b)
                    for k in range(count)
                    for b in self.along(sizes[1], fast)
                ]
        return [ring.fresh(ring.up_to(length))]

    def number(self, position: Position) -> Poly:
        match position:
            case Within(sizes, part, inner):
                return self.ring.add([*map(self.scalar, sizes[:part]), self.number(inner)])
            case Pair(sizes, slow, fast):
                return (self.number(slow) - 1) * self.scalar(sizes[1]) + self.number(fast)
        return self.ring.value(position) if isinstance(position, Index) else position

    def matrix(self, term: t.Term, rows: Layout = None, columns: Layout = None) -> Matrix:
        """The whole of a term. Matrices that are to be combined must be asked for with the same layouts."""
        return self.tabulated(term, merged(rows, layouts(term)[0]), merged(columns, layouts(term)[1])).matrix

    def square(self, term: t.Term) -> Table:
        both = merged(*layouts(term))
        return self.tabulated(term, both, both)

    def tabulated(self, term: t.Term, rows: Layout, columns: Layout) -> Table:
        size = t.shape_of(term)
        down, across = self.along(size.rows, rows), self.along(size.columns, columns)
        cells = [[self.entry(term, row, column) for column in across] for row in down]
        return Table(down, across, Matrix([*map(indices_of, down)], [*map(indices_of, across)], cells))

    def table(self, term: t.Term, compute: Callable[[Scope], Table]) -> Table:
        """Keeps what is costly to compute."""
        if term not in self._tables:
            home = self._home(term)
            self._tables[term] = compute(self) if home is self else home.table(term, compute)
        return self._tables[term]

    def _home(self, term: t.Term) -> Scope:
        """The parent, if the term is the same there. A moment depends on real symbols that it does not mention."""
        parent = self.parent
        if parent is None or not isinstance(self.value, Poly) or self.symbol in t.free_symbols(term):
            return self
        is_same = self.needs == parent.needs and self.is_partial == parent.is_partial
        return parent if is_same and not self.context.has_laws else self

    def bind(self, symbol: t.Symbol, value: Poly | Lookup) -> Scope:
        return replace(self, parent=self, symbol=symbol, value=value, twin=None)

    def partial(self) -> Scope:
        """For a term that need not be defined everywhere, so that no facts follow from it."""
        return replace(self, parent=self, symbol=None, value=None, twin=None, is_partial=True)

    @contextmanager
    def unconditionally(self) -> Iterator[Scope]:
        """For a term that is needed only in some cases. What it takes to be defined could be no condition on all."""
        before, conditions = len(self.context.unshown), dict(self.context.conditions)
        try:
            yield self.partial()
            if self.context.unshown[before:]:
                raise t.Unsupported("a case that may not be defined where it is not chosen")
        finally:
            del self.context.unshown[before:]
            self.context.conditions = conditions

    def over(self, symbol: t.Symbol) -> tuple[Scope, Index]:
        """Binds an index or an element to a fresh index."""
        domain = symbol.domain
        if isinstance(domain, t.Range):
            last = None if domain.last == t.INFINITY else self.scalar(domain.last)
            index = ranges.index_between(self.scalar(domain.first), last)
        else:
            index = self.ring.fresh(self.sort(domain))
        sort, inner = index.sort, self.bind(symbol, self.ring.value(index))
        if any(end is not None and end.generic_indices() for end in (sort.first, sort.last)):
            return replace(inner, is_partial=True), index
        if sort.last is not None and (sort.size is None or not form.has_sign(sort.size, POSITIVE)):
            return replace(inner, needs=(*self.needs, index)), index
        return inner, index

    def sort(self, domain: t.Domain) -> Sort:
        if isinstance(domain, t.FiniteSet):
            return self.ring.sort(None, None, self.scalar(t.Cardinality(domain)), domain)
        if isinstance(domain, t.Range):
            return self.over(t.Symbol("", domain))[1].sort
        raise t.Unsupported("a sum over real values")

    def twinned(self, symbol: t.Symbol) -> tuple[Scope, t.Symbol]:
        """Binds a real symbol to a new one, of which nothing is known."""
        twin = self.context.twin_of(symbol)
        return replace(self.bind(symbol, lambda at: symbols.ENTRY.build(self.ring, twin, at)), twin=twin), twin

    def lookup(self, symbol: t.Symbol, at: list[Poly]) -> Poly:
        """An entry of a symbol, or of a member of a family."""
        scope: Scope | None = self
        while scope is not None:
            if scope.symbol == symbol and scope.value is not None:
                return scope.value if isinstance(scope.value, Poly) else scope.value(at)
            scope = scope.parent
        self.context.declare(symbol)
        return symbols.ENTRY.build(self.ring, symbol, at)

    def member(self, symbol: t.Symbol, arguments: Sequence[t.Term], row: Position, column: Position) -> Poly:
        size = symbol.domain if isinstance(symbol.domain, t.Shape) else t.SCALAR
        place = [self.number(at) for at, length in ((row, size.rows), (column, size.columns)) if length != t.ONE]
        if not any(isinstance(domain, t.Shape) for domain in symbol.parameters):
            for argument, domain in zip(arguments, symbol.parameters, strict=True):
                self.require_within(self.scalar(argument), domain)
            return self.lookup(symbol, [*map(self.scalar, arguments), *place])
        values = [self.scalar(each) if t.shape_of(each).is_scalar else self._packed(each) for each in arguments]
        values = [form.cancelled(value) for value in values]
        return derivatives.FUNCTION.build(self.ring, symbol, [self.ring.one, *values, *place])

    def _packed(self, term: t.Term) -> Poly:
        size, parts = t.shape_of(term), []
        for row, column in [(a, b) for a in self.along(size.rows) for b in self.along(size.columns)]:
            place = [at for at, n in ((row, size.rows), (column, size.columns)) if n != t.ONE and isinstance(at, Index)]
            marked = marks.mark(self.ring, "argument", place) * self.entry(term, row, column)
            parts.append(form.total(marked, indices_of(row, column)))
        return self.ring.add(parts)

    def require(self, term: t.Term, sign: int) -> None:
        """Something is defined only if this scalar is POSITIVE, NONNEGATIVE or NONZERO."""
        self.require_value(self.scalar(term), sign, t.Relation(_RELATIONS[sign], term, t.ZERO))

    def require_value(self, value: Poly, sign: int, condition: t.Statement) -> None:
        for scope in self._binders():
            if scope.twin is not None and scope.twin in value.symbols():
                if scope.twin not in self.context.stand_ins:
                    # What a bound variable needs cannot be said of the claim's symbols. Its binder must answer for it.
                    if not form.has_sign(self.at_the_point(value), sign):
                        self.context.unshown.append((value, sign))
                    self.learn(value, sign)
                    return
                self.learn(value, sign)
                value = scope._without_twin(value)
        if form.has_sign(value, sign):
            return
        self.context.unshown.append((value, sign))
        condition = self._quantified(condition)
        if not form.sign(value) & sign:
            raise form.Undefined(f"`{t.latex(condition)}` never holds, so a side is not defined")
        if (self.is_partial or self.needs) and not value.generic_indices() and symbols.is_integer(value):
            self.context.doubt(value, sign, f"a sum that may be empty just where `{t.latex(condition)}` fails")
            return
        if not self.because:
            self.context.conditions[condition] = None
            if self.context.is_about_one_outcome(condition):
                self.context.loose.add(condition)
                return
            if self.is_partial or not set(self.needs) <= set(value.indices()):
                self.context.loose.add(condition)
        self.learn(value, sign)

    def require_existence(self, term: t.Term) -> None:
        """The term was not shown to have a value. That stays a condition, even if the term cancels."""
        self.require_that(t.Relation("=", term, term))

    def require_that(self, condition: t.Statement) -> None:
        self.context.unshown.append(None)
        bound = (each.symbol for each in self._binders() if each.twin and each.twin not in self.context.stand_ins)
        if not self.because and set(bound).isdisjoint(t.free_symbols(condition)):
            self.context.conditions[condition := self._quantified(condition)] = None
            self.context.loose.update([condition] if self.is_partial or self.needs else [])

    def note_border(self, value: Poly, condition: t.Statement) -> None:
        """A case ends, or an absolute value bends, where the value is zero."""
        if not value.symbols().isdisjoint(self.moving()):
            self.context.borders.append((self, value, condition))

    def _binders(self) -> Iterator[Scope]:
        """Innermost first."""
        scope: Scope | None = self
        while scope is not None:
            if scope.symbol is not None:
                yield scope
            scope = scope.parent

    def _quantified(self, condition: t.Statement) -> t.Statement:
        for scope in self._binders():
            if scope.symbol and isinstance(scope.value, Poly) and scope.symbol in t.free_symbols(condition):
                condition = t.ForAll((scope.symbol,), condition)
        return condition

    def twins(self) -> list[t.Symbol]:
        """Of all the real variables that are bound here."""
        return [scope.twin for scope in self._binders() if scope.twin is not None]

    def moving(self) -> list[t.Symbol]:
        """The twins by which the enclosing derivatives are taken."""
        return [twin for twin in self.twins() if twin in self.context.stand_ins]

    def _without_twin(self, value: Poly) -> Poly:
        outer, symbol = self.parent, self.symbol
        assert outer is not None and symbol is not None and self.twin is not None
        return form.replace_symbol(value, self.twin, lambda at: outer.lookup(symbol, at))

    def at_the_point(self, value: Poly) -> Poly:
        """The value where the enclosing derivatives are taken, with their variables in place of the twins."""
        for scope in self._binders():
            if scope.twin in self.context.stand_ins and scope.twin in value.symbols():
                value = scope._without_twin(value)
        return value

    def require_within(self, value: Poly, domain: t.Domain) -> None:
        """A member or an entry exists only within its range."""
        if isinstance(domain, t.Range) and not value.generic_indices():
            margins = [value - self.scalar(domain.first)]
            margins += [] if domain.last == t.INFINITY else [self.scalar(domain.last) - value]
            for margin in (each for each in margins if not form.has_sign(each, NONNEGATIVE)):
                self.context.unshown.append((margin, NONNEGATIVE))
                if form.sign(margin) & NONNEGATIVE:
                    self.context.is_narrowed = True
                    self.learn(margin, NONNEGATIVE)

    def learn(self, value: Poly, sign: int) -> None:
        if not self.is_partial:
            form.assume(value, sign, self.because, self.needs)
