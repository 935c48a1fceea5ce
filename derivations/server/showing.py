"""Verdicts in the protocol's terms: diagnostics, marks and hovers."""

from collections.abc import Iterator
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from derivations.check.results import FileProblem, StepResult, Verdict
from derivations.report.spans import Parts, Span
from derivations.report.wording import findings, message

from .checking import Checked

_SOURCE = "derivations"
_MARKS = {
    Verdict.PROVED: "✓",
    Verdict.TESTED: "(✓)",
    Verdict.REFUTED: "✗",
    Verdict.ILL_FORMED: "✗",
    Verdict.SUSPECT: "!",
    Verdict.ASSUMED: "·",
    Verdict.UNKNOWN: "?",
}


@dataclass(frozen=True)
class View:
    """A checked buffer, with places in the units that the editor counts in."""

    uri: str
    checked: Checked
    codec: PositionCodec

    def position(self, offset: int) -> types.Position:
        line, column = self.checked.text.position(offset)
        before = self.checked.text.raw[offset - column + 1 : offset]
        return types.Position(line - 1, len(before) if before.isascii() else self.codec.client_num_units(before))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def placed(self) -> Iterator[tuple[StepResult, Parts]]:
        return ((step, parts) for step in self.checked.steps if (parts := self.checked.text.parts(step)))

    def findings(self) -> list[list[StepResult]]:
        return findings(self.checked.steps, self.checked.settings.fail_on)

    def diagnostics(self) -> list[types.Diagnostic]:
        return [*map(self._problem, self.checked.problems), *map(self.diagnostic, self.findings())]

    def diagnostic(self, finding: list[StepResult]) -> types.Diagnostic:
        step, *others = finding
        places = (types.Location(self.uri, self._claimed(other)) for other in others)
        related = [types.DiagnosticRelatedInformation(place, "the same slip breaks this link") for place in places]
        return types.Diagnostic(
            self._claimed(step),
            message(step),
            _severity(step.verdict),
            code=step.code,
            source=_SOURCE,
            related_information=related or None,
        )

    def marks(self, within: types.Range) -> list[types.InlayHint]:
        marks = (
            types.InlayHint(self.position(parts.sign.end), _MARKS[step.verdict], tooltip=step.verdict.value)
            for step, parts in self.placed()
        )
        return [mark for mark in marks if within.start <= mark.position <= within.end]

    def hover(self, at: types.Position) -> types.Hover | None:
        """A side between two signs belongs to the first, which claims it."""
        placed = [(step, parts) for step, parts in self.placed() if self._has_line(parts.whole, at.line)]
        spans = [(step, parts.sign) for step, parts in placed] + [(step, parts.whole) for step, parts in placed]
        for step, span in spans:
            if (where := self.range(span)).start <= at < where.end:
                return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, _account(step)), where)
        return None

    def _has_line(self, span: Span, line: int) -> bool:
        return self.checked.text.position(span.start).line <= line + 1 <= self.checked.text.position(span.end).line

    def _claimed(self, step: StepResult) -> types.Range:
        parts = self.checked.text.parts(step)
        return self.range(parts.claimed if parts else Span(0, 0))

    def _problem(self, problem: FileProblem) -> types.Diagnostic:
        severity = types.DiagnosticSeverity.Warning if problem.warning else types.DiagnosticSeverity.Error
        return types.Diagnostic(self.range(Span(0, 0)), f"{problem.file}: {problem.message}", severity, source=_SOURCE)


def _severity(verdict: Verdict) -> types.DiagnosticSeverity:
    if verdict.is_wrong:
        return types.DiagnosticSeverity.Error
    return types.DiagnosticSeverity.Warning if verdict.is_flagged else types.DiagnosticSeverity.Information


def _account(step: StepResult) -> str:
    uses, conditions = (f"uses {given}" for given in step.uses), (f"where {each}" for each in step.conditions)
    return "\n".join([message(step), *uses, *conditions, *["ignored"] * step.ignored])
