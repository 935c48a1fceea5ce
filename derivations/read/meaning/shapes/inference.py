"""Shapes from use: given a kind for each undeclared name, the most general sizes that make everything fit."""

from collections.abc import Callable, Container, Mapping
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any

from derivations import terms as t
from derivations.records import record

from ..reading import Convention
from . import rules
from .drafts import OPEN, Axis, Choice
from .sizes import SCALAR, Size, Sizes


class Form(IntEnum):
    SCALAR = auto()
    COLUMN = auto()
    ROW = auto()
    MATRIX = auto()
    SQUARE = auto()
    OVERLOADED = auto()  # a scalar function that takes arguments of any shape
    ENTRYWISE = auto()  # a function of one number, which is applied to each entry of an array


Question = tuple[Any, bool]  # a term, and whether it is asked for its form or else for its source
Answer = Form | t.Statement | None


@record
class Premises:
    """What every inference of one setting starts from."""

    sources: Mapping[t.Symbol, t.Statement]  # the definition or law from which a symbol's shape follows
    opaque: Container[str]  # the names of functions that take arguments of any shape
    forbidden: frozenset[Convention]
    fixed: frozenset[Convention]


@lru_cache(maxsize=4096)
def _of_form(symbol: t.Symbol, form: Form) -> Size:
    rows, columns = (
        Axis(axis, t.NATURALS, place=(symbol.name, len(symbol.parameters))) for axis in ("rows", "columns")
    )
    shapes = {Form.COLUMN: (rows, t.ONE), Form.ROW: (t.ONE, columns), Form.MATRIX: (rows, columns)}
    return (shapes | {Form.SQUARE: (rows, rows)}).get(form, SCALAR)


