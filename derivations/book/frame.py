"""What every page of the site has at its top."""

from html import escape

from .chapters import TITLE

FRONT = "index.html"
CHECKER = "check.html"
MANUAL = "manual.html"
CATALOGUE = "catalogue.html"
_PARTS = {CHECKER: "Check a text", MANUAL: "Manual", CATALOGUE: "Catalogue"}


def framed(part: str, body: str, has_checker: bool) -> str:
    """`part` is the first page of the part of the site that this body belongs to."""
    links = "".join(
        f'<a href="{file}"{" aria-current=true" * (file == part)}>{words}</a>'
        for file, words in _PARTS.items()
        if has_checker or file != CHECKER
    )
    return f'<header class="top"><nav><a class="name" href="{FRONT}">{escape(TITLE)}</a>{links}</nav></header>\n{body}'
