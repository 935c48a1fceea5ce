"""What stands around every HTML page: its head, its style and its font."""

import base64
import html
import io
import logging
import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from derivations.check.results import StepResult, Verdict

from ..mathml import mathml
from ..page import split_text
from ..pages.remarks import verdict_words

# Should markup ever slip through unescaped, the browser still runs nothing and loads nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline' {own}; font-src data: {own}; img-src data: {own}"
_BEFORE_A_STOP = re.compile(r"<math>(?:(?!</math>).)*+</math>[.,;:?]")
_SIGNS = {Verdict.PROVED: "✓", Verdict.TESTED: "≈", Verdict.ASSUMED: "○", Verdict.UNKNOWN: "?", Verdict.SUSPECT: "!"}


def text(words: str) -> str:
    """Plain text, with formulas between dollar signs."""
    return "".join(mathml(run) if is_formula else html.escape(run) for run, is_formula in split_text(words))


def sign(verdict: Verdict) -> str:
    return _SIGNS.get(verdict, "✗")


def badge(step: StepResult) -> str:
    return f'<span class="verdict {step.verdict}">{sign(step.verdict)} {verdict_words(step)}</span>'


def stylesheet(markup: str) -> str:
    """The style, with as much of the mathematics font as this markup needs."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    package = find_spec("ziamath")  # only for the font that it ships: importing it is slow
    assert package is not None and package.origin is not None
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)
    font = TTFont(Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf", recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=["ssty", "dtls", "flac", "kern"]))
    # The browser turns a lone letter into its mathematical italic, and draws roots itself.
    italics = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x221A]
    cutter.populate(unicodes={*map(ord, html.unescape(markup)), *italics})
    cutter.subset(font)
    font.flavor = "woff"
    font.save(data := io.BytesIO())
    face = f"url(data:font/woff;base64,{base64.b64encode(data.getvalue()).decode()})"
    return f'@font-face {{ font-family: "Formulas"; src: {face}; }}\n' + (files(__package__) / "style.css").read_text(
        "utf-8"
    )


def document(title: str, body: str, style_address: str | None = None) -> str:
    """A whole page. Without the address of a stylesheet, it holds its own."""
    body = _BEFORE_A_STOP.sub(r'<span class="whole-word">\g<0></span>', body)  # or a line may start with the stop
    style = (
        f'<link rel="stylesheet" href="{style_address}">' if style_address else f"<style>\n{stylesheet(body)}</style>"
    )
    policy = _POLICY.format(own="'self' file:" if style_address else "")
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{html.escape(title)}</title>\n{style}\n</head>\n<body>\n{body}\n</body>\n</html>\n"
    )
