"""Markdown's blocks, from markdown-it, with the rules that mathematics and the tools for books add to it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin

from . import limits
from .builder import environment_kind
from .marks import Mark, Marks

_FENCE = re.compile(r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,})[ \t]*(?P<info>[^\n]*?)[ \t]*$", re.MULTILINE)
_DIRECTIVE = re.compile(r"\{(?P<name>=?[a-z][\w:-]*)(?:[ ,][^\n]*)?\}")
OPTIONS = re.compile(r"\n[ \t]*---(?:\n[ \t]*[\w-]+:[^\n]*)+\n[ \t]*---|(?:\n[ \t>]*:[\w-]+:[^\n]*)*")
_HOLDS_PROSE = re.compile(
    r"(?:prf|proof):\w+|\w+-(?:start|end)|note|admonition|tip|hint|warning|important|caution|attention|danger"
    r"|seealso|margin|sidebar|dropdown|toggle|topic|epigraph|card|tab-set|tab-item|tabbed|tabs?|panels|div|only|rubric"
    r"|remark|conjecture|hypothesis|error|figure|(?:list-)?table|aside|glossary|todo|algorithm|highlights|compound"
    r"|grid[\w-]*|container|blockquote|pull-quote|block2?|asis|=(?:la)?tex"
)
_HOLDS_NO_PROSE = ("math", "code", "literal", "raw", "include", "mermaid", "eval-rst")
# An admonition, a tab, a definition, an element, a footnote or a lettered item: what is indented below it is its body.
_HAS_BODY = re.compile(r"!!!|\?\?\?|===|[:~<•]|\[\^|\(?(?:[a-zA-Z#]|[ivx]{1,4}|@\w*)[.)][ \t]|\(\d+\)")
_CALLOUT = re.compile(r">[ \t>]*\[!(?P<name>[\w-]+)[^\]\n]*\][+-]?(?P<title>[^\n]*)")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +(?P<name>[\w-]+)(?P<title>[^\n]*)")
_UNDERLINED = re.compile(r"[^\n$\\]{1,200}\n[ \t>]*(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_NUMBERED_TITLE = re.compile(
    r"(?P<title>(?P<number>\d{1,2}(?:\.\d{1,2})*)(?:\.[ \t]*|[ \t]+)[A-Z][^\n$\\=]{0,80}(?<![.:,;? \t]))"
    r"[ \t]*(?:\n[ \t]*\n|\n?\Z)"
)


class Line(NamedTuple):
    """A line of a paragraph without its margin. One on which a formula or a comment opens lasts until that closes."""

    start: int
    end: int
    marks: list[Mark]


class Paragraph(NamedTuple):
    lines: list[Line]


class Title(NamedTuple):
    text: str
    level: int


class Item(NamedTuple):
    """An item of a list starts."""


class Opening(NamedTuple):
    """A directive that holds prose starts."""

    name: str
    title: str


class Closing(NamedTuple):
    name: str


class Fenced(NamedTuple):
    """Code, or a directive that holds no prose. Its text lies between the end of its first line and `end`."""

    name: str
    is_directive: bool
    fence: re.Match[str]
    end: int
    after: int
    is_closed: bool


class Skipped(NamedTuple):
    start: int
    cause: str


Leaf = Paragraph | Title | Item | Opening | Closing | Fenced | Skipped


@dataclass
class _Page:
    marks: Marks
    has_indented_code: bool
    open: list[tuple[str, str]] = field(default_factory=list)  # the fence and name of each directive around this line
    has_body: bool = False  # what is indented here belongs to the block above


def leaves(text: str, start: int, marks: Marks, has_indented_code: bool) -> Iterator[Leaf]:
    """The blocks from the line at `start` on, in reading order and without their nesting."""
    parser = _parser()
    state = StateBlock(text, parser, {"page": _Page(marks, has_indented_code)}, [])
    parser.block.tokenize(state, _line_at(state, start), state.lineMax)
    boxes: list[tuple[int, str]] = []  # the level and name of each that is open
    for at, token in enumerate(state.tokens):
        while boxes and token.level <= boxes[-1][0] and token.type not in ("body_open", "body_close"):
            yield Closing(boxes.pop()[1])
        if box := _box(state, token):
            boxes.append((token.level, box.name))
            yield box
        if token.type == "leaf":
            yield token.meta["leaf"]
        elif token.type == "heading_open":
            yield Title(state.tokens[at + 1].content, int(token.tag[1]))
        elif token.type == "list_item_open":
            yield Item()
        elif token.type in ("fence", "colon_fence"):
            yield _fenced(state, token)
        elif token.type == "code_block" and token.content.lstrip().startswith(("$$", r"\[")) and token.map:
            yield Skipped(_line_start(state, token.map[0]), "is indented as code")
        if token.nesting > 0 and token.level == limits.BLOCK_DEPTH - 1 and token.map:
            yield Skipped(_line_start(state, token.map[0]), f"is past the limit on nesting ({limits.BLOCK_DEPTH})")
    yield from (Closing(name) for _, name in reversed(boxes))


def _box(state: StateBlock, token: Token) -> Opening | None:
    """A callout or an admonition, which has no fence to close it."""
    if token.type == "blockquote_open" and token.map:
        found = _CALLOUT.match(state.src, state.src.index(">", _line_start(state, token.map[0])))
    elif isinstance(leaf := token.meta.get("leaf"), Paragraph):
        found = _ADMONITION.match(state.src, leaf.lines[0].start)
    else:
        return None
    return found and Opening(found["name"].lower(), found["title"].strip(' "'))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"maxNesting": limits.BLOCK_DEPTH})
    parser.enable(["code", "fence", "blockquote", "hr", "list", "heading"]).use(colon_fence_plugin)
    rules = parser.block.ruler
    rules.before("code", "plain", _plain_paragraph)
    rules.before("code", "body", _body)
    rules.before("colon_fence", "directive", _directive, {"alt": ["paragraph", "blockquote", "list"]})
    rules.before("list", "numbered_title", _numbered_title)
    rules.at("paragraph", _paragraph)
    return parser


def _line_at(state: StateBlock, offset: int) -> int:
    return bisect_left(state.eMarks, offset)


def _line_start(state: StateBlock, line: int) -> int:
    return state.eMarks[line - 1] + 1 if line else 0


def _text_start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _push(state: StateBlock, leaf: Leaf, end: int) -> bool:
    state.push("leaf", "", 0).meta["leaf"] = leaf
    state.line = _line_at(state, end) + 1
    return True


def _plain_paragraph(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Most blocks start with a letter or a formula, and need not be shown to every other rule."""
    opening = state.src[_text_start(state, first)]
    is_plain = (opening.isalpha() or opening in "$\\") and not state.is_code_block(first)
    return is_plain and _paragraph(state, first, last, silent)


