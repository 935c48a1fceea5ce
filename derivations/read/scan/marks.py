"""What stands out within Markdown's running text: formulas, comments, code, references and includes.

The raw text is read, as a parser of inline Markdown would take the backslashes out of `\\(x\\)`.
"""

import re
from typing import NamedTuple

from derivations.terms.errors import LimitReached

from . import limits
from .definitions import DEFINITION, define
from .delimiters import OPENER, Delimited, close, is_display
from .macros import Macros
from .skipping import ORDER

_FILE = r"[^\s<>{}%\"']{1,500}"
_INCLUDE = (
    rf"\{{\{{< *include +[\"']?(?P<quarto>{_FILE})[\"']? *>\}}\}}"
    rf"|\{{%-? *include +(?P<jekyll>{_FILE}\.(?:md|markdown))[^%\n]*%\}}"
    rf"|\{{%-? *include(?:_relative|-markdown) +[\"']?(?P<relative>{_FILE})[^%\n]*%\}}"
    rf"|\{{\{{#include +(?P<mdbook>{_FILE}\.md) *\}}\}}"
)
_KINDS = {
    "newline": r"\n",
    "opener": rf"\$`(?=[^`\n]*+`\$)|\\\\[(\[]|{OPENER}",
    "comment": rf"(?:(?P<html><!--+)|\{{/\*)\s*(?P<order>{ORDER})?(?P<said>.*?)(?:(?P<shut>(?(html)--+>|\*/\}}))|\Z)",
    "obsidian": r"(?<!\S)%%(?:[^\n%]++%%|\s(?:(?!%%).)*+%%)",
    "tagged": r"(?P<tag><script type=.math/tex[^<>\n]{0,50}>"
    r"|\{(?:%|\{[<%]) *(?:katex|math|latex)\b[\w =\"]{0,50}(?:%|[>%]\})\})"
    r"(?P<math>(?:(?!\{%|\{\{[<%]|</?script).)++)(?:</script>|\{(?:%|\{[<%]) *(?:end|/)\w+ *(?:%|[>%]\})\})",
    "include": _INCLUDE,
    "input": r"\\(?:input|usepackage)\{[^{}\n]{1,500}\}",
    "embed": r"\{\{< *embed +[^\n<>]{1,500}>\}\}",
    "element": r"<(?P<code>pre|code|script|style)(?=[\s>]).*?(?:(?P<ended></(?P=code)>|(?=<(?P=code)[\s>]))|\Z)",
    "liquid": r"\{%-?\s*(?P<block>highlight|comment)\b.*?(?:(?P<finished>\{%-?\s*end(?P=block)\s*-?%\})|\Z)",
    "role": r"\{math\}`(?P<content>[^`]++)`",
    "reference": r"(?:\{(?:eq|ref|numref|prf:ref)\}|:(?:eq|num)?ref:)`(?:[^`<\n]*+<)?(?P<label>[^`\n>]++)>?`"
    r"|\\(?:eq)?ref\{(?P<tex>[^{}\n]++)\}|\\@ref\((?P<bookdown>[^()\n]++)\)|(?<!\w)@(?P<pandoc>[Ee]q[-:][\w-]+)"
    r"|\[(?:\]\(#|[^\[\]\n$]{1,40}\]\(#(?=eq))(?P<link>[^\s()]++)\)",
    "span": r"(?::[a-z_]{1,20}:|\{[a-z:]{1,20}\})?(?P<ticks>`++)",
    "definition": DEFINITION.pattern,
    "space": r"</?(?P<name>[a-zA-Z][a-zA-Z0-9]*+)(?:\s[^<>$\n]*+)?/?>|\|",
    "entity": r"&#?\w{1,8};",
    "escape": r"\\(?:[^\w\s]|_)",
    "markup": r"\{%(?:[^%\n]|%(?!\})){0,2000}+%\}|!\[[^\[\]\n]*+\]\([^()\n]*+\)|https?://[^\s<>$]++"
    r"|\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)|[*\[\]]|(?<!\w)_++|_++(?!\w)",
}
_MARK = re.compile(
    r"(?=[\n$\\<{%:@`|&!\[\]*_]|http)(?:" + "|".join(f"(?P<{kind}>{each})" for kind, each in _KINDS.items()) + ")",
    re.DOTALL,
)
_LINE_START = re.compile(
    rf"(?P<percent>%+[ \t]*(?P<order>{ORDER})?(?P<said>[^\n]*))|(?P<bullet>•[ \t]+)"
    r"|(?P<markup>\([\w:.-]+\)=[ \t]*$|(?:\[![\w-]+[^\]\n]*\]|(?:!!!|\?\?\?\+?) )[^\n$]*$)",
    re.MULTILINE,
)
_TICKS = re.compile(r"`+|\n[ \t>]*+(?=\n)")
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\((?P<myst>[\w:.-]+)\)(?=[ \t]*$)|\{ *#(?P<quarto>[\w:.-]+)[^{}\n]*\})"
    r"|\s{0,20}:eqlabel:`(?P<book>[^`\n]+)`",
    re.MULTILINE,
)


class Mark(NamedTuple):
    kind: str
    match: re.Match[str]
    end: int  # where the text goes on, which may be some lines below
    formula: Delimited | None = None
    label: str | None = None


class Marks:
    def __init__(self, text: str, is_myst: bool) -> None:
        """In MyST, a line that starts with a percent sign is a comment."""
        self._text, self._is_myst = text, is_myst
        self._unmatched_ticks: dict[str, int] = {}
        self._scratch = Macros({}, allowance=limits.WORK_PER_DOCUMENT + len(text))

    def to_line_end(self, at: int, limit: int) -> tuple[list[Mark], int]:
        """The marks from the start of a line's text on, and the end of the line on which the last of them ends."""
        marks = []
        if (opening := _LINE_START.match(self._text, at, limit)) and (
            not opening["percent"] or opening["order"] or self._is_myst
        ):
            marks.append(Mark(opening.lastgroup or "", opening, at := opening.end()))
        while (match := _MARK.search(self._text, at, limit)) and match.lastgroup != "newline":
            marks.append(self._whole(match, limit))
            at = marks[-1].end
        return marks, match.start() if match else limit

    def _whole(self, match: re.Match[str], limit: int) -> Mark:
        kind = match.lastgroup or ""
        if kind == "opener" and (found := close(self._text, match[0], match.end(), limit)):
            if is_display(match[0]) and (label := _LABEL_AFTER.match(self._text, found.after, limit)):
                return Mark(kind, match, label.end(), found._replace(after=label.end()), label[label.lastgroup or 0])
            return Mark(kind, match, found.after, found)
        if kind == "span":
            return Mark(kind, match, min(self._after_code(match), limit))
        if kind == "definition" and (definer := DEFINITION.match(self._text, match.start(), limit)):
            try:
                return Mark(kind, definer, min(define(definer, self._scratch).end, limit))
            except LimitReached:
                return Mark(kind, definer, definer.end())
        return Mark(kind, match, match.end())

    def _after_code(self, opening: re.Match[str]) -> int:
        ticks = opening["ticks"]
        if opening.end() > self._unmatched_ticks.get(ticks, 0):
            self._unmatched_ticks[ticks] = len(self._text)
            for closing in _TICKS.finditer(self._text, opening.end()):
                if closing[0] == ticks or closing[0][0] == "\n":
                    self._unmatched_ticks[ticks] = closing.start()
                    return closing.end() if closing[0] == ticks else opening.end()
        return opening.end()
