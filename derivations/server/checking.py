"""Checking one buffer among the others of its project."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from derivations.check.results import FileProblem, Options, Report, StepResult
from derivations.documents.cache import Cache
from derivations.documents.finding import Finder, Task
from derivations.documents.scanned import Scanned, scan
from derivations.documents.settings import Settings
from derivations.documents.spreading import Spreader
from derivations.read.scan import SUFFIXES, Document, Source
from derivations.report.spans import FileText

from . import nearby
from .memos import forget

_MANY_STEPS = 150  # with fewer, the whole is checked about as soon as a part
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
    is_whole: bool = True  # or only the steps near an edit are new, and the others are as they were before it

    def shows_as(self, other: "Checked") -> bool:
        return (self.steps, self.problems, self.settings) == (other.steps, other.problems, other.settings)

    def depends_on(self, path: Path) -> bool:
        return path.name == "pyproject.toml" or bool(self.document and path in self.document.dependencies)


class Checker:
    """For one thread, as its caches are."""

    def __init__(self, no_cache: bool) -> None:
        self._in_memory = Cache(None)
        self._on_disk = self._in_memory if no_cache else Cache.of_user()
        self._checks = 0

    def check(
        self, buffer: Buffer, buffers: Mapping[Path, str], before: Checked | None, pause: Callable[[], None]
    ) -> Iterator[Checked]:
        """The last is whole. `pause` is called often, and may raise a `BaseException` to end the work."""
        self._checks += 1
        if self._checks % _CHECKS_BETWEEN_CLEARINGS == 0:
            forget()
        text = FileText(buffer.text)
        finder = Finder(force_exclude=True, buffers=buffers)
        if (task := _task(buffer, finder)) is None:
            yield Checked(text, problems=tuple(finder.problems))
            return
        if isinstance(scanned := scan(task, Options()), Report):
            yield Checked(text, problems=scanned.problems)
            return
        store = self._in_memory if task.settings.no_cache else self._on_disk
        spreader = Spreader(scanned.options, store, advance=lambda count: pause(), pause=pause)
        is_own = cache(lambda file: buffer.path is None or Path(file).resolve() == buffer.path)
        sources = [each for each in scanned.document.sources if is_own(each.file) and each.cell is None]
        if before and sources and len(before.steps) >= _MANY_STEPS and before.text.raw != text.raw:
            steps = _near_the_edit(scanned, sources[0], spreader, before, text)
            yield Checked(text, steps, before.problems, task.settings, scanned.document, is_whole=False)
        report = scanned.check(spreader)
        steps = tuple(step for step in report.steps if is_own(step.file))
        yield Checked(text, steps, report.problems, task.settings, scanned.document)


def _near_the_edit(
    scanned: Scanned, source: Source, spreader: Spreader, before: Checked, text: FileText
) -> tuple[StepResult, ...]:
    change = nearby.change_between(before.text, text)
    if not (formulas := nearby.formulas_near(change, scanned.document, source)):
        return tuple(nearby.merged(before.steps, change, (), range(change.first, change.first)))
    part = replace(scanned, document=nearby.up_to(formulas[-1], scanned.document))
    lines = range(nearby.lines_of(formulas[0]).start, nearby.lines_of(formulas[-1]).stop)
    return tuple(nearby.merged(before.steps, change, part.check(spreader, set(formulas)).steps, lines))


def _task(buffer: Buffer, finder: Finder) -> Task | None:
    """None for a file that is excluded, or that is no document, such as a package of macros."""
    if buffer.path is None:
        return next(iter(finder.text(buffer.text, "untitled.tex" if buffer.is_latex else "untitled.md")), None)
    if buffer.path.suffix.lower() not in SUFFIXES:
        return None
    return next(iter(finder.paths([str(buffer.path)])), None)  # the chapters that it includes come after it
