"""Which symbols are random, where a document takes expectations without saying.

Left alone, the mean of a symbol that nobody called random is that symbol, and false steps would be proved.
"""

from collections.abc import Collection, Iterator, Sequence

from derivations import terms as t

from ...formula import Unread
from .. import customs
from ..premises import Premise, behind, definitions, is_value
from ..resolve.entities import Scope
from ..usage import Use


def taken_as_random(
    claim: t.Statement, premises: Sequence[Premise], named: Collection[str], scope: Scope
) -> tuple[list[t.Random], list[t.Symbol]]:
    """What must be random for the moments to mean something, and the undeclared symbols that are left constant in them.

    The subscripts of moments have `named` some.
    """
    defined = definitions(premises)
    statements = [claim, *(each for each, _ in premises if not isinstance(each, t.Random))]
    bodies = [body for each in statements for body in _averaged(each)]
    if not bodies:
        return [], []
    laws = [each for each, _ in premises if isinstance(each, t.Random)]
    random = {
        symbol
        for law in laws
        for symbol in t.free_symbols(law.variable)
        if is_value(symbol) or symbol == t.base_symbol(law.variable)
    }
    parameters = {symbol for law in laws for symbol in t.free_symbols(law)} - random

    def may_be(symbol: t.Symbol) -> bool:
        is_plain = laws and scope.is_declared(symbol.name) and symbol.name not in scope.sources
        is_fixed = symbol in parameters or scope.is_constant(symbol.name) or is_plain
        return is_value(symbol) and symbol not in defined and (symbol.name in named or not is_fixed)

    insides = sorted(
        ([each for each in behind(body, defined) if each in random or may_be(each)] for body in bodies), key=len
    )
    outside = set(_outside(claim))
    needed = {
        each: None for inside in insides for each in inside if each.name in named or _looks_random(each, scope, random)
    }
    for inside in insides:
        if not any(each in random or each in needed for each in inside):
            needed |= dict.fromkeys(
                [each for each in inside if each not in outside]
                or [each for each in inside if not scope.is_declared(each.name)]
            )
    # What is made from a name that has only now turned out to be random is random too.
    needed |= {each: None for inside in insides for each in inside if _looks_random(each, scope, {*random, *needed})}
    for body in _averaged(claim):
        _require_random(behind(body, defined), random | needed.keys(), defined, scope)
    within = dict.fromkeys(each for body in _averaged(claim) for each in behind(body, defined))
    constant = [
        each
        for each in within
        if may_be(each) and each not in random | needed.keys() and not scope.is_declared(each.name)
    ]
    return [t.Random(_every_member(each)) for each in needed if each not in random], constant


def _averaged(tree: t.Node) -> Iterator[t.Term]:
    """What stands under each moment that does not name its own variable, and what a law is claimed of."""
    if isinstance(tree, t.Under):
        yield from (body for part in (tree.mass, *t.children(tree.moment)) for body in _averaged(part))
        return
    if isinstance(tree, t.Moment):
        parts = (each.term if isinstance(each, t.Observation) else each for each in t.children(tree))
        yield from (each for each in parts if isinstance(each, t.Term))
    for child in t.children(tree) if _has_moment(tree) else ():
        yield from _averaged(child)


def _has_moment(tree: t.Node) -> bool:
    return any(isinstance(part, t.Moment) for part in t.walk(tree))


def _outside(tree: t.Node) -> Iterator[t.Symbol]:
    if not _has_moment(tree):
        yield from t.free_symbols(tree)
    elif not isinstance(tree, t.Moment):
        yield from (symbol for child in t.children(tree) for symbol in _outside(child))


def _looks_random(symbol: t.Symbol, scope: Scope, random: Collection[t.Symbol]) -> bool:
    name = symbol.name
    if name in scope.sources or name in scope.opaque:
        on = scope.made_from(name) if name in scope.sources else None
        if on is None or any(each.name in on or each.name.partition("_")[0] in on for each in random):
            return True
    accent = customs.accent_of(name)
    is_mean = (
        accent is not None and accent[0] == "bar" and any(each.name == accent[1] and each.parameters for each in random)
    )
    alone = (each.whole for base in scope.usage.named(Use.AVERAGED) for each in scope.usage.heads(Use.AVERAGED, base))
    is_alone = scope.usage.has(Use.AVERAGED, name) if symbol.parameters else name in alone
    is_usual = name in customs.VARIABLES and symbol.domain == t.SCALAR and not scope.is_declared(name)
    return is_alone or is_mean or is_usual or (customs.is_noisy(name) and not scope.is_declared(name))


def _require_random(
    inside: list[t.Symbol], random: Collection[t.Symbol], defined: Collection[t.Symbol], scope: Scope
) -> None:
    unsaid = [
        each
        for each in inside
        if each not in defined and not scope.is_declared(each.name) and not scope.is_constant(each.name)
    ]
    unsaid = [each for each in unsaid if isinstance(each.domain, t.Shape)]
    if unsaid and not any(each in random for each in inside):
        raise Unread(f"nothing in a moment is declared random: is `{unsaid[-1].name}`?")


def _every_member(symbol: t.Symbol) -> t.Term:
    indices = tuple(
        t.Symbol(letter, over) for letter, over in zip(customs.FRESH_INDICES, symbol.parameters, strict=False)
    )
    return t.Apply(symbol, indices) if indices else symbol
