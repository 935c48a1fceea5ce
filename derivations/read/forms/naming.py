"""The names in a formula, and what an equation would define."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..formula import Syntax, joined, parse
from ..meaning import customs
from ..meaning.dots import listed_members
from ..meaning.names import Head, head, names, rewritten, scripts
from ..meaning.probability import LAWS
from ..meaning.survey import Survey
from .layout import has_brace, has_moment, is_number, relation

_FONTS = re.compile(r"\\(?:mathbf|boldsymbol|mathrm)|[{}]")
_NOT_VARIABLES = frozenset((*customs.IDENTITIES, *customs.EXPECTATIONS, *customs.EULER, customs.PI))
_HAVE_A_MEANING = frozenset((*customs.EXPECTATIONS, *customs.VARIANCES, *LAWS, *(name for name, _ in customs.NAMED)))

Identity = tuple[str, str | int]
PROBABILITY = customs.PROBABILITIES[0]
_MEMBERS = "_#"  # marks the identity of a family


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
    if lone.arguments and lone.name in _HAVE_A_MEANING:
        return None
    return Definiendum(
        _identity(lone, survey),
        tuple(dict.fromkeys((*survey.subjects(left), lone.whole))),
        bool(lone.arguments),
        lone.squared,
        _is_probability(lone),
        lone.name.rstrip("'") if lone.arguments and lone.name.endswith("'") else None,
    )


def _is_probability(lone: Head) -> bool:
    return lone.name in customs.PROBABILITIES and bool(lone.arguments)


def _identity(lone: Head, survey: Survey) -> Identity:
    if _is_probability(lone):
        return letter(lone.whole).lower(), lone.key
    counters = [name for index in lone.indices for name in names(index)]
    is_shifted = any(index.bare.kind == "add" for index in lone.indices)
    is_member = bool(counters) and (
        is_shifted or all(survey.is_index(each) or each == customs.TIME for each in counters)
    )
    return lone.name + _MEMBERS if is_member else lone.whole, len(lone.arguments)


def _is_parameter(tree: Syntax) -> bool:
    if tree.bare.kind in ("list", "given"):
        return all(map(_is_parameter, tree.bare.parts))
    return tree.kind == "dots" or (head(tree) is not None and not is_number(tree))


def things_in(tree: Syntax, survey: Survey) -> list[Identity]:
    """What it uses that a definition could be about."""
    return [_identity(lone, survey) for lone in _heads(tree)]


@lru_cache(maxsize=16384)
def _heads(tree: Syntax) -> tuple[Head, ...]:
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
    return head(left) in _heads(right)


def is_squared_matrix(left: Syntax, right: Syntax) -> bool:
    """R^2 may be a name, but the A^2 of A^2 = I is none."""
    lone = head(left)
    is_capital_square = lone is not None and lone.squared and customs.is_capital(lone.name)
    return is_capital_square and not set(customs.IDENTITIES).isdisjoint(names(right))


def is_rule_of_probability(left: Syntax, right: Syntax) -> bool:
    """Whether it gets a probability from others of the same variables by more than a product, as Bayes' rule does."""
    lone = head(left)
    if lone is None or not _is_probability(lone):
        return False
    calls = [each for each in _heads(right) if each.arguments]
    same = [each for each in calls if letter(each.whole) == letter(lone.whole)]
    if not same or len(same) < len(calls):
        return False
    outcomes = set(variables(*lone.arguments[: lone.bar]))
    is_turned = any(each.bar and outcomes & set(variables(*each.arguments[each.bar :])) for each in same)
    is_product = not any(part.kind in ("frac", "add") or part.is_a("operator", "sum", "int") for part in right.walk())
    is_product_rule = len(same) == 2 and any(each.bar for each in same) and _is_joint(lone)
    return not is_product or is_product_rule or bool(is_turned and lone.bar and len(same) > 1 and not _is_joint(lone))


def has_probability(tree: Syntax) -> bool:
    return any(map(_is_probability, _heads(tree)))


def totals_a_probability(left: Syntax, right: Syntax) -> bool:
    """Whether it says what number a sum or an integral of probabilities comes to."""
    return is_number(right) and any(_is_probability(each) for each in _heads(left))


def _is_joint(lone: Head) -> bool:
    return len(lone.arguments[: lone.bar]) > 1


def normaliser(left: Syntax, body: Syntax) -> Syntax | None:
    """For p(y) = f / Z, the equation that makes Z the sum of f."""
    mass = head(left)
    if mass is None or not _is_probability(mass) or _is_joint(mass) or (found := _as_quotient(body)) is None:
        return None
    weight, divisor = found
    lone, outcome = head(divisor), mass.arguments[0]
    if (
        lone is None
        or lone.name not in customs.NORMALISERS
        or lone.squared
        or set(names(outcome)) & set(names(divisor))
    ):
        return None
    total = Syntax("sub", "", (Syntax("operator", "sum"), outcome))
    return relation("=", divisor, joined("run", (total, joined("bracket", (joined("run", weight),), "("))))


def _as_quotient(tree: Syntax) -> tuple[list[Syntax], Syntax] | None:
    factors = tree.items("run")
    if factors[0].kind == "frac":
        return [factors[0].parts[0], *factors[1:]], factors[0].parts[1].bare
    slash = next((at for at, each in enumerate(factors[1:-1], 1) if each.is_a("times", "/")), None)
    return (list(factors[:slash]), joined("run", factors[slash + 1 :])) if slash else None


