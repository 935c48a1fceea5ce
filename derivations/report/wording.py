"""What every format says about results, in the same words."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_letters

from derivations.check.results import Counterexample, Fix, Place, Report, SinceBaseline, StepResult, Verdict

_LONGEST_QUOTED_FIX = 40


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


def places(claims: Iterable[Place], file: str) -> str:
    """As seen from this file."""
    return ", ".join(f"line {each.line}" if each.file == file else f"{each.file}:{each.line}" for each in claims)


def claim(step: StepResult) -> str:
    return " ".join(f"{step.lhs} {step.relation} {step.rhs}".split())


def findings(
    steps: Iterable[StepResult], fail_on: Verdict = Verdict.REFUTED, with_known: bool = False
) -> list[list[StepResult]]:
    """The steps that need the author's eye. A wrong row breaks two links, which make one finding."""
    found: list[list[StepResult]] = []
    follows_one = False
    for step in steps:
        is_silent = step.expected or step.ignored or (step.baseline is SinceBaseline.KNOWN and not with_known)
        is_finding = step.fails(fail_on=fail_on) or (step.verdict.is_flagged and not is_silent)
        if is_finding and step.same_slip and follows_one and found[-1][0].file == step.file:
            found[-1].append(step)
        elif is_finding:
            found.append([step])
        follows_one = is_finding
    return found


def headline(step: StepResult) -> str:
    if step.baseline is SinceBaseline.REGRESSED:
        return f"was proved before it was edited: {step.reason}"
    return f"declared wrong, but not shown to be: {step.reason}" if step.expected and step.fails() else step.reason


def caveats(step: StepResult) -> list[tuple[str, str]]:
    """What a verdict leaves to the reader, each with its name."""
    found = [("guessed", guess) for guess in step.guesses]
    if step.rests_on:
        found.append(("rests on", f"{places(step.rests_on, step.file)}, not proved"))
    if step.remainder:
        found.append(("left to show", step.remainder))
    if step.confirmed is False:
        found.append(("note", "the proof could not be tried on numbers as well"))
    return found


def values(counterexample: Counterexample) -> list[str]:
    return [f"{symbol} = {value}".replace(" = ≈", " ≈ ", 1) for symbol, value in counterexample.values.items()]


def message(step: StepResult) -> str:
    """A step's verdict with all that goes with it, as plain lines."""
    lines = [f"{step.verdict}: {headline(step)}".removesuffix(": ")]
    if step.cell is not None:
        lines.append(f"in cell {step.cell}, line {step.line}, column {step.column}")
    if example := step.counterexample:
        at = f"at {', '.join(values(example))} " if example.values else ""
        lines.append(f"counterexample: {at}the left side is {example.lhs} and the right side is {example.rhs}")
    if fix := step.fix:
        lines.append(f"fix: replace `{fix.old}` with `{fix.new}`" if fix.old else f"fix: insert `{fix.new}`")
    lines += [f"{name}: {text}" for name, text in caveats(step)]
    if step.hint:
        lines.append(f"add: {step.hint}")
    return "\n".join(lines)


def causes(steps: Iterable[StepResult]) -> list[Cause]:
    """The causes of the unknown steps, from the one that holds up the most."""
    groups = defaultdict(list)
    for step in steps:
        if step.verdict is Verdict.UNKNOWN and not step.ignored:
            groups[step.hint or step.reason].append(step)
    ordered = sorted(groups.values(), key=lambda group: (-len(group), group[0].hint is None))
    return [Cause(group[0].reason, group[0].hint, tuple(group)) for group in ordered]


def summary(report: Report) -> str:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in report.summary.items() if count)
    text = f"{counted(len(report.steps), 'step')}: {counts}" if report.steps else "No step was found"
    if expected := sum(step.expected and step.verdict.is_wrong for step in report.steps):
        text += f" ({expected} wrong on purpose)"
    if ignored := sum(step.ignored for step in report.steps):
        text += f"; {ignored:,} ignored"
    if known := sum(step.baseline is SinceBaseline.KNOWN and step.verdict.is_flagged for step in report.steps):
        text += f"; {known:,} known from the baseline"
    if unread := sum(not problem.warning for problem in report.problems):
        text += f"; {counted(unread, 'file')} could not be checked"
    return f"{text}.{_conditional_proofs(report)}"


def _conditional_proofs(report: Report) -> str:
    proofs = [step for step in report.steps if step.verdict is Verdict.PROVED]
    counts = {
        "a line that is not proved": sum(bool(step.rests_on) for step in proofs),
        "a guess": sum(bool(step.guesses) for step in proofs),
    }
    parts = [f"{counted(count, 'proof')} rest{'s' * (count == 1)} on {what}" for what, count in counts.items() if count]
    return f" {', and '.join(parts)}." if parts else ""


def unchanged_ends(fix: Fix) -> tuple[int, int]:
    """How much of its start and of its end a fix leaves alone, without cutting a word or a command in two."""
    head = len(os.path.commonprefix([fix.old, fix.new]))
    while head and _is_within_word(fix, head):
        head -= 1
    tail = len(os.path.commonprefix([fix.old[head:][::-1], fix.new[head:][::-1]]))
    while tail and _is_within_word(fix, -tail):
        tail -= 1
    return head, tail


def _is_within_word(fix: Fix, at: int) -> bool:
    return any(
        text[at:][:1].isalpha() and text[:at].rstrip(ascii_letters).endswith("\\") for text in (fix.old, fix.new)
    )


def fix_in_words(fix: Fix) -> str:
    head, tail = unchanged_ends(fix)
    old, new = (" ".join(text[head : len(text) - tail].split()) for text in (fix.old, fix.new))
    if len(old) + len(new) > _LONGEST_QUOTED_FIX:
        return "rewrite the side" if new else "delete a part of the side"
    return f"replace `{old}` with `{new}`" if old and new else f"insert `{new}`" if new else f"delete `{old}`"
