"""Doing the jobs of a document: each distinct one once, from the cache if it is there, and in workers if that pays."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from derivations.check.results import Options

from .jobs import Job
from .workers import WorkerDied, Workers

if TYPE_CHECKING:
    from .cache import Cache

JOBS_THAT_PAY = 40  # starting a worker costs about as much
_JOBS_IN_A_BATCH = 8  # neighbours share their facts, which are then sent and read once
_SECONDS_BETWEEN_WRITES = 1  # so much is lost to a kill


class _Answer(NamedTuple):
    text: str  # JSON. A fresh answer takes the same way as a stored one, so that the two cannot differ
    lasts: bool  # no timeout can have cut it short


@dataclass(frozen=True)
class Spreader:
    """`advance` hears how many more jobs are done. It may raise a `BaseException` to end the work."""

    options: Options
    cache: "Cache | None" = None
    workers: Workers | None = None
    advance: Callable[[int], None] = lambda count: None

    def __call__(self, jobs: Sequence[Job]) -> list[Any]:
        prefix = repr(self.options)
        keys = [prefix + job.key for job in jobs]
        texts = self.cache.get(keys) if self.cache else {}
        missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in texts}
        self.advance(len(jobs) - len(missing))
        texts |= self._done(missing)
        return [json.loads(texts[key]) for key in keys]

    def _done(self, jobs: Mapping[str, Job]) -> dict[str, str]:
        keys, texts, unwritten, written_at = list(jobs), {}, {}, time.monotonic()
        try:
            for number, answer in self._answers(list(jobs.values())):
                texts[keys[number]] = answer.text
                if answer.lasts:
                    unwritten[keys[number]] = answer.text
                if self.cache and time.monotonic() - written_at > _SECONDS_BETWEEN_WRITES:
                    self.cache.put(unwritten)
                    unwritten, written_at = {}, time.monotonic()
                self.advance(1)
        finally:
            if self.cache:
                self.cache.put(unwritten)
        return texts

    def _answers(self, jobs: Sequence[Job]) -> Iterator[tuple[int, _Answer]]:
        if self.workers is None or not self.workers.are_worth(len(jobs) / JOBS_THAT_PAY):
            yield from enumerate(_answer(job, self.options) for job in jobs)
            return
        starts = range(0, len(jobs), _JOBS_IN_A_BATCH)
        calls = [partial(_batch, jobs[start : start + _JOBS_IN_A_BATCH], self.options) for start in starts]
        with closing(self.workers.run(calls)) as batches:
            for batch, answers in batches:
                if isinstance(answers, WorkerDied):
                    raise answers
                for number, answer in enumerate(answers, starts[batch]):
                    yield number, answer or _answer(jobs[number], self.options)


def _answer(job: Job, options: Options) -> _Answer:
    start = time.monotonic()
    text = json.dumps(job.run(options), separators=(",", ":"))
    return _Answer(text, options.timeout is None or time.monotonic() - start < options.timeout)


def _batch(jobs: Sequence[Job], options: Options) -> list[_Answer | None]:
    """A job that raises is left to the parent, where the fault is reported as it is without workers."""
    answers: list[_Answer | None] = [None] * len(jobs)
    for number, job in enumerate(jobs):
        with suppress(Exception):
            answers[number] = _answer(job, options)
    return answers
