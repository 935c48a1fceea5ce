"""An author's documents typeset, with the findings first and each step marked."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape

from derivations.check.results import Report, StepResult, Verdict
from derivations.read.scan import Begin, Display, Document, Formula, Heading, Prose

from .. import wording
from ..mathml import converted, mathml
from . import shell
from .shell import badge

_SIGN = re.compile(r":=|[=<>]|\\(?:[lg]eq?|neq?|sim|perp|propto|approx|equiv)(?![a-zA-Z])")
_LAYOUT = re.compile(
    r"\\(begin|end)\{(?:split|align|eqnarray|gather|alignat|multline)\*?\}(?:(?<=t\*\})\{\d\}|(?<=at\})\{\d\})?"
)


def notes_as_html(documents: Sequence[Document], report: Report) -> str:
    numbers = {id(step): number for number, step in enumerate(report.steps, 1)}
    parts = [
        f"<h1>{escape(', '.join(each.file for each in documents))}</h1>",
        f"<p>{escape(wording.summary(report))}</p>",
    ]
    parts += [f"<p>{escape(f'{problem.file}: {problem.message}')}</p>" for problem in report.problems]
    findings = wording.findings(report.steps)
    parts.append("<h2>Findings</h2>" + ("" if findings else "<p>No step was found wrong.</p>"))
    parts += [_finding(steps, numbers[id(steps[0])]) for steps in findings]
    places: defaultdict[tuple[str, int | None], list[tuple[int, int, int]]] = defaultdict(list)
    for number, step in enumerate(report.steps, 1):
        places[step.file, step.cell].append((step.line, step.column, number))
    for each in places.values():
        each.sort()

    def steps_in(formula: Formula) -> list[tuple[int, StepResult]]:
        here = places[formula.source.file, formula.source.cell]
        first, last = (bisect_left(here, (*formula.source.position(offset), 0)) for offset in formula.extent)
        return [(number, report.steps[number - 1]) for *_, number in here[first:last]]

    for document in documents:
        parts.append(f"<hr><h2>{escape(document.file)}</h2>")
        for block in document.blocks:
            match block:
                case Heading(title, level):
                    parts.append(f"<h{min(level + 2, 6)}>{shell.text(title)}</h{min(level + 2, 6)}>")
                case Begin(kind):
                    parts.append(f"<p><b>{escape(kind.capitalize())}.</b></p>")
                case Display(formula):
                    parts.append(_display(formula, steps_in(formula)) + _steps(steps_in(formula)))
                case Prose(pieces, hidden=False):
                    words = (
                        escape(each)
                        if isinstance(each, str)
                        else mathml(each.text)
                        if isinstance(each, Formula)
                        else f"({escape(each.label)})"
                        for each in pieces
                    )
                    inline = [step for each in pieces if isinstance(each, Formula) for step in steps_in(each)]
                    parts.append(f"<p>{''.join(words)}</p>{_steps(inline)}")
    return shell.document("Checked: " + documents[0].file, "\n".join(parts))


def _with_code(reason: str) -> str:
    """Reasons quote the author's LaTeX between backticks."""
    return "".join(mathml(run) if position % 2 else escape(run) for position, run in enumerate(reason.split("`")))


def _details(step: StepResult) -> Iterator[str]:
    yield _with_code(step.reason)
    if example := step.counterexample:
        values = ", ".join(f"{mathml(name)} = {escape(value)}" for name, value in example.values.items())
        yield f"<b>Counterexample:</b> {values}. The left side is {escape(example.lhs)}, the right side {escape(example.rhs)}."
    if fix := step.fix:
        old, new = (f"<code>{escape(each)}</code>" for each in (fix.old, fix.new))
        edit = f"replace {old} with {new}" if fix.old and fix.new else f"insert {new}" if fix.new else f"delete {old}"
        yield f"<b>Fix:</b> at line {fix.line}, column {fix.column}, {edit}."
    if step.hint:
        yield f"<b>Add:</b> <code>{escape(step.hint)}</code>"


def _finding(steps: list[StepResult], number: int) -> str:
    step = steps[0]
    relation = {"~": r"\sim", "<=": r"\le", ">=": r"\ge"}.get(step.relation, step.relation)
    also = " The step after it fails for the same reason." * (len(steps) > 1)
    return (
        f'<div class="finding"><p>{badge(step)} <a class="place" href="#step-{number}">step {number}, '
        f'{escape(wording.place(step))}</a></p><div class="wide">{mathml(_aligned(f"{step.lhs} {relation} {step.rhs}"), True)}</div>'
        f"<p>{'<br>'.join(_details(step))}{also}</p></div>"
    )


def _aligned(latex: str) -> str:
    latex = _LAYOUT.sub(r"\\\1{aligned}", latex)
    return latex if converted(latex, True) else rf"\begin{{aligned}}{latex}\end{{aligned}}"


def _display(formula: Formula, steps: list[tuple[int, StepResult]]) -> str:
    """Each relation sign carries the number of its step."""
    marks = {(step.line, step.column): f"{number} {shell.sign(step.verdict)}" for number, step in steps}

    def marked(sign: re.Match[str]) -> str:
        mark = marks.pop(formula.position(sign.start()), None)
        return rf"\overset{{\text{{{mark}}}}}{{{sign[0]}}}" if mark else sign[0]

    typeset = converted(_aligned(_SIGN.sub(marked, formula.text)), True)
    return f'<div class="wide">{typeset or mathml(formula.text, True)}</div>'


def _steps(steps: list[tuple[int, StepResult]]) -> str:
    items = []
    for number, step in steps:
        is_quiet = step.verdict in (Verdict.PROVED, Verdict.ASSUMED)
        said = "" if is_quiet else ": " + " ".join(_details(step))
        look = f'title="{escape(step.reason)}"' if is_quiet else 'class="explained"'
        items.append(f'<li id="step-{number}" {look}><span class="number">{number}</span> {badge(step)}{said}</li>')
    return f'<ul class="steps">{"".join(items)}</ul>' if items else ""
