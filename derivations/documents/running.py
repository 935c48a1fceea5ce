"""Checking many documents: here, in workers, or on the caller's executor, with the same report from each."""

import atexit
import gc
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from derivations.check.results import FileProblem, Options, Report
from derivations.read.scan import UnreadableFile

from .finding import Finder, Task

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Starting workers costs about as much as checking this much.
_BYTES_THAT_PAY = 30_000
_BYTES_FOR_A_FILE = 500
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_MARKS_OF_TEXT = re.compile(r"[\n$]|\\[(\[]|\\begin\{")

PathLike = str | os.PathLike[str]


def check_notes(
    source: PathLike | Iterable[PathLike],
    *,
    seed: int = 0,
    timeout: float | None = None,
    executor: "Executor | None" = None,
) -> Report:
    """Check Markdown or LaTeX text, or a document or folder, or several. No script is run.

    A string is text if it holds a line break or a formula, and otherwise a path. `timeout` is in seconds for a step.
    An executor gets one job for each file, so its workers must see the same files. A file that cannot be checked is
    among the report's `problems`.
    """
    finder = Finder()
    if isinstance(source, str) and _MARKS_OF_TEXT.search(source):
        tasks = finder.text(source, "<text>")
    else:
        paths: Iterable[PathLike] = [source] if isinstance(source, str | os.PathLike) else source
        tasks = finder.paths(os.fspath(path) for path in paths)
    reports = check_tasks(tasks, Options(seed, timeout), executor=executor)
    return merged([Report(problems=tuple(finder.problems)), *reports])


def check_tasks(
    tasks: Sequence[Task],
    options: Options,
    jobs: int | None = 1,
    executor: "Executor | None" = None,
    progress: Callable[[str], None] = lambda file: None,
) -> list[Report]:
    """A report for each task, in their order. With `jobs` None, workers are started if that pays."""
    work = partial(check_task, options=options)
    if executor is not None:
        answers = _on_executor(work, tasks, executor)
    elif (count := min(jobs or _jobs_that_pay(tasks), len(tasks))) > 1:
        answers = _in_workers(work, tasks, count)
    else:
        answers = enumerate(map(work, tasks))
    reports = {}
    for number, report in answers:
        reports[number] = report
        progress(tasks[number].file)
    return [reports[number] for number in range(len(tasks))]


def collect_garbage_rarely() -> None:
    """For a process of our own. Checking makes many small objects and few cycles, so the default wastes time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches them all once more as it exits


def check_task(task: Task, options: Options) -> Report:
    from .checking import check_document

    try:
        document = task.scan()
        steps = check_document(document, options)
    except UnreadableFile as error:
        return _failed(task, str(error))
    except MemoryError:
        return _failed(task, "was not checked: memory ran out")
    except Exception as error:  # a defect of ours must not cost the other files their results
        return _failed(task, f"was not checked: {_described(error)}")
    return Report(tuple(steps), tuple(FileProblem(task.file, warning, warning=True) for warning in document.warnings))


def merged(reports: Sequence[Report]) -> Report:
    return Report(
        tuple(step for report in reports for step in report.steps),
        tuple(problem for report in reports for problem in report.problems),
    )


def _failed(task: Task, message: str) -> Report:
    return Report(problems=(FileProblem(task.file, message),))


def _described(error: Exception) -> str:
    from traceback import extract_tb

    place = extract_tb(error.__traceback__)[-1]
    file = "/".join(Path(place.filename).parts[-2:])
    return f"internal error at {file}:{place.lineno} ({type(error).__name__}: {error})"


def _jobs_that_pay(tasks: Sequence[Task]) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 1 + sum(task.size + _BYTES_FOR_A_FILE for task in tasks) // _BYTES_THAT_PAY)


def _in_workers(work: Callable[[Task], Report], tasks: Sequence[Task], count: int) -> Iterator[tuple[int, Report]]:
    from .workers import Died, run_in_workers

    largest_first = sorted(range(len(tasks)), key=lambda number: -tasks[number].size)
    for turn, answer in run_in_workers(
        work, [tasks[number] for number in largest_first], count, collect_garbage_rarely
    ):
        number = largest_first[turn]
        yield number, _lost(tasks[number], answer.cause) if isinstance(answer, Died) else answer


def _on_executor(
    work: Callable[[Task], Report], tasks: Sequence[Task], executor: "Executor"
) -> Iterator[tuple[int, Report]]:
    futures = [executor.submit(work, task) for task in tasks]
    try:
        for number, future in enumerate(futures):
            error = future.exception()
            yield number, _lost(tasks[number], f"{type(error).__name__}: {error}") if error else future.result()
    finally:
        for future in futures:
            future.cancel()


def _lost(task: Task, cause: str) -> Report:
    return _failed(task, f"was not checked: its worker died ({cause})")
