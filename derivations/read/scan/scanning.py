"""A file or a text to a document, by the scanner for its kind."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from . import limits
from .builder import Builder
from .document import Block, Document, Prose, Source, UnreadableFile
from .files import read_text
from .includes import Project, main_file
from .jekyll import with_jekyll_inlines
from .latex import LatexScanner
from .macros import Macros
from .markdown import MarkdownScanner
from .notebook import markdown_cells
from .packages import presumed_macros

SUFFIXES = (".md", ".markdown", ".txt", ".qmd", ".rmd", ".tex", ".ipynb")  # in lower case

_MOST_WARNINGS = 20
_LOOKS_LIKE_LATEX = re.compile(
    r"^[ \t]*(?:\\(?:documentclass|begin\{(?:document|theorem|lemma|proof)\}|(?:sub)*section|chapter)"
    r"|%+ *(?:given:|nocheck))",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Surroundings:
    """What a project adds to each of its documents."""

    macro_files: tuple[Path, ...] = ()
    givens: tuple[str, ...] = ()
    folder: Path | None = None  # the folder being checked, which bounds includes if no project's root is marked


_NONE = Surroundings()


def scan_file(file: str | Path, surroundings: Surroundings = _NONE) -> Document:
    """Raises `UnreadableFile`."""
    return _scan(read_text(Path(file)), str(file), surroundings, Path(file))


def read_sources(file: str) -> list[Source]:
    """The texts in which the lines and columns of a file's steps count. Raises `UnreadableFile`."""
    return _sources(file, read_text(Path(file)))


def _sources(name: str, text: str) -> list[Source]:
    return markdown_cells(name, text) if name.lower().endswith(".ipynb") else [Source.of(name, text)]


def scan_text(text: str, name: str = "notes.md", surroundings: Surroundings = _NONE) -> Document:
    """The suffix of `name` gives the kind of document; without one, the text does. Nothing is included."""
    if len(text) > limits.FILE_BYTES:
        raise UnreadableFile(f"is larger than the limit on file size ({limits.FILE_BYTES:,} characters)")
    return _scan(text.removeprefix("\ufeff"), name, surroundings, None)


def _scan(text: str, name: str, surroundings: Surroundings, path: Path | None) -> Document:
    suffix = Path(name).suffix.lower()
    builder, macros = Builder(), presumed_macros()
    _learn_macro_files(surroundings, macros, builder)
    if suffix == ".tex" or (suffix not in SUFFIXES and _LOOKS_LIKE_LATEX.search(text)):
        _scan_latex(Source.of(name, text), path, surroundings.folder, macros, builder)
        blocks = builder.blocks
    else:
        project = Project.around(path, surroundings.folder) if path else None
        for source in _sources(name, text):
            MarkdownScanner(builder, macros, source, project, indented_code=suffix != ".txt").scan()
        blocks = with_jekyll_inlines(builder.blocks)
    warnings = list(dict.fromkeys(builder.warnings))
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS:,} more warnings"]
    return Document(name, (*_givens(surroundings, macros), *blocks), tuple(builder.sources), tuple(warnings))


def _learn_macro_files(surroundings: Surroundings, macros: Macros, builder: Builder) -> None:
    for path in surroundings.macro_files:
        project = Project.around(path, surroundings.folder)
        try:
            with project.inside(path):
                project.learn(read_text(path), macros)
        except UnreadableFile as error:
            builder.warnings.append(f"the macro file {path} {error}")
        builder.warnings += project.warnings


def _scan_latex(source: Source, path: Path | None, folder: Path | None, macros: Macros, builder: Builder) -> None:
    if path is None:
        LatexScanner(builder, macros, None).scan(source)
        return
    main = main_file(path, source.text, folder)
    if main != path:
        preamble = Project.around(main, folder)  # its warnings are the main file's to give
        with preamble.inside(main):
            preamble.learn(read_text(main), macros, until=path.resolve())
    project = Project.around(main, folder)
    with project.inside(path):
        LatexScanner(builder, macros, project).scan(source)
    builder.warnings += project.warnings


def _givens(surroundings: Surroundings, macros: Macros) -> list[Block]:
    builder = Builder()
    if surroundings.givens:
        source = Source.of("pyproject.toml", "\n\n".join(surroundings.givens))
        MarkdownScanner(builder, macros, source, indented_code=False).scan()
    return [replace(block, hidden=True, everywhere=True) for block in builder.blocks if isinstance(block, Prose)]
