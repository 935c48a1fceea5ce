"""What the words tell of laws, events, densities and sequences of random variables, as facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t

from ..formula import Syntax, joined, parse
from ..meaning import customs
from ..meaning import facts as f
from ..meaning.names import called, head
from ..meaning.probability import is_law, written_law
from ..prose import Chance, ChanceClause
from .layout import relation

Said = tuple[f.Fact, Syntax, str]  # a fact, its subject, and what a report says after that
UNNAMED = Syntax("empty")  # the states of a chain that is spoken of without a letter
_COUNTED = {Chance.SUCCESSES: "binomial", Chance.FAILURES: "negative binomial", Chance.TRIALS: "pascal"}
_OF_ONE_TOO = ("cdf", "density", "mgf")  # the moments of one variable come with its description
_OF_A_PAIR = ("correlation", "covariance")


def chances(
    clause: ChanceClause,
    items: Sequence[Syntax],
    others: Sequence[Syntax],
    given: Sequence[Syntax],
    written: Sequence[Syntax],
) -> Iterator[Said]:
    """`written` are the relations whose left sides the `items` are."""
    if clause.tells is Chance.PARAMETERS:
        laws = (each for each in written if each.text == "~" and _agrees(clause, each.parts[1]))
        yield from ((f.IsRandom(each.parts[0]), items[0], " is random") for each in laws if head(each.parts[0]))
    elif clause.tells in (Chance.MARKOV_CHAIN, Chance.HIDDEN_CHAIN):
        yield from _chains(clause, items if clause.subjects else [UNNAMED], others if clause.others else [UNNAMED])
    elif clause.tells in (Chance.LAW, Chance.LAW_IN_WORDS, *_COUNTED):
        clauses = zip(items, _for_each(clause, len(items)), strict=False)
        yield from ((fact, each, " has that law") for each, own in clauses if (fact := _law(own, each, others, given)))
    elif items and all(head(each) or each.kind == "list" for each in items):
        yield from _of_names(clause, items, others, given)


def _agrees(clause: ChanceClause, law: Syntax) -> bool:
    """Whether the words only name parameters that the law has in those very places."""
    if (found := written_law(law, is_expected=True)) is None:
        return False
    spec, call = found
    places = zip(spec.parameters, call.of + call.given + call.parameters, strict=False)
    named = {(word, value) for each, value in places for word in (*each.names, *each.instead)}
    return all((role, _value(parse(text))) in named for role, text in clause.parameters)


def _chains(clause: ChanceClause, items: Sequence[Syntax], others: Sequence[Syntax]) -> Iterator[Said]:
    if clause.tells is Chance.MARKOV_CHAIN:
        is_homogeneous = any(word.endswith("homogeneous") for word in clause.lead)
        yield from ((f.IsChain(each, homogeneous=is_homogeneous), each, " is a Markov chain") for each in items)
    elif items and others:
        yield f.IsChain(items[0], others[0]), items[0], " is a hidden Markov chain"


def _members(clause: ChanceClause) -> f.Members:
    is_independent = not clause.lead.isdisjoint(("independent", "independently"))
    return "iid" if "iid" in clause.lead else "independent" if is_independent else "unrelated"


def _for_each(clause: ChanceClause, count: int) -> list[ChanceClause]:
    """ "X and Y are Poisson with means a and b" gives each its own."""
    roles = dict.fromkeys(role for role, _ in clause.parameters)
    values = {role: [text for own, text in clause.parameters if own == role] for role in roles if role}
    if all(len(each) == 1 for each in values.values()):
        return [clause] * count
    if any(len(each) not in (1, count) for each in values.values()):
        return []
    rows = (tuple((role, each[at % len(each)]) for role, each in values.items()) for at in range(count))
    return [replace(clause, parameters=each) for each in rows]


def _law(clause: ChanceClause, item: Syntax, others: Sequence[Syntax], given: Sequence[Syntax]) -> f.Fact | None:
    roles, values = tuple(role for role, _ in clause.parameters), [parse(text) for _, text in clause.parameters]
    written = others[0] if clause.tells is Chance.LAW and others else _as_written(clause.word, roles, values)
    if written is not None:
        subject = joined("given", (item, joined("list", given)), "|") if given else item
        return f.Holds(relation("~", subject, written), _members(clause)) if is_law(written) else None
    if clause.tells in (Chance.FAILURES, Chance.TRIALS) and "successes" not in roles:
        roles, values = ("successes", *roles), [parse("1"), *values]
    law = _COUNTED.get(clause.tells, clause.word)
    if not law or not (roles or "standard" in clause.lead) or "interval" in roles:
        return None
    return f.HasLaw(item, law, roles, tuple(map(_value, values)), _members(clause), tuple(given))


def _as_written(law: str, roles: Sequence[str], values: Sequence[Syntax]) -> Syntax | None:
    """Parameters that the words do not tell apart stand in the order in which a formula would have them."""
    if law == "uniform" and roles == ("interval",) and values[0].bare.is_a("bracket", "(", "["):
        listed = values[0].bare.parts[0].items()
    elif law and set(roles) == {""}:
        listed = tuple(_value(item) for each in values for item in _value(each).items())
    else:
        return None
    spelling = max(t.LAWS[law].spellings.split(), key=len)
    name = Syntax("name", rf"\mathrm{{{spelling}}}")
    return called(name, *listed) if len(listed) == len(t.LAWS[law].kinds) else None


def _value(tree: Syntax) -> Syntax:
    """The b of "scale $b = 2 c$"."""
    return tree.parts[0] if tree.kind == "relation" else tree


def _of_names(
    clause: ChanceClause, items: Sequence[Syntax], others: Sequence[Syntax], given: Sequence[Syntax]
) -> Iterator[Said]:
    match clause.tells:
        case Chance.EVENT if clause.word:
            yield f.IsNamed(joined("list", items), clause.word), items[0], " and the other events are disjoint"
        case Chance.EVENT:
            yield from ((f.IsNamed(each, "event"), each, " is an event") for each in items)
        case Chance.VARIABLES:
            listed = (part for each in items for part in each.items() if part.kind != "dots")
            yield from (
                (f.IsRandom(each, is_variable=True), each, " is random") for each in listed if _is_variable(each)
            )
        case Chance.MASS:
            heads = ((each, head(each)) for each in items)
            calls = (each for each, lone in heads if lone and (lone.arguments or lone.name in customs.PROBABILITIES))
            yield from ((f.IsMass(each), each, " is a density") for each in calls)
        case Chance.OF_VARIABLES if others and all(_is_variable(each.items()[0]) for each in others):
            if "iid" not in clause.lead and any(each.kind == "list" for each in others):
                return
            yield from _statistics(clause.word, items, others)
        case Chance.INDEPENDENT_OF if others and _is_variable(others[0]):
            yield f.AreIndependent((items[0], others[0])), items[0], " is independent of another variable"
        case Chance.INDEPENDENT_GIVEN if given and not any(each.kind == "relation" for each in given):
            if len(parts := (*items, *others)) > 1 and all(map(head, parts)):
                yield f.AreIndependent(parts, tuple(given)), items[0], " is conditionally independent"
            elif not others and not items[1:] and (items[0].kind == "list" or _is_member(items[0])):
                yield (
                    f.IsRandom(items[0], _members(clause), given=tuple(given)),
                    items[0],
                    " are independent",
                )


def _is_variable(tree: Syntax) -> bool:
    return (lone := head(tree)) is not None and not lone.arguments


def _is_member(tree: Syntax) -> bool:
    return (lone := head(tree)) is not None and bool(lone.indices)


def _statistics(notion: str, items: Sequence[Syntax], of: Sequence[Syntax]) -> Iterator[Said]:
    if notion in _OF_A_PAIR:
        groups = [tuple(of)] if (len(items), len(of)) == (1, 2) else []
    else:
        groups = [(each,) for each in of] if len(items) == len(of) and (of[1:] or notion in _OF_ONE_TOO) else []
    for item, group in zip(items, groups, strict=False):
        lone = head(item)
        if notion != "density" or (lone and lone.name not in customs.PROBABILITIES and not lone.indices):
            yield f.IsNamed(item.parts[0] if item.kind == "run" else item, notion, group), item, f" is the {notion}"
