"""What the command prints: results on standard output, problems and progress on standard error."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TextIO

from derivations.check.results import FileProblem, Report
from derivations.read.scan import Source, UnreadableFile, read_sources
from derivations.report.excerpt import Line, printable

_WIDTH = 120  # when the output is no terminal
_LEAST_WIDTH = 60


def write(lines: Iterable[Line], stream: TextIO) -> None:
    if not _wants_colour(stream):
        stream.writelines("".join(text for text, _ in line).rstrip() + "\n" for line in lines)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, force_terminal=True, soft_wrap=True)
    with console.capture() as captured:
        for line in lines:
            console.print(Text.assemble(*line))
    stream.write(captured.get())


def _wants_colour(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (stream.isatty() or bool(os.environ.get("FORCE_COLOR")))


def fail(message: str) -> int:
    """Say why the call cannot be carried out. Gives the exit status."""
    write([[("error", "bold red"), (f": {printable(message)}", "")]], sys.stderr)
    return 2


def show_problems(problems: Iterable[FileProblem]) -> None:
    for problem in problems:
        kind = ("warning", "bold yellow") if problem.warning else ("error", "bold red")
        write([[kind, (printable(f": {problem.file}: {problem.message}"), "")]], sys.stderr)


def show(report: Report, format: str = "text", strict: bool = False, verbose: bool = False, piped: str = "") -> None:
    """`piped` is the text that came on standard input."""
    show_problems(report.problems)
    if format == "json":
        from derivations.report.data import as_json

        sys.stdout.write(as_json(report))
    elif format == "sarif":
        from derivations.report.sarif import as_sarif

        sys.stdout.write(as_sarif(report, strict))
    elif format == "github":
        from derivations.report.github import as_github

        sys.stdout.write(as_github(report, strict))
    else:
        from derivations.report.terminal import Terminal

        width = max(_LEAST_WIDTH, shutil.get_terminal_size().columns) if sys.stdout.isatty() else _WIDTH
        write(Terminal(_source_lines(piped), width, strict, verbose).lines(report), sys.stdout)


def _source_lines(piped: str) -> Callable[[str, int | None], list[str]]:
    @lru_cache(maxsize=1)
    def cells(file: str) -> dict[int | None, list[str]]:
        try:
            sources = [Source.of(file, piped)] if file == "-" else read_sources(file)
        except UnreadableFile:
            return {}
        return {source.cell: source.text.split("\n") for source in sources}

    return lambda file, cell: cells(file).get(cell, [])


@contextmanager
def progress(total: int) -> Iterator[Callable[[str], None]]:
    """A bar on a terminal, for more than one item. Gives the function to call with the name of each."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda name: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda name: bar.update(task, advance=1, description=printable(name))
