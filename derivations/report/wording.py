"""What every format says about results, in the same words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from derivations.check.results import Counterexample, Report, StepResult, Verdict


@dataclass(frozen=True)
class Cause:
    """Unknown steps that one change would settle."""

    reason: str
    hint: str | None
    steps: tuple[StepResult, ...]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def place(step: StepResult) -> str:
    cell = "" if step.cell is None else f":cell {step.cell}"
    return f"{step.file}{cell}:{step.line}:{step.column}"


def findings(steps: Iterable[StepResult], strict: bool = False) -> list[list[StepResult]]:
    """The steps that need the author's eye. A wrong row breaks two links, which make one finding."""
    found: list[list[StepResult]] = []
    for step in steps:
        if step.fails(strict) or (step.verdict.is_flagged and not step.expected):
            if step.same_slip and found and found[-1][0].file == step.file:
                found[-1].append(step)
            else:
                found.append([step])
    return found


def headline(step: StepResult) -> str:
    return f"declared wrong, but not shown to be: {step.reason}" if step.expected and step.fails() else step.reason


def values(counterexample: Counterexample) -> list[str]:
    return [f"{symbol} = {value}".replace(" = ≈", " ≈ ", 1) for symbol, value in counterexample.values.items()]


def message(step: StepResult) -> str:
    """A step's verdict with all that goes with it, as plain lines."""
    lines = [f"{step.verdict}: {headline(step)}"]
    if step.cell is not None:
        lines.append(f"in cell {step.cell}, line {step.line}, column {step.column}")
    if example := step.counterexample:
        at = f"at {', '.join(values(example))} " if example.values else ""
        lines.append(f"counterexample: {at}the left side is {example.lhs} and the right side is {example.rhs}")
    if fix := step.fix:
        lines.append(f"fix: replace `{fix.old}` with `{fix.new}`" if fix.old else f"fix: insert `{fix.new}`")
    if step.hint:
        lines.append(f"add: {step.hint}")
    return "\n".join(lines)


def causes(steps: Iterable[StepResult]) -> list[Cause]:
    """The causes of the unknown steps, from the one that holds up the most."""
    groups = defaultdict(list)
    for step in steps:
        if step.verdict is Verdict.UNKNOWN:
            groups[step.hint or step.reason].append(step)
    ordered = sorted(groups.values(), key=lambda group: (-len(group), group[0].hint is None))
    return [Cause(group[0].reason, group[0].hint, tuple(group)) for group in ordered]


def summary(report: Report) -> str:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in report.summary.items() if count)
    text = f"{counted(len(report.steps), 'step')}: {counts}" if report.steps else "No step was found"
    if expected := sum(step.expected and step.verdict.is_wrong for step in report.steps):
        text += f" ({expected} wrong on purpose)"
    if unread := sum(not problem.warning for problem in report.problems):
        text += f"; {counted(unread, 'file')} could not be checked"
    return text + "."
