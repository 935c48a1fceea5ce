"""Doing the jobs of a document: each distinct one once, from the cache if it is there, and in workers if that pays."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from derivations.check.results import Options
from derivations.records import record

from .jobs import Job
from .workers import WorkerDied, Workers

if TYPE_CHECKING:
    from .cache import Cache

SECONDS_A_STEP = 0.015  # a first guess, for deciding whether workers pay
_JOBS_TO_TIME = 3
_MOST_IN_A_BATCH = 8  # neighbours share their facts, which are then sent and read once
_BATCHES_FOR_A_WORKER = 16  # at least, so that none is left waiting long for another's last one
_SECONDS_BETWEEN_WRITES = 1  # so much is lost to a kill


class _Answer(NamedTuple):
    text: str  # JSON. A fresh answer takes the same way as a stored one, so that the two cannot differ
    lasts: bool  # no timeout can have cut it short


@record
class Spreader:
    """`advance` hears how many more jobs are done. `pause` is called often. Either may raise to end the work."""

    options: Options
    cache: "Cache | None" = None
    workers: Workers | None = None
    advance: Callable[[int], None] = lambda count: None
    pause: Callable[[], None] = lambda: None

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
        """Here, until the pace so far shows that the rest are worth sharing out."""
        since = 0.0
        for done, job in enumerate(jobs):
            if done == 1:  # the first one loaded the engines
                since = time.process_time()
            pace = (time.process_time() - since) / (done - 1) if done > _JOBS_TO_TIME else SECONDS_A_STEP
            if self.workers and len(jobs) - done > 1 and self.workers.are_worth(pace * (len(jobs) - done)):
                yield from self._shared_out(jobs, done, self.workers)
                return
            yield done, _answer(job, self.options)

    def _shared_out(self, jobs: Sequence[Job], first: int, workers: Workers) -> Iterator[tuple[int, _Answer]]:
        size = min(_MOST_IN_A_BATCH, 1 + (len(jobs) - first) // (workers.count * _BATCHES_FOR_A_WORKER))
        starts = range(first, len(jobs), size)
        calls = [partial(_batch, jobs[start : start + size], self.options) for start in starts]
        with closing(workers.run(calls)) as batches:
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
