"""What the mere layout of a formula tells."""

import re
from collections.abc import Mapping
from functools import lru_cache

from derivations.read.formula import Chain, Syntax, joined
from derivations.read.meaning import Head, head, names
from derivations.read.meaning.names import DIFFERENTIALS, PROBABILITIES, TRANSPOSES, scripts
from derivations.read.meaning.probability import LAWS

_FONTS = re.compile(r"\\(?:mathbf|boldsymbol|mathrm)|[{}]")
ORDERINGS = frozenset(("<", "<=", ">", ">=", "!="))
COUNTERS = (*"ijklmnNdDT", r"\top", r"\mathrm{T}")  # the usual indices and sizes, and what is no value
NOT_VARIABLES = frozenset(("I", "E", "e", r"\pi", r"\infty", r"\top"))


def relation(sign: str, left: Syntax, right: Syntax) -> Syntax:
    return joined("relation", (left, right), sign)


def renamed(tree: Syntax, spellings: Mapping[str, str]) -> Syntax:
    text = spellings.get(tree.text, tree.text) if tree.kind == "name" else tree.text
    return Syntax(tree.kind, text, tuple(renamed(part, spellings) for part in tree.parts), tree.start, tree.end)


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """A name without its font: plain x_i is an entry of bold x."""
    return _FONTS.sub("", name)


@lru_cache(maxsize=4096)
def variables(*trees: Syntax) -> tuple[str, ...]:
    """The names by which formulas are linked to each other."""
    found = (name for tree in trees for name in names(tree))
    return tuple(dict.fromkeys(name for name in found if name not in NOT_VARIABLES and "mathbb" not in name))


