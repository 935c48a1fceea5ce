"""Ties the densities of a finished step to each other, and to the laws, definitions and independences around them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.terms.probability.opening import calls_in, for_all, rewritten, total_over, unquantified

from .. import customs
from ..drafting.reader import Reader
from ..premises import Premise, behind, definitions
from ..reading import Guess, Guessed
from .densities import DEFAULT, is_never_drawn, joint_of
from .known import known, variable_name
from .notation import arguments, as_call

Step = tuple[t.Statement, list[Premise]]


def changed(step: Step, change: Callable[[t.Node], t.Node | None]) -> Step:
    claim, premises = step
    return rewritten(claim, change), [Premise(rewritten(each, change), fact) for each, fact in premises]


def own_calls(step: Step) -> list[t.Probability]:
    """Those of the claim, and of the definitions that it names."""
    defined = definitions(step[1])
    return list(calls_in(step[0], *(defined[each] for each in behind(step[0], defined) if each in defined)))


def all_calls(step: Step) -> list[t.Probability]:
    return list(dict.fromkeys(calls_in(step[0], *(each for each, _ in step[1]))))


def name_of(reader: Reader, variable: t.Term) -> str | None:
    """The variable of a joint that a random symbol, a family or a member is."""
    symbol = variable.symbol if isinstance(variable, t.Apply) else variable
    if not isinstance(symbol, t.Symbol):
        return None
    is_numbered = isinstance(variable, t.Apply) and all(isinstance(each, t.Number) for each in variable.arguments)
    name = known(reader.scope).variable(symbol.name)
    return (
        t.latex(replace(variable, symbol=replace(symbol, name=name)))
        if is_numbered and isinstance(variable, t.Apply)
        else name
    )


def with_parameters_agreed(reader: Reader, step: Step) -> Step:
    """p(z) beside p_theta(x | z) is short for p_theta(z). Beside p_theta(z) it is another distribution."""
    for joint in dict.fromkeys(call.joint for call in all_calls(step)):
        calls = [call for call in all_calls(step) if call.joint == joint]
        if len({_slots(call) for call in calls}) > 1:
            step = _agreed(reader, step, joint, calls)
    return step


def _slots(call: t.Probability) -> tuple[str, ...]:
    symbols = map(t.base_symbol, call.parameters)
    return tuple(customs.letter_of(each.name) if each and isinstance(each.domain, t.Shape) else "" for each in symbols)


def _agreed(reader: Reader, step: Step, joint: str, calls: list[t.Probability]) -> Step:
    own = [call for call in own_calls(step) if call.joint == joint]
    usual = {
        slot: value for call in reversed(own + calls) for slot, value in zip(_slots(call), call.parameters, strict=True)
    }
    signatures = {(_signature(call), frozenset(_slots(call))) for call in own}
    is_clear = len({each for each, _ in signatures}) == len(signatures) and "" not in usual
    is_clear &= all(len(set(_slots(call))) == len(call.parameters) for call in calls)
    matters = len({_slots(call) for call in own}) > 1 or any(isinstance(each, t.Derivative) for each in t.walk(step[0]))
    are_one = is_clear and not (
        matters and reader.otherwise(f"with each parameter of `{joint}` only where it is written")
    )

    counts = list(dict.fromkeys(len(call.parameters) for call in own + calls))  # each is a joint of its own

    def agreed(part: t.Node) -> t.Node | None:
        if not isinstance(part, t.Probability) or part.joint != joint:
            return None
        if not are_one:
            return replace(part, joint=joint + "{}" * counts.index(len(part.parameters)))
        written = dict(zip(_slots(part), part.parameters, strict=True))
        return replace(part, parameters=tuple((usual | written)[slot] for slot in sorted(usual)))

    return changed(step, agreed)


def _signature(call: t.Probability) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(each.variable for each in side) for side in (call.of, call.given))


def with_laws_put_in(reader: Reader, step: Step) -> Step:
    """The density of a variable that has a law, given its parents and any of the law's parameters, is that law's."""
    laws = {
        name_of(reader, each.variable): premise
        for premise in step[1]
        if isinstance(each := premise.statement, t.Random) and each.law
    }
    random = {
        symbol
        for premise in step[1]
        if isinstance(each := premise.statement, t.Random)
        for symbol in t.free_symbols(each.variable)
    }

    def put_in(part: t.Node) -> t.Node | None:
        if (
            not isinstance(part, t.Probability)
            or part.joint != DEFAULT
            or len(part.of) != 1
            or part.of[0].variable not in laws
        ):
            return None
        said = laws[part.of[0].variable].statement
        assert isinstance(said, t.Random)
        return _by_its_law(reader, part, said, random)

    return changed(step, put_in) if laws else step


def _by_its_law(reader: Reader, call: t.Probability, said: t.Random, random: set[t.Symbol]) -> t.Term | None:
    assert said.law is not None
    own, indices = call.of[0], said.variable.arguments if isinstance(said.variable, t.Apply) else ()
    mentioned = [each for tree in (said.law, *said.given) for each in t.free_symbols(tree) if each not in indices]
    by_name = {known(reader.scope).variable(each.name): each for each in mentioned}
    values = {each.variable: each.value for each in call.given}
    values |= {
        known(reader.scope).variable(symbol.name): each for each in call.parameters if (symbol := t.base_symbol(each))
    }
    parents = {name for name, each in by_name.items() if each in random}
    others = {
        name
        for name in values
        if name not in by_name and any(known(reader.scope).variable(each.name) == name for each in random)
    }
    if not parents <= values.keys() or others or len(indices) > 1:
        return None
    moved = {by_name[name]: value for name, value in values.items() if name in by_name and not by_name[name].parameters}
    if any(t.shape_of(symbol) != t.shape_of(value) for symbol, value in moved.items()):
        return None
    if not indices:
        fits = own.index is None and t.shape_of(own.value) == t.shape_of(said.variable)
        return t.Density(t.substitute(said.law, moved), own.value) if fits else None
    return _of_members(own, said, t.substitute(said.law, moved))


def _of_members(own: t.Setting, said: t.Random, law: t.Law) -> t.Term | None:
    assert isinstance(said.variable, t.Apply)
    family, (index,) = said.variable.symbol, said.variable.arguments
    if not isinstance(index, t.Symbol):
        return None
    is_member = isinstance(own.value, t.Apply) and own.value.symbol == family
    if (
        at := own.index
        if own.last is None and own.index
        else own.value.arguments[0]
        if is_member and isinstance(own.value, t.Apply)
        else None
    ):
        return t.Density(t.substitute(law, {index: at}), own.value)
    if said.members == "unrelated":
        return None
    if own.index is not None and own.last is not None and isinstance(own.value, t.Symbol):
        running = replace(index, domain=t.Range(own.index, own.last))
        return t.Product(running, t.Density(t.substitute(law, {index: running}), t.Apply(own.value, (running,))))
    if family in t.free_symbols(own.value) and t.tabulated(own.value):
        return t.Product(index, t.Density(law, said.variable))
    is_one = index not in t.free_symbols(law) and own.variable != getattr(own.value, "name", own.variable)
    return t.Density(law, own.value) if is_one and t.shape_of(own.value) == t.shape_of(said.variable) else None


def links(reader: Reader, step: Step) -> Iterator[Premise]:
    """For the densities that are left arbitrary, what the laws and the definitions say of the rest of their joint."""
    joints = {call.joint for call in own_calls(step)}
    for statement, fact in step[1]:
        if isinstance(statement, t.Definition) and (call := _defined_call(reader, statement)) and call.joint in joints:
            value = t.Apply(statement.symbol, statement.parameters)
            yield Premise(generalised(t.Relation("=", call, value)), fact)
        elif isinstance(statement, t.Random) and statement.law and DEFAULT in joints:
            yield from (Premise(each, fact) for each in _law_as_equation(reader, statement, step))


def _defined_call(reader: Reader, definition: t.Definition) -> t.Probability | None:
    scope, it = reader.scope, known(reader.scope)
    entity = scope.entity_of(definition.symbol)
    relation = getattr(entity and entity.origin, "relation", None)
    call = relation and as_call(relation.bare.parts[0])
    if not entity or not entity.heading or not call or call not in it.calls or entity.members:
        return None
    joint, below = joint_of(scope, call)
    values = dict(
        zip(call.of + call.given + call.parameters, definition.parameters[len(entity.heading.indices) :], strict=False)
    )
    lowered = [
        next((each for each in t.free_symbols(definition.body) + definition.parameters if each.name == item.text), None)
        for item in below
    ]
    fixed = [item for item in call.given if is_never_drawn(scope, item)]
    sides = [arguments([item for item in side if item not in fixed]) for side in (call.of, call.given)]
    if (
        None in lowered
        or None in sides
        or any(each.index and it.variable(each.name) in it.sequences for side in sides for each in side or ())
    ):
        return None
    of, given = (
        tuple(t.Setting(it.variable(variable_name(it, each)), values[each.variable]) for each in side or ())
        for side in sides
    )
    return t.Probability(
        joint, of, given, (*filter(None, lowered), *(values[each] for each in (*fixed, *call.parameters)))
    )


def _law_as_equation(reader: Reader, said: t.Random, step: Step) -> Iterator[t.Statement]:
    assert said.law is not None
    settings = {each.variable: each for call in own_calls(step) if call.joint == DEFAULT for each in call.settings}
    name = name_of(reader, said.variable)
    if name not in settings:
        return
    if not isinstance(said.variable, t.Symbol) or said.law.spec.support(*said.law.parameters) != (
        t.Neg(t.INFINITY),
        t.INFINITY,
    ):
        reader.guesses[Guess(Guessed.OPAQUE, name or "", cause="its law is not tied to the other densities")] = None
        return
    parents = [
        each
        for tree in (said.law, *said.given)
        for each in t.free_symbols(tree)
        if reader.scope.is_random(each.name) or name_of(reader, each) in settings
    ]
    given = tuple(
        t.Setting(name_of(reader, each) or "", each) for each in dict.fromkeys(parents) if not each.parameters
    )
    call = t.Probability(DEFAULT, (t.Setting(name or "", said.variable),), given)
    yield generalised(t.Relation("=", call, t.Density(said.law, said.variable)))


def generalised(statement: t.Statement) -> t.Statement:
    """An equation that gives a density holds at all values of its variables."""
    variables, equation = unquantified(statement)
    if not isinstance(equation, t.Relation) or equation.sign != "=":
        return statement
    calls = [side for side in (equation.lhs, equation.rhs) if isinstance(side, t.Probability)]
    calls = calls or list(calls_in(equation)) * all(_is_a_product(side) for side in (equation.lhs, equation.rhs))
    values = [
        value
        for call in calls
        for value in (*(each.value for each in call.settings if each.last is None), *call.parameters)
    ]
    indices = [
        each for call in calls for setting in call.settings if setting.index for each in t.free_symbols(setting.index)
    ]
    is_stretch = any(each.last for call in calls[:1] for each in call.of)
    free = [each for each in t.free_symbols(equation) if each in values or (each in indices and not is_stretch)]
    return for_all([each for each in dict.fromkeys((*variables, *free)) if not each.parameters], equation)


def _is_a_product(side: t.Node) -> bool:
    return isinstance(side, t.Probability) or (
        isinstance(side, t.Mul | t.Div) and all(map(_is_a_product, t.children(side)))
    )


def separations(reader: Reader, step: Step) -> Iterator[Premise]:
    """Independence among random symbols is independence among the variables of those names."""
    calls = all_calls(step)
    joints = dict.fromkeys(call.joint for call in calls)
    sequences = {each.variable for call in calls for each in call.settings if each.index is not None}
    chained = {
        each.variable for each, _ in step[1] if isinstance(each, t.Depends)
    }  # nothing is added to what these say
    for joint in [DEFAULT] if DEFAULT in joints else joints:
        for statement, fact in step[1]:
            if isinstance(statement, t.Random) and name_of(reader, statement.variable) in chained:
                continue
            if isinstance(statement, t.Random) and not _are_held(reader, statement.given, calls):
                continue
            yield from (Premise(each, fact) for each in _separated(reader, statement, joint, sequences))


def _are_held(reader: Reader, conditions: Sequence[t.Term], calls: Sequence[t.Probability]) -> bool:
    """Members that are independent given something are not so in a step that never conditions on it."""
    held = {each.variable for call in calls for each in call.given}
    held |= {name_of(reader, each) or "" for call in calls for each in call.parameters}
    return all(name_of(reader, each) in held for each in conditions)


def _separated(reader: Reader, statement: t.Statement, joint: str, sequences: set[str]) -> Iterator[t.Statement]:
    if (
        isinstance(statement, t.Random)
        and statement.members != "unrelated"
        and (name := name_of(reader, statement.variable)) in sequences
    ):
        parents = [
            own
            for tree in filter(None, (statement.law, *statement.given))
            for each in t.free_symbols(tree)
            if (own := name_of(reader, each)) in sequences
        ]
        yield t.Depends(joint, name or "", tuple((each or "", 0) for each in parents), statement.members == "iid")
    if isinstance(statement, t.Independent) and (groups := variable_groups(reader, statement)):
        *parts, given = groups
        if sequences.isdisjoint(name for group in groups for name in group):
            yield from (t.Separated(joint, part, sum(parts[:at], ()), given) for at, part in enumerate(parts) if at)


def variable_groups(reader: Reader, said: t.Independent) -> list[tuple[str, ...]] | None:
    """The names in each part, and last those that are given. None unless they are all plain variables."""
    groups = [
        [cell for row in each.rows for cell in row] if isinstance(each, t.Block) else [each] for each in said.parts
    ]
    names = [tuple(name_of(reader, each) or "" for each in group) for group in (*groups, said.given)]
    return None if any("" in group for group in names) else names


def normalisers(reader: Reader, claim: t.Statement, premises: Sequence[Premise]) -> Iterator[Premise]:
    """The Z of p(x) = g(x) / Z, and the A of p(x | w) = g(x, w) exp(-A(w)), are what makes the total one."""
    defined = definitions(premises)
    summed = {part.index.name: part.index for part in t.walk(claim) if isinstance(part, t.Under | t.Sum)}
    for definition, fact in premises:
        if isinstance(definition, t.Definition) and (call := _defined_call(reader, definition)):
            points = [each.value for each in call.of if isinstance(each.value, t.Symbol)]
            is_arbitrary = any(
                isinstance(part, t.Apply) and part.symbol not in defined and set(points) & set(part.arguments)
                for part in t.walk(definition.body)
            )
            if is_arbitrary or not any(isinstance(each.domain, t.Shape) for each in points):
                found = (
                    own
                    for part in t.walk(definition.body)
                    if (own := _normaliser(part, definition, points, summed)) and own.symbol not in defined
                )
                yield from (Premise(each, fact) for each in list(found)[:1])


def _normaliser(
    part: t.Node, definition: t.Definition, points: list[t.Symbol], summed: dict[str, t.Symbol]
) -> t.Definition | None:
    symbol, own = (part.symbol, part.arguments) if isinstance(part, t.Apply) else (part, ())
    others = [each for each in definition.parameters if each not in points]
    if not isinstance(symbol, t.Symbol) or len(own) != len(symbol.parameters) or symbol.domain != t.SCALAR:
        return None
    parameters = tuple(each for each in own if isinstance(each, t.Symbol) and each not in points)
    is_named = customs.letter_of(symbol.name) in customs.NORMALISERS
    if (
        len(set(parameters)) < len(own)
        or not set(others) <= set(own)
        or not (is_named or (own and set(own) == set(others)))
    ):
        return None
    for neutral, place in ((t.ONE, _divides), (t.ZERO, _is_taken_from_the_exponent)):
        if (
            place(part, definition.body)
            and sum(child == part for each in t.walk(definition.body) for child in t.children(each)) == 1
        ):
            over = {each: summed.get(each.name, each) for each in points}
            total = total_over(list(over.values()), t.substitute(rewritten(definition.body, {part: neutral}.get), over))
            return t.Definition(symbol, total if neutral == t.ONE else t.Call("log", total), parameters)
    return None


def _divides(part: t.Node, body: t.Term) -> bool:
    match body:
        case t.Div(top, bottom):
            return part == bottom or _divides(part, top)
        case t.Mul(factors):
            return any(_divides(part, each) for each in factors)
    return False


def _is_taken_from_the_exponent(part: t.Node, body: t.Term) -> bool:
    match body:
        case t.Call("exp", t.Add(terms)) | t.Pow(t.Call("exp", t.ONE), t.Add(terms)):
            return any(isinstance(each, t.Neg) and each.argument == part for each in terms)
        case t.Mul(factors):
            return any(_is_taken_from_the_exponent(part, each) for each in factors)
    return False
