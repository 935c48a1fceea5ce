"""Markdown that GitHub displays, and that `derivations check` reads back."""

import re

from derivations.check.results import Verdict

from .. import page as p
from .layout import breadth, is_short, pieces, remark, verdict_words

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]")
_SAFE_IN_A_FORMULA = re.compile(r"[^\\{}%&_#$<>^~`]*")
_ROW_BREADTH = 70


def markdown(page: p.Page) -> str:
    return "\n\n".join([f"# {_text(page.title)}", *map(_block, page.blocks)]) + "\n"


def _text(text: str) -> str:
    # In the form with backticks, GitHub does not take a formula's underscores and backslashes for Markdown.
    runs = (f"$`{run}`$" if is_formula and "`" not in run else _escaped(run) for run, is_formula in p.split_text(text))
    return re.sub(r"^([-+=]|\d+(?=[.)] ))", lambda m: m[1] + "\\" if m[1].isdigit() else "\\" + m[1], "".join(runs))


def _escaped(text: str) -> str:
    plain = " ".join(text.splitlines())
    return _MARKUP.sub(r"\\\g<0>", plain).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _display(latex: str) -> str:
    return f"```math\n{latex}\n```"


def _block(block: p.Block) -> str:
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
            how = remark(result) or f"{verdict_words(result).capitalize()}: {result.reason}."
            return f"{_text(text.rstrip('.'))}{f' ({_text(reason)})' if reason else ''}. *{_text(how)}*"
        case p.Result(_, text, latex, conditions):
            provided = _text(f"This needs {', '.join(f'${each}$' for each in conditions)}.") if conditions else ""
            return "\n\n".join(filter(None, (f"**Result. {_text(text)}.**", latex and _display(latex), provided)))
        case p.Use(name, title, _, text, latex):
            cited = f"Recall from [{_text(title)}]({name}.md): {_text(text[:1].lower() + text[1:])}."
            return f"{cited}\n\n{_display(latex)}" if latex else cited


def _chain(rows: tuple[p.Row, ...]) -> str:
    lines, notes = [], []
    for number, row in enumerate(rows, 1):
        first, *rest = _broken(f"{row.sign} {row.rhs.latex}")
        lhs = (r"\Rightarrow \quad " * row.implied + row.lhs.latex) if row.lhs else ""
        if row.lhs and not is_short(row.lhs.latex) and rows[1:] and not any(each.lhs for each in rows[1:]):
            lines.append(f"& {lhs}")
            lhs = ""
        lines += [f"{lhs} &{first}".strip(), *(rf"&\qquad {line}" for line in rest)]
        is_plain = all(is_formula or _SAFE_IN_A_FORMULA.fullmatch(run) for run, is_formula in p.split_text(row.reason))
        said = [row.reason] * (is_plain and bool(row.reason))
        if row.result.verdict not in (Verdict.PROVED, Verdict.ASSUMED):
            said.append(verdict_words(row.result))
        lines[-1] += rf" && \text{{({'; '.join(said)})}}" if said else ""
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
