"""The entities that definitions introduce."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax
from .. import customs, probability
from .. import facts as f
from ..dots import Pattern, listed_members
from ..drafting import symbols
from ..drafting.reader import unread
from ..names import Head, head, keyed_name, names, plain_name, scripts
from ..shapes.drafts import OPEN
from ..spelling import spelled
from ..usage import Use, uses
from .entities import Entity, Kind, Scope
from .introducing import Introducer


def define(new: Introducer, fact: f.Fact, equation: Syntax) -> None:
    scope = new.scope
    left, body = equation.parts
    lone = head(left)
    if lone is None:
        raise unread("the left side of this definition is no name", left)
    if lone.arguments:
        _define_function(scope, fact, lone, left, body)
    elif not lone.squared and (scope.is_member(lone) or not scope.member(lone)):
        entity = new.by_entries(left, fact) if not _is_recurrence(lone, body) else None
        if entity is not None:
            scope.makers.update(_makers(scope, lone, body))
            entity.is_declared = True
            entity.is_random |= any(map(scope.is_random, names(body)))


def _makers(scope: Scope, lone: Head, body: Syntax) -> list[str]:
    """In L = diag(l_1, ..., l_n) the l_i come first. Laid out in a list or a matrix, they are just its entries."""
    if lone.indices or scripts(body).base.kind in ("matrix", "bracket"):
        return []
    members = [each for part in body.walk() if (each := head(part)) and each.indices]
    is_alone = any(seen.use is Use.VALUE and seen.name == lone.whole for seen in uses(body))
    return [] if is_alone else [each.name for each in members if scope.owner_of_entries(each) == lone.whole]


def _is_recurrence(lone: Head, body: Syntax) -> bool:
    """It says how the members relate, but not what any of them is."""
    is_shifted = any(index.kind == "add" for index in lone.indices)
    return is_shifted or any(each.name == lone.name and each.indices for each in filter(None, map(head, body.walk())))


def _define_function(scope: Scope, fact: f.Fact, lone: Head, left: Syntax, body: Syntax) -> None:
    parameters = [each for argument in lone.arguments if (each := head(argument)) and not each.arguments]
    if len(parameters) < len(lone.arguments):
        return  # it gives one value of the function, and is a hypothesis about that
    member = scope.member(lone) if scope.is_member(lone) else None
    name, indices = (member.name, member.indices) if member else (lone.whole, ())
    members = tuple(at for at, each in enumerate(parameters) if scope.is_member(each) and each.indices != indices)
    mentioned = names(body)
    # H(X) and p(y) are chosen by the names of their arguments: H(Y) is not H(X) with Y put in.
    is_keyed = bool(members) or any(
        each.whole not in mentioned and not scope.is_declared(each.whole) for each in parameters
    )
    is_keyed |= probability.is_overloaded(scope, lone)
    is_taken = any(entity.symbol.name == name for entity in scope.functions.values())
    bar = None if lone.bar is None else lone.bar + len(indices)
    symbol = t.Symbol(
        keyed_name(name, lone) if is_taken else name, OPEN, (OPEN,) * len(indices + lone.arguments), len(indices), bar
    )
    entity = Entity(Kind.FUNCTION, symbol, fact, is_declared=True, heading=lone._replace(indices=indices))
    entity.members = members
    entity.of_sample = any(
        part.kind == "sub" and plain_name(part.parts[0]) == parameters[0].whole for part in body.walk()
    )
    scope.functions[customs.probability_name(name), lone.key if is_keyed else len(lone.arguments)] = entity


def name_members(
    new: Introducer,
    fact: f.Fact,
    equation: Syntax,
    facts: Sequence[f.Fact],
    columns: dict[f.Fact, tuple[Pattern, bool]],
) -> bool:
    """x = (x_1, ..., x_d)^T, U = (u_1, ..., u_d), theta = (mu, sigma). True if that is all that the fact says."""
    scope, (left, right) = new.scope, (part.bare for part in equation.parts)
    if (lone := head(left)) is None or lone.arguments:
        return False
    if len(items := _items(right)) > 1 and all(map(head, items)):
        scope.tuples[lone.whole] = items
    found = listed_members(right)
    if found is None and (rest := listed_members(right, skip=1)) and (member := head(rest[0].body)):
        if lone.whole in (member.name, scope.owner_of_entries(member)):
            new.value(left, OPEN, fact)
            new.value(rest[0], OPEN, fact)  # in x = (1, x_1, ..., x_p), x_1 is not the first entry of x
    if found is None or (member := head(found[0].body)) is None or member.arguments or len(member.indices) != 1:
        return False
    running, _ = found
    if member.name == lone.whole or (
        scope.owner_of_entries(member) == lone.whole and not customs.is_capital(lone.whole)
    ):
        _name_entries(new, fact, left, running, member.name, facts)
        return True
    if running.is_from_one and _comes_first(scope, facts, lone.whole, member.name):
        columns[fact] = found
        new.value(left, OPEN, fact)
        if entity := new.value(running, OPEN, fact):
            entity.is_declared = True
    elif not scope.stands_alone(member.name):
        new.value(running, OPEN, fact)
    return False


def _items(tree: Syntax) -> tuple[Syntax, ...]:
    """Of a tuple, or of a column."""
    if tree.kind == "matrix" and all(len(row.parts) == 1 for row in tree.parts):
        return tuple(row.parts[0] for row in tree.parts)
    return tree.parts[0].items() if tree.is_a("bracket", "(", r"\{") else ()


def _name_entries(
    new: Introducer, fact: f.Fact, whole: Syntax, running: Pattern, name: str, facts: Sequence[f.Fact]
) -> None:
    scope = new.scope
    is_family = name in scope.families or scope.usage.has(Use.TRANSPOSED, name) or not running.is_from_one
    if is_family or _has_random_members(facts, name):
        new.value(running, OPEN, fact)
        scope.values.pop(spelled(whole), None)
    elif spelled(whole) not in scope.values:
        if entity := new.value(whole, t.shape(symbols.size(new.reader, running.last)), fact):
            entity.is_declared = False  # its entries may be vectors


def _comes_first(scope: Scope, facts: Sequence[f.Fact], whole: str, member: str) -> bool:
    """Whether the matrix is given, so that its columns are defined by it rather than it by them."""
    described = (plain_name(fact.subject) for fact in facts if isinstance(fact, f.HasProperty))
    defined = (head(fact.relation.bare.parts[0]) for fact in facts if isinstance(fact, f.Defines))
    if not scope.is_declared(whole) and whole not in described:
        return False
    is_given = member in scope.families or any(each and each.name == member for each in defined)
    return not is_given and not _has_random_members(facts, member)


def _has_random_members(facts: Sequence[f.Fact], name: str) -> bool:
    parts = (part for fact in facts for variable in probability.made_random(fact) for part in variable.walk())
    return any(part.kind == "sub" and plain_name(part.parts[0]) == name for part in parts)
