"""What TeX does not typeset as prose or mathematics: comments, code and pictures."""

import re

from .traced import Traced

DIRECTIVE = r"%+[ \t]*(?:given:|nocheck\b)"
_CODE = (
    r"(?:[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|algorithmic"
    r"|(?:tikz|pgf)?picture|tikzcd|thebibliography)\*?"
)
_SLIDES = r"<[\d+.,()]{0,20}-?[\d+.,()-]{0,20}>"  # on which beamer shows something
# What is never closed runs to the end of the file, as it does for TeX. That also keeps the search linear.
_SKIPPED = re.compile(
    rf"(?P<directive>{DIRECTIVE}[^\n]*)"
    r"|%[^\n]*(?:\n[ \t]*+(?!\n))?"
    rf"|\\begin\{{(?P<code>{_CODE})\}}.*?(?:\\end\{{(?P=code)\}}|\Z)"
    r"|(?<![^\n])\\endinput\b.*"
    r"|(?:(?<=\\begin)|(?<=\\end))[ \t]+(?=\{)"
    rf"|(?:(?<=color)|(?<=\\item)|(?<=\\text[bi][ft])|(?<=[a-z*]\}})(?=<[\d+][^<>]{{0,40}}>\s)){_SLIDES}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])[^\n]{0,500}?(?P=mark)"
    r"|\\(?:url|href|lstinline)\{[^{}\n]{0,2000}\}"
    r"|(?P<kept>\\[%\\])",
    re.DOTALL,
)


def _remainder(match: re.Match[str]) -> str:
    return match[0] if match["directive"] or match["kept"] else ""


def without_skipped(text: str) -> str:
    """Plain text with no comment at all."""
    return _SKIPPED.sub(lambda match: match["kept"] or "", text)


def typeset_part(traced: Traced) -> Traced:
    """`given:` and `nocheck` comments stay."""
    return traced.sub(_SKIPPED, _remainder)
