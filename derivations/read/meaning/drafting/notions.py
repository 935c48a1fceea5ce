"""Values that words or a custom define: the moments of a sample, and the rows, columns and diagonal of a matrix."""

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from .. import facts as f
from ..names import head
from ..shapes.drafts import Stacked, Tuple
from . import symbols
from .reader import Reader, unread


def meaning(reader: Reader, fact: f.IsNamed) -> tuple[t.Term, t.Term]:
    """What is named, and what it equals."""
    if fact.notion in (f.COLUMN, f.ROW):
        return _line(reader, fact)
    named = reader.term(fact.subject)
    if fact.notion == f.UNIT_VECTOR:
        index = named.arguments[0] if isinstance(named, t.Apply) else named
        return named, t.Column(t.Identity(reader.loose_size()), index)
    if fact.notion == f.SAMPLE_MEAN:
        return named, _sample_mean(reader, fact.subject)
    index = _index(reader)
    members = [_member(reader, each, index) for each in fact.of]
    if fact.notion == f.DIAGONAL:
        return named, t.Diag(Stacked(index, members[0]))
    other = _index(reader, position=1, over=index.domain)
    centred = [t.subtract(each, _mean(other, t.substitute(each, {index: other}))) for each in members]
    covariance = t.Div(t.Sum(index, t.Mul((centred[0], centred[-1]))), t.subtract(_last(index), t.ONE))
    return named, t.Call("sqrt", covariance) if fact.notion == f.SAMPLE_DEVIATION else covariance


def _index(reader: Reader, position: int = 0, over: t.Domain | None = None) -> t.Symbol:
    letter = customs.FRESH_INDICES[position]
    return t.Symbol(letter, over or reader.unknown_range(letter))


def _last(index: t.Symbol) -> t.Term:
    assert isinstance(index.domain, t.Range)
    return index.domain.last


def _member(reader: Reader, family: Syntax, index: t.Symbol) -> t.Term:
    with reader.binding({index.name: index}):
        return reader.term(joined("sub", (family, Syntax("name", index.name))))


def _mean(index: t.Symbol, member: t.Term) -> t.Term:
    return t.Div(t.Sum(index, member), _last(index))


def _sample_mean(reader: Reader, subject: Syntax) -> t.Term:
    lone = head(subject)
    if lone is None or (accent := customs.accent_of(lone.name)) is None or lone.indices[1:]:
        raise unread("it is not clear of what this is the mean", subject)
    index = _index(reader, over=t.Range(t.ONE, symbols.size(reader, lone.indices[0])) if lone.indices else None)
    return _mean(index, _member(reader, Syntax("name", accent[1]), index))


def _line(reader: Reader, fact: f.IsNamed) -> tuple[t.Term, t.Term]:
    """A row is often written as a column, so its use decides."""
    lone, index, matrix = head(fact.subject), _index(reader), reader.term(fact.of[0])
    assert lone is not None
    line = (
        t.Column(matrix, index) if fact.notion == f.COLUMN else Tuple(t.Transpose(t.Column(t.Transpose(matrix), index)))
    )
    return t.Apply(reader.scope.families[lone.name].symbol, (index,)), line
