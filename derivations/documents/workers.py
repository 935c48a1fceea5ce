"""Worker processes that take one call at a time, so that the death of one loses one result.

A `ProcessPoolExecutor` fails every job that is waiting when a worker dies, and cannot stop one that is running.
`multiprocessing` is imported only when a worker starts: most runs need none, and a browser has none.
"""

from __future__ import annotations

import atexit
import gc
import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Answer = TypeVar("Answer")

SECONDS_TO_START = 0.4
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_rarely() -> None:
    """For a process of our own. Checking makes many small objects and few cycles, so the default wastes time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches them all once more as it exits


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerDied(Exception):
    """The message gives the cause."""


class Workers:
    """Up to `count` processes, each started when it is first needed."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._processes: dict[Connection, BaseProcess] = {}

    def are_worth(self, seconds: float) -> bool:
        """Whether so much work ends sooner if it is shared out. Two workers save half of it."""
        return self.count > 1 and (bool(self._processes) or seconds / 2 > SECONDS_TO_START)

    def run(self, calls: Sequence[Callable[[], Answer]]) -> Generator[tuple[int, Answer | WorkerDied], None, None]:
        """Each call's number and answer, as they come."""
        from multiprocessing.connection import wait

        waiting = list(enumerate(calls))[::-1]
        busy: dict[Connection, int] = {}

        def give_out() -> None:
            self._start(min(self.count, len(busy) + len(waiting)))
            for connection in [each for each in self._processes if each not in busy][: len(waiting)]:
                busy[connection], call = waiting.pop()
                with suppress(OSError):  # the worker is dead, as the wait for its answer will show
                    connection.send(call)

        try:
            give_out()
            while busy:
                ready = wait(list(busy))
                connection = next(connection for connection in busy if connection in ready)
                try:
                    answer = connection.recv()
                except (EOFError, OSError):
                    answer = WorkerDied(_cause(self._processes[connection]))
                    self._end(connection)
                number = busy.pop(connection)
                give_out()
                yield number, answer
        finally:
            for connection in busy.keys() & self._processes.keys():  # their answers would be taken for later ones
                self._end(connection)

    def close(self) -> None:
        for connection in list(self._processes):
            self._end(connection)

    def _start(self, count: int) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")  # forking is unsafe beside the progress bar's thread
        while len(self._processes) < count:
            with _interrupts_held():
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                theirs.close()
                self._processes[ours] = process

    def _end(self, connection: Connection) -> None:
        process = self._processes.pop(connection)
        process.kill()
        process.join()
        connection.close()


def _serve(connection: Connection) -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    collect_garbage_rarely()
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            connection.send(connection.recv()())


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits the mask, so Ctrl-C cannot make it print a traceback while it starts."""
    from multiprocessing import resource_tracker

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
