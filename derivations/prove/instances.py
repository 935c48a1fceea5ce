"""Uses of a given that holds for every value of a real variable, which the ring has no way to state."""

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t

from . import limits


def instantiated(step: t.Step) -> dict[t.Given, t.Given]:
    """The givens to prove the step from, each with the one that it comes from."""
    found = {}
    for given in step.givens:
        statement = given.statement
        if isinstance(statement, t.ForAll) and any(isinstance(each.domain, t.Shape) for each in statement.variables):
            found |= {replace(given, statement=each): given for each in _instances(statement, step)}
        else:
            found[given] = given
    return found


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
    for values in list(choices)[: limits.EQUATIONS]:
        bound = [each for value in values for each in t.free_symbols(value) if each not in free and each not in real]
        if not any(isinstance(each.domain, t.Shape) or each in indices for each in bound):
            instance = t.substitute(inner, dict(zip(real, values, strict=True)))
            yield t.ForAll((*indices, *dict.fromkeys(bound)), instance) if indices or bound else instance
