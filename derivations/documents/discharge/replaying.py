"""The readings of an attempt are worked out once. Its judgement, its fix and its hint all start from the first few."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from threading import Lock

from derivations.read.meaning.elaborate import elaborate
from derivations.read.meaning.facts import Fact
from derivations.read.meaning.reading import Claim, Conventions, Reading


class _Replay:
    def __init__(self, claim: Claim, facts: tuple[Fact, ...], conventions: Conventions) -> None:
        self._asked = claim, facts, conventions
        self._rest = elaborate(*self._asked)
        self._found: list[Reading | None] = []
        self._lock = Lock()

    def __iter__(self) -> Iterator[Reading]:
        for at in count():
            with self._lock:
                if at == len(self._found):
                    self._found.append(self._next())
            if (reading := self._found[at]) is None:
                return
            yield reading

    def _next(self) -> Reading | None:
        try:
            return next(self._rest, None)
        except BaseException:  # that ends the generator, and whoever asks next must meet the same obstacle
            self._rest = islice(elaborate(*self._asked), len(self._found), None)
            raise


elaborated = lru_cache(maxsize=256)(_Replay)
