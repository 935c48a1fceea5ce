"""The names and numbers that a formula carries, and those that it mentions."""

import re

from .document import Label
from .skipping import NESTED
from .traced import Traced

NUMBER = r"[A-Z]?\.?\d{1,3}(?:[.-]\d{1,3})*[a-z']?|\*{1,3}|(?:\\(?:star|ast|dagger) ?){1,3}"

_LABEL = re.compile(rf"\\(?:label|tag\*?)\s*\{{({NESTED})\}}|\\tag\s*(\d)")
_TYPED = re.compile(  # a number that the author set at the end of a row by hand
    rf"(?:\\(?:q?quad|eqno|hfill|[;, ])|[&~])\s*(?:\\(?:text|mbox)\{{\s*)?\(({NUMBER})\)\}}?\s*(?=\\\\|\\end\b|\Z)"
)
_REFERENCE = r"\\(?:eq|c|C|auto)?ref\*?\{(?P<label>[^{}]+)\}|@(?P<quarto>eq-[\w-]+)"
_LONE = re.compile(rf"\(?(?:{_REFERENCE})\)?")
_MENTION = re.compile(rf"{_REFERENCE}|\\(?:overset|underset|stackrel|text[a-z]*|mbox)\s*\{{(?P<remark>{NESTED})\}}")
_IN_REMARK = re.compile(rf"{_REFERENCE}|\((?P<number>{NUMBER})\)|\b[Ee]q(?:uation|n?\.?) ?(?P<bare>{NUMBER})")
_ROW_MARK = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\.|[{}]")


def has_names(text: str) -> bool:
    """Whether a formula carries or mentions a label."""
    return bool(_LABEL.search(text) or _TYPED.search(text) or citations_in(text))


def without_labels(traced: Traced) -> tuple[Traced, list[Label]]:
    found, removed = [], 0
    for match in _LABEL.finditer(traced.text):
        found.append(((match[2] or match[1]).strip("$() "), match.start() - removed))
        removed += len(match[0])
    if found:
        bare = traced.sub(_LABEL, "")
        indent, traced = len(bare) - len(bare.text.lstrip()), bare.strip()
        found = [(name, max(0, min(offset - indent, len(traced) - 1))) for name, offset in found]
    typed = [(match[1].strip(), match.start(1)) for match in _TYPED.finditer(traced.text)]
    return traced, [Label(*each) for each in found + typed]


def lone_reference(text: str) -> str | None:
    """Authors put a reference between dollars, for MathJax to see it."""
    found = _LONE.fullmatch(text)
    return found[found.lastgroup or 0] if found else None


def citations_in(text: str) -> tuple[Label, ...]:
    found: list[re.Match[str]] = []
    for mention in _MENTION.finditer(text):
        found += [mention] if mention["remark"] is None else _IN_REMARK.finditer(text, *mention.span("remark"))
    return tuple(Label(name.strip(), each.start()) for each in found for name in each[each.lastgroup or 0].split(","))


def row_at(text: str, offset: int) -> tuple[int, int]:
    """The row that holds this place, in the innermost environment that does. Outside the text, all of it."""
    if offset < 0:
        return 0, len(text)
    opened = [(0, True)]  # where the row starts in each open group, and whether that group has rows
    depth = None  # of the row that is looked for, once its start is known
    for mark in _ROW_MARK.finditer(text):
        if depth is None and mark.start() >= offset:
            depth = max(at for at, (_, has_rows) in enumerate(opened) if has_rows) + 1
        closes = mark[0] == "}" or mark[0].startswith(r"\end")
        if len(opened) == depth and (closes or mark[0] == "\\\\"):
            return opened[-1][0], mark.start()
        if mark[0] == "{" or mark[0].startswith(r"\begin"):
            opened.append((mark.end(), mark[0] != "{" and not re.search("matrix|cases", mark[0])))
        elif mark[0] == "\\\\":
            opened[-1] = (mark.end(), opened[-1][1])
        elif closes and opened[1:]:
            opened.pop()
    return opened[0][0], len(text)
