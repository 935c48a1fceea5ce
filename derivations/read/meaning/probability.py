"""Laws and moments."""

from collections.abc import Sequence

from derivations import terms as t

from ..formula import Syntax
from .binders import index_without_limits
from .names import EXPECTATIONS, PROBABILITIES, Head, head, names, plain_name
from .reader import Reader, unread
from .scope import function_name

_SPELLINGS: dict[t.LawName, str] = {
    "normal": "N Normal Norm Gaussian",
    "bernoulli": "Bern Bernoulli Ber",
    "binomial": "Bin Binomial Binom",
    "poisson": "Poisson Poiss Pois Poi",
    "exponential": "Exp Exponential",
    "gamma": "Gamma Gam Ga",
    "beta": "Beta Bet",
    "uniform": "U Uniform Unif",
}
LAWS: dict[str, t.LawName] = {rf"\mathrm{{{word}}}": law for law, words in _SPELLINGS.items() for word in words.split()}
LAWS |= {"N": "normal", r"\mathcal{N}": "normal", r"\mathcal{U}": "uniform"}


def law(reader: Reader, tree: Syntax) -> t.Law:
    found = head(tree)
    if found is None or found.name not in LAWS or not found.arguments:
        raise unread("this distribution is not one that is read", tree)
    return law_of(reader, found, found.arguments[found.bar or 0 :], tree)


def law_of(reader: Reader, found: Head, parameters: Sequence[Syntax], tree: Syntax) -> t.Law:
    name = LAWS[found.name]
    if len(parameters) != (1 if name in ("bernoulli", "poisson", "exponential") else 2):
        raise unread(f"the {name} law is not read with {len(parameters)} parameters", tree)
    return t.Law(name, tuple(map(reader.term, parameters)))


def is_law(tree: Syntax) -> bool:
    found = head(tree)
    return found is not None and found.name in LAWS and found.bar is None and len(found.arguments) > (found.name == "N")


def moment_named(reader: Reader, name: Syntax, bracket: Syntax | None) -> str | None:
    if name.is_a("operator", "var", "cov") or name.is_a("name", r"\mathbb{V}"):
        return "cov" if name.text == "cov" else "var"
    if not name.is_a("name", *EXPECTATIONS) or name.text in reader.scope.values:
        return None
    if name.text in EXPECTATIONS[:2]:
        return "mean"
    is_function = any(each == name.text for each, _ in reader.scope.functions)
    is_random = bracket is not None and (bracket.text == "[" or reader.scope.random.intersection(names(bracket)))
    return "mean" if is_random and not is_function else None


def moment(reader: Reader, kind: str, below: Syntax | None, inside: Syntax) -> t.Term:
    inside = inside.bare
    given = inside.parts[1].items() if inside.kind == "given" else ()
    arguments = (inside.parts[0] if given else inside).items()
    if len(arguments) > 1 + (kind == "cov") or any(each.kind == "relation" for each in given):
        raise unread("a moment of a list, or given an event, is not read", inside)
    if reader.scope.average is not None:
        if below not in (None, reader.scope.average):
            raise unread("moments under different distributions are not compared", inside)
        return _moment(reader, kind, arguments, given)
    under = _named_mass(reader, below) if below is not None else _current_mass(reader, arguments, given)
    if under is None:
        return _moment(reader, kind, arguments, given)
    if below is not None and given:
        raise unread("a conditional moment under a named distribution is not read", inside)
    name, mass = under
    index = t.Symbol(name, reader.scope.value(name).domain) if is_law(mass) else index_without_limits(reader, name)
    with reader.binding({name: index}):
        weight = t.Density(law(reader, mass), index) if is_law(mass) else reader.term(mass)
        return t.Under(index, weight, _moment(reader, kind, arguments, ()))


def _moment(reader: Reader, kind: str, arguments: Sequence[Syntax], given: Sequence[Syntax]) -> t.Moment:
    first, *others = map(reader.term, arguments)
    conditions = tuple(map(reader.term, given))
    if others:
        return t.Covariance(first, others[0], conditions)
    return t.Expectation(first, conditions) if kind == "mean" else t.Variance(first, conditions)


def _call(function: Syntax, inside: Syntax) -> Syntax:
    return Syntax("run", "", (function, Syntax("bracket", "(", (inside,))), function.start, function.end)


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
    if (
        name in scope.random
        and len(scope.random) == 1
        and not is_law(mass)
        and function_name(found.whole) in ("p", name)
    ):
        return None
    if variable is None or name in scope.random or (not is_law(mass) and scope.usage.has("varied", name)):
        raise unread("the subscript of this moment is not read", below)
    if found.arguments:
        return name, _at(mass, variable)
    return name, _defined_call(reader, found.whole, variable) or _call(mass, variable)


def _at(tree: Syntax, variable: Syntax) -> Syntax:
    """p(. | theta) with the variable for the dot."""
    if tree.is_a("name", "*"):
        return variable
    return Syntax(tree.kind, tree.text, tuple(_at(part, variable) for part in tree.parts), tree.start, tree.end)


def _defined_call(reader: Reader, letter: str, variable: Syntax) -> Syntax | None:
    """p(y | theta), for a p that was defined so."""
    heads = {f.head for (name, _), f in reader.scope.functions.items() if name == function_name(letter) and f.head}
    fitting = [each for each in heads if (each.bar or len(each.arguments)) == 1]
    if len(fitting) != 1:
        return None
    parameters = fitting[0].arguments[1:]
    inside = Syntax("given", "|", (variable, Syntax("list", "", parameters))) if parameters else variable
    return _call(Syntax("name", letter, (), variable.start, variable.end), inside)


def _current_mass(reader: Reader, arguments: Sequence[Syntax], given: Sequence[Syntax]) -> tuple[str, Syntax] | None:
    """With nothing random in it, E[f(y) | theta] averages over the p(y | theta) that is defined."""
    scope = reader.scope
    mentioned = [name for argument in arguments for name in names(argument)]
    if scope.random.intersection(mentioned):
        return None
    for (letter, _), function in scope.functions.items():
        if letter in PROBABILITIES and function.head and (name := plain_name(function.head.arguments[0])) in mentioned:
            call = _defined_call(reader, letter, function.head.arguments[0])
            if name and call and set(given) <= set(function.head.arguments[1:]) and not scope.usage.has("varied", name):
                return name, call
    return None
