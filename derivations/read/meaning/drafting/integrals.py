"""Integrals, and antiderivatives taken between two ends."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from ..dots import INFINITY, has_dots
from ..names import head, names, plain_name, scripts
from ..reading import Guess, Guessed
from ..shapes.drafts import OPEN, Stacked
from ..spelling import spelled
from ..usage import Use
from . import sets, symbols
from .conditions import indicator
from .reader import Reader, unread

_WHOLE_LINE = t.Neg(t.INFINITY), t.INFINITY


def differential_at(factors: Sequence[Syntax]) -> int | None:
    """Where the dx stands that closes an integral opened just before these factors."""
    candidates = _differentials(factors)
    inner = 0
    for at, factor in enumerate(factors):
        inner += scripts(factor).base.is_a("operator", "int")
        # A size d may stand in the integrand: a differential is last, or has only another or a sign after it.
        after = factors[at + 2] if at + 2 < len(factors) else None
        closes = after is None or after.kind in ("times", "dots") or at + 2 in candidates
        is_plain = factor.text == customs.DIFFERENTIALS[0] and at not in candidates[-1:]
        if at in candidates and (closes or not is_plain or scripts(after or factor).base.kind == "operator"):
            if not inner:
                return at
            inner -= 1
    return None


def _differentials(factors: Sequence[Syntax]) -> list[int]:
    marks = (at for at in range(len(factors) - 1) if factors[at].is_a("name", *customs.DIFFERENTIALS))
    return [at for at in marks if head(factors[at + 1]) or factors[at + 1].is_a("bracket", "(")]


def integral(reader: Reader, operator: Syntax, factors: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]]:
    _, below, above = scripts(operator)
    if factors and factors[0].is_a("bracket", "{") and differential_at(factors) is None:
        factors = (*factors[0].parts[0].items("run"), *factors[1:])  # braces around the differential too
    at = differential_at(factors)
    if at is None:
        named = below.parts[0] if below is not None and below.is_a("relation", "in", "=") else below
        if named is None or not factors or not head(named) or spelled(named) not in names(joined("run", factors)):
            named = _implied_variable(reader, operator, factors)
        return _over(reader, [named], factors, below, above), ()
    if at == 0 and factors[2:] and _differentials(factors[2:])[:1] != [0] and factors[2].kind != "times":
        return _over(reader, [factors[1]], factors[2:], below, above), ()  # as physicists write it
    variables, rest = [factors[at + 1]], factors[at + 2 :]
    if rest and rest[0].is_a("bracket", "(") and head(measure := joined("run", factors[at + 1 : at + 3])):
        variables, rest = [measure], rest[1:]
    while _differentials(rest)[:1] == [0] and above is None:  # one sign for several variables
        variables, rest = [*variables, rest[1]], rest[2:]
    if has_dots(rest[:1]) or has_dots(factors[:1]):
        raise unread("the dots follow no pattern that is read", operator)
    return _over(reader, variables, factors[:at], below, above), rest


def _implied_variable(reader: Reader, operator: Syntax, factors: Sequence[Syntax]) -> Syntax:
    """The one letter in these factors that is varied elsewhere, or that is usually a variable."""
    _, below, above = scripts(operator)
    limits = {name for each in (below, above) if each for name in names(each)}
    parts = (part for factor in factors for part in factor.walk() if part.kind != "run")
    free = {name for factor in factors for name in names(factor)} - limits - set(reader.bound)
    letters = {lone.whole: part for part in parts if (lone := head(part)) and not lone.squared and lone.whole in free}
    varied = [name for name in letters if reader.scope.usage.has(Use.VARIED, name)]
    usual = [name for name in letters if name in customs.PRIMED_BY]
    is_unclosed = any(each.is_a("name", *customs.DIFFERENTIALS) for each in letters.values())
    if is_unclosed or len(varied or usual) != 1:
        raise unread("this integral has no differential that is read", operator)
    letter = letters[(varied or usual)[0]]
    reader.guesses[Guess(Guessed.MEANING, spelled(letter), cause="the variable of the integral")] = None
    return letter


def _over(
    reader: Reader, variables: Sequence[Syntax], factors: Sequence[Syntax], below: Syntax | None, above: Syntax | None
) -> t.Term:
    *inner, last = variables
    is_change = last.is_a("bracket", "(")  # d(a x), with the limits still those of x
    letter, measure = (_implied_variable(reader, last, [last]), None) if is_change else _variable(last, factors)
    name = spelled(letter)
    sides = sets.factors_of(below) if below is not None and above is None and inner else []
    is_box = len(sides) == len(variables) and all(map(sets.interval, sides))
    lower, upper, space, region = _region(reader, letter, sides[-1] if is_box else below, above)
    known = reader.scope.domain(name)
    variable = t.Symbol(name, space or (known if isinstance(known, t.Shape) else t.SCALAR))
    with reader.binding({name: variable}):
        if inner:
            rest = joined("run", below.parts[:-2]) if below and is_box else below if region else None
            body = _over(reader, inner, factors, rest, None)
        else:
            body = reader.term(joined("run", tuple(factors))) if factors else t.ONE
        weights = [indicator(reader, region)] if region else []
        weights += [reader.opaque(measure, "an integral against this measure is not read")] if measure else []
        weights += [t.Derivative(reader.term(last), variable)] if is_change else []
    if _is_among_members(body, letter):
        raise unread("an integral over one member of a family is not read", last)
    return t.Integral(variable, t.multiply(*weights, body), lower, upper)


def _variable(differential: Syntax, factors: Sequence[Syntax]) -> tuple[Syntax, Syntax | None]:
    """What is integrated over; and for dF(x) or dW_s, the measure."""
    lone = head(differential)
    if lone is None or lone.squared:
        raise unread("this integral has no differential that is read", differential)
    mentioned = {name for factor in factors for name in names(factor)}
    inside = lone.arguments or (() if lone.whole in mentioned else lone.indices)
    if len(inside) == 1 and (lone.arguments or plain_name(inside[0]) in customs.TIMES) and head(inside[0]):
        return inside[0], joined("run", (Syntax("name", customs.DIFFERENTIALS[1]), differential))
    if lone.arguments:
        raise unread("this integral has no differential that is read", differential)
    return differential, None


def _region(
    reader: Reader, letter: Syntax, below: Syntax | None, above: Syntax | None
) -> tuple[t.Term, t.Term, t.Domain | None, Syntax | None]:
    """The two limits; the space, if it is written; and the condition that confines the variable, if one does."""
    name = spelled(letter)
    if below is not None and below.is_a("relation", "in", "=") and spelled(below.parts[0]) == name:
        below = below.parts[1].bare
    if below is not None and (ends := (below, above) if above is not None else sets.interval(below)):
        return _end(reader, ends[0]), _end(reader, ends[1]), t.SCALAR, None
    if below is not None and sets.is_reals(below) and not sets.bounds(below):
        return *_WHOLE_LINE, sets.domain(reader, below), None
    entity = reader.scope.values.get(name)
    if below is not None and above is None and _is_whole_space(reader, below, name):
        return *_WHOLE_LINE, None, None
    if below is None or spelled(below) == name:
        if above is None and not (entity and entity.is_bounded):
            return *_WHOLE_LINE, None, None
        below = Syntax("words", "its range")
    return *_WHOLE_LINE, None, below if below.kind == "relation" else Syntax("relation", "in", (letter, below))


def _end(reader: Reader, tree: Syntax) -> t.Term:
    """An infinite limit stays so when it is shifted."""
    infinite = [each for each in tree.items("add") if INFINITY in (each, *each.parts[: each.kind == "neg"])]
    return sets.limit(reader, infinite[0] if len(infinite) == 1 else tree)


def _is_whole_space(reader: Reader, region: Syntax, variable: str) -> bool:
    """The set in which a variable lies is mostly named by its letter."""
    letter = customs.letter_of(variable)
    return region.is_a("name", rf"\mathcal{{{letter.upper()}}}", *customs.SAMPLE_SPACES) and reader.is_free(region.text)


def _is_among_members(body: t.Term, letter: Syntax) -> bool:
    """Whether x_t may be one of the x_i that a sum in the body runs over."""
    lone = head(letter)
    binders = (part for part in t.walk(body) if isinstance(part, t.Sum | t.Product | t.Columns | Stacked))
    members = (
        each
        for binder in binders
        for each in t.walk(binder.body)
        if isinstance(each, t.Apply) and binder.index in t.free_symbols(each)
    )
    return bool(lone and lone.indices) and any(lone and each.symbol.name == lone.name for each in members)


def evaluated(reader: Reader, body: Syntax, below: Syntax, above: Syntax | None) -> t.Term:
    """F |_{x = a}, or F |_a^b."""
    ends = [below] if above is None else [below, above]
    named = next((end.parts[0] for end in ends if end.is_a("relation", "=")), None)
    points = [end.parts[1] if end.is_a("relation", "=") else end for end in ends]
    letters = _listed(named or _evaluated_letter(reader, body, ends))
    variables = [symbols.bindable(reader, each) for each in letters]
    if above is not None and any(each.domain not in (OPEN, t.SCALAR) for each in variables):
        raise unread("only a number runs between two ends", below)
    with reader.binding({each.name: each for each in variables}):
        term = reader.term(body)
    values = []
    for point in points:
        coordinates = _listed(point) if variables[1:] else (point,)
        if len(coordinates) != len(variables):
            raise unread("these values are not read", point)
        values.append(term)
        for variable, each in zip(variables, coordinates, strict=True):
            values[-1] = _at(variable, values[-1], sets.limit(reader, each) if above else reader.term(each))
    return t.subtract(values[1], values[0]) if above else values[0]


def _listed(tree: Syntax) -> tuple[Syntax, ...]:
    return tree.bare.parts[0].items() if tree.bare.is_a("bracket", "(") else (tree,)


def _at(variable: t.Symbol, body: t.Term, point: t.Term) -> t.Term:
    return t.Limit(variable, body, point) if point in _WHOLE_LINE else t.At(variable, body, point)


def _evaluated_letter(reader: Reader, body: Syntax, ends: Sequence[Syntax]) -> Syntax:
    scope = reader.scope
    letters = [
        name for name in names(body) if not any(name in names(end) for end in ends) and not scope.is_function(name)
    ]
    letters = [name for name in letters if name not in (*customs.EULER, customs.PI)]
    varied = [name for name in letters if scope.usage.has(Use.VARIED, name)]
    usual = [name for name in letters if name in (*customs.PRIMED_BY, *customs.TIMES)]
    found = next((each for each in (varied, letters, usual) if len(each) == 1), None)
    if found is None:
        raise unread("it is not clear which letter takes these values", ends[0])
    return Syntax("name", found[0])