def _paragraph(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Markdown's own, but that no line within a formula starts a list, a heading or a quotation."""
    page: _Page = state.env["page"]
    start = _text_start(state, first)
    if _UNDERLINED.match(state.src, start) and lheading(state, first, last, silent):
        return True
    lines: list[Line] = []
    line = first
    while not lines or _continues(state, line, last):
        start = _text_start(state, line)
        marks, end = page.marks.to_line_end(start, len(state.src))
        lines.append(Line(start, end, marks))
        line = _line_at(state, end) + 1
    page.has_body = any(_HAS_BODY.match(state.src, each.start) for each in lines)
    return _push(state, Paragraph(lines), lines[-1].end)


def _continues(state: StateBlock, line: int, last: int) -> bool:
    if line >= state.lineMax or state.isEmpty(line):
        return False
    if state.src[_text_start(state, line)].isalpha() or not 0 <= state.sCount[line] < state.blkIndent + 4:
        return True
    outer, state.parentType = state.parentType, "paragraph"
    ends = any(rule(state, line, last, True) for rule in state.md.block.ruler.getRules("paragraph"))
    state.parentType = outer
    return not ends


def _body(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    page: _Page = state.env["page"]
    if not state.is_code_block(first) or (page.has_indented_code and not page.has_body and not page.open):
        return False
    outer, state.blkIndent = state.blkIndent, state.sCount[first]
    state.push("body_open", "", 1).map = [first, first]
    state.md.block.tokenize(state, first, last)
    state.push("body_close", "", -1)
    state.blkIndent, page.has_body = outer, True
    return True


def _numbered_title(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Plain notes have headings that are only a short numbered line."""
    found = _NUMBERED_TITLE.match(state.src, _text_start(state, first))
    if found is None or (first and not state.isEmpty(first - 1)):
        return False
    state.env["page"].has_body = True  # to Markdown it is an item of a list
    return _push(state, Title(found["title"], found["number"].count(".") + 2), found.end("title"))


def _directive(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Either fence of a directive that holds prose. Quarto nests fences of one length, so each is a leaf of its own."""
    page: _Page = state.env["page"]
    if (line := _FENCE.match(state.src, _text_start(state, first))) is None:
        return False
    fence, (name, is_directive) = line["fence"], _named(line["info"])
    if not name and page.open and fence.startswith(page.open[-1][0]):
        return silent or _push(state, Closing(page.open.pop()[1]), line.end())
    if fence[0] == ":" and not name:  # it closes what a shorter fence opened, or nothing
        return silent or _push(state, Closing(page.open.pop()[1] if page.open else ""), line.end())
    if not _holds_prose(fence, name, is_directive):
        return False
    if not silent:
        title = line["info"].partition("}")[2].strip()
        if name == "admonition":  # its title says what it is
            name = title.partition(" ")[0].strip("*:.").lower()
        page.open.append((fence, name))
        options = OPTIONS.match(state.src, line.end())
        _push(state, Opening(name, title), (options or line).end())
    return True


def _named(info: str) -> tuple[str, bool]:
    directive = _DIRECTIVE.match(info)
    return (directive["name"], True) if directive else (info, False)


def _holds_prose(fence: str, name: str, is_directive: bool) -> bool:
    if fence[0] == ":":
        return name != "math" and not (is_directive and name.startswith(_HOLDS_NO_PROSE))
    return is_directive and bool(_HOLDS_PROSE.fullmatch(name) or environment_kind(name))


def _fenced(state: StateBlock, token: Token) -> Fenced:
    first, last = token.map or (0, 0)
    line = _FENCE.match(state.src, state.src.index(token.markup, _line_start(state, first)))
    assert line is not None
    after = state.eMarks[last - 1]
    closing = state.src[_line_start(state, last - 1) : after].strip(" \t>")
    has_closing = last > first + 1 and closing.startswith(token.markup) and not closing.strip(token.markup)
    end = _line_start(state, last - 1) if has_closing else after
    return Fenced(*_named(line["info"]), line, end, after, has_closing or last < state.lineMax)
