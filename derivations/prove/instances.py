"""Consequences of givens that the ring has no way to state: a "for every real value", and an independence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from derivations import terms as t
from derivations.terms.budget import budget


def instantiated(step: t.Step) -> dict[t.Given, t.Given]:
    """The givens to prove the step from, each with the one that it comes from."""
    found: dict[t.Given, t.Given] = {}
    for given in step.givens:
        statement = given.statement
        if isinstance(statement, t.ForAll) and any(isinstance(each.domain, t.Shape) for each in statement.variables):
            found |= {replace(given, statement=each): given for each in _instances(statement, step)}
        else:
            found[given] = given
        if isinstance(statement, t.Independent):
            found |= {replace(given, statement=each): given for each in _uncorrelated(statement, step.givens)}
    return found


def _uncorrelated(statement: t.Independent, givens: Sequence[t.Given]) -> Iterator[t.Statement]:
    """The model keeps the independence of whole symbols. That of other terms says something of their parameters."""
    if any(isinstance(part, t.Symbol) and part.parameters for part in (*statement.parts, *statement.given)):
        return
    for left, right in combinations(statement.parts, 2):
        if not all(isinstance(t.unfold(part, givens), t.Symbol | t.Apply) for part in (left, right)):
            covariance = t.Covariance(left, right, statement.given)
            size = t.shape_of(covariance)
            yield t.Relation("=", covariance, t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns))


def _instances(statement: t.ForAll, step: t.Step) -> Iterator[t.Statement]:
    variables, inner = statement.variables, statement.statement
    others = [given.statement for given in step.givens if given.statement is not statement]
    if any(variable in t.free_symbols(other) for other in others for variable in variables):
        # The bounds on the variable may be meant as the range of "every", so only its own value is safe.
        yield inner
        return
    if isinstance(inner, t.Relation) and inner.sign == "=" and isinstance(inner.lhs, t.Apply):
        function, arguments = inner.lhs.symbol, inner.lhs.arguments
        is_new = function not in t.free_symbols(inner.rhs) and not any(function in t.free_symbols(o) for o in others)
        if is_new and arguments == variables and tuple(each.domain for each in variables) == function.parameters:
            yield t.Definition(function, inner.rhs, variables)
            return
    claim = t.unfold(step.claim, step.givens)
    free, indices = t.free_symbols(claim), tuple(each for each in variables if not isinstance(each.domain, t.Shape))
    real = [each for each in variables if each not in indices]
    uses = [part for part in t.walk(claim) if isinstance(part, t.Apply)]
    choices: dict[tuple[t.Term, ...], None] = {tuple(real): None}
    for pattern in t.walk(inner):
        if isinstance(pattern, t.Apply) and set(real) <= set(pattern.arguments):
            for use in uses:
                if use.symbol == pattern.symbol:
                    choices[tuple(use.arguments[pattern.arguments.index(each)] for each in real)] = None
    for values in list(choices)[: budget().equations]:
        bound = [each for value in values for each in t.free_symbols(value) if each not in free and each not in real]
        if not any(isinstance(each.domain, t.Shape) or each in indices for each in bound):
            instance = t.substitute(inner, dict(zip(real, values, strict=True)))
            yield t.ForAll((*indices, *dict.fromkeys(bound)), instance) if indices or bound else instance
