"""What the passes of this package share. Each takes a step, with no definitions left in it, to another such step."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..algebra import Integral, Neg, Sum
from ..conditions import Relation
from ..errors import Unsupported
from ..node import AnyNode, Node, Statement, Term
from ..statements import Definition, ForAll, Given, MassFunction, Step
from ..substitution import fresh
from ..symbols import INFINITY, ONE, ZERO, Apply, Domain, Shape, Symbol
from ..traversal import bound_symbols, free_symbols, map_children, walk
from ..unfolding import Unfolder
from .lines import place_of
from .nodes import Depends, OverPaths, Probability, Separated


def has_joints(tree: Node) -> bool:
    return any(isinstance(part, Probability | Separated | Depends | OverPaths) for part in walk(tree))


def has_densities(step: Step) -> bool:
    """Whether a mass function has a real argument."""
    masses = (each.statement.symbol for each in step.givens if isinstance(each.statement, MassFunction))
    return any(isinstance(domain, Shape) for symbol in masses for domain in symbol.parameters)


def opened(given: Given, givens: Sequence[Given]) -> tuple[list[Given], list[Given]]:
    """What the given says once definitions are opened, and the definitions that this took."""
    unfold, statements = Unfolder(givens), [given.statement]
    defined = {each.statement.symbol for each in givens if isinstance(each.statement, Definition)}
    if isinstance(mass := given.statement, MassFunction) and mass.symbol in defined:
        values = tuple(Symbol(f"s_{{{at + 1}}}", domain) for at, domain in enumerate(mass.symbol.parameters))
        statements = normalised(Apply(mass.symbol, values), values, mass.positions)
    said = (rewritten(unfold(each), _over_one_member) for each in statements if not isinstance(each, Definition))
    found = [replace(given, statement=each) for each in said]
    return found, list(unfold.used)


def _over_one_member(part: Node) -> Term | None:
    """A sum over one member is a plain one, if every other member in it is evidently another."""
    if not isinstance(part, OverPaths) or part.kind != "sum" or part.first != part.last or part.fixed:
        return None
    family, own = part.family, place_of(part.first)
    members = [each for each in walk(part.body) if isinstance(each, Apply) and each.symbol == family]
    places = {each: place_of(each.arguments[0]) for each in members}
    if own is None or not all(at and at.base == own.base for at in places.values()):
        return None
    if any(own.base in bound_symbols(each) or getattr(each, "family", None) == family for each in walk(part.body)):
        return None
    if family in free_symbols(rewritten(part.body, dict.fromkeys(members, ONE).get)):
        return None
    value = fresh(Symbol(f"{{{family.name}}}", family.domain), [part])
    return total_over([value], rewritten(part.body, {each: value for each in members if places[each] == own}.get))


def normalised(mass: Term, values: Sequence[Symbol], positions: Iterable[int]) -> list[Statement]:
    summed = [values[at] for at in positions]
    total = Relation("=", total_over(summed, mass), ONE)
    return [for_all(values, Relation(">", mass, ZERO)), for_all([v for v in values if v not in summed], total)]


def for_all(variables: Sequence[Symbol], statement: Statement) -> Statement:
    return ForAll(tuple(variables), statement) if variables else statement


def unquantified(statement: Statement) -> tuple[tuple[Symbol, ...], Statement]:
    if not isinstance(statement, ForAll):
        return (), statement
    variables, core = unquantified(statement.statement)
    return statement.variables + variables, core


def total_over(variables: Sequence[Symbol], body: Term) -> Term:
    """Against the base measure of each: a sum, or an integral over the whole space."""
    for each in reversed(variables):
        body = Integral(each, body, Neg(INFINITY), INFINITY) if isinstance(each.domain, Shape) else Sum(each, body)
    return body


def rewritten(tree: AnyNode, change: Callable[[Any], Node | None]) -> AnyNode:
    """From the leaves up. It knows nothing of binding."""
    done: dict[Node, Any] = {}

    def visit(part: Node) -> Any:
        if part not in done:
            inner = map_children(part, visit)
            done[part] = change(inner) or inner
        return done[part]

    result: AnyNode = visit(tree)
    return result


def calls_in(*trees: Node) -> Iterator[Probability]:
    return (part for tree in trees for part in walk(tree) if isinstance(part, Probability))


def domain_of(value: Term) -> Domain | None:
    symbol = value.symbol if isinstance(value, Apply) else value
    return symbol.domain if isinstance(symbol, Symbol) else None


def refuse(what: str) -> Unsupported:
    return Unsupported(f"the densities here are not of one joint: {what}")
