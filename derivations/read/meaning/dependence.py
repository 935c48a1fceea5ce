"""What depends on what.

A name that nothing defines would stand as a constant, which passes through every derivative: dL/dw would be 0. So where
a step shows that it varies, it is defined as an arbitrary function of what it varies with, and the chain rule follows.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations import terms as t

from ..formula import Unread
from . import customs
from .drafting.differentials import INCREMENT
from .names import bound_by, names
from .premises import Premise, behind, definitions, is_value
from .resolve.entities import Scope
from .shapes.finishing import POINT
from .spelling import spelled
from .usage import Use


class Dependence(NamedTuple):
    definitions: list[t.Definition]
    constants: list[t.Symbol]  # the undeclared symbols that the claim holds fixed while it varies another


class _Variation(NamedTuple):
    body: t.Term
    variable: t.Term
    is_derivative: bool
    is_needed: bool  # the step means nothing unless the body varies


def dependence(
    claim: t.Statement, premises: Sequence[Premise], unsaid: Collection[t.Symbol], scope: Scope
) -> Dependence:
    own = list(_variations(claim))
    variations = own + [each for premise in premises for each in _variations(premise.statement)]
    if not variations:
        return Dependence([], [])
    _require_known_laws(own, scope)
    graph = _Graph(definitions(premises), variations, unsaid, scope)
    statements = (claim, *(each.statement for each in premises))
    graph.bound.update(each for statement in statements for part in t.walk(statement) for each in t.bound_symbols(part))
    for variation in variations:
        graph.take_stated(variation)
        graph.take_lone(variation, is_zero=_is_said_to_be_zero(variation, claim))
    for variation in sorted(variations, key=lambda each: len(t.free_symbols(each.body))):
        graph.take_needed(variation)
    held = (each for variation in own if variation.is_derivative for each in graph.held_fixed(variation))
    return Dependence([graph.definition(symbol) for symbol in graph.on], list(dict.fromkeys(held)))


def _require_known_laws(variations: Sequence[_Variation], scope: Scope) -> None:
    """A mean varies with the parameters of a law, also of one that was not read."""
    for body, variable, _, _ in variations:
        averaged = (symbol for part in t.walk(body) if isinstance(part, t.Moment) for symbol in t.free_symbols(part))
        for symbol in averaged:
            if getattr(t.base_symbol(variable), "name", None) in scope.unread_laws.get(symbol.name, ()):
                raise Unread(f"the law of `{symbol.name}` is not read, so how its moments vary is not known")


def _variations(statement: t.Statement) -> Iterator[_Variation]:
    for part in t.walk(statement):
        if isinstance(part, t.Derivative) and not getattr(part.variable, "name", "").startswith(POINT):
            body = part.body
            while isinstance(body, t.Derivative):
                body = body.body
            yield _Variation(body, part.variable, True, True)
        elif isinstance(part, t.Extremum | t.ArgExtremum):
            yield from (_Variation(part.body, each, False, isinstance(each.domain, t.Shape)) for each in part.variables)
        elif isinstance(part, t.Integral | t.Limit):
            yield _Variation(part.body, part.variable, False, isinstance(part, t.Limit))
        elif isinstance(part, t.Proportional):
            yield from (
                _Variation(side, each, False, False) for each in part.variables for side in (part.lhs, part.rhs)
            )


def _is_said_to_be_zero(variation: _Variation, claim: t.Statement) -> bool:
    sides = (claim.lhs, claim.rhs) if isinstance(claim, t.Relation) else ()
    return any(side == t.ZERO or isinstance(side, t.Zeros) for side in sides)


class _Graph:
    def __init__(
        self,
        defined: dict[t.Symbol, t.Definition],
        variations: Sequence[_Variation],
        unsaid: Collection[t.Symbol],
        scope: Scope,
    ) -> None:
        self.defined, self.unsaid, self.scope = defined, unsaid, scope
        self.on: dict[t.Symbol, list[t.Symbol]] = {}
        self.bound: set[t.Symbol] = set()  # by a binder anywhere in the step
        self._variations = variations
        self._variables = {t.base_symbol(each.variable) for each in variations}

    def reach(self, tree: t.Node) -> list[t.Symbol]:
        found = behind(tree, self.defined)
        for symbol in found:
            found += [
                each for base in self.on.get(symbol, ()) for each in behind(base, self.defined) if each not in found
            ]
        return found

    def _open(self, variation: _Variation) -> tuple[t.Symbol | None, list[t.Symbol]]:
        """The symbol that is varied, and those in the body that might vary with it."""
        base = t.base_symbol(variation.variable)
        inside = (each for each in behind(variation.body, self.defined) if each not in self.defined and each != base)
        return base, [
            each for each in inside if isinstance(each.domain, t.Shape) and not self.scope.is_constant(each.name)
        ]

    def _add(self, symbol: t.Symbol, base: t.Symbol) -> None:
        if symbol in self.reach(base):
            raise Unread(f"`{symbol.name}` and `{base.name}` are each differentiated by the other")
        if base not in self.on.setdefault(symbol, []):
            self.on[symbol].append(base)

    def take_stated(self, variation: _Variation) -> None:
        """What the words, or a definition that was not read, say that a name depends on."""
        base, inside = self._open(variation)
        for symbol in inside if base else ():
            opaque = self.scope.opaque.get(symbol.name)
            if base and self._is_seen_to_vary(symbol, base):
                self._add(symbol, base)
            if symbol.name in self.scope.sources or (opaque and opaque.is_loose):
                named = self.scope.made_from(symbol.name) if symbol.name in self.scope.sources else None
                sources = [each for each in (*self.defined, *self._variables) if each and self._is_among(each, named)]
                for source in [base] if named is None else [each for each in sources if base in self.reach(each)]:
                    if source and symbol not in self.reach(source):
                        self._add(symbol, source)

    def _is_among(self, symbol: t.Symbol, named: set[str] | None) -> bool:
        """What is made from all the x_j varies with x_i, but what is made from x_{t+1} need not vary with x_t."""
        letter = symbol.name.partition("_")[0]
        trees = (tree for sources in self.scope.sources.values() for tree in sources or ())
        is_whole = any(letter in names(tree) and any(map(bound_by, tree.walk())) for tree in trees)
        return named is not None and (symbol.name in named or (is_whole and letter in named))

    def _is_seen_to_vary(self, symbol: t.Symbol, base: t.Symbol) -> bool:
        """Whether another formula differentiates it by the same variable, or it is written like a loss."""
        variables = map(spelled, self.scope.usage.details(Use.DEPENDENT, symbol.name))
        is_free = symbol in self.unsaid and symbol not in self.reach(base)
        is_output = symbol.name in customs.OUTPUTS and symbol not in self._variables
        is_scripted = symbol.name.partition("_")[2].strip("{}") == base.name and not symbol.parameters
        is_scripted &= customs.letter_of(base.name) in customs.MODEL_PARAMETERS  # the x of mu_x is a label
        return is_free and (is_output or is_scripted or (base.name in variables and not symbol.parameters))

    def take_lone(self, variation: _Variation, is_zero: bool) -> None:
        """The y of dy/dx."""
        base, inside = self._open(variation)
        symbol = t.base_symbol(variation.body.argument if isinstance(variation.body, t.Transpose) else variation.body)
        if (
            base
            and symbol in inside
            and symbol
            and variation.is_derivative
            and base not in self.reach(variation.body)[1:]
        ):
            if symbol in self.unsaid or base == INCREMENT or not (is_zero or symbol in self._variables):
                self._add(symbol, base)

    def take_needed(self, variation: _Variation) -> None:
        base, inside = self._open(variation)
        if base and variation.is_needed and base not in self.reach(variation.body):
            for symbol in inside:
                if (symbol in self.unsaid or base == INCREMENT) and symbol not in self.reach(base):
                    self._add(symbol, base)

    def held_fixed(self, variation: _Variation) -> list[t.Symbol]:
        base, inside = self._open(variation)
        fixed = (each for each in inside if each in self.unsaid and base not in self.reach(each))
        return [each for each in fixed if is_value(each) and each not in self._variables]

    def definition(self, symbol: t.Symbol) -> t.Definition:
        """What it depends on through another variable, it is taken to depend on only through that."""
        every = self.on[symbol]
        direct = [base for base in every if not any(base in self.reach(other)[1:] for other in every if other != base)]
        arguments = [each for base in direct for each in self._values(base)]
        indices = tuple(t.Symbol(f"s_{{{at}}}", over) for at, over in enumerate(symbol.parameters, 1))
        subscripts = symbol.subscripts if symbol.subscripts is not None else len(indices)
        function = replace(symbol, parameters=(*symbol.parameters, *map(t.shape_of, arguments)), subscripts=subscripts)
        return t.Definition(symbol, t.Apply(function, (*indices, *arguments)), indices)

    def _values(self, base: t.Symbol) -> list[t.Term]:
        """A variable as arguments of a function: itself, all its members, or else those that are varied."""
        if not base.parameters:
            return [base]
        ranges = [
            each
            for each in base.parameters
            if isinstance(each, t.Range) and each.first == t.ONE and each.last != t.INFINITY
        ]
        indices = [
            t.index_over(each.last, (base,), letter)
            for each, letter in zip(ranges, customs.FRESH_INDICES, strict=False)
        ]
        member, shape = t.Apply(base, tuple(indices)), base.domain
        if len(ranges) == len(base.parameters) and isinstance(shape, t.Shape):
            if shape.is_column and len(indices) == 1:
                return [t.Columns(indices[0], member)]
            if shape.is_scalar and len(indices) == 2:
                return [t.tabulate(indices, member)]
        members = dict.fromkeys(each.variable for each in self._variations if t.base_symbol(each.variable) == base)
        if all(self.bound.isdisjoint(t.free_symbols(each)) for each in members):
            return list(members)
        raise Unread(f"how other names depend on the members of `{base.name}` is not known")
