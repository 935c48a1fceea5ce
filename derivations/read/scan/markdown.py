"""Markdown to blocks: GitHub's, Jekyll's, MyST, Quarto and R Markdown, all by one set of rules.

The raw text is scanned, as a Markdown parser would take the backslashes out of `\\(x\\)` and see lists within displays.
"""

import html
import re
from dataclasses import replace

from derivations.terms.errors import LimitReached

from .builder import Builder, environment_kind, traced_source, without_comments
from .delimiters import OPENER, Delimited, close, is_display
from .document import Begin, Block, Display, End, Formula, Heading, Prose, Reference, Source
from .expansion import expand
from .macros import DEFINITION, Macros

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(?P<body>.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_LINE_START = (
    r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,})[ \t]*(?P<info>[^\n]*)"
    r"|(?P<hashes>#{1,6})[ \t]+(?P<title>[^\n]*)"
    r"|(?P<rule>(?:[-*_=][ \t]*+){3,})$"
    r"|(?P<item>[-*+•]|\d{1,3}[.)])[ \t]+(?=(?P<item_fence>```|~~~)?)"
)
_LINE = re.compile(rf"(?P<margin>[ \t>]*+)(?:{_LINE_START}|(?P<blank>$))?", re.MULTILINE)
_MARK = re.compile(
    r"(?P<newline>\n)"
    r"|<!--+\s*(?:(?P<nocheck>nocheck\b)|(?P<given>given:))?(?P<said>.*?)(?:--+>|\Z)"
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
_OPTIONS = re.compile(r"(?:\n[ \t>]*:[\w-]+:[^\n]*)*")
_LABEL_OPTION = re.compile(r":(?:label|name):[ \t]*(\S+)")
_DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}")
_PROSE_DIRECTIVES = re.compile(
    r"prf:\w+|(?:exercise|solution)(?:-start|-end)?|note|admonition|tip|hint|warning|important|caution|attention|danger"
    r"|seealso|margin|sidebar|dropdown|toggle|topic|epigraph|card|tab-set|tab-item|div|only|proof|theorem|lemma"
    r"|corollary|proposition|definition|example|remark"
)
_ESCAPE = re.compile(r"\\\\|\\[_*]|&(?:lt|gt|amp|nbsp);|<br ?/?>|\(\\#(?P<label>eq:[\w-]+)\)")
_DOUBLED = re.compile(r"\\\\")
_NUMBERED_TITLE = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2})*)(?:\.[ \t]*|[ \t]+)[A-Z][^\n$\\=]{0,80}(?<![.:,;?])")
_BLANK_OR_END = re.compile(r"[ \t]*(?:\n[ \t]*)?$(?:\n|\Z)", re.MULTILINE)
_UNDERLINE = re.compile(r"[^\n$\\]{1,200}\n(?:(?P<double>={3,})|-{3,})[ \t]*$", re.MULTILINE)
_CONTAINER = re.compile(r"!!!|\?\?\?|===|:|<|\[\^")
_RELATION = re.compile(r"[=<>≤≥]|\\(?:leq?|geq?|sim|propto|approx|perp)(?![a-zA-Z])")
_CODE_INDENT = 4
_NEARBY = 200


class MarkdownScanner:
    def __init__(self, builder: Builder, macros: Macros, source: Source, indented_code: bool = True) -> None:
        self._builder, self._macros, self._source = builder, macros, source
        self._traced = traced_source(source)
        self._text = self._traced.text
        self._indented_code = indented_code
        self._fences: list[tuple[str, str | None]] = []  # those open that hold prose, with their environments
        self._after_blank = True
        self._contained = False  # in a list or the like, where indentation does not make code
        self._quoted = 0
        self._unmatched_ticks: dict[str, int] = {}

    def scan(self) -> None:
        self._builder.sources.append(self._source)
        front = _FRONT_MATTER.match(self._text)
        self._scan(self._builder, front.end() if front else self._start_line(0), len(self._text))
        self._builder.paragraph()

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
                return self._macros.define(definer)
            except LimitReached as error:
                builder.warnings.append(str(error))
        elif mark["nocheck"]:
            builder.nocheck = True
        elif mark["given"] and builder is self._builder:
            hidden = builder.aside()
            self._scan(hidden, *mark.span("said"))
            builder.hide(hidden)
        elif mark["role"]:
            self._add(builder, mark.start(), Delimited(*mark.span("role"), mark.end()), display=False)
        elif label := mark["cited"] or mark["cited_tex"] or mark["cited_r"] or mark["cited_quarto"]:
            builder.add(Reference(label))
        else:
            builder.words(" " if mark["space"] else mark["escaped"] or html.unescape(mark["entity"] or ""))
        return mark.end()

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
            self._after_blank = True
            return self._end_of_line(at)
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
            self._add(
                self._builder, line.start("fence"), Delimited(start, end, after), True, label[1] if label else None
            )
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
    if match[0][0] == "\\":
        return match[0] if match[0] == "\\\\" else match[0][1]
    return " " if match[0][0] == "<" or match[0] == "&nbsp;" else html.unescape(match[0])


def with_jekyll_inlines(blocks: list[Block]) -> list[Block]:
    """Jekyll writes inline formulas as `$$x$$` too. A file that does so shows it by lone symbols within its lines."""
    within = {id(block) for block in blocks if isinstance(block, Display) and _is_within_line(block.formula)}
    lone = sum(isinstance(b, Display) and id(b) in within and not _RELATION.search(b.formula.text) for b in blocks)
    inline = sum(isinstance(p, Formula) for b in blocks if isinstance(b, Prose) and not b.hidden for p in b.pieces)
    if lone <= inline:
        return blocks
    runs: list[list[Block]] = []
    joins_next = False
    for block in blocks:
        joins_last = joins_next and isinstance(block, Prose)
        joins_next = False
        if isinstance(block, Display) and id(block) in within:
            before, after = _beside(block.formula)
            joins_last = _continues(before) and bool(runs) and isinstance(runs[-1][-1], Prose)
            joins_next = _continues(after)
            block = Prose((block.formula,))
        if joins_last:
            runs[-1].append(block)
        else:
            runs.append([block])
    return [_merged(run) for run in runs]


def _merged(run: list[Block]) -> Block:
    if not isinstance(run[0], Prose):
        return run[0]
    return replace(run[0], pieces=tuple(piece for block in run if isinstance(block, Prose) for piece in block.pieces))


def _beside(formula: Formula) -> tuple[str, str]:
    """The text on either side of a formula, each read outward from it."""
    text, (start, end) = formula.source.text, formula.extent
    return text[max(0, start - _NEARBY) : start][::-1], text[end : end + _NEARBY]


def _continues(side: str) -> bool:
    return re.match(r"[ \t]*\n[ \t]*[\n*+-]|[ \t]+[-*+][ \t]*\n", side) is None


def _is_within_line(formula: Formula) -> bool:
    start, end = formula.extent
    written = formula.source.text[start:end]
    is_plain = written.startswith("$$") and written.endswith("$$") and "\\\\" not in written
    return is_plain and any(re.match(r"[^\n]*?[^\W\d]", side) for side in _beside(formula))
