"""LaTeX to blocks. The whole file is expanded first, as a macro may stand for a delimiter or a heading."""

import re
from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

from .builder import ENSURED, INTERTEXT, Builder, environment_kind, traced_source, without_outer_breaks
from .delimiters import OPENER, close, is_display
from .document import Aside, Begin, End, Heading, Reference, Source
from .expansion import Expanded, expand
from .inputs import Include, Inputs
from .macros import Macros
from .silencing import Comment
from .skipping import DIRECTIVE, typeset_part

_LEVELS = {"part": 1, "chapter": 1, "section": 2, "exercise": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_SLIDE = 4
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_OPTION = r"\[[^\[\]\n]*+\]"
_NOTE = r"\[[^\[\]$]{0,500}+\]"  # of a citation, which may run over lines
_SETTING = r"\{(?:[^{}$\\]|\\(?![\[(]|begin))*+\}"  # an environment's argument, if it holds no formula
_SILENT = (
    r"label|index|includegraphics|[vh]space|color|textcolor|bibliography[a-z]*|pagestyle|thispagestyle"
    r"|usepackage|documentclass|scalebox|author|date|SweaveOpts"
)
_MARK = re.compile(
    rf"(?=[%\n\\$&~{{}}])(?:(?P<directive>{DIRECTIVE})(?P<said>[^\n]*)"
    r"|(?P<paragraph>\n[ \t]*+(?=\n)|\\par\b)"
    rf"|(?P<opener>{OPENER})"
    rf"|(?P<ensured>{ENSURED.pattern})"
    r"|\\input\{\x00(?P<input>\d+)\}"
    rf"|\\(?P<heading>{'|'.join(_LEVELS)}|frametitle)\*?\s*(?:{_OPTION})?(?P<title>{_GROUP})"
    rf"|\\(?P<side>begin|end)\{{(?P<environment>[^{{}}]*+)\}}"
    rf"(?P<option>{_OPTION})?(?:{_OPTION}|(?<!document\}}){_SETTING})*"
    rf"|(?P<item>\\(?:item|question)\b)\s*(?:\[[^\[\]$\n]*+\])?"
    r"|\\(?:eq|c|C|auto|v|labelc)?ref\*?\{(?P<reference>[^{}]*+)\}"
    rf"|\\(?:(?P<cite>[a-z]{{0,5}}cite[a-z]*)|texttt)\*?(?:{_NOTE}|{_OPTION})*+(?P<aside>{_GROUP})"
    rf"|\\title\s*(?:{_OPTION})?{_GROUP}"
    rf"|\\(?:{_SILENT})\*?(?:{_OPTION})*{_GROUP}|\\(?:set|addto)(?:length|counter)(?:{_GROUP}){{2}}"
    r"|(?P<aligned>&[ \t]*=(?![ \t]*&))"
    rf"|(?P<space>~|&|\\\\(?:{_OPTION})?|\\[ ,;:\n]|\\(?:q?quad|newline|footnote|caption)\b)"
    r"|\\(?P<escaped>[%$&#_])|\\[a-zA-Z@]+\*?|\\.|[{}])"
)
_DIRECTIVE = re.compile(rf"(?<!\\)({DIRECTIVE})([^\n]*)")
_RESTATED = re.compile(r"\{(\w+\*?)\}\{\w+\}\Z")
_FRAME_TITLE = re.compile(rf"(?<=[\]}}])({_GROUP})\Z")
_OWN_LABEL = re.compile(r"\s*\\label\{([^{}]*)\}")
_TITLE = re.compile(rf"\\title\s*(?:{_OPTION})?({_GROUP})")
_MARKUP = re.compile(r"(\$[^$]+\$)|\\(?:label|thanks|footnote)\{[^{}]*\}|\\[a-zA-Z]+|[{}$\\]")


class _Part(NamedTuple):
    source: Source
    expanded: Expanded


class LatexScanner:
    def __init__(self, builder: Builder, macros: Macros, inputs: Inputs) -> None:
        self._builder, self._macros, self._inputs = builder, macros, inputs
        self._parts: list[_Part | Path] = []  # text that is read in place, and chapters
        self._restated = self._slide_title = ""

    def scan(self, source: Source) -> None:
        self._scan_part(self._expand(source))
        self._builder.paragraph()

    def _expand(self, source: Source) -> _Part:
        self._builder.sources.append(source)
        return _Part(source, expand(typeset_part(traced_source(source)), self._macros, self._include))

    def _include(self, text: str, offset: int) -> tuple[str, int] | None:
        """Expand an input now, as its macros hold from here on, and leave a mark where its text belongs."""
        include = Include.at(text, offset, self._macros)
        if include is None:
            return None
        marks = ""
        for path, inner in self._inputs.follow(include):
            if include.is_package:
                self._inputs.learn(inner, self._macros)
                continue
            if include.is_chapter:
                given = len(warnings := self._inputs.project.warnings)
                self._inputs.learn(inner, self._macros, quickly=True)
                del warnings[given:]  # the chapter's own check gives them
                self._parts.append(path)
            else:
                self._parts.append(self._expand(Source.of(self._inputs.project.name(path), inner, is_latex=True)))
            marks += f"\\input{{\0{len(self._parts) - 1}}}"
        return marks, include.end

    def _scan_part(self, part: _Part) -> None:
        text = part.expanded.traced.text
        start = max(text.find(r"\begin{document}"), 0)
        end = text.find(r"\end{document}", start)
        if not self._builder.title and (title := _TITLE.search(text)):
            self._builder.title = _words(title[1])
        for directive in _DIRECTIVE.finditer(text, 0, start):
            self._obey(part, self._builder, directive[1], *directive.span(2))
        self._scan(part, self._builder, start, len(text) if end < 0 else end)

    def _scan(self, part: _Part, builder: Builder, at: int, end: int) -> None:
        text = part.expanded.traced.text
        while mark := _MARK.search(text, at, end):
            builder.words(text[at : mark.start()])
            at = mark.end()
            if mark["opener"]:
                at = self._formula(part, builder, mark, end)
            else:
                self._take(part, builder, mark)
        builder.words(text[at:end])

    def _take(self, part: _Part, builder: Builder, mark: re.Match[str]) -> None:
        if mark["directive"]:
            self._obey(part, builder, mark["directive"], *mark.span("said"))
        elif mark["paragraph"] or mark["item"]:
            builder.paragraph(item=bool(mark["item"]))
        elif mark["ensured"]:
            self._add(part, builder, mark.start() + len(r"\ensuremath{"), mark.end() - 1, mark.span(), display=False)
        elif mark["input"]:
            self._input(self._parts[int(mark["input"])])
        elif mark["heading"] == "frametitle":
            self._slide(builder, mark["title"])
        elif mark["heading"]:
            builder.block(Heading(_words(mark["title"]), _LEVELS[mark["heading"]]))
        elif mark["environment"]:
            self._environment(builder, mark)
        elif mark["aside"]:
            builder.add(Aside.showing(f"[{mark['aside'][1:-1]}]" if mark["cite"] else _words(mark["aside"])))
        elif mark["aligned"]:
            builder.warn(part.source, part.expanded.traced.starts[mark.start()], "&=", "stands in no known display")
        elif mark["reference"]:
            for label in mark["reference"].split(","):
                builder.add(Reference(label.strip()))
        else:
            builder.words(" " if mark["space"] else mark["escaped"] or "")

    def _input(self, part: _Part | Path) -> None:
        if isinstance(part, _Part):
            self._scan_part(part)
        else:
            self._builder.paragraph()
            self._builder.chapters.setdefault(part, len(self._builder.blocks))

    def _environment(self, builder: Builder, mark: re.Match[str]) -> None:
        name = mark["environment"]
        if "frame" in name and mark["side"] == "begin" and (slide := _FRAME_TITLE.search(mark[0])):
            self._slide(builder, slide[1])
        if name.startswith("restatable"):  # its first argument says what it is
            name = self._restated = found[1] if (found := _RESTATED.search(mark[0])) else self._restated
        printed = self._macros.printed(name)
        if kind := environment_kind(printed) or environment_kind(name):
            title = _words((mark["option"] or "")[1:-1])
            label = own[1] if (own := _OWN_LABEL.match(mark.string, mark.end())) else ""
            builder.block(Begin(kind, _words(printed), title, label) if mark["side"] == "begin" else End(kind))
        else:
            builder.paragraph()

    def _slide(self, builder: Builder, title: str) -> None:
        """Slides under one title are one section."""
        if (words := _words(title)) and words != self._slide_title:
            self._slide_title = words
            builder.block(Heading(words, _SLIDE))

    def _obey(self, part: _Part, builder: Builder, directive: str, start: int, end: int) -> None:
        traced = part.expanded.traced
        if directive.endswith("nocheck"):
            builder.nocheck = True
        elif directive.endswith("ignore"):
            span = traced.origin(start - len(directive), end)
            builder.ignores.append(Comment(part.source, *span, traced.text[start:end]))
        elif builder is self._builder:
            hidden = builder.aside()
            self._scan(part, hidden, start, end)
            builder.hide(hidden)

    def _formula(self, part: _Part, builder: Builder, mark: re.Match[str], limit: int) -> int:
        text, opener, display = mark.string, mark["opener"], is_display(mark["opener"])
        found = close(text, opener, mark.end(), limit)
        if found is None:
            if display:
                builder.unclosed(opener, part.source, part.expanded.traced.starts[mark.start()])
            return mark.end()
        for directive in _DIRECTIVE.finditer(text, found.start, found.end):
            self._obey(part, builder, directive[1], *directive.span(2))
        start, opening, nocheck = found.start, mark.start(), builder.nocheck
        for aside in INTERTEXT.finditer(text, found.start, found.end):
            self._add(part, builder, start, aside.start(), (opening, aside.start(1)), display)
            builder.nocheck = nocheck
            self._scan(part, builder, *aside.span(1))
            start, opening = aside.end(), aside.end(1)
        self._add(part, builder, start, found.end, (opening, found.after), display)
        return found.after

    def _add(self, part: _Part, builder: Builder, start: int, end: int, outer: tuple[int, int], display: bool) -> None:
        traced, problems = part.expanded.traced, part.expanded.problems
        first = bisect_left(problems, (start, ""))
        problem = problems[first][1] if first < len(problems) and problems[first][0] < end else None
        builder.formula(without_outer_breaks(traced[start:end]), part.source, traced.origin(*outer), display, problem)


def _words(latex: str) -> str:
    """Without markup, but for formulas."""
    return " ".join(_MARKUP.sub(r"\1", latex).split())
