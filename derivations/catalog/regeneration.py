"""Re-deriving the catalogue, and writing its pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.check.results import Report

from . import NAMES, SUMMARIES, derive

_INDEX = "README.md"


@dataclass(frozen=True)
class Regeneration:
    report: Report
    written: tuple[Path, ...]
    stale: tuple[Path, ...]  # with `check`: the pages that are missing, or differ from what would be written


def regenerate(
    names: Sequence[str], out: Path, check: bool = False, progress: Callable[[str], None] = lambda name: None
) -> Regeneration:
    """The named derivations, or with no name all of them and their index. With `check`, nothing is written."""
    from derivations.report.pages import markdown

    pages = []
    for name in dict.fromkeys(names or NAMES):
        progress(name)
        pages.append(derive(name).page)
    texts = {out / f"{page.name}.md": markdown(page) for page in pages}
    if len(pages) == len(NAMES):
        texts[out / _INDEX] = _index()
    report = Report(tuple(step for page in pages for step in page.steps))
    if check:
        return Regeneration(report, (), tuple(path for path, text in texts.items() if not _holds(path, text)))
    out.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return Regeneration(report, tuple(texts), ())


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(encoding="utf-8", errors="replace") == text


def _index() -> str:
    rows = "".join(f"| [{name}]({name}.md) | {summary} |\n" for name, summary in SUMMARIES.items())
    return (
        "# The catalogue\n\n"
        "`derivations regenerate` writes these pages from the scripts in `derivations/catalog/`.\n\n"
        f"| page | derives |\n| --- | --- |\n{rows}"
    )
