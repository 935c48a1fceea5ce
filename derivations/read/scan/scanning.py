"""A file or a text to a document, by the scanner for its kind and within its project."""

import os
import re
from dataclasses import replace
from pathlib import Path

from derivations.records import record

from . import limits
from .books import Book, book_around, book_from
from .builder import Builder
from .citing import files_by_label, missing_labels, with_references
from .document import Block, Cited, Display, Document, Formula, Heading, Prose, Source, UnreadableFile
from .files import SUFFIXES, Files, is_latex, read_text, resolved, within_limit
from .inputs import Inputs
from .jekyll import with_jekyll_inlines
from .macros import Macros
from .notebook import markdown_cells
from .packages import presumed_macros
from .parts import host_of
from .project import Project, repository_of, root_of, site_of
from .silencing import with_silences
from .sites import Headers, site_around

_MOST_WARNINGS = 20
_LOOKS_LIKE_LATEX = re.compile(
    r"^[ \t]*(?:\\(?:documentclass|begin\{(?:document|theorem|lemma|proof)\}|(?:sub)*section|chapter)"
    r"|%+ *(?:given:|nocheck))",
    re.MULTILINE,
)
_MYST_MARKS = ("myst.yml", "_toc.yml", "conf.py")


@record
class Surroundings:
    """What a project adds to each of its documents."""

    macro_files: tuple[Path, ...] = ()
    givens: tuple[str, ...] = ()
    folder: Path | None = None  # the folder being checked, which bounds includes if no project's root is marked
    files: Files | None = None  # shared by the documents of one run


_NONE = Surroundings()


def scan_file(file: str | Path, surroundings: Surroundings = _NONE, siblings: tuple[str, ...] = ()) -> Document:
    """A part of a document is scanned within that, as are `siblings`, other parts of it. Raises `UnreadableFile`."""
    files = surroundings.files or Files()
    names = (str(file), *siblings)
    files.read(Path(file))  # a file that cannot be read is an error even where its host could be
    host = host_of(files, resolved(file), surroundings.folder)
    scan = _Scan(files, surroundings, host, names)
    document = scan.document(files.read(host))
    return _with_cited_files(document, scan, surroundings)


def scan_text(text: str, name: str = "notes.md", surroundings: Surroundings = _NONE) -> Document:
    """The suffix of `name` gives the kind of document; without one, the text does. Nothing is included."""
    return _Scan(surroundings.files or Files(), surroundings, None, (name,)).document(within_limit(text))


def read_sources(file: str) -> list[Source]:
    """The texts in which the lines and columns of a file's steps count. Raises `UnreadableFile`."""
    return _sources(file, read_text(Path(file)))


def _sources(name: str, text: str) -> list[Source]:
    if name.lower().endswith(".ipynb"):
        return markdown_cells(name, text)
    latex = is_latex(Path(name)) or (not name.lower().endswith(SUFFIXES) and bool(_LOOKS_LIKE_LATEX.search(text)))
    return [Source.of(name, text, is_latex=latex)]


class _Scan:
    def __init__(self, files: Files, surroundings: Surroundings, path: Path | None, names: tuple[str, ...]) -> None:
        """`path` is that of the document, and `names` are those of the files in it that were asked for."""
        self.files, self.path, self.names, self._surroundings = files, path, names, surroundings
        folder = surroundings.folder
        self.book = files.once(book_around, path, folder) if path and is_latex(path) else None
        root = self.book.root if self.book else path and root_of(files, path.parent, folder)
        self.project = Project(files, root, names)
        self.builder, self._macros = Builder(), presumed_macros()

    def document(self, text: str) -> Document:
        builder = self.builder
        sources = _sources(self.project.name(self.path) if self.path else self.names[0], text)
        self._learn_macro_files()
        self.project.open += [self.path] if self.path else []
        if sources and sources[0].is_latex:
            from .latex import LatexScanner  # each scanner is slow to import, and most runs need one

            LatexScanner(builder, self._macros, self._inputs()).scan(sources[0])
            blocks = builder.blocks
        else:
            self._scan_markdown(sources)
            blocks = with_jekyll_inlines(builder.blocks)
        foreword = self._foreword()
        blocks = [*_givens(self._surroundings.givens, self._macros), *foreword, *with_silences(blocks, builder.ignores)]
        wanted = self._wanted(has_context=bool(foreword))
        dependencies = (*self.project.open, *self.project.looked_for)
        whole = Document(
            self.names[0], tuple(blocks), tuple(builder.sources), self._warnings(wanted), builder.title, dependencies
        )
        return _narrowed(with_references(whole), wanted)

    def _learn_macro_files(self) -> None:
        for path in self._surroundings.macro_files:
            project = Project(self.files, root_of(self.files, path.parent.resolve(), self._surroundings.folder))
            Headers(project, self._macros, path.parent).read(path.name, path.parent, what=f"the macro file {path}")
            self.project.looked_for |= project.looked_for
            self.project.warnings += [(None, warning) for _, warning in project.warnings]

    def _inputs(self) -> Inputs:
        if self.book and self.path and (chapter := self.book.chapters.get(self.path)):
            self._macros.update(chapter.macros)
            self.project.looked_for |= dict.fromkeys((self.book.main, *self.book.looked_for[: chapter.files_before]))
            return Inputs(self.project, chapter.folders)
        return Inputs(self.project, (self.path.parent if self.path else Path(),))

    def _scan_markdown(self, sources: list[Source]) -> None:
        from .markdown import MarkdownScanner

        is_myst = False
        if self.path and self.project.root:
            site = self.files.once(site_around, self.path.parent, self.project.root)
            self._macros.update(site.macros)
            self.project.looked_for |= dict.fromkeys(site.looked_for)
            self.project.warnings += [(None, warning) for warning in site.warnings]
            top = self.files.once(site_of, self.path.parent)
            is_myst = top is not None and any(os.path.exists(top / mark) for mark in _MYST_MARKS)
        for source in sources:
            scanner = MarkdownScanner(self.builder, self._macros, source, self.project, is_myst)
            scanner.scan(has_indented_code=not source.file.lower().endswith(".txt"))

    def _foreword(self) -> list[Block]:
        """What the main file itself says before this chapter, if that holds any mathematics."""
        if not (self.book and self.path in self.book.chapters):
            return []
        main = self.files.once(_main_file, self.book.main, self.project.name(self.book.main), self._surroundings)
        before = main.blocks[: main.chapters.get(self.path, 0)]
        if len(before) > limits.FOREWORD_BLOCKS:
            before = [block for block in before if isinstance(block, Prose) and block.hidden]
        if not any(map(_files_of, before)):
            return []
        self.builder.sources += main.sources
        return before

    def _wanted(self, has_context: bool) -> tuple[str, ...]:
        named = [resolved(name) for name in self.names]
        if self.path is None or (self.path in named and not has_context):
            return ()
        return tuple(dict.fromkeys((*self.names, *map(self.project.name, self.project.within(named)))))

    def _warnings(self, wanted: tuple[str, ...]) -> tuple[str, ...]:
        placed = [(source.file if source else None, warning) for source, warning in self.builder.warnings]
        placed += [(self.project.name(path) if path else None, warning) for path, warning in self.project.warnings]
        warnings = list(dict.fromkeys(each for file, each in placed if not wanted or file in (None, *wanted)))
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS:,} more warnings"]
        return tuple(warnings)


