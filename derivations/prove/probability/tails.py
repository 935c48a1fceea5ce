"""Bounds on probabilities that hold outcome by outcome: Markov's, Chebyshev's, Chernoff's and the union bound.

A probability becomes an unknown of which only its bounds are given, and what is left is an inequality of algebra.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derivations import terms as t
from derivations.terms.budget import budget
from derivations.terms.probability.opening import rewritten

Bound = tuple[t.Sign, t.Term, list[t.Statement]]  # how the mean compares with a term, and what that needs


def by_bounds(step: t.Step) -> Iterator[list[t.Step]]:
    """Lists of steps, each of which together implies this one."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign in ("=", "!="):
        return
    found = ((mean, bound) for mean in outermost_means(claim) for bound in _bounds(mean.body, claim))
    for mean, (sign, value, needs) in islice(found, budget().first_goals):
        unknown = t.fresh(t.Symbol(r"\pi"), [step])
        bounded = t.Step(
            rewritten(claim, {mean: unknown}.get), (*step.givens, t.Given(t.Relation(sign, unknown, value)))
        )
        yield [*(t.Step(each, step.givens) for each in needs), bounded]


def outermost_means(claim: t.Statement) -> list[t.Expectation]:
    """The plain ones that have one value throughout the claim."""
    varying = (part for part in t.walk(claim) if t.bound_symbols(part) or isinstance(part, t.Derivative))
    inner = {each for part in varying for each in t.walk(part)}
    return [each for each in t.walk(claim) if isinstance(each, t.Expectation) and not each.given and each not in inner]


def random_symbols(step: t.Step) -> set[t.Symbol]:
    laws = (each.statement for each in step.givens if isinstance(each.statement, t.Random))
    return {symbol for each in laws for symbol in t.free_symbols(each.variable)}


def _bounds(body: t.Term, claim: t.Statement) -> Iterator[Bound]:
    match body, t.indicated(body):
        case t.Add((t.ONE, t.Neg(inner))), _:
            for sign, value, needs in _bounds(inner, claim):
                yield "<=" if sign == ">=" else ">=", t.subtract(t.ONE, value), needs
        case t.Product(index, factor, ()), _:
            misses = t.Sum(index, t.subtract(t.ONE, t.Expectation(factor)))
            within = (t.Relation(">=", factor, t.ZERO), t.Relation("<=", factor, t.ONE))
            yield ">=", t.subtract(t.ONE, misses), [t.ForAll((index,), each) for each in within]
        case _, t.Relation(">" | ">=", high, low) | t.Relation("<" | "<=", low, high):
            yield from (("<=", value, needs) for value, needs in _tails(high, low, claim))
            yield from ((">=", t.subtract(t.ONE, value), needs) for value, needs in _tails(low, high, claim))
    if t.indicated(body):
        yield from (("<=", t.ONE, []), (">=", t.ZERO, []))


def _tails(high: t.Term, low: t.Term, claim: t.Statement) -> Iterator[tuple[t.Term, list[t.Statement]]]:
    """Means of functions that are never negative, and at least 1 wherever `high` is at least `low`."""
    for part in t.walk(claim):
        match part:
            case t.Call("exp", exponent) | t.Pow(t.Call("exp", t.ONE), exponent):
                for rate in (
                    each for each in t.free_symbols(exponent) if each not in t.free_symbols(t.Add((high, low)))
                ):
                    if rate.domain == t.SCALAR and not rate.parameters:
                        for signed in (rate, t.Neg(rate)):
                            tilted = t.Call("exp", t.Mul((signed, t.subtract(high, low))))
                            yield t.Expectation(tilted), [t.Relation(">=", signed, t.ZERO)]
                        return
    if t.shape_of(high).is_scalar:
        positive: list[t.Statement] = [t.Relation(">", low, t.ZERO)]
        yield t.Expectation(t.Div(t.Pow(high, t.TWO), t.Pow(low, t.TWO))), positive
        yield t.Expectation(t.Div(high, low)), [*positive, t.Relation(">=", high, t.ZERO)]


def by_exchange(step: t.Step) -> Iterator[list[t.Step]]:
    """The integral of a mean is the mean of the integral, where that is of something never negative (Tonelli)."""
    laws = [each.statement for each in step.givens if isinstance(each.statement, t.Random)]
    random = random_symbols(step)
    for part in t.walk(step.claim):
        if isinstance(part, t.Integral) and degree(part.body) == 1 and t.shape_of(part.body).is_scalar:
            x, outside = part.variable, rewritten(part, lambda each: t.ONE if isinstance(each, t.Expectation) else None)
            if random.isdisjoint(t.symbols_in(outside)) and not any(x in t.free_symbols(each) for each in laws):
                body = rewritten(part.body, lambda each: each.body if isinstance(each, t.Expectation) else None)
                ends = ((part.lower, x), (x, part.upper))
                inside = [t.Given(t.Relation("<", *pair)) for pair in ends if t.INFINITY not in t.walk(t.Add(pair))]
                others = [each for each in step.givens if x not in t.free_symbols(each)]
                mean = t.Expectation(replace(part, body=body))
                sign = t.Step(t.Relation(">=", body, t.ZERO), (*others, *inside))
                if t.INFINITY in (part.upper, getattr(part.lower, "argument", None)):  # so that it runs forwards
                    yield [sign, t.Step(rewritten(step.claim, {part: mean}.get), step.givens)]


def degree(term: t.Term) -> int:
    """1 if the term is affine in plain means, 0 if it has none, and otherwise more."""
    match term:
        case t.Expectation(body, ()):
            return 1 + degree(body)
        case t.Add(terms):
            return max(map(degree, terms))
        case t.Mul(factors):
            return sum(map(degree, factors))
        case t.Neg(argument):
            return degree(argument)
        case t.Div(top, bottom):
            return degree(top) + 2 * degree(bottom)
    return 2 * any(isinstance(part, t.Moment) for part in t.walk(term))
