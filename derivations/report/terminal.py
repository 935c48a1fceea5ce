"""A report for a person at a terminal: each finding at its place in the source, then what would settle the rest."""

import os
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_letters

from derivations.check.results import Fix, Report, StepResult, Verdict

from .excerpt import MARGIN, Line, Mark, excerpt, printable
from .wording import Cause, causes, counted, findings, headline, place, summary, values

STYLES = {
    Verdict.PROVED: "green",
    Verdict.TESTED: "cyan",
    Verdict.REFUTED: "bold red",
    Verdict.ILL_FORMED: "bold red",
    Verdict.SUSPECT: "bold yellow",
    Verdict.ASSUMED: "dim",
    Verdict.UNKNOWN: "yellow",
}
_CAUSES_SHOWN = 5
_PLACES_SHOWN = 3
_AT = "       at "
_NEAR_LINES = 6  # a side that starts further than this from its relation sign is not shown
_SIGN = re.compile(r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{[^{}]*\}|\\[a-zA-Z]+|[:<>]=|=:")
_GAP = 40  # characters of `&`, `\\` and spacing that may lie between a side and the relation sign


@dataclass(frozen=True)
class Terminal:
    """`source` gives the lines of a file or cell, or none if they cannot be had."""

    source: Callable[[str, int | None], list[str]]
    width: int = 100
    strict: bool = False
    verbose: bool = False

    def lines(self, report: Report) -> Iterator[Line]:
        if self.verbose and report.steps:
            for step in report.steps:
                yield from self._listed(step)
            yield []
        for steps in findings(report.steps, self.strict):
            yield from self._finding(steps)
            yield []
        if found := causes(report.steps):
            yield from self._causes(found)
            yield []
        yield [(summary(report), "bold red" if report.exit_status(self.strict) else "bold")]

    def _listed(self, step: StepResult) -> Iterator[Line]:
        claim = textwrap.shorten(f"{step.lhs} {step.relation} {step.rhs}", 3 * self.width, placeholder=" ...")
        yield [(f"{printable(place(step))}: ", ""), (step.verdict, STYLES[step.verdict]), (f": {printable(claim)}", "")]
        notes = [step.reason] * bool(step.reason) + ["wrong on purpose"] * step.expected
        notes += [f"uses {given}" for given in step.uses] + [f"where {each}" for each in step.conditions]
        for note in notes:
            yield from self._wrapped(("    ", ""), note)

    def _finding(self, steps: list[StepResult]) -> Iterator[Line]:
        step, *others = steps
        fix = next((each.fix for each in steps if each.fix), None)
        gutter = len(str(max(step.line, fix.line if fix else 0) + _NEAR_LINES))
        yield from self._wrapped((f"{step.verdict}: ", STYLES[step.verdict]), headline(step), "bold")
        yield [(f"{'':{gutter}}--> ", MARGIN), (printable(place(step)), "")]
        bar: Line = [(f"{'':{gutter}} |", MARGIN)]
        shown, spelled_out = self._step_excerpt(step, gutter)
        if shown:
            yield from [bar, *shown]
        if step.relation and not spelled_out:
            yield from self._note("step", f"{step.lhs} {step.relation} {step.rhs}", gutter)
        yield from self._notes(step, gutter)
        for other in others:
            yield from self._note("note", f"the same slip breaks the next link, at {place(other)}", gutter)
        if fix and (shown := self._fix_excerpt(step, fix, gutter)):
            yield from [[("fix", "bold green"), (f": {_action(fix)}; the step is then proved", "bold")], bar, *shown]
        elif fix:
            yield from self._note("fix", f"write {fix.new} for {fix.old}", gutter)

    def _notes(self, step: StepResult, gutter: int) -> Iterator[Line]:
        if example := step.counterexample:
            yield from self._items("counterexample", values(example), ",", gutter)
            yield from self._note("left side", example.lhs, gutter)
            yield from self._note("right side", example.rhs, gutter)
        yield from self._items("given", step.uses, ";", gutter)
        if step.hint:
            yield [(f"{'':{gutter}} = add: ", MARGIN), (printable(step.hint), "")]

    def _note(self, name: str, text: str, gutter: int) -> Iterator[Line]:
        return self._wrapped((f"{'':{gutter}} = {name}: ", MARGIN), text)

    def _items(self, name: str, items: Sequence[str], separator: str, gutter: int) -> Iterator[Line]:
        """Lines break between the items, and within one only if it is longer than a line."""
        lead = f"{'':{gutter}} = {name}: "
        rows: list[str] = []
        for item in items:
            if rows and len(lead) + len(joined := f"{rows[-1]}{separator}  {item}") < self.width:
                rows[-1] = joined
            else:
                rows[-1:] = [*(row + separator for row in rows[-1:]), item]
        for number, row in enumerate(rows):
            yield from self._wrapped((" " * len(lead) if number else lead, MARGIN), row)

    def _wrapped(self, lead: tuple[str, str], text: str, style: str = "") -> Iterator[Line]:
        indent = len(lead[0])
        lines = textwrap.wrap(printable(text), self.width - indent, break_long_words=False, break_on_hyphens=False)
        for line in lines or [""]:
            yield [lead, (line, style)]
            lead = (" " * indent, "")

    def _around(self, step: StepResult, line: int, column: int) -> tuple[str, int, int] | None:
        """The text near a place, the number of its first line, and the offset of the place in it."""
        lines = self.source(step.file, step.cell)
        if not 0 < line <= len(lines):
            return None
        first = max(1, line - _NEAR_LINES)
        offset = sum(len(above) + 1 for above in lines[first - 1 : line - 1]) + max(column, 1) - 1
        return "\n".join(lines[first - 1 : line + _NEAR_LINES]), first, offset

    def _step_excerpt(self, step: StepResult, gutter: int) -> tuple[list[Line], bool]:
        """The marked source, and whether that spells the step out. That of a script does not."""
        if (around := self._around(step, step.line, step.column)) is None:
            return [], False
        text, first, at = around
        end = sign.end() if (sign := _SIGN.match(text, at)) else at + 1
        marks = [Mark(at, end, "^", STYLES[step.verdict])]
        if step.rhs and (right := text.find(step.rhs, end, end + _GAP + len(step.rhs))) >= 0:
            marks.append(Mark(right, right + len(step.rhs), "-", MARGIN))
        if step.lhs and (left := text.rfind(step.lhs, max(0, at - _GAP - len(step.lhs)), at)) >= 0:
            marks.append(Mark(left, left + len(step.lhs), "-", MARGIN))
        return excerpt(text, first, marks, gutter, self.width), len(marks) > 1

    def _fix_excerpt(self, step: StepResult, fix: Fix, gutter: int) -> list[Line]:
        around = self._around(step, fix.line, fix.column)
        if around is None or not around[0].startswith(fix.old, around[2]):
            return []
        text, first, at = around
        head, tail = _unchanged_ends(fix)
        if len(fix.new) == head + tail:  # a deletion shows only in the old text
            return excerpt(
                text, first, [Mark(at + head, at + len(fix.old) - tail, "x", "bold red")], gutter, self.width
            )
        mark = Mark(at + head, at + len(fix.new) - tail, "+" if len(fix.old) == head + tail else "~", "bold green")
        return excerpt(text[:at] + fix.new + text[at + len(fix.old) :], first, [mark], gutter, self.width)

    def _causes(self, found: list[Cause]) -> Iterator[Line]:
        shown = found if self.verbose else found[:_CAUSES_SHOWN]
        yield [("unknown", STYLES[Verdict.UNKNOWN]), (" steps, by cause", "bold")]
        for cause in shown:
            yield from self._wrapped((f"{len(cause.steps):>5}  ", "bold"), cause.reason)
            if cause.hint:
                yield [("       add: ", MARGIN), (printable(cause.hint), "")]
            count = max(1, min(_PLACES_SHOWN, (self.width - len(_AT)) // len(f"{place(cause.steps[0])}, ...")))
            places = ", ".join(place(step) for step in cause.steps[:count])
            yield [(_AT + printable(places) + ", ..." * (len(cause.steps) > count), "dim")]
        if rest := found[len(shown) :]:
            count = sum(len(cause.steps) for cause in rest)
            yield [(f"{count:>5}  ", "bold"), (f"with {counted(len(rest), 'other cause')}, which -v lists", "")]


def _unchanged_ends(fix: Fix) -> tuple[int, int]:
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


def _action(fix: Fix) -> str:
    head, tail = _unchanged_ends(fix)
    old, new = (printable(" ".join(text[head : len(text) - tail].split())) for text in (fix.old, fix.new))
    if len(old) + len(new) > _GAP:
        return "write it as below" if new else "delete what is marked"
    return f"replace `{old}` with `{new}`" if old and new else f"insert `{new}`" if new else f"delete `{old}`"
