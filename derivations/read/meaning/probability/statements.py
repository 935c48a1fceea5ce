"""Laws and independence, as claims and as givens."""

from collections.abc import Iterator, Sequence

from derivations import terms as t

from ...formula import Syntax
from .. import facts as f
from ..customs import probability_name
from ..drafting import givens as general
from ..drafting.reader import Reader, unread
from ..names import head, plain_name
from ..shapes.drafts import Listed, Stacked, Subscripted, Tuple
from .laws import is_law, law


def claim(reader: Reader, relation: Syntax) -> t.Statement | None:
    left, right = (part.bare for part in relation.parts)
    if relation.text in ("=", "~") and is_law(left) and is_law(right):
        one, other = law(reader, left), law(reader, right)
        if one.name != other.name:
            raise unread("laws of different families are not compared", relation)
        return t.Relation("=", t.Block((one.parameters,)), t.Block((other.parameters,)))
    if relation.text == "~":
        subject, given = _conditioned(reader, left)
        return t.Distributed(reader.term(subject), law(reader, right), given)
    if relation.text == "perp":
        subject, given = _conditioned(reader, right)
        return t.Independent((reader.term(left), reader.term(subject)), given)
    return None


def _conditioned(reader: Reader, tree: Syntax) -> tuple[Syntax, tuple[t.Term, ...]]:
    if tree.kind != "given":
        return tree, ()
    return tree.parts[0], tuple(map(reader.term, tree.parts[1].items()))


def is_about_laws(fact: f.Fact) -> bool:
    is_stated = isinstance(fact, f.Holds) and fact.relation.bare.is_a("relation", "~", "perp")
    return is_stated or isinstance(fact, f.IsRandom | f.AreIndependent | f.IsMass)


def made_random(fact: f.Fact) -> tuple[Syntax, ...]:
    """The variables that the fact says are random."""
    if isinstance(fact, f.Holds) and fact.relation.bare.is_a("relation", "~"):
        return fact.relation.bare.parts[0].items("given")[:1]
    return (fact.subject,) if isinstance(fact, f.IsRandom) else ()


def with_own_law(facts: Sequence[f.Fact]) -> list[str]:
    return [
        name for fact in facts if isinstance(fact, f.Holds) for each in made_random(fact) if (name := plain_name(each))
    ]


def givens(reader: Reader, fact: f.Fact) -> Iterator[t.Statement]:
    match fact:
        case f.Holds(relation, members) if relation.bare.text == "~":
            subject, given = _conditioned(reader, relation.bare.parts[0].bare)
            given = tuple(each for each in given if any(reader.scope.is_random(s.name) for s in t.free_symbols(each)))
            yield from _random(
                general.terms(reader, subject), law(reader, relation.bare.parts[1]), None, None, members, given
            )
        case f.Holds(relation):
            yield from filter(None, [claim(reader, relation.bare)])
        case f.IsRandom(subject, members, mean, covariance):
            moments = (each and reader.term(each) for each in (mean, covariance))
            yield from _random(general.terms(reader, subject), None, *moments, members, ())  # type: ignore[call-arg, arg-type]
        case f.AreIndependent(parts, given):
            wholes = (_whole(reader, each) for each in general.terms(reader, *parts))
            yield t.Independent(tuple(wholes), tuple(map(reader.term, given)))
        case f.IsMass(subject):
            for lone in filter(None, map(head, subject.items())):
                for symbol in (
                    each.symbol for each in reader.scope.entities(probability_name(lone.whole)) if each.origin == fact
                ):
                    yield t.MassFunction(symbol, tuple(range(symbol.bar or len(symbol.parameters))))


def _random(
    variables: list[t.Term],
    named: t.Law | None,
    mean: t.Term | None,
    covariance: t.Term | None,
    members: f.Members,
    given: tuple[t.Term, ...],
) -> Iterator[t.Statement]:
    for variable in variables:
        if isinstance(variable, Tuple):
            variable = (
                Listed(variable.row.rows[0]) if isinstance(variable.row, t.Block) else Stacked(*variable.row.fields())
            )
        if isinstance(variable, Stacked) and not (named or mean or covariance):
            variable = variable.body
        parts = (
            [row[0] for row in variable.rows]
            if isinstance(variable, t.Block)
            else getattr(variable, "items", [variable])
        )
        if not all(isinstance(part, t.Symbol | t.Apply | Subscripted) for part in parts) or _is_call(variable):
            raise t.Unsupported("a law is taken as given only for a symbol, a family or a stack of symbols")
        yield t.Random(variable, named, mean, covariance, members, given)
    if members != "unrelated" and len(variables) > 1:
        yield t.Independent(tuple(each.symbol if isinstance(each, t.Apply) else each for each in variables), given)


def _is_call(variable: t.Term) -> bool:
    return isinstance(variable, t.Apply) and variable.symbol.subscripts not in (None, len(variable.arguments))


def _whole(reader: Reader, part: t.Term) -> t.Term:
    """The family, for a member that stands for all."""
    runs = isinstance(part, t.Apply) and isinstance(general.for_every(reader, t.Relation("=", part, part)), t.ForAll)
    return part.symbol if runs and isinstance(part, t.Apply) else part
