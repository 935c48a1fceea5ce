"""Building the book and the site."""

from collections.abc import Callable, Sequence
from pathlib import Path

from derivations.report.pages.as_pdf import MissingTeX, typeset
from derivations.report.writing import write_atomically

from .browser.page import checker
from .browser.runtime import MissingRuntime, runtime
from .chapters import chapter
from .frame import CHECKER
from .manual import manual, pictures
from .site import site
from .volume import source

BOOK = "derivations"
_FETCHED = "build/fetched"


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
    try:
        files |= checker(runtime(root / _FETCHED))
    except MissingRuntime as missing:
        say(f"skipped: the page that checks a text in the browser, as {missing}")
    files |= site(chapters, manual(root), downloads, CHECKER in files)
    files |= {name: path.read_bytes() for name, path in pictures(root).items()}
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / file, content)