class Inference:
    """It goes on after a clash, and keeps where that was."""

    def __init__(self, premises: Premises, form: Callable[[t.Term], Form]) -> None:
        self.premises = premises
        self._form = form
        self.sizes = Sizes()
        self.forms: dict[t.Term, Form] = {}  # of what needed one, in order
        self.asked: dict[Question, Answer] = {}  # all that the outcome turns on, in order
        self.clashes: list[t.Node] = []
        self.relaxed: list[t.Node] = []  # what fits only by a convention
        self.elements: dict[t.Symbol, t.Domain] = {}  # undeclared symbols that are indices or elements
        self.calls: dict[t.Symbol, list[tuple[t.Term, ...]]] = {}  # the arguments of each function, its model first
        self.bound: set[t.Symbol] = set()
        self._shapes: dict[t.Term, Size] = {}
        self._at: t.Node = t.ONE

    def source(self, symbol: t.Symbol) -> t.Statement | None:
        found = self.asked[symbol, False] = self.premises.sources.get(symbol)
        return found

    def form(self, term: t.Term) -> Form:
        if term not in self.forms:
            self.forms[term] = self.asked[term, True] = self._form(term)
        return self.forms[term]

    def is_turned(self, listed: t.Term) -> bool:
        return self.form(listed) is Form.COLUMN

    def are_entries(self, choice: Choice) -> bool:
        return (choice.is_declared and not choice.is_timed) or self.form(choice) is Form.SCALAR

    def require(self, condition: bool) -> None:
        if not condition:
            self.clashes.append(self._at)

    def allows(self, convention: Convention) -> bool:
        """Whether what would clash here may be read by this convention."""
        if convention in self.premises.forbidden:
            return False
        self.relaxed += [self._at] * (convention not in self.premises.fixed)
        return True

    def same(self, first: Size, *others: Size) -> Size:
        for shape in others:
            if shape is not first:
                self.require(self.sizes.fits(first[0], shape[0]) & self.sizes.fits(first[1], shape[1]))
        return first

    def scalars(self, *terms: t.Term) -> Size:
        return self.same(SCALAR, *map(self.shape, terms))

    def square(self, term: t.Term) -> Size:
        shape = self.shape(term)
        self.require(self.sizes.fits(*shape))
        return shape

    def column(self, term: t.Term) -> t.Term:
        rows, columns = self.shape(term)
        self.require(self.sizes.fits(columns, t.ONE))
        return rows

    def statement(self, statement: t.Statement) -> None:
        outer, self._at = self._at, statement
        self.bound.update(each for each in t.bound_symbols(statement) if each.domain == t.NATURALS)
        rules.statement(self, statement)
        self._at = outer

    def gently(self, statement: t.Statement) -> None:
        """Learn sizes from the statement, unless it clashes."""
        found, extents, elements, calls = (
            dict(self.sizes.found),
            dict(self.sizes.extents),
            dict(self.elements),
            self.calls,
        )
        self.calls = {symbol: list(each) for symbol, each in calls.items()}
        self.statement(statement)
        if self.clashes:
            self.sizes.found, self.sizes.extents, self.elements, self.calls, self.clashes = (
                found,
                extents,
                elements,
                calls,
                [],
            )

    def shape(self, term: t.Term) -> Size:
        if isinstance(term, t.Symbol) and (term.domain is not OPEN or term in self.elements):
            return _shape_in(self.elements.get(term, term.domain))
        if term not in self._shapes:
            self._shapes[term] = SCALAR  # while it is worked out, in case a law is circular
            outer, self._at = self._at, term
            self.bound.update(t.bound_symbols(term))
            self._shapes[term] = self._open(term) if isinstance(term, t.Symbol) else rules.shape(self, term)
            self._at = outer
        return self._shapes[term]

    def _open(self, symbol: t.Symbol) -> Size:
        source = self.source(symbol)
        return _of_form(symbol, self.form(symbol)) if source is None else rules.derived(self, symbol, source)

    def domain_of(self, term: t.Term) -> t.Domain | None:
        """The range or set of an index or an element."""
        symbol = term.symbol if isinstance(term, t.Apply) else term
        if not isinstance(symbol, t.Symbol) or symbol.domain == t.NATURALS:
            return None
        domain = self.elements.get(symbol, symbol.domain)
        return None if isinstance(domain, t.Shape) else self.sizes.extent(domain)

    def relate(self, argument: t.Term, domain: t.Domain) -> None:
        """An argument is taken to run over its parameter's whole domain, if either is not known."""
        symbol = argument.symbol if isinstance(argument, t.Apply) else argument
        if isinstance(symbol, t.Symbol) and symbol.domain == OPEN and not self.source(symbol):
            if self.forms.get(symbol, Form.SCALAR) is Form.SCALAR and symbol not in self.bound:
                self.elements.setdefault(symbol, domain)
        if own := self.domain_of(argument):
            self.sizes.match(own, domain)

    def apply(self, call: t.Apply) -> Size:
        symbol, arguments = call.symbol, call.arguments
        for argument in arguments:
            if not isinstance(argument, t.Symbol) and not any(domain != OPEN for domain in symbol.parameters):
                self.shape(argument)  # first, so that in f(f(a)) the inner call is the model
        result = self.shape(symbol)  # and this, since a definition may show that a parameter is an index
        if self.is_overloaded(symbol):
            for argument in arguments:
                self.shape(argument)
            return result
        model = self._model(call)
        wanted = [self._wanted(*each) for each in zip(symbol.parameters, model, arguments, strict=False)]
        given = [self.shape(argument) for argument in arguments]
        if self.is_entrywise(call, wanted, given, result):
            return given[-1]
        for pair in zip(wanted, given, strict=False):
            self.same(*pair)
        return result

    def is_overloaded(self, function: t.Symbol) -> bool:
        return function.name in self.premises.opaque or self.forms.get(function) is Form.OVERLOADED

    def _model(self, call: t.Apply) -> tuple[t.Term, ...]:
        """The arguments that show what a function takes: its parameters, or else by preference a call at indices."""
        source = self.source(call.symbol)
        calls = self.calls.setdefault(call.symbol, [source.parameters] if isinstance(source, t.Definition) else [])
        is_better = not isinstance(source, t.Definition) and bool(calls) and not any(map(self.domain_of, calls[0]))
        calls.insert(0 if is_better and any(map(self.domain_of, call.arguments)) else len(calls), call.arguments)
        return calls[0]

    def _wanted(self, domain: t.Domain, model: t.Term, argument: t.Term) -> Size:
        discrete = self.domain_of(model) if domain == OPEN else None if isinstance(domain, t.Shape) else domain
        if discrete and (domain != OPEN or self.domain_of(argument) or isinstance(discrete, t.FiniteSet)):
            self.relate(argument, discrete)
        return SCALAR if discrete else self.shape(model) if domain == OPEN else _shape_in(domain)

    def is_entrywise(self, call: t.Apply, wanted: list[Size], given: list[Size], result: Size) -> bool:
        """Whether a function of one number is applied to an array."""
        symbol, is_scalar = call.symbol, self.sizes.is_scalar
        if len(given) != (symbol.subscripts or 0) + 1 or is_scalar(given[-1]) or not is_scalar(result):
            return False
        if self.forms.get(symbol) is Form.ENTRYWISE:
            return True
        is_known = self.source(symbol) is not None or symbol.parameters[-1] == t.SCALAR
        return is_known and is_scalar(wanted[-1]) and self.allows(Convention.ENTRYWISE)


def _shape_in(domain: t.Domain) -> Size:
    return (domain.rows, domain.columns) if isinstance(domain, t.Shape) and domain is not t.SCALAR else SCALAR
