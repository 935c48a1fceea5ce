"""Mass functions that are declared, and the joint ones that are only used."""

from collections.abc import Sequence

from derivations import terms as t

from .. import customs
from .. import facts as f
from ..customs import probability_name, stem
from ..drafting import sets
from ..drafting.reader import Reader, unread
from ..names import Head, head, plain_name
from ..resolve.entities import Entity, Kind, Scope
from ..shapes.drafts import extent
from ..spelling import spelled
from ..usage import Use

_MOST_VARIABLES = 5


def declare_mass(reader: Reader, fact: f.IsMass, facts: Sequence[f.Fact]) -> bool:
    """True if the function is just what its definition says."""
    scope = reader.scope
    defined = {
        lone.whole for each in facts if isinstance(each, f.Defines) and (lone := head(each.relation.bare.parts[0]))
    }
    for lone in map(head, fact.subject.items()):
        if lone is None:
            raise unread("the name of this mass function is not read", fact.subject)
        if lone.whole in defined:
            return True
        variables = tuple(map(spelled, lone.arguments))
        over = (
            tuple(sets.domain(reader, each) for each in sets.factors_of(fact.on))
            if fact.on
            else tuple(map(extent, variables or "x"))
        )
        if len(over) != len(variables or over) or any(isinstance(each, t.Shape) for each in over):
            raise unread("a mass function needs one finite set for each argument", fact.subject)
        symbol = t.Symbol(lone.whole, t.SCALAR, over, 0, lone.bar)
        scope.functions[probability_name(lone.whole), len(over)] = Entity(Kind.FUNCTION, symbol, fact, is_declared=True)
        if len(variables) > 1 and lone.bar is None:
            scope.joints[probability_name(lone.whole)] = symbol, variables
            scope.functions[probability_name(lone.whole), "joint"] = scope.functions.pop(
                (probability_name(lone.whole), len(over))
            )
        scope.ranges.update(zip(variables, over, strict=False))
    return False


def _calls(scope: Scope, name: str) -> list[Head]:
    spellings = dict.fromkeys((name, *(each for each in customs.PROBABILITIES if probability_name(each) == name)))
    return [call for each in spellings for call in scope.usage.heads(Use.DENSITY, each)]


def is_overloaded(scope: Scope, lone: Head) -> bool:
    """Whether a defined density's letter names others too. Calls at declared or bound values do not count."""
    own = [stem(name) for name in _variables(lone)]
    for call in _calls(scope, probability_name(lone.whole)) if lone.name in customs.PROBABILITIES else ():
        used = _variables(call)
        if len(used) != len(own) or call.bar != lone.bar or (used != own and set(used) == set(own)):
            return True
        free = [name for name in used if name not in own and not scope.is_declared(name)]
        if not all(scope.usage.has(Use.SUMMED, name) or scope.usage.has(Use.DRAWN, name) for name in free):
            return True
    return False


def _variables(call: Head) -> list[str]:
    return call.key.replace("_i", "").replace("|", ",").split(",")


def declare(scope: Scope, facts: Sequence[f.Fact]) -> None:
    """An undeclared p(x, y), p(x) and p(y | x) of discrete variables are one joint and its marginals."""
    for name in dict.fromkeys(map(probability_name, customs.PROBABILITIES)):
        if any(each == name for each, _ in scope.functions):
            continue
        lists = [[plain_name(argument) or "" for argument in call.arguments] for call in _calls(scope, name)]
        discrete = (used for used in lists if all(_is_discrete(scope, each) for each in used))
        variables = tuple(dict.fromkeys(each for used in discrete for each in used))
        if 0 < len(variables) <= _MOST_VARIABLES and len(set(map(stem, variables))) == len(variables):
            over = tuple(scope.ranges.get(each) or extent(each) for each in variables)
            scope.joints[name] = t.Symbol(name, t.SCALAR, over, 0), variables


def _is_discrete(scope: Scope, name: str) -> bool:
    usage = scope.usage
    if not name or usage.has(Use.VARIED, name) or name in scope.values or name in scope.families:
        return False
    return usage.has(Use.SUMMED, name) or not (usage.has(Use.VALUE, name) or usage.has(Use.INDEXED, name))


def marginal(reader: Reader, call: Head) -> t.Term | None:
    if (found := reader.scope.joints.get(probability_name(call.whole))) is None:
        return None
    joint, variables = found
    slots = []
    for argument in call.arguments:
        lone = head(argument)
        spellings = (lone.whole, stem(lone.whole), stem(lone.name)) if lone and not lone.arguments else ()
        name = next((each for each in spellings if each in variables), None)
        if name is None or (not reader.scope.is_declared(joint.name) and name != plain_name(argument)):
            return None
        slots.append((variables.index(name), reader.term(argument)))
    bar = len(slots) if call.bar is None else call.bar
    if [position for position, _ in slots[:bar]] == list(range(len(variables))):
        return t.Apply(joint, tuple(value for _, value in slots))
    return t.Marginal(joint, tuple(slots[:bar]), tuple(slots[bar:]))
