"""A report as workflow commands, which GitHub Actions shows as annotations on the lines."""

from collections import Counter
from typing import NamedTuple

from derivations.check.results import Report, StepResult, Verdict

from .excerpt import printable
from .spans import Texts
from .wording import counted, findings, message, summary

_MOST_SHOWN = 10  # of one level, in one step of a workflow
_IN_PROPERTY = str.maketrans({":": "%3A", ",": "%2C"})


class _Annotation(NamedTuple):
    level: str
    text: str
    properties: dict[str, object]

    def command(self) -> str:
        properties = self.properties.items()
        listed = ",".join(f"{name}={_escaped(str(value)).translate(_IN_PROPERTY)}" for name, value in properties)
        return f"::{self.level} {listed}::{_escaped(self.text)}"


def as_github(report: Report, texts: Texts, fail_on: Verdict = Verdict.REFUTED) -> str:
    annotations = [
        _Annotation("warning" if problem.warning else "error", problem.message, {"file": problem.file})
        for problem in report.problems
    ]
    annotations += [_finding(steps, texts, fail_on) for steps in findings(report.steps, fail_on)]
    for level, count in Counter(annotation.level for annotation in annotations).items():
        if count > _MOST_SHOWN:
            text = f"GitHub shows only {_MOST_SHOWN} of the {counted(count, level)}. The log of this step has them all."
            annotations.append(_Annotation("notice", text, {"title": "derivations"}))
    return "".join(f"{line}\n" for line in [*(annotation.command() for annotation in annotations), summary(report)])


def _finding(steps: list[StepResult], texts: Texts, fail_on: Verdict) -> _Annotation:
    step, text = steps[0], texts(steps[0].file)
    line, column = text.position(parts.sign.start) if (parts := text.parts(step)) else (step.line, step.column)
    title, words = f"derivations ({step.verdict})", message(step) + f"\ncode: {step.code}" * bool(step.code)
    level = "error" if any(each.fails(fail_on=fail_on) for each in steps) else "warning"
    return _Annotation(level, words, {"file": step.file, "line": line, "col": column, "title": title})


def _escaped(text: str) -> str:
    """The log is shown as a terminal would show it, so nothing may pass that steers one."""
    return "%0A".join(printable(line) for line in text.replace("%", "%25").split("\n"))
