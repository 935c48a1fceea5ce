"""The formulas of an equation being solved: its unknown, the name of its solution, and a first-order condition."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from ..formula import Syntax, joined, parse
from ..meaning import customs
from ..meaning.names import head, is_mark, rewritten, scripts
from ..meaning.spelling import spelled
from ..prose.phrases import ESTIMATE_WORDS
from .layout import is_total_derivative
from .naming import letter, variables


def estimated(tree: Syntax) -> Syntax | None:
    """The w of \\hat{w}, w^* or w_{MLE}."""
    if tree.kind == "name":
        return parse(stem) if (stem := customs.stem(tree.text)) != tree.text else None
    if tree.kind not in ("sub", "sup") or head(tree) is None:
        return None
    base, script = tree.parts
    if letter(spelled(script)).lower() in ESTIMATE_WORDS or (tree.kind == "sup" and is_mark(script)):
        return estimated(base.bare) or base
    return None


def as_unknowns(tree: Syntax, unknowns: Collection[str]) -> Syntax:
    """With each name of a solution replaced by the unknown that it is a value of."""

    def unknown(part: Syntax) -> Syntax | None:
        plain = estimated(part)
        if plain is None or not any(name in unknowns for name in variables(plain)[:1]):
            return None
        return Syntax(plain.kind, plain.text, plain.parts, part.start, part.end)

    return rewritten(tree, unknown) if unknowns else tree


def unknowns_of(trees: Iterable[Syntax], unknowns: Collection[str]) -> tuple[tuple[Syntax, Syntax], ...]:
    """Each name of a solution in them, with its unknown."""
    parts = (part for tree in trees for part in tree.walk() if estimated(part)) if unknowns else ()
    return tuple({part: plain for part in parts if (plain := as_unknowns(part, unknowns)) != part}.items())


@lru_cache(maxsize=16384)
def estimates_in(tree: Syntax) -> tuple[tuple[str, str], ...]:
    """The name of each solution in it, with that of its unknown."""
    found = ((head(part), estimated(part)) for part in tree.walk())
    return tuple((lone.whole, variables(plain)[0]) for lone, plain in found if lone and plain and variables(plain))


def unknown_in(left: Syntax) -> Syntax | None:
    """The unknown, if this side is one or names its solution: w for \\hat{w}, and s for s^2."""
    lone = head(left)
    if lone is None or lone.arguments or not variables(left):
        return None
    tree = left.bare.parts[0].bare if lone.squared else left.bare
    return rewritten(tree, estimated)


def gradient(objective: Syntax, variable: Syntax) -> Syntax:
    operator = Syntax("sub", "", (Syntax("operator", "nabla"), variable))
    return joined("run", (operator, Syntax("bracket", "(", (objective,))))


def sole_argument(left: Syntax) -> Syntax | None:
    call = head(left)
    return call.arguments[0] if call and len(call.arguments) == 1 else None


def has_second_derivative(tree: Syntax) -> bool:
    """No optimum makes it vanish."""
    return any(
        (part.kind == "prime" and part.parts[0].kind == "prime")
        or (part.kind == "sup" and scripts(part).base.is_a("operator", "partial", "nabla"))
        or (part.kind == "frac" and is_total_derivative(part) and part.parts[0].items("run")[0].kind == "sup")
        for part in tree.walk()
    )


def is_differentiated_by(tree: Syntax, variable: Syntax) -> bool:
    below = (part.parts[1] if part.kind == "frac" else scripts(part).below for part in tree.walk() if _is_by(part))
    return any(each and set(variables(variable)) <= set(variables(each)) for each in below)


def _is_by(part: Syntax) -> bool:
    if part.kind == "frac":
        first = part.parts[1].items("run")[0]
        return first.is_a("operator", "partial") or first.is_a("name", *customs.DIFFERENTIALS)
    return part.kind == "sub" and part.parts[0].is_a("operator", "nabla")
