"""Edits to the author's files, which keep every other byte."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from derivations.check.results import Fix, StepResult
from derivations.read.scan import Formula, UnreadableFile
from derivations.read.scan.files import read_bytes
from derivations.records import record
from derivations.report.spans import FileText
from derivations.report.writing import write_atomically

_CHANGED = "has changed since it was checked"
_MARGIN = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?")  # indentation, quotes, and the marker of a list's item


def comment_before(formula: Formula, text: str) -> Fix:
    """Puts a whole comment just before the formula: on a line of its own, if the formula starts one."""
    source, start = formula.source, formula.extent[0]
    line, column = source.position(start)
    before = source.text[start - column + 1 : start]
    if _MARGIN.fullmatch(before):
        return Fix(line, column, "", text + "\n" + re.sub(r"[^\t>]", " ", before))
    return Fix(line, column, "", text + ("\n" if source.is_latex else " "))


def fixable(steps: Iterable[StepResult]) -> list[StepResult]:
    """The flagged steps with a fix, one for each fix.

    Text that is input in several places is checked in each. Its fix is safe only if all of them ask for it.
    """
    checked = defaultdict(list)
    for step in steps:
        checked[Path(step.file), step.cell, step.line, step.column].append(step)
    found: dict[object, StepResult] = {}
    for step, *others in checked.values():
        if step.fix and all(each.fix == step.fix and _wants_fix(each) for each in (step, *others)):
            found.setdefault((step.file, step.cell, step.fix), step)
    return list(found.values())


def _wants_fix(step: StepResult) -> bool:
    return step.verdict.is_flagged and not step.expected and not step.ignored


@record
class Original:
    """A file as it was before its fixes were offered. Each method raises `UnreadableFile` if it has changed."""

    file: str
    content: bytes

    @staticmethod
    def read(file: str) -> "Original":
        return Original(file, read_bytes(Path(file)))

    def fixed(self, steps: Iterable[StepResult]) -> tuple[str, int]:
        """The text after the fixes, and how many were made. Of fixes that overlap or touch, the first is taken."""
        try:
            text = FileText(self.content.decode("utf-8"))  # the byte-order mark is one of the bytes to keep
        except UnicodeDecodeError as error:
            raise UnreadableFile(_CHANGED) from error
        replacements = [text.replacement(step.cell, step.fix) for step in steps if step.fix]
        if None in replacements:
            raise UnreadableFile(_CHANGED)
        parts, done = [], -1
        for start, end, new in sorted(filter(None, replacements)):
            if start > done:
                parts.append(text.raw[max(done, 0) : start] + new)
                done = end
        return "".join(parts) + text.raw[max(done, 0) :], len(parts)

    def apply(self, steps: Iterable[StepResult]) -> int:
        """Gives the number of fixes that were made."""
        text, count = self.fixed(steps)
        if Original.read(self.file) != self:
            raise UnreadableFile(_CHANGED)
        try:
            write_atomically(Path(self.file), text)
        except OSError as error:
            raise UnreadableFile(f"cannot be written: {error.strerror}") from error
        return count
