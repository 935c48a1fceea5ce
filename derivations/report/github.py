"""A report as workflow commands, which GitHub Actions shows as annotations on the lines."""

from derivations.check.results import Report

from .wording import findings, message, summary

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def as_github(report: Report, strict: bool = False) -> str:
    lines = [_command(not problem.warning, problem.message, file=problem.file) for problem in report.problems]
    for step, *_ in findings(report.steps, strict):
        # The lines of a cell are not those of the notebook's file, so there the message gives the place.
        place = {"line": step.line, "col": step.column} if step.cell is None else {}
        title = f"derivations ({step.verdict})"
        lines.append(_command(step.fails(strict), message(step), file=step.file, **place, title=title))
    return "".join(f"{line}\n" for line in [*lines, summary(report)])


def _command(is_error: bool, text: str, **properties: object) -> str:
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{'error' if is_error else 'warning'} {listed}::{text.translate(_MESSAGE)}"
