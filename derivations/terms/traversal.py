"""Walking over terms and statements."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from .algebra import ArgExtremum, At, Columns, Entry, Extremum, Integral, Limit, Product, Sum
from .node import AnyNode, Node, Term, map_nodes, nodes_in
from .probability.nodes import Information, Under
from .statements import Definition, ForAll
from .symbols import Apply, Symbol

# For each binder: the field that holds what it binds, and the fields in which that is bound.
BINDERS: dict[type[Node], tuple[str, tuple[str, ...]]] = {
    Sum: ("index", ("body",)),
    Product: ("index", ("body",)),
    Columns: ("index", ("body",)),
    Information: ("index", ("mass", "other")),
    Under: ("index", ("mass", "moment")),
    Integral: ("variable", ("body",)),
    Limit: ("variable", ("body",)),
    At: ("variable", ("body",)),
    Extremum: ("variables", ("body",)),
    ArgExtremum: ("variables", ("body",)),
    ForAll: ("variables", ("statement",)),
    Definition: ("parameters", ("body",)),
}


def children(tree: Node) -> Iterator[Node]:
    """The nodes directly below, in the order of the fields. A symbol has none."""
    return iter(_children(tree))


@lru_cache(maxsize=16384)
def _children(tree: Node) -> tuple[Node, ...]:
    return () if isinstance(tree, Symbol) else tuple(nodes_in(tree.fields()))


def map_children(tree: AnyNode, change: Callable[[Any], Node]) -> AnyNode:
    """The same node over changed children. It knows nothing of binding: to replace symbols, use `substitute`."""
    if isinstance(tree, Symbol):
        return tree
    old = tree.fields()
    new = map_nodes(old, change)
    return tree if new == old else type(tree)(*new)


def walk(tree: Node) -> Iterator[Node]:
    """Each distinct node once, parents first."""
    seen: set[Node] = set()
    waiting = [tree]
    while waiting:
        current = waiting.pop()
        if current not in seen:
            seen.add(current)
            yield current
            waiting.extend(_children(current)[::-1])


def bound_symbols(tree: Node) -> tuple[Symbol, ...]:
    """What this node itself binds."""
    if type(tree) not in BINDERS:
        return ()
    bound: Symbol | tuple[Symbol, ...] = getattr(tree, BINDERS[type(tree)][0])
    return (bound,) if isinstance(bound, Symbol) else bound


@lru_cache(maxsize=16384)
def free_symbols(tree: Node) -> tuple[Symbol, ...]:
    """The symbols that stand unbound, limits of sums included, in order of appearance. Definitions are not opened."""
    if isinstance(tree, Symbol):
        return (tree,)
    if type(tree) not in BINDERS:
        return tuple(dict.fromkeys(symbol for child in children(tree) for symbol in free_symbols(child)))
    binding, scope = BINDERS[type(tree)]
    bound = bound_symbols(tree)
    found = [
        symbol
        for position, variable in enumerate(bound)
        for symbol in free_symbols(variable.domain)
        if symbol not in bound[:position]
    ]
    for name in tree.__match_args__:
        if name != binding:
            for child in nodes_in((getattr(tree, name),)):
                found += [symbol for symbol in free_symbols(child) if name not in scope or symbol not in bound]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=16384)
def symbols_in(tree: Node) -> tuple[Symbol, ...]:
    """Every symbol that is mentioned, free or bound, and the sizes in their domains."""
    itself = (tree,) if isinstance(tree, Symbol) else ()
    below = (symbol for child in nodes_in(tree.fields()) for symbol in symbols_in(child))
    return tuple(dict.fromkeys((*itself, *below)))


def base_symbol(variable: Term) -> Symbol | None:
    """The symbol of which `variable` is the whole, a member or an entry."""
    match variable:
        case Symbol():
            return variable
        case Apply(symbol):
            return symbol
        case Entry(of):
            return base_symbol(of)
    return None
