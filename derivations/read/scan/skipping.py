"""What TeX does not typeset as prose or mathematics: comments, code and pictures."""

import re
from functools import lru_cache

from .traced import Traced

NESTED = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"  # what a pair of braces holds
ORDER = r"given:|nocheck\b|derivations:[ \t]*ignore\b"  # starts a comment that is meant for us
DIRECTIVE = rf"%+[ \t]*(?:{ORDER})"
_CODE = (
    r"(?:[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|algorithmic"
    r"|[BL]Verbatim|S(?:chunk|input|output)|knitrout|py(?:code|block|console)|sage(?:block|silent)|luacode"
    r"|(?:tikz|pgf)?picture|tikzcd|thebibliography)\*?"
)
_SLIDES = r"<[\d+.,()]{0,20}-?[\d+.,()-]{0,20}>"  # on which beamer shows something
_INLINE_CODE = r"(?:lstinline|Verb)(?:\[[^\[\]\n]{0,200}\])?|mint(?:inline)?(?:\[[^\[\]\n]{0,200}\])?\{\w{1,30}\}"
# What is never closed runs to the end of the file, as it does for TeX. That also keeps the search linear.
_SKIPPED = re.compile(
    rf"(?=[%\\<]|(?<=[nd])[ \t]+\{{)(?:(?P<directive>{DIRECTIVE}[^\n]*)"
    r"|%[^\n]*(?:\n[ \t]*+(?!\n))?"
    rf"|\\begin\{{(?P<code>{_CODE})\}}.*?(?:\\end\{{(?P=code)\}}|\Z)"
    r"|(?<![^\n])\\endinput\b.*"
    r"|(?:(?<=\\begin)|(?<=\\end))[ \t]+(?=\{)"
    rf"|(?:(?<=color)|(?<=\\item)|(?<=\\text[bi][ft])|(?<=[a-z*]\}})(?=<[\d+][^<>]{{0,40}}>\s)){_SLIDES}"
    rf"|\\(?:verb\*?|{_INLINE_CODE})(?P<mark>[^a-zA-Z\s{{\[])[^\n]{{0,500}}?(?P=mark)"
    rf"|\\(?:url|href|{_INLINE_CODE})\{{[^{{}}\n]{{0,2000}}\}}"
    r"|(?P<computed>\\Sexpr\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})"
    r"|(?P<chunk><<[^\n]{0,2000}?>>=)[ \t]*\n(?:.*?\n)??[ \t]*(?:@(?![^ \t\n])|(?=<<[^\n]{0,2000}>>=)|\Z)"
    r"|(?P<kept>\\[%\\]))",
    re.DOTALL,
)
_CHILD = re.compile(r"""\bchild\s*[=:]\s*(?:c\()?(?P<names>["'][^\n=)}]*["']|[\w./-]+\.\w+)""")  # an option of knitr


def children(options: str) -> list[str]:
    """The files that a chunk of R code stands for."""
    found = _CHILD.search(options)
    return [name.strip("\"' ") for name in found["names"].split(",")] if found else []


def _remainder(match: re.Match[str]) -> str:
    if match["chunk"]:
        return "".join(rf"\input{{{name}}}" for name in children(match["chunk"]))
    if match["computed"]:
        return "`"  # a value that we cannot know, and that no formula reads
    return match[0] if match["directive"] or match["kept"] else ""


@lru_cache(maxsize=512)  # an editor asks again for every chapter of a book, of which one has changed
def without_skipped(text: str) -> str:
    """Plain text with no comment at all."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _SKIPPED.sub(lambda match: "" if match["directive"] else _remainder(match), text)


def typeset_part(traced: Traced) -> Traced:
    """The comments that are meant for us stay."""
    return traced.sub(_SKIPPED, _remainder)
