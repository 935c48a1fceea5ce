"""LaTeX to blocks. The whole file is expanded first, as a macro may stand for a delimiter or a heading."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path

from .builder import ENSURED, INTERTEXT, Builder, environment_kind, traced_source, without_outer_breaks
from .delimiters import OPENER, close, is_display
from .document import Begin, End, Heading, Reference, Source
from .expansion import Expanded, expand
from .includes import Include, Project, name_beside
from .macros import Macros
from .skipping import DIRECTIVE, typeset_part

_LEVELS = {"part": 1, "chapter": 1, "section": 2, "exercise": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_OPTION = r"\[[^\[\]\n]*+\]"
_SETTING = r"\{(?:[^{}$\\]|\\(?![\[(]|begin))*+\}"  # an environment's argument, if it holds no formula
_SILENT = (
    r"label|index|cite[a-z]*|includegraphics|[vh]space|color|textcolor|bibliography[a-z]*|pagestyle|thispagestyle"
    r"|usepackage|documentclass|scalebox|author|date|title|texttt"
)
_MARK = re.compile(
    rf"(?P<directive>{DIRECTIVE})(?P<said>[^\n]*)"
    r"|(?P<paragraph>\n[ \t]*+(?=\n)|\\par\b)"
    rf"|(?P<opener>{OPENER})"
    rf"|(?P<ensured>{ENSURED.pattern})"
    r"|\\input\{\x00(?P<input>\d+)\}"
    rf"|\\(?P<heading>{'|'.join(_LEVELS)})\*?\s*(?:{_OPTION})?(?P<title>{_GROUP})"
    rf"|\\(?P<side>begin|end)\{{(?P<environment>[^{{}}]*+)\}}(?:{_OPTION}|(?<!document\}}){_SETTING})*"
    rf"|(?P<item>\\(?:item|question)\b)\s*(?:\[[^\[\]$\n]*+\])?"
    r"|\\(?:eq|c|C|auto)?ref\*?\{(?P<reference>[^{}]*+)\}"
    rf"|\\(?:{_SILENT})\*?(?:{_OPTION})*{_GROUP}|\\(?:set|addto)(?:length|counter)(?:{_GROUP}){{2}}"
    r"|(?P<aligned>&[ \t]*=(?![ \t]*&))"
    rf"|(?P<space>~|&|\\\\(?:{_OPTION})?|\\[ ,;:\n]|\\(?:q?quad|newline|footnote|caption)\b)"
    r"|\\(?P<escaped>[%$&#_])|\\[a-zA-Z@]+\*?|\\.|[{}]"
)
_DIRECTIVE = re.compile(rf"(?<!\\)({DIRECTIVE})([^\n]*)")
_MARKUP = re.compile(r"\\label\{[^{}]*\}|\\[a-zA-Z]+|[{}$\\]")


@dataclass(frozen=True)
class _Part:
    source: Source
    expanded: Expanded


class LatexScanner:
    def __init__(self, builder: Builder, macros: Macros, project: Project | None) -> None:
        """Without a project, as on standard input, nothing is included."""
        self._builder, self._macros, self._project = builder, macros, project
        self._inputs: list[_Part] = []

    def scan(self, source: Source) -> None:
        self._scan_part(self._expand(source))
        self._builder.paragraph()

    def _expand(self, source: Source) -> _Part:
        self._builder.sources.append(source)
        return _Part(source, expand(typeset_part(traced_source(source)), self._macros, self._include))

    def _include(self, text: str, offset: int) -> tuple[str, int] | None:
        """Expand an input now, as its macros hold from here on, and leave a mark where its text belongs."""
        include = Include.at(text, offset)
        if include is None or self._project is None:
            return None
        marks = ""
        for path, inner in self._project.read(include):
            if include.package:
                self._project.learn(inner, self._macros)
            elif include.chapter:
                self._project.skim(inner, self._macros)
            else:
                self._inputs.append(self._expand(Source.of(self._name(path), inner)))
                marks += f"\\input{{\0{len(self._inputs) - 1}}}"
        return marks, include.end

    def _name(self, path: Path) -> str:
        return name_beside(self._builder.sources[0].file, path)

    def _scan_part(self, part: _Part) -> None:
        text = part.expanded.traced.text
        start = max(text.find(r"\begin{document}"), 0)
        end = text.find(r"\end{document}", start)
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
            self._scan_part(self._inputs[int(mark["input"])])
        elif mark["heading"]:
            builder.block(Heading(" ".join(_MARKUP.sub("", mark["title"]).split()), _LEVELS[mark["heading"]]))
        elif name := mark["environment"]:
            if kind := environment_kind(self._macros.theorems.get(name, name)) or environment_kind(name):
                builder.block(Begin(kind) if mark["side"] == "begin" else End(kind))
            else:
                builder.paragraph()
        elif mark["aligned"]:
            builder.warn(part.source, part.expanded.traced.starts[mark.start()], "&=", "stands in no known display")
        elif mark["reference"]:
            for label in mark["reference"].split(","):
                builder.add(Reference(label.strip()))
        else:
            builder.words(" " if mark["space"] else mark["escaped"] or "")

    def _obey(self, part: _Part, builder: Builder, directive: str, start: int, end: int) -> None:
        if directive.endswith("nocheck"):
            builder.nocheck = True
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
