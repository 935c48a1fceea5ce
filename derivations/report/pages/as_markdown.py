"""Markdown that GitHub displays, and that `derivations check` reads back."""

import re

from derivations.check.results import StepResult

from .. import page as p
from ..mathml import is_plain_mathematics
from .layout import Conclusion, Shown, arranged, blocks, breadth, pieces
from .remarks import account, proviso, remark, sentence, verdict_words

_MARKUP = re.compile(r"[`*_|~$#]")
# A bracket after a backslash would open a formula.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;", "\\": "&#92;"})
_SAFE_IN_A_FORMULA = re.compile(r"[^\\{}%&_#$<>^~`\n\r]*")
_DELIMITED = re.compile(r"^```math\n([^`]*)\n```$|\$`([^`]*)`\$", re.MULTILINE)
_ROW_BREADTH = 70


def markdown(page: p.Page, linked: bool = True) -> str:
    """With `linked`, the pages that it cites are files beside it."""
    return "\n\n".join([f"# {_text(page.title)}", *(_block(each, linked) for each in blocks(page))]) + "\n"


def for_notebook(shown: p.Page | StepResult) -> str:
    """Jupyter takes GitHub's delimiters for code, and typesets only what stands between bare dollar signs."""
    if isinstance(shown, p.Page):
        text = markdown(shown, linked=False)
    else:
        claim = _display(f"{shown.lhs} {shown.relation} {shown.rhs}")
        note = remark(shown) or f"{verdict_words(shown).capitalize()}. {account('', shown)}"
        text = f"{claim}\n\n{_text(note)}\n"
    return _DELIMITED.sub(lambda found: f"$${found[1]}$$" if found[1] else f"${found[2]}$", text)


def _text(text: str) -> str:
    # In the form with backticks, GitHub does not take a formula's underscores and backslashes for Markdown.
    runs = (
        f"$`{_portable(run)}`$"
        if is_formula and is_plain_mathematics(run)
        else _escaped(f"${run}$" if is_formula else run)
        for run, is_formula in p.split_text(text.strip())
    )
    return re.sub(r"^([-+=]|\d+(?=[.)] ))", lambda m: m[1] + "\\" if m[1].isdigit() else "\\" + m[1], "".join(runs))


def _escaped(text: str) -> str:
    plain = " ".join(text.splitlines())
    return "".join(f"\\{each}" if _MARKUP.match(each) else each.translate(_ENTITIES) for each in plain)


def _portable(latex: str) -> str:
    """GitHub refuses a formula that names an operator in the usual way."""
    return re.sub(r"\\operatorname\{(\w+)\}", r"\\mathop{\\mathrm{\1}}", latex)


def _display(latex: str) -> str:
    return f"```math\n{_portable(latex)}\n```"


def _block(block: Shown, linked: bool) -> str:
    match block:
        case p.Heading(text):
            return f"## {_text(text)}"
        case p.Prose(text):
            return _text(text)
        case p.Givens(sentences):
            return " ".join(map(_text, sentences))
        case p.Chain(rows):
            return _chain(rows)
        case p.Fact(text, reason, result):
            return f"{_text(sentence(text))} *({verdict_words(result)})* {_text(account(reason, result))}"
        case Conclusion(p.Result(_, text, latex) as found, rows):
            statement = _chain(rows) if rows else latex and _display(latex)
            parts = f"**Result.** {_text(sentence(text))}", statement, _text(proviso(found))
            return "\n\n".join(filter(None, parts))
        case p.Use(name, title, _, text, latex):
            source = f"[{_text(title)}]({name}.md)" if linked else f"*{_text(title)}*"
            cited = f"Recall from {source}: {_text(sentence(text))}"
            return f"{cited}\n\n{_display(latex)}" if latex else cited


def _chain(rows: tuple[p.Row, ...]) -> str:
    lines, notes = [], []
    for number, (above, left, right, row) in enumerate(arranged(rows), 1):
        first, *rest = _broken(right)
        lines += [f"& {above}"] if above else []
        lines += [f"{left} &{first}".strip(), *(rf"&\qquad {line}" for line in rest)]
        is_plain = all(
            is_plain_mathematics(run) if is_formula else _SAFE_IN_A_FORMULA.fullmatch(run)
            for run, is_formula in p.split_text(row.reason)
        )
        said = filter(None, (row.reason * is_plain, verdict_words(row.result)))
        lines[-1] += rf" && \text{{({'; '.join(said)})}}"
        label = f"Row {number}: " if rows[1:] else ""
        notes += [label + _text(note) for note in (None if is_plain else row.reason, remark(row.result)) if note]
    body = " \\\\\n".join(lines)
    return "\n\n".join([_display(f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"), *(f"> {note}" for note in notes)])


def _broken(latex: str) -> list[str]:
    """A row goes on to the next line only before a plus or a minus, where a reader expects it."""
    lines = [""]
    for piece in pieces(latex) if breadth(latex) > _ROW_BREADTH else [latex]:
        if piece[:2] in ("+ ", "- ") and breadth(lines[-1] + piece) > _ROW_BREADTH:
            lines.append("")
        lines[-1] = f"{lines[-1]} {piece}".strip()
    return lines
