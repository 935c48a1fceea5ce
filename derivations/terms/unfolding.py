"""Opening definitions and shorthands. The prover and the refuter both start here: it holds meaning, not mathematics."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, overload

from .algebra import Add, At, Call, Derivative, Div, Integral, Mul, Neg, Notion, Sum, Transpose
from .errors import Unsupported
from .laws import Law
from .node import AnyNode, Node, Term, map_nodes
from .probability.nodes import (
    Covariance,
    Density,
    Expectation,
    Information,
    Marginal,
    Moment,
    Observation,
    Under,
    Variance,
)
from .shapes import expanded, shape_of
from .statements import Definition, Given, Random
from .substitution import fresh, substitute
from .symbols import INFINITY, ONE, Apply, Range, Shape, Symbol
from .traversal import BINDERS, base_symbol, bound_symbols, free_symbols, map_children, walk


class Unfolder:
    """Replaces defined symbols, notions, `Marginal` and `Under` by their meaning, and keeps the definitions `used`.

    In the result, `At` stands only directly around a `Derivative` or another such `At`.
    """

    def __init__(self, givens: Iterable[Given]) -> None:
        self._definitions: dict[Symbol, tuple[Definition, Given]] = {}
        self._laws: list[Random] = []
        for given in givens:
            if isinstance(given.statement, Definition):
                self._definitions[given.statement.symbol] = given.statement, given
            elif isinstance(given.statement, Random):
                self._laws.append(given.statement)
        self._done: dict[tuple[Node, frozenset[Symbol]], Node] = {}
        self._opening: set[Symbol] = set()
        self.used: dict[Given, None] = {}  # an ordered set

    @overload
    def __call__(self, tree: Term) -> Term: ...
    @overload
    def __call__(self, tree: AnyNode) -> AnyNode: ...
    def __call__(self, tree: Node) -> Any:
        return self._unfold(tree, frozenset())

    def _unfold(self, tree: Node, shadowed: frozenset[Symbol]) -> Any:
        key = tree, shadowed
        if key not in self._done:
            self._done[key] = self._rewrite(tree, shadowed)
        return self._done[key]

    def _rewrite(self, tree: Node, shadowed: frozenset[Symbol]) -> Any:
        match tree:
            case Symbol() if self._is_defined(tree, shadowed):
                return self._open(tree, (), shadowed)
            case Apply(symbol, arguments) if self._is_defined(symbol, shadowed):
                return self._open(symbol, tuple(self._unfold(each, shadowed) for each in arguments), shadowed)
            case Notion():
                return self._unfold(expanded(tree), shadowed)
            case Marginal():
                return self._unfold(_marginal_as_sums(tree), shadowed)
            case Information(kind, index, mass, other):
                body = Call("log", Div(mass, other)) if kind == "divergence" else Neg(Call("log", other))
                return self._unfold(Under(index, mass, Expectation(body)), shadowed)
            case Observation():
                raise Unsupported("a moment given one value of a variable that may not be discrete")
            case Under():
                return self._unfold(_moment_as_sums(tree), shadowed)
            case Derivative(_, variable) if (by := base_symbol(variable)) and self._is_defined(by, shadowed):
                if by.parameters:
                    raise Unsupported(f"a derivative by a member of {by.name}, which is itself defined")
                return self._set(self._unfold(tree, shadowed | {by}), {by: self._unfold(by, shadowed)})
            case At(variable, body, value):
                return self._set(self._unfold(body, shadowed | {variable}), {variable: self._unfold(value, shadowed)})
        if type(tree) in BINDERS:
            return self._under_binder(tree, shadowed)
        return map_children(tree, lambda child: self._unfold(child, shadowed))

    def _under_binder(self, tree: Node, shadowed: frozenset[Symbol]) -> Node:
        binding, scope = BINDERS[type(tree)]
        inner = shadowed.union(symbol for symbol in bound_symbols(tree) if symbol in self._definitions)

        def unfolded(name: str) -> Any:
            hidden = inner if name in scope else shadowed
            return map_nodes((getattr(tree, name),), lambda child: self._unfold(child, hidden))[0]

        return type(tree)(*(getattr(tree, name) if name == binding else unfolded(name) for name in tree.__match_args__))

    def _is_defined(self, symbol: Symbol, shadowed: frozenset[Symbol]) -> bool:
        return symbol in self._definitions and symbol not in shadowed

    def _open(self, symbol: Symbol, arguments: tuple[Term, ...], shadowed: frozenset[Symbol]) -> Term:
        definition, given = self._definitions[symbol]
        if symbol in self._opening:
            raise Unsupported(f"{symbol.name} is defined in terms of itself")
        if len(arguments) != len(definition.parameters):
            raise Unsupported(f"{symbol.name} stands without its arguments")
        self.used[given] = None
        hidden = shadowed.union(each for each in definition.parameters if each in self._definitions)
        self._opening.add(symbol)
        try:
            body = self._unfold(definition.body, hidden)
        finally:
            self._opening.remove(symbol)
        return self._set(body, dict(zip(definition.parameters, arguments, strict=True)))

    def _set(self, body: Term, values: Mapping[Symbol, Term]) -> Term:
        changed = {symbol: value for symbol, value in values.items() if symbol != value}
        if changed and self._laws and any(isinstance(part, Moment) for part in walk(body)):
            # E[x] depends on the mean of x without mentioning it, so substitution would miss it.
            laws = (self(law) for law in self._laws)
            if hidden := [symbol for law in laws for symbol in free_symbols(law) if symbol in changed]:
                raise Unsupported(f"a moment is taken at another value of {hidden[0].name}, on which its law depends")
        return substitute(body, changed)


@overload
def unfold(tree: Term, givens: Iterable[Given]) -> Term: ...
@overload
def unfold(tree: AnyNode, givens: Iterable[Given]) -> AnyNode: ...
def unfold(tree: Node, givens: Iterable[Given]) -> Node:
    return Unfolder(givens)(tree)


def _total(index: Symbol, body: Term) -> Term:
    return Integral(index, body, Neg(INFINITY), INFINITY) if isinstance(index.domain, Shape) else Sum(index, body)


def _over_support(index: Symbol, law: Law, body: Term) -> Term:
    box = law.spec.support(*law.parameters)
    if box is None and law.spec.is_discrete and law.spec.variable == "scalar":
        box = ONE, shape_of(law.parameters[0]).rows
    if box is None:
        raise Unsupported(f"a mean under the {law.name} law, which is not declared as that of a variable")
    if not law.spec.is_discrete:
        return Integral(index, body, *box)
    count = replace(index, domain=Range(*box))
    return Sum(count, substitute(body, {index: count}))


def _marginal_as_sums(marginal: Marginal) -> Term:
    def summed_out(kept: dict[int, Term]) -> Term:
        spare = {
            position: fresh(Symbol(f"s_{{{position + 1}}}", domain), (marginal,))
            for position, domain in enumerate(marginal.joint.parameters)
            if position not in kept
        }
        total: Term = Apply(marginal.joint, tuple(value for _, value in sorted({**kept, **spare}.items())))
        for index in spare.values():
            total = _total(index, total)
        return total

    joint = summed_out(dict(marginal.of + marginal.given))
    return Div(joint, summed_out(dict(marginal.given))) if marginal.given else joint


def _moment_as_sums(under: Under) -> Term:
    def mean(body: Term) -> Term:
        weighted = body if under.mass == ONE else Mul((under.mass, body))
        if isinstance(under.mass, Density) and under.mass.point == under.index:
            return _over_support(under.index, under.mass.law, weighted)
        return _total(under.index, weighted)

    def centred(body: Term) -> Term:
        return Add((body, Neg(mean(body))))

    def covariance(left: Term, right: Term) -> Term:
        return mean(Mul((centred(left), centred(right) if shape_of(right).is_scalar else Transpose(centred(right)))))

    match under.moment:
        case Expectation(body, ()):
            return mean(body)
        case Variance(body, ()):
            return covariance(body, body)
        case Covariance(left, right, ()):
            return covariance(left, right)
    raise Unsupported("a conditional moment under a named mass function")
