"""What the mere layout of a formula tells."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ..formula import LOGARITHMS, Chain, Syntax, joined
from ..meaning import customs
from ..meaning.names import EXTREMA, head, scripts

ORDERINGS = frozenset(("<", "<=", ">", ">=", "!=", "preceq", "succeq", "prec", "succ"))
EQUALS = frozenset(("=", ":=", "=:"))
ZERO = Syntax("number", "0")
_MODULUS = re.compile(r"[\\{(][pb]?mod\b")


def relation(sign: str, left: Syntax, right: Syntax) -> Syntax:
    return joined("relation", (left, right), sign)


def sides(tree: Syntax) -> tuple[Syntax, ...]:
    """Of a relation. Any other tree is its own only side."""
    return tree.parts if tree.kind == "relation" else (tree,)


def ungrouped(tree: Syntax) -> Syntax:
    return tree.bare


def listed(tree: Syntax) -> tuple[Syntax, ...]:
    """The things in a list. A family x_1, ..., x_N is one thing."""
    items = tree.items()
    return (tree,) if any(item.kind == "dots" for item in items) else items


def obstacle(tree: Syntax) -> str | None:
    """Why a side cannot be read at all."""
    if tree.kind == "empty":
        return "a side of the relation is missing"
    return tree.text if tree.kind == "unread" else None


def is_empty(tree: Syntax) -> bool:
    return tree.kind == "empty"


def is_name(tree: Syntax) -> bool:
    return tree.bare.kind == "name"


def is_sum(tree: Syntax) -> bool:
    return tree.bare.kind == "add"


def is_conditioned(tree: Syntax) -> bool:
    return tree.bare.kind == "given"


@lru_cache(maxsize=16384)
def is_zero(tree: Syntax) -> bool:
    base = tree.bare.parts[0].bare if tree.bare.kind == "sub" else tree.bare  # it may carry its size
    return base.is_a("number", "0") or base.is_a("name", *customs.ZEROS)


@lru_cache(maxsize=16384)
def is_number(tree: Syntax) -> bool:
    return all(part.kind in ("number", "neg", "frac", "run", "times", "bracket") for part in tree.walk())


@lru_cache(maxsize=16384)
def is_value(tree: Syntax) -> bool:
    """d = 2"""
    return tree.is_a("relation", "=") and head(tree.parts[0]) is not None and is_number(tree.parts[1])


@lru_cache(maxsize=16384)
def is_partition(tree: Syntax) -> bool:
    """A matrix or a tuple of lone names."""
    tree = scripts(tree).base
    tree = tree.parts[0].bare if tree.is_a("bracket", "(", "[") else tree
    cells = [cell for row in tree.parts for cell in row.items("row")] if tree.kind in ("matrix", "list") else []
    return bool(cells) and all(cell.kind == "dots" or head(cell) for cell in cells)


def is_range(chain: Chain) -> bool:
    """i = 1, ..., n"""
    right = chain.sides[-1].bare
    is_listed = chain.signs[0].text == "=" and right.kind == "list" and is_number(right.parts[0])
    return is_listed and any(part.kind == "name" for part in chain.sides[0].walk())


@lru_cache(maxsize=8192)
def is_bound(chain: Chain) -> bool:
    """0 < p < 1, or i != j: inequalities among lone names and numbers."""
    if not all(sign.text in ORDERINGS for sign in chain.signs):
        return False
    items = (item for side in chain.sides if not is_number(side) for item in side.items())
    is_plain = not any(part.is_a("bracket", "(", "[") for side in chain.sides for part in side.walk())
    return is_plain and all(head(item) or item.kind == "dots" for item in items)


def is_first_member(tree: Syntax) -> bool:
    """x_0, or x^{(1)}"""
    lone = head(tree)
    return bool(lone and len(lone.indices) == 1 and lone.indices[0].bare.is_a("number", "0", "1"))


def is_in_a_space(tree: Syntax) -> bool:
    """x in R^n, which gives a shape and confines no value."""
    if not tree.is_a("relation", "in"):
        return False
    base, below, _ = scripts(tree.parts[1].bare)
    return base.kind == "name" and _is_a_field(base.text) and below is None


def is_simple_bound(tree: Syntax) -> bool:
    """a > 1"""
    is_ordering = tree.kind == "relation" and tree.text in ORDERINGS
    return is_ordering and all(is_name(side) or is_number(side) for side in tree.parts)


@lru_cache(maxsize=4096)
def is_in_a_named_set(tree: Syntax) -> bool:
    """x in K, as against a space of numbers, an interval or a list of values."""
    if not tree.is_a("relation", "in", ":"):
        return False
    space = tree.parts[1].bare
    has_numbers = any(part.kind == "name" and _is_a_field(part.text) for part in space.walk())
    return not has_numbers and space.kind != "bracket"


def _is_a_field(name: str) -> bool:
    return name in (*customs.REALS, customs.PLAIN_REALS) or "mathbb" in name


def bounds_pi(chain: Chain) -> bool:
    return is_bound(chain) and any(side.bare.is_a("name", customs.PI) for side in chain.sides)


@lru_cache(maxsize=16384)
def has_natural_logarithm(tree: Syntax) -> bool:
    return any(part.is_a("operator", "ln") for part in tree.walk())


def is_congruence(text: str) -> bool:
    return bool(_MODULUS.search(text))


@lru_cache(maxsize=16384)
def is_up_to_a_constant(tree: Syntax) -> bool:
    """Whether the notation itself lets constants go, as under an arg max."""
    return tree.text == "propto" or any(
        part.is_a("name", *customs.CONSTANTS) or part.is_a("operator", "argmax", "argmin") for part in tree.walk()
    )


def has_any_constant(*trees: Syntax) -> bool:
    """Whether each ends in the + C of an antiderivative."""
    last = (tree.items("add")[-1] for tree in trees if is_sum(tree))
    return sum(each.kind == "name" and each.text.lower() == customs.BESIDE_D for each in last) == len(trees)


def size_of(tree: Syntax) -> int:
    """How many names and numbers it has."""
    return sum(not part.parts for part in tree.walk())


@lru_cache(maxsize=16384)
def has_derivative(tree: Syntax) -> bool:
    return any(
        part.is_a("operator", "partial", "nabla")
        or is_total_derivative(part)
        or (part.kind == "run" and part.parts[0].kind == "prime" and part.parts[1].is_a("bracket", "("))
        for part in tree.walk()
    )


def is_total_derivative(tree: Syntax) -> bool:
    return tree.kind == "frac" and all(map(_starts_with_d, tree.parts))


@lru_cache(maxsize=16384)
def has_both_derivatives(tree: Syntax) -> bool:
    """Total and partial ones side by side."""
    return any(part.is_a("operator", "partial") for part in tree.walk()) and any(map(is_total_derivative, tree.walk()))


def _starts_with_d(tree: Syntax) -> bool:
    return scripts(tree.items("run")[0]).base.is_a("name", *customs.DIFFERENTIALS)


@lru_cache(maxsize=16384)
def has_moment(tree: Syntax) -> bool:
    return any(
        part.is_a("operator", "var", "cov", "E")
        or (part.is_a("bracket", "<") and part.parts[0].kind != "list")
        or part.is_a("name", *customs.EXPECTATIONS, *customs.VARIANCES)
        for part in tree.walk()
    )


@lru_cache(maxsize=16384)
def has_brace(tree: Syntax) -> bool:
    return any(part.kind == "brace" for part in tree.walk())


def has_norm(tree: Syntax) -> bool:
    return any(map(_is_norm, tree.walk()))


def has_unnamed_norm(tree: Syntax) -> bool:
    """Words cannot give another meaning to a norm with the subscript 2 or F."""
    scripted = (part.parts for part in tree.walk() if part.kind == "sub")
    named = [base for base, below in scripted if below.bare.is_a("number", "2") or below.bare.is_a("name", "F")]
    return sum(map(_is_norm, tree.walk())) > sum(map(_is_norm, named))


def makes_a_rate_positive(tree: Syntax) -> bool:
    """A bound such as lambda > 0, on a letter that is positive by custom."""
    lone = head(tree.parts[0])
    return tree.text == ">" and is_zero(tree.parts[1]) and lone is not None and lone.name in customs.POSITIVE


def has_differential(tree: Syntax) -> bool:
    """The d(...) of a formula, which opens a side and belongs to no derivative or integral."""
    openings = (side.items("run") for side in tree.parts)
    return any(
        each[1:] and each[0].is_a("name", *customs.DIFFERENTIALS) and each[1].kind == "bracket" for each in openings
    )


def has_plain_norm(tree: Syntax) -> bool:
    """One with no subscript."""
    scripted = sum(part.kind == "sub" and part.parts[0].is_a("bracket", "||") for part in tree.walk())
    return sum(part.is_a("bracket", "||") for part in tree.walk()) > scripted


def divides_by_zero(tree: Syntax) -> bool:
    """As in the 0/0 of a limit, or beside an infinite divergence."""
    quotients = [part.parts for part in tree.walk() if part.kind == "frac" and is_zero(part.parts[1])]
    has_infinity = any(part.is_a("name", r"\infty") for part in tree.walk())
    return any(has_infinity or is_zero(above) or is_number(above) for above, _ in quotients)


def is_about_growth(left: Syntax, right: Syntax) -> bool:
    """Whether each side is made of orders of magnitude alone."""
    calls = (term.items("run")[-2:] for side in (left, right) for term in side.items("add"))
    return all(each[1:] and scripts(each[0]).base.is_a("name", *customs.GROWTHS) for each in calls)


def _is_norm(tree: Syntax) -> bool:
    return tree.is_a("bracket", "||", "<")


def has_velocity(tree: Syntax) -> bool:
    accents = (customs.accent_of(part.text) for part in tree.walk() if part.kind == "name")
    return any(accent and accent[0] in ("dot", "ddot") for accent in accents)


def has_logarithm(tree: Syntax) -> bool:
    return any(part.is_a("operator", *LOGARITHMS) for part in tree.walk())


def has_base(tree: Syntax) -> bool:
    return any(part.kind == "sub" and part.parts[0].is_a("operator", *LOGARITHMS) for part in tree.walk())


def needs_reals(tree: Syntax) -> bool:
    """Polynomial identities hold in any field."""
    has_size = any(part.kind == "sqrt" or part.is_a("bracket", "|") for part in tree.walk())
    return tree.text != "=" or has_size or has_norm(tree) or has_logarithm(tree)


def has_exponential(tree: Syntax) -> bool:
    return any(part.is_a("operator", "exp", "int") or part.is_a("name", *customs.EULER) for part in tree.walk())


@lru_cache(maxsize=16384)
def occurs(part: Syntax, tree: Syntax) -> bool:
    """Whether it stands in the tree, if only as some factors of a longer run."""
    wanted = part.items("run")
    return any(
        each.parts[at : at + len(wanted)] == wanted if each.kind == "run" else each == part.bare
        for each in tree.walk()
        for at in range(len(each.parts) if each.kind == "run" else 1)
    )


def is_law(tree: Syntax) -> bool:
    return tree.is_a("relation", "~")


def unconditioned(tree: Syntax) -> Syntax:
    return tree.items("given")[0]


@lru_cache(maxsize=16384)
def has_optimum(tree: Syntax) -> bool:
    return any(part.is_a("operator", *EXTREMA) for part in tree.walk())


def without_per_cent_scale(left: Syntax, right: Syntax, text: str) -> Syntax | None:
    """In 0.4 \\times 100 = 40 %, the sign only names the unit. This is the left side divided by its 100 again."""
    hundred = next((each for each in left.bare.items("run") if each.is_a("number", "100")), None)
    is_per_cent = right.bare.kind == "number" and text[right.bare.start : right.bare.end].endswith("%")
    is_divisor = any(pair == (Syntax("times", "/"), hundred) for pair in pairwise(left.bare.items("run")))
    if hundred is None or not is_per_cent or is_divisor or left.bare.kind != "run":
        return None
    return Syntax("frac", "", (left, hundred), left.start, left.end)


def has_loose_bar(chain: Chain, position: int, text: str) -> bool:
    left, right = chain.sides[position : position + 2]
    return is_conditioned(left) or (any(map(is_conditioned, chain.sides)) and "|" in text[left.start : right.end])


def overall(signs: Sequence[str]) -> str | None:
    """How the ends of a chain with these signs are related."""
    others = {sign for sign in signs if sign not in EQUALS}
    if len(others) < 2:
        sign = next(iter(others), "=")
        return sign if sign in ("=", "propto", *ORDERINGS) and (sign != "!=" or len(signs) == 1) else None
    return next((strict for strict in "<>" if others == {strict, strict + "="}), None)


def may_go_on(earlier: Syntax, sign: str) -> bool:
    """Whether the right side of this relation may stand for its left one before that sign."""
    return sign not in ("~", "perp") and earlier.text in ("=", sign)


def as_one(chain: Chain) -> Syntax:
    """Its first side against its last."""
    return relation(chain.signs[0].text, chain.sides[0], chain.sides[-1])


def has_cross(tree: Syntax) -> bool:
    return any(part.is_a("times", "times") for part in tree.walk())


def has_tensor_sign(tree: Syntax) -> bool:
    return any(part.is_a("times", "otimes") for part in tree.walk())


def has_square(tree: Syntax) -> bool:
    return any(part.kind == "sup" and part.parts[1].bare.is_a("number", "2") for part in tree.walk())


@lru_cache(maxsize=16384)
def is_closed_form(tree: Syntax) -> bool:
    """Whether it works out a sum or an integral, with no number that may be rounded."""
    parts = list(tree.walk())
    return any(part.is_a("operator", "int", "sum") for part in parts) and not any("." in part.text for part in parts)


def has_matrix(tree: Syntax) -> bool:
    return any(part.kind == "matrix" for part in tree.walk())


def is_data(tree: Syntax) -> bool:
    """An array of numbers."""
    return not any(part.kind in ("name", "operator") for part in tree.walk()) and size_of(tree) > 1 and has_matrix(tree)


def has_dots(tree: Syntax) -> bool:
    return any(part.kind == "dots" for part in tree.walk())
