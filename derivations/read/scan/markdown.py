"""Markdown to blocks: GitHub's, Jekyll's, MyST, Quarto and R Markdown, all by one set of rules.

The raw text is scanned, as a Markdown parser would take the backslashes out of `\\(x\\)` and see lists within displays.
"""

import html
import re

from derivations.terms.errors import LimitReached

from .builder import Builder, environment_kind, traced_source, without_comments
from .definitions import DEFINITION, define
from .delimiters import OPENER, R_CODE, Delimited, close, is_display
from .document import Begin, End, Heading, Reference, Source
from .expansion import expand
from .includes import Include, Project
from .macros import PLAIN, Macro, Macros
from .traced import Traced

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(?P<body>.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_LINE_START = (
    r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,})[ \t]*(?P<info>[^\n]*)"
    r"|%+[ \t]*(?:(?P<nocheck>nocheck\b)|(?P<given>given:))?(?P<comment>[^\n]*)"
    r"|(?P<hashes>#{1,6})[ \t]+(?P<title>[^\n]*)"
    r"|(?P<rule>(?:[-*_=][ \t]*+){3,})$"
    r"|(?P<item>[-*+•]|\d{1,3}[.)])[ \t]+(?=(?P<item_fence>```|~~~)?)"
)
_LINE = re.compile(rf"(?P<margin>[ \t>]*+)(?:{_LINE_START}|(?P<blank>$))?", re.MULTILINE)
_MARK = re.compile(
    r"(?P<newline>\n)"
    r"|<!--+\s*(?:(?P<nocheck>nocheck\b)|(?P<given>given:))?(?P<said>.*?)(?:--+>|\Z)"
    r"|(?P<tag><script type=.math/tex[^<>\n]{0,50}>|\{(?:%|\{[<%]) *(?:katex|math|latex)\b[\w =\"]{0,50}(?:%|[>%]\})\})"
    r"(?P<tagged>(?:(?!\{%|\{\{[<%]|</?script).)++)(?:</script>|\{(?:%|\{[<%]) *(?:end|/)\w+ *(?:%|[>%]\})\})"
    r"|\{\{< *include +(?P<included>[^\s<>]{1,500}) *>\}\}"
    r"|<(?P<code>pre|code|script|style)(?=[\s>]).*?(?:</(?P=code)>|(?=<(?P=code)[\s>])|\Z)"
    r"|\{%-?\s*(?P<liquid>highlight|comment)\b.*?(?:\{%-?\s*end(?P=liquid)\s*-?%\}|\Z)"
    r"|\{%(?:[^%\n]|%(?!\})){0,2000}+%\}"
    r"|\{math\}`(?P<role>[^`]++)`"
    r"|(?:\{(?:eq|ref|numref|prf:ref)\}|:(?:eq|num)?ref:)`(?P<cited>[^`\n]++)`"
    r"|\\(?:eq)?ref\{(?P<cited_tex>[^{}\n]*+)\}|\\@ref\((?P<cited_r>[^()\n]*+)\)|(?<!\w)@(?P<cited_quarto>eq-[\w-]+)"
    r"|(?::[a-z_]{1,20}:|\{[a-z:]{1,20}\})?(?P<ticks>`++)"
    rf"|(?P<opener>\$`(?=[^`\n]*+`\$)|\\\\[(\[]|{OPENER})"
    rf"|(?P<definition>{DEFINITION.pattern})"
    r"|!\[[^\[\]\n]*+\]\([^()\n]*+\)|\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)|https?://[^\s<>$]++"
    r"|(?P<space></?[a-zA-Z][a-zA-Z0-9]*+(?:\s[^<>$\n]*+)?/?>|\|)"
    r"|(?P<entity>&#?\w{1,8};)|\\(?P<escaped>[^\w\s]|_)|[*\[\]]|(?<!\w)_++|_++(?!\w)",
    re.DOTALL,
)
_TICKS = re.compile(r"`+|\n[ \t>]*+(?=\n)")
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\((?P<myst>[\w:.-]+)\)(?=[ \t]*$)|\{#(?P<quarto>[\w:.-]+)[^{}\n]*\})"
    r"|\s{0,20}:eqlabel:`(?P<book>[^`\n]+)`",
    re.MULTILINE,
)
_OPTIONS = re.compile(r"\n[ \t]*---(?:\n[ \t]*[\w-]+:[^\n]*)+\n[ \t]*---|(?:\n[ \t>]*:[\w-]+:[^\n]*)*")
_LABEL_OPTION = re.compile(r"\b(?:label|name):[ \t]*(\S+)")
_DIRECTIVE = re.compile(r"\{(?P<name>=?[a-z][\w:-]*)(?:[ ,][^\n]*)?\}")
_PROSE_DIRECTIVES = re.compile(
    r"prf:\w+|(?:exercise|solution)(?:-start|-end)?|note|admonition|tip|hint|warning|important|caution|attention|danger"
    r"|seealso|margin|sidebar|dropdown|toggle|topic|epigraph|card|tab-set|tab-item|div|only|proof|theorem|lemma"
    r"|corollary|proposition|definition|example|remark|conjecture|hypothesis|error|figure|(?:list-)?table|aside"
    r"|grid[\w-]*|container|blockquote|pull-quote|block2?|asis|=(?:la)?tex"
)
_ESCAPE = re.compile(rf"{R_CODE}|\\\\|\\[_*]|&(?:lt|gt|amp|nbsp);|<br ?/?>|\(\\#(?P<label>eq:[\w-]+)\)")
_DOUBLED = re.compile(r"\\\\")
_NUMBERED_TITLE = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2})*)(?:\.[ \t]*|[ \t]+)[A-Z][^\n$\\=]{0,80}(?<![.:,;?])")
_BLANK_OR_END = re.compile(r"[ \t]*(?:\n[ \t]*)?$(?:\n|\Z)", re.MULTILINE)
_UNDERLINE = re.compile(r"[^\n$\\]{1,200}\n(?:(?P<double>={3,})|-{3,})[ \t]*$", re.MULTILINE)
_CONTAINER = re.compile(r"!!!|\?\?\?|===|:|<|\[\^")
_MYST = re.compile(
    r"^(?:`{3,}|:{3,})\{(?:math|code-cell|note|prf:\w+)\}|format_name: myst|\{(?:math|eq)\}`", re.MULTILINE
)
_MYST_MACRO = re.compile(r"^[ \t]+(['\"]?)(?P<name>\\[a-zA-Z]+)\1:[ \t]*'(?P<body>[^'\n]*)'", re.MULTILINE)
_EQUATION = re.compile(r"(?:[^\n]|\n(?![ \t>]*+\n))++")
_HAS_ROWS = re.compile(r"\\begin\{|\\\\")
_CODE_INDENT = 4


