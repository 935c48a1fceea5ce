"""Members that are differentiated, and that a step mentions at one index only, as symbols of their own.

In dE/dw_{ij} = dE/da_j da_j/dw_{ij}, nothing depends on there being other members.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from derivations import terms as t

from .premises import Premise, definitions


def singled(
    claim: t.Statement, premises: Sequence[Premise]
) -> tuple[t.Statement, list[Premise], dict[t.Symbol, t.Symbol]]:
    """Also the family of each new symbol."""
    premises, families = list(premises), {}
    parts = (part for tree in (claim, *(each.statement for each in premises)) for part in t.walk(tree))
    is_needed = any(isinstance(part, t.Derivative) and _is_member(part.variable) for part in parts)
    while is_needed and (member := next(_single_members(claim, premises), None)):
        symbol = t.Symbol(t.latex(member), member.symbol.domain)
        families[symbol] = member.symbol
        claim = _named(claim, member, symbol)
        premises = [Premise(_named(statement, member, symbol), fact) for statement, fact in premises]
    return claim, premises, families


def _single_members(claim: t.Statement, premises: Sequence[Premise]) -> Iterator[t.Apply]:
    parts = [part for tree in (claim, *(each.statement for each in premises)) for part in t.walk(tree)]
    derivatives = [part for part in parts if isinstance(part, t.Derivative)]
    members = dict.fromkeys(each for part in derivatives for each in (part.body, part.variable) if _is_member(each))
    defined = definitions(premises)
    bound = {each for part in parts if not isinstance(part, t.Definition) for each in t.bound_symbols(part)}
    general = {
        each for definition in defined.values() if definition.parameters for each in t.free_symbols(definition.body)
    }
    laws = {each for part in parts if isinstance(part, t.Random | t.Independent) for each in t.free_symbols(part)}
    for member in members:
        assert isinstance(member, t.Apply)
        is_alone = all(part is member for part in parts if isinstance(part, t.Apply) and part.symbol == member.symbol)
        if is_alone and bound.isdisjoint(t.free_symbols(member)) and member.symbol not in general | laws:
            yield member


def _is_member(term: t.Term) -> bool:
    return isinstance(term, t.Apply) and not any(isinstance(each, t.Shape) for each in term.symbol.parameters)


def _named(tree: Any, member: t.Apply, symbol: t.Symbol) -> Any:
    if isinstance(tree, t.Definition) and tree.symbol == member.symbol:
        return t.Definition(symbol, t.substitute(tree.body, dict(zip(tree.parameters, member.arguments, strict=True))))
    return symbol if tree is member else t.map_children(tree, lambda child: _named(child, member, symbol))
