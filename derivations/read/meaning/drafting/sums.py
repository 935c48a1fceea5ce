"""Sums and products: what they bind, over what, and how far a binder reaches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from derivations import terms as t

from ...formula import Syntax, Unread, joined
from .. import customs
from ..dots import has_dots
from ..names import EXTREMA, Head, bound_by, head, index_parts, names, plain_name, scripts
from ..shapes.drafts import OPEN, Unknown, extent
from ..spelling import spelled
from . import sets
from .conditions import condition
from .integrals import differential_at
from .reader import Reader, unread

_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<"}


def with_wide_scopes(reader: Reader, terms: Sequence[Syntax]) -> list[Syntax]:
    """A sum reaches across + and - to the last term that uses its index, and an integral to its differential."""
    merged: list[Syntax] = []
    position = 0
    while position < len(terms):
        term = terms[position]
        factors = _factors(term)
        at, last = _reach(reader, factors, terms[position + 1 :])
        if last:
            later = list(terms[position + 1 : position + 1 + last])
            after: Sequence[Syntax] = ()
            if scripts(factors[at]).base.text == "int":
                later[-1], after = _before_differential(later[-1])
            inside = Syntax("bracket", "(", (joined("add", [joined("run", factors[at + 1 :]), *later]),))
            widened = Syntax("run", "", (*factors[: at + 1], inside, *after), term.start, later[-1].end)
            term = joined("neg", (widened,)) if term.kind == "neg" else widened
        merged.append(term)
        position += 1 + last
    return merged


def _reach(reader: Reader, factors: Sequence[Syntax], later: Sequence[Syntax]) -> tuple[int, int]:
    """The first binder among the factors that reaches into later terms, and into how many."""
    for at, factor in enumerate(factors[:-1] if later else ()):
        operator = scripts(factor).base
        if operator.is_a("operator", "int") and differential_at(factors[at + 1 :]) is None:
            return at, next((count for count, term in enumerate(later, 1) if differential_at(_factors(term))), 0)
        if not operator.is_a("operator", "sum", "prod", "lim", *EXTREMA):
            continue
        variables = set(bound_by(factor)) - set(reader.bound)
        using = [count for count, term in enumerate(later, 1) if variables.intersection(_free_in(term))]
        if operator.text.startswith("arg") or factors[at - 1].is_a("operator", "arg"):
            return at, len(later)
        if using:
            return (0, 0) if reader.otherwise("with the sum ending at the first plus or minus") else (at, using[-1])
    return 0, 0


def _free_in(term: Syntax) -> set[str]:
    extrema = (each for each in _factors(term) if scripts(each).base.is_a("operator", *EXTREMA))
    return set(names(term)).difference(*map(bound_by, extrema))


def _factors(term: Syntax) -> tuple[Syntax, ...]:
    return (term.parts[0] if term.kind == "neg" else term).items("run")


def _before_differential(term: Syntax) -> tuple[Syntax, Sequence[Syntax]]:
    factors = _factors(term)
    at = differential_at(factors)
    body = joined("run", factors[:at])
    return joined("neg", (body,)) if term.kind == "neg" else body, factors[at:]


def index_without_limits(reader: Reader, name: str) -> t.Symbol:
    known = reader.scope.domain(name)
    if not isinstance(known, t.Shape) and known != t.NATURALS:
        return t.Symbol(name, known)
    return t.Symbol(name, reader.scope.ranges.get(name) or reader.unknown_range(name))


def element(index: t.Symbol, over: t.Domain = OPEN) -> t.Apply:
    """What a letter stands for as it runs over a set that is not read: any number or array, for each index."""
    of = index.domain if isinstance(index.domain, t.FiniteSet) else OPEN
    return t.Apply(t.Symbol(index.name, over, (of,), 1), (index,))


def is_computed_with(name: str, body: Syntax) -> bool:
    """Whether the name stands as more than an index or the argument of a function."""
    body = body.bare
    if lone := head(body) if body.kind != "run" else None:
        return lone.whole == name or (lone.name == name and bool(lone.indices))
    parts = list(body.parts[:1] if body.kind == "sub" else body.parts)
    for at in range(1, len(parts)) if body.kind == "run" else ():
        if call := head(Syntax("run", "", (body.parts[at - 1], scripts(body.parts[at]).base))):
            parts[at] = Syntax("list", "", tuple(each for each in call.arguments if spelled(each) != name))
    if body.is_a("relation", "=", "!="):
        parts = [part for part in parts if spelled(part) != name]
    return any(is_computed_with(name, part) for part in parts)


@dataclass
class _Confinement:
    """What is written under a sum: the bounds of each index, and any other conditions."""

    bounds: dict[str, list[Syntax]] = field(default_factory=dict)
    others: list[Syntax] = field(default_factory=list)


def indexed(reader: Reader, operator: Syntax, factors: Sequence[Syntax]) -> t.Term:
    base, below, above = scripts(operator)
    if not factors:
        raise unread("a sum or a product stands without its terms", operator)
    body = joined("run", tuple(factors))
    confinement = _confinement(below or _implied_index(reader, operator, body), body)
    confinement.bounds = {**_partners(reader, confinement), **confinement.bounds}
    build = t.Sum if base.text == "sum" else t.Product

    def nested(pending: list[tuple[str, list[Syntax]]]) -> t.Term:
        if not pending:
            return _where(reader, confinement.others, reader.term(body), t.ZERO if build is t.Sum else t.ONE)
        name, bounds = pending[0]
        index, skip = _index(reader, name, bounds, above, confinement.others)
        with reader.binding({name: _value(reader, index, bounds, body)}):
            return build(index, nested(pending[1:]), skip)

    return nested(list(confinement.bounds.items()))


def _partners(reader: Reader, confinement: _Confinement) -> dict[str, list[Syntax]]:
    """The j of a sum over i < j, which runs too."""
    relations = [each for bounds in confinement.bounds.values() for each in bounds]
    letter = plain_name(relations[0].parts[1]) if len(relations) == len(confinement.bounds) == 1 else None
    if letter is None or not reader.is_free(letter) or not reader.scope.is_index(letter):
        return {}
    if relations[0].text in ("<", ">", "<="):
        return {} if reader.otherwise(f"with `{letter}` held fixed") else {letter: []}
    return {letter: []} if relations[0].text == "!=" and reader.otherwise(f"with `{letter}` summed over too") else {}


def _where(reader: Reader, conditions: Sequence[Syntax], body: t.Term, neutral: t.Term) -> t.Term:
    for each in conditions:
        holds = condition(reader, each)
        body = t.Mul((t.indicator(holds), body)) if neutral == t.ZERO else t.Cases(((holds, body),), neutral)
    return body


def _value(reader: Reader, index: t.Symbol, bounds: list[Syntax], body: Syntax) -> t.Term:
    """The elements of a finite set cannot be added, and a vector is no integer."""
    name, scope = index.name, reader.scope
    declared = scope.domain(name)
    is_array = isinstance(declared, t.Shape) and declared not in (OPEN, t.SCALAR)
    is_counting = any(each.text != "in" for each in bounds)
    is_unread_set = any(each.text == "in" for each in bounds) and not _is_stated(index.domain)
    if is_array or ((is_unread_set or (customs.is_bold(name) and not is_counting)) and is_computed_with(name, body)):
        return element(index, declared if is_array else OPEN)
    return index


def _is_stated(domain: t.Domain) -> bool:
    return isinstance(domain, t.Range) and not isinstance(domain.last, Unknown)


def _implied_index(reader: Reader, operator: Syntax, body: Syntax) -> Syntax:
    free = [name for name in names(body) if reader.scope.is_index(name) and name not in reader.bound]
    if len(free) != 1:
        raise unread("the index of this sum or product is not clear", operator)
    return Syntax("name", free[0])


def _confinement(below: Syntax, body: Syntax) -> _Confinement:
    if has_dots(below.items()):
        raise unread("the range of this sum or product is not read", below)
    items, conditions = _such_that(below)
    found = _Confinement({}, conditions)
    waiting: list[str] = []  # the i of i, j = 1
    for item in items:
        if item.is_a("relation", "!=") and plain_name(item.parts[1]) in found.bounds:
            if plain_name(item.parts[0]) not in (*names(body), *found.bounds):  # j = 1, i != j leaves out one term
                item = joined("relation", item.parts[::-1], "!=")
        relations = _on_the_index(item)
        if (letters := _indices_in(item, relations, found.bounds)) is None:
            found.others.append(item)
            continue
        waiting += letters
        found.bounds.update({name: [] for name in letters if name not in found.bounds})
        if relations:
            for name in waiting if relations[0].text in ("=", "in") else waiting[-1:]:
                found.bounds[name] += relations
            waiting = []
    return found


def _such_that(below: Syntax) -> tuple[list[Syntax], list[Syntax]]:
    """What stands before a colon or a bar, and the conditions after it."""
    before, *after = below.items("given")
    items, conditions = [], [each for part in after for each in part.items()]
    for item in before.items():
        if item.kind == "relation" and item.parts[0].is_a("relation", ":"):  # j : y_j = 1
            conditions.append(joined("relation", (item.parts[0].parts[1], item.parts[1]), item.text))
            item = item.parts[0].parts[0]
        elif item.is_a("relation", ":"):
            conditions.append(item.parts[1])
            item = item.parts[0]
        items.append(item)
    return items, conditions


def _indices_in(item: Syntax, relations: list[Syntax], known: Collection[str]) -> list[str] | None:
    """The indices that an item names or bounds. None if it is some other condition on those that are known."""
    parts = index_parts(relations[0].parts[0] if relations else item)
    letters = [lone for part in parts if (lone := head(part)) and not lone.arguments and not lone.squared]
    is_member = any(lone.whole not in known and _has_index(lone, known) for lone in letters)
    if len(letters) == len(parts) and not (relations and is_member):
        return [lone.whole for lone in letters]
    if not known or not relations:
        raise unread("the range of this sum or product is not read", item)
    return None


def _has_index(lone: Head, among: Collection[str]) -> bool:
    return any(name in among for index in lone.indices for name in names(index))


def _on_the_index(item: Syntax) -> list[Syntax]:
    """The relations of an item, each with the index on its left."""
    if item.kind != "relation" or item.parts[0].kind != "relation":
        return [item] if item.kind == "relation" else []
    (lower, middle), sign = item.parts[0].parts, item.parts[0].text
    mirrored = Syntax("relation", _MIRRORED.get(sign, sign), (middle, lower), lower.start, middle.end)
    return [mirrored, joined("relation", (middle, item.parts[1]), item.text)]


def _index(
    reader: Reader, name: str, bounds: list[Syntax], above: Syntax | None, others: list[Syntax]
) -> tuple[t.Symbol, tuple[t.Term, ...]]:
    """The index and the values that it skips. What cannot be put in its range is added to `others`."""
    first, last = None, None if above is None else sets.limit(reader, above)
    over: t.Domain | None = None
    skip = []
    for relation in bounds:
        sign, bound = relation.text, relation.parts[1]
        if name in names(bound) or (above is not None and name in names(above)):
            raise unread(f"`{name}` stands in its own limits", relation)
        if sign == "!=":
            skip.append(sets.limit(reader, bound))
        elif sign in ("=", ">=", ">"):
            first = t.add(sets.limit(reader, bound), t.ONE) if sign == ">" else sets.limit(reader, bound)
        elif sign in ("<=", "<"):
            last = t.subtract(sets.limit(reader, bound), t.ONE) if sign == "<" else sets.limit(reader, bound)
        elif sign != "in" or (over := _discrete(reader, bound)) is None:
            others.append(relation)
    if over is None and last is not None:
        over = t.Range(first or t.ONE, last)
    elif over is None and first is not None:
        is_series = isinstance(first, t.Number) and (first, bounds[0].text) != (t.ONE, "=")
        is_series = is_series and not reader.otherwise("with a last term to the sum")
        over = t.Range(first, t.INFINITY if is_series else extent(name).last)
    return t.Symbol(name, over) if over else index_without_limits(reader, name), tuple(skip)


def _discrete(reader: Reader, tree: Syntax) -> t.Domain | None:
    try:
        found = sets.domain(reader, tree)
    except Unread:
        return None if set(names(tree)) & set(reader.bound) else t.FiniteSet(spelled(tree))
    return None if isinstance(found, t.Shape) else found