class MarkdownScanner:
    def __init__(
        self,
        builder: Builder,
        macros: Macros,
        source: Source,
        project: Project | None = None,
        indented_code: bool = True,
    ) -> None:
        """Without a project, as on standard input, nothing is included."""
        self._builder, self._macros, self._source = builder, macros, source
        self._project = project
        self._is_myst = _MYST.search(source.text) is not None
        self._traced = traced_source(source)
        self._text = self._traced.text
        self._indented_code = indented_code
        self._fences: list[tuple[str, str | None]] = []  # those open that hold prose, with their environments
        self._after_blank = True
        self._contained = False  # in a list or the like, where indentation does not make code
        self._in_code = False
        self._quoted = 0
        self._unmatched_ticks: dict[str, int] = {}

    def scan(self) -> None:
        self._builder.sources.append(self._source)
        front = _FRONT_MATTER.match(self._text)
        if front:
            self._learn_front_matter(front["body"])
        self._scan(self._builder, front.end() if front else self._start_line(0), len(self._text))
        self._builder.paragraph()

    def _learn_front_matter(self, settings: str) -> None:
        """Pandoc's `header-includes` holds definitions, and MyST's `math` a table of macros."""
        expand(Traced.original(settings), self._macros)
        for entry in _MYST_MACRO.finditer(settings):
            count = max(map(int, re.findall(r"#(\d)", entry["body"])), default=0)
            self._macros.commands[entry["name"]] = Macro(entry["body"], (PLAIN,) * count)

    def _scan(self, builder: Builder, at: int, end: int) -> None:
        while mark := _MARK.search(self._text, at, end):
            builder.words(self._text[at : mark.start()])
            at = self._take(builder, mark, end)
        builder.words(self._text[at:end])

    def _take(self, builder: Builder, mark: re.Match[str], limit: int) -> int:
        """Act on a mark within a line. Gives the offset at which prose goes on."""
        if mark["newline"]:
            builder.words("\n")
            return self._start_line(mark.end()) if builder is self._builder else mark.end()
        if mark["opener"]:
            return self._formula(builder, mark, limit)
        if mark["ticks"]:
            return self._after_code_span(mark)
        if opener := _left_open(mark):
            builder.unclosed(opener, self._source, mark.start(), "what follows it")
        if definer := mark["definition"] and DEFINITION.match(self._text, mark.start()):
            try:
                return define(definer, self._macros).end
            except LimitReached as error:
                builder.warnings.append(str(error))
        elif mark["nocheck"] or mark["given"]:
            self._obey(builder, mark, "said")
        elif mark["tag"]:
            display = "display" in mark["tag"] or not self._text[: mark.start()][-1:].strip("\n")
            self._add(builder, mark.start(), Delimited(*mark.span("tagged"), mark.end()), display)
        elif mark["included"] and self._project:
            for _, text in self._project.read(Include((mark["included"],), mark.end(), chapter=True, package=False)):
                self._project.skim(text, self._macros)
        elif mark["role"]:
            self._add(builder, mark.start(), Delimited(*mark.span("role"), mark.end()), display=False)
        elif label := mark["cited"] or mark["cited_tex"] or mark["cited_r"] or mark["cited_quarto"]:
            builder.add(Reference(label))
        else:
            builder.words(" " if mark["space"] else mark["escaped"] or html.unescape(mark["entity"] or ""))
        return mark.end()

    def _obey(self, builder: Builder, comment: re.Match[str], group: str) -> None:
        if comment["nocheck"]:
            builder.nocheck = True
        elif comment["given"] and builder is self._builder:
            hidden = builder.aside()
            self._scan(hidden, *comment.span(group))
            builder.hide(hidden)

    def _start_line(self, at: int) -> int:
        """Act on what the line at `at` starts with. Gives the offset at which its prose starts."""
        line = _LINE.match(self._text, at)
        assert line is not None
        after_blank, self._after_blank = self._after_blank, line["blank"] is not None
        if self._after_blank:
            self._builder.paragraph()
            return line.end()
        self._quoted = line["margin"].count(">")
        indent = len(line["margin"].rpartition(">")[2].expandtabs(_CODE_INDENT))
        if after_blank and indent >= _CODE_INDENT and self._indented_code and not (self._contained or self._fences):
            if self._text.startswith("$$", line.end("margin")) and not self._in_code:
                self._builder.warn(self._source, line.end("margin"), "$$", "is indented as code")
            self._after_blank = self._in_code = True
            return self._end_of_line(at)
        self._in_code = False
        if line["comment"] is not None:
            self._obey(self._builder, line, "comment")
            return line.end() if self._is_myst or line["nocheck"] or line["given"] else line.end("margin")
        if line["item"] or (indent < 2 and _CONTAINER.match(self._text, line.end("margin"))):
            self._contained = True
        elif after_blank and indent < 2:
            self._contained = False
        if line["fence"]:
            self._after_blank = True
            return self._fence(line)
        if after_blank and (title := self._plain_title(line.end("margin"))):
            return title
        if line["hashes"]:
            self._heading(line["title"].strip("# \t"), len(line["hashes"]))
        elif line["item"] or line["rule"]:
            self._builder.paragraph(item=bool(line["item"]))
            if line["item_fence"]:
                return self._start_line(line.end())
        return line.end()

    def _plain_title(self, at: int) -> int | None:
        """The end of a heading that is underlined, or is only a short numbered line, if one starts here."""
        if underlined := _UNDERLINE.match(self._text, at):
            self._heading(underlined[0].partition("\n")[0], 1 if underlined["double"] else 2)
            return underlined.end()
        end = self._end_of_line(at)
        numbered = _NUMBERED_TITLE.fullmatch(self._text[at:end].rstrip())
        if numbered and _BLANK_OR_END.match(self._text, end + 1):
            self._heading(numbered[0], numbered["number"].count(".") + 2)
            self._contained = True  # to Markdown it is an item of a list
            return end
        return None

    def _heading(self, title: str, level: int) -> None:
        self._builder.block(Heading(title.strip(), level))
        self._after_blank, self._contained = True, False

    def _fence(self, line: re.Match[str]) -> int:
        fence, info = line["fence"], line["info"].strip()
        self._builder.paragraph()
        if not info and self._fences and fence.startswith(self._fences[-1][0]):
            if kind := self._fences.pop()[1]:
                self._builder.block(End(kind))
            return line.end()
        directive = _DIRECTIVE.match(info)
        name = directive["name"] if directive else info
        options = _OPTIONS.match(self._text, line.end())
        assert options is not None
        is_code_directive = directive is not None and name.startswith(("code", "literal", "raw"))
        if (directive and _PROSE_DIRECTIVES.fullmatch(name)) or (
            fence[0] == ":" and name != "math" and not is_code_directive
        ):
            self._open_prose(fence, name)
            return options.end()
        closing = re.compile(rf"^[ \t>]*+{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(self._text, line.end())
        end, after = closing.span() if closing else (len(self._text), len(self._text))
        if closing is None:
            self._builder.unclosed(fence, self._source, line.start("fence"), "what follows it")
        elif name == "math":
            label = _LABEL_OPTION.search(options[0])
            on_first_line = directive is not None and info != directive[0]
            start = line.start("info") + len("{math}") if on_first_line else options.end()
            # Sphinx sets each paragraph as an equation of its own.
            is_one = directive is None or _HAS_ROWS.search(self._text, start, end)
            spans = [(start, end)] if is_one else [each.span() for each in _EQUATION.finditer(self._text, start, end)]
            for span in spans:
                self._add(self._builder, line.start("fence"), Delimited(*span, after), True, label and label[1])
        elif name == "eval-rst" and (math := self._text.find(".. math::", line.end(), end)) >= 0:
            self._builder.warn(self._source, math, "math directive", "is reStructuredText")
        return after

    def _open_prose(self, fence: str, name: str) -> None:
        kind = next(filter(None, map(environment_kind, re.findall(r"(?<![\w=\"-])[a-z]+", name))), None)
        if kind:
            self._builder.block(End(kind) if name.endswith("-end") else Begin(kind))
        self._fences.append((fence, None if name.endswith(("-start", "-end")) else kind))

    def _after_code_span(self, mark: re.Match[str]) -> int:
        ticks = mark["ticks"]
        if mark.end() > self._unmatched_ticks.get(ticks, 0):
            self._unmatched_ticks[ticks] = len(self._text)
            for closing in _TICKS.finditer(self._text, mark.end()):
                if closing[0] == ticks or closing[0][0] == "\n":
                    self._unmatched_ticks[ticks] = closing.start()
                    return closing.end() if closing[0] == ticks else mark.end()
        return mark.end()

    def _formula(self, builder: Builder, mark: re.Match[str], limit: int) -> int:
        opener, display = mark["opener"], is_display(mark["opener"])
        found = close(self._text, opener, mark.end(), limit)
        if found is None:
            if display and not (opener.endswith("[") and self._text[mark.end() : mark.end() + 1].isalnum()):
                builder.unclosed(opener, self._source, mark.start())
            return mark.end()
        label = _LABEL_AFTER.match(self._text, found.after, limit) if display else None
        if label:
            found = found._replace(after=label.end())
        self._add(builder, mark.start(), found, display, label[label.lastgroup or 0] if label else None)
        return found.after

    def _add(self, builder: Builder, opening: int, found: Delimited, display: bool, label: str | None = None) -> None:
        traced = self._traced[found.start : found.end]
        if self._quoted:
            traced = traced.sub(re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{self._quoted}}}"), "")
        if self._text.startswith("\\\\", opening):
            traced = traced.sub(_DOUBLED, "\\")
        expanded = expand(without_comments(traced.sub(_ESCAPE, _unescaped)), self._macros)
        problem = expanded.problems[0][1] if expanded.problems else None
        builder.formula(expanded.traced, self._source, (opening, found.after), display, problem, label)

    def _end_of_line(self, at: int) -> int:
        end = self._text.find("\n", at)
        return len(self._text) if end < 0 else end


def _left_open(mark: re.Match[str]) -> str | None:
    """The opening of a comment or of code that has swallowed the rest of the text."""
    if mark.end() < len(mark.string):
        return None
    if mark["said"] is not None and not mark[0].endswith("-->"):
        return "<!--"
    if mark["code"] and not mark[0].endswith(f"</{mark['code']}>"):
        return f"<{mark['code']}>"
    return f"{{% {mark['liquid']} %}}" if mark["liquid"] and f"end{mark['liquid']}" not in mark[0] else None


def _unescaped(match: re.Match[str]) -> str:
    """Authors escape `_` and `*` to keep Markdown's hands off them."""
    if match["label"]:
        return rf"\label{{{match['label']}}}"
    if match[0][0] == "`":
        return "`"
    if match[0][0] == "\\":
        return match[0] if match[0] == "\\\\" else match[0][1]
    return " " if match[0][0] == "<" or match[0] == "&nbsp;" else html.unescape(match[0])
