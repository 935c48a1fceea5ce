"""What the command prints: results on standard output, problems and progress on standard error."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from derivations.check.results import FileProblem, Report, Verdict
from derivations.report.excerpt import Line, printable
from derivations.report.spans import texts
from derivations.report.terminal import Terminal

if TYPE_CHECKING:
    from rich.progress import Progress

_WIDTH = 120  # when the output is no terminal
_LEAST_WIDTH = 60
_SECONDS_BEFORE_A_BAR = 0.3


def write(lines: Iterable[Line], stream: TextIO) -> None:
    stream.write(_coloured(lines, stream) if _wants_colour(stream) else _plain(lines))
    stream.flush()


def _plain(lines: Iterable[Line]) -> str:
    return "".join("".join(text for text, _ in line).rstrip() + "\n" for line in lines)


def _coloured(lines: Iterable[Line], stream: TextIO) -> str:
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, force_terminal=True, soft_wrap=True)
    with console.capture() as captured:
        for line in lines:
            console.print(Text.assemble(*line))
    return captured.get()


def _wants_colour(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (stream.isatty() or bool(os.environ.get("FORCE_COLOR")))


def width_of(stream: TextIO) -> int:
    return max(_LEAST_WIDTH, shutil.get_terminal_size().columns) if stream.isatty() else _WIDTH


def fail(message: str) -> int:
    """Say why the call cannot be carried out. Gives the exit status."""
    write([[("error", "bold red"), (f": {printable(message)}", "")]], sys.stderr)
    return 2


def show_problems(problems: Iterable[FileProblem]) -> None:
    for problem in problems:
        kind = ("warning", "bold yellow") if problem.warning else ("error", "bold red")
        write([[kind, (printable(f": {problem.file}: {problem.message}"), "")]], sys.stderr)


class Bar:
    """Progress on a terminal, once a run has taken long enough to need it."""

    def __init__(self, total: float, unit: str) -> None:
        self._total, self._unit, self._done = total, unit, 0.0
        self._due = time.monotonic() + _SECONDS_BEFORE_A_BAR if sys.stderr.isatty() else float("inf")
        self._shown: Progress | None = None

    def __call__(self, name: str, advance: float = 1, total: float | None = None) -> None:
        self._done += advance
        self._total = self._total if total is None else total
        if self._done < self._total and time.monotonic() > self._due:
            bar = self._shown or self._show()
            bar.update(bar.task_ids[0], completed=self._done, total=self._total, description=printable(name))

    def clear(self) -> None:
        """Makes way for other output. The next advance brings the bar back."""
        if self._shown:
            self._shown.stop()
            self._shown = None

    def _show(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        columns = BarColumn(), MofNCompleteColumn(), self._unit, TextColumn("{task.description}", markup=False)
        self._shown = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._shown.add_task("", completed=int(self._done), total=self._total)
        self._shown.start()
        return self._shown


@contextmanager
def progress(total: int = 0, unit: str = "") -> Iterator[Bar]:
    bar = Bar(total, unit)
    try:
        yield bar
    finally:
        bar.clear()


class Printer:
    """Prints a report in one format. `unsaved` holds the text that came on standard input."""

    def __init__(
        self,
        format: str = "text",
        fail_on: Verdict = Verdict.REFUTED,
        verbose: bool = False,
        unsaved: Mapping[str, str] | None = None,
    ) -> None:
        self._format = format
        self._terminal = Terminal(texts(unsaved or {}), width_of(sys.stdout), fail_on, verbose)

    def part(self, report: Report, bar: Bar | None = None) -> None:
        """What can be said of some files before the rest are checked."""
        lines = list(self._terminal.findings(report.steps)) if self._format == "text" else []
        if lines or report.problems:
            if bar:
                bar.clear()
            show_problems(report.problems)
            write(lines, sys.stdout)

    def end(self, report: Report) -> None:
        """The whole report, after each of its parts."""
        terminal = self._terminal
        if self._format == "json":
            from derivations.report.data import as_json

            sys.stdout.write(as_json(report))
        elif self._format == "sarif":
            from derivations.report.sarif import as_sarif

            sys.stdout.write(as_sarif(report, terminal.texts, terminal.fail_on))
        elif self._format == "github":
            from derivations.report.github import as_github

            sys.stdout.write(as_github(report, terminal.texts, terminal.fail_on))
        else:
            write(terminal.ending(report), sys.stdout)
        sys.stdout.flush()


def show(report: Report, format: str = "text") -> None:
    printer = Printer(format)
    printer.part(report)
    printer.end(report)
