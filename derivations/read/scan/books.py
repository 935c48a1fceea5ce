"""The layout of a LaTeX project: which file is typeset under which, and with which macros."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from derivations.records import unique

from .expansion import READS_FILES
from .files import Files, is_latex, resolved
from .inputs import Include, Inputs
from .macros import Macros
from .packages import presumed_macros
from .project import Project, folders_up, repository_of, root_of
from .skipping import without_skipped

_IS_MAIN = re.compile(r"\\documentclass(?![^{}]{0,200}\{subfiles\})")
_NAMES_MAIN = re.compile(
    r"(?im)^%+ *!\s*TeX +root *= *(.{1,500}?) *\r?$"
    r"|\\documentclass\[([^\[\]]{1,500})\]\{subfiles\}"
)


class Chapter(NamedTuple):
    """A document of its own, as TeX stands when it starts."""

    macros: Macros
    folders: tuple[Path, ...]
    files_before: int  # how many of the book's files bear on it


@unique
class Book:
    main: Path
    root: Path
    chapters: dict[Path, Chapter]
    hosts: dict[Path, Path]  # for each file that is included, the chapter or main file in which its text is read
    looked_for: tuple[Path, ...]


class _Survey(Inputs):
    def __init__(self, project: Project, main: Path) -> None:
        super().__init__(project, (main.parent,))
        self.chapters: dict[Path, Chapter] = {}
        self.hosts: dict[Path, Path] = {}
        self._host = main

    def enter(self, include: Include, path: Path, text: str, macros: Macros, quickly: bool) -> None:
        outer = self._host
        if include.is_chapter:
            self._host = path
            self.chapters.setdefault(path, Chapter(macros.own(), self.folders, len(self.project.looked_for)))
        if not include.is_package:
            self.hosts.setdefault(path, self._host)
        super().enter(include, path, text, macros, quickly)
        self._host = outer


def book_from(files: Files, main: Path, folder: Path | None) -> Book:
    """What this resolved file includes, at any depth."""
    root = root_of(files, main.parent, folder)
    survey = _Survey(project := Project(files, root), main)
    with project.inside(main):
        survey.learn(files.skim(main), presumed_macros(), quickly=True)
    return Book(main, root, survey.chapters, survey.hosts, tuple(project.looked_for))


def book_around(files: Files, path: Path, folder: Path | None) -> Book | None:
    """The book in which this resolved file is a chapter or a part."""
    text = files.skim(path)
    if _IS_MAIN.search(without_skipped(text)):
        return None
    books = (files.once(book_from, main, folder) for main in _candidates(files, path, text) if main != path)
    return next((book for book in books if path in book.hosts), None)


def _candidates(files: Files, path: Path, text: str) -> Iterator[Path]:
    """The main file that the file itself names, then the nearest ones, then whatever else includes anything."""
    repository = files.once(repository_of, path.parent)
    above = folders_up(files, path.parent)
    if named := _NAMES_MAIN.search(text):
        name = named[1] or named[2]
        places = (resolved(path.parent / each) for each in (name, f"{name}.tex"))
        yield from (place for place in places if place.is_relative_to(above[-1]))
    searches = [(each, False) for each in above] + ([(repository, True)] if repository else [])
    for are_main in (True, False):
        for folder, deep in searches:
            yield from files.once(_including, folder, deep)[are_main]


def _including(files: Files, folder: Path, deep: bool) -> dict[bool, list[Path]]:
    """The files that name others, by whether they are main files."""
    found: dict[bool, list[Path]] = {True: [], False: []}
    for path in filter(is_latex, files.documents(folder, deep)):
        if READS_FILES.search(text := without_skipped(files.skim(path))):
            found[_IS_MAIN.search(text) is not None].append(path)
    return found
