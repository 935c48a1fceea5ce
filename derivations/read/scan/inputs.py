"""LaTeX's commands that read other files, and the macros that those files define."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from derivations.terms.errors import LimitReached

from .definitions import DEFINITION, define
from .expansion import READS_FILES, expand
from .macros import Macros
from .project import Project
from .skipping import without_skipped
from .traced import Traced

_NAME = r"\s*\{((?:[^{}#\0]|\{[^{}#]{0,100}\}){0,500})\}"
_INCLUDE = re.compile(
    rf"\\((?:sub)?(?:import|inputfrom|includefrom))\*?{_NAME}{_NAME}"
    rf"|\\([a-zA-Z]+)\s*(?:\[[^\[\]]{{0,500}}\])?(){_NAME}"
    r"|\\(input)()[ \t]+([\w./-]{1,500})"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_ENDINGS = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls", "LoadClass": ".cls"}


class Include(NamedTuple):
    """A command that reads other files. A chapter is a document of its own; other text is read in place."""

    command: str
    folder: str | None  # in which the `import` package looks for this file and for those that it names
    name: str
    end: int
    search_path: tuple[str, ...] = ()  # the folders in `\input@path`

    @staticmethod
    def at(text: str, offset: int, macros: Macros) -> "Include | None":
        match = _INCLUDE.match(text, offset)
        if match is None:
            return None
        command, folder, name = (each for each in match.groups() if each is not None)
        folder, name = (_plain_name(each, macros) for each in (folder, name))
        listed = macros.commands.get(r"\input@path")
        search_path = tuple(re.findall(r"\{([^{}\0]*)\}", str(listed.body))) if listed else ()
        return Include(
            command.removesuffix("WithOptions"), folder if match[1] else None, name, match.end(), search_path
        )

    @property
    def is_package(self) -> bool:
        """Only its macros matter, and most are not in the project."""
        return self.command in _ENDINGS

    @property
    def is_chapter(self) -> bool:
        return "include" in self.command or self.command == "subfile"


def _plain_name(name: str, macros: Macros) -> str:
    expanded = expand(Traced.original(name), macros).traced.text if "\\" in name else name
    return re.sub(r'[{}"]', "", expanded).strip()


class Inputs:
    def __init__(self, project: Project, folders: tuple[Path, ...]) -> None:
        """`folders` are searched in turn: those that were imported, the innermost first, and that of the main file."""
        self.project, self.folders = project, folders

    def follow(self, include: Include) -> Iterator[tuple[Path, str]]:
        """Each file that the command names, with its text. It counts as open until the next is asked for."""
        outer = self.folders
        if include.folder is not None:
            self.folders = (outer[0 if include.command.startswith("sub") else -1] / include.folder, *outer)
        try:
            if include.is_package:
                for name in include.name.split(","):
                    yield from self.project.read(self._places(include, name.strip() + _ENDINGS[include.command]), None)
                return
            what = None if include.command == "InputIfFileExists" else f"the included file {include.name}"
            names = (f"{include.name}.tex", include.name, f"{include.name}.Rnw")
            for path, text in self.project.read(self._places(include, *names), what):
                if include.command.startswith("subfile"):
                    self.folders = (path.parent, *outer)
                yield path, text
        finally:
            self.folders = outer

    def _places(self, include: Include, *names: str) -> list[Path]:
        listed = (self.folders[-1] / each for each in include.search_path)
        folders = (*self.folders, *listed, *(path.parent for path in self.project.open[-1:]))
        return [folder / name for folder in folders for name in names]

    def learn(self, text: str, macros: Macros, quickly: bool = False) -> None:
        """Take in the definitions of `text` and of all that it includes.

        `quickly` is for running text, which is expanded only if it may name a file.
        """
        text = without_skipped(text)
        if quickly and not _may_include(text, macros):
            _skim(text, macros)
            return
        preamble, begins, body = text.partition(r"\begin{document}")
        in_body = quickly and not begins

        def hook(text: str, offset: int) -> tuple[str, int] | None:
            if (include := Include.at(text, offset, macros)) is None:
                return None
            for path, inner in self.follow(include):
                self.enter(include, path, inner, macros, quickly=in_body and not include.is_package)
            return "", include.end

        expand(Traced.original(preamble), macros, hook)
        if body:
            self.learn(body.partition(r"\end{document}")[0].replace(begins, ""), macros, quickly=True)

    def enter(self, include: Include, path: Path, text: str, macros: Macros, quickly: bool) -> None:
        self.learn(text, macros, quickly)


def _may_include(text: str, macros: Macros) -> bool:
    called = set(_COMMAND.findall(text)) & macros.commands.keys()
    bodies = (macros.commands[name].body for name in called)
    return any(READS_FILES.search(str(each)) for each in (text, *bodies))


def _skim(text: str, macros: Macros) -> None:
    macros.allowance += len(text)
    at = 0
    while definer := DEFINITION.search(text, at):
        at = definer.end()
        with suppress(LimitReached):  # the formulas that then fail name the limit
            at = define(definer, macros).end
