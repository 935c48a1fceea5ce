"""Lists, sums and matrices written with dots, as a pattern in a running index."""

from collections.abc import Sequence
from typing import NamedTuple

from ..formula import Syntax, Unread
from .names import names, spelled


class Pattern(NamedTuple):
    body: Syntax
    letter: str
    first: Syntax
    last: Syntax


def has_dots(items: Sequence[Syntax]) -> bool:
    return any(item.bare.kind == "dots" for item in items)


def pattern(items: Sequence[Syntax], taken: Sequence[str] = ()) -> Pattern | None:
    """What a_1, a_2, ..., a_n runs through. Every item that is shown must fit."""
    items = [item.bare for item in items]
    gaps = [position for position, item in enumerate(items) if item.kind == "dots"]
    if len(gaps) != 1 or gaps[0] == 0 or gaps[0] != len(items) - 2:
        return None
    used = {*taken, *names(items[0]), *names(items[-1])}
    index = next((name for name in ("i", "j", "k", "l", "i'", "j'") if name not in used), None)
    ends: list[tuple[Syntax, Syntax]] = []
    body = _generalised(items[0], items[-1], Syntax("name", index), ends) if index else None
    if body is None or index is None or len(set(ends)) != 1:
        return None
    first, last = ends[0]
    for offset, item in enumerate(items[: gaps[0]]):
        if spelled(_with(body, index, Syntax("number", str(int(first.text) + offset)))) != spelled(item):
            return None
    return Pattern(body, index, first, last)


def _generalised(first: Syntax, last: Syntax, index: Syntax, ends: list[tuple[Syntax, Syntax]]) -> Syntax | None:
    first, last = first.bare, last.bare
    if first == last:
        return last
    if first.kind == "number" and first.text.isdigit():
        if len(first.text) == 2 and (last.kind == "run" or len(last.text) == 2):
            return _generalised(_digits(first), _digits(last), index, ends)
        ends.append((first, last))
        return Syntax("name", index.text, (), last.start, last.end)
    if (first.kind, first.text, len(first.parts)) != (last.kind, last.text, len(last.parts)):
        return None
    parts = [_generalised(*pair, index, ends) for pair in zip(first.parts, last.parts, strict=True)]
    kept = tuple(part for part in parts if part is not None)
    return Syntax(last.kind, last.text, kept, last.start, last.end) if len(kept) == len(parts) else None


def _digits(subscript: Syntax) -> Syntax:
    """The 11 of a_{11} is two indices."""
    if subscript.kind != "number":
        return subscript
    return Syntax("run", "", tuple(Syntax("number", digit) for digit in subscript.text))


def _with(tree: Syntax, index: str, value: Syntax) -> Syntax:
    if tree.is_a("name", index):
        return value
    return Syntax(tree.kind, tree.text, tuple(_with(part, index, value) for part in tree.parts))


def listed_members(tree: Syntax) -> tuple[Pattern, bool] | None:
    """The pattern of (x_1, ..., x_n), of its transpose, or of a row or column; and whether it runs downwards."""
    tree, downwards = tree.bare, False
    if tree.kind == "sub" and tree.parts[0].bare.kind in ("matrix", "bracket"):
        tree = tree.parts[0].bare
    if tree.kind == "prime" or (tree.kind == "sup" and spelled(tree.parts[1]) in ("T", r"\top", r"\mathrm{T}")):
        tree, downwards = tree.parts[0].bare, True
    if tree.is_a("bracket", "(", "[", r"\{"):
        tree = tree.parts[0].bare
    items = tree.items()
    if tree.kind == "matrix" and len(tree.parts) == 1:
        items = tuple(item for cell in tree.parts[0].parts for item in cell.items())
    elif tree.kind == "matrix" and all(len(row.parts) == 1 for row in tree.parts):
        items, downwards = tuple(row.parts[0] for row in tree.parts), not downwards
    found = pattern(items)
    return None if found is None else (found, downwards)


def subjects_in(tree: Syntax) -> list[Syntax | Pattern]:
    """The things in a list, of which x_1, ..., x_n is one."""
    items = list(tree.items())
    found: list[Syntax | Pattern] = []
    while has_dots(items):
        gap = next(at for at, item in enumerate(items) if item.bare.kind == "dots")
        start, running = next(((at, each) for at in range(gap) if (each := pattern(items[at : gap + 2]))), (0, None))
        if running is None:
            raise Unread("the dots follow no pattern that is read", tree.start, tree.end)
        found += [*items[:start], running]
        del items[: gap + 2]
    return found + items
