"""An author's formula cut into a row for each step, and a row into parts that a narrow screen can wrap."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from derivations.read.formula import Chain, split

from ..mathml import converted, mathml
from ..pages.layout import spaced_pieces

Span = tuple[int, int]

TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[[^\[\]]*\])?|\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
_OPENS = re.compile(r"\{|\\left$|\\begin\b")
_CLOSES = re.compile(r"\}|\\right$|\\end\b")
_ARRANGEMENT = re.compile(r"\\(?:begin|end)\s*\{(?:split|(?:fl)?align|eqnarray|gather|multline|equation)[a-z]*\*?\}")
_COLUMNS = re.compile(r"(\\begin\s*\{align(?:ed)?at\*?\})\s*\{\d+\}")
_UNSEEN = ("", r"\nonumber", r"\notag")
_GAPS = (r"\quad", r"\qquad", r"\,", r"\;", "\\ ")
_STARTS_A_FACTOR = re.compile(r"\(|\\(?:left|sum|prod|exp|frac|mathcal)$|\\begin\b")
_TAKES_THE_NEXT = re.compile(r"[_^]|\\(?:left|right|middle|[bB]igg?[lrm]?)$")
_STOP = re.compile(r"\s*[,.;]?")
_COLOUR = "B00020"  # the style sheet finds marked parts by it


@dataclass(frozen=True)
class Link:
    """Where a step stands in the text of its formula."""

    chain: Chain
    position: int

    @property
    def left(self) -> Span:
        side = self.chain.sides[self.position]
        return side.start, side.end

    @property
    def right(self) -> Span:
        """With the sign."""
        sign = self.chain.signs[self.position]
        return sign.start, max(sign.end, self.chain.sides[self.position + 1].end)


@dataclass(frozen=True)
class Marked:
    """The text of a formula, in which some stretches are to catch the eye."""

    text: str
    marks: tuple[Span, ...] = ()

    def links(self) -> list[Link]:
        return [Link(chain, position) for chain in split(self.text) for position in range(len(chain.signs))]

    def typeset(self, span: Span) -> str:
        """Each line of this stretch, as parts that may wrap."""
        start, end = span
        plain = latex = self.text[start:end]
        for first, last in sorted(self.marks, reverse=True):
            if start <= first and last <= end:
                before, inner, after = (
                    latex[: first - start],
                    latex[first - start : last - start],
                    latex[last - start :],
                )
                coloured = rf"{{\color[HTML]{{{_COLOUR}}}{inner}}}"
                latex = before + (rf"\mathbin{coloured}" if inner in ("+", "-") else coloured) + after
        lines = _lines(latex)
        if not all(converted(line, lenient=True) for line in lines):
            lines = _lines(plain)
        return '<span class="break"></span>'.join(map(_wrapping, lines))

    def step(self, link: Link) -> str:
        return "".join(f'<span class="side">{self.typeset(side)}</span>' for side in (link.left, link.right))

    def stands_alone(self, span: Span) -> bool:
        """Whether no group, bracket or matrix reaches into this stretch or out of it."""
        depths = [depth for _, depth in _with_depth(self.text[span[0] : span[1]])]
        return not depths or (min(depths) >= 0 and depths[-1] == 0)


def cut(text: str, links: Sequence[Link]) -> list[tuple[Span, Span]]:
    """For each link, what stands before its sign and what from there on. Together they are the whole text."""
    starts = [0]
    for above, link in pairwise(links):
        low, high = above.right[1], link.left[0]
        if high < low:  # the two share a side
            starts.append(link.right[0])
        elif (row := text.rfind(r"\\", low, high)) >= 0:
            starts.append(row)
        else:
            starts.append(stop.end() if (stop := _STOP.match(text, low, high)) else low)
    ends = [*starts[1:], len(text)]
    return [((a, link.right[0]), (link.right[0], b)) for a, link, b in zip(starts, links, ends, strict=True)]


def _with_depth(latex: str) -> Iterator[tuple[str, int]]:
    """Each token with the depth after it. Environments that only arrange rows are left out."""
    depth = 0
    for token in TOKEN.findall(_COLUMNS.sub(r"\1", latex)):
        if not depth and _ARRANGEMENT.fullmatch(token):
            continue
        depth += bool(_OPENS.match(token)) - bool(_CLOSES.match(token))
        yield token, depth


def _lines(latex: str) -> list[str]:
    """The author's own lines, without their alignment, and spaced as `spaced_pieces` expects."""
    lines, braces, previous = [""], 0, ""
    for token, depth in _with_depth(latex):
        braces += (token == "{") - (token == "}")
        if not depth and token.startswith(r"\\"):
            lines.append("")
        elif (
            (not depth and token == "&")
            or token.strip() in _UNSEEN
            or (token in _GAPS and not any(map(str.strip, lines)))
        ):
            lines[-1] += " " * (not lines[-1].endswith(" "))
        else:
            lines[-1] = _appended(lines[-1], token, previous) if not braces else lines[-1] + token
            previous = token
    return [line.strip() + " " * line.strip().endswith("\\") for line in lines if line.strip()]


def _appended(line: str, token: str, previous: str) -> str:
    if previous == r"\left":
        return f"{line.rstrip()}{token} "
    if _TAKES_THE_NEXT.match(previous):
        return line + token if token.isalpha() else line.rstrip() + token
    gap = " " * (not line.endswith(" "))
    if token in ("+", "-"):
        return f"{line}{gap}{token} "
    return line + gap + token if _STARTS_A_FACTOR.match(token) or token == r"\right" else line + token


def _wrapping(latex: str) -> str:
    parts = [converted(rf"\displaystyle {piece.latex}", lenient=True) for piece in spaced_pieces(latex)]
    if None in parts:
        return converted(rf"\displaystyle {{}}{latex}", lenient=True) or mathml(latex)
    return "".join(filter(None, parts))
