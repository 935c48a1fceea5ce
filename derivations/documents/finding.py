"""From the paths that were given to the documents to check, each once and in a fixed order."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, replace
from pathlib import Path

from derivations.check.results import FileProblem
from derivations.read.scan import SUFFIXES, Document, Files, Surroundings, scan_file, scan_text
from derivations.read.scan.files import is_authors, is_document, resolved
from derivations.read.scan.parts import host_of, parts_of
from derivations.read.scan.project import name_beside
from derivations.records import record

from .settings import BadSettings, Settings, settings_in

# Markup that is not read, by its suffix, with what shows that a file holds mathematics.
_FOREIGN = {
    ".rst": r"\.\. math::",
    ".adoc": r"\[(?:stem|latexmath)\]",
    ".org": r"\$\$|\\\[|\\begin\{",
    ".typ": r"\$\s[^$]*=",
    ".lyx": r"\\begin_inset Formula",
}


@record
class Task:
    """One document, with all that a worker needs to scan it."""

    file: str
    surroundings: Surroundings
    text: str | None = None  # if it comes from no file
    settings: Settings = field(default_factory=Settings)
    siblings: tuple[str, ...] = ()  # if the file is a part of a document, its other parts that were named

    def scan(self) -> Document:
        if self.text is None:
            return scan_file(self.file, self.surroundings, self.siblings)
        return scan_text(self.text, self.file, self.surroundings)

    @property
    def size(self) -> int:
        """With the files that are read in place."""
        if self.text is not None:
            return len(self.text)
        files, folder = self.surroundings.files or Files(), self.surroundings.folder
        host = host_of(files, resolved(self.file), folder)
        parts = (path for path, is_chapter in files.once(parts_of, host, folder).items() if not is_chapter)
        return sum(map(files.size, (host, *parts)))


class Finder:
    def __init__(self, force_exclude: bool = False, buffers: Mapping[Path, str] | None = None) -> None:
        """With `force_exclude`, exclusions also hold for files that are named themselves.

        `buffers` stand for the text of the files at these resolved paths. A finder and its tasks serve one run.
        """
        self._force_exclude, self._files = force_exclude, Files(buffers)
        self._settings: dict[Path, Settings | None] = {}
        self.problems: list[FileProblem] = []
        self.searched: list[Path] = []  # the folders in which a new file would be found

    def text(self, text: str, name: str) -> list[Task]:
        settings = self._settings_of(Path.cwd())
        return [Task(name, self._surroundings(settings, None), text, settings)] if settings else []

    def paths(self, paths: Iterable[str]) -> list[Task]:
        tasks: dict[Path, Task] = {}
        for path in paths:
            for task in self._under(path) if os.path.isdir(path) else self._named(path):
                tasks.setdefault(resolved(task.file), task)
        return self._with_includes(tasks)

    def _surroundings(self, settings: Settings, folder: Path | None) -> Surroundings:
        return Surroundings(settings.macro_files, settings.givens, folder, self._files)

    def _named(self, file: str) -> list[Task]:
        if not os.path.lexists(file) and not self._files.exists(Path(file)):
            self.problems.append(FileProblem(file, "does not exist"))
        elif not is_document(file):
            self.problems.append(FileProblem(file, f"is no document: its name must end in {', '.join(SUFFIXES)}"))
        else:
            return self._task(file, None, self._force_exclude)
        return []

    def _under(self, folder: str) -> list[Task]:
        before = len(self.problems)
        found = list(self._walk(folder))
        tasks = [task for file in filter(is_document, found) for task in self._task(file, Path(folder), True)]
        self._warn_of_foreign(folder, found)
        if not tasks and len(self.problems) == before:
            self.problems.append(FileProblem(folder, "holds no document to check", warning=True))
        return tasks

    def _warn_of_foreign(self, folder: str, found: list[str]) -> None:
        for suffix, mark in _FOREIGN.items():
            named = (file for file in found if file.endswith(suffix) and self._task(file, None, may_exclude=True))
            if files := [file for file in named if re.search(mark, self._files.skim(Path(file)))]:
                others = f", nor {len(files) - 1} more under {folder}" if files[1:] else ""
                message = f"was not checked{others}: {suffix} files are not read"
                self.problems.append(FileProblem(files[0], message, warning=True))

    def _walk(self, top: str) -> Iterator[str]:
        def refuse(error: OSError) -> None:
            self.problems.append(FileProblem(error.filename, f"cannot be read: {error.strerror}"))

        for folder, inner, files in os.walk(top, onerror=refuse):
            self.searched.append(Path(folder))
            inner[:] = sorted(name for name in inner if self._is_authors(Path(folder, name)))
            yield from (str(Path(folder, name)) for name in sorted(files) if name[0] != ".")

    def _is_authors(self, folder: Path) -> bool:
        if not is_authors(folder):
            return False
        settings = self._settings_of(folder.parent)
        return settings is None or not settings.excludes(folder)

    def _task(self, file: str, folder: Path | None, may_exclude: bool) -> list[Task]:
        settings = self._settings_of(Path(file).parent)
        if settings is None or (may_exclude and settings.excludes(Path(file))):
            return []
        return [Task(file, self._surroundings(settings, folder), settings=settings)]

    def _settings_of(self, folder: Path) -> Settings | None:
        """None if they are broken: verdicts without the project's givens could be false alarms."""
        folder = folder.resolve()
        if folder not in self._settings:
            try:
                self._settings[folder] = settings_in(folder) or self._settings_of(folder.parent)
            except BadSettings as error:
                self._settings[folder] = None
                self.problems.append(FileProblem(str(error.file), f"{error}; the files under it were not checked"))
        return self._settings[folder]

    def _with_includes(self, tasks: dict[Path, Task]) -> list[Task]:
        """Add the chapters that a LaTeX file includes, and take out the files that are read as a part of another."""
        included = {key: self._files.once(parts_of, key, task.surroundings.folder) for key, task in tasks.items()}
        parts: set[Path] = set()
        for key in sorted(included, key=lambda key: -len(included[key])):
            if key in parts:
                continue
            whole = tasks[key]
            for path, is_chapter in included[key].items():
                if not is_chapter:
                    parts.add(path)
                elif path not in tasks:
                    found = self._task(name_beside(whole.file, path), whole.surroundings.folder, may_exclude=True)
                    tasks.update((path, task) for task in found)
        return self._by_host({key: task for key, task in tasks.items() if key not in parts})

    def _by_host(self, tasks: dict[Path, Task]) -> list[Task]:
        """Parts of one document that are named without it share one reading of it."""
        hosted: dict[Path, Task] = {}
        for key, task in tasks.items():
            first = hosted.setdefault(host := host_of(self._files, key, task.surroundings.folder), task)
            if first is not task:
                hosted[host] = replace(first, siblings=(*first.siblings, task.file))
        return list(hosted.values())
