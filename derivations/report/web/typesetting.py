"""A document typeset, in which each step is a row that opens to show what its verdict rests on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape

from derivations.read.scan import Aside, Begin, Block, Display, Document, Formula, Heading, Prose, Reference, Source

from ..mathml import converted, mathml
from ..page import split_text
from ..pages.layout import is_short
from .markup import from_markdown
from .placing import Placed, Placing
from .rows import Marked, Span, cut
from .steps import badge, facts, said

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’"}
_LIGATURE = re.compile("|".join(_LIGATURES))


def typeset(document: Document, placing: Placing) -> str:
    return "\n".join((_of_latex if document.is_latex else _of_markdown)(document, placing))


def _of_markdown(document: Document, placing: Placing) -> Iterator[str]:
    formulas: defaultdict[Source, dict[Span, str]] = defaultdict(dict)
    for block in document.blocks:
        if isinstance(block, Display):
            formulas[block.formula.source][block.formula.extent] = _display(block.formula, placing)
        elif isinstance(block, Prose) and not block.hidden:
            for each in block.pieces:
                if isinstance(each, Formula):
                    formulas[each.source][each.extent] = _inline(each, placing)
    for source in document.sources:
        if document.reports(source.file):
            yield f'<p class="file">{escape(source.file)}</p>' * (source.file != document.file)
            yield from_markdown(source.text, formulas[source])


def _of_latex(document: Document, placing: Placing) -> Iterator[str]:
    def piece(each: str | Formula | Reference) -> str:
        if isinstance(each, Formula):
            return _inline(each, placing)
        if isinstance(each, Reference):
            return _reference(each.label, document, placing)
        return escape(each.shown if isinstance(each, Aside) else _with_ligatures(each))

    if document.title:
        yield f"<h1>{_words(document.title)}</h1>"
    for block in _wanted(document):
        match block:
            case Heading(title, level):
                yield f"<h{min(level, 6)}>{_words(title)}</h{min(level, 6)}>"
            case Begin(kind, name, title):
                named = f" ({_words(title)})" if title else ""
                yield f'<p class="opening"><b>{escape((name or kind).capitalize())}</b>{named}.</p>'
            case Display(formula):
                yield _display(formula, placing)
            case Prose(pieces, hidden=False, item=item):
                yield f'<div class="paragraph">{"• " * item}{"".join(map(piece, pieces))}</div>'


def _wanted(document: Document) -> Sequence[Block]:
    """A part that is named alone comes with the text before it, which is shown only from its last formula on."""
    start = 0
    for at, block in enumerate(document.blocks):
        files = {formula.source.file for formula in replace(document, blocks=(block,)).formulas()}
        if any(map(document.reports, files)):
            break
        start = at + 1 if files else start
    return document.blocks[start:]


def _words(title: str) -> str:
    return "".join(mathml(run) if is_formula else escape(_with_ligatures(run)) for run, is_formula in split_text(title))


def _reference(label: str, document: Document, placing: Placing) -> str:
    cited = document.cited(label)
    steps = placing.within(cited.formula) if cited else []
    return f'<a href="#{steps[0].anchor}">({escape(label)})</a>' if steps else f"({escape(label)})"


def _with_ligatures(words: str) -> str:
    return _LIGATURE.sub(lambda found: _LIGATURES[found[0]], words)


def _inline(formula: Formula, placing: Placing) -> str:
    """A formula of a sentence that has a verdict is set out like a display, to make room for it."""
    return _display(formula, placing) if placing.within(formula) else mathml(formula.text, lenient=True)


def _display(formula: Formula, placing: Placing) -> str:
    labels = ", ".join(f"({label.name})" for label in formula.labels)
    named = f'<div class="place label">{escape(labels)}</div>' if labels else ""
    return f'<div class="display">{"".join(_rows(formula, placing))}{named}</div>'


def _rows(formula: Formula, placing: Placing) -> Iterator[str]:
    steps, marked = placing.within(formula), placing.marked(formula)
    links = [each.link for each in steps if each.link]
    is_in_order = len(links) == len(steps) and links == sorted(links, key=lambda link: link.right)
    spans = cut(formula.text, links) if links and is_in_order else []
    if spans and all(marked.stands_alone(span) for pair in spans for span in pair):
        indent = ""
        for placed, (left, right) in zip(steps, spans, strict=True):
            if left[0] < left[1]:
                head, indent = _head(marked, left, placed)
            else:
                head = indent
            yield _step(placed, f'{head}<span class="side">{marked.typeset(right)}</span>', placing)
        return
    # The author's arrangement cannot be cut, as in a box or behind a brace, so its steps follow it.
    whole = converted(formula.text, True, lenient=True) or marked.typeset((0, len(formula.text)))
    yield f'<div class="formula plain">{whole}</div>'
    for placed in steps:
        yield _step(placed, placed.alone(marked), placing)


def _head(marked: Marked, left: Span, placed: Placed) -> tuple[str, str]:
    """The first side of a chain, and what brings the signs of the later rows under the first."""
    markup = marked.typeset(left)
    assert placed.link is not None
    if is_short(marked.text[slice(*placed.link.left)]) and "<span" not in markup:
        return f'<span class="head">{markup}</span>', f'<span class="head unseen" aria-hidden="true">{markup}</span>'
    return f'<span class="side">{markup}</span>', '<span class="indent"></span>'


def _step(placed: Placed, formula: str, placing: Placing) -> str:
    step, finding = placed.step, placing.finding(placed)
    if finding and finding.steps[0] is not placed:
        about = f"<p>It fails for the same slip as the step above.</p>{_way_back(placed, placing)}"
    elif finding:
        about = f"<p>{said(step.reason)}</p>{_way_back(placed, placing)}"
    else:
        reason = f"<p>{said(step.reason)}</p>" if step.reason else ""
        about = f'{reason}{facts(step, placing.unproved(step))}<p class="place">{placing.where(step)}</p>'
    is_open = finding and finding.steps[0] is placed
    # A link to the summary leaves the row as it is; the focus goes there too.
    return (
        f'<details class="step is-{"ignored" if step.ignored else step.verdict}"{" open" if is_open else ""}>'
        f'<summary id="{placed.anchor}"><span class="formula">{formula}</span>{badge(step)}</summary>'
        f'<div class="about">{about}</div></details>'
    )


def _way_back(placed: Placed, placing: Placing) -> str:
    finding = placing.finding(placed)
    assert finding is not None
    fix = " and its fix" if finding.repair else ""
    links = [f'<a href="#finding-{finding.number}">↑ Back to finding {finding.number}{fix}</a>']
    links += [
        f'<a href="#{each.steps[0].anchor}">Next finding ↓</a>' for each in placing.findings[finding.number :][:1]
    ]
    return f'<p class="ways">{"".join(links)}</p>'
