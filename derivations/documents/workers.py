"""Worker processes that take one job at a time, so that the death of one loses one result.

A `ProcessPoolExecutor` fails every job that is waiting when a worker dies, and cannot stop one that is running.
"""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Died:
    cause: str


def run_in_workers(
    work: Callable[[Job], Answer], jobs: Sequence[Job], count: int, prepare: Callable[[], None]
) -> Iterator[tuple[int, Answer | Died]]:
    """Each job's number and answer, as they come. Each worker calls `prepare` first."""
    waiting = list(enumerate(jobs))[::-1]
    processes: dict[Connection, BaseProcess] = {}
    busy: dict[Connection, int] = {}

    def give(connection: Connection) -> None:
        busy[connection], job = waiting.pop()
        with suppress(OSError):  # the worker is dead, as the wait for its answer will show
            connection.send(job)

    try:
        while waiting or busy:
            with _interrupts_held():
                started = dict(_start(work, prepare) for _ in range(min(count - len(busy), len(waiting))))
                processes |= started
            for connection in started:
                give(connection)
            ready = wait(list(busy))
            for connection in [connection for connection in busy if connection in ready]:
                number = busy.pop(connection)
                try:
                    answer = connection.recv()
                except (EOFError, OSError):
                    yield number, Died(_cause(processes[connection]))
                    continue
                if waiting:
                    give(connection)
                yield number, answer
    finally:
        for connection, process in processes.items():
            process.kill()
            process.join()
            connection.close()


def _start(work: Callable[[Job], Answer], prepare: Callable[[], None]) -> tuple[Connection, BaseProcess]:
    context = multiprocessing.get_context("spawn")  # forking is unsafe beside the progress bar's thread
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, prepare, theirs), daemon=True)
    process.start()
    theirs.close()
    return ours, process


def _serve(work: Callable[[Job], Answer], prepare: Callable[[], None], connection: Connection) -> None:
    prepare()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            connection.send(work(connection.recv()))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits the mask, so Ctrl-C cannot make it print a traceback while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # its own start would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cause(process: BaseProcess) -> str:
    process.join()
    code = process.exitcode or 0
    return f"signal {-code}: {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
