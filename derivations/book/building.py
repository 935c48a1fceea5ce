"""Building the book and the site."""

from collections.abc import Callable, Sequence
from pathlib import Path

from derivations.report.pages.as_pdf import MissingTeX, typeset
from derivations.report.writing import write_atomically

from .chapters import chapter
from .manual import manual
from .site import site
from .volume import source

BOOK = "derivations"


def build(folder: Path, names: Sequence[str], root: Path, say: Callable[[str], None]) -> None:
    """`root` holds the manual. Nothing is written until all is made, so a failure leaves an earlier build whole."""
    chapters = []
    for number, name in enumerate(names, 1):
        say(f"[{number}/{len(names)}] {name}")
        chapters.append(chapter(name))
    drawings = {each.page.name: each.figure for each in chapters if each.figure}
    figures = {f"{name}.pdf": each.pdf for name, each in drawings.items()}
    latex = source(chapters)
    files: dict[str, str | bytes] = {f"{BOOK}.tex": latex, **figures}
    files |= {f"{name}.svg": each.svg for name, each in drawings.items()}
    say("typesetting the book")
    try:
        files[f"{BOOK}.pdf"], files[f"{BOOK}.log"] = typeset(latex, figures)
    except MissingTeX as missing:
        say(f"skipped: {missing}")
    say("writing the site")
    downloads = {
        file: words for file, words in ((f"{BOOK}.pdf", "PDF"), (f"{BOOK}.tex", "LaTeX source")) if file in files
    }
    files |= site(chapters, manual(root), downloads)
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        write_atomically(folder / file, content)
