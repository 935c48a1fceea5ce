"""Entropy and its relatives, in nats, and the probabilities of events."""

from typing import Any, Literal

from derivations import terms as t

from .declaration import merge
from .expression import Expression, Operand, build, lift, symbol_of
from .notions import indicator
from .probability import Distribution, E, several, variable_of

Mass = Operand | Distribution


def probability(*conditions: Any, given: Operand = None) -> Expression:
    """That all the conditions hold, as in `probability(x > 0)`, or that they do given some random variables."""
    return E(indicator(*conditions), given=given)


def entropy(of: Mass, *, over: Operand = None, given: Operand = None) -> Expression:
    """Of a law, of a random term, or of a density `p(x)`: over its first argument, unless `over` says."""
    if isinstance(of, Distribution) or over is not None or not _is_random(lift(of)):
        if given is not None:
            raise TypeError("`given` goes with a random variable: condition a mass function by its arguments")
        return cross_entropy(of, of, over=over)
    return build(lambda body, *conditions: t.Entropy(body, conditions), of, *several(given))


def mutual_information(left: Operand, right: Operand) -> Expression:
    """Of two random terms."""
    return entropy(left) - entropy(left, given=right)


def cross_entropy(mass: Mass, other: Mass, *, over: Operand = None) -> Expression:
    """The mean of -log `other` under `mass`."""
    return _information("cross-entropy", mass, other, over)


def kl(mass: Mass, other: Mass, *, over: Operand = None) -> Expression:
    """The Kullback-Leibler divergence: the mean of log(mass / other) under `mass`."""
    return _information("divergence", mass, other, over)


def _is_random(value: Expression) -> bool:
    laws = (each.statement for each in value.givens if isinstance(each.statement, t.Random))
    random = {symbol for each in laws for symbol in t.free_symbols(each.variable)}
    return any(
        each in random and isinstance(each.domain, t.Shape)
        for each in t.free_symbols(t.unfold(value.term, value.givens))
    )


def _information(kind: Literal["cross-entropy", "divergence"], mass: Mass, other: Mass, over: Operand) -> Expression:
    if over is not None:
        point = lift(over)
    elif isinstance(mass, Distribution) and isinstance(other, Distribution):
        symbol = t.fresh(t.Symbol("x", t.law_shape(mass.law)), (mass.law, other.law))
        point = Expression(symbol, merge(mass.context, other.context))
    else:
        point = variable_of(lift(other if isinstance(mass, Distribution) else mass))
    sides = (each.pdf(point) if isinstance(each, Distribution) else each for each in (mass, other))
    return build(lambda _, first, second: t.Information(kind, symbol_of(point), first, second), point, *sides)