def length_shown(left: Syntax, right: Syntax, survey: Survey) -> Syntax | None:
    """y_i = (y_{i1}, ..., y_{ip})^T says only that y_i has the length p."""
    lone, members = head(left), listed_members(right) if survey.is_member(left) else None
    entry = members and head(members[0].body)
    return members[0].last if lone and members and entry and letter(entry.name) == letter(lone.name) else None


def braces(side: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """Each lone symbol under a brace, and what is above it."""
    for part in side.walk() if has_brace(side) else ():
        if part.kind == "brace" and len(part.parts) == 2 and part.parts[1].bare.kind == "name":
            if not customs.is_word(part.parts[1].bare.text):
                yield part.parts[1].bare, part.parts[0]


def named_for_braces(link: Syntax) -> Syntax:
    """An equation that always holds, and shows the shapes that this link gives to the names under its braces."""
    lone = {name for name, _ in braces(link)}
    named = rewritten(
        link, lambda part: part.parts[-1].bare if part.kind == "brace" and part.parts[-1].bare in lone else None
    )
    both = joined("add", [Syntax("bracket", "(", (side,)) for side in named.parts])
    return relation("=", both, both)


def noise_in(body: Syntax) -> tuple[str, ...]:
    """The names in the last term of a sum, if that is a lone one, as in X b + e."""
    terms = body.items("add")
    return variables(terms[-1]) if len(terms) > 1 and terms[-1].kind in ("name", "sub", "sup") else ()


def is_noise(name: str) -> bool:
    return customs.letter_of(name) in customs.NOISES


def deviation_in(law: Syntax) -> Syntax | None:
    """The s of N(m, s^2)."""
    call = head(law)
    spread = call.arguments[-1].items("run")[0] if call and len(call.arguments) == 2 else None
    return spread.parts[0] if spread and (square := head(spread)) and square.squared else None


def has_own_meaning(tree: Syntax) -> bool:
    """Whether it is made by operations, so that no equation can define it."""
    tree, lone = tree.bare, head(tree)
    factors = tree.items("run")
    is_product = len(factors) > 1 and not factors[1].is_a("bracket", "(", "[") and factors[1].kind != "times"
    if tree.kind == "sup" and tree.parts[0].bare.is_a("bracket", "(", "["):
        return has_own_meaning(tree.parts[0].bare.parts[0])
    if is_product or (lone and lone.name in LAWS):
        return True
    return has_moment(tree) or tree.kind in ("add", "neg", "frac") or any(
        part.kind == "operator" for part in tree.items("run")[0].walk()
    )  # fmt: skip


def name_in(identity: Identity) -> str:
    return identity[0].removesuffix(_MEMBERS)


def is_family(identity: Identity) -> bool:
    return identity[0].endswith(_MEMBERS)


@lru_cache(maxsize=16384)
def is_recurrence(equation: Syntax) -> bool:
    if not equation.is_a("relation", "="):
        return False
    lone = head(equation.parts[0])
    others = (each for each in _heads(equation.parts[1]) if lone and each.name == lone.name and each.indices)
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


def is_spoken_for(tree: Syntax) -> bool:
    """Whether it is a constant, or a call of a function that has a word for its name."""
    lone = head(tree)
    if lone is None or lone.name in (*customs.IDENTITIES, *customs.ZEROS, *customs.ONES):
        return True
    return not variables(tree) or bool(lone.arguments and customs.word_of(lone.name))


def family_of(left: Syntax) -> Identity | None:
    """The identity of the sequence, if this is x_0 or x_T."""
    lone = head(left)
    is_place = lone and len(lone.indices) == 1 and not any(customs.is_word(name) for name in names(lone.indices[0]))
    return (lone.name + _MEMBERS, len(lone.arguments)) if lone and is_place else None


def has_named_index(left: Syntax) -> bool:
    lone = head(left)
    return lone is not None and any(
        name in customs.SAMPLE_SIZES or is_capital(name) for name in variables(*lone.indices)
    )


def callee(tree: Syntax) -> tuple[str, ...]:
    lone = head(tree)
    return (lone.name,) if lone and lone.arguments else ()


def parameters(left: Syntax) -> tuple[str, ...]:
    lone = head(left)
    return tuple(each.whole for argument in (lone.arguments if lone else ()) if (each := head(argument)))


def stands_alone(name: str, tree: Syntax) -> bool:
    """Whether the name stands without a script or a mark."""
    return any(part.is_a("name", name) for part in _outside_scripts(tree))


def law_key(variable: Syntax, survey: Survey) -> tuple[object, ...]:
    """Equal for two laws of which the later replaces the earlier."""
    is_family = survey.is_member(variable) or any(part.kind == "dots" for part in variable.walk())
    return survey.subjects(variable), variable.bare.kind == "given", is_family


def is_written(tree: Syntax, text: str) -> bool:
    """Whether the tree stands in this text, and was not made up or taken from another."""
    return tree.kind not in ("unread", "empty") and _parsed(text[tree.start : tree.end]) == tree


_parsed = lru_cache(maxsize=4096)(parse)
