"""LaTeX to MathML. Its parser also decides which of an author's formulas are safe to hand to TeX."""

import json
import re
import sys
from functools import cache, lru_cache
from html import escape

_LONGEST_FORMULA = 20_000
_DEEPEST_BRACES = 100  # the converter recurses on the machine's stack
_MACROS = {
    **dict.fromkeys(("mathbbm", "mathds"), r"\mathbb{#1}"),
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    "mbox": r"\text{#1}",
    "pmb": r"\boldsymbol{#1}",
}
# What the converter lets pass, but would redefine a command, start a comment or end the formula's block elsewhere.
_UNSAFE = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|let)\b|\^\^|`|[^ -~]")
_ESCAPED = re.compile(r"\\[^a-zA-Z]")
_TEXT = re.compile(r"\\text[a-z]*\s*\{[^{}]*[&_^]")


if sys.platform == "emscripten":  # math-core has no wheel for the browser, where the page's worker lends us Temml
    from temml import typeset

    def _convert(latex: str, display: bool, lenient: bool) -> str | None:
        return typeset(latex, display, lenient, json.dumps({f"\\{name}": body for name, body in _MACROS.items()}))

else:
    from math_core import LatexError, LatexToMathML

    @cache
    def _converter(lenient: bool) -> LatexToMathML:
        return LatexToMathML(macros=_MACROS, ignore_unknown_commands=lenient, allow_unreliable_rendering=lenient)

    def _convert(latex: str, display: bool, lenient: bool) -> str | None:
        try:
            return _converter(lenient).convert_with_local_state(latex, displaystyle=display)
        except LatexError:
            return None


@lru_cache(maxsize=4096)
def converted(latex: str, display: bool = False, lenient: bool = False) -> str | None:
    """With `lenient`, an unknown command stands in the formula as it was typed."""
    depth = deepest = 0
    for character in latex:
        depth += (character == "{") - (character == "}")
        deepest = max(deepest, depth)
    if len(latex) > _LONGEST_FORMULA or deepest + latex.count(r"\left") / 2 > _DEEPEST_BRACES:
        return None
    return _convert(latex, display, lenient)


def is_plain_mathematics(latex: str) -> bool:
    """Whether an author's formula may be handed as it is to TeX, or to whatever displays Markdown."""
    bare = _ESCAPED.sub(" ", latex)
    return not (_UNSAFE.search(latex) or _TEXT.search(bare) or "%" in bare or "#" in bare) and bool(converted(latex))


def mathml(latex: str, display: bool = False, lenient: bool = False) -> str:
    """The formula, or where it cannot be converted, its source as text."""
    return converted(latex, display, lenient) or f'<code class="unset">{escape(latex)}</code>'
