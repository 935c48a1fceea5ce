"""The files of a LaTeX project: which includes which, and the macros that a chapter inherits."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from derivations.terms.errors import LimitReached

from . import limits
from .definitions import DEFINITION, define
from .document import UnreadableFile
from .expansion import expand
from .files import marked_project, read_text
from .macros import Macros
from .skipping import without_skipped
from .traced import Traced

_INCLUDE = re.compile(
    r"\\(?P<kind>input|include|subfile|usepackage|RequirePackage)\s*(?:\[[^\[\]]{0,500}\]\s*)?\{(?P<name>[^{}\\#]{1,500})\}"
    r"|\\(?:sub)?import\s*\{(?P<folder>[^{}\\#]{0,500})\}\s*\{(?P<file>[^{}\\#]{1,500})\}"
    r"|\\input[ \t]+(?P<bare>[\w./-]{1,500})"
)
_EVENT = re.compile(rf"{DEFINITION.pattern}|{_INCLUDE.pattern}")
_IS_MAIN = re.compile(r"\\documentclass(?![^{}]{0,200}\{subfiles\})")


@dataclass(frozen=True)
class Include:
    """A command that reads other files. A chapter is a document of its own; other text is read in place."""

    names: tuple[str, ...]
    end: int
    chapter: bool
    package: bool  # only its macros matter, and most are not in the project

    @staticmethod
    def at(text: str, offset: int) -> "Include | None":
        match = _INCLUDE.match(text, offset)
        if match is None:
            return None
        if match["kind"] in ("usepackage", "RequirePackage"):
            return Include(tuple(f"{name.strip()}.sty" for name in match["name"].split(",")), match.end(), False, True)
        name = match["name"] or match["bare"] or os.path.join(match["folder"], match["file"])
        return Include((name.strip().strip('"'),), match.end(), match["kind"] in ("include", "subfile"), False)


class Project:
    """Follows the includes of one document, never out of `root`, and notes what it could not follow."""

    def __init__(self, root: Path, main_folder: Path) -> None:
        self._root, self._main_folder = root, main_folder
        self._open: list[Path] = []
        self._files = self._characters = 0
        self.warnings: list[str] = []

    @staticmethod
    def around(main: Path, folder: Path | None) -> "Project":
        """`folder`, the one being checked, stands in for a project whose root is not marked."""
        home = main.parent.resolve()
        fallback = folder.resolve() if folder and home.is_relative_to(folder.resolve()) else home
        return Project(marked_project(home) or fallback, home)

    @contextmanager
    def inside(self, path: Path) -> Iterator[None]:
        self._open.append(path.resolve())
        try:
            yield
        finally:
            self._open.pop()

    def read(self, include: Include) -> Iterator[tuple[Path, str]]:
        """Each file that the command names, with its text. It counts as open until the next is asked for."""
        for name in include.names:
            try:
                path = self._find(name)
                text = self._read(path)
            except UnreadableFile as error:
                if not include.package:
                    self.warnings.append(f"the included file {name} {error}")
                continue
            with self.inside(path):
                yield path, text

    def _find(self, name: str) -> Path:
        self._files += 1
        if self._files > limits.INCLUDED_FILES or self._characters >= limits.INCLUDED_CHARACTERS:
            most = f"{limits.INCLUDED_FILES:,} files, {limits.INCLUDED_CHARACTERS:,} characters"
            raise UnreadableFile(f"is past the limit on includes ({most})")
        folders = (self._main_folder, *(path.parent for path in self._open[-1:]))
        paths = [Path(os.path.realpath(folder / file)) for folder in folders for file in (f"{name}.tex", name)]
        allowed = [path for path in paths if path.is_relative_to(self._root)]
        if found := next(filter(os.path.exists, allowed), None):
            return found
        raise UnreadableFile("is missing" if allowed == paths else "lies outside the project, and was not read")

    def _read(self, path: Path) -> str:
        if path in self._open:
            raise UnreadableFile("includes itself, and was read only once")
        if len(self._open) > limits.INCLUDE_DEPTH:
            raise UnreadableFile(f"is past the limit on nested includes ({limits.INCLUDE_DEPTH})")
        text = read_text(path)
        self._characters += len(text)
        return text

    def learn(self, text: str, macros: Macros, until: Path | None = None) -> bool:
        """Take in the definitions of `text` and of all that it includes. True if that stopped on reaching `until`."""
        preamble, _, body = _plain(text).partition(r"\begin{document}")
        reached = False

        def follow(text: str, offset: int) -> tuple[str, int] | None:
            nonlocal reached
            if (include := Include.at(text, offset)) is None:
                return None
            reached |= any(path == until or self.learn(inner, macros, until) for path, inner in self.read(include))
            return "", len(text) if reached else include.end

        expand(Traced.original(preamble), macros, follow)
        return reached or self.skim(body, macros, until)

    def skim(self, text: str, macros: Macros, until: Path | None = None) -> bool:
        """Like `learn`, without expanding anything: each chapter of a book needs this of all those before it."""
        text, at = _plain(text), 0
        macros.allowance += len(text)
        while event := _EVENT.search(text, at):
            at = event.end()
            if definer := DEFINITION.match(text, event.start()):
                with suppress(LimitReached):  # the formulas that then fail name the limit
                    at = define(definer, macros).end
            elif include := Include.at(text, event.start()):
                if any(path == until or self.skim(inner, macros, until) for path, inner in self.read(include)):
                    return True
        return False

    def parts(self, text: str) -> Iterator[tuple[Path, bool]]:
        """Each file that `text` includes, at any depth, and whether it is a chapter."""
        text = _plain(text)
        for match in _INCLUDE.finditer(text):
            if (include := Include.at(text, match.start())) and not include.package:
                for path, inner in self.read(include):
                    yield path, include.chapter
                    yield from self.parts(inner)


def included_files(path: Path, folder: Path | None = None) -> dict[Path, bool]:
    """The resolved path of each file that this one includes, and whether it is a chapter."""
    project = Project.around(path, folder)
    with project.inside(path), suppress(UnreadableFile):
        return dict(project.parts(read_text(path)))
    return {}


def main_file(path: Path, text: str, folder: Path | None) -> Path:
    """The file with the preamble under which this one is typeset, or else the file itself."""
    if _IS_MAIN.search(_plain(text)):
        return path
    target = path.resolve()
    root = marked_project(target.parent)
    for above in target.parents[: limits.FOLDERS_ABOVE + 1]:
        for candidate in sorted(above.glob("*.tex")):
            with suppress(UnreadableFile):
                if _IS_MAIN.search(read_text(candidate)) and target in included_files(candidate, folder):
                    return candidate
        if above == root:
            break
    return path


@lru_cache(maxsize=64)  # every chapter of a book reads the same preamble and the chapters before it
def _plain(text: str) -> str:
    return without_skipped(text.replace("\r\n", "\n").replace("\r", "\n"))


def name_beside(file: str, path: Path) -> str:
    """A name for `path` that is relative or absolute in the way that `file` is."""
    folder = os.path.dirname(file)
    return os.path.normpath(os.path.join(folder, os.path.relpath(path, Path(folder).resolve())))
