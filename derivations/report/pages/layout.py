"""What the formats share: how the rows of a display stand, and where a long row may break."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..page import Page, Row

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENS, _CLOSES = ("{", "(", "[", r"\begin", r"\left"), ("}", ")", "]", r"\end", r"\right")
_UNSEEN = re.compile(r"\\(?:left|right|mathbf|mathcal|mathbb|operatorname|frac|top)|\\(?:begin|end)\{\w+\}|[{}^_ ]")
_LONG_PIECE = 34
_SHORT_SIDE = 18


class Line(NamedTuple):
    """`left` ends at the display's column of signs, where `right` starts. `above` stands on a line of its own."""

    above: str
    left: str
    right: str
    row: Row


def arranged(rows: Sequence[Row]) -> list[Line]:
    """A long left side gives up the column: it stands above the rows that continue it, or else runs on."""
    lefts = [(r"\Rightarrow \; " * row.implied + row.lhs.latex) if row.lhs else "" for row in rows]
    has_column = all(map(_is_short, lefts)) and len(rows) > 1
    lines = []
    for left, row in zip(lefts, rows, strict=True):
        right = f"{row.sign} {row.rhs.latex}".strip()
        if has_column:
            lines.append(Line("", left, right, row))
        else:
            lines.append(Line("", "", f"{left} {right}", row) if all(lefts) else Line(left, "", right, row))
    return lines


def breadth(latex: str) -> int:
    """Roughly how many characters wide a formula is set."""
    return len(re.sub(r"\\[a-zA-Z]+", "x", _UNSEEN.sub("", latex)))


def _is_short(side: str) -> bool:
    """Whether a left side leaves room for the right sides beside it."""
    return breadth(side) <= _SHORT_SIDE and r"\begin" not in side


def pieces(latex: str) -> list[str]:
    """The formula cut where a line may break: before a sign, and within a long term, between its factors."""
    found = []
    for term in _cut(latex, r" (?:[-+=<>]|\\(?:le|ge|sim|propto|perp)) "):
        found += (
            _cut(term, r" (?:\\(?:left|begin|sum|prod|exp|frac|mathcal)|\()") if breadth(term) > _LONG_PIECE else [term]
        )
    return [part for piece in found for part in _opened(piece)]


def _cut(latex: str, before: str) -> list[str]:
    pattern, depth, cuts = re.compile(before), 0, [0]
    previous = ""
    for token in _TOKEN.finditer(latex):
        if previous not in (r"\left", r"\right"):
            depth += (token[0] in _OPENS) - (token[0] in _CLOSES)
        if not depth and pattern.match(latex, token.start()) and breadth(latex[cuts[-1] : token.start()]) > 2:
            cuts.append(token.start())
        previous = token[0]
    return [latex[start:end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _opened(piece: str) -> list[str]:
    """A bracket that grows cannot span lines, so a very long one is given a fixed size, and cut inside."""
    match = re.fullmatch(r"(.*?)\\left([(\[]) (.*) \\right([)\]])([^\\]*)", piece)
    if (
        match is None
        or breadth(piece) < 1.5 * _LONG_PIECE
        or r"\begin" in piece
        or not _is_balanced(match[1], match[3])
    ):
        return [piece]
    inner = pieces(match[3])
    inner[0] = rf"{match[1]}\biggl{match[2]} {inner[0]}"
    inner[-1] += rf" \biggr{match[4]}{match[5]}"
    return inner if len(inner) > 1 else [piece]


def _is_balanced(*parts: str) -> bool:
    for part in parts:
        depth = 0
        for token in _TOKEN.findall(part):
            depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
            if depth < 0:
                return False
        if depth:
            return False
    return True


def users_of(page: Page, result: str, pages: Sequence[Page]) -> list[Page]:
    return [each for each in pages if any((use.page, use.name) == (page.name, result) for use in each.uses)]
