"""What the formats share: how the rows of a display stand, and where a long row may break."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..page import Chain, Fact, Givens, Heading, Page, Prose, Result, Row, Use

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENS, _CLOSES = ("{", "(", "[", r"\begin", r"\left"), ("}", ")", "]", r"\end", r"\right")
_UNSEEN = re.compile(r"\\(?:left|right|mathbf|mathcal|mathbb|operatorname|frac|top)|\\(?:begin|end)\{\w+\}|[{}^_ ]")
_RELATION = r"(?::?=|[<>]|\\(?:le|ge|ne|sim|propto|perp)\b)"
_BETWEEN_FACTORS = r" (?:\\(?:left|begin|sum|prod|exp|frac|mathcal)|\()|(?<=\)) (?=\w|\\[a-z]+\()"
_LAST_RESORTS = (r" [-+] ", r"(?<=[\w})]) (?=[a-zA-Z])")
_LONG_PIECE = 34
_OVERLONG_PIECE = 60
_SHORT_SIDE = 18


class Conclusion(NamedTuple):
    """A result, with the rows that show it if they are just its own statement."""

    result: Result
    rows: tuple[Row, ...] = ()


Shown = Heading | Prose | Givens | Chain | Fact | Conclusion | Use


def blocks(page: Page) -> list[Shown]:
    """Each result becomes a conclusion, which takes in a step of one row that it would only repeat."""
    found: list[Shown] = []
    for block in page.blocks:
        if not isinstance(block, Result):
            found.append(block)
        elif (
            found
            and isinstance(above := found[-1], Chain)
            and [each.right for each in arranged(above.rows)] == [block.latex]
        ):
            found[-1] = Conclusion(block, above.rows)
        else:
            found.append(Conclusion(block))
    return found


class Line(NamedTuple):
    """`left` ends at the display's column of signs, where `right` starts. `above` stands on a line of its own."""

    above: str
    left: str
    right: str
    row: Row


def arranged(rows: Sequence[Row]) -> list[Line]:
    """A long left side gives up the column: it stands above the rows that continue it, or else runs on."""
    lefts = [(r"\Rightarrow \; " * row.implied + row.lhs.latex) if row.lhs else "" for row in rows]
    has_column = all(map(is_short, lefts)) and len(rows) > 1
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


def is_short(side: str) -> bool:
    """Whether a left side leaves room for the right sides beside it."""
    return breadth(side) <= _SHORT_SIDE and r"\begin" not in side


class Piece(NamedTuple):
    latex: str  # with the space that it has within the whole formula
    rank: int  # the lower, the better a line breaks before it


def spaced_pieces(latex: str) -> Iterator[Piece]:
    for position, piece in enumerate(pieces(latex)):
        rank = 0 if re.match(_RELATION, piece) else 1 if piece.startswith(("+", "-")) else 2
        space = "{}" if rank == 0 or (rank == 1 and position) else r"\," if position else ""
        yield Piece(space + piece, rank)


def pieces(latex: str) -> list[str]:
    """The formula cut where a line may break: before a sign, and within a long term, between its factors."""
    found = []
    for term in _cut(latex, rf" (?:[-+]|{_RELATION}) "):
        found += _cut(term, _BETWEEN_FACTORS) if breadth(term) > _LONG_PIECE else [term]
    found = [part for piece in found for part in _opened(piece)]
    for before in _LAST_RESORTS:
        found = [
            part
            for piece in found
            for part in (_cut(piece, before, in_brackets=True) if breadth(piece) > _OVERLONG_PIECE else [piece])
        ]
    return found


def _cut(latex: str, before: str, in_brackets: bool = False) -> list[str]:
    """With `in_brackets`, also within brackets of a fixed size."""
    pattern, depth, cuts = re.compile(before), 0, [0]
    previous = ""
    for token in _TOKEN.finditer(latex):
        if previous not in (r"\left", r"\right") and not (in_brackets and token[0] in "()[]"):
            depth += (token[0] in _OPENS) - (token[0] in _CLOSES)
        may_be_argument = previous[1:].isalpha() and latex[token.end() :][:1].isalpha()  # as in `\hat x`
        is_free = not depth and not may_be_argument
        if is_free and pattern.match(latex, token.start()) and breadth(latex[cuts[-1] : token.start()]) > 2:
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


class Citation(NamedTuple):
    """A place where a page takes up a result of another."""

    page: Page
    use: Use
    place: int  # among the page's `blocks`
    equation: int | None  # the number of the display that follows it


def is_numbered(block: Shown) -> bool:
    return isinstance(block, Chain) or (isinstance(block, Conclusion) and bool(block.rows))


def citations(pages: Sequence[Page]) -> list[Citation]:
    found = []
    for page in pages:
        numbered = list(map(is_numbered, shown := blocks(page)))
        for place, block in enumerate(shown):
            if isinstance(block, Use):
                found.append(Citation(page, block, place, sum(numbered[:place]) + 1 if any(numbered[place:]) else None))
    return found


def citing(page: Page, result: str, among: Sequence[Citation]) -> list[Citation]:
    return [each for each in among if (each.use.page, each.use.name) == (page.name, result)]


def further(direct: Sequence[Citation], among: Sequence[Citation]) -> list[Citation]:
    """For each other page that builds on what these citations lead to, the first place where it does."""
    reached = list(direct)
    for citation in reached:  # which grows meanwhile
        later = [each.result.name for each in blocks(citation.page)[citation.place :] if isinstance(each, Conclusion)]
        for onward in (each for name in later for each in citing(citation.page, name, among)):
            if all(each.page is not onward.page for each in reached):
                reached.append(onward)
    return reached[len(direct) :]
