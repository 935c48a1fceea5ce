"""A report as SARIF 2.1.0, for code scanning services and editors."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from derivations.check.results import FileProblem, Fix, Report, StepResult, Verdict
from derivations.version import __version__

from .wording import findings, message

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    Verdict.REFUTED: "The sides of a step differ at values that satisfy every given",
    Verdict.ILL_FORMED: "A step has no meaning: its shapes do not fit, or the like",
    Verdict.SUSPECT: "A step is false as read, and one small edit makes it provable",
    Verdict.TESTED: "A step held on every instance tried, but was not proved",
    Verdict.UNKNOWN: "A step was not read or not decided",
    Verdict.PROVED: "A step that a script declares wrong was proved",
    Verdict.ASSUMED: "A step that a script declares wrong was taken as given",
}

Json = dict[str, object]


def as_sarif(report: Report, strict: bool = False) -> str:
    rules = [{"id": verdict, "shortDescription": {"text": text}} for verdict, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "derivations", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": all(problem.warning for problem in report.problems),
                "toolExecutionNotifications": [_notification(problem) for problem in report.problems],
            }
        ],
        "results": [_result(steps, strict) for steps in findings(report.steps, strict)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(steps: list[StepResult], strict: bool) -> Json:
    step, *others = steps
    result: Json = {
        "ruleId": step.verdict,
        "level": "error" if any(each.fails(strict) for each in steps) else "warning",
        "message": _message(message(step)),
        "locations": [_location(step)],
    }
    if others:
        result["relatedLocations"] = [{"id": number, **_location(other)} for number, other in enumerate(others)]
    fix = next((each.fix for each in steps if each.fix), None)
    if fix and step.cell is None:
        result["fixes"] = [_fix(step.file, fix)]
    return result


def _location(step: StepResult) -> Json:
    physical: Json = {"artifactLocation": _artifact(step.file)}
    if step.cell is not None:  # the lines of a cell are not those of the notebook's file
        return {"physicalLocation": physical, "logicalLocations": [{"name": f"cell {step.cell}"}]}
    if step.line > 0:
        physical["region"] = {"startLine": step.line, "startColumn": max(step.column, 1)}
    return {"physicalLocation": physical}


def _fix(file: str, fix: Fix) -> Json:
    *above, last = fix.old.split("\n")
    region = {
        "startLine": fix.line,
        "startColumn": fix.column,
        "endLine": fix.line + len(above),
        "endColumn": (1 if above else fix.column) + len(last),
    }
    replacement = {"deletedRegion": region, "insertedContent": {"text": fix.new}}
    return {
        "description": {"text": "After this edit the step is proved"},
        "artifactChanges": [{"artifactLocation": _artifact(file), "replacements": [replacement]}],
    }


def _notification(problem: FileProblem) -> Json:
    return {
        "level": "warning" if problem.warning else "error",
        "message": _message(problem.message),
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(problem.file)}}],
    }


def _message(text: str) -> Json:
    """In a SARIF message `{0}` is a placeholder and `[a](b)` a link, and LaTeX is full of both."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _artifact(file: str) -> Json:
    path = Path(file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
