"""An author's documents typeset, with the findings first and each step marked."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from pathlib import PurePath

from derivations.check.results import Fix, Report, StepResult, Verdict
from derivations.read.scan import Begin, Display, Document, Formula, Heading, Prose, Reference, Source

from .. import wording
from ..mathml import converted, mathml
from ..pages.remarks import counterexample, quoted_runs, sentence
from . import shell
from .markup import from_markdown
from .shell import badge

_SIGN = re.compile(r":=|=:|[=<>≤≥≠≈∈∼∝]|\\(?![a-zA-Z]*(?:set|rel|not)\b)[a-zA-Z]+")  # without those that take arguments
_LAYOUT = re.compile(
    r"\\(begin|end)\{(?:split|align|eqnarray|gather|alignat|multline)\*?\}(?:(?<=t\*\})\{\d\}|(?<=at\})\{\d\})?"
)
_AROUND = 30  # characters

Steps = list[tuple[int, StepResult]]  # each with its number


def notes_as_html(documents: Sequence[Document], report: Report) -> str:
    sources = {(source.file, source.cell): source for each in documents for source in each.sources}
    numbers = {id(step): number for number, step in enumerate(report.steps, 1)}
    title = f"Report on {f'{len(documents)} documents' if documents[1:] else PurePath(documents[0].file).name}"
    parts = [
        f"<h1>{escape(title)}</h1>",
        f"<p>{escape(wording.summary(report))}</p>",
    ]
    parts += [f"<p>{escape(f'{problem.file}: {problem.message}')}</p>" for problem in report.problems]
    findings = wording.findings(report.steps)
    parts.append("<h2>Findings</h2>" + ("" if findings else "<p>No step was found wrong.</p>"))
    parts += [_finding(steps, numbers[id(steps[0])], sources) for steps in findings]
    places: defaultdict[tuple[str, int | None], list[tuple[int, int, int]]] = defaultdict(list)
    for number, step in enumerate(report.steps, 1):
        places[step.file, step.cell].append((step.line, step.column, number))
    for each in places.values():
        each.sort()

    def steps_in(formula: Formula) -> Steps:
        here = places[formula.source.file, formula.source.cell]
        first, last = (bisect_left(here, (*formula.source.position(offset), 0)) for offset in formula.extent)
        return [(number, report.steps[number - 1]) for *_, number in here[first:last]]

    for document in documents:
        parts.append(f"<hr><h2>{escape(document.file)}</h2>")
        write = _of_latex if document.file.lower().endswith(".tex") else _of_markdown
        parts.append(f'<section class="document">{"".join(write(document, steps_in))}</section>')
    return shell.document(title, "\n".join(parts))


def _of_markdown(document: Document, steps_in: Callable[[Formula], Steps]) -> Iterator[str]:
    formulas: defaultdict[Source, dict[tuple[int, int], str]] = defaultdict(dict)
    for block in document.blocks:
        if isinstance(block, Display):
            formulas[block.formula.source][block.formula.extent] = _display(block.formula, steps_in(block.formula))
        elif isinstance(block, Prose) and not block.hidden:
            for each in block.pieces:
                if isinstance(each, Formula):
                    formulas[each.source][each.extent] = _inline(each, steps_in(each))
    for source in document.sources:
        yield from_markdown(source.text, formulas[source])


def _of_latex(document: Document, steps_in: Callable[[Formula], Steps]) -> Iterator[str]:
    def piece(each: str | Formula | Reference) -> str:
        if isinstance(each, Formula):
            return _inline(each, steps_in(each))
        return escape(each if isinstance(each, str) else f"({each.label})")

    for block in document.blocks:
        match block:
            case Heading(title, level):
                yield f"<h{min(level, 6)}>{shell.text(title)}</h{min(level, 6)}>"
            case Begin(kind):
                yield f"<p><b>{escape(kind.capitalize())}.</b></p>"
            case Display(formula):
                yield _display(formula, steps_in(formula))
            case Prose(pieces, hidden=False, item=item):
                yield f"<p>{'• ' * item}{''.join(map(piece, pieces))}</p>"


def _with_code(reason: str) -> str:
    return "".join(mathml(run) if is_formula else escape(run) for run, is_formula in quoted_runs(reason))


def _details(step: StepResult) -> Iterator[str]:
    yield _with_code(sentence(step.reason))
    if example := step.counterexample:
        yield f"<b>Counterexample:</b> {shell.text(counterexample(example))}"
    if fix := step.fix:
        old, new = (f"<code>{escape(each)}</code>" for each in (fix.old, fix.new))
        edit = f"replace {old} with {new}" if fix.old and fix.new else f"insert {new}" if fix.new else f"delete {old}"
        yield f"<b>Fix:</b> at line {fix.line}, column {fix.column}, {edit}."
    if step.hint:
        yield f"<b>Add:</b> <code>{escape(step.hint)}</code>"


def _edited(fix: Fix, source: Source) -> str:
    """The fix within as much of its line as places it."""
    start = source.offset(fix.line, fix.column)
    end = start + len(fix.old)
    before = source.text[max(start - _AROUND, 0) : start].rpartition("\n")[2]
    after = source.text[end : end + _AROUND].partition("\n")[0]
    edit = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in (("del", fix.old), ("ins", fix.new)) if text)
    return f"<pre><code>… {escape(before)}{edit}{escape(after)} …</code></pre>"


def _finding(steps: list[StepResult], number: int, sources: Mapping[tuple[str, int | None], Source]) -> str:
    step = steps[0]
    relation = {"~": r"\sim", "<=": r"\le", ">=": r"\ge"}.get(step.relation, step.relation)
    also = " The step after it fails for the same reason." * (len(steps) > 1)
    claim = mathml(_aligned(f"{step.lhs} {relation} {step.rhs}"), True)
    source = sources.get((step.file, step.cell))
    edited = _edited(step.fix, source) if step.fix and source else ""
    details = "<br>".join(_details(step))
    return (
        f'<div class="finding"><p>{badge(step)} <a class="place" href="#step-{number}">step {number}, '
        f'{escape(wording.place(step))}</a></p><div class="wide">{claim}</div>'
        f"<p>{details[:1].upper()}{details[1:]}{also}</p>{edited}</div>"
    )


def _aligned(latex: str) -> str:
    latex = _LAYOUT.sub(r"\\\1{aligned}", latex)
    return latex if converted(latex, True) else rf"\begin{{aligned}}{latex}\end{{aligned}}"


def _marked(formula: Formula, steps: Steps, display: bool) -> str:
    """Each relation sign carries the number of its step."""
    marks = {
        (step.line, step.column): f"[{number}]" + step.verdict.is_flagged * shell.sign(step.verdict)
        for number, step in steps
    }

    def marked(sign: re.Match[str]) -> str:
        mark = marks.pop(formula.position(sign.start()), None)
        return rf"\overset{{\text{{{mark}}}}}{{{sign[0]}}}" if mark else sign[0]

    latex = _SIGN.sub(marked, formula.text)
    return converted(_aligned(latex), display) or mathml(formula.text, display)


def _display(formula: Formula, steps: Steps) -> str:
    labels = ", ".join(f"({label.name})" for label in formula.labels)
    named = f'<span class="place label">{escape(labels)}</span>' if labels else ""
    return f'<span class="wide">{_marked(formula, steps, True)}</span>{named}<span class="steps">{_steps(steps)}</span>'


def _inline(formula: Formula, steps: Steps) -> str:
    return _marked(formula, steps if steps[1:] else [], False) + _steps(steps, within_prose=True)


def _steps(steps: Steps, within_prose: bool = False) -> str:
    """Within prose only a finding is explained in place, so that the sentence can still be read."""
    items = []
    for number, step in steps:
        is_quiet = not step.verdict.is_flagged if within_prose else step.verdict in (Verdict.PROVED, Verdict.ASSUMED)
        said = "" if is_quiet else ": " + " ".join(_details(step))
        kind = "" if is_quiet else " flagged" if step.verdict.is_flagged else " explained"
        title = escape(" ".join(filter(None, (step.reason, step.hint))))
        items.append(
            f' <span class="step{kind}" id="step-{number}" title="{title}">'
            f'<span class="number">[{number}]</span> {badge(step)}{said}</span>'
        )
    return "".join(items)
