"""Replacing symbols without capturing any."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, overload

from .algebra import ArgExtremum, At, Derivative, Extremum
from .errors import Unsupported
from .node import AnyNode, Node, Term, map_nodes
from .symbols import Shape, Symbol
from .traversal import BINDERS, base_symbol, bound_symbols, free_symbols, map_children, symbols_in


def fresh(symbol: Symbol, avoid: Iterable[Node]) -> Symbol:
    """`symbol`, primed until no symbol in `avoid` has its name."""
    taken = {other.name for tree in avoid for other in symbols_in(tree)}
    name = symbol.name
    while name in taken:
        name += "'"
    return replace(symbol, name=name)


@overload
def substitute(tree: Term, values: Mapping[Symbol, Term]) -> Term: ...
@overload
def substitute(tree: AnyNode, values: Mapping[Symbol, Term]) -> AnyNode: ...
def substitute(tree: Node, values: Mapping[Symbol, Term]) -> Node:
    """Replace free symbols, all at once. A family can be replaced only by another, and shapes are left as they are."""
    result: Node = _Substitution({symbol: value for symbol, value in values.items() if symbol != value})(tree)
    return result


class _Substitution:
    def __init__(self, values: Mapping[Symbol, Term]) -> None:
        self.values = values
        self.done: dict[Node, Node] = {}

    def __call__(self, tree: Node) -> Any:
        if isinstance(tree, Symbol):
            return self.values.get(tree, tree)
        if tree not in self.done:
            live = {symbol: self.values[symbol] for symbol in free_symbols(tree) if symbol in self.values}
            self.done[tree] = self._replace(tree, live) if live else tree
        return self.done[tree]

    def _replace(self, tree: Node, live: dict[Symbol, Term]) -> Node:
        if type(tree) in BINDERS:
            return self._under_binder(tree, live)
        if isinstance(tree, Derivative) and (variable := base_symbol(tree.variable)):
            captured = any(variable in free_symbols(value) for value in live.values())
            if variable in live or captured:
                return _derivative_at(tree, variable, live)
        return map_children(tree, self)

    def _under_binder(self, tree: Node, live: dict[Symbol, Term]) -> Node:
        binding, scope = BINDERS[type(tree)]
        old = bound_symbols(tree)
        inner = {symbol: value for symbol, value in live.items() if symbol not in old}
        incoming = {symbol.name for value in live.values() for symbol in free_symbols(value)}
        new: list[Symbol] = []
        for variable in old:
            renamed = replace(variable, domain=_Substitution(live | inner)(variable.domain))
            if variable.name in incoming:
                if isinstance(tree, Extremum | ArgExtremum) and isinstance(variable.domain, Shape):
                    # Under another name the variable would lose the givens that bound it.
                    raise Unsupported(f"{variable.name} stands both inside and outside a maximum or minimum over it")
                renamed = fresh(renamed, (tree, *live.values(), *new))
            inner[variable] = renamed
            new.append(renamed)
        within = _Substitution({symbol: value for symbol, value in inner.items() if symbol != value})
        fields = {
            name: map_nodes((getattr(tree, name),), within if name in scope else self)[0]
            for name in tree.__match_args__
            if name != binding
        }
        fields[binding] = new[0] if isinstance(getattr(tree, binding), Symbol) else tuple(new)
        return type(tree)(**fields)


def _derivative_at(derivative: Derivative, variable: Symbol, live: dict[Symbol, Term]) -> Term:
    """f'(x) at x = a is not the derivative of f(a): differentiate by a twin of x, and only then set it."""
    if variable.parameters:
        raise Unsupported(f"a derivative by a member of {variable.name}, taken at another point")
    twin = fresh(variable, (derivative, *live.values()))
    return At(twin, map_children(derivative, _Substitution({**live, variable: twin})), live.get(variable, variable))
