"""A report for a person at a terminal: each finding at its place in the source, then what would settle the rest."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.check.results import Fix, Report, StepResult, Verdict

from .excerpt import MARGIN, Line, Mark, excerpt, printable
from .spans import Texts, parts_of
from .wording import (
    Cause,
    causes,
    caveats,
    claim,
    counted,
    findings,
    fix_in_words,
    headline,
    place,
    summary,
    unchanged_ends,
    values,
)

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


@dataclass(frozen=True)
class Terminal:
    texts: Texts
    width: int = 100
    fail_on: Verdict = Verdict.REFUTED
    verbose: bool = False

    def findings(self, steps: Sequence[StepResult]) -> Iterator[Line]:
        """What is said of one document, as soon as it is checked."""
        if self.verbose and steps:
            for step in steps:
                yield from self._listed(step)
            yield []
        for finding in findings(steps, self.fail_on):
            yield from self._finding(finding)
            yield []

    def ending(self, report: Report) -> Iterator[Line]:
        if found := causes(report.steps):
            yield from self._causes(found)
            yield []
        yield [(summary(report), "bold red" if report.exit_status(fail_on=self.fail_on) else "bold")]

    def _listed(self, step: StepResult) -> Iterator[Line]:
        short = printable(textwrap.shorten(claim(step), 3 * self.width, placeholder=" ..."))
        yield [(f"{printable(place(step))}: ", ""), (step.verdict, STYLES[step.verdict]), (f": {short}", "")]
        notes = [step.reason, "wrong on purpose" * step.expected, "ignored" * step.ignored]
        notes += [f"uses {given}" for given in step.uses] + [f"where {each}" for each in step.conditions]
        notes += [f"{name}: {text}" for name, text in caveats(step)] + [f"code: {step.code}"] * bool(step.code)
        for note in filter(None, notes):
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
            yield from self._note("step", claim(step), gutter)
        yield from self._notes(step, gutter)
        for other in others:
            yield from self._note("note", f"the same slip breaks the next link, at {place(other)}", gutter)
        if fix and (shown := self._fix_excerpt(step, fix, gutter)):
            yield from [
                [("fix", "bold green"), (f": {printable(fix_in_words(fix))}; the step is then proved", "bold")],
                bar,
                *shown,
            ]
        elif fix:
            yield from self._note("fix", f"write {fix.new} for {fix.old}", gutter)

    def _notes(self, step: StepResult, gutter: int) -> Iterator[Line]:
        if example := step.counterexample:
            yield from self._items("counterexample", values(example), ",", gutter)
            yield from self._note("left side", example.lhs, gutter)
            yield from self._note("right side", example.rhs, gutter)
        yield from self._items("given", step.uses, ";", gutter)
        for name, text in caveats(step):
            yield from self._note(name, text, gutter)
        if step.hint:
            yield [(f"{'':{gutter}} = add: ", MARGIN), (printable(step.hint), "")]
        if step.code:
            yield from self._note("code", step.code, gutter)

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
        lines = self.texts(step.file).lines(step.cell)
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
        left, sign, right = parts_of(step, text, at)
        marks = [Mark(*sign, "^", STYLES[step.verdict]), *(Mark(*side, "-", MARGIN) for side in (right, left) if side)]
        return excerpt(text, first, marks, gutter, self.width), len(marks) > 1

    def _fix_excerpt(self, step: StepResult, fix: Fix, gutter: int) -> list[Line]:
        around = self._around(step, fix.line, fix.column)
        if around is None or not around[0].startswith(fix.old, around[2]):
            return []
        text, first, at = around
        head, tail = unchanged_ends(fix)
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
            if len(cause.steps) == 1 and cause.steps[0].remainder:
                yield from self._wrapped(("       left to show: ", MARGIN), cause.steps[0].remainder)
            if cause.hint:
                yield [("       add: ", MARGIN), (printable(cause.hint), "")]
            count = max(1, min(_PLACES_SHOWN, (self.width - len(_AT)) // len(f"{place(cause.steps[0])}, ...")))
            places = ", ".join(place(step) for step in cause.steps[:count])
            yield [(_AT + printable(places) + ", ..." * (len(cause.steps) > count), "dim")]
        if rest := found[len(shown) :]:
            count = sum(len(cause.steps) for cause in rest)
            yield [(f"{count:>5}  ", "bold"), (f"with {counted(len(rest), 'other cause')}, which -v lists", "")]
