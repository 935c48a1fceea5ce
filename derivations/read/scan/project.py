"""The bounds of a project, and the reading of the files that one document names."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from . import limits
from .document import UnreadableFile
from .files import Files, resolved

_REPOSITORY_MARKS = (".git", ".hg", "pyproject.toml")
SITE_MARKS = (
    *("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "_output.yml", "_site.yml", "myst.yml", "_config.yml"),
    *("conf.py", "_layouts", "mkdocs.yml", "hugo.toml", "hugo.yaml", "book.toml", ".obsidian"),
    *("docusaurus.config.js", "docusaurus.config.ts"),
)


def repository_of(files: Files, home: Path) -> Path | None:
    """The nearest folder, from this one up, that is the root of a repository or has a pyproject.toml."""
    return _marked((home, *home.parents), _REPOSITORY_MARKS)


def folders_up(files: Files, home: Path) -> list[Path]:
    """From this resolved folder up to the root of its repository, or else a few."""
    folders, root = [home, *home.parents], files.once(repository_of, home)
    return folders[: 1 + (folders.index(root) if root else limits.FOLDERS_ABOVE)]


def site_of(files: Files, home: Path) -> Path | None:
    """The nearest folder with the settings of a tool that builds books or sites."""
    return _marked(folders_up(files, home), SITE_MARKS)


def _marked(folders: Iterable[Path], marks: tuple[str, ...]) -> Path | None:
    return next((folder for folder in folders if any(os.path.exists(folder / mark) for mark in marks)), None)


def root_of(files: Files, home: Path, folder: Path | None) -> Path:
    """`folder`, the one being checked, stands in for a project whose root is not marked."""
    unmarked = [home, files.once(site_of, home), folder and folder.resolve()]
    outermost = min((each for each in unmarked if each and home.is_relative_to(each)), key=lambda each: len(each.parts))
    return files.once(repository_of, home) or outermost


class Project:
    """Reads the files that one document names, never out of `root`, and notes what it could not read.

    Text that comes from no file has no root, and names none.
    """

    def __init__(self, files: Files, root: Path | None, names: Iterable[str] = ()) -> None:
        """`names` are those of files as the user gave them. Other files are named like the first."""
        self.files, self.root = files, root
        self.open: list[Path] = []
        self.looked_for: dict[Path, None] = {}
        self.warnings: list[tuple[Path | None, str]] = []  # each with the file that names what was not read
        self._nestings: list[tuple[Path, ...]] = []
        self._names = {resolved(name): name for name in names}
        self._count = self._characters = 0

    def name(self, path: Path) -> str:
        return self._names.get(path) or name_beside(next(iter(self._names.values()), str(path)), path)

    def within(self, paths: Iterable[Path]) -> list[Path]:
        """Those of these files that were read, and all that was read from within them."""
        outer = set(paths)
        return list(dict.fromkeys(nesting[-1] for nesting in self._nestings if not outer.isdisjoint(nesting)))

    def warn(self, message: str) -> None:
        self.warnings.append((self.open[-1] if self.open else None, message))

    @contextmanager
    def inside(self, path: Path) -> Iterator[None]:
        self.open.append(path)
        self._nestings.append(tuple(self.open))
        try:
            yield
        finally:
            self.open.pop()

    def read(self, places: Iterable[Path], what: str | None) -> Iterator[tuple[Path, str]]:
        """The first of these files that exists, if it can be read, with its text. It is open until the loop ends.

        `what` names it in a warning. Without that, it need not exist.
        """
        try:
            path = self._find(places)
            text = self._read(path)
        except UnreadableFile as error:
            if what:
                self.warn(f"{what} {error}")
            return
        with self.inside(path):
            yield path, text

    def _find(self, places: Iterable[Path]) -> Path:
        if self.root is None:
            raise UnreadableFile("was not read, as the text that names it comes from no file")
        self._count += 1
        if self._count > limits.INCLUDED_FILES or self._characters >= limits.INCLUDED_CHARACTERS:
            most = f"{limits.INCLUDED_FILES:,} files, {limits.INCLUDED_CHARACTERS:,} characters"
            raise UnreadableFile(f"is past the limit on includes ({most})")
        fault = "is missing"
        for path in (resolved(place) for place in dict.fromkeys(places)):
            if not path.is_relative_to(self.root):
                fault = "lies outside the project, and was not read"
                continue
            self.looked_for[path] = None
            if self.files.exists(path):
                return path
        raise UnreadableFile(fault)

    def _read(self, path: Path) -> str:
        if path in self.open:
            raise UnreadableFile("includes itself, and was read only once")
        if len(self.open) > limits.INCLUDE_DEPTH:
            raise UnreadableFile(f"is past the limit on nested includes ({limits.INCLUDE_DEPTH})")
        text = self.files.read(path)
        self._characters += len(text)
        return text


def name_beside(file: str, path: Path) -> str:
    """A name for `path` that is relative or absolute in the way that `file` is."""
    folder = os.path.dirname(file)
    return os.path.normpath(os.path.join(folder, os.path.relpath(path, resolved(folder))))
