"""Declaring the functions that are defined, and the joint mass functions that are only used."""

from derivations import terms as t

from ..formula import Syntax
from .drafts import OPEN, unknown_range
from .names import PROBABILITIES, Head, head, names, plain_name, spelled, stem
from .scope import Function, Joint, Scope, function_name


def declare_function(scope: Scope, lone: Head, left: Syntax, body: Syntax) -> None:
    parameters = [head(argument) for argument in lone.arguments]
    if not all(each and not each.arguments for each in parameters):
        scope.values[spelled(left)] = t.Symbol(spelled(left), OPEN)
        scope.declared.add(spelled(left))
        return
    heads = [each for each in parameters if each]
    indices = lone.indices if scope.is_member(lone) else ()
    name = lone.name if indices else lone.whole
    members = tuple(at for at, each in enumerate(heads) if scope.is_member(each))
    mentioned = names(body)
    # H(X) and p(y) are chosen by the names of their arguments: H(Y) is not H(X) with Y put in.
    is_keyed = members or any(each.whole not in mentioned and each.whole not in scope.declared for each in heads)
    is_keyed = is_keyed or (
        lone.name in PROBABILITIES and heads[0].whole not in scope.declared and _is_overloaded(scope, lone)
    )
    key = lone.key if is_keyed else "*"
    taken = any(function.symbol.name == name for function in scope.functions.values())
    bar = None if lone.bar is None else lone.bar + len(indices)
    symbol = t.Symbol(
        f"{{{name}}}^{{{key}}}" if taken else name, OPEN, (OPEN,) * len(indices + lone.arguments), len(indices), bar
    )
    of_sample = any(part.kind == "sub" and plain_name(part.parts[0]) == heads[0].whole for part in body.walk())
    if lone.name in PROBABILITIES and _is_overloaded(scope, lone):
        key = lone.key
    scope.functions[function_name(name), key] = Function(symbol, lone._replace(indices=indices), members, of_sample)
    scope.declared.add(symbol.name)


def _is_overloaded(scope: Scope, lone: Head) -> bool:
    """Whether this letter names other densities too. Calls at declared values or bound indices do not count."""
    own = [stem(argument_name) for argument_name in lone.key.replace("_i", "").replace("|", ",").split(",")]
    spellings = {each for each in PROBABILITIES if function_name(each) == function_name(lone.whole)} | {lone.whole}
    for call in (call for each in spellings for call in scope.usage.details("density", each)):
        if isinstance(call, Head):
            used = call.key.replace("_i", "").replace("|", ",").split(",")
            free = [name for name in used if name not in own and name not in scope.declared]
            if len(used) != len(own) or call.bar != lone.bar or (used != own and set(used) == set(own)):
                return True
            if any(not scope.usage.has("summed", name) for name in free):
                return True
    return False


def declare_implicit_joints(scope: Scope) -> None:
    """An undeclared p(x, y), p(x) and p(y | x) of discrete variables are one joint and its marginals."""
    for letter in PROBABILITIES:
        name = function_name(letter)
        if name in scope.joints or any(each == name for each, _ in scope.functions):
            continue
        spellings = (each for each in PROBABILITIES if function_name(each) == name)
        calls = [call for each in spellings for call in scope.usage.details("density", each) if isinstance(call, Head)]
        lists = [[plain_name(argument) or "" for argument in call.arguments] for call in calls]
        variables = tuple(
            dict.fromkeys(each for used in lists if all(_is_discrete(scope, name) for name in used) for each in used)
        )
        if 0 < len(variables) <= 5 and len({stem(each) for each in variables}) == len(variables):
            over = tuple(scope.ranges.get(each) or unknown_range(each) for each in variables)
            scope.joints[name] = Joint(t.Symbol(name, t.SCALAR, over, 0), variables)


def _is_discrete(scope: Scope, name: str) -> bool:
    if not name or scope.usage.has("varied", name) or name in scope.values or name in scope.families:
        return False
    return scope.usage.has("summed", name) or not (scope.usage.has("value", name) or scope.usage.has("indexed", name))
