"""Events, their indicators and their probabilities. A probability is the mean of an indicator."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from .. import facts as f
from ..dots import pattern
from ..drafting import conditions, sums
from ..drafting.matrices import running
from ..drafting.reader import Reader, unread
from ..names import head, names, scripts
from ..reading import Guess, Guessed
from ..shapes.drafts import OPEN
from .known import known
from .notation import Call, complemented, is_set_operation

_MARK = r"\mathbb{1}_"


def event_named(symbol: t.Symbol) -> str | None:
    """The event of which the symbol is the indicator."""
    return symbol.name.removeprefix(_MARK)[1:-1] if symbol.name.startswith(_MARK) else None


def is_event(reader: Reader, tree: Syntax) -> bool:
    """Whether it is more than one variable at a value."""
    tree, scope = tree.bare, reader.scope
    if tree.is_a("infix", "cap", "land") or tree.is_a("bracket", "(", r"\{"):
        return any(is_event(reader, part) for each in tree.parts for part in each.items())
    if tree.is_a("relation", "="):
        left, right = map(head, tree.parts)
        is_defined = left is not None and any(isinstance(each.origin, f.Defines) for each in scope.entities(left.name))
        return (
            left is None
            or bool(left.arguments)
            or is_defined
            or (right is not None and scope.is_random(right.name) and not scope.is_index(right.whole))
        )
    lone = head(tree)
    is_named = lone is not None and (
        lone.name in known(scope).events or lone.name in (*customs.SAMPLE_SPACES, *customs.EMPTY_SETS)
    )
    if complemented(tree) and lone is not None and not is_named:
        return getattr(head(complemented(tree) or tree), "name", "") in known(scope).events
    return is_named or is_set_operation(tree) or conditions.is_condition(tree)


def indicator(reader: Reader, tree: Syntax) -> t.Term:
    tree = tree.bare
    if conditions.is_condition(tree):
        return conditions.indicator(reader, tree)
    if tree.is_a("bracket", "(", "[", r"\{"):
        return indicator(reader, tree.parts[0])
    if inner := complemented(tree):
        return _complement(indicator(reader, inner))
    if tree.kind == "list" or tree.is_a("infix", "cap", "land", "cup", "lor"):
        return _combined(reader, _operands(tree), is_union=tree.text in ("cup", "lor"))
    if tree.is_a("infix", "setminus") or (
        tree.kind == "add" and [each.kind == "neg" for each in tree.parts] == [False, True]
    ):
        taken = tree.parts[1].parts[0] if tree.kind == "add" else tree.parts[1]
        return t.Mul((indicator(reader, tree.parts[0]), _complement(indicator(reader, taken))))
    if tree.kind == "run" and scripts(tree.parts[0]).base.is_a("operator", "bigcap", "bigcup"):
        return _over_a_family(reader, tree.parts[0], joined("run", tree.parts[1:]))
    return _named(reader, tree)


def disjoint(one: t.Term, other: t.Term) -> t.Relation:
    return t.Relation("=", t.Expectation(t.Mul((one, other))), t.ZERO)


def _complement(value: t.Term) -> t.Term:
    return t.Add((t.ONE, t.Neg(value)))


def _operands(tree: Syntax) -> list[Syntax]:
    alike = (_operands(part.bare) if part.bare.is_a("infix", tree.text) else [part.bare] for part in tree.parts)
    return [each for own in alike for each in own]


def _combined(reader: Reader, items: Sequence[Syntax], is_union: bool) -> t.Term:
    turn = _complement if is_union else lambda value: value
    if run := pattern(items, tuple(reader.bound)):
        index, _ = running(reader, run._replace(body=Syntax("name", run.letter)))
        with reader.binding({run.letter: index}):
            return turn(t.Product(index, turn(indicator(reader, run.body))))
    return turn(t.Mul(tuple(turn(indicator(reader, each)) for each in items)))


def _over_a_family(reader: Reader, operator: Syntax, body: Syntax) -> t.Term:
    base, below, above = scripts(operator)
    if below is None or (variable := head(below.parts[0] if below.kind == "relation" else below)) is None:
        raise unread("the range of this union or intersection is not read", operator)
    product = Syntax("sub", "", (Syntax("operator", "prod"), below))
    ranged = sums.indexed(
        reader, Syntax("sup", "", (product, above)) if above else product, [Syntax("name", variable.whole)]
    )
    if not isinstance(ranged, t.Product) or ranged.body != ranged.index:
        raise unread("the range of this union or intersection is not read", operator)
    turn = _complement if base.text == "bigcup" else lambda value: value
    with reader.binding({variable.whole: ranged.index}):
        return turn(t.Product(ranged.index, turn(indicator(reader, body)), ranged.skip))


def _named(reader: Reader, tree: Syntax) -> t.Term:
    lone = head(tree)
    if lone is None or lone.arguments or lone.squared:
        raise unread("this event is not read", tree)
    if lone.whole in (*customs.SAMPLE_SPACES, *customs.EMPTY_SETS):
        return t.ONE if lone.whole in customs.SAMPLE_SPACES else t.ZERO
    if any(
        isinstance(each.origin, f.Defines) for name in (lone.name, lone.whole) for each in reader.scope.entities(name)
    ):
        reader.guesses[Guess(Guessed.OPAQUE, lone.name, cause="the definition of this event is not read")] = None
    if not lone.indices or not (reader.scope.is_indexed(lone.name) or any(map(names, lone.indices))):
        return t.Symbol(f"{_MARK}{{{lone.whole}}}")
    family = t.Symbol(f"{_MARK}{{{lone.name}}}", t.SCALAR, (OPEN,) * len(lone.indices), len(lone.indices))
    return t.Apply(family, tuple(map(reader.term, lone.indices)))


def marked(reader: Reader, factor: Syntax) -> t.Term | None:
    """1_A and I_A, of an event that is known to be one."""
    base, below, _ = scripts(factor)
    is_mark = base.is_a("number", "1") or (base.is_a("name", *customs.INDICATORS) and reader.is_free(base.text))
    if not is_mark or below is None or conditions.is_condition(below):
        return None
    in_calls = (name for call in known(reader.scope).calls for item in call.of for name in names(item))
    is_known = is_event(reader, below) or (customs.is_capital(below.text) and below.text in in_calls)
    if is_known and (lone := head(below)):
        known(reader.scope).events.add(lone.name)
    return indicator(reader, below) if is_known else None


def probability(reader: Reader, call: Call) -> t.Term:
    if call.below is not None or call.parameters:
        raise unread("a probability under one of several laws is not read", call.tree)
    return given_events(reader, indicator(reader, joined("list", call.of)), call.given)


def conditions_of(reader: Reader, given: Sequence[Syntax]) -> tuple[tuple[t.Term, ...], t.Term | None]:
    """The random terms and observations that are conditioned on, and the indicator of the events that are."""
    happened = [each for each in given if is_event(reader, each)]
    seen = (
        t.Observation(*map(reader.term, each.parts)) if each.is_a("relation", "=") else _seen(reader, each)
        for each in (item.bare for item in given if item not in happened)
    )
    return tuple(seen), indicator(reader, joined("list", tuple(happened))) if happened else None


def _seen(reader: Reader, item: Syntax) -> t.Term:
    """An index is the value of a variable that has no name here. As a constant, it would drop out."""
    term = reader.term(item)
    if not isinstance(term, t.Symbol) or item.kind != "name" or isinstance(term.domain, t.Shape):
        return term
    if term.domain == t.NATURALS or not item.text.isalpha():
        raise unread("it is not clear of which variable this is the value", item)
    return t.Observation(reader.term(Syntax("name", item.text.upper())), term)


def given_events(reader: Reader, body: t.Term, given: Sequence[Syntax]) -> t.Term:
    """The mean of a term, given events and random terms."""
    seen, happened = conditions_of(reader, given)
    if happened is None:
        return t.Expectation(body, seen)
    return t.Div(t.Expectation(t.Mul((happened, body)), seen), t.Expectation(happened, seen))


def is_named_event(reader: Reader, tree: Syntax) -> bool:
    return is_event(reader, tree) and not conditions.is_condition(tree)
