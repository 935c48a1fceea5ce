"""Drafts to finished terms, once the shapes are known."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from derivations import terms as t

from ...formula import Unread
from .. import customs
from ..reading import Convention
from . import relaxing
from .drafts import (
    FROM_ZERO,
    OPEN,
    Bars,
    ByRow,
    Chained,
    Dotted,
    Extent,
    Inner,
    Listed,
    Loose,
    Primed,
    Slope,
    Stacked,
    Subscripted,
    Tuple,
    TwoNorm,
    Unknown,
)
from .inference import Form, Inference
from .rules import arguments_of, has_entries, is_by_entries, is_inner, is_turned
from .sizes import unknowns

POINT = r"\xi"  # the variable of a derivative that is taken at a point


class Finisher:
    def __init__(self, inference: Inference, taken: set[str], counts: Mapping[str, t.Symbol], strict: bool = False):
        self.inference = inference
        self.sizes = inference.sizes
        self.invented: dict[t.Symbol, t.Term] = {}  # sizes that nothing names
        self._taken, self._counts, self._strict = taken, counts, strict
        self._done: dict[t.Node, t.Node] = {}
        self._conventions: dict[t.Node, Convention] = {}

    def __call__(self, tree: t.Node) -> Any:
        if tree not in self._done:
            self._done[tree] = self._finish(tree)
        return self._done[tree]

    def conventions(self, draft: t.Node) -> dict[t.Node, Convention]:
        """The parts of a finished draft that were read by a convention."""
        return (
            {part: self._conventions[part] for part in t.walk(draft) if part in self._conventions}
            if self._conventions
            else {}
        )

    def size(self, size: t.Term, default: t.Term | None = None) -> t.Term:
        size = self.sizes(size)
        for part in unknowns(size):
            if part not in self.invented:
                self.invented[part] = default if default and isinstance(part, Loose) else self._invent(part)
        return t.canonical_size(self(t.substitute(size, {part: self.invented[part] for part in unknowns(size)})))

    def _invent(self, size: Unknown) -> t.Term:
        # Sums over one letter, whose limits nothing tells, run over one range.
        usual = Extent(size.name, t.NATURALS)
        if isinstance(size, Extent) and size.name and size not in t.free_symbols(self.sizes(usual)):
            if self.sizes(usual) not in self.sizes.extents:
                self.sizes.found[size] = usual
                return self.size(size)
        meant = (count for index, count in self._counts.items() if self.sizes(Extent(index, t.NATURALS)) == size)
        if count := (isinstance(size, Extent) and self._counts.get(size.name)) or next(meant, None):
            return count
        name = next(name for count in range(1, 1000) if (name := f"n_{{{count}}}") not in self._taken)
        self._taken = self._taken | {name}
        return t.Symbol(name, t.NATURALS)

    def domain(self, domain: t.Domain) -> t.Domain:
        domain = self.sizes.extent(domain)
        if isinstance(domain, t.Range) and domain != t.NATURALS:
            return t.Range(self(domain.first), self(domain.last))
        return domain

    def shape(self, term: t.Term) -> t.Shape:
        rows, columns = self.inference.shape(term)
        return t.Shape(self.size(rows, t.ONE), self.size(columns, t.ONE))

    def _symbol(self, symbol: t.Symbol) -> t.Term:
        if isinstance(symbol, Unknown):
            return self.size(symbol)
        domain = self.inference.elements.get(symbol, symbol.domain)
        parameters = tuple(self._parameter(symbol, position) for position in range(len(symbol.parameters)))
        finished = t.Symbol(
            symbol.name, self.shape(symbol) if domain == OPEN else self.domain(domain), parameters, None, symbol.bar
        )
        usual = next((at for at, each in enumerate(parameters) if not isinstance(each, t.Range)), len(parameters))
        return finished if symbol.subscripts in (None, usual) else replace(finished, subscripts=symbol.subscripts)

    def _parameter(self, symbol: t.Symbol, position: int) -> t.Domain:
        inference = self.inference
        if symbol.parameters[position] != OPEN:
            return self.domain(symbol.parameters[position])
        if inference.forms.get(symbol) is Form.ENTRYWISE and position == len(symbol.parameters) - 1:
            return t.SCALAR
        arguments = [each[position] for each in inference.calls.get(symbol, ()) if position < len(each)] or [t.ONE]
        domain = inference.domain_of(arguments[0])
        is_defined = isinstance(inference.premises.sources.get(symbol), t.Definition)
        if domain and (is_defined or isinstance(domain, t.FiniteSet) or self._holds_all(domain, arguments)):
            return self.domain(domain)
        is_index = position < (symbol.subscripts or 0) and all(map(self._is_integer, arguments))
        return FROM_ZERO if is_index else self.shape(arguments[0])

    def _holds_all(self, domain: t.Domain, arguments: list[t.Term]) -> bool:
        """Whether the range that one argument runs over serves for the others too."""
        if not isinstance(domain, t.Range) or not self.inference.bound.isdisjoint(t.free_symbols(domain)):
            return False
        first, last = domain.first, self.sizes(domain.last)
        for argument in arguments:
            own = self.inference.domain_of(argument)
            start, end = (own.first, self.sizes(own.last)) if isinstance(own, t.Range) else (argument, argument)
            is_after = start in (first, last) or (
                isinstance(start, t.Number) and isinstance(first, t.Number) and start.value >= first.value
            )
            if not is_after or not (
                end is last or (isinstance(end, t.Number) and not isinstance(last, t.Number) and end.value <= 1)
            ):
                return False
        return True

    def _is_integer(self, term: t.Term) -> bool:
        if isinstance(term, t.Symbol | t.Apply):
            symbol = term.symbol if isinstance(term, t.Apply) else term
            return isinstance(self.inference.elements.get(symbol, symbol.domain), t.Range)
        if isinstance(term, t.Number):
            return term.value.denominator == 1
        return isinstance(term, t.Add | t.Neg | t.Mul) and all(self._is_integer(each) for each in t.children(term))  # type: ignore[arg-type]

    def _finish(self, tree: t.Node) -> t.Node:
        match tree:
            case t.Symbol():
                return self._symbol(tree)
            case t.Apply(symbol, arguments) if self.inference.is_overloaded(symbol):
                return _applied(symbol, self.shape(symbol), tuple(map(self, arguments)))
            case t.Zeros():
                shape = self.shape(tree)
                return t.ZERO if shape.is_scalar else t.Zeros(shape.rows, shape.columns)
            case t.Identity(size) | t.Ones(size):
                return type(tree)(self.size(size))
            case t.Mul(factors):
                return t.Mul(tuple(each for factor in factors for each in self._factors(factor)))
            case Subscripted(whole, indices, member):
                return (
                    t.Entry(self(whole), tuple(map(self, indices)))
                    if has_entries(self.inference, tree)
                    else self(member)
                )
            case t.Proportional(lhs, rhs, (), additive):
                return _in_any_variable(self(lhs), self(rhs), additive)
            case Slope(call, positions):
                return self._slope(call, positions)
            case Chained(upstream, body, variable):
                return _chained(self(upstream), self(body), self(variable), self.shape(body))
            case Bars() | TwoNorm() | Inner():
                return self._measure(tree)
            case Primed() | ByRow() | Tuple() | Listed() | Stacked():
                return self._arranged(tree)
        finished = t.map_children(tree, self)
        if isinstance(finished, t.Cases) and any(isinstance(part, t.ForAll) for part in t.walk(finished)):
            raise Unread("a condition between vectors is not read")
        if relaxed := relaxing.relaxed(self, tree, finished):
            if self._strict and not isinstance(tree, t.Call | t.Apply | t.Notion):
                return finished
            finished, convention = relaxed
            self._conventions.update({tree: convention} if convention else {})
        return finished

    def _measure(self, tree: Bars | TwoNorm | Inner) -> t.Term:
        inner, *others = map(self, t.children(tree))
        shape = self.shape(tree.left if isinstance(tree, Inner) else tree.argument)
        if isinstance(tree, Bars):
            return t.Call("abs", inner) if shape.is_scalar else t.Norm(inner) if shape.is_column else t.Det(inner)
        if isinstance(tree, TwoNorm):
            return t.Norm(inner) if t.ONE in (shape.rows, shape.columns) else t.Notion("spectral norm", (inner,))
        product = t.Mul((inner if shape.is_scalar else t.Transpose(inner), *others))
        return product if shape.is_column else t.Trace(product)

    def _arranged(self, tree: Primed | ByRow | Tuple | Listed | Stacked) -> t.Term:
        match tree:
            case Primed(argument):
                return self._primed(self(argument))
            case ByRow(inner) | Tuple(inner):
                is_same = (
                    not is_turned(self.inference, tree)
                    if isinstance(tree, ByRow)
                    else self.shape(tree) == self.shape(inner)
                )
                return self(inner) if is_same else t.Transpose(self(inner))
            case Listed(items):
                return t.Block(tuple((self(item),) for item in items))
        shape, index, body = self.shape(tree.body), self(tree.index), self(tree.body)
        if shape.rows != t.ONE:
            if not shape.is_column:
                raise Unread("a dotted column of matrices is not read")
            return t.Vec(t.Columns(index, body))
        column = body if shape.is_scalar else body.argument if isinstance(body, t.Transpose) else t.Transpose(body)
        return t.Transpose(t.Columns(index, column))

    def _slope(self, call: t.Term, positions: tuple[int, ...]) -> t.Term:
        arguments = [self(argument) for argument in arguments_of(call)]
        if isinstance(call, t.Apply) and self.inference.is_overloaded(call.symbol):
            function: t.Term = self(call)
        else:
            function = t.Apply(self(call.symbol), ()) if isinstance(call, t.Apply) else call
        if is_by_entries(self.inference, call):
            self._conventions[Slope(call, positions)] = Convention.ENTRYWISE
            return t.entrywise(
                lambda entry: _slope(function, [*arguments[:-1], entry], positions), arguments[-1:], self.shape(call)
            )
        return _slope(function, arguments, positions)

    def _primed(self, body: t.Term) -> t.Term:
        values = [each for each in t.free_symbols(body) if isinstance(each.domain, t.Shape)]
        is_array = any(isinstance(part, t.Block | t.Columns | t.Identity | t.Ones) for part in t.walk(body))
        if is_array or any(
            each.domain != t.SCALAR or customs.is_bold(each.name) or customs.is_capital(each.name)
            for each in values
            if not each.parameters or each.subscripts is None
        ):
            return t.Transpose(body)
        defined = {each.name for each in self.inference.premises.sources if not each.parameters}
        variables = [each for each in values if each.name in customs.PRIMED_BY and not each.parameters]
        if len(variables) != 1 or defined.intersection(each.name for each in values):
            raise Unread("a prime on a scalar may be a derivative, and its variable is not named")
        return t.Derivative(body, variables[0])

    def _factors(self, factor: t.Term) -> tuple[t.Term, ...]:
        if not isinstance(factor, Dotted):
            return (self(factor),)
        left, right = self(factor.left), self(factor.right)
        return (t.Mul((t.Transpose(left), right)),) if is_inner(self.inference, factor) else (left, right)


def _chained(upstream: t.Term, body: t.Term, variable: t.Term, shape: t.Shape) -> t.Term:
    """The upstream gradient is held fixed."""
    fixed = t.fresh(t.Symbol(POINT, shape), (upstream, body, variable))
    product = t.Mul((t.Transpose(fixed), body))
    return t.At(fixed, t.Derivative(product if shape.is_column else t.Trace(product), variable), upstream)


def _in_any_variable(left: t.Term, right: t.Term, additive: bool) -> t.Statement:
    """A proportion whose variable is not known must hold in every letter that is left on its right."""
    shape = t.shape_of(left)
    if not additive and shape.is_column and not shape.is_scalar:
        return t.Relation("=", t.Mul((left, t.Transpose(right))), t.Mul((right, t.Transpose(left))))
    letters = [each for each in t.free_symbols(right) if each.domain != t.NATURALS and each.subscripts is None]
    is_plain = bool(letters) and all(isinstance(each.domain, t.Shape) and not each.parameters for each in letters)
    return t.Proportional(left, right, tuple(letters), additive) if is_plain else t.Relation("=", left, right)


def _applied(symbol: t.Symbol, shape: t.Shape, arguments: tuple[t.Term, ...]) -> t.Term:
    """One notation is another function for each shape of its arguments."""
    sets = (getattr(t.base_symbol(each), "domain", None) for each in arguments)
    domains = tuple(
        of if isinstance(of, t.FiniteSet) else t.shape_of(each) for of, each in zip(sets, arguments, strict=True)
    )
    return t.Apply(t.Symbol(symbol.name, shape, domains, symbol.subscripts, symbol.bar), arguments)


def _slope(function: t.Term, arguments: list[t.Term], positions: tuple[int, ...]) -> t.Term:
    points = list(arguments)
    for position in dict.fromkeys(positions):
        points[position] = t.fresh(t.Symbol(POINT, t.shape_of(arguments[position])), (*points, *arguments))
    term = replace(
        function, **({"argument": points[0]} if isinstance(function, t.Call) else {"arguments": tuple(points)})
    )  # type: ignore[type-var]
    for position in positions:
        term = t.Derivative(term, points[position])
    for position in dict.fromkeys(positions):
        term = t.At(points[position], term, arguments[position])  # type: ignore[arg-type]
    return term
