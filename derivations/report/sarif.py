"""A report as SARIF 2.1.0, with all that GitHub's code scanning requires."""

import json
import os
from collections import Counter
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from derivations.check.results import FileProblem, Report, SinceBaseline, StepResult, Verdict
from derivations.version import __version__

from .codes import CODES
from .spans import FileText, Span, Texts
from .wording import claim, findings, message

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_WITHOUT_A_CODE = {
    Verdict.REFUTED: "The sides of a step differ at values that satisfy every given",
    Verdict.ILL_FORMED: "A step has no meaning: its shapes do not fit, or the like",
    Verdict.SUSPECT: "A step is false as read, and one small edit makes it provable",
    Verdict.TESTED: "A step held on every instance tried, but was not proved",
    Verdict.UNKNOWN: "A step was not read or not decided",
    Verdict.PROVED: "A step that a script declares wrong was proved",
    Verdict.ASSUMED: "A step that should have been decided was taken as given",
}
_GENERAL_HELP = "The message says why. Run `derivations check -v` on the file to see what the step was checked against."

Json = dict[str, object]


def as_sarif(report: Report, texts: Texts, fail_on: Verdict = Verdict.REFUTED) -> str:
    """Findings that a baseline knows are kept, as notes: a service takes one that is missing for mended."""
    found = findings(report.steps, fail_on, with_known=True)
    rules = {_rule_id(steps[0]): _rule(steps[0]) for steps in found}
    seen: Counter[tuple[str, str]] = Counter()
    run = {
        "tool": {"driver": {"name": "derivations", "version": __version__, "rules": list(rules.values())}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": all(problem.warning for problem in report.problems),
                "toolExecutionNotifications": [_notification(problem) for problem in report.problems],
            }
        ],
        "results": [_result(steps, texts, fail_on) | _fingerprint(steps[0], seen) for steps in found],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule_id(step: StepResult) -> str:
    return step.code or step.verdict


def _rule(step: StepResult) -> Json:
    code = CODES.get(step.code or "")
    title, advice = (code.title, code.help) if code else (_WITHOUT_A_CODE[step.verdict], _GENERAL_HELP)
    return {
        "id": _rule_id(step),
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. {advice}"},
        "help": {"text": advice},
    }


def _result(steps: list[StepResult], texts: Texts, fail_on: Verdict) -> Json:
    step, *others = steps
    text, is_known = texts(step.file), all(each.baseline is SinceBaseline.KNOWN for each in steps)
    result: Json = {
        "ruleId": _rule_id(step),
        "level": "error" if any(each.fails(fail_on=fail_on) for each in steps) else "note" if is_known else "warning",
        "message": _message(message(step)),
        "locations": [_location(step, text)],
        "properties": {"verdict": step.verdict},
    }
    if step.baseline:
        result["baselineState"] = "unchanged" if is_known else "new"
    if others:
        result["relatedLocations"] = [{"id": number, **_location(other, text)} for number, other in enumerate(others)]
    fix = next((each.fix for each in steps if each.fix), None)
    if change := fix and text.replacement(step.cell, fix):
        replacement = {"deletedRegion": _region(text, Span(*change[:2])), "insertedContent": {"text": change.new}}
        changes = [{"artifactLocation": _artifact(step.file), "replacements": [replacement]}]
        result["fixes"] = [{"description": {"text": "After this edit the step is proved"}, "artifactChanges": changes}]
    return result


def _fingerprint(step: StepResult, seen: Counter[tuple[str, str]]) -> Json:
    """By the step's text and its number among equals, so that an alert follows a step that is moved."""
    text = "".join(claim(step).split())
    seen[step.file, text] += 1
    digest = sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
    return {"partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[step.file, text]}"}}


def _location(step: StepResult, text: FileText) -> Json:
    line, column = max(step.line, 1), max(step.column, 1)
    region: Json = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1}
    if parts := text.parts(step):
        region = _region(text, parts.claimed)
    location: Json = {"physicalLocation": {"artifactLocation": _artifact(step.file), "region": region}}
    return location if step.cell is None else location | {"logicalLocations": [{"name": f"cell {step.cell}"}]}


def _region(text: FileText, span: Span) -> Json:
    start, end = map(text.position, span)
    return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}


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
