"""Whole reports in the cache, so that a document which has not changed is only scanned."""

import json
import pickle
from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from derivations.check.results import Counterexample, FileProblem, Fix, Place, Report, StepResult, Verdict

from .scanned import Scanned

if TYPE_CHECKING:
    from .cache import Cache

_FIELDS: dict[str, Callable[[Any], object]] = {
    "verdict": Verdict,
    "counterexample": lambda fields: Counterexample(**fields),
    "fix": lambda fields: Fix(**fields),
    "rests_on": lambda places: tuple(Place(**fields) for fields in places),
}


class Reports:
    """Nothing is kept under a timeout, which makes a report depend on the machine's load."""

    def __init__(self, cache: "Cache | None") -> None:
        self._cache = cache
        self._keys: dict[Scanned, str] = {}

    def recall(self, scanned: Scanned) -> Report | None:
        if self._cache is None or scanned.options.timeout is not None:
            return None
        key = f"report {sha256(pickle.dumps(scanned)).hexdigest()}"  # the pickle is never stored or loaded
        if (text := self._cache.get([key]).get(key)) is None:
            self._keys[scanned] = key
            return None
        data = json.loads(text)
        return Report(tuple(map(_step, data["steps"])), tuple(FileProblem(**fields) for fields in data["problems"]))

    def remember(self, scanned: Scanned, report: Report) -> Report:
        """For a document that could not be recalled. A failure is not kept: it may be the machine's."""
        key = self._keys.pop(scanned, None)
        if self._cache and key and all(problem.warning for problem in report.problems):
            self._cache.put({key: json.dumps(report, default=_set_fields, separators=(",", ":"))})
        return report


def _set_fields(value: object) -> dict[str, object]:
    if isinstance(value, StepResult):
        return {name: held for name, held in vars(value).items() if held != getattr(StepResult, name, ...)}
    return vars(value)


def _step(fields: dict[str, Any]) -> StepResult:
    plain: dict[str, Any] = {name: tuple(held) if isinstance(held, list) else held for name, held in fields.items()}
    plain.update((name, read(fields[name])) for name, read in _FIELDS.items() if name in fields)
    return StepResult(**plain)
