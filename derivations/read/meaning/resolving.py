"""Drafts to finished terms, once the shapes are known."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from derivations import terms as t

from ..formula import Unread
from .drafts import OPEN, Bars, Dotted, Greater, Listed, Primed, Stacked, Subscripted, TwoNorm, is_unknown, unknown
from .inference import Inference
from .names import is_bold, is_capital


class Resolver:
    def __init__(self, inference: Inference, taken: set[str], counts: Mapping[str, t.Symbol]) -> None:
        self._counts = counts
        self.inference = inference
        self._taken = taken
        self._done: dict[t.Node, t.Node] = {}
        self.invented: dict[t.Term, t.Term] = {}  # sizes that nothing names

    def __call__(self, tree: t.Node) -> Any:
        if tree not in self._done:
            self._done[tree] = self._resolve(tree)
        return self._done[tree]

    def size(self, size: t.Term, default: t.Term | None = None) -> t.Term:
        size = self.inference.size(size)
        for part in filter(is_unknown, t.free_symbols(size)):
            if part not in self.invented:
                self.invented[part] = self._invent(part, default)
        return t.canonical_size(
            t.substitute(size, {part: self.invented[part] for part in t.free_symbols(size) if is_unknown(part)})
        )

    def _invent(self, size: t.Symbol, default: t.Term | None) -> t.Term:
        if default is not None and size.name.startswith("?@"):
            return default
        # Sums over one letter, whose limits nothing tells, run over one range.
        letter, at, _ = size.name[1:].partition("@")
        if at and letter and size not in t.free_symbols(self.inference.size(unknown(letter))):
            self.inference.sizes[size] = unknown(letter)
            return self.size(size)
        meant = (count for index, count in self._counts.items() if self.inference.size(unknown(index)) == size)
        if count := self._counts.get(letter) or next(meant, None):
            return count
        name = next(name for count in range(1, 1000) if (name := f"n_{{{count}}}") not in self._taken)
        self._taken = self._taken | {name}
        return t.Symbol(name, t.NATURALS)

    def domain(self, domain: t.Domain) -> t.Domain:
        domain = self.inference.extent(domain)
        if isinstance(domain, t.Range) and domain != t.NATURALS:
            return t.Range(self(domain.first), self(domain.last))
        return domain

    def shape(self, term: t.Term) -> t.Shape:
        found = self.inference.symbol(term) if isinstance(term, t.Symbol) else self.inference.shape(term)
        if found is None:
            raise Unread("a shape could not be worked out, as a definition goes round in a circle")
        return t.Shape(self.size(found[0], t.ONE), self.size(found[1], t.ONE))

    def _symbol(self, symbol: t.Symbol) -> t.Term:
        if is_unknown(symbol):
            return self.size(symbol)
        domain = self.inference.elements.get(symbol, symbol.domain)
        parameters = tuple(self._parameter(symbol, position) for position in range(len(symbol.parameters)))
        finished = t.Symbol(
            symbol.name, self.shape(symbol) if domain == OPEN else self.domain(domain), parameters, None, symbol.bar
        )
        usual = next((at for at, each in enumerate(parameters) if not isinstance(each, t.Range)), len(parameters))
        return finished if symbol.subscripts in (None, usual) else replace(finished, subscripts=symbol.subscripts)

    def _parameter(self, symbol: t.Symbol, position: int) -> t.Domain:
        if symbol.parameters[position] != OPEN:
            return self.domain(symbol.parameters[position])
        models = self.inference.arguments.get(symbol)
        model = models[position] if models else t.ONE
        if domain := self.inference.domain_of(model):
            return self.domain(domain)
        return t.NATURALS if position < (symbol.subscripts or 0) else self.shape(model)

    def _resolve(self, tree: t.Node) -> t.Node:
        match tree:
            case t.Symbol():
                return self._symbol(tree)
            case t.Zeros(rows, columns):
                shape = t.Shape(self.size(rows, t.ONE), self.size(columns, t.ONE))
                return t.ZERO if shape.is_scalar else t.Zeros(shape.rows, shape.columns)
            case t.Identity(size) | t.Ones(size):
                return type(tree)(self.size(size))
            case t.Mul(factors):
                return t.Mul(tuple(each for factor in factors for each in self._factors(factor)))
            case Bars(argument):
                if not self._is_scalar(argument) and self.shape(argument).is_column:
                    return t.Norm(self(argument))
                return t.Call("abs", self(argument)) if self._is_scalar(argument) else t.Det(self(argument))
            case TwoNorm(t.Norm(argument) as norm):
                if self.inference.length(self.inference.shape(argument) or (t.ONE, t.ONE)) is None:
                    raise Unread("the spectral norm is not read")
                return t.Norm(self(norm.argument))
            case Subscripted(whole, indices, family):
                has_entries = self.inference.has_entries(tree)
                return (t.Entry if has_entries else t.Apply)(
                    self(whole if has_entries else family), tuple(map(self, indices))
                )
            case Greater(left, right, is_lesser):
                if not self._is_scalar(left) or not self._is_scalar(right):
                    raise Unread("a maximum or minimum of vectors or matrices is not read")
                gap = t.Call("abs", t.subtract(self(left), self(right)))
                return t.Div(t.Add((self(left), self(right), t.Neg(gap) if is_lesser else gap)), t.TWO)
            case Primed(argument):
                return self._primed(self(argument))
            case Listed(items):
                return t.Block(tuple((self(item),) for item in items))
            case Stacked(index, body):
                shape = self.shape(body)
                if shape.rows != t.ONE:
                    if not shape.is_column:
                        raise Unread("a dotted column of matrices is not read")
                    return t.Vec(t.Columns(self(index), self(body)))
                row = self(body)
                column = row if shape.is_scalar else row.argument if isinstance(row, t.Transpose) else t.Transpose(row)
                return t.Transpose(t.Columns(self(index), column))
            case t.Call("sqrt", argument) if not self._is_scalar(argument):
                return t.Pow(self(argument), t.Div(t.ONE, t.TWO))
            case t.Call(function, argument) if not self._is_scalar(argument):
                raise Unread(f"`{function}` of a vector or a matrix is not read")
            case t.Relation("<" | "<=" | ">" | ">=", lhs, rhs) if not self._is_scalar(lhs) and not self._is_scalar(rhs):
                raise Unread("an inequality between vectors or matrices is not read")
        return t.map_children(tree, self)

    def _primed(self, body: t.Term) -> t.Term:
        values = [each for each in t.free_symbols(body) if isinstance(each.domain, t.Shape)]
        is_array = any(isinstance(part, t.Block | t.Columns | t.Identity | t.Ones) for part in t.walk(body))
        if is_array or any(each.domain != t.SCALAR or is_bold(each.name) or is_capital(each.name) for each in values):
            return t.Transpose(body)
        defined = {each.name for each in self.inference.sources}
        variables = [each for each in values if each.name in ("x", "t", "z") and not each.parameters]
        if len(variables) != 1 or defined.intersection(each.name for each in values):
            raise Unread("a prime on a scalar may be a derivative, and its variable is not named")
        return t.Derivative(body, variables[0])

    def _factors(self, factor: t.Term) -> tuple[t.Term, ...]:
        if not isinstance(factor, Dotted):
            return (self(factor),)
        left, right = self(factor.left), self(factor.right)
        return (t.Mul((t.Transpose(left), right)),) if self.inference.is_inner(factor) else (left, right)

    def _is_scalar(self, term: t.Term) -> bool:
        shape = self.inference.shape(term)
        loose = (self.inference.size(size) for size in shape or ())
        return all(
            size == t.ONE or (getattr(size, "name", "").startswith("?@") and isinstance(term, t.Zeros))
            for size in loose
        )
