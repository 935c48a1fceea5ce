"""What can be told about names from syntax alone."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..formula import Syntax, joined
from . import customs
from .spelling import spelled

EXTREMA = ("max", "min", "sup", "inf", "argmax", "argmin")
BINDERS = ("sum", "prod", "lim", *EXTREMA)


class Scripted(NamedTuple):
    base: Syntax
    below: Syntax | None
    above: Syntax | None


def scripts(tree: Syntax) -> Scripted:
    tree, below, above = tree.bare, None, None
    if tree.kind == "sup":
        tree, above = tree.parts[0].bare, tree.parts[1].bare
    if tree.kind == "sub":
        tree, below = tree.parts[0].bare, tree.parts[1].bare
    return Scripted(tree, below, above)


def raised_index(above: Syntax | None) -> Syntax | None:
    """The i of x^{(i)}."""
    if above is None or not above.is_a("bracket", "(", "["):
        return None
    inner = above.parts[0].bare
    is_index = inner.kind in ("name", "number", "sub") or (inner.kind == "add" and len(inner.parts) == 2)
    return inner if is_index else None


def plain_name(tree: Syntax) -> str | None:
    """The name, if the tree is a letter with nothing but primes, a star, a plus or a word above it."""
    tree = tree.bare
    if tree.kind == "name":
        return tree.text
    if tree.kind == "prime" and (name := plain_name(tree.parts[0])):
        return name + "'"
    if tree.kind == "sup" and (name := plain_name(tree.parts[0])):
        is_next = tree.parts[1].bare.is_a("name", "+") and not customs.is_capital(name)  # A^+ is a pseudo-inverse
        return spelled(tree) if is_next or is_mark(tree.parts[1]) else None
    return None


def is_mark(above: Syntax) -> bool:
    above = above.bare
    if above.kind == "words" or (above.is_a("bracket", "(") and is_mark(above.parts[0])):
        return True
    if above.kind == "run":
        return spelled(above) in (*customs.VERSIONS, "**")
    return above.kind == "name" and (above.text in customs.STARS or customs.is_word(above.text))


def index_parts(below: Syntax) -> tuple[Syntax, ...]:
    """The i and j of A_{ij} and of A_{i, j}."""
    below = below.bare
    if below.kind == "run" and all(plain_name(part) or part.kind == "number" for part in below.parts):
        return below.parts
    return below.items()


def arguments_in(tree: Syntax) -> tuple[tuple[Syntax, ...], int | None]:
    """The arguments between a call's brackets, and the position of the first one after a bar or a semicolon."""
    tree = tree.bare
    if tree.kind != "given":
        return tree.items(), None
    before = tree.parts[0].items()
    return before + arguments_in(tree.parts[1])[0], len(before)


class Head(NamedTuple):
    """A lone name, member or call: what may stand on the left of a definition."""

    name: str  # without subscripts
    whole: str  # with them
    indices: tuple[Syntax, ...] = ()
    arguments: tuple[Syntax, ...] = ()
    bar: int | None = None
    squared: bool = False
    is_raised: bool = False  # its first index stands above, as in x^{(i)}

    @property
    def key(self) -> str:
        """Tells p(x) from p(y | x), as a density is chosen by the names of its arguments."""
        names = [argument_key(argument) for argument in self.arguments]
        return ",".join(names) if self.bar is None else ",".join(names[: self.bar]) + "|" + ",".join(names[self.bar :])


def argument_key(argument: Syntax) -> str:
    found = head(argument)
    if found is None or found.arguments:
        return spelled(argument)
    letters = (name.rstrip("'") for index in found.indices for name in names(index))
    runs = any(letter in (*customs.INDICES, *customs.COUNTERS) for letter in letters)
    return customs.stem(found.name) + ("_i" if runs else found.whole[len(found.name) :])


