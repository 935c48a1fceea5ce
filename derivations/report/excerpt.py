"""Lines of the author's source with a place underlined, cut to the width of the terminal."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

Line = list[tuple[str, str]]  # runs of text, each with its style in the words of `rich`

MARGIN = "bold blue"
_MOST_LINES = 6
_CUT = "..."


class Mark(NamedTuple):
    start: int
    end: int
    sign: str
    style: str


def printable(text: str) -> str:
    """The text at the same length, with nothing in it that would steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def excerpt(text: str, first_line: int, marks: Sequence[Mark], gutter: int, width: int) -> list[Line]:
    """The marked lines of `text`, whose first has this number. The first mark is the one that must be seen."""
    rows, start = [], 0
    for number, line in enumerate(text.split("\n"), first_line):
        end = start + len(line)
        here = [m._replace(start=m.start - start, end=m.end - start) for m in marks if m.start <= end and m.end > start]
        if here:
            rows.append((number, line, here))
        start = end + 1
    focus = first_line + text.count("\n", 0, marks[0].start)
    nearest = sorted(rows, key=lambda row: abs(row[0] - focus))[:_MOST_LINES]
    indent = min((len(line) - len(line.lstrip()) for _, line, _ in nearest if line.strip()), default=0)
    lines: list[Line] = []
    for number, line, here in sorted(nearest):
        shown, underline = _underlined(printable(line).rstrip(), indent, here, width - gutter - len(" | "))
        lines.append([(f"{number:>{gutter}} | ", MARGIN), (shown, "")])
        lines.append([(f"{'':>{gutter}} | ", MARGIN), *underline])
    return lines


def _underlined(line: str, indent: int, marks: list[Mark], width: int) -> tuple[str, Line]:
    margin = len(line) - len(line.lstrip())
    start, end = _window(indent, len(line), marks, width)
    underline: Line = [(" " * len(_CUT), "")] if start > indent else []
    for at in range(start, min(end, max(mark.end for mark in marks))):
        mark = next((mark for mark in marks if mark.start <= at < mark.end), Mark(0, 0, " ", ""))
        underline.append(((mark.sign if at >= margin else " ") * _cells(line[at]), mark.style))
    return _CUT * (start > indent) + line[start:end] + _CUT * (end < len(line)), underline


def _window(low: int, high: int, marks: list[Mark], width: int) -> tuple[int, int]:
    """All of the line, or else all that is marked, or else what lies around the first mark."""
    if high - low <= width:
        return low, high
    width -= 2 * len(_CUT)
    first, last = max(low, min(mark.start for mark in marks)), min(high, max(mark.end for mark in marks))
    if last - first <= width:
        start = (first + last - width) // 2
    else:
        start = min(max(first, marks[0].start - width // 3), last - width)
    start = max(low, min(start, high - width))
    return start, start + width


def _cells(character: str) -> int:
    return 0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1
