"""`derivations check --fix`: the diff, the questions and the writing."""

import difflib
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

from derivations.check.results import FileProblem, Report, StepResult
from derivations.documents.editing import Original, fixable
from derivations.read.scan import Source, UnreadableFile
from derivations.report.excerpt import Line, printable
from derivations.report.spans import texts
from derivations.report.terminal import Terminal
from derivations.report.wording import counted

from .output import width_of, write

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class Fixer:
    """Offers the fixes of wrong steps together, and those of suspect steps one by one."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._originals: dict[str, Original] = {}
        self.failures: list[FileProblem] = []

    def offer(self, report: Report, agreed: bool) -> None:
        """`agreed` answers for the wrong steps alone: a suspect one is the author's to judge."""
        steps = self._readable(fixable(report.steps))
        certain = [step for step in steps if step.verdict.is_wrong]
        suspect = [] if agreed else [step for step in steps if not step.verdict.is_wrong]
        if not certain and not suspect:
            _say("No fix to apply." + " Without --yes, those of suspect steps are offered one by one." * bool(steps))
            return
        chosen = [*self._together(certain, agreed), *self._one_by_one(suspect)]
        if not chosen:
            _say("Nothing was changed." + " With --yes, the fixes are applied without asking." * bool(certain))
            return
        counts = []
        for file, of_file in _by_file(chosen).items():
            try:
                counts.append(self._originals[file].apply(of_file))
            except UnreadableFile as error:
                self._fail(file, error)
        _say(f"Applied {_amount(counts)}.")

    def _readable(self, steps: Sequence[StepResult]) -> list[StepResult]:
        for file, of_file in _by_file(steps).items():
            try:
                original = Original.read(file)
                original.fixed(of_file)
                self._originals[file] = original
            except UnreadableFile as error:
                self._fail(file, error)
        return [step for step in steps if step.file in self._originals]

    def _together(self, steps: Sequence[StepResult], agreed: bool) -> Sequence[StepResult]:
        counts = []
        for file, of_file in _by_file(steps).items():
            text, count = self._originals[file].fixed(of_file)
            write(_diff(self._originals[file], text), self._stream)
            counts.append(count)
        return steps if steps and (agreed or _answer(f"Apply {_amount(counts)}? [y/N]") == "y") else []

    def _one_by_one(self, steps: Sequence[StepResult]) -> Iterator[StepResult]:
        terminal = Terminal(texts({}), width_of(self._stream))
        for number, step in enumerate(steps, 1):
            write(terminal.findings([step]), self._stream)
            answer = _answer(f"Apply this fix ({number} of {len(steps)})? [y/N/q]")
            if answer == "q":
                return
            if answer == "y":
                yield step

    def _fail(self, file: str, error: UnreadableFile) -> None:
        self.failures.append(FileProblem(file, f"was not fixed: it {error}"))


def _by_file(steps: Sequence[StepResult]) -> dict[str, list[StepResult]]:
    files: dict[str, list[StepResult]] = {}
    for step in steps:
        files.setdefault(step.file, []).append(step)
    return files


def _amount(counts: Sequence[int]) -> str:
    return f"{sum(counts)} {'fix' if sum(counts) == 1 else 'fixes'} to {counted(len(counts), 'file')}"


def _say(message: str) -> None:
    print(f"{message}\n", file=sys.stderr)


def _answer(question: str) -> str:
    """One of y, n and q. The end of the input is q."""
    print(f"{question} ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not (sys.stdin.isatty() and line):
        print(file=sys.stderr)
    word = line.strip().lower() if line else "q"
    return word[0] if word in ("y", "yes", "q", "quit") else "n"


def _diff(original: Original, fixed: str) -> Iterator[Line]:
    before, after = (
        Source.of(original.file, text).text.removeprefix("\ufeff").removesuffix("\n").split("\n")
        for text in (original.content.decode("utf-8"), fixed)
    )
    for line in difflib.unified_diff(before, after, original.file, original.file, n=1, lineterm=""):
        yield [(printable(line), _DIFF_STYLES.get(line[:1], ""))]
    yield []
