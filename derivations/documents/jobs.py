"""All costly work is a job: a pure function of its own content, which can be cached or run in another process."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Protocol

from derivations.check.results import Options


class Job(Protocol):
    @property
    def key(self) -> str:
        """Equal for equal content, in every process and wherever the text stands."""

    def run(self, options: Options) -> Any:
        """The answer, as JSON holds it."""


DischargeAll = Callable[[Sequence[Job]], list[Any]]


def in_turn(jobs: Sequence[Job], options: Options) -> list[Any]:
    answers = {key: job.run(options) for key, job in {job.key: job for job in jobs}.items()}
    return [answers[job.key] for job in jobs]


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@lru_cache(maxsize=32768)
def digest_of(content: object) -> str:
    """Of something whose `repr` is free of places."""
    return digest(repr(content))
