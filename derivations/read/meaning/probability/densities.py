"""p(x | z): a density that is told by its letter and by the names of its variables."""

from collections.abc import Sequence
from dataclasses import replace

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from .. import facts as f
from ..customs import probability_name
from ..drafting import sets, symbols
from ..drafting.reader import Reader, unread
from ..names import Head, head, names, plain_name
from ..reading import Guess, Guessed
from ..resolve.entities import Entity, Kind, Scope
from ..shapes.drafts import OPEN, Subscripted, extent
from ..spelling import spelled
from ..usage import Use
from .known import known, subscript_variables, variable_name, whole_of
from .notation import END, ONE, Argument, Call, arguments, calls_within, member_tree

DEFAULT = probability_name(customs.PROBABILITIES[0])  # the joint of the random variables themselves
_AS_ALL_VALUES = "with the members as all the values of one variable"


def declare_mass(reader: Reader, fact: f.IsMass, facts: Sequence[f.Fact]) -> bool:
    """On one stated set it is a plain function, whatever its argument is called. True if the fact says no more."""
    scope = reader.scope
    defined = {
        lone.whole for each in facts if isinstance(each, f.Defines) and (lone := head(each.relation.bare.parts[0]))
    }
    over = tuple(sets.domain(reader, each) for each in sets.factors_of(fact.on)) if fact.on else ()
    for lone in map(head, fact.subject.items()):
        if lone is None:
            raise unread("the name of this mass function is not read", fact.subject)
        if lone.whole in defined:
            return True
        if over and not any(isinstance(each, t.Shape) for each in over) and len(over) == (len(lone.arguments) or 1):
            variables = list(map(spelled, lone.arguments))
            scope.ranges.update(zip(variables, over, strict=False))
            known(scope).domains.update(zip(variables, over, strict=False))
            if (len(over) == 1 or lone.bar is not None) and not scope.usage.has(Use.INDEXED, lone.name):
                symbol = t.Symbol(lone.whole, t.SCALAR, over, 0, lone.bar)
                scope.functions[probability_name(lone.whole), len(over)] = Entity(
                    Kind.FUNCTION, symbol, fact, is_declared=True
                )
    return False


def is_overloaded(scope: Scope, lone: Head) -> bool:
    """Whether the letter of a defined density names others too. Calls at known values or indices do not count."""
    own = [customs.stem(name) for name in _keys(lone)]
    calls = (
        head(each.tree) for each in known(scope).calls if probability_name(each.letter) == probability_name(lone.name)
    )
    for call in filter(None, calls):
        used = _keys(call)
        if len(used) != len(own) or call.bar != lone.bar or (used != own and set(used) == set(own)):
            return True
        values = [name for name, argument in zip(used, call.arguments, strict=True) if head(argument)]
        free = [name for name in values if name not in own and not scope.is_declared(name)]
        if not all(scope.usage.has(Use.SUMMED, name) or scope.usage.has(Use.DRAWN, name) for name in free):
            return True
    return False


def _keys(call: Head) -> list[str]:
    one_each = (call._replace(arguments=(each,), bar=None).key for each in call.arguments)
    return [key.replace("_i", "") for key in one_each]


def joint_of(scope: Scope, call: Call) -> tuple[str, list[Syntax]]:
    """The name of the joint, and the parameters that stand in the subscript."""
    letter, below = probability_name(call.letter), call.below
    notion = known(scope).notions.get(getattr(head(call.callee), "whole", ""))
    if subscript_variables(scope, call) or (notion is not None and notion.of):
        return DEFAULT if call.letter in customs.DENSITIES or notion else letter, []
    if below is None:
        return letter, []
    items = below.items()
    if all(_is_parameter(scope, item) or scope.is_index(next(iter(names(item)), "")) for item in items):
        return f"{letter}_{{{spelled(below)}}}" if _is_another_model(scope, call) else letter, list(items)
    if hidden := [name for name in names(below) if scope.usage.has(Use.VARIED, name) or scope.is_index(name)]:
        if below.kind != "run" or not all(map(plain_name, below.parts)) or len(below.parts) < 3:  # or it is a word
            return f"{letter}_{{{spelled(below)}}}", [Syntax("name", name) for name in hidden]
    return f"{letter}_{{{spelled(below)}}}", []


def _is_another_model(scope: Scope, call: Call) -> bool:
    """Beside p_theta, p_phi is another density, unless a p_{theta, phi} joins them. A plain p goes with the first."""

    def parameters(one: Call) -> frozenset[str]:
        letters = map(customs.letter_of, names(one.below)) if one.below else ()
        return frozenset(each for each in letters if each in customs.MODEL_PARAMETERS)

    own, groups = parameters(call), {parameters(each) for each in known(scope).calls if each.letter == call.letter}
    every = own.union(*groups)
    return bool(own) and every not in groups and min(every, key=customs.MODEL_PARAMETERS.index) not in own


