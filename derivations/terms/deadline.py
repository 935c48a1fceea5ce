"""The time allowed for a step. Work is counted, so this is a last resort; it needs no signal and suits any thread."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .errors import LimitReached

_END: ContextVar[float | None] = ContextVar("end", default=None)


@contextmanager
def deadline(seconds: float | None) -> Iterator[None]:
    token = _END.set(None if seconds is None else time.monotonic() + seconds)
    try:
        yield
    finally:
        _END.reset(token)


def require_time() -> None:
    """For code that counts its work to call now and then."""
    if (end := _END.get()) is not None and time.monotonic() > end:
        raise LimitReached("the timeout for a step was reached")
