"""`derivations check --fix`: the diff, the question and the writing."""

import difflib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from derivations.check.results import FileProblem, Report, Verdict
from derivations.documents.editing import Rewrite, fixable, rewrite
from derivations.read.scan import Source, UnreadableFile
from derivations.report.excerpt import Line, printable
from derivations.report.wording import counted
from derivations.report.writing import write_atomically

from .output import write

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def offer_fixes(report: Report, agreed: bool, stream: TextIO) -> tuple[bool, list[FileProblem]]:
    """Whether any file was changed, and the files that could not be."""
    rewrites, failures = [], []
    for file, steps in fixable(report.steps).items():
        try:
            rewrites.append(rewrite(file, steps))
        except UnreadableFile as error:
            failures.append(FileProblem(file, f"was not fixed: it {error}"))
    if not rewrites:
        left = any(step.fix and step.verdict is Verdict.SUSPECT for step in report.steps)
        print("No fix to apply." + " That of a suspect step is left to you." * left, file=sys.stderr)
        return False, failures
    write((line for each in rewrites for line in _diff(each)), stream)
    stream.flush()
    if not agreed and not _confirmed(_amount(rewrites)):
        print("Nothing was changed. With --yes, the fixes are applied without asking.\n", file=sys.stderr)
        return False, failures
    applied = []
    for each in rewrites:
        if cause := _apply(each):
            failures.append(FileProblem(each.file, f"was not fixed: it {cause}"))
        else:
            applied.append(each)
    print(f"Applied {_amount(applied)}.\n", file=sys.stderr)
    return bool(applied), failures


def _apply(change: Rewrite) -> str | None:
    """Gives the cause if the file was left as it was."""
    try:
        if not change.is_current():
            return "has changed since it was checked"
        write_atomically(Path(change.file), change.after)
    except UnreadableFile as error:
        return str(error)
    except OSError as error:
        return f"cannot be written: {error.strerror}"
    return None


def _amount(rewrites: list[Rewrite]) -> str:
    count = sum(each.count for each in rewrites)
    return f"{count} {'fix' if count == 1 else 'fixes'} to {counted(len(rewrites), 'file')}"


def _confirmed(amount: str) -> bool:
    print(f"Apply {amount}? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not (sys.stdin.isatty() and answer):
        print(file=sys.stderr)
    return answer.strip().lower() in ("y", "yes")


def _diff(change: Rewrite) -> Iterator[Line]:
    before, after = (
        Source.of(change.file, content.decode("utf-8-sig")).text.removesuffix("\n").split("\n")
        for content in (change.before, change.after)
    )
    for line in difflib.unified_diff(before, after, change.file, change.file, n=1, lineterm=""):
        yield [(printable(line), _DIFF_STYLES.get(line[:1], ""))]
    yield []
