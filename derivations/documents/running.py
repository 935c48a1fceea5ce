"""Checking many documents: here, in workers, or on the caller's executor, with the same report from each."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from derivations.check.results import Options, Report

from .finding import Finder, Task
from .remembering import Reports
from .scanned import Scanned, check_task, failed, scan
from .spreading import SECONDS_A_STEP, Spreader
from .workers import SECONDS_TO_START, WorkerDied, Workers, cores

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .cache import Cache

_SHARES_OF_A_WORKER = 4  # a document that is more than one such share of all the work would keep the others waiting
_STEPS_OF_A_SMALL_ONE = 80
_MARKS_OF_TEXT = re.compile(r"[\n$]|\\[(\[]|\\begin\{")

PathLike = str | os.PathLike[str]


class Progress(Protocol):
    def __call__(self, name: str, advance: float = 1, total: float | None = None) -> None:
        """Of about `total` steps, this many more are done, in the named file."""


def check_notes(
    source: PathLike | Iterable[PathLike],
    *,
    path: PathLike | None = None,
    seed: int = 0,
    timeout: float | None = None,
    executor: "Executor | None" = None,
) -> Report:
    """Check Markdown or LaTeX text, or a document or folder, or several. No script is run, and no cache is used.

    A string is text if it holds a line break or a formula, and otherwise a path. With `path`, it is text, and is
    checked as if it were saved there. `timeout` is in seconds for a step. An executor gets one job for each file, so
    its workers must see the same files. A file that cannot be checked is among the report's `problems`.
    """
    if path is not None:
        if not isinstance(source, str):
            raise TypeError("with `path`, the source must be the text to check")
        finder = Finder(buffers={Path(path).resolve(): source})
        tasks = finder.paths([os.fspath(path)])
    elif isinstance(source, str) and _MARKS_OF_TEXT.search(source):
        tasks = (finder := Finder()).text(source, "<text>")
    else:
        paths: Iterable[PathLike] = [source] if isinstance(source, str | os.PathLike) else source
        tasks = (finder := Finder()).paths(os.fspath(each) for each in paths)
    options = Options(seed, timeout)
    reports = _on_executor(tasks, options, executor) if executor else (check_task(task, options) for task in tasks)
    return merged([Report(problems=tuple(finder.problems)), *reports])


def check_tasks(
    tasks: Sequence[Task],
    options: Options,
    jobs: int | None = 1,
    cache: "Cache | None" = None,
    progress: Progress = lambda name, advance=1, total=None: None,
) -> Iterator[Report]:
    """A report for each task, in their order, as soon as it is known. With `jobs` None, as many workers as pay.

    Small documents go to the workers whole. A large one is read here, and its obligations go to them.
    """
    stored = Reports(cache)
    scans = (scan(task, options) for task in tasks)
    items = [(stored.recall(item) or item) if isinstance(item, Scanned) else item for item in scans]
    waiting = [item for item in items if isinstance(item, Scanned)]
    total = sum(scanned.size for scanned in waiting)
    progress("", 0, total)
    with closing(Workers(jobs or min(cores(), 2 + int(total * SECONDS_A_STEP / SECONDS_TO_START)))) as workers:
        checked = _checked(waiting, workers, cache, progress)
        for item in items:
            yield stored.remember(item, next(checked)) if isinstance(item, Scanned) else item


def merged(reports: Iterable[Report]) -> Report:
    reports = list(reports)
    return Report(
        tuple(step for report in reports for step in report.steps),
        tuple(problem for report in reports for problem in report.problems),
    )


def _checked(
    documents: Sequence[Scanned], workers: Workers, cache: "Cache | None", progress: Progress
) -> Iterator[Report]:
    share = sum(scanned.size for scanned in documents) // (workers.count * _SHARES_OF_A_WORKER)
    for is_large, group in groupby(documents, lambda scanned: scanned.size > max(share, _STEPS_OF_A_SMALL_ONE)):
        alike = list(group)
        seconds = SECONDS_A_STEP * sum(1 + scanned.size for scanned in alike)
        if is_large or len(alike) == 1 or not workers.are_worth(seconds):
            yield from (_spread(scanned, workers, cache, progress) for scanned in alike)
        else:
            yield from _in_workers(alike, workers, cache, progress)


def _spread(scanned: Scanned, workers: Workers, cache: "Cache | None", progress: Progress) -> Report:
    left = scanned.size

    def advance(count: int) -> None:
        nonlocal left
        progress(scanned.file, min(count, left))
        left -= min(count, left)

    report = scanned.check(Spreader(scanned.options, cache, workers, advance))
    advance(left)
    return report


def _in_workers(
    documents: Sequence[Scanned], workers: Workers, cache: "Cache | None", progress: Progress
) -> Iterator[Report]:
    early: dict[int, Report] = {}
    turn, cache_file = 0, cache.file if cache else None
    for number, answer in workers.run([partial(_in_a_worker, each, cache_file) for each in documents]):
        done = documents[number]
        early[number] = failed(done.file, answer) if isinstance(answer, WorkerDied) else answer
        progress(done.file, done.size)
        while turn in early:
            yield early.pop(turn)
            turn += 1


def _in_a_worker(scanned: Scanned, cache_file: Path | None) -> Report:
    from .cache import Cache

    if cache_file is None:
        return scanned.check(Spreader(scanned.options))
    with closing(Cache(cache_file)) as cache:
        return scanned.check(Spreader(scanned.options, cache))


def _on_executor(tasks: Sequence[Task], options: Options, executor: "Executor") -> Iterator[Report]:
    futures = [executor.submit(check_task, task, options) for task in tasks]
    try:
        for task, future in zip(tasks, futures, strict=True):
            error = future.exception()
            yield failed(task.file, WorkerDied(f"{type(error).__name__}: {error}")) if error else future.result()
    finally:
        for future in futures:
            future.cancel()