def _is_parameter(scope: Scope, item: Syntax) -> bool:
    lone = head(item)
    if lone is None or lone.arguments:
        return False
    return customs.letter_of(lone.name) in customs.MODEL_PARAMETERS or scope.usage.has(Use.VARIED, lone.name)


def is_never_drawn(scope: Scope, item: Syntax) -> bool:
    """A parameter after the bar is one, unless it has a density of its own."""
    letter = customs.letter_of(getattr(head(item), "name", ""))
    drawn = (each.name for call in known(scope).calls for each in arguments(call.of) or ())
    return letter in customs.MODEL_PARAMETERS and all(customs.letter_of(name) != letter for name in drawn)


def density(reader: Reader, call: Call) -> t.Term:
    scope = reader.scope
    joint, below = joint_of(scope, call)
    of, given = (tuple(part for item in side for part in _intersected(item)) for side in (call.of, call.given))
    fixed = [item for item in given if is_never_drawn(scope, item)]
    given = tuple(item for item in given if item not in fixed)
    parameters = tuple(reader.term(_assigned(each)) for each in (*below, *fixed, *call.parameters))
    named = _by_position(reader, call._replace(of=of, given=given))
    sides = [arguments(side) for side in (of, given)] if named is None else [named[: len(of)], named[len(of) :]]
    if sides[0] is None or sides[1] is None:
        raise unread("it is not clear of which variable this is the density", call.tree)
    own, conditions = ([setting for each in side or () for setting in _settings(reader, each)] for side in sides)
    return _with_twins_apart(
        reader, t.Probability(joint, tuple(own), tuple(conditions), parameters), sides[0] + sides[1]
    )


def _assigned(item: Syntax) -> Syntax:
    return item.parts[1] if item.is_a("relation", "=") else item


def _intersected(item: Syntax) -> list[Syntax]:
    item = item.bare
    return [each for part in item.parts for each in _intersected(part)] if item.is_a("infix", "cap", "land") else [item]


def _by_position(reader: Reader, call: Call) -> list[Argument] | None:
    """The arguments, where something other than their own names says which variables they are."""
    scope, it, items = reader.scope, known(reader.scope), call.of + call.given
    notion = it.notions.get(getattr(head(call.callee), "whole", ""))
    stated = [name for each in (notion.of if notion else ()) for name in _listed(each)]
    variables = subscript_variables(scope, call) or stated
    fellows = [each for each in it.calls if each.callee == call.callee]
    if not variables and fellows and all(len(each.of + each.given) == 1 for each in fellows) and len(items) == 1:
        own = [
            it.variable(each.name) for fellow in fellows for each in arguments(fellow.of) or () if each.index is None
        ]
        is_lone = bool(arguments(items)) and items[0].kind != "relation"
        is_one = len(set(own)) == 1 and not arguments(items)
        if own and (
            is_one or (is_lone and len(set(own)) > 1 and reader.otherwise(f"with `{call.letter}` as one function"))
        ):
            variables = own[:1]
    if not variables or len(variables) > len(items):
        return None
    rest = arguments(items[len(variables) :])
    named = [
        Argument(name, Syntax("name", name), _assigned(item)) for name, item in zip(variables, items, strict=False)
    ]
    return None if rest is None or len(named + rest) != len(items) else named + rest


def _listed(tree: Syntax) -> list[str]:
    items = tree.bare.parts[0].items() if tree.bare.is_a("bracket", "(") else tree.items()
    return [lone.whole for lone in map(head, items) if lone]


def _with_twins_apart(reader: Reader, call: t.Probability, written: list[Argument]) -> t.Probability:
    """q(x' | x) is a kernel: one function of two values of x, which has nothing to do with q(x)."""
    names_in_order = [each.variable for each in call.settings if each.index is None]
    if len(set(names_in_order)) == len(names_in_order):
        return call
    if len(written) == len(call.settings) and reader.otherwise(
        "with each primed or indexed letter as a variable of its own"
    ):
        settings = [
            replace(each, variable=spelled(own.variable)) for each, own in zip(call.settings, written, strict=True)
        ]
    else:
        earlier = [[other.variable for other in call.settings[at + 1 :]] for at in range(len(call.settings))]
        settings = [
            replace(s, variable=s.variable + "'" * later.count(s.variable))
            for s, later in zip(call.settings, earlier, strict=True)
        ]
        call = replace(call, joint=f"{{{call.joint}}}")
    return replace(call, of=tuple(settings[: len(call.of)]), given=tuple(settings[len(call.of) :]))


