"""Formulas that are no definitions, and yet show that a name is no constant."""

from collections.abc import Iterator

from ..formula import LOGARITHMS, Syntax
from ..meaning import customs
from ..meaning import facts as f
from ..meaning.names import head
from .layout import is_total_derivative, obstacle
from .naming import variables


def dependence_shown(link: Syntax) -> Iterator[f.Fact]:
    left, right = link.parts
    if event := _variable_of_event(left):
        yield f.IsRandom(event)
    elif link.text == "~" and not obstacle(left):
        yield from (f.IsRandom(each) for each in _named(left))
    elif link.text not in ("=", ":=", "propto", "gets"):
        return
    elif obstacle(right):
        yield from (f.DependsOn(each) for each in _named(left))
    elif is_total_derivative(left.bare):
        top, bottom = (part.items("run") for part in left.bare.parts)
        if len(top) == 2 and top[1].kind == "name":
            yield f.DependsOn(top[1], bottom[-1:])
    elif variables(right) and (link.text == "gets" or not head(left)):  # (a, b) = ..., log h = ..., h <- ...
        subjects = (each for each in _named(left) or _under_a_function(left))
        yield from (
            f.DependsOn(each, (right,)) for each in subjects if set(variables(each)).isdisjoint(variables(right))
        )


def _named(tree: Syntax) -> tuple[Syntax, ...]:
    items = (tree.bare.parts[0] if tree.bare.is_a("bracket", "(") else tree).items()
    return items if all((lone := head(each)) and not lone.arguments for each in items) else ()


def _under_a_function(tree: Syntax) -> tuple[Syntax, ...]:
    """The h of log h, or of h^3 + h."""
    function, *operand = tree.items("run")
    is_polynomial = tree.bare.kind == "add" and not any(part.kind == "operator" for part in tree.walk())
    if is_polynomial and len(variables(tree)) == 1:
        return (Syntax("name", variables(tree)[0]),)
    return _named(operand[0]) if function.is_a("operator", *LOGARITHMS, "exp") and len(operand) == 1 else ()


def _variable_of_event(tree: Syntax) -> Syntax | None:
    """The Y of P(Y = 1)."""
    call = head(tree)
    event = call.arguments[0].bare if call and call.name in customs.PROBABILITIES and call.arguments else None
    return event.parts[0] if event and event.kind == "relation" and head(event.parts[0]) else None
