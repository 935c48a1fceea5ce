"""Re-deriving the catalogue, and writing its pages."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from derivations.check.results import Report, StepResult
from derivations.documents.workers import WorkerDied, Workers

from . import NAMES, SUMMARIES, derive

_INDEX = "README.md"
_FEW = 3  # scripts, which end sooner in this process than in new ones
_Derived = tuple[str, Sequence[StepResult]]  # a page and its steps


@dataclass(frozen=True)
class Regeneration:
    report: Report
    written: tuple[Path, ...]
    stale: tuple[Path, ...]  # with `check`: the pages that are missing, or differ from what would be written


def regenerate(
    names: Sequence[str],
    out: Path,
    check: bool = False,
    progress: Callable[[str], None] = lambda name: None,
    jobs: int = 1,
) -> Regeneration:
    """The named derivations, or with no name all of them and their index. With `check`, nothing is written."""
    names, pages = list(dict.fromkeys(names or NAMES)), {}
    for name, page in _as_they_end(names, jobs):
        progress(name)
        pages[name] = page
    texts = {out / f"{name}.md": pages[name][0] for name in names}
    if len(pages) == len(NAMES):
        texts[out / _INDEX] = _index()
    report = Report(tuple(step for name in names for step in pages[name][1]))
    if check:
        return Regeneration(report, (), tuple(path for path, text in texts.items() if not _holds(path, text)))
    out.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return Regeneration(report, tuple(texts), ())


def _as_they_end(names: Sequence[str], jobs: int) -> Iterator[tuple[str, _Derived]]:
    if jobs == 1 or len(names) <= _FEW:
        yield from zip(names, map(_derived, names), strict=True)
        return
    names = names[::-1]  # the longest come last in the catalogue, and no worker should end on one
    with closing(Workers(jobs)) as workers:
        for number, answer in workers.run([partial(_derived, name) for name in names]):
            if isinstance(answer, WorkerDied):
                raise ChildProcessError(f"the process that derived {names[number]} ended with {answer}")
            yield names[number], answer


def _derived(name: str) -> _Derived:
    from derivations.report.pages import markdown

    page = derive(name).page
    return markdown(page), page.steps


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(encoding="utf-8", errors="replace") == text


def _index() -> str:
    rows = "".join(f"| [{name}]({name}.md) | {summary} |\n" for name, summary in SUMMARIES.items())
    return (
        "# The catalogue\n\n"
        "`derivations regenerate` writes these pages from the scripts in `derivations/catalog/`.\n\n"
        f"| page | derives |\n| --- | --- |\n{rows}"
    )
