"""The steps of a report, each found again in the formula that it came from."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derivations.check.results import Fix, Place, Report, StepResult
from derivations.read.scan import Document, Formula
from derivations.read.scan.document import Edit

from .. import wording
from .changes import Change, change, outermost
from .rows import Link, Marked
from .steps import where

_RELATIONS = {"~": r"\sim", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


@dataclass(frozen=True, eq=False)
class Placed:
    number: int
    step: StepResult
    formula: Formula | None
    link: Link | None  # none if the step stands at no relation sign

    @property
    def anchor(self) -> str:
        return f"step-{self.number}"

    def alone(self, marked: Marked | None = None) -> str:
        """The step typeset apart from its chain. `marked` is its formula, with marks."""
        if self.formula and self.link:
            return (marked or Marked(self.formula.text)).step(self.link)
        step = self.step
        latex = f"{step.lhs} {_RELATIONS.get(step.relation, step.relation)} {step.rhs}"
        return Marked(latex).typeset((0, len(latex)))


class Repair(NamedTuple):
    fix: Fix
    formula: Formula
    change: Change


class Finding(NamedTuple):
    number: int
    steps: list[Placed]  # one wrong row breaks the step to it and the step from it
    repair: Repair | None


class Placing:
    def __init__(self, documents: Sequence[Document], report: Report) -> None:
        self._formulas: defaultdict[tuple[str, int | None], list[Formula]] = defaultdict(list)
        for formula in sorted((f for each in documents for f in each.formulas()), key=lambda f: f.extent):
            self._formulas[formula.source.file, formula.source.cell].append(formula)
        self._has_files = len({step.file for step in report.steps}) > 1
        self._free_links: dict[Formula, list[Link]] = {}
        self._within: defaultdict[Formula | None, list[Placed]] = defaultdict(list)
        self._placed = {id(step): self._place(number, step) for number, step in enumerate(report.steps, 1)}
        self._on_line = {Place(each.step.file, each.step.line): each for each in reversed(self._placed.values())}
        self.findings = [
            Finding(number, [self.of(step) for step in steps], self._repair(steps))
            for number, steps in enumerate(wording.findings(report.steps), 1)
        ]
        self._findings = {placed: finding for finding in self.findings for placed in finding.steps}

    def of(self, step: StepResult) -> Placed:
        return self._placed[id(step)]

    def within(self, formula: Formula) -> list[Placed]:
        return self._within[formula]

    def finding(self, placed: Placed) -> Finding | None:
        return self._findings.get(placed)

    def marked(self, formula: Formula) -> Marked:
        """The formula with the slips in it marked."""
        repairs = (each.repair for each in self.findings if each.repair and each.repair.formula is formula)
        return Marked(formula.text, outermost(mark for repair in repairs for mark in repair.change.before.marks))

    def where(self, step: StepResult) -> str:
        return where(step, self._has_files)

    def link_to(self, step: StepResult) -> str:
        return f'<a href="#{self.of(step).anchor}">{self.where(step)}</a>'

    def unproved(self, step: StepResult) -> list[str]:
        return [
            self.link_to(self._on_line[place].step) if place in self._on_line else f"line {place.line}"
            for place in step.rests_on
        ]

    def _formula_at(self, step: StepResult, line: int, column: int) -> Formula | None:
        formulas = self._formulas[step.file, step.cell]
        after = bisect_right(formulas, (line, column), key=lambda each: each.source.position(each.extent[0]))
        if after and (line, column) <= (found := formulas[after - 1]).source.position(found.extent[1]):
            return found
        return None

    def _place(self, number: int, step: StepResult) -> Placed:
        formula, link = self._formula_at(step, step.line, step.column), None
        if formula:
            if formula not in self._free_links:
                self._free_links[formula] = Marked(formula.text).links()
            free = self._free_links[formula]  # the signs that one macro makes share their place
            link = next((each for each in free if formula.position(each.right[0]) == (step.line, step.column)), None)
            self._free_links[formula] = [each for each in free if each is not link]
        self._within[formula].append(placed := Placed(number, step, formula, link))
        return placed

    def _repair(self, steps: Sequence[StepResult]) -> Repair | None:
        for step in steps:
            if (fix := step.fix) and (formula := self._formula_at(step, fix.line, fix.column)):
                after = formula.text_after(Edit(fix.line, fix.column, fix.old, fix.new))
                return Repair(fix, formula, change(formula.text, after))
        return None
