"""The tree of an edited formula, parsing only the smallest part that holds the edit. The rest is shared."""

from functools import lru_cache

from ..formula import Syntax, parse, split


def spliced(tree: Syntax, text: str, start: int, end: int, new: str) -> Syntax | None:
    """`tree` stands in `text`, of which `start` to `end` becomes `new`. None if that cannot be read."""
    inner = _within(tree, text, start, end, new)
    found = inner or parse_side(text[tree.start : start] + new + text[end : tree.end])
    return None if found.kind in ("unread", "empty") else found


def _within(tree: Syntax, text: str, start: int, end: int, new: str) -> Syntax | None:
    """None unless the edit lies in a bracket, a cell or a term somewhere below."""
    for at, part in enumerate(tree.parts):
        if part.start <= start and end <= part.end:
            parts: tuple[Syntax, ...]
            if inner := _within(part, text, start, end, new):
                parts = (inner,)
            elif tree.kind in ("bracket", "row", "add"):
                inner = parse_side(text[part.start : start] + new + text[end : part.end])
                parts = inner.parts if tree.kind == inner.kind == "add" else (inner,)
            else:
                return None
            if inner.kind in ("unread", "empty"):
                return None
            return Syntax(tree.kind, tree.text, (*tree.parts[:at], *parts, *tree.parts[at + 1 :]), tree.start, tree.end)
    return None


@lru_cache(maxsize=4096)
def parse_side(text: str) -> Syntax:
    if "&" not in text and r"\\" not in text:
        return parse(text)
    chains = split(text)  # it runs over rows
    if len(chains) == 1 and not chains[0].signs:
        return chains[0].sides[0]
    return parse(text) if r"\begin" in text else Syntax("unread")  # cases, on their own, look like a system
