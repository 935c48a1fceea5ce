"""The front page, the manual and the catalogue as static pages in one folder."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from derivations.report.pages.as_html import article
from derivations.report.web.shell import document, stylesheet, text

from .chapters import PREFACE, SUBTITLE, TABLE_HEADING, TITLE, Chapter
from .comparisons.table import COLUMNS
from .frame import CATALOGUE, CHECKER, FRONT, MANUAL, framed
from .manual import ManualPage

_STYLE = "style.css"
_POLICY = "default-src 'none'; style-src 'unsafe-inline' 'self' file:; font-src data:; img-src data: 'self' file:"
_WALK = "manual-walk.html"
_PICTURE = "manual-report.png"


def site(
    chapters: Sequence[Chapter], manual: Sequence[ManualPage], downloads: dict[str, str], has_checker: bool
) -> dict[str, str]:
    """The text of each file. `downloads` are other files to link to, with their words. Figures are `NAME.svg`."""
    pages = [each.page for each in chapters]
    catalogue = [(CATALOGUE, "The catalogue", _catalogue(chapters, downloads))] + [
        (f"{page.name}.html", page.title, article(page, pages, "{}.html".format, numbered=True) + _end(chapter))
        for page, chapter in zip(pages, chapters, strict=True)
    ]
    front = [(FRONT, TITLE, _front(chapters, has_checker))]
    head = f'<link rel="stylesheet" href="{_STYLE}">'
    files = {
        file: document(title, framed(part, body, has_checker), head, _POLICY)
        for part, ordered in ((FRONT, front), (MANUAL, manual), (CATALOGUE, catalogue))
        for file, title, body in _in_sequence(ordered)
    }
    return files | {_STYLE: stylesheet("".join(files.values()), "site")}


def _in_sequence(pages: Sequence[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """Each page ends with links to its neighbours."""
    for at, (file, title, body) in enumerate(pages):
        links = [_link(before, f"← {words}", "prev") for before, words, _ in pages[:at][-1:]]
        links += [_link(after, f"{words} →", "next") for after, words, _ in pages[at + 1 : at + 2]]
        onward = f'<nav class="onward">{"".join(links)}</nav>' if links else ""
        yield file, title, f'<main class="{file.removesuffix(".html")}-page">\n{body}\n{onward}</main>'


def _link(file: str, words: str, kind: str = "plain") -> str:
    return f'<a class="{kind}" href="{escape(file)}">{text(words)}</a>'


def _front(chapters: Sequence[Chapter], has_checker: bool) -> str:
    ways = [_link(CHECKER, "Check a text in your browser", "button")] * has_checker
    ways.append(_link(_WALK, "Take the ten-minute walk", "button"))
    return f"""<h1>Find the slip in your derivation</h1>
<p class="lead">Check your own notes and papers as they are, in Markdown, LaTeX or notebooks. Each step is proved
for all sizes, shown wrong with a counterexample and a fix, or left open with what would settle it.</p>
<p class="ways">{"".join(ways)}</p>
<figure><img src="{_PICTURE}" alt="A report that shows a wrong step of a note, before and after its fix"></figure>
<div class="cards">
<section><h2>{_link(MANUAL, "The manual")}</h2><p>How to check a note or a whole book from the command line, in your
editor and in CI, and what each verdict means.</p></section>
<section><h2>{_link(CATALOGUE, "The catalogue")}</h2><p>{len(chapters)} derivations from machine learning and
statistics, in which every step has its reason and its verdict.</p></section>
</div>"""


def _catalogue(chapters: Sequence[Chapter], downloads: dict[str, str]) -> str:
    derived = (
        f"<li>{_link(f'{each.page.name}.html', each.page.title)}<br><small>{text(each.summary)}.</small></li>"
        for each in chapters
    )
    return "\n".join(
        [
            f"<h1>The catalogue</h1><p><i>{SUBTITLE}</i></p>",
            f"<ol>{''.join(derived)}</ol>",
            f"<p>The catalogue as one book: {', '.join(_link(*each) for each in downloads.items())}.</p>",
            "<h2>How to read it</h2>",
            *(f"<p>{text(each)}</p>" for each in PREFACE),
        ]
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in cells)}</tr>"


def _end(chapter: Chapter) -> str:
    rows = _row("th", COLUMNS) + "".join(_row("td", each.cells()) for each in chapter.table.lines)
    markup = f'\n<h2>{TABLE_HEADING}</h2><p>{text(chapter.table.caption)}</p><table class="numbers">{rows}</table>'
    if chapter.figure:
        image = f'<img src="{chapter.page.name}.svg" alt="Figure: {escape(chapter.page.title)}">'
        markup += f"\n<figure>{image}<figcaption>{text(chapter.figure.caption)}</figcaption></figure>"
    return markup
