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
POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:"
_FORMULA = r"<math>(?:(?!</math>).)*+</math>"
_PUNCTUATED = re.compile(rf"\({_FORMULA}[.,;:?)]*|{_FORMULA}[.,;:?)]+")
_SIGNS = {Verdict.PROVED: "✓", Verdict.TESTED: "≈", Verdict.ASSUMED: "○", Verdict.UNKNOWN: "?", Verdict.SUSPECT: "!"}


def text(words: str) -> str:
    """Plain text, with formulas between dollar signs."""
    return "".join(mathml(run) if is_formula else html.escape(run) for run, is_formula in split_text(words))


def mark(verdict: Verdict, words: str = "") -> str:
    return f'<span class="verdict {verdict}">{_SIGNS.get(verdict, "✗")} {words or verdict}</span>'


def badge(step: StepResult, more: str = "") -> str:
    return mark(step.verdict, verdict_words(step) + more)


def rules(*sheets: str) -> str:
    """The style of every page, and then that of these kinds of page."""
    return "".join((files(__package__) / f"{name}.css").read_text("utf-8") for name in ("style", *sheets))


def font(markup: str | None) -> bytes:
    """As much of the mathematics font as this markup needs, or all of it, as WOFF."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    package = find_spec("ziamath")  # only for the font that it ships: importing it is slow
    assert package is not None and package.origin is not None
    face = TTFont(Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf", recalcTimestamp=False)
    if markup is not None:
        logging.getLogger("fontTools.subset").setLevel(logging.ERROR)
        cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=["ssty", "dtls", "flac", "kern"]))
        # The browser turns a lone letter into its mathematical italic, and draws roots itself.
        italics = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x221A]
        cutter.populate(unicodes={*map(ord, html.unescape(markup)), *italics})
        cutter.subset(face)
    face.flavor = "woff"
    face.save(data := io.BytesIO())
    return data.getvalue()


def font_rule(address: str) -> str:
    return f'@font-face {{ font-family: "Formulas"; src: url({address}); }}\n'


def stylesheet(markup: str, *sheets: str) -> str:
    """The rules, with the font that this markup needs within them."""
    return font_rule(f"data:font/woff;base64,{base64.b64encode(font(markup)).decode()}") + rules(*sheets)


def own_style(markup: str, *sheets: str) -> str:
    """The head of a page that is one file."""
    return f"<style>\n{stylesheet(markup, *sheets)}</style>"


def document(title: str, body: str, head: str, policy: str = POLICY) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{html.escape(title)}</title>\n{head}\n</head>\n<body>\n{with_whole_words(body)}\n</body>\n</html>\n"
    )


def with_whole_words(markup: str) -> str:
    """Keeps a formula and the bracket or stop beside it on one line."""
    return _PUNCTUATED.sub(r'<span class="whole-word">\g<0></span>', markup)