def _main_file(files: Files, path: Path, name: str, surroundings: Surroundings) -> Builder:
    scan = _Scan(files, surroundings, path, (name,))
    scan.document(files.skim(path))
    return scan.builder


def _givens(sentences: tuple[str, ...], macros: Macros) -> list[Block]:
    if not sentences:
        return []
    from .markdown import MarkdownScanner

    builder, source = Builder(), Source.of("pyproject.toml", "\n\n".join(sentences))
    MarkdownScanner(builder, macros, source, Project(Files(), None)).scan(has_indented_code=False)
    return [replace(block, hidden=True, everywhere=True) for block in builder.blocks if isinstance(block, Prose)]


def _narrowed(document: Document, wanted: tuple[str, ...]) -> Document:
    """Without what follows the files that are wanted, as that bears on none of their steps."""
    if not wanted:
        return document
    blocks = document.blocks
    last = max((at for at, block in enumerate(blocks) if not set(wanted).isdisjoint(_files_of(block))), default=-1)
    others = (at for at in range(last + 1, len(blocks)) if isinstance(blocks[at], Heading) or _files_of(blocks[at]))
    narrowed = replace(document, blocks=blocks[: next(others, None)], wanted=wanted)
    kept = set(narrowed.formulas())
    labelled = {
        name: tuple(each._replace(elsewhere=each.formula not in kept) for each in found)
        for name, found in document.labelled.items()
    }
    return replace(narrowed, labelled=labelled)


def _files_of(block: Block) -> list[str]:
    pieces = block.pieces if isinstance(block, Prose) else (block.formula,) if isinstance(block, Display) else ()
    return [piece.source.file for piece in pieces if isinstance(piece, Formula)]


def _with_cited_files(document: Document, scan: _Scan, surroundings: Surroundings) -> Document:
    """A label that two other files have means neither."""
    missing, files = missing_labels(document), scan.files
    if not missing or scan.path is None or scan.project.root is None:
        return document
    if is_latex(scan.path):
        index = files.once(_book_labels, scan.book or files.once(book_from, scan.path, surroundings.folder))
    else:
        is_marked = surroundings.folder or files.once(repository_of, scan.path.parent)
        site = files.once(site_of, scan.path.parent)
        index = files.once(_site_labels, site or scan.project.root, bool(site or is_marked))
    labelled, read = dict(document.labelled), []
    for name in missing:
        if len(paths := index.get(name, [])) == 1:
            read += paths
            host = host_of(files, paths[0], surroundings.folder)
            if host != scan.path and (found := files.once(_labelled_in, host, surroundings).get(name)):
                labelled[name] = (_seen_from(scan.project, found[0]),)
    return replace(document, labelled=labelled, dependencies=tuple(dict.fromkeys((*document.dependencies, *read))))


def _book_labels(files: Files, book: Book) -> dict[str, list[Path]]:
    return files_by_label(files, (book.main, *book.hosts))


def _site_labels(files: Files, folder: Path, deep: bool) -> dict[str, list[Path]]:
    return files_by_label(files, tuple(path for path in files.documents(folder, deep) if not is_latex(path)))


def _labelled_in(files: Files, path: Path, surroundings: Surroundings) -> dict[str, tuple[Cited, ...]]:
    try:
        return dict(_Scan(files, surroundings, path, (str(path),)).document(files.read(path)).labelled)
    except UnreadableFile:
        return {}


def _seen_from(project: Project, cited: Cited) -> Cited:
    source = replace(cited.formula.source, file=project.name(Path(cited.formula.source.file)))
    return cited._replace(formula=replace(cited.formula, source=source), elsewhere=True)