@lru_cache(maxsize=4096)
def written_names(tree: Syntax) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each free name as written, with the names that it is made of: x_a may be one symbol, or x at a."""
    free = [name for name in names(tree) if "mathbb" not in name]
    found: dict[str, tuple[str, ...]] = {}
    waiting = [tree]
    while waiting:
        part = waiting.pop()
        if part.kind != "run" and (lone := head(part)):
            if lone.name in free:
                found[lone.whole] = tuple(name for name in names(part) if name in free and name != lone.whole)
        else:
            waiting += reversed(part.parts[:1] if part.kind == "brace" else part.parts)
    return tuple(found.items())


@lru_cache(maxsize=4096)
def principals(*trees: Syntax) -> tuple[str, ...]:
    """The names that formulas are about, as against their indices, sizes and the names of laws."""
    scripts_below = (part.parts[1] for tree in trees for part in tree.walk() if part.kind == "sub")
    limits = (part.parts[1] for tree in trees for part in tree.walk() if part.kind == "sup" and _takes_a_size(part))
    minor = {*variables(*scripts_below, *limits), *LAWS, *DIFFERENTIALS}
    return tuple(name for name in variables(*trees) if name not in minor) or variables(*trees)


def _takes_a_size(raised: Syntax) -> bool:
    base = scripts(raised).base
    return base.kind == "operator" or base.is_a("name", r"\mathbb{R}")


def occurs(part: Syntax, tree: Syntax) -> bool:
    """Whether it stands in the tree, if only as some factors of a longer run."""
    wanted = part.items("run")
    return any(
        each.parts[at : at + len(wanted)] == wanted if each.kind == "run" else each == part.bare
        for each in tree.walk()
        for at in range(len(each.parts) if each.kind == "run" else 1)
    )


def subjects(tree: Syntax) -> tuple[str, ...]:
    """The names that the left side of a declaration introduces: `x` of x_1, ..., x_N, but `x_a` of x_a."""
    tree = tree.bare
    if tree.kind == "list" and any(part.kind == "dots" for part in tree.parts):
        before = next(at for at, part in enumerate(tree.parts) if part.kind == "dots")
        family = head(tree.parts[before - 1])
        rest = (*tree.parts[: max(0, before - 1)], *tree.parts[before + 2 :])
        others = [name for part in rest if (found := head(part)) and family and found.name != family.name
                  for name in subjects(part)]  # fmt: skip
        return (*others, family.name) if family else ()
    if tree.kind in ("list", "matrix", "row") or tree.is_a("bracket", "(", "["):
        return tuple(name for part in tree.parts for name in subjects(part))
    if tree.kind == "given" or (tree.kind == "sup" and tree.parts[1].bare.is_a("name", *TRANSPOSES)):
        return subjects(tree.parts[0])
    found = head(tree)
    if found is None:
        return ()
    return (found.name if is_member(tree) else found.whole,)


def identity(found: Head) -> tuple[str, str | int]:
    """Equal for two heads that name one thing. A density is chosen by the names of its arguments."""
    if found.name in PROBABILITIES and found.arguments:
        return letter(found.whole).lower(), found.key
    is_indexed = found.indices and all(each.bare.is_a("name", *"ijklt") for each in found.indices)
    return found.name + "_i" if is_indexed else found.whole, len(found.arguments)


def is_member(tree: Syntax) -> bool:
    """x_i, rather than x_a or x_0."""
    found = head(tree)
    indices = found.indices if found else ()
    return bool(indices) and all(each.bare.is_a("name", *"ijklt") for each in indices)


def is_partition(tree: Syntax) -> bool:
    """A matrix or a tuple of lone names."""
    tree = scripts(tree).base
    tree = tree.parts[0].bare if tree.is_a("bracket", "(", "[") else tree
    cells = [cell for row in tree.parts for cell in row.items("row")] if tree.kind in ("matrix", "list") else []
    return bool(cells) and all(cell.kind == "dots" or head(cell) for cell in cells)


def over_normaliser(tree: Syntax) -> tuple[Syntax, Syntax] | None:
    """The Z and the f of f / Z, or of (1 / Z) f."""
    first, *rest = tree.items("run")
    if first.kind == "frac":
        weight, normaliser = [first.parts[0], *rest], first.parts[1].bare
    elif "/" in (texts := [part.text if part.kind == "times" else "" for part in (first, *rest)])[1:-1]:
        weight, normaliser = [first, *rest][: texts.index("/")], joined("run", rest[texts.index("/") :])
    else:
        return None
    found = head(normaliser)
    if found is None or found.name not in ("Z", r"\mathcal{Z}") or found.squared:
        return None
    return normaliser, joined("bracket", (joined("run", weight),), "(")


def is_zero(tree: Syntax) -> bool:
    return tree.bare.is_a("number", "0") or tree.bare.is_a("name", r"\mathbf{0}")


def is_number(tree: Syntax) -> bool:
    return all(part.kind in ("number", "neg", "frac", "run", "times", "bracket") for part in tree.walk())


def is_special_case(tree: Syntax) -> bool:
    return tree.is_a("relation", "=") and tree.parts[0].bare.kind == "name" and is_number(tree.parts[1])


def is_proportion(tree: Syntax) -> bool:
    return tree.text == "propto" or any(part.kind == "name" and "const" in part.text.lower() for part in tree.walk())


def has_dots(tree: Syntax) -> bool:
    return any(part.kind == "dots" for part in tree.walk())


def has_derivative(tree: Syntax) -> bool:
    return any(
        part.is_a("operator", "partial", "nabla")
        or is_total_derivative(part)
        or (part.kind == "run" and part.parts[0].kind == "prime")
        for part in tree.walk()
    )


def is_total_derivative(tree: Syntax) -> bool:
    return tree.kind == "frac" and all(map(_starts_with_d, tree.parts))


def _starts_with_d(tree: Syntax) -> bool:
    first = tree.items("run")[0]
    first = first.parts[0] if first.kind == "sup" else first
    return first.kind == "name" and letter(first.text) == "d"


def has_moment(tree: Syntax) -> bool:
    return any(
        part.is_a("operator", "var", "cov", "E")
        or part.is_a("bracket", "<")
        or part.is_a("name", "E", r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", r"\mathbb{V}")
        for part in tree.walk()
    )


def tells_shapes(tree: Syntax) -> bool:
    """Whether it shows that something in it is no scalar."""
    return any(
        part.kind in ("matrix", "prime")
        or part.is_a("operator", "tr", "det", "diag")
        or (part.kind == "sup" and part.parts[1].bare.is_a("name", "T", r"\top", r"\mathrm{T}"))
        for part in tree.walk()
    )


def is_range(chain: Chain) -> bool:
    """i = 1, ..., n"""
    right = chain.sides[-1].bare
    return chain.signs[0].text == "=" and right.kind == "list" and is_number(right.parts[0])


@lru_cache(maxsize=16)
def is_bound(chain: Chain) -> bool:
    """0 < p < 1, or i != j: inequalities among lone names and numbers."""
    lone = all(
        is_number(side) or all(head(item) or item.kind == "dots" for item in side.items()) for side in chain.sides
    )
    plain = not any(part.is_a("bracket", "(", "[") for side in chain.sides for part in side.walk())
    return lone and plain and all(sign.text in ORDERINGS for sign in chain.signs)


def obstacle(tree: Syntax) -> str | None:
    """Why a side cannot be read at all."""
    if tree.kind == "empty":
        return "a side of the relation is missing"
    return tree.text if tree.kind == "unread" else None
