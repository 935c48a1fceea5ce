"""Rows, columns and grids, with or without dots."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from ..dots import INFINITY, Pattern, has_dots, pattern
from ..names import names
from ..shapes.drafts import Stacked
from .reader import Reader, unread
from .sets import limit

_NO_PATTERN = "the dots follow no pattern that is read"


def running(reader: Reader, found: Pattern) -> tuple[t.Symbol, t.Term]:
    index = t.Symbol(found.letter, t.Range(limit(reader, found.first), limit(reader, found.last)))
    with reader.binding({found.letter: index}):
        return index, reader.term(found.body)


def _members(reader: Reader, items: Sequence[Syntax]) -> tuple[t.Symbol, t.Term]:
    """An index that counts the items from 1, and the item at it."""
    found = pattern(items, tuple(reader.bound))
    if found is None or found.last == INFINITY:
        raise unread(_NO_PATTERN, joined("list", tuple(items)))
    if found.is_from_one:
        return running(reader, found)
    first, last = limit(reader, found.first), limit(reader, found.last)
    try:
        count = t.canonical_size(t.add(t.subtract(last, first), t.ONE))
    except t.IllFormed:
        raise unread(_NO_PATTERN, joined("list", tuple(items))) from None
    index = t.Symbol(found.letter, t.Range(t.ONE, count))
    steps = t.subtract(index, t.ONE)
    with reader.binding({found.letter: t.subtract(last, steps) if found.descending else t.add(first, steps)}):
        return index, reader.term(found.body)


def _pieces(reader: Reader, items: Sequence[Syntax]) -> tuple[list[t.Term], tuple[t.Symbol, t.Term], list[t.Term]]:
    """The 1 and the x_1, ..., x_d of (1, x_1, ..., x_d), and what follows."""
    gap = next(at for at, item in enumerate(items) if item.bare.kind == "dots")
    spans = ((start, end) for start in range(gap) for end in range(len(items), gap + 1, -1))
    start, end = next((span for span in spans if pattern(items[slice(*span)], tuple(reader.bound))), (0, len(items)))
    return (
        list(map(reader.term, items[:start])),
        _members(reader, items[start:end]),
        list(map(reader.term, items[end:])),
    )


def row(reader: Reader, items: Sequence[Syntax]) -> t.Term:
    if not has_dots(items):
        return t.Block((tuple(map(reader.term, items)),))
    before, members, after = _pieces(reader, items)
    return t.Block(((*before, t.Columns(*members), *after),)) if before or after else t.Columns(*members)


def _column(reader: Reader, items: Sequence[Syntax]) -> t.Term:
    before, members, after = _pieces(reader, items)
    return (
        t.Block(tuple((each,) for each in (*before, Stacked(*members), *after)))
        if before or after
        else Stacked(*members)
    )


def stacked(reader: Reader, rows: Sequence[Syntax]) -> t.Term:
    """(a; b), or (a, b; c, d)."""
    return matrix(reader, joined("matrix", [joined("row", each.items()) for each in rows]))


def matrix(reader: Reader, tree: Syntax) -> t.Term:
    grid = [each.parts for each in tree.parts if any(cell.kind != "empty" for cell in each.parts)]
    if len(grid) == 1:
        return row(reader, [item for cell in grid[0] for item in cell.items()])
    if not any(map(has_dots, grid)):
        return t.Block(tuple(tuple(map(reader.term, cells)) for cells in grid))
    if all(len(cells) == 1 for cells in grid):
        return _column(reader, [cells[0] for cells in grid])
    if all(len(cells) == len(grid) for cells in grid):
        others = [cell.bare for down, cells in enumerate(grid) for across, cell in enumerate(cells) if down != across]
        if all(cell.kind in ("dots", "empty") or cell.is_a("number", "0") for cell in others):
            return t.Diag(t.Columns(*_members(reader, [cells[at] for at, cells in enumerate(grid)])))
    return _grid(reader, tree, grid)


def _grid(reader: Reader, tree: Syntax, grid: Sequence[Sequence[Syntax]]) -> t.Term:
    is_gap = [all(cell.bare.kind in ("dots", "empty") for cell in cells) for cells in grid]
    written = [cells for cells, gap in zip(grid, is_gap, strict=True) if not gap]
    if not any(map(has_dots, written)):  # only the rows are dotted
        rows = [
            Syntax("dots") if gap else joined("matrix", [joined("row", cells)])
            for cells, gap in zip(grid, is_gap, strict=True)
        ]
        return _column(reader, rows)
    taken = (*reader.bound, *(name for cells in grid for cell in cells for name in names(cell)))
    shown = [each for cells in written if (each := pattern(cells, taken))]
    if len(shown) < len(written) or len({each[1:] for each in shown}) != 1 or not shown[0].is_from_one:
        raise unread(_NO_PATTERN, tree)
    column = t.Symbol(shown[0].letter, t.Range(t.ONE, reader.term(shown[0].last)))
    bodies = iter(shown)
    with reader.binding({column.name: column}):
        down = [Syntax("dots") if gap else next(bodies).body for gap in is_gap]
        return t.Columns(column, _column(reader, down))
