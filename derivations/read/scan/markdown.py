"""Markdown to blocks: GitHub's, Jekyll's, MyST, Quarto, R Markdown and MDX, all by one set of rules."""

import html
import re
from pathlib import Path

from derivations.terms.errors import LimitReached

from .blocks import OPTIONS, Closing, Fenced, Item, Leaf, Line, Opening, Paragraph, Skipped, Title, leaves
from .builder import Builder, environment_kind, traced_source, without_comments
from .definitions import define
from .delimiters import R_CODE, Delimited, is_display
from .document import Begin, End, Heading, Reference, Source
from .expansion import expand
from .includes import IMPORT, Included
from .macros import Macros
from .marks import Mark, Marks
from .project import Project
from .silencing import Comment
from .sites import Headers
from .skipping import children
from .traced import Traced

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(?P<body>.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_MYST = re.compile(r"(?:```|:::)\{(?:math|code-cell|note|prf:\w+)\}|format_name: myst|\{(?:math|eq)\}`")
_MARGIN = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*")
_LABEL_OPTION = re.compile(r"\b(?:label|name):[ \t]*(\S+)")
_ESCAPE = re.compile(rf"{R_CODE}|\\\\|\\[_*]|&(?:lt|gt|amp|nbsp);|<br ?/?>|<!--[^<>]*-->|\(\\#(?P<label>eq:[\w-]+)\)")
_IGNORE = re.compile(r"(?:%|<!--)[ \t]*derivations:[ \t]*ignore\b([^\n]*)")
_MAY_HOLD_MARKUP = re.compile(r"[%`<>;]|\\[_*#]")
_DOUBLED = re.compile(r"\\\\")
_EQUATION = re.compile(r"(?:[^\n]|\n(?![ \t>]*+\n))++")
_HAS_ROWS = re.compile(r"\\begin\{|\\\\")
_HAS_DISPLAY = re.compile(r"^[ \t>]*(?:\$\$|\\\[|\\begin\{(?:align|equation)|\.\. math::)", re.MULTILINE)
_SHOWS_CODE = re.compile(r"code.*|literal.*|r|python|julia|ojs|bash|sh|tikz|mermaid|dot|verbatim|embed|=.*")
_CHUNK_OPTION = re.compile(r"\n#\|.*")
_CLASSES = re.compile(r"""\bclass(?:Name)?=["']([^"']*)""")
_MODULE_LINE = re.compile(r"(?:import|export) ")


class MarkdownScanner:
    def __init__(
        self, builder: Builder, macros: Macros, source: Source, project: Project, is_myst: bool = False
    ) -> None:
        self._builder, self._macros, self._source, self._project = builder, macros, source, project
        self._traced = traced_source(source)
        self._text = self._traced.text
        self._is_myst = is_myst or _MYST.search(self._text) is not None
        self._is_mdx = source.file.lower().endswith(".mdx")
        self._components = dict(IMPORT.findall(self._text)) if self._is_mdx else {}
        self._divisions: list[str] = []  # the classes of each that is open
        self._home = project.open[-1].parent if project.open else Path()
        self._headers = Headers(project, macros, self._home)

    def scan(self, start: int = 0, end: int | None = None, has_indented_code: bool = True) -> None:
        self._builder.sources.append(self._source)
        if front := _FRONT_MATTER.match(self._text):
            self._headers.front_matter(front["body"])
            start = max(start, front.end())
        text = self._text[:end]
        for leaf in leaves(text, start, Marks(text, self._is_myst), has_indented_code and not self._is_mdx):
            self._take_leaf(leaf)
        self._builder.paragraph()

    def _take_leaf(self, leaf: Leaf) -> None:
        builder = self._builder
        match leaf:
            case Paragraph(lines) if not (self._is_mdx and _MODULE_LINE.match(self._text, lines[0].start)):
                for line in lines:
                    self._take_line(builder, line)
                builder.paragraph()
            case Title(text, level):
                builder.block(Heading(text.rstrip("# "), level))
            case Item():
                builder.paragraph(item=True)
            case Opening(name, title) if word := _environment(name):
                kind = environment_kind(word) or word
                builder.block(End(kind) if name.endswith("-end") else Begin(kind, word.capitalize(), title))
            case Closing(name) if (word := _environment(name)) and not name.endswith(("-start", "-end")):
                builder.block(End(environment_kind(word) or word))
            case Fenced():
                self._take_fenced(leaf)
            case Skipped(start, cause):
                builder.warn(self._source, start, "text", cause)

    def _take_line(self, builder: Builder, line: Line) -> None:
        at = line.start
        for mark in line.marks:
            builder.words(self._text[at : mark.match.start()])
            self._take_mark(builder, mark)
            at = mark.end
        builder.words(self._text[at : line.end] + "\n")

    def _take_mark(self, builder: Builder, mark: Mark) -> None:
        match = mark.match
        if mark.end == len(match.string) and (opener := _left_open(mark)):
            builder.unclosed(opener, self._source, match.start(), "what follows it")
        match mark.kind:
            case "opener":
                self._formula(builder, mark)
            case "comment" | "percent" if match["order"]:
                self._obey(builder, mark)
            case "tagged":
                display = "display" in match["tag"] or self._text[match.start() - 1 : match.start()] in ("", "\n")
                self._add(builder, match.start(), Delimited(*match.span("math"), mark.end), display)
            case "role":
                self._add(builder, match.start(), Delimited(*match.span("content"), mark.end), display=False)
            case "reference":
                pandoc = match["pandoc"] and "e" + match["pandoc"][1:]  # a capital only asks for one in print
                builder.add(Reference(match["label"] or match["tex"] or match["bookdown"] or match["link"] or pandoc))
            case "include":
                tool = next(each for each in ("quarto", "jekyll", "relative", "mdbook") if match[each])
                self._include(Included(match[tool], tool))
            case "space" if match["name"] in self._components and match[0][1] != "/":
                self._include(Included(self._components[match["name"]]))
            case "space" if match["name"] == "div":
                self._division(match[0])
            case "embed":
                builder.warn(self._source, match.start(), "embed", "is not followed", "what it shows")
            case "element" | "input" if match["code"] in ("script", None):
                self._headers.markup(match[0], self._home)
            case "definition":
                self._define(match)
            case "bullet":
                builder.paragraph(item=True)
            case "space" | "entity" | "escape":
                builder.words({"space": " ", "escape": match[0][1:]}.get(mark.kind) or html.unescape(match[0]))

    def _division(self, tag: str) -> None:
        """HTML's own way to mark a theorem."""
        if tag[1] != "/":
            classes = _CLASSES.search(tag)
            self._divisions.append(classes[1] if classes else "")
            self._take_leaf(Opening(self._divisions[-1], ""))
        elif self._divisions:
            self._take_leaf(Closing(self._divisions.pop()))

    def _define(self, definer: re.Match[str]) -> None:
        try:
            define(definer, self._macros)
        except LimitReached as error:
            self._builder.warnings.append((self._source, str(error)))

    def _obey(self, builder: Builder, comment: Mark) -> None:
        order, (at, end) = comment.match["order"], comment.match.span("said")
        if order == "nocheck":
            builder.nocheck = True
        elif order != "given:":
            builder.ignores.append(Comment(self._source, comment.match.start(), comment.end, comment.match["said"]))
        elif builder is self._builder:
            hidden, reader = builder.aside(), Marks(self._text, self._is_myst)
            while at < end:
                marks, line_end = reader.to_line_end(at, end)
                self._take_line(hidden, Line(at, line_end, marks))
                at = line_end + 1
            builder.hide(hidden)

    def _take_fenced(self, block: Fenced) -> None:
        line = block.fence
        options = OPTIONS.match(self._text, line.end(), block.end)
        assert options is not None
        if not block.is_closed:
            self._builder.unclosed(line["fence"], self._source, line.start(), "what follows it")
        elif block.name == "math":
            self._math_directive(block, options)
        elif not block.is_directive:
            return
        elif block.name in ("=html", "raw"):
            self._headers.markup(self._text[line.end() : block.end], self._home)
        elif block.name == "include":
            self._include(Included(line["info"].partition("}")[2].strip(), options=options[0]))
        elif names := children(line["info"] + "".join(_CHUNK_OPTION.findall(self._text, line.end(), block.end))):
            for name in names:
                self._include(Included(name))
        elif not _SHOWS_CODE.fullmatch(block.name) and (math := _HAS_DISPLAY.search(self._text, line.end(), block.end)):
            fault = "is reStructuredText" if block.name == "eval-rst" else f"is in the unknown directive {block.name}"
            self._builder.warn(self._source, math.start(), "display", fault)

    def _math_directive(self, block: Fenced, options: re.Match[str]) -> None:
        line, label = block.fence, _LABEL_OPTION.search(options[0])
        on_first_line = block.is_directive and line["info"] != "{math}"
        start = line.start("info") + len("{math}") if on_first_line else options.end()
        spans = [(start, block.end)]
        if block.is_directive and not _HAS_ROWS.search(self._text, *spans[0]):
            # Sphinx sets each paragraph as an equation of its own.
            spans = [each.span() for each in _EQUATION.finditer(self._text, *spans[0])]
        for span in spans:
            self._add(self._builder, line.start(), Delimited(*span, block.after), True, label and label[1])

    def _include(self, included: Included) -> None:
        if included.is_code:
            return
        for path, text in self._project.read(included.places(self._project), f"the included file {included.name}"):
            source = Source.of(self._project.name(path), text)
            scanner = MarkdownScanner(self._builder, self._macros, source, self._project, self._is_myst)
            scanner.scan(*included.span(source.text))

    def _formula(self, builder: Builder, mark: Mark) -> None:
        opener, start = mark.match[0], mark.match.start()
        if mark.formula:
            self._add(builder, start, mark.formula, is_display(opener), mark.label)
        elif is_display(opener) and not (opener.endswith("[") and self._text[mark.end : mark.end + 1].isalnum()):
            builder.unclosed(opener, self._source, start)

    def _add(self, builder: Builder, opening: int, found: Delimited, display: bool, label: str | None = None) -> None:
        traced = self._traced[found.start : found.end]
        if self._text.startswith("\\\\", opening):
            traced = traced.sub(_DOUBLED, "\\")
        if _MAY_HOLD_MARKUP.search(traced.text):
            traced = self._without_markup(traced, opening, found)
        expanded = expand(traced, self._macros)
        problem = expanded.problems[0][1] if expanded.problems else None
        builder.formula(expanded.traced, self._source, (opening, found.after), display, problem, label)

    def _without_markup(self, traced: Traced, opening: int, found: Delimited) -> Traced:
        for comment in _IGNORE.finditer(self._text, found.start, found.end):
            self._builder.ignores.append(Comment(self._source, *comment.span(), comment[1]))
        if "\n" in traced.text and (depth := self._quotations_around(opening)):
            traced = traced.sub(re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}"), "")
        return without_comments(traced.sub(_ESCAPE, _unescaped))

    def _quotations_around(self, offset: int) -> int:
        margin = _MARGIN.match(self._text, self._text.rfind("\n", 0, offset) + 1)
        return margin[0].count(">") if margin else 0


def _environment(name: str) -> str | None:
    """The word for a theorem or the like in a directive's name, or among a division's classes."""
    words = re.findall(r"(?<![\w=\"-])[a-z]+", name.removeprefix("proof:"))
    return next(filter(environment_kind, words), None)


def _left_open(mark: Mark) -> str | None:
    """The opening of a comment or of code that has swallowed the rest of the text."""
    match = mark.match
    if mark.kind == "comment" and not match["shut"]:
        return "<!--" if match["html"] else "{/*"
    if mark.kind == "element" and match["ended"] is None:
        return f"<{match['code']}>"
    return f"{{% {match['block']} %}}" if mark.kind == "liquid" and not match["finished"] else None


def _unescaped(match: re.Match[str]) -> str:
    """Authors escape `_` and `*` to keep Markdown's hands off them."""
    if match["label"]:
        return rf"\label{{{match['label']}}}"
    if match[0][0] == "`":
        return "`"
    if match[0][0] == "\\":
        return match[0] if match[0] == "\\\\" else match[0][1]
    return " " if match[0][0] == "<" or match[0] == "&nbsp;" else html.unescape(match[0])
