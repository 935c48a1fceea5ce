"""Dots that stand for more of the same: (1, ..., 1) in terms of ones and the identity, and A ... A as a power."""

import re
from collections.abc import Sequence

from ..formula import Syntax, joined, parse
from . import customs
from .dots import has_dots
from .names import names, plain_name

_ONES, _IDENTITY, _TRANSPOSE = map(parse, (customs.ONES[0], customs.IDENTITIES[0], r"\top"))
_TIMES = re.compile(r"\$?([a-zA-Z])\$?[ -]\w+")  # "n times"


def spelled_out(tree: Syntax, length: Syntax | None = None) -> Syntax | None:
    """None unless the tree is such an array."""
    grid = _grid(tree)
    cells = {(down, across): cell for down, row in enumerate(grid) for across, cell in enumerate(row)}
    written = {at: cell.bare for at, cell in cells.items() if cell.bare.kind not in ("dots", "empty")}
    if not any(map(has_dots, grid)) or len(written) < 2:
        return None
    ones, identity = (each if length is None else joined("sub", (each, length)) for each in (_ONES, _IDENTITY))
    row = joined("sup", (ones, _TRANSPOSE))
    if len(grid) == 1 or len(grid[0]) == 1:
        entry, *others = set(written.values())
        return None if others else _bracket(joined("run", (_bracket(entry), ones if grid[1:] else row)), tree)
    on, off = ({cell for (i, j), cell in written.items() if (i == j) == side} for side in (True, False))
    if len(on) != 1 or len(off) != 1 or any(len(each) != len(grid) for each in grid):
        return None
    excess = _bracket(joined("add", (*on, joined("neg", tuple(map(_bracket, off))))))
    terms = (joined("run", (excess, identity)), joined("run", (*map(_bracket, off), ones, row)))
    return _bracket(joined("add", terms), tree)


def counted(brace: Syntax) -> Syntax | None:
    """The power or the multiple that a repeated factor or term comes to, if its brace says how many there are."""
    if len(brace.parts) != 2:
        return None
    body, label = (each.bare for each in brace.parts)
    items = {each.bare for each in body.parts if each.bare.kind != "dots" and not each.is_a("times", "*", "times")}
    if body.kind not in ("run", "add") or not has_dots(body.parts) or len(items) != 1 or not (count := _count(label)):
        return None
    item = _bracket(items.pop())
    return _bracket(joined("sup", (item, count)) if body.kind == "run" else joined("run", (count, item)), brace)


def _count(label: Syntax) -> Syntax | None:
    first, *rest = label.items("run")
    if first.kind == "words" and not rest and (found := _TIMES.fullmatch(first.text.strip())):
        return Syntax("name", found[1])
    is_count = (plain_name(first) or first.kind in ("number", "bracket")) and all(each.kind == "words" for each in rest)
    return first if is_count else None


def _grid(tree: Syntax) -> Sequence[Sequence[Syntax]]:
    if tree.kind == "matrix":
        return [row.parts for row in tree.parts if any(cell.kind != "empty" for cell in row.parts)]
    if not tree.is_a("bracket", "(", "["):
        return []
    inner = tree.parts[0].bare
    is_spaced = inner.kind == "run" and all(each.kind in ("number", "dots") for each in inner.parts)
    return [inner.parts] if inner.kind == "list" or is_spaced else []


def _bracket(inner: Syntax, place: Syntax | None = None) -> Syntax:
    return Syntax("bracket", "(", (inner,), (place or inner).start, (place or inner).end)


def likely_length(*sides: Syntax) -> Syntax | None:
    """The dots show no length. If there are any, it may be the one letter beside them that is usual for a size."""
    if not any(
        map(spelled_out, (part for side in sides for part in side.walk() if part.kind in ("matrix", "bracket")))
    ):
        return None
    letters = {name for side in sides for name in names(side)} & {*customs.SIZES, *customs.SAMPLE_SIZES}
    return Syntax("name", letters.pop()) if len(letters) == 1 else None
