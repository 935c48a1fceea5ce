"""The names in a formula, and what an equation would define."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..formula import Syntax, parse
from ..meaning import customs
from ..meaning.names import Head, head, names, scripts
from ..meaning.probability import LAWS
from ..meaning.survey import Survey
from .layout import is_number

_FONTS = re.compile(r"\\(?:mathbf|boldsymbol|mathrm)|[{}]")
_NOT_VARIABLES = frozenset((*customs.IDENTITIES, *customs.EXPECTATIONS, *customs.EULER, customs.PI))
_HAVE_A_MEANING = frozenset(
    (*customs.EXPECTATIONS, *customs.VARIANCES, *customs.ORDERS, *LAWS, *(name for name, _ in customs.NAMED))
)

Identity = tuple[str, str | int]
PROBABILITY = customs.PROBABILITIES[0]
MEMBERS = "_#"  # marks the identity of a family


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """A name without its font, under which it is filed: plain x_i is an entry of bold x, and P(x) is p(x)."""
    return _FONTS.sub("", customs.probability_name(name))


@lru_cache(maxsize=32768)
def variables(*trees: Syntax) -> tuple[str, ...]:
    """The names by which formulas are linked to each other."""
    found = (name for tree in trees for name in names(tree))
    return tuple(dict.fromkeys(name for name in found if name not in _NOT_VARIABLES and "mathbb" not in name))


@lru_cache(maxsize=16384)
def letters_in(tree: Syntax) -> tuple[str, ...]:
    """Every occurrence of a name, bound ones too."""
    return tuple(letter(part.text) for part in tree.walk() if part.kind == "name")


@lru_cache(maxsize=32768)
def written_names(tree: Syntax) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each free name as written, with the names that it is made of: x_a may be one symbol, or x at a."""
    free = names(tree)
    found: dict[str, tuple[str, ...]] = {}
    waiting = [tree]
    while waiting:
        part = waiting.pop()
        if part.kind != "run" and (lone := head(part)):
            if lone.name in free:
                found[lone.whole] = tuple(name for name in names(part) if name in free and name != lone.whole)
                found.setdefault(lone.whole.rstrip("'"), ())
        else:
            waiting += reversed(part.parts[:1] if part.kind == "brace" else part.parts)
    return tuple(found.items())


@lru_cache(maxsize=16384)
def principals(*trees: Syntax) -> tuple[str, ...]:
    """The names that formulas are about, as against their indices, sizes and the names of laws."""
    below = (part.parts[1] for tree in trees for part in tree.walk() if part.kind == "sub")
    limits = (part.parts[1] for tree in trees for part in tree.walk() if part.kind == "sup" and _takes_a_size(part))
    minor = {*variables(*below, *limits), *LAWS, *customs.DIFFERENTIALS}
    return tuple(name for name in variables(*trees) if name not in minor) or variables(*trees)


def _takes_a_size(raised: Syntax) -> bool:
    base = scripts(raised).base
    return base.kind == "operator" or base.is_a("name", *customs.REALS)


def kindred(name: str) -> tuple[str, ...]:
    """Other names whose declarations may bear on this one: the matrix of a small letter, the data of a mean."""
    accent = customs.accent_of(name)
    return (name.swapcase(),) if len(name) == 1 else (accent[1],) if accent and accent[0] == "bar" else ()


class Definiendum(NamedTuple):
    """The left side of an equation that has the form of a definition."""

    identity: Identity  # equal for two left sides that name one thing
    subjects: tuple[str, ...]
    is_call: bool
    is_square: bool
    is_probability: bool
    primitive: str | None  # the f of f'(x)


def definiendum(left: Syntax, survey: Survey) -> Definiendum | None:
    """If the left side is a name, a member or a call on bare names, which has no meaning of its own."""
    lone = head(left)
    if lone is None or not all(map(_is_parameter, lone.arguments)) or lone.whole in customs.IDENTITIES:
        return None
    if lone.arguments and not _HAVE_A_MEANING.isdisjoint((lone.name, lone.whole)):
        return None
    parameters = {(each.whole, each.squared) for each in map(head, lone.arguments) if each}
    if any((name, not is_squared) in parameters for name, is_squared in parameters):
        return None  # f(x, x^2) gives f only along a curve
    return Definiendum(
        _identity(lone, survey),
        tuple(dict.fromkeys((*survey.subjects(left), lone.whole))),
        bool(lone.arguments),
        lone.squared,
        is_probability(lone),
        lone.name.rstrip("'") if lone.arguments and lone.name.endswith("'") else None,
    )


def is_probability(lone: Head) -> bool:
    return lone.name in customs.PROBABILITIES and bool(lone.arguments)


