"""New text for a formula, written as its author would: in their macros, around their labels and line breaks."""

import re
from collections.abc import Mapping

from .traced import Traced

_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_LONGEST_COMMAND = 64
_NOTE = r"\\(?:label|tag\*?)\s*\{(?:[^{}]|\{[^{}]*\})*\}|(?<!\\)%[^\n]*\n?|<!--.*?-->"
_SEAM = rf"(?:{_NOTE}|\n(?:[ \t]*>)+|\s|\\\\(?:\[[^\[\]]*\])?|&|\\(?:q?quad|nonumber|notag)\b)+"
_UNSEEN = rf"{_NOTE}|[\s>]"


def spaced(text: str, start: int, end: int, new: str) -> str:
    """`new`, with the spaces that keep it from running into a command on either side of `text[start:end]`."""
    before, after = text[max(0, start - _LONGEST_COMMAND) : start], text[end : end + 1]
    if (new + after)[:1].isalpha() and _ENDS_IN_COMMAND.search(before):
        new = " " + new
    return new + " " * bool(after.isalpha() and _ENDS_IN_COMMAND.search(new))


def in_macros(new: str, formula: Traced, source: str) -> str:
    """With the author's call in place of whatever a call in the formula expands to."""
    calls = _calls(formula, source)
    # A macro for a lone letter or sign says what that means in one place, and nothing about another.
    return _replaced(new, {made: call for call, made in calls.items() if len(made) > 1})


def expanded(new: str, formula: Traced, source: str) -> str:
    """The reverse of `in_macros` and `with_layout`."""
    return _replaced(re.sub(_NOTE, " ", new), _calls(formula, source))


def _calls(formula: Traced, source: str) -> dict[str, str]:
    calls = {}
    for start, end in dict.fromkeys(zip(formula.starts, formula.ends, strict=True)):
        if end - start > 1 and source[start] == "\\":
            low, high = formula.made_by(start, end)
            if formula.origin(low, high) == (start, end) and not re.search(_NOTE, source[start:end]):
                calls[source[start:end]] = formula.text[low:high].strip()
    return calls


def _replaced(text: str, table: Mapping[str, str]) -> str:
    """Whole tokens only, and the longest first."""
    keys = sorted(filter(None, table), key=len, reverse=True)
    whole = [re.escape(key) + "(?![a-zA-Z])" * bool(_ENDS_IN_COMMAND.search(key)) for key in keys]

    def replacement(found: re.Match[str]) -> str:
        return spaced(text, *found.span(), table[found[0]]) if found[0] in table else found[0]

    return re.sub("|".join([*whole, r"\\(?:[a-zA-Z]+|.)"]), replacement, text)


def with_layout(new: str, old: str) -> str:
    """With the labels, comments and line breaks of the source text that it replaces."""
    done = ""
    for seam in re.findall(_SEAM, old):
        if "\n" not in seam and not re.search(_NOTE, seam):
            continue
        alike = (each for each in re.finditer(_SEAM, new) if re.sub(_UNSEEN, "", each[0]) == re.sub(_UNSEEN, "", seam))
        if found := next((each for each in alike if "\n" in each[0] or "\\\\" in each[0]), None):
            done, new = done + new[: found.start()] + seam, new[found.end() :]
        elif r"\begin" in old + new or "\\\\" in new:  # a break that is added would make another row
            new += "".join(re.findall(_NOTE, seam))
        else:
            done, new = done + new + seam, ""
    return done + new
