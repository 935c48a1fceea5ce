"""The report on an author's documents: what needs their eye, and then the text typeset with each step marked."""

from collections.abc import Sequence
from html import escape
from pathlib import PurePath

from derivations.check.results import Report
from derivations.read.scan import Document

from . import overview, shell
from .placing import Placing
from .typesetting import typeset


def notes_as_html(documents: Sequence[Document], report: Report) -> str:
    """One file, which needs no script."""
    title = f"Report on {f'{len(documents)} documents' if documents[1:] else PurePath(documents[0].file).name}"
    body = f'<main class="report"><h1>{escape(title)}</h1>\n{report_body(documents, report)}</main>'
    return shell.document(title, body, shell.own_style(body, "report"))


def report_body(documents: Sequence[Document], report: Report, actions: overview.Actions = lambda *_: "") -> str:
    placing = Placing(documents, report)
    groups = overview.left_open(report, placing, actions)
    left_open = f'<ul class="open">{"".join(markup for _, markup in groups)}</ul>'
    texts = [
        f'<p class="file">{escape(each.file)}</p>' * (len(documents) > 1)
        + f'<div class="document">{typeset(each, placing)}</div>'
        for each in documents
    ]
    advice = '<p class="place">Open a step to see what its verdict rests on.</p>' if report.steps else ""
    sections = [
        ("findings", "Findings", len(placing.findings), overview.findings(placing, actions)),
        *[("left-open", "Left open", sum(count for count, _ in groups), left_open)] * bool(groups),
        ("text", "The text", None, overview.legend(report) + advice + "\n".join(texts)),
    ]
    links = "".join(
        f'<a href="#{name}">{title}{"" if count is None else f" <b>{count:,}</b>"}</a>'
        for name, title, count, _ in sections
    )
    parts = (f'<section id="{name}"><h2>{title}</h2>\n{markup}</section>' for name, title, _, markup in sections)
    return "\n".join([overview.counts(report), f'<nav class="parts">{links}</nav>', *parts])
