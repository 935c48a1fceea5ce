"""Means, variances and covariances."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, Unread
from .. import customs
from ..drafting import sums
from ..drafting.reader import Reader, unread
from ..facts import Holds
from ..names import called, head, names, plain_name, rewritten
from ..reading import Guessed
from ..usage import Use
from .laws import is_law, law


def moment_named(reader: Reader, name: Syntax, rest: Sequence[Syntax], bracket: Syntax | None) -> str | None:
    if name.is_a("operator", "var", "cov") or name.is_a("name", *customs.VARIANCES):
        return "cov" if name.text == "cov" else "var"
    if not name.is_a("name", *customs.EXPECTATIONS) or not reader.is_free(name.text):
        return None
    if name.text in customs.MEANS:
        return "mean"
    scope = reader.scope
    is_random = bracket is not None and (bracket.text != "(" or any(map(scope.is_random, names(bracket))))
    is_usual = bracket is not None and not any(scope.usage.has(use, name.text) for use in (Use.VALUE, Use.TURNED))
    is_usual = is_usual and not scope.usage.has(Use.VARIED, next(iter(names(bracket or name)), ""))
    return "mean" if (is_random or is_usual) and not scope.entities(name.text) else None


def moment(reader: Reader, kind: str, below: Syntax | None, inside: Syntax) -> t.Term:
    inside = inside.bare
    given = inside.parts[1].items() if inside.kind == "given" else ()
    arguments = (inside.parts[0] if given else inside).items()
    if len(arguments) > 1 + (kind == "cov") or any(each.kind == "relation" for each in given):
        raise unread("a moment of a list, or given an event, is not read", inside)
    try:
        under = _named_mass(reader, below) if below is not None else _current_mass(reader, arguments, given)
    except Unread:
        under = None
        _take_as_any_law(reader, below or inside)
    if under is None:
        return _moment(reader, kind, arguments, given)
    if below is not None and given:
        raise unread("a conditional moment under a named distribution is not read", inside)
    name, mass = under
    index = t.Symbol(name, reader.scope.value(name).domain) if is_law(mass) else sums.index_without_limits(reader, name)
    with reader.binding({name: index}):
        weight = t.Density(law(reader, mass), index) if is_law(mass) else reader.term(mass)
        return t.Under(index, weight, _moment(reader, kind, arguments, ()))


def _take_as_any_law(reader: Reader, below: Syntax) -> None:
    """What holds under every distribution holds under the one that a subscript names, if there is just one such."""
    scope = reader.scope
    subscripts = {each for name in scope.usage.named(Use.UNDER) for each in scope.usage.details(Use.UNDER, name)}
    variables = [name for item in _variables(below) for name in names(item)[:1]]
    hidden = [name for name in names(below) if name not in variables]
    if len(subscripts) > 1 or any(scope.usage.has(Use.VARIED, name) or name in reader.bound for name in hidden):
        raise unread("the subscript of this moment is not read", below)
    origins = (each.origin for name in variables for each in scope.entities(name) if each.is_random)
    if any(isinstance(each, Holds) for each in origins) and below.kind not in ("name", "list"):
        raise unread("the subscript of this moment names another law than the text does", below)
    for name in variables:
        reader.guess(Guessed.RANDOM, name)


def _variables(below: Syntax) -> Sequence[Syntax]:
    if (call := head(below)) and call.arguments:
        return call.arguments[: call.bar]
    items = below.items("given")[0].items()
    drawn = [each.parts[0] if each.kind == "relation" else each for each in items]
    return [] if call and call.name in customs.PROBABILITIES else drawn


def _moment(reader: Reader, kind: str, arguments: Sequence[Syntax], given: Sequence[Syntax]) -> t.Moment:
    first, *others = map(reader.term, arguments)
    conditions = tuple(map(reader.term, given))
    if others:
        return t.Covariance(first, others[0], conditions)
    return t.Expectation(first, conditions) if kind == "mean" else t.Variance(first, conditions)


def _named_mass(reader: Reader, below: Syntax) -> tuple[str, Syntax] | None:
    """The variable and the mass of E_{y ~ p} or E_{p(y)}. None if the subscript only names what is random anyway."""
    scope = reader.scope
    variable, mass = below.parts if below.is_a("relation", "~") else (None, below)
    found = head(mass)
    if variable is None and found and found.arguments and (found.bar or len(found.arguments)) == 1:
        variable = found.arguments[0]
    name = plain_name(variable or below)
    if found is None or name is None:
        raise unread("the subscript of this moment is not read", below)
    is_alone = sum(each.is_random for each in (*scope.values.values(), *scope.families.values())) == 1
    if scope.is_random(name) and is_alone and not is_law(mass) and customs.probability_name(found.whole) in ("p", name):
        return None
    is_real = scope.usage.has(Use.VARIED, name) or (isinstance(scope.domain(name), t.Shape) and scope.is_declared(name))
    if variable is None or scope.is_random(name) or (not is_law(mass) and is_real):
        raise unread("the subscript of this moment is not read", below)
    if found.arguments:
        return name, rewritten(mass, lambda part: variable if part.is_a("name", "*") else None)  # p(. | theta)
    return name, _defined_call(reader, found.whole, variable) or called(mass, variable)


def _defined_call(reader: Reader, letter: str, variable: Syntax) -> Syntax | None:
    """p(y | theta), for a p that was defined so."""
    heads = {each.heading for each in reader.scope.entities(customs.probability_name(letter)) if each.heading}
    fitting = [each for each in heads if (each.bar or len(each.arguments)) == 1]
    if len(fitting) != 1:
        return None
    parameters = fitting[0].arguments[1:]
    return called(
        Syntax("name", letter, (), variable.start, variable.end), variable, *parameters, bar=1 if parameters else None
    )


def _current_mass(reader: Reader, arguments: Sequence[Syntax], given: Sequence[Syntax]) -> tuple[str, Syntax] | None:
    """With nothing random in it, E[f(y) | theta] averages over the p(y | theta) that is defined."""
    scope = reader.scope
    mentioned = [name for argument in arguments for name in names(argument)]
    if any(map(scope.is_random, mentioned)):
        return None
    for (letter, _), entity in scope.functions.items():
        heading = entity.heading
        if letter in customs.PROBABILITIES and heading and (name := plain_name(heading.arguments[0])) in mentioned:
            call = _defined_call(reader, letter, heading.arguments[0])
            if name and call and set(given) <= set(heading.arguments[1:]) and not scope.usage.has(Use.VARIED, name):
                return name, call
    return None
