"""Givens that are met by defining a symbol. Each definition says the same or more."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from derivations import terms as t

from ..evaluate.joint import random_symbols
from .declarations import is_function
from .rewriting import HAIR, says_nothing, total, unquantified


def with_definitions(givens: Sequence[t.Given], claim: t.Statement | None) -> tuple[t.Given, ...]:
    """An equation that gives a function, or a variable in terms of random ones, is met by making it a definition."""
    result = [_beyond_its_bound(each, givens) or each for each in givens]
    statements = [unquantified(each.statement)[1] for each in givens]
    if not any(
        isinstance(each, t.Proportional) or (isinstance(each, t.Relation) and each.sign == "=") for each in statements
    ):
        return tuple(result)
    laws = {symbol: each for each in statements if isinstance(each, t.Random) for symbol in random_symbols(each)}
    masses = {each.symbol: each.positions for each in statements if isinstance(each, t.MassFunction)}
    # A derivative sees through a definition, but holds the other side of a mere equation fixed.
    varied = any(
        isinstance(part, t.Derivative | t.Integral | t.Extremum | t.ArgExtremum | t.Proportional)
        for each in (*statements, *([claim] if claim else []))
        for part in t.walk(each)
    )
    for at, statement in enumerate(statements):
        for head, body in _readings(statement):
            symbol, arguments = (head.symbol, head.arguments) if isinstance(head, t.Apply) else (head, ())
            parameters = tuple(dict.fromkeys(each for each in arguments if isinstance(each, t.Symbol)))
            defined = any(isinstance(g.statement, t.Definition) and g.statement.symbol == symbol for g in result)
            if not isinstance(symbol, t.Symbol) or defined or len(parameters) < len(arguments):
                continue
            inside = t.free_symbols(opened := t.unfold(body, result))
            is_random = not varied and _is_random(opened, laws) and (symbol not in laws or says_nothing(laws[symbol]))
            if symbol in inside or symbol in unquantified(givens[at].statement)[0]:
                continue
            if isinstance(statement, t.Proportional):
                if not arguments or not set(statement.variables) <= set(parameters):
                    continue
                body = _with_constant(statement, body, [parameters[k] for k in masses.get(symbol, ())])
            elif not (is_function(symbol) or is_random):
                continue
            result[at] = t.Given(t.Definition(symbol, body, parameters), givens[at].label)
            break
    return tuple(result)


def _beyond_its_bound(given: t.Given, givens: Sequence[t.Given]) -> t.Given | None:
    """g(u) >= b(u) for all u, as g(u) := b(u) + h(u)², if nothing else is said of g everywhere."""
    variables, core = unquantified(given.statement)
    if not variables or not isinstance(core, t.Relation) or core.sign in ("=", "!="):
        return None
    for value, bound, is_above in (
        (core.lhs, core.rhs, core.sign[0] == ">"),
        (core.rhs, core.lhs, core.sign[0] == "<"),
    ):
        if not isinstance(value, t.Apply) or value.arguments != variables or not is_function(value.symbol):
            continue
        general = [each for each in givens if each != given and not isinstance(each.statement, t.Relation)]
        if any(value.symbol in t.free_symbols(each) for each in (bound, *general)):
            continue
        if not set(variables).isdisjoint(t.free_symbols(bound)):
            spare = "" if len(core.sign) == 2 else f" - {t.latex(HAIR)}"
            name = rf"\sqrt{{|{value.symbol.name} - \text{{its bound}}|{spare}}}"
            gap: t.Term = t.Pow(t.Apply(replace(value.symbol, name=name), variables), t.TWO)
            gap = gap if len(core.sign) == 2 else t.add(gap, HAIR)
            return t.Given(
                t.Definition(value.symbol, t.add(bound, gap if is_above else t.Neg(gap)), variables), given.label
            )
    return None


def _is_random(term: t.Node, laws: Mapping[t.Symbol, t.Random]) -> bool:
    if isinstance(term, t.Symbol):
        return term in laws
    if laws.keys().isdisjoint(t.free_symbols(term)):
        return False
    return any(_is_random(each, laws) for each in (term.given if isinstance(term, t.Moment) else t.children(term)))


def _readings(statement: t.Statement) -> list[tuple[t.Term, t.Term]]:
    if isinstance(statement, t.Proportional) or (isinstance(statement, t.Relation) and statement.sign == "="):
        return [(statement.lhs, statement.rhs), (statement.rhs, statement.lhs)]
    return []


def _with_constant(statement: t.Proportional, body: t.Term, normalised: list[t.Symbol]) -> t.Term:
    if statement.additive:
        return t.add(body, t.ONE) if t.shape_of(body).is_scalar else body
    return t.Div(body, total(normalised, body) if normalised else t.TWO)
