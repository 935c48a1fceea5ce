"""The formulas that relations in words stand for."""

from collections.abc import Container, Iterator, Sequence
from functools import cache

from ..formula import Chain, Syntax, joined, parse
from ..meaning import customs
from ..meaning import facts as f
from ..meaning.dots import listed_members
from ..meaning.drafting.operators import is_turned
from ..meaning.names import Head, head, rewritten, scripts
from ..meaning.probability import is_law
from ..prose import Relates, Says
from .layout import has_cross, has_dots, is_number, is_partition, relation
from .naming import variables

OF_THE_DOT_PRODUCT = (Relates.PERPENDICULAR, Relates.UNIT, Relates.ORTHONORMAL_FAMILY)
_OF_MEMBERS = (Relates.MEMBERS_SUM_TO_ONE, Relates.CENTRED)
OF_A_WHOLE = (Relates.ORTHONORMAL_FAMILY, *_OF_MEMBERS, Relates.ENTRIES_SUM_TO_ONE)
_OF_VECTORS = (*OF_THE_DOT_PRODUCT, Relates.ENTRIES_SUM_TO_ONE)
_OF_MATRICES = (Relates.COMMUTE, Relates.INVERSE, Relates.ORTHONORMAL_MATRIX)
_I, _J = Syntax("name", "i"), Syntax("name", "j")
_parsed = cache(parse)

_Span = tuple[Syntax, Syntax] | None


def stated(row: Relates, subject: Syntax, others: Sequence[Syntax]) -> f.Fact | None:
    """None if the letters do not suit the words: two capitals that "are orthogonal" are each an orthogonal matrix."""
    if row is Relates.MEAN:
        return _mean(subject, others[0])
    if ":=" in row.states:
        return _defined(row, subject, others)
    member, span = _member(subject)
    lone = head(member)
    if lone is None or lone.arguments or lone.squared or member.is_a("name", *customs.ONES):
        return None
    if row in (_OF_VECTORS if customs.is_capital(lone.name) else _OF_MATRICES):
        return None
    index = lone.indices[0].bare if [each.bare.kind for each in lone.indices] == ["name"] else None
    if row in OF_A_WHOLE:
        return _of_whole(row, member, lone, index, span)
    if (span and (others or not index)) or any(map(has_dots, others)):
        return None
    values = {name: _enclosed(each) for name, each in zip("bc", others, strict=False)}
    return f.Holds(_filled(row.states, a=member, **values), for_all=(index,) if span and index else ())


def _defined(row: Relates, subject: Syntax, others: Sequence[Syntax]) -> f.Fact | None:
    """ "Let X be N(0, 1)", "let A be m x n" and "let f be O(n)" define nothing."""
    if head(subject) is None or is_a_constant(subject) or not all(_is_expression(each, subject) for each in others):
        return None
    values = dict(zip("bc", map(_enclosed, others) if others[1:] else others, strict=False))
    return f.Defines(relation("=", *_filled(row.states, a=subject, **values).parts))


def _mean(name: Syntax, family: Syntax) -> f.Fact | None:
    found = listed_members(family)
    lone = found and head(found[0].body)
    if not head(name) or not found or not lone or not found[0].is_from_one or len(lone.indices) != 1:
        return None
    total = _total(found[0].body, lone.indices[0].bare, (found[0].first, found[0].last))
    return f.Defines(relation("=", *_filled(Relates.MEAN.states, a=name, n=found[0].last, s=total).parts))


def is_a_constant(tree: Syntax) -> bool:
    """An I, a bold 1 or a bold 0, with its size or without."""
    return scripts(tree).base.is_a("name", *customs.IDENTITIES, *customs.ONES, *customs.ZEROS)


def keeps_its_custom(tree: Syntax, said: Container[Says]) -> bool:
    """To declare it would make it any array of that shape. Only an I may be meant so."""
    return is_a_constant(tree) and (Says.IDENTITY in said or not scripts(tree).base.is_a("name", *customs.IDENTITIES))


def _is_expression(tree: Syntax, name: Syntax) -> bool:
    call = head(tree)
    if is_law(tree) or (call and call.name in customs.ORDERS) or has_cross(tree) or is_number(tree):
        return False
    return not is_partition(tree) and set(variables(name)[:1]).isdisjoint(variables(tree))


def _of_whole(row: Relates, member: Syntax, lone: Head, index: Syntax | None, span: _Span) -> f.Fact | None:
    """A member that "sums to one" may be a vector, or may stand for its family, so it tells nothing."""
    if row is Relates.ENTRIES_SUM_TO_ONE:
        return None if lone.indices else f.Holds(_filled(row.states, s=_total(joined("sub", (member, _I)), _I, None)))
    if index is None:
        return None
    if row in _OF_MEMBERS:
        may_be_entries = row is Relates.MEMBERS_SUM_TO_ONE and customs.is_bold(lone.name)
        return None if may_be_entries else f.Holds(_filled(row.states, s=_total(member, index, span)))
    u, v = (rewritten(member, {index: each}.get) for each in (_I, _J))
    return f.Holds(_filled(row.states, u=u, v=v), for_all=(_I, _J))


def _member(subject: Syntax) -> tuple[Syntax, _Span]:
    """Of x_1, ..., x_n, the member that stands for all, and the ends of its range."""
    if (found := listed_members(subject)) is None:
        return subject.bare, None
    return found[0].body, (found[0].first, found[0].last)


def _enclosed(tree: Syntax) -> Syntax:
    return tree if head(tree) else joined("bracket", (tree,), "(")


def _total(member: Syntax, index: Syntax, span: _Span) -> Syntax:
    sign = Syntax("sub", "", (Syntax("operator", "sum"), relation("=", index, span[0]) if span else index))
    return joined("run", (Syntax("sup", "", (sign, span[1])) if span else sign, member))


def _filled(template: str, **values: Syntax) -> Syntax:
    return rewritten(_parsed(template), {Syntax("name", name): value for name, value in values.items()}.get)


def of_factors(row: Relates, chain: Chain) -> Iterator[tuple[f.Fact, Syntax, str]]:
    """What the name of a decomposition tells of its factors: each fact, its subject, and that in words."""
    factors = chain.sides[min(1, len(chain.signs))].items("run")
    if len(factors) != (2 if row is Relates.QR else 3) or not all(map(_is_matrix, factors[:2])):
        return
    first, middle, last = factors[0], factors[1], factors[-1]
    turned = last.parts[0] if is_turned(last) else None
    if row is Relates.QR:
        yield _with_orthonormal_columns(first)
    elif row is Relates.SINGULAR_VALUES and turned and _is_matrix(turned):
        yield from map(_with_orthonormal_columns, dict.fromkeys((first, turned)))
        yield f.HasProperty(middle, "diagonal"), middle, " is diagonal"
    elif row is Relates.EIGENVALUES and scripts(last).base == scripts(first).base:
        yield from [_with_orthonormal_columns(first)] if turned else []
        yield f.HasProperty(middle, "diagonal"), middle, " is diagonal"


def _is_matrix(tree: Syntax) -> bool:
    return (lone := head(tree)) is not None and customs.is_capital(lone.name) and not lone.squared


def _with_orthonormal_columns(matrix: Syntax) -> tuple[f.Fact, Syntax, str]:
    """It need not be square, as a decomposition may be a thin one."""
    return f.Holds(_filled(Relates.ORTHONORMAL_COLUMNS.states, a=matrix)), matrix, " has orthonormal columns"