def _identity(lone: Head, survey: Survey) -> Identity:
    if is_probability(lone):
        return letter(lone.whole).lower(), lone.key
    counters = [name for index in lone.indices for name in names(index)]
    is_shifted = any(index.bare.kind == "add" for index in lone.indices)
    is_member = bool(counters) and (
        is_shifted or all(survey.is_index(each) or each == customs.TIME for each in counters)
    )
    return lone.name + MEMBERS if is_member else lone.whole, len(lone.arguments)


def _is_parameter(tree: Syntax) -> bool:
    if tree.bare.kind in ("list", "given"):
        return all(map(_is_parameter, tree.bare.parts))
    return tree.kind == "dots" or (head(tree) is not None and not is_number(tree))


def things_in(tree: Syntax, survey: Survey) -> list[Identity]:
    """What it uses that a definition could be about."""
    return [_identity(lone, survey) for lone in heads(tree)]


@lru_cache(maxsize=16384)
def heads(tree: Syntax) -> tuple[Head, ...]:
    parts = list(_outside_scripts(tree))
    runs = (part.parts for part in parts if part.kind == "run")
    calls = [Syntax("run", "", pair) for run in runs for pair in pairwise(run)]
    return tuple(lone for part in (*parts, *calls) if (lone := head(part)))


def _outside_scripts(tree: Syntax) -> Iterator[Syntax]:
    """The parts, without the bare letter of a name: `x_1` and `x^*` are no use of `x`."""
    yield tree
    lone = head(tree) if tree.kind in ("sub", "sup", "prime") else None
    if lone is None or lone.squared:
        for part in tree.parts:
            yield from _outside_scripts(part)


def repeats(left: Syntax, right: Syntax) -> bool:
    """Whether the left side stands on the right too."""
    return head(left) in heads(right)


def has_probability(tree: Syntax) -> bool:
    return any(map(is_probability, heads(tree)))


def density_subjects(tree: Syntax) -> tuple[str, ...]:
    """The X of each f_X(x) and p_X(x)."""
    calls = (
        each for each in heads(tree) if each.arguments and each.name in (*customs.DENSITIES, *customs.PROBABILITIES)
    )
    return tuple(index.text for each in calls for index in each.indices if customs.is_capital(index.text))


def totals_a_probability(left: Syntax, right: Syntax) -> bool:
    """Whether it says what number a sum or an integral of probabilities comes to."""
    return is_number(right) and any(is_probability(each) for each in heads(left))


def name_in(identity: Identity) -> str:
    return identity[0].removesuffix(MEMBERS)


def is_family(identity: Identity) -> bool:
    return identity[0].endswith(MEMBERS)


@lru_cache(maxsize=16384)
def is_recurrence(equation: Syntax) -> bool:
    if not equation.is_a("relation", "="):
        return False
    lone = head(equation.parts[0])
    others = (each for each in heads(equation.parts[1]) if lone and each.name == lone.name and each.indices)
    return lone is not None and any(
        index.bare.kind == "add" for each in others for index in (*each.indices, *lone.indices)
    )


def is_capital(name: str) -> bool:
    return customs.is_capital(name)


@lru_cache(maxsize=16384)
def is_closed(tree: Syntax) -> bool:
    """Whether its only names are variables of integration."""
    runs = (part.parts for part in tree.walk() if part.kind == "run")
    pairs = (pair for run in runs for pair in pairwise(run))
    bound = {each.text for d, each in pairs if d.is_a("name", *customs.DIFFERENTIALS)}
    return bound.union(customs.DIFFERENTIALS).issuperset(variables(tree))


def array_of(tree: Syntax) -> tuple[str, ...]:
    """The x of x_1, of which that may be an entry."""
    lone = head(tree)
    return (lone.name,) if lone and lone.indices and not lone.arguments else ()


def callee(tree: Syntax) -> tuple[str, ...]:
    lone = head(tree)
    return (lone.name,) if lone and lone.arguments else ()


def parameters(left: Syntax) -> tuple[str, ...]:
    lone = head(left)
    return tuple(each.whole for argument in (lone.arguments if lone else ()) if (each := head(argument)))


def stands_alone(name: str, tree: Syntax) -> bool:
    """Whether the name stands without a script or a mark."""
    return any(part.is_a("name", name) for part in _outside_scripts(tree))


def is_written(tree: Syntax, text: str) -> bool:
    """Whether the tree stands in this text, and was not made up or taken from another."""
    return tree.kind not in ("unread", "empty") and _parsed(text[tree.start : tree.end]) == tree


_parsed = lru_cache(maxsize=4096)(parse)


def subscript_of(call: Syntax) -> tuple[str, ...]:
    """The Y of F_Y(y)."""
    lone = head(call)
    return variables(*lone.indices) if lone and lone.arguments else ()


def velocity(name: str) -> str:
    return rf"\dot{{{name}}}"
