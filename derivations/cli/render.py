"""`derivations render`."""

import os
from argparse import Namespace
from pathlib import Path

from derivations.catalog import NAMES, derive
from derivations.check.results import Options, Report
from derivations.documents.finding import Finder
from derivations.documents.running import check_tasks, merged
from derivations.report.page import Page
from derivations.report.pages.as_pdf import RenderFailure, typeset
from derivations.report.writing import write_atomically

from .check import is_script
from .output import fail, progress, show, show_problems

_FORMATS = (".md", ".tex", ".html", ".pdf")


def render(arguments: Namespace) -> int:
    output: Path = arguments.output
    sources, suffix = list(dict.fromkeys(arguments.sources)), output.suffix.lower()
    options = Options(arguments.seed, arguments.timeout)
    documents = [source for source in sources if source not in NAMES and not is_script(source)]
    if suffix not in _FORMATS:
        return fail(f"{output}: the output must end in one of {', '.join(_FORMATS)}")
    if missing := [source for source in documents if not os.path.exists(source)]:
        return fail(f"{missing[0]} is no file, and `derivations list` has no such name")
    if documents and (suffix != ".html" or len(documents) < len(sources)):
        return fail("documents are rendered only to .html, and not together with scripts")
    if not output.parent.is_dir():
        return fail(f"{output.parent}: there is no such folder")
    try:
        content, report = _of_documents(documents, options) if documents else _of_scripts(sources, suffix, options)
    except RenderFailure as failure:
        return fail(str(failure))
    if content is None:
        show_problems(report.problems)
        return fail(f"{output} was not written")
    write_atomically(output, content)
    show(report)
    return report.exit_status()


def _of_documents(paths: list[str], options: Options) -> tuple[str | None, Report]:
    from derivations.report.web.notes import notes_as_html

    finder = Finder()
    tasks = finder.paths(paths)
    with progress(unit="steps") as advance:
        report = merged([Report(problems=tuple(finder.problems)), *check_tasks(tasks, options, None, progress=advance)])
    if not tasks or report.exit_status() == 2:
        return None, report
    return notes_as_html([task.scan() for task in tasks], report), report


def _of_scripts(sources: list[str], suffix: str, options: Options) -> tuple[str | bytes | None, Report]:
    from derivations.script.running import run_script

    pages: list[Page] = []
    reports = []
    for source in sources:
        if source in NAMES:
            pages.append(derive(source).page)
            reports.append(Report(pages[-1].steps))
        else:
            run = run_script(source, options)
            pages += run.pages
            reports.append(run.report)
    report = merged(reports)
    return _written(pages, suffix) if pages and report.exit_status() != 2 else None, report


def _written(pages: list[Page], suffix: str) -> str | bytes:
    from derivations.report.pages import markdown
    from derivations.report.pages.as_html import html
    from derivations.report.pages.as_tex import tex

    if suffix == ".md":
        return "\n".join(markdown(page, linked=False) for page in pages)
    if suffix == ".html":
        return html(pages)
    return tex(pages) if suffix == ".tex" else typeset(tex(pages)).pdf
