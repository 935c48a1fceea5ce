"""Checking one buffer among the others of its project."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from derivations.check.results import FileProblem, Options, Report, StepResult
from derivations.documents.cache import Cache
from derivations.documents.finding import Finder, Task
from derivations.documents.scanned import scan
from derivations.documents.settings import Settings
from derivations.documents.spreading import Spreader
from derivations.read.scan import SUFFIXES, Document
from derivations.report.spans import FileText

from .memos import forget

_CHECKS_BETWEEN_CLEARINGS = 250  # the one after a clearing has to parse its whole document again


@dataclass(frozen=True)
class Buffer:
    text: str
    path: Path | None  # resolved; None if it was never saved
    is_latex: bool = False


@dataclass(frozen=True)
class Checked:
    """The steps are those that stand in the buffer itself."""

    text: FileText
    steps: tuple[StepResult, ...] = ()
    problems: tuple[FileProblem, ...] = ()
    settings: Settings = field(default_factory=Settings)
    document: Document | None = None

    def depends_on(self, path: Path) -> bool:
        return path.name == "pyproject.toml" or bool(self.document and path in self.document.dependencies)


class Checker:
    """For one thread, as its caches are."""

    def __init__(self, no_cache: bool) -> None:
        self._in_memory = Cache(None)
        self._on_disk = self._in_memory if no_cache else Cache.of_user()
        self._checks = 0

    def check(self, buffer: Buffer, buffers: Mapping[Path, str], advance: Callable[[int], None]) -> Checked:
        """`advance` is called between any two obligations, and may raise a `BaseException` to end the work."""
        self._checks += 1
        if self._checks % _CHECKS_BETWEEN_CLEARINGS == 0:
            forget()
        text = FileText(buffer.text)
        finder = Finder(force_exclude=True, buffers=buffers)
        if (task := _task(buffer, finder)) is None:
            return Checked(text, problems=tuple(finder.problems))
        scanned = scan(task, Options())
        if isinstance(scanned, Report):
            return Checked(text, problems=scanned.problems)
        store = self._in_memory if task.settings.no_cache else self._on_disk
        report = scanned.check(Spreader(scanned.options, store, advance=advance))
        is_own = cache(lambda file: buffer.path is None or Path(file).resolve() == buffer.path)
        steps = tuple(step for step in report.steps if is_own(step.file))
        return Checked(text, steps, report.problems, task.settings, scanned.document)


def _task(buffer: Buffer, finder: Finder) -> Task | None:
    """None for a file that is excluded, or that is no document, such as a package of macros."""
    if buffer.path is None:
        return next(iter(finder.text(buffer.text, "untitled.tex" if buffer.is_latex else "untitled.md")), None)
    if buffer.path.suffix.lower() not in SUFFIXES:
        return None
    return next(iter(finder.paths([str(buffer.path)])), None)  # the chapters that it includes come after it
