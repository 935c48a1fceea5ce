"""A report as JSON."""

import json
from dataclasses import asdict

from derivations.check.results import Report, StepResult

_VERSION = 1
_ONLY_IF_SET = (
    "cell",
    "derivation",
    "expected",
    "hint",
    "same_slip",
    "code",
    "rests_on",
    "remainder",
    "guesses",
    "ignored",
    "baseline",
)


def as_json(report: Report) -> str:
    data = {
        "version": _VERSION,
        "steps": [_step(step) for step in report.steps],
        "summary": report.summary,
        "problems": [asdict(problem) for problem in report.problems],
    }
    return json.dumps(data, indent=2) + "\n"


def _step(step: StepResult) -> dict[str, object]:
    fields = {key: value for key, value in asdict(step).items() if value or key not in _ONLY_IF_SET}
    if step.confirmed is None:
        del fields["confirmed"]
    return fields