def as_stretch(reader: Reader, argument: Argument) -> Argument | None:
    """The members that it stands for. A name without an index is all of them, in a formula that shows some."""
    it = known(reader.scope)
    if argument.index is not None:
        return argument if it.variable(argument.name) in it.sequences else None
    name = it.variable(argument.name)
    members = (each for each in it.arguments() if each.index and it.variable(each.name) in it.sequences)
    own = (each for each in members if name not in it.capitals and name in whole_of(each.name))
    whole = argument if name in it.sequences else next(own, None)
    if whole is None or not _shows_members(reader, whole.name):
        return None
    return whole._replace(index=ONE, last=END)


def _shows_members(reader: Reader, name: str) -> bool:
    parts = reader.formula.walk() if reader.formula else ()
    letters = (customs.letter_of(lone.name).lower() for lone in map(head, parts) if lone and lone.indices)
    return reader.formula is None or customs.letter_of(name).lower() in letters


def _settings(reader: Reader, argument: Argument) -> list[t.Setting]:
    it = known(reader.scope)
    name = it.variable(variable_name(it, argument))
    if argument.index is None and (whole := as_stretch(reader, argument)):
        argument, name = whole, it.variable(whole.name)
    domain = it.domains.get(name)
    if name in it.sequences and argument.index is not None:
        if argument.last is not None:
            return _stretch(reader, argument, t.Setting(name, t.ONE, domain=domain))
        value = reader.term(argument.value)
        return [t.Setting(name, _as_member(reader, value), symbols.index_value(reader, argument.index), None, domain)]
    value = symbols.index_value(reader, argument.value)
    if argument.value is argument.variable and argument.index is None and name in customs.INDICES:
        name = customs.INDICES[0]  # p(k) and p(j) are one law of an index
    elif (
        argument.runs and argument.index and argument.value is argument.variable and argument.holder not in reader.bound
    ):
        if spelled(argument.value) not in reader.bound and reader.otherwise(_AS_ALL_VALUES):
            return [t.Setting(name, reader.term(argument.index), domain=extent(name, "variable"))]
    elif argument.runs and argument.index and argument.value is not argument.variable:
        return [t.Setting(name, value, symbols.index_value(reader, argument.index), None, domain)]
    elif argument.index is None and _is_enumerated(reader, argument.name) and reader.otherwise(_AS_ALL_VALUES):
        domain = extent(name, "variable")
    return [t.Setting(name, value, domain=domain)]


def _is_enumerated(reader: Reader, name: str) -> bool:
    """Whether a density in the formula has the z_k of this z, with a k that is summed over."""
    calls = (
        (each for each in calls_within(reader.formula) if each in known(reader.scope).calls) if reader.formula else ()
    )
    members = (each for call in calls for each in arguments(call.of) or () if each.name == name and each.runs)
    return any(reader.scope.usage.has(Use.SUMMED, spelled(each.index)) for each in members if each.index)


def _as_member(reader: Reader, value: t.Term) -> t.Term:
    if not isinstance(value, Subscripted):
        return value
    reader.guesses[Guess(Guessed.OPAQUE, value.member.symbol.name, cause="its entries are read apart from it")] = None
    return value.member


def family_of(reader: Reader, name: str) -> t.Symbol:
    name = known(reader.scope).stretches.get(name, name)
    entity = reader.scope.families.get(name)
    return entity.symbol if entity and len(entity.symbol.parameters) == 1 else t.Symbol(name, OPEN, (OPEN,), 1)


def end_of(reader: Reader, family: t.Symbol, end: Syntax) -> t.Term:
    if end is not END:
        return symbols.index_value(reader, end)
    over = family.parameters[0]
    return over.last if isinstance(over, t.Range) and over.last != t.INFINITY else extent(family.name, "whole").last


def _stretch(reader: Reader, argument: Argument, setting: t.Setting) -> list[t.Setting]:
    """A last member that is bound, as a parameter of a definition is, stands apart from the rest."""
    assert argument.index is not None and argument.last is not None
    family = family_of(reader, argument.holder)
    first, last = (end_of(reader, family, each) for each in (argument.index, argument.last))
    bound = [name for name in reader.bound if name.partition("_")[0] == argument.holder]
    if not bound:
        return [replace(setting, value=family, index=first, last=last)]
    if bound != [spelled(member_tree(argument.holder, argument.last))]:
        raise unread("a part of this stretch is bound", argument.value)
    rest = replace(setting, value=family, index=first, last=t.subtract(last, t.ONE))
    return [rest, replace(setting, value=reader.bound[bound[0]], index=last)]
