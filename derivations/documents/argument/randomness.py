"""Which symbols are random, where a document takes expectations without saying."""

from dataclasses import replace

from derivations.read.formula import Unread
from derivations.terms import (
    Apply,
    Covariance,
    Derivative,
    Entry,
    Given,
    Moment,
    Node,
    Random,
    Shape,
    Step,
    Symbol,
    Term,
    base_symbol,
    children,
    free_symbols,
    walk,
)


def with_randomness(step: Step, opened: Node, constants: frozenset[str]) -> list[Step]:
    """The step with more symbols random, the most general first. `opened` is its claim with definitions unfolded.

    Left alone, the expectation of a symbol that nobody called random is that symbol, and false steps would be proved.
    """
    bodies = [body for part in walk(opened) if isinstance(part, Moment) for body in _bodies(part)]
    laws = [given.statement for given in step.givens if isinstance(given.statement, Random)]
    random = {symbol for law in laws for symbol in _values(law.variable)}
    fixed = {symbol for law in laws for symbol in free_symbols(law)} - random
    outside = set(_outside_moments(opened))

    def is_open(symbol: Symbol) -> bool:
        return symbol not in random and symbol not in fixed and symbol.name not in constants

    needed = {symbol: None for body in bodies if (symbol := base_symbol(body)) and _can_vary(symbol) and is_open(symbol)}
    possible: dict[Symbol, None] = {}
    for body in sorted(bodies, key=lambda body: len(_values(body))):
        inside = [symbol for symbol in _values(body) if is_open(symbol) and symbol not in outside]
        possible.update(dict.fromkeys(inside))
        if not any(symbol in random or symbol in needed for symbol in _values(body)):
            needed.update(dict.fromkeys(inside))
    if bodies and not needed and not any(symbol in random for body in bodies for symbol in _values(body)):
        raise Unread("nothing under the expectation is known to be random")
    choices = dict.fromkeys((tuple(needed | possible), tuple(needed)))
    return [replace(step, givens=step.givens + tuple(map(_random, choice))) for choice in choices]


def idle_derivative(opened: Node, declared: frozenset[str]) -> str | None:
    """The name of an undeclared symbol that is differentiated, though nothing says how it depends on the variable."""
    for part in walk(opened):
        if isinstance(part, Derivative) and base_symbol(part.variable) not in free_symbols(part.body):
            if unknown := [symbol.name for symbol in _values(part.body) if symbol.name not in declared]:
                return unknown[0]
    return None


def _bodies(moment: Moment) -> tuple[Term, ...]:
    return (moment.left, moment.right) if isinstance(moment, Covariance) else (moment.body,)


def _can_vary(symbol: Symbol) -> bool:
    """A function of real arguments is not random, though its argument may be."""
    return isinstance(symbol.domain, Shape) and not any(isinstance(each, Shape) for each in symbol.parameters)


def _values(tree: Node) -> list[Symbol]:
    return [symbol for symbol in free_symbols(tree) if _can_vary(symbol)]


def _outside_moments(tree: Node) -> list[Symbol]:
    found, seen, waiting = [], set(), [tree]
    while waiting:
        if (current := waiting.pop()) not in seen and not isinstance(current, Moment):
            seen.add(current)
            found += [current] if isinstance(current, Symbol) else []
            waiting += children(current)
    return found


def _random(symbol: Symbol) -> Given:
    indices = tuple(Symbol(name, domain) for name, domain in zip("ijkl", symbol.parameters, strict=False))
    variable: Symbol | Apply | Entry = Apply(symbol, indices) if indices else symbol
    return Given(Random(variable), f"`{symbol.name}` is taken to be random")
