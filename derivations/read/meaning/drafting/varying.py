"""What a derivative of a function is taken by, where that is only implied."""

from ...formula import Syntax
from .. import customs
from ..facts import Defines
from ..names import Head, called, head, names, plain_name
from ..reading import Guess, Guessed
from ..spelling import spelled
from ..usage import Use
from .operators import Operator, is_turned
from .reader import Reader, unread


def positions(reader: Reader, found: Operator, call: Head) -> tuple[int, ...] | None:
    """The arguments that the variables name, where the function is taken at another point: d f(x_0) / dx."""
    entity = reader.scope.function(call)
    models = [entity.heading] if entity and entity.heading else reader.scope.usage.heads(Use.CALLED, call.whole)
    found_at = []
    for variable in found.variables:
        name = spelled(variable.parts[0] if is_turned(variable) else variable)
        if name in {each for argument in call.arguments for each in _wholes(argument)}:
            return None
        places = [
            at
            for each in models
            for at, part in enumerate(each.arguments)
            if spelled(part) == name and len(each.arguments) == len(call.arguments)
        ]
        places += [at for at, each in enumerate(call.arguments) if _is_value_of(each, name)]
        if not places:
            return None
        found_at.append(places[0])
    return tuple(found_at) or None


def _wholes(tree: Syntax) -> list[str]:
    """The names in it, of which x_t is one and x is not."""
    lone = head(tree) if tree.bare.kind != "run" else None
    return [lone.whole] if lone else [name for part in tree.parts for name in _wholes(part)]


def _is_value_of(argument: Syntax, variable: str) -> bool:
    """x_t, x^* and \\hat{x} are values of x."""
    lone = head(argument)
    return (
        lone is not None
        and not lone.arguments
        and customs.without_bold(customs.stem(lone.name)) == customs.without_bold(variable)
        and not any(name in customs.INDICES for index in lone.indices[lone.is_raised :] for name in names(index))
    )


def held_fixed(reader: Reader, found: Operator, call: Head) -> tuple[int, ...] | None:
    """A partial derivative of f(x, y) by x holds y fixed, even where y is a function of x."""
    arguments = [plain_name(each) for each in call.arguments]
    variables = [plain_name(each) for each in found.variables]
    scope = reader.scope
    others = [name for name in arguments if name and name not in variables]
    is_tied = any(
        isinstance(getattr(scope.values.get(name), "origin", None), Defines) or scope.usage.has(Use.DEPENDENT, name)
        for name in others
    )
    if found.is_total or not is_tied or not variables or not all(name and name in arguments for name in variables):
        return None
    return None if reader.otherwise("with the total derivative") else tuple(map(arguments.index, variables))


def with_arguments(reader: Reader, found: Operator, body: Syntax) -> Syntax:
    """The call that the bare name of a function stands for under this derivative."""
    lone = head(body)
    if lone is None or lone.arguments or lone.squared or not reader.is_free(lone.whole):
        return body
    scope = reader.scope
    if call := scope.usual_call(lone.whole):
        return called(body, *call.arguments, bar=call.bar)
    is_unary = (lone.whole, 1) in scope.functions or any(
        len(each.arguments) == 1 for each in scope.usage.heads(Use.CALLED, lone.whole)
    )
    return called(body, found.variables[0]) if is_unary and found.variables and plain_name(found.variables[0]) else body


def implied_positions(reader: Reader, found: Operator, call: Head) -> tuple[int, ...] | None:
    """A bare nabla is by the only argument, or by the one that other gradients name; or else by the first."""
    if len(call.arguments) == 1:
        return (0,) * found.order
    varied = list(reader.scope.usage.named(Use.VARIED))
    named = [
        at
        for at, each in enumerate(call.arguments)
        if any(spelled(each) == name or _is_value_of(each, name) for name in varied)
    ]
    if len(named) == 1:
        return (named[0],) * found.order
    last = reader.otherwise("with the gradient by the last argument")
    return (len(call.arguments) - 1 if last else 0,) * found.order


def implied_variable(reader: Reader, body: Syntax) -> Syntax:
    scope = reader.scope
    letters = [
        name for name in dict.fromkeys(_wholes(body)) if not scope.is_function(name) and not scope.is_index(name)
    ]
    calls_in = (call for name in names(body) for call in scope.usage.heads(Use.CALLED, name))
    firsts = [name for name in dict.fromkeys(spelled(call.arguments[0]) for call in calls_in) if name in letters]
    varied = [name for name in letters if scope.usage.has(Use.VARIED, name)]
    every = (call for name in scope.usage.named(Use.CALLED) for call in scope.usage.heads(Use.CALLED, name))
    usual = list(dict.fromkeys(name for call in every if (name := spelled(call.arguments[0])) in letters))
    only = letters if not head(body) else []
    found = next((each for each in (varied, firsts, usual, only) if len(each) == 1), None)
    if found is None:
        if len(found := [name for name in letters if customs.without_bold(name) in customs.GRADIENTS_BY]) != 1:
            raise unread("the variable of this gradient is not named", body)
        reader.guesses[Guess(Guessed.MEANING, found[0], cause="the variable of the gradient")] = None
    return next(
        part
        for part in body.walk()
        if part.kind != "run" and (lone := head(part)) and lone.whole == found[0] and not lone.squared
    )
