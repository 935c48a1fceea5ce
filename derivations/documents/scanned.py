"""One document from its task to its report. Whatever goes wrong with it costs no other file its results."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from derivations.check.results import FileProblem, Options, Report, StepResult
from derivations.read.scan import Display, Document, Formula, UnreadableFile
from derivations.records import unique

from .finding import Task
from .spreading import Spreader
from .workers import WorkerDied

_RELATION = re.compile(r"(?<![_^]\{\w)[=<>≤≥]|\\(?:[lg]eq?|propto|approx|sim)\b")


@unique
class Scanned:
    """All that the report on a document depends on."""

    file: str
    document: Document
    options: Options
    ignored_codes: tuple[str, ...]

    @cached_property
    def size(self) -> int:
        """About how many steps it has."""
        displays = (block.formula.text for block in self.document.blocks if isinstance(block, Display))
        return sum(len(_RELATION.findall(text)) for text in displays)

    def check(self, spreader: Spreader, only: Container[Formula] | None = None) -> Report:
        from .checking import check_document

        try:
            steps = check_document(self.document, self.options, spreader, only=only, pause=spreader.pause)
        except Exception as error:
            return failed(self.file, error)
        warnings = (FileProblem(self.file, warning, warning=True) for warning in self.document.warnings)
        return Report(
            tuple(self._silenced(step) for step in steps if self.document.reports(step.file)), tuple(warnings)
        )

    def _silenced(self, step: StepResult) -> StepResult:
        return replace(step, ignored=True) if step.code in self.ignored_codes else step


def scan(task: Task, options: Options) -> Scanned | Report:
    """A report if the file cannot be scanned."""
    try:
        document = task.scan()
    except Exception as error:
        return failed(task.file, error)
    return Scanned(task.file, document, replace(options, conventions=task.settings.conventions), task.settings.ignore)


def check_task(task: Task, options: Options) -> Report:
    """In this process, with no cache."""
    scanned = scan(task, options)
    return scanned if isinstance(scanned, Report) else scanned.check(Spreader(scanned.options))


def failed(file: str, error: Exception) -> Report:
    message = str(error) if isinstance(error, UnreadableFile) else f"was not checked: {_described(error)}"
    return Report(problems=(FileProblem(file, message),))


def _described(error: Exception) -> str:
    from traceback import extract_tb

    if isinstance(error, WorkerDied):
        return f"its worker died ({error})"
    if isinstance(error, MemoryError):
        return "memory ran out"
    place = extract_tb(error.__traceback__)[-1]
    file = "/".join(Path(place.filename).parts[-2:])
    return f"internal error at {file}:{place.lineno} ({type(error).__name__}: {error})"
