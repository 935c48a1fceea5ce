"""What the editor offers at a step: its fix, the given that would settle it, and a comment that silences it."""

from collections.abc import Iterator

from lsprotocol import types

from derivations.check.results import Fix, StepResult
from derivations.documents.editing import comment_before, fixable
from derivations.read.scan import Document, Formula, comment
from derivations.report.spans import Span
from derivations.report.wording import fix_in_words

from .showing import View


def actions(view: View, asked: types.Range) -> list[types.CodeAction]:
    """For the steps on these lines: editors ask at the cursor, which may be anywhere in a row."""
    spans = ((step, view.range(parts.claimed)) for step, parts in view.placed())
    near = [step for step, span in spans if span.start.line <= asked.end.line and asked.start.line <= span.end.line]
    findings = [finding for finding in view.findings() if any(step in near for step in finding)]
    offered = [
        *(action for finding in findings for action in _fixes(view, finding)),
        *(action for step in near for action in _commented(view, step, f"Add {step.hint}", step.hint)),
        *(action for finding in findings for action in _silencing(view, finding)),
    ]
    return [action for number, action in enumerate(offered) if action not in offered[:number]]


def _fixes(view: View, finding: list[StepResult]) -> Iterator[types.CodeAction]:
    for step in fixable(view.checked.steps):
        if step.fix and any((each.cell, each.fix) == (step.cell, step.fix) for each in finding):
            for action in _action(view, f"Fix: {fix_in_words(step.fix)}", step.cell, step.fix):
                action.diagnostics, action.is_preferred = [view.diagnostic(finding)], step.verdict.is_wrong
                yield action


def _silencing(view: View, finding: list[StepResult]) -> Iterator[types.CodeAction]:
    codes = ", ".join(dict.fromkeys(step.code for step in finding if step.code))
    if formula := _formula(view.checked.document, finding[0]):
        text = comment(formula.source, f"derivations: ignore[{codes}]" if codes else "derivations: ignore")
        for action in _commented(view, finding[0], f"Ignore {codes or 'the findings'} in this formula", text):
            action.diagnostics = [view.diagnostic(finding)]
            yield action


def _commented(view: View, step: StepResult, title: str, text: str | None) -> Iterator[types.CodeAction]:
    if text and (formula := _formula(view.checked.document, step)):
        yield from _action(view, title, step.cell, comment_before(formula, text))


def _formula(document: Document | None, step: StepResult) -> Formula | None:
    for formula in document.formulas() if document else ():
        if (formula.source.file, formula.source.cell) == (step.file, step.cell):
            if formula.extent[0] <= formula.source.offset(step.line, step.column) < formula.extent[1]:
                return formula
    return None


def _action(view: View, title: str, cell: int | None, fix: Fix) -> Iterator[types.CodeAction]:
    if change := view.checked.text.replacement(cell, fix):
        edit = types.TextEdit(view.range(Span(change.start, change.end)), change.new)
        yield types.CodeAction(title, types.CodeActionKind.QuickFix, edit=types.WorkspaceEdit({view.uri: [edit]}))
