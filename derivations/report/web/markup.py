"""Markdown as HTML, in which the author's own HTML stays text."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from ..page import split_text
from .shell import text

# Noncharacters, which Unicode keeps for a program's own use, stand in for the formulas while the rest is parsed.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def from_markdown(
    source: str, formulas: Mapping[tuple[int, int], str], address: Callable[[str], str | None] | None = None
) -> str:
    """`formulas` has the markup for stretches of the source. Links, anchors and images need an `address`."""
    source = source.replace(_OPEN, "\ufffd")
    markups: list[str] = []
    parts, done = [], 0
    for (start, end), markup in sorted(formulas.items()):
        if start >= done:
            parts += [source[done:start], f"{_OPEN}{len(markups)}{_CLOSE}"]
            markups.append(markup)
            done = end
        else:
            markups[-1] += markup
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(_FRONT_MATTER.sub("", "".join([*parts, source[done:]])))
    _link(tokens, address)
    for opening, inline in pairwise(tokens):
        # The scanner leaves the formulas of a heading in its text.
        if opening.type == "heading_open" and any(is_formula for _, is_formula in split_text(inline.content)):
            inline.children = [Token("text", "", 0, content=f"{_OPEN}{len(markups)}{_CLOSE}")]
            markups.append(text(inline.content))
    _make_room(tokens, markups)
    renderer = parser.renderer
    assert isinstance(renderer, RendererHTML)
    for kind, write in _AS_TEXT.items():
        renderer.rules[kind] = lambda tokens, at, *_, write=write: write(tokens[at].content)  # type: ignore[assignment]
    return _PLACE.sub(lambda place: markups[int(place[1])], renderer.render(tokens, parser.options, {}))


def _make_room(tokens: Sequence[Token], markups: Sequence[str]) -> None:
    """HTML ends a paragraph at the first block within it, so one that holds a display becomes a block itself."""
    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if opening.type == "paragraph_open":
            if any(markups[int(number)].startswith("<div") for number in _PLACE.findall(inline.content)):
                opening.tag = closing.tag = "div"
                opening.attrs["class"] = "paragraph"


def _link(tokens: Sequence[Token], address: Callable[[str], str | None] | None) -> None:
    seen: Counter[str] = Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and address:
            slug = re.sub(r"[^\w -]", "", tokens[at + 1].content.lower()).replace(" ", "-")  # as on GitHub
            token.attrs["id"] = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
        for child in token.children or ():
            if child.type == "link_open":
                target = address and address(str(child.attrs["href"]))
                child.attrs = {"href": target} if target else {}
            elif child.type == "image" and address and (target := address(str(child.attrs["src"]))):
                child.type, child.content = "markup", f'<img src="{escape(target)}" alt="{escape(child.content)}">'


def _paragraph(markup: str) -> str:
    return f'<div class="paragraph">{markup}</div>\n'


def _code(content: str) -> str:
    # An indented formula is no code.
    return _paragraph(escape(content)) if _OPEN in content else f"<pre><code>{escape(content)}</code></pre>\n"


def _inline_html(content: str) -> str:
    return escape(_COMMENT.sub("", content))


def _block_html(content: str) -> str:
    return _paragraph(shown) if (shown := _inline_html(content).strip()) else ""


_AS_TEXT: dict[str, Callable[[str], str]] = {
    "markup": str,
    "text": lambda words: escape(_REFERENCE.sub(r"(\1)", words)),
    "html_inline": _inline_html,
    "html_block": _block_html,
    "image": lambda words: f'<span class="place">[image{": " * bool(words)}{escape(words)}]</span>',
    "fence": _code,
    "code_block": _code,
}
