"""Where a formula that has been opened ends."""

import re
from typing import NamedTuple

DISPLAY_ENVIRONMENTS = (
    r"(?:equation|align|x{0,2}alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq"
    r"|(?:sub)?numcases)\*?"
)
# Written without their wrapper by those whose renderer allows it; the parser needs to see these.
_BARE_ENVIRONMENTS = r"aligned|split|gathered"
OPENER = rf"\$\$?|\\[(\[]|\\begin\{{(?:{DISPLAY_ENVIRONMENTS}|{_BARE_ENVIRONMENTS}|math)\}}"

_CLOSERS = {r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "$`": "`$"}
_BLANK_LINE = r"\n[ \t>]*+(?=\n|```)"  # or a fence, which ends a paragraph too
_OPENS_DISPLAY = re.compile(rf"\\begin\{{{DISPLAY_ENVIRONMENTS}\}}")
_WORDS = r"\\(?:text[a-z]*|mbox|tag\*?|intertext)\{[^{}\n]*\}"  # may hold formulas of their own
R_CODE = r"`r [^`\n]{1,500}`"  # R Markdown puts its value in its place
_MARK = re.compile(rf"(?P<blank>{_BLANK_LINE})|{_WORDS}|{R_CODE}|\\(?:begin|end)\{{[a-zA-Z*]+\}}|\\.|\$\$?|`\$")
_DOUBLED_MARK = re.compile(rf"(?P<blank>{_BLANK_LINE})|\\\\[()\[\]](?![\d.]+[a-z]{{2}}\])|\\\\\\\\")
_TAKES_ARGUMENT = re.compile(r"alignat|IEEE|empheq|numcases")
_ARGUMENT = re.compile(r"\s*(?:\[[^\[\]]{0,200}\]\s*)?(?:\{(?P<content>(?:[^{}]|\{[^{}]{0,100}\}){0,100})\}|\d)")
_SENTENCE = re.compile(
    r"(?<![\\\w{])[^\W\d_]{2,} [^\W\d_]{2,} [^\W\d_]{2,}|[\u4e00-\u9fff]{4}|^ {0,3}#|```", re.MULTILINE
)
_IN_WORDS = re.compile(_WORDS)
_PRICE = re.compile(r"\d[\d.,]*[kKmM]?(?:[-–/]|[\s,;.)][^\\^_=<>]*)")
_PLAIN_WORDS = re.compile(r"[^\\^_=<>]*\s")


class Delimited(NamedTuple):
    start: int  # of the mathematics itself
    end: int
    after: int  # the closing delimiter


def is_display(opener: str) -> bool:
    return opener not in ("$", "$`", r"\(", r"\\(", r"\begin{math}")


def close(text: str, opener: str, start: int, limit: int) -> Delimited | None:
    """The formula whose `opener` ends at `start`, or None if that is a stray sign.

    The search ends at the next opener or paragraph, so one slip costs one formula, and scanning stays linear.
    """
    closer = _CLOSERS.get(opener, opener.replace(r"\begin", r"\end"))
    paragraph_end = None
    for mark in (_DOUBLED_MARK if opener.startswith("\\\\") else _MARK).finditer(text, start, limit):
        if mark[0] == closer or (opener == "$" and mark[0] in ("$$", "`$")):
            end = mark.start() + (mark[0] == "`$" != closer)
            if opener == "$" and _is_no_formula(text[start:end], text[end + 1 : end + 2]):
                return None
            if paragraph_end is not None and not _is_one_formula(text, opener, start, paragraph_end, end):
                return None
            return _inside(text, opener, Delimited(start, end, end + len(closer)))
        if mark[0] == opener or (mark["blank"] and not is_display(opener)):
            return None
        if opener == "$" and _OPENS_DISPLAY.match(mark[0]) and text[start : mark.start()].strip():
            return None
        if mark["blank"] and paragraph_end is None:
            paragraph_end = mark.start()
    return None


def _is_no_formula(content: str, following: str) -> bool:
    """Whether the second dollar sign opens something, as in "from $5 to $10" or "a stray $ before $x$"."""
    opens = following.isalnum() or following == "\\"
    if following.isdigit() and _PRICE.fullmatch(content):
        return True
    return opens and _PLAIN_WORDS.fullmatch(content) is not None and re.search(r"\s[a-z]{2,}\s", content) is not None


def _is_one_formula(text: str, opener: str, start: int, paragraph_end: int, end: int) -> bool:
    """Whether a display with a blank line in it is whole, or is a stray sign paired with the next display's."""
    if opener.startswith(r"\begin"):
        return True
    rest = _IN_WORDS.sub("", text[paragraph_end:end])
    if _SENTENCE.search(rest) or "$" in rest:
        return False
    if opener != "$$":
        return True
    # Both signs stand on lines of their own, and no formula follows the second as if that opened it.
    following = text[end + 2 : end + 200].partition("\n")
    alone = not text[start : start + 200].partition("\n")[0].strip() and not following[0].strip()
    return alone and not following[2].partition("\n")[0].strip()


def _inside(text: str, opener: str, found: Delimited) -> Delimited:
    if not opener.startswith(r"\begin"):
        return found
    if re.search(_BARE_ENVIRONMENTS, opener):
        return Delimited(found.start - len(opener), found.after, found.after)
    if _TAKES_ARGUMENT.search(opener) and (argument := _ARGUMENT.match(text, found.start, found.end)):
        if not ("numcases" in opener and (argument["content"] or "").strip()):  # there it is the left side
            return found._replace(start=argument.end())
    return found
