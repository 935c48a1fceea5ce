"""A fix answers the author's question, and never changes it."""

from collections import Counter
from functools import lru_cache

from ..formula import LOGARITHMS, Syntax
from ..meaning.customs import DIFFERENTIALS, MEANS
from ..meaning.names import names, scripts
from .candidates import Link, Part

ORDERINGS = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}  # each with its reverse
_PAIRS = (("max", "min"), ("sup", "inf"), ("argmax", "argmin"), ("sum", "prod"), ("sin", "cos"), ("sinh", "cosh"))
TWINS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}  # operators that are taken for each other
_OPTIMA = ("max", "min", "sup", "inf", "argmax", "argmin")
_ASKING = ("partial", "nabla", "int", "lim", "var", "cov", *_OPTIMA)


def is_operator(tree: Syntax) -> bool:
    base = scripts(tree).base
    return base.kind == "operator" or base.is_a("name", *MEANS)


def _is_d(tree: Syntax) -> bool:
    base = scripts(tree).base
    return base.is_a("operator", "partial") or base.is_a("name", *DIFFERENTIALS)


def is_derivative(tree: Syntax) -> bool:
    if tree.kind != "frac":
        return False
    above, below = (part.items("run") for part in tree.parts)
    return _is_d(above[0]) and _is_d(below[0]) and len(below) > 1


def is_differential(factors: tuple[Syntax, ...], at: int) -> bool:
    """Whether this factor is the d or the x of the dx that ends an integral."""
    has_integral = any(scripts(each).base.is_a("operator", "int") for each in factors[:at])
    return has_integral and (_is_d(factors[at]) or _is_d(factors[at - 1]))


def editable_parts(link: Link) -> list[Part]:
    return [part for part in link.editable if part == "sign" or not _is_asked(link, part)]


def _is_asked(link: Link, part: Part) -> bool:
    """Whether a side is the thing being bounded, the data of a calculation, or something to be worked out."""
    left, right = link.left.tree, link.right.tree
    if link.sign in ORDERINGS and not (names(left) and names(right)):
        return True  # any edit of a bare bound, or of what it bounds, makes another claim
    if part == "right" or not link.is_first:
        return False
    is_rewritten = link.is_row and not names(right)  # all of an equation stands on the left
    return link.sign in ORDERINGS or not names(left) or (any(map(_asks, left.walk())) and not is_rewritten)


def _asks(tree: Syntax) -> bool:
    return tree.is_a("operator", *_ASKING) or is_derivative(tree) or (tree.kind == "name" and is_operator(tree))


def keeps_the_question(old: Syntax, new: Syntax) -> bool:
    """Whether each operator, or its twin, is still there and has work to do, and by the same variable."""
    return _operators(old) <= _operators(new) and _idle(new) <= _idle(old)


@lru_cache(maxsize=2048)
def _idle(tree: Syntax) -> int:
    """How many parts are idle: a - a, 1 - (1 - a), a / a, a^1, a | a, log log a, a sum over an absent index."""
    count = sum(map(_idle, tree.parts))
    if tree.kind == "add":
        taken = [part.parts[0].bare for part in tree.parts if part.kind == "neg"]
        inner = (each.parts[0].items("add")[0] if each.is_a("bracket", "(") else each for each in taken)
        count += sum(each in tree.parts for each in inner)
    if len(tree.parts) == 2:
        first, second = (part.bare for part in tree.parts)
        count += tree.kind == "frac" and second == first
        count += tree.kind == "given" and first in second.items()
        count += tree.kind == "sup" and second.is_a("number", "1") and not is_operator(tree)
    for at, factor in enumerate(tree.parts if tree.kind == "run" else ()):
        base, below, _ = scripts(factor)
        if base.is_a("operator", *LOGARITHMS) and tree.parts[at + 1 :]:
            count += any(part.is_a("operator", *LOGARITHMS) for part in _reach_of(tree.parts[at + 1 :]))
        if below and base.is_a("operator", "sum", "prod", *_OPTIMA):
            variables = names(below.parts[0] if below.kind == "relation" else below)
            count += set(variables).isdisjoint(name for each in tree.parts[at + 1 :] for name in names(each))
    return count


def _reach_of(following: tuple[Syntax, ...]) -> list[Syntax]:
    """All that an operator before these factors takes in."""
    is_open = scripts(following[0]).base.kind == "operator"
    return [part for each in following[: None if is_open else 1] for part in each.walk()]


@lru_cache(maxsize=2048)
def _operators(tree: Syntax) -> Counter[Syntax]:
    found: Counter[Syntax] = Counter()
    if is_derivative(tree):
        found[tree.parts[1].bare] = 1
    elif is_operator(tree) and (not tree.parts or scripts(tree).base.is_a("operator", "nabla", "partial")):
        found[Syntax("operator", min(tree.text, TWINS[tree.text])) if tree.text in TWINS else tree] = 1
    for part in tree.parts:
        found.update(_operators(part))
    return found
