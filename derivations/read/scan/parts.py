"""Which files are read as a part of which document, in LaTeX and in Markdown."""

from collections.abc import Iterator
from pathlib import Path

from .books import book_around, book_from
from .builder import Builder
from .document import Source
from .files import MARKDOWN_SUFFIXES, Files, is_latex
from .includes import names_in, pages_by_name
from .packages import presumed_macros
from .project import Project, folders_up, repository_of, root_of, site_of


def parts_of(files: Files, path: Path, folder: Path | None) -> dict[Path, bool]:
    """Each file that this resolved one includes, at any depth, and whether it is a chapter: a document of its own."""
    if is_latex(path):
        book = files.once(book_from, path, folder)
        return {part: part in book.chapters for part in book.hosts}
    if path.suffix.lower() not in MARKDOWN_SUFFIXES or not names_in(text := files.skim(path)):
        return {}
    from .markdown import MarkdownScanner

    builder, project = Builder(), Project(files, root_of(files, path.parent, folder))
    with project.inside(path):
        MarkdownScanner(builder, presumed_macros(), Source.of(str(path), text), project).scan()
    return {Path(source.file): False for source in builder.sources[1:]}


def host_of(files: Files, path: Path, folder: Path | None) -> Path:
    """The document in which the text of this resolved file is read: most often, the file itself."""
    if is_latex(path):
        book = files.once(book_around, path, folder)
        return book.hosts[path] if book else path
    above = [path]  # the pages that name it, those that name them, and so on
    for each in above:
        above += [page for page in dict.fromkeys(_pages_naming(files, each)) if page not in above]
    hosts = [page for page in above[1:] if path in files.once(parts_of, page, folder)]
    outermost = (page for page in hosts if not any(page in files.once(parts_of, each, folder) for each in hosts))
    return next(outermost, path)


def _pages_naming(files: Files, path: Path) -> Iterator[Path]:
    """The nearest first. Where nothing marks a project, only the file's own folder is searched."""
    site = files.once(site_of, path.parent)
    above = folders_up(files, path.parent) if files.once(repository_of, path.parent) else [path.parent]
    for folder, deep in [(each, False) for each in above] + ([(site, True)] if site else []):
        yield from files.once(pages_by_name, folder, deep).get(path.name, ())
