"""The catalogue and the manual as static pages in one folder."""

from collections.abc import Iterable, Sequence
from html import escape

from derivations.report.pages.as_html import article
from derivations.report.web.shell import document, stylesheet, text

from .chapters import PREFACE, SUBTITLE, TABLE_HEADING, TITLE, Chapter
from .comparisons.table import COLUMNS
from .manual import CONTENTS, ManualPage

_STYLE = "style.css"


def site(chapters: Sequence[Chapter], manual: Sequence[ManualPage], downloads: dict[str, str]) -> dict[str, str]:
    """The text of each file. `downloads` are other files to link to, with their words. Figures are `NAME.svg`."""
    pages = [each.page for each in chapters]
    derived = [
        (f"{page.name}.html", page.title, article(page, pages, "{}.html".format, f"{number}.") + _end(chapter))
        for number, (page, chapter) in enumerate(zip(pages, chapters, strict=True), 1)
    ]
    ordered = [(CONTENTS, TITLE, _contents(chapters, manual, downloads)), *derived, *manual]
    files = {}
    for at, (file, title, body) in enumerate(ordered):
        links = [_link(CONTENTS, "Contents")]
        links += [_link(ordered[at - 1][0], f"← {ordered[at - 1][1]}")] if at > 1 else []
        links += [_link(after, f"{words} →") for after, words, _ in ordered[at + 1 : at + 2]]
        navigation = f"<nav>{''.join(links)}</nav>" if at else ""
        files[file] = document(title, f"{navigation}\n<main>\n{body}\n</main>\n{navigation}", _STYLE)
    return files | {_STYLE: stylesheet("".join(files.values()))}


def _link(file: str, words: str) -> str:
    return f'<a href="{escape(file)}">{text(words)}</a>'


def _contents(chapters: Sequence[Chapter], manual: Sequence[ManualPage], downloads: dict[str, str]) -> str:
    derived = (
        f"<li>{_link(f'{each.page.name}.html', each.page.title)}<br><small>{text(each.summary)}.</small></li>"
        for each in chapters
    )
    return "\n".join(
        [
            f"<h1>{TITLE}</h1><p><i>{SUBTITLE}</i></p>",
            *(f"<p>{text(each)}</p>" for each in PREFACE),
            f"<p>The catalogue as one book: {', '.join(_link(*each) for each in downloads.items())}.</p>",
            f"<h2>The catalogue</h2><ol>{''.join(derived)}</ol>",
            f"<h2>The manual</h2><ul>{''.join(f'<li>{_link(each.file, each.title)}</li>' for each in manual)}</ul>",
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
