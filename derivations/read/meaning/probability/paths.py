"""Sums and integrals over the variables of densities: members of sequences, and values that are computed with."""

from collections.abc import Sequence
from itertools import takewhile

from derivations import terms as t

from ...formula import Syntax, bold, joined
from .. import customs
from ..dots import has_dots
from ..drafting import integrals, sums
from ..drafting.reader import Reader, unread
from ..names import names, plain_name, scripts
from ..usage import Use
from .densities import as_stretch, end_of, family_of
from .known import known
from .notation import arguments

Taken = tuple[t.Term, Sequence[Syntax]]


def total(reader: Reader, factors: Sequence[Syntax]) -> Taken | None:
    base, below, above = scripts(factors[0])
    if not known(reader.scope).calls or above is not None or not factors[1:]:
        return None
    if base.is_a("operator", "sum") and below is not None:
        return _sum(reader, below, factors[1:])
    return _integral(reader, factors[1:]) if base.is_a("operator", "int") else None


def _sum(reader: Reader, below: Syntax, factors: Sequence[Syntax]) -> Taken | None:
    """With one sign, or a dotted row of them."""
    signs = list(takewhile(lambda each: each.kind == "dots" or scripts(each).base.is_a("operator", "sum"), factors))
    if has_dots(signs) and factors[len(signs) :] and not any(scripts(each).above for each in signs):
        items = [below, *(scripts(each).below or each for each in signs)]
        return _over_members(reader, items, factors[len(signs) :], ())
    mentioned = names(joined("run", tuple(factors)))
    if below.kind == "name" and below.text not in mentioned and bold(below.text) in mentioned:
        twin = Syntax("name", bold(below.text), (), below.start, below.end)
        if whole := _over_members(reader, [twin], factors, ()):
            return whole
        return sums.indexed(reader, Syntax("sub", "", (Syntax("operator", "sum"), twin)), factors), ()
    return _over_members(reader, below.items(), factors, ()) or _over_values(reader, below, factors)


def _integral(reader: Reader, factors: Sequence[Syntax]) -> Taken | None:
    """With one sign, or a dotted row of them, for all its differentials."""
    if not known(reader.scope).sequences:
        return None
    if factors[0].kind == "dots" and factors[1:] and scripts(factors[1]).base.is_a("operator", "int"):
        factors = factors[2:]
    if (at := integrals.differential_at(factors)) is None or not at:
        return None
    variables, rest = list[Syntax](), factors[at:]
    while rest and (rest[0].kind == "dots" or (rest[0].is_a("name", *customs.DIFFERENTIALS) and rest[1:])):
        count = 1 if rest[0].kind == "dots" else 2
        variables, rest = [*variables, rest[count - 1]], rest[count:]
    return _over_members(reader, variables, factors[:at], rest)


def _over_members(
    reader: Reader, items: Sequence[Syntax], factors: Sequence[Syntax], rest: Sequence[Syntax]
) -> Taken | None:
    it = known(reader.scope)
    members = [as_stretch(reader, each) for each in arguments(items) or () if each.variable is each.value]
    if not any(members):
        return None
    if not all(members) or len(members) < len(arguments(items) or ()):
        raise unread("members of a sequence and other variables under one sign are not read", items[0])
    body = reader.term(joined("run", tuple(factors)))
    for each in reversed(list(filter(None, members))):
        assert each.index is not None
        family = family_of(reader, each.holder)
        if it.variable(each.name) in it.domains and rest != ():
            raise unread("this variable is both summed and integrated over", each.value)
        body = t.OverPaths(
            "sum", family, end_of(reader, family, each.index), end_of(reader, family, each.last or each.index), body
        )
    return body, rest


def _over_values(reader: Reader, below: Syntax, factors: Sequence[Syntax]) -> Taken | None:
    """The values of a discrete variable are any numbers, not 1, 2, 3, ..."""
    variable, within = below.parts if below.is_a("relation", "in") else (below, None)
    name, scope, body = plain_name(variable), reader.scope, joined("run", tuple(factors))
    if name is None or not reader.is_free(name) or name in scope.ranges or scope.usage.has(Use.SUBSCRIPT, name):
        return None
    own = next((each for each in known(scope).arguments() if plain_name(each.value) == name), None)
    if own is None or not sums.is_computed_with(name, body) or (within and not customs.is_set_name(within.text)):
        return None
    index = t.Symbol(
        name, scope.finite_set(within.text if within else rf"\mathcal{{{customs.letter_of(own.name).upper()}}}")
    )
    with reader.binding({name: index}):
        return t.Sum(index, reader.term(body)), ()