@lru_cache(maxsize=4096)
def head(tree: Syntax) -> Head | None:
    tree = tree.bare
    if tree.kind == "run":
        if len(tree.parts) != 2 or not tree.parts[1].bare.is_a("bracket", "(", "["):
            return None
        callee = head(tree.parts[0])
        if callee is None or callee.squared or callee.arguments or callee.name in customs.MEANS:
            return None
        arguments, bar = arguments_in(tree.parts[1].bare.parts[0])
        return callee._replace(arguments=arguments, bar=bar)
    if name := plain_name(tree):
        return None if name in customs.NOT_NAMES else Head(name, name)
    base, below, above = scripts(tree)
    if (name := plain_name(base)) is None:
        return None
    squared = above is not None and above.is_a("number", "2")
    raised = raised_index(above)
    if above is not None and is_mark(above):
        name += "^" + (f"{{{spelled(above)}}}" if len(spelled(above)) > 1 else spelled(above))
    elif above is not None and not squared and raised is None:
        return None
    whole = name if below is None else spelled(Syntax("sub", "", (Syntax("name", name), below)))
    if raised is not None:
        whole += f"^{{({spelled(raised)})}}"
    indices = (() if raised is None else (raised,)) + (() if below is None else index_parts(below))
    return Head(name, whole, indices, squared=squared, is_raised=raised is not None)


def bound_by(binder: Syntax) -> tuple[str, ...]:
    """The names that \\sum_{i=1}, \\sum_{x \\in S}, \\max_{a, b} or E_{x \\sim p} bind."""
    base, below, _ = scripts(binder)
    if below is None:
        return ()
    if base.is_a("name", *customs.EXPECTATIONS) or base.is_a("operator", "var", "cov"):
        below = below.parts[0].items()[0] if below.kind == "given" else below
        return (name,) if below.is_a("relation", "~") and (name := plain_name(below.parts[0])) else ()
    if not base.is_a("operator", *BINDERS):
        return ()
    found: list[str] = []
    below = below.parts[0] if below.kind == "given" else below
    for item in below.items():
        if item.is_a("relation", "<", "<=", ">", ">=", "!=", "=", "in") and item.parts[0].is_a("relation", ":"):
            item = item.parts[0].parts[0]  # j : y_j = 1
        if item.kind == "relation" and item.parts[0].kind == "relation":
            item = item.parts[0].parts[1]  # 1 <= i <= n
        variable = item.parts[0] if item.kind == "relation" else item
        found += [each.whole for part in index_parts(variable) if (each := head(part))]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def names(tree: Syntax) -> tuple[str, ...]:
    """The free names. x_i gives x, x_i and i, since only a scope can tell a member from a name."""
    if tree.kind == "run":
        return _names_in_run(tree.parts)
    if tree.kind == "name" and (accent := customs.accent_of(tree.text)) and accent[0] in ("dot", "ddot"):
        return tree.text, accent[1]
    if tree.kind == "brace":
        return names(tree.parts[0])
    found = [name for part in tree.parts for name in names(part)]
    if (lone := head(tree)) is not None:
        found = [lone.name, lone.whole, *found]
    elif tree.kind == "sup" and tree.parts[1].bare.is_a("name", customs.TRANSPOSE_OR_SIZE):
        found = list(names(tree.parts[0])) + [customs.TRANSPOSE_OR_SIZE] * (scripts(tree).base.kind == "operator")
    return tuple(dict.fromkeys(found))


def _names_in_run(factors: Sequence[Syntax]) -> tuple[str, ...]:
    found: list[str] = []
    bound: set[str] = set()
    for factor in factors:
        # The variable of a maximum is a declared symbol, and what is said of it still matters.
        if not scripts(factor).base.is_a("operator", *EXTREMA):
            bound.update(bound_by(factor))
        found += [name for name in names(factor) if name not in bound]
    return tuple(dict.fromkeys(found))


def called(callee: Syntax, *arguments: Syntax, bar: int | None = None) -> Syntax:
    """The tree of a call."""
    inside = joined("list", arguments)
    if bar is not None:
        inside = joined("given", (joined("list", arguments[:bar]), joined("list", arguments[bar:])), "|")
    return Syntax("run", "", (callee, Syntax("bracket", "(", (inside,))), callee.start, callee.end)


def rewritten(tree: Syntax, change: Callable[[Syntax], Syntax | None]) -> Syntax:
    """The tree with each outermost part replaced for which `change` gives something."""
    if (changed := change(tree)) is not None:
        return changed
    parts = tuple(rewritten(part, change) for part in tree.parts)
    is_same = all(new is old for new, old in zip(parts, tree.parts, strict=True))
    return tree if is_same else Syntax(tree.kind, tree.text, parts, tree.start, tree.end)


def keyed_name(name: str, call: Head) -> str:
    """p_{x|y}: one of several functions of one letter, which are told apart by the names of their arguments."""
    return f"{name if name.isalpha() else f'{{{name}}}'}_{{{call.key}}}"
