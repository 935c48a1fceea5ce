"""How probability is laid out, whatever the names in it mean."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...formula import Syntax, joined
from .. import customs
from ..dots import has_dots, pattern
from ..names import head, names, plain_name, raised_index, scripts

ONE = Syntax("number", "1")
END = Syntax("words", "the last index")


class Call(NamedTuple):
    """p_a(x, y | z; theta). The parameters are what follows a semicolon."""

    callee: Syntax
    of: tuple[Syntax, ...]
    given: tuple[Syntax, ...] = ()
    parameters: tuple[Syntax, ...] = ()

    @property
    def letter(self) -> str:
        lone = head(self.callee)
        return lone.name if lone else ""

    @property
    def below(self) -> Syntax | None:
        return scripts(self.callee).below

    @property
    def tree(self) -> Syntax:
        inside = joined("list", self.of)
        for mark, items in (("|", self.given), (";", self.parameters)):
            if items and mark == ";" and inside.kind == "given":
                inside = joined(
                    "given", (inside.parts[0], joined("given", (inside.parts[1], joined("list", items)), mark)), "|"
                )
            elif items:
                inside = joined("given", (inside, joined("list", items)), mark)
        return Syntax("run", "", (self.callee, Syntax("bracket", "(", (inside,))), self.callee.start, inside.end)


def as_call(tree: Syntax) -> Call | None:
    parts = tree.items("run")
    if len(parts) != 2 or not parts[1].bare.is_a("bracket", "(", "[", r"\{"):
        return None
    return call_of(parts[0], parts[1].bare.parts[0])


def call_of(callee: Syntax, inside: Syntax) -> Call:
    sections: dict[str, tuple[Syntax, ...]] = {}
    mark, inside = "", inside.bare
    while inside.kind == "given":
        sections[mark] = sections.get(mark, ()) + inside.parts[0].items()
        mark, inside = inside.text, inside.parts[1].bare
    sections[mark] = sections.get(mark, ()) + inside.items()
    return Call(callee.bare, sections[""], sections.get("|", ()) + sections.get("||", ()), sections.get(";", ()))


def calls_within(tree: Syntax) -> Iterator[Call]:
    for run in (part for part in tree.walk() if part.kind == "run"):
        for callee, after in zip(run.parts, run.parts[1:], strict=False):
            if head(callee) and (bracket := scripts(after).base).is_a("bracket", "(", "["):
                yield call_of(callee, bracket.parts[0])


class Argument(NamedTuple):
    """What one argument of a density names, and its value. A stretch has no value but the family `holder`."""

    name: str  # without its index
    variable: Syntax
    value: Syntax
    index: Syntax | None = None  # type: ignore[assignment]
    last: Syntax | None = None  # of a stretch, from `index` on

    @property
    def holder(self) -> str:
        lone = head(self.value)
        return lone.name if lone else ""

    @property
    def runs(self) -> bool:
        return self.index is not None and self.last is None and bool(names(self.index))


def arguments(items: Sequence[Syntax]) -> list[Argument] | None:
    """None if one of them names no variable."""
    found: list[Argument] = []
    items = [item.bare for item in items]
    while items:
        stretch, count = _dotted(items) if has_dots(items) else ([], 0)
        if not (own := stretch or _argument(items[0])):
            return None
        found, items = found + own, items[count or 1 :]
    return found


def _dotted(items: list[Syntax]) -> tuple[list[Argument], int]:
    """The stretch with which the items begin, if they do, and how many items it takes."""
    gap = next(at for at, item in enumerate(items) if item.kind == "dots")
    for end in range(min(len(items), gap + 3), gap + 1, -1):
        if (run := pattern(items[:end])) and len(own := _argument(run.body)) == 1:
            value = head(own[0].value)
            if own[0].index and plain_name(own[0].index) == run.letter and value and value.indices == (own[0].index,):
                return [own[0]._replace(index=run.first, last=run.last)], end
    return [], 0


def _argument(item: Syntax) -> list[Argument]:
    variable, value = (part.bare for part in item.parts) if item.is_a("relation", "=") else (item, item)
    lone = head(variable)
    if lone is None or lone.arguments:
        return []
    _, below, above = scripts(variable)
    index = raised_index(above) if below is None else below
    name = lone.name + "^2" * lone.squared
    if index is None or (below is not None and raised_index(above)) or _is_label(index):
        return [Argument(lone.whole + "^2" * lone.squared, variable, value)]
    stretches = [Argument(name, variable, value, first, last) for first, last in _stretches(index) or ()]
    return stretches or [Argument(name, variable, value, index)]


def _is_label(index: Syntax) -> bool:
    is_word = index.kind in ("name", "words") and (index.kind == "words" or customs.is_word(index.text))
    return is_word or index.kind in ("list", "run") or index.is_a("name", *customs.STARS)


def _stretches(index: Syntax) -> list[tuple[Syntax, Syntax]]:
    """Of the subscripts 1:t, <t, >t, and -t or its like for all but t."""
    if index.is_a("relation", ":"):
        return [(index.parts[0].bare, index.parts[1].bare)]
    if index.kind == "neg":
        mark, at = r"\setminus", index.parts[0].bare
    elif index.kind == "unread" and len(index.parts) == 2:
        mark, at = index.parts[0].text, index.parts[1]
    else:
        return []
    before, after = (ONE, joined("add", (at, Syntax("neg", "", (ONE,))))), (joined("add", (at, ONE)), END)
    found = {"<": [before], r"\le": [(ONE, at)], ">": [after], r"\ge": [(at, END)]}
    if mark in (r"\setminus", r"\backslash", r"\neg"):
        return [after] if at == ONE and index.kind != "neg" else [before, after] * (at.kind == "name")
    return found.get(mark, [])


def member_tree(name: str, index: Syntax) -> Syntax:
    return Syntax("sub", "", (Syntax("name", name), index), index.start, index.end)


def is_set_operation(tree: Syntax) -> bool:
    tree = tree.bare
    is_big = scripts(tree.items("run")[0]).base.is_a("operator", "bigcap", "bigcup")
    return is_big or tree.is_a("infix", "cap", "cup", "setminus") or complemented(tree) is not None


def complemented(tree: Syntax) -> Syntax | None:
    """The A of A^c and of its like."""
    if tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.COMPLEMENTS):
        return tree.parts[0]
    if tree.kind == "run" and len(tree.parts) == 2 and tree.parts[0].text in ("neg", r"\neg", r"\lnot"):
        return tree.parts[1]
    base = scripts(tree).base
    accent = customs.accent_of(base.text) if base.kind == "name" else None
    if accent and accent[0] == "bar" and customs.is_capital(accent[1]):
        plain = Syntax("name", accent[1], (), base.start, base.end)
        return plain if tree.kind == "name" else Syntax(tree.kind, tree.text, (plain, *tree.parts[1:]))
    return None
