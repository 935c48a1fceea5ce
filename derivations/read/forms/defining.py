"""Forms that give a name a meaning without a plain definition, and forms that no equation can define."""

from collections.abc import Iterator

from ..formula import Syntax, joined
from ..meaning import customs
from ..meaning.dots import listed_members
from ..meaning.names import head, names, rewritten
from ..meaning.probability import LAWS
from ..meaning.repeats import counted
from ..meaning.survey import Survey
from .layout import has_brace, has_moment, relation
from .naming import MEMBERS, Identity, is_capital, is_probability, letter, variables


def length_shown(left: Syntax, right: Syntax, survey: Survey) -> Syntax | None:
    """y_i = (y_{i1}, ..., y_{ip})^T says only that y_i has the length p."""
    lone, members = head(left), listed_members(right) if survey.is_member(left) else None
    entry = members and head(members[0].body)
    return members[0].last if lone and members and entry and letter(entry.name) == letter(lone.name) else None


def braces(side: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """Each name, member or call under a brace, and what is above it."""
    for part in side.walk() if has_brace(side) else ():
        if part.kind == "brace" and len(part.parts) == 2 and (lone := head(name := part.parts[1].bare)):
            if (
                not customs.is_word(lone.name)
                and not is_spoken_for(name)
                and not is_probability(lone)
                and not counted(part)
            ):
                yield name, part.parts[0]


def values_under_braces(side: Syntax) -> Iterator[Syntax]:
    """The equation of each brace that has 0, 1 or I under it. Another number is more often a label."""
    for part in side.walk() if has_brace(side) else ():
        if part.kind == "brace" and len(part.parts) == 2:
            value = part.parts[1].bare
            if value.is_a("number", "0", "1") or value.is_a("name", *customs.IDENTITIES, *customs.ZEROS):
                yield relation("=", part.parts[0].bare, value)


def named_for_braces(link: Syntax) -> Syntax:
    """An equation that always holds, and shows the shapes that this link gives to the names under its braces."""
    lone = {name for name, _ in braces(link)}
    named = rewritten(
        link, lambda part: part.parts[-1].bare if part.kind == "brace" and part.parts[-1].bare in lone else None
    )
    both = joined("add", [Syntax("bracket", "(", (side,)) for side in named.parts])
    return relation("=", both, both)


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


def is_squared_matrix(left: Syntax, right: Syntax) -> bool:
    """R^2 may be a name, but the A^2 of A^2 = I is none."""
    lone = head(left)
    is_capital_square = lone is not None and lone.squared and customs.is_capital(lone.name)
    return is_capital_square and not set(customs.IDENTITIES).isdisjoint(names(right))


def is_spoken_for(tree: Syntax) -> bool:
    """Whether it is a constant, an order of magnitude, a call on a call, or a call of a function named by a word."""
    lone = head(tree)
    if lone is None or lone.name in (*customs.IDENTITIES, *customs.ZEROS, *customs.ONES):
        return True
    if lone.arguments and lone.name in (*customs.ORDERS, *customs.LITTLE_ORDERS):
        return True
    if any((inner := head(each)) and inner.arguments for each in lone.arguments):
        return True
    return not variables(tree) or bool(lone.arguments and customs.word_of(lone.name))


def family_of(left: Syntax) -> Identity | None:
    """The identity of the sequence, if this is x_0 or x_T."""
    lone = head(left)
    is_place = lone and len(lone.indices) == 1 and not any(customs.is_word(name) for name in names(lone.indices[0]))
    return (lone.name + MEMBERS, len(lone.arguments)) if lone and is_place else None


def has_named_index(left: Syntax) -> bool:
    lone = head(left)
    return lone is not None and any(
        name in customs.SAMPLE_SIZES or is_capital(name) for name in variables(*lone.indices)
    )


def adds_to_itself(left: Syntax, right: Syntax) -> bool:
    """x = x + 1 is a line of a program. A sum of functions of x alone, such as max(x, 0) + min(x, 0), is not."""
    terms = [term.parts[0] if term.kind == "neg" else term for term in right.items("add")]
    is_of_itself = all(name in names(left) or customs.word_of(name) for name in names(right))
    return len(terms) > 1 and (not is_of_itself or any(left in term.items("run") for term in terms))


def is_worked_out(left: Syntax) -> bool:
    """A differential or a correlation, which a formula can only evaluate."""
    lone = head(left)
    if lone is None or not lone.arguments:
        return False
    is_a_moment = customs.word_of(lone.name) in (*customs.CORRELATIONS, *customs.DEVIATIONS)
    return is_a_moment or (lone.name in customs.DIFFERENTIALS and len(lone.arguments) == 1)
