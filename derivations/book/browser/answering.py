"""The one call that the page's worker makes."""

import json
from collections.abc import Callable

from derivations.check.results import Options, Report
from derivations.documents.cache import Cache
from derivations.documents.editing import comment_before
from derivations.documents.finding import Task
from derivations.documents.scanned import Scanned, scan
from derivations.documents.spreading import Spreader
from derivations.read.scan import Source, Surroundings
from derivations.report import wording
from derivations.report.web.notes import report_body
from derivations.report.web.placing import Placed, Repair
from derivations.report.web.shell import with_whole_words

_CACHE = Cache(None)  # in memory, so that after an edit only what it bears on is checked again


def answer(text: str, name: str, progress: Callable[[float], None]) -> str:
    """As JSON: the summary, the report's markup, and the edits that its buttons stand for.

    `progress` hears what share of the steps is done.
    """
    scanned = scan(Task(name, Surroundings(), text), Options())
    documents, report = (
        ([], scanned) if isinstance(scanned, Report) else ([scanned.document], _check(scanned, progress))
    )
    buttons = _Buttons()
    body = report_body(documents, report, buttons)
    return json.dumps({"summary": wording.summary(report), "html": with_whole_words(body), "edits": buttons.edits})


def _check(scanned: Scanned, progress: Callable[[float], None]) -> Report:
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(min(done / max(scanned.size, 1), 1))

    return scanned.check(Spreader(scanned.options, _CACHE, advance=advance))


class _Buttons:
    def __init__(self) -> None:
        self.edits: list[dict[str, int | str | None]] = []

    def __call__(self, placed: Placed, repair: Repair | None) -> str:
        step, formula, buttons = placed.step, placed.formula, []
        if formula is None:
            return ""
        source = formula.source
        if fix := repair.fix if repair else step.hint and comment_before(formula, step.hint):
            start = source.offset(fix.line, fix.column)
            words = "Apply this fix" if repair else "Add this comment"
            buttons.append(self._button(words, source, start, start + len(fix.old), fix.new))
        sign = source.offset(step.line, step.column)
        buttons.append(self._button("Show in my text", source, sign, sign + 1, None))
        return f'<p class="actions">{"".join(buttons)}</p>'

    def _button(self, words: str, source: Source, start: int, end: int, new: str | None) -> str:
        """Without `new`, the stretch is only selected."""
        self.edits.append({"start": _units(source.text[:start]), "end": _units(source.text[:end]), "text": new})
        kind = "" if new is None else ' class="main"'
        return f'<button type="button"{kind} data-edit="{len(self.edits) - 1}">{words}</button>'


def _units(text: str) -> int:
    """The length as JavaScript counts it, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
