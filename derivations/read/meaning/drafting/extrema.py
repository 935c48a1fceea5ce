"""Maxima, minima and limits."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, Unread, joined
from .. import customs
from ..names import head, names, plain_name
from ..reading import Guess, Guessed
from ..shapes.drafts import OPEN
from ..spelling import spelled
from ..usage import Use, uses
from . import sets, symbols
from .reader import Reader, unread
from .sums import element, index_without_limits, is_computed_with


def extremum(reader: Reader, name: str, below: Syntax | None, operator: Syntax, factors: Sequence[Syntax]) -> t.Term:
    """A supremum is read as a maximum, so a step is shown only where it is attained."""
    if below is None or not factors:
        raise unread("a maximum or minimum is read only of numbers, or over a named variable", operator)
    body = joined("run", tuple(factors))
    bindings = [binding for item in below.items() for binding in _bindings(reader, item, body)]
    with reader.binding({letter: value for letter, _, value in bindings}):
        term = reader.term(body)
    build = t.ArgExtremum if name.startswith("arg") else t.Extremum
    return build("max" if name.endswith(("max", "sup")) else "min", tuple(each for _, each, _ in bindings), term)


def _bindings(reader: Reader, item: Syntax, body: Syntax) -> list[tuple[str, t.Symbol, t.Term]]:
    """For each variable: its name, the symbol that is bound, and what the name then stands for."""
    scope = reader.scope
    if (name := plain_name(item)) and _picks_members(reader, name, body):
        index = index_without_limits(reader, name)
        return [(name, index, index)]
    if item.kind != "relation":
        variables = [symbols.bindable(reader, each) for each in scope.tuples.get(plain_name(item) or "", (item,))]
        return [(each.name, each, each) for each in variables]
    letter = plain_name(item.parts[0]) or _only_name(item.parts[0], body)
    over = sets.declared_domain(reader, item.parts[1]) if item.text == "in" and plain_name(item.parts[0]) else OPEN
    known = scope.value(letter)
    if over != OPEN and not sets.bounds(item.parts[1]) and not sets.is_signs(item.parts[1]):
        variable = known if isinstance(over, t.Shape) and known.domain != OPEN else t.Symbol(letter, over)
        return [(letter, variable, variable)]
    if set(names(item)) - {letter} & set(reader.bound):
        raise unread("this constraint is not read", item)
    # Any finite set stands for the set that is not read.
    constraint = spelled(item.parts[1] if item.text == "in" else item)
    index = t.Symbol(letter, t.FiniteSet(constraint))
    value = element(index, known.domain if isinstance(known.domain, t.Shape) else OPEN)
    reader.guesses[Guess(Guessed.OPAQUE, spelled(item), cause="this constraint is not read")] = None
    return [(letter, index, value if is_computed_with(letter, body) else index)]


def _picks_members(reader: Reader, name: str, body: Syntax) -> bool:
    """The k of \\max_k z_k, but not the \\theta of \\max_\\theta p_\\theta(x)."""
    scope = reader.scope
    members = (lone for seen in uses(body) if seen.use is Use.INDEXED and seen.detail and (lone := head(seen.detail)))
    bases = [lone.name for lone in members if name in map(plain_name, lone.indices)]
    runs = any(base in scope.families or name in customs.INDICES for base in bases)
    return runs and not scope.is_declared(name) and not is_computed_with(name, body)


def _only_name(constraint: Syntax, body: Syntax) -> str:
    shared = [name for name in names(constraint) if name in names(body)]
    if constraint.is_a("relation", ":") and (letter := plain_name(constraint.parts[0])):
        return letter
    if len(shared) != 1:
        raise Unread("this constraint is not read", constraint.start, constraint.end)
    return shared[0]


def limit(reader: Reader, below: Syntax | None, operator: Syntax, factors: Sequence[Syntax]) -> t.Term:
    letter = head(below.parts[0]) if below is not None and below.is_a("relation", "to") else None
    if below is None or letter is None or letter.arguments or letter.squared or not factors:
        raise unread("this limit is not read", operator)
    point = below.parts[1].bare
    mark = point.parts[1].bare.text if point.kind in ("sup", "sub") else ""
    scope = reader.scope
    is_counted = scope.is_size(letter.whole) or scope.is_index(letter.whole) or scope.domain(letter.whole) == t.NATURALS
    variable = t.Symbol(letter.whole, t.NATURALS if is_counted else t.SCALAR)
    with reader.binding({variable.name: variable}):
        body = reader.term(joined("run", tuple(factors)))
    if mark in ("+", "-"):
        return t.Limit(variable, body, sets.limit(reader, point.parts[0]), "above" if mark == "+" else "below")
    return t.Limit(variable, body, sets.limit(reader, point))
