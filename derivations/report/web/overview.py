"""What stands before the document: the counts, the findings, and the steps that were left open."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from derivations.check.results import Report, StepResult, Verdict

from .. import wording
from ..mathml import mathml
from . import shell
from .placing import Finding, Placed, Placing, Repair
from .steps import MEANINGS, PROVISO, badge, facts, has_proviso, hint, said

# For a page that can edit the text: the markup of its buttons.
Actions = Callable[[Placed, Repair | None], str]

_HEADLINES = {
    Verdict.REFUTED: "This step is wrong",
    Verdict.ILL_FORMED: "This step has no meaning as written",
    Verdict.SUSPECT: "This step is probably wrong",
}
_TYPESET = 3  # open steps of one cause that are shown; the others are only linked
_AROUND = 30  # characters of the source on each side of a fix


def counts(report: Report) -> str:
    present = [(Verdict(name), count) for name, count in report.summary.items() if count]
    bar = "".join(f'<span class="{verdict}" style="flex: {count}"></span>' for verdict, count in present)
    problems = "".join(f'<p class="problem">{escape(f"{each.file}: {each.message}")}</p>' for each in report.problems)
    return f'<p class="summary">{escape(wording.summary(report))}</p><div class="bar">{bar}</div>{problems}'


def legend(report: Report) -> str:
    """The marks that this report uses."""
    entries = [(shell.mark(verdict), MEANINGS[verdict]) for verdict in Verdict if report.summary[verdict]]
    if any(map(has_proviso, report.steps)):
        entries.insert(1, (shell.mark(Verdict.PROVED, "proved*"), PROVISO))
    return f'<dl class="legend">{"".join(f"<dt>{mark}</dt><dd>{meaning}</dd>" for mark, meaning in entries)}</dl>'


def findings(placing: Placing, actions: Actions) -> str:
    cards = "\n".join(_card(each, placing, actions) for each in placing.findings)
    return cards or '<p class="none">No step was found wrong.</p>'


def _card(finding: Finding, placing: Placing, actions: Actions) -> str:
    first, *others = finding.steps
    step = first.step
    also = " The same slip breaks the next step too." if others else ""
    return (
        f'<article class="finding is-{step.verdict}" id="finding-{finding.number}">'
        f"<header><h3>{finding.number}. {_HEADLINES.get(step.verdict, 'This step needs a look')}</h3>{badge(step)}"
        f'<a class="go" href="#{first.anchor}">Go to {placing.where(step)}</a></header>'
        f'<p>{said(step.reason)}{also}</p><dl class="compared">{"".join(_compared(first, finding.repair))}</dl>'
        f"{actions(first, finding.repair)}{facts(step, placing.unproved(step))}</article>"
    )


def _compared(placed: Placed, repair: Repair | None) -> Iterator[str]:
    def row(name: str, markup: str, kind: str = "") -> str:
        return f'<dt>{name}</dt><dd class="formula {kind}">{markup}</dd>'

    yield row("As written", placed.alone(repair.change.before if repair and repair.formula is placed.formula else None))
    if repair is None:
        return
    position, before, after = _repaired_row(placed, repair)
    if position is None:
        yield row(f"Line {repair.fix.line}", before)
    yield row("With the fix", after, "fixed")
    if terms := repair.change.terms():
        yield f"<dt>That is</dt><dd>{_in_words(*terms)}</dd>"
    yield f"<dt>In the source</dt><dd>{_edited(repair)}</dd>"


def _in_words(old: str, new: str) -> str:
    if old and new:
        return f"Write {mathml(new)} in place of {mathml(old)}."
    return f"Put in {mathml(new)}." if new else f"Take out {mathml(old)}."


def _repaired_row(placed: Placed, repair: Repair) -> tuple[int | None, str, str]:
    """The step that the fix changes, before and after, and its position if that is the flagged step itself."""
    before, after, (start, end) = repair.change
    old, new = before.links(), after.links()
    changed = [at for at, link in enumerate(old) if link.left[0] <= start and end <= link.right[1]]
    if not changed or len(old) != len(new):
        return None, before.typeset((0, len(before.text))), after.typeset((0, len(after.text)))
    sign = placed.link.right[0] if placed.link and placed.formula is repair.formula else None
    own = next((at for at in changed if old[at].right[0] == sign), None)
    at = changed[0] if own is None else own
    return own, before.step(old[at]), after.step(new[at])


def _edited(repair: Repair) -> str:
    """The fix within as much of its line as places it."""
    fix, source = repair.fix, repair.formula.source
    start = source.offset(fix.line, fix.column)
    before, after = source.text[:start].rpartition("\n")[2].lstrip(), source.text[start + len(fix.old) :]
    after = after.partition("\n")[0]
    edit = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in (("del", fix.old), ("ins", fix.new)) if text)
    left = "…" * (len(before) > _AROUND) + escape(before[-_AROUND:])
    right = escape(after[:_AROUND]) + "…" * (len(after) > _AROUND)
    return (
        f'<code>{left}{edit}{right}</code> <span class="place">(line&nbsp;{fix.line}, column&nbsp;{fix.column})</span>'
    )


def left_open(report: Report, placing: Placing, actions: Actions) -> list[tuple[int, str]]:
    """The steps that a reader still has to check, in groups, each with its size."""

    def group(steps: Sequence[StepResult], about: str, more: str = "") -> tuple[int, str]:
        shown = "".join(
            f'<dt>{placing.link_to(step)}</dt><dd class="formula">{placing.of(step).alone()}</dd>'
            for step in steps[:_TYPESET]
        )
        rest = ", ".join(map(placing.link_to, steps[_TYPESET:]))
        also = f'<p class="place">Also on {rest}.</p>' if rest else ""
        return len(steps), f'<li><p>{badge(steps[0])} {about}</p><dl class="compared">{shown}</dl>{also}{more}</li>'

    groups = []
    for cause in wording.causes(report.steps):
        cure = f"<p>To settle it, add {hint(cause.hint)}</p>" if cause.hint else ""
        groups.append(group(cause.steps, said(cause.reason), cure + actions(placing.of(cause.steps[0]), None)))
    if tested := [step for step in report.steps if step.verdict is Verdict.TESTED]:
        groups.append(group(tested, MEANINGS[Verdict.TESTED]))
    if leaning := [step for step in report.steps if step.rests_on and step.verdict is Verdict.PROVED]:
        groups.append(group(leaning, "It follows from a line that was not proved, and is only as good as that line."))
    if ignored := [step for step in report.steps if step.ignored and step.verdict is not Verdict.PROVED]:
        groups.append(group(ignored, "A comment or a setting silences it."))
    return groups
