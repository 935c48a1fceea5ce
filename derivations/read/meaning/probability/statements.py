"""Laws, independence and chains, as claims and as givens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, starmap

from derivations import terms as t

from ...formula import LOGARITHMS, Syntax, joined
from .. import customs
from .. import facts as f
from ..customs import probability_name
from ..drafting import givens as general
from ..drafting import symbols
from ..drafting.reader import Reader, unread
from ..names import head, plain_name
from ..shapes.drafts import Listed, Stacked, Subscripted, Tuple
from . import events, weights
from .chains import chain
from .information import correlation, deviation
from .known import OF_VARIABLES, is_information, known, letters_of, made_random, random_conditions
from .laws import described, is_law, law, under_logarithm, written_law
from .notation import as_call, member_tree

_STATISTICS = {
    "mean": t.Expectation,
    "variance": t.Variance,
    "standard deviation": deviation,
    "covariance": t.Covariance,
    "correlation": correlation,
}
_NOTIONS = (*OF_VARIABLES, "event", "disjoint", "entropy")


def claim(reader: Reader, relation: Syntax) -> t.Statement | None:
    left, right = (part.bare for part in relation.parts)
    if relation.text in ("=", "~") and is_law(left) and is_law(right):
        one, other = law(reader, left), law(reader, right)
        if one.name != other.name:
            raise unread("laws of different families are not compared", relation)
        pairs = list(zip(one.parameters, other.parameters, strict=True))
        return t.Relation("=", *(t.Block((side,)) for side in zip(*pairs, strict=True)))
    if relation.text == "=" and is_law(right) and (call := as_call(left)) and len(call.of) == 1:
        return t.Relation("=", reader.term(left), t.Density(law(reader, right), reader.term(call.of[0])))
    if relation.text == "~":
        subject, given = _conditioned(reader, left)
        return t.Distributed(reader.term(subject), law(reader, right), given)
    if relation.text == "perp":
        subject, given = _conditioned(reader, right)
        sides = (_stacked(general.terms(reader, *_listed(each))) for each in (left, subject))
        return t.Independent(tuple(sides), given)
    return None


def _listed(tree: Syntax) -> tuple[Syntax, ...]:
    return tree.bare.parts[0].items() if tree.bare.is_a("bracket", "(", r"\{") else tree.items()


def _stacked(parts: list[t.Term]) -> t.Term:
    return Listed(tuple(parts)) if parts[1:] else parts[0]


def _conditioned(reader: Reader, tree: Syntax) -> tuple[Syntax, tuple[t.Term, ...]]:
    return (tree.parts[0], _conditions(reader, tree.parts[1].items())) if tree.kind == "given" else (tree, ())


def _conditions(reader: Reader, items: Sequence[Syntax]) -> tuple[t.Term, ...]:
    """x_1, ..., x_n is the whole family, and so is its bare name."""
    if not items:
        return ()
    if any(each.bare.kind == "dots" for each in items):
        return tuple(_whole(reader, each) for each in general.terms(reader, joined("list", tuple(items))))
    observed = (
        t.Observation(*map(reader.term, each.parts)) if each.is_a("relation", "=") else reader.term(each)
        for each in items
    )
    return tuple(
        each.body.symbol if isinstance(each, Stacked) and isinstance(each.body, t.Apply) else each for each in observed
    )


def is_about_laws(fact: f.Fact) -> bool:
    if isinstance(fact, f.Holds | f.Defines) and (relation := fact.relation.bare).kind == "relation":
        left, right = relation.parts
        is_notion = (
            (call := as_call(left)) is not None
            and is_information(call)
            and call.letter not in customs.DIFFERENTIAL_ENTROPIES
        )
        is_naming = is_law(right) and not as_call(left)
        return relation.text in ("~", "perp") or (relation.text in ("=", ":=") and (is_notion or is_naming))
    if isinstance(fact, f.IsNamed):
        return fact.notion in _NOTIONS or fact.notion.startswith("standard normal")
    return isinstance(fact, f.IsRandom | f.AreIndependent | f.IsMass | f.HasLaw | f.IsChain)


def with_own_law(facts: Sequence[f.Fact]) -> list[str]:
    stated = (each for fact in facts if isinstance(fact, f.Holds | f.HasLaw) for each in made_random(fact))
    return [name for each in stated if (name := plain_name(each))]


def at_its_point(equation: Syntax) -> Syntax:
    """p(x) = N(x | m, s), for p(x) = N(m, s)."""
    left, right = equation.parts
    call, found = as_call(left), is_law(right) and written_law(right)
    if not call or not found or len(call.of) != 1:
        return equation
    own = found[1]
    return joined(
        "relation",
        (left, own._replace(of=call.of, given=own.of + own.given + own.parameters, parameters=()).tree),
        equation.text,
    )


def givens(reader: Reader, fact: f.Fact) -> Iterator[t.Statement]:
    for condition in random_conditions(fact):
        yield from _random(reader, condition, t.Random(t.ONE))
    match fact:
        case f.Holds(relation, members) if relation.bare.text == "~":
            subject, given = _conditioned(reader, relation.bare.parts[0].bare)
            named, inner = law(reader, relation.bare.parts[1]), under_logarithm(subject)
            yield from _of_length(reader, named, getattr(as_call(relation.bare.parts[1]), "below", None))
            if inner and named.name == "normal":
                subject, named = inner, t.Law("log-normal", named.parameters)
            yield from _random(reader, subject, t.Random(t.ONE, named, members=members, given=given))
        case f.HasLaw(members=members, given=conditions):
            subject, named = described(reader, fact)
            yield from _random(
                reader, subject, t.Random(t.ONE, named, members=members, given=_conditions(reader, conditions))
            )
        case f.Holds(relation) if relation.bare.text == "perp":
            yield from filter(None, [claim(reader, relation.bare)])
        case f.Holds(relation) | f.Defines(relation) if as_call(relation.bare.parts[0]):
            is_spelt_out = isinstance(fact, f.Defines) and any(
                each.is_a("operator", *LOGARITHMS) for each in relation.walk()
            )
            if not is_spelt_out:
                yield t.Relation("=", *map(reader.term, relation.bare.parts))
        case f.IsRandom(subject, members) if known(reader.scope).events.issuperset([*letters_of(subject)] or [""]):
            if members != "unrelated":
                yield t.Independent(tuple(_parts(reader, [subject])))
        case f.IsRandom(subject, members, mean, covariance, conditions):
            centre, spread = (None if each is None else reader.term(each) for each in (mean, covariance))
            said = t.Random(t.ONE, None, centre, spread, members, _conditions(reader, conditions))
            yield from _random(reader, subject, said)
        case f.AreIndependent(parts, given):
            yield t.Independent(
                tuple(_part(reader, each) for each in _parts(reader, parts)), _conditions(reader, given)
            )
        case f.IsMass(subject):
            yield from _masses(reader, fact, subject)
        case f.IsChain():
            yield from chain(reader.scope, fact)
        case f.IsNamed():
            yield from _named(reader, fact)


def _of_length(reader: Reader, named: t.Law, size: Syntax | None) -> Iterator[t.Statement]:
    """The p of N_p(m, S). Independence of one part says nothing, but its shape must fit."""
    if size is not None and named.spec.kinds[-1] == "square":
        yield t.Independent((t.Add((named.parameters[-1], t.Identity(symbols.size(reader, size)))),))


def _parts(reader: Reader, parts: Sequence[Syntax]) -> list[t.Term]:
    if all(events.is_named_event(reader, item) for each in parts for item in each.items() if item.kind != "dots"):
        lists = (item for each in parts for item in each.items() if item.kind != "dots")
        marks = [events.indicator(reader, each) for each in lists]
        is_family = any(item.kind == "dots" for each in parts for item in each.items())
        return list(dict.fromkeys(each.symbol if is_family and isinstance(each, t.Apply) else each for each in marks))
    return general.terms(reader, *parts)


def _part(reader: Reader, part: t.Term) -> t.Term:
    return (
        Listed(part.row.rows[0]) if isinstance(part, Tuple) and isinstance(part.row, t.Block) else _whole(reader, part)
    )


def _masses(reader: Reader, fact: f.Fact, subject: Syntax) -> Iterator[t.Statement]:
    for item in subject.items():
        lone = head(item)
        for symbol in (
            each.symbol
            for each in reader.scope.entities(probability_name(lone.whole if lone else ""))
            if each.origin == fact
        ):
            yield t.MassFunction(symbol, tuple(range(symbol.bar or len(symbol.parameters))))
        if weights.is_vector(reader, item):
            letter = customs.FRESH_INDICES[0]
            index = t.Symbol(letter, reader.unknown_range(letter))
            with reader.binding({letter: index}):
                entry = reader.term(member_tree(item.text, Syntax("name", letter)))
            yield t.ForAll((index,), t.Relation(">", entry, t.ZERO))
            yield t.Relation("=", t.Sum(index, entry), t.ONE)


def _named(reader: Reader, fact: f.IsNamed) -> Iterator[t.Statement]:
    for variable in made_random(fact):
        yield from _random(reader, variable, t.Random(t.ONE))
    if fact.notion == "disjoint":
        marks = [events.indicator(reader, each) for each in fact.subject.items()]
        if len(marks) < 2:
            raise unread("that the events of a family are disjoint is not read", fact.subject)
        yield from starmap(events.disjoint, combinations(marks, 2))
    elif fact.notion in _STATISTICS and fact.of:
        subjects, of = general.terms(reader, fact.subject), general.terms(reader, *fact.of)
        groups = [[each] for each in of] if len(subjects) == len(of) else [of]
        for subject, own in zip(subjects, groups, strict=False):
            value = _STATISTICS[fact.notion](*own)  # type: ignore[operator]
            yield t.Definition(subject, value) if type(subject) is t.Symbol else t.Relation("=", subject, value)


def _random(reader: Reader, subject: Syntax, said: t.Random) -> Iterator[t.Statement]:
    """What is `said` holds of each variable that the subject names."""
    lone = head(subject)
    variables = [symbols.square(reader, lone.whole)] if lone and lone.squared else general.terms(reader, subject)
    said = _at_every_value(said)
    given = tuple(each for each in said.given if any(reader.scope.is_random(s.name) for s in t.free_symbols(each)))
    if any(isinstance(each, t.Observation) for each in given):
        raise t.Unsupported("a law that is given at one value of a condition")
    for variable in variables:
        if isinstance(variable, Tuple):
            variable = (
                Listed(variable.row.rows[0]) if isinstance(variable.row, t.Block) else Stacked(*variable.row.fields())
            )
        is_plain = not (said.law or said.mean or said.covariance)
        if isinstance(variable, Stacked) and is_plain:
            variable = variable.body
        if isinstance(variable, Listed) and is_plain:
            yield from map(t.Random, variable.items)
            continue
        parts = (
            [row[0] for row in variable.rows]
            if isinstance(variable, t.Block)
            else getattr(variable, "items", [variable])
        )
        parts = [variable.body] if isinstance(variable, Stacked) else parts
        if not all(isinstance(part, t.Symbol | t.Apply | Subscripted) for part in parts) or _is_call(variable):
            raise t.Unsupported("a law is taken as given only for a symbol, a family or a stack of symbols")
        yield t.Random(variable, said.law, said.mean, said.covariance, said.members, given)
    if said.members != "unrelated" and len(variables) > 1:
        yield t.Independent(tuple(each.symbol if isinstance(each, t.Apply) else each for each in variables), given)


def _at_every_value(said: t.Random) -> t.Random:
    """Y | X = x ~ N(x, 1) is meant for every x, and so says that Y | X ~ N(X, 1)."""
    for seen in (each for each in said.given if isinstance(each, t.Observation)):
        if isinstance(seen.term, t.Symbol) and isinstance(seen.value, t.Symbol):
            if seen.value.name == seen.term.name.lower() != seen.term.name:
                given = tuple(seen.term if each == seen else each for each in said.given)
                said = t.substitute(replace(said, given=given), {seen.value: seen.term})
    return said


def _is_call(variable: t.Term) -> bool:
    return isinstance(variable, t.Apply) and variable.symbol.subscripts not in (None, len(variable.arguments))


def _whole(reader: Reader, part: t.Term) -> t.Term:
    """The family, for a member that stands for all."""
    runs = isinstance(part, t.Apply) and isinstance(general.for_every(reader, t.Relation("=", part, part)), t.ForAll)
    return part.symbol if runs and isinstance(part, t.Apply) else part
