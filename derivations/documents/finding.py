"""From the paths that were given to the documents to check, each once and in a fixed order."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from derivations.check.results import FileProblem
from derivations.read.scan import SUFFIXES, Document, Surroundings, scan_file, scan_text
from derivations.read.scan.includes import included_files, name_beside

from .settings import BadSettings, Settings, settings_in

_GENERATED = ("node_modules", "site-packages", "__pycache__", "_build", "_site", "_book")


@dataclass(frozen=True)
class Task:
    """One document, with all that a worker needs to scan it."""

    file: str
    surroundings: Surroundings
    text: str | None = None  # if it comes from no file

    def scan(self) -> Document:
        if self.text is None:
            return scan_file(self.file, self.surroundings)
        return scan_text(self.text, self.file, self.surroundings)

    @property
    def size(self) -> int:
        if self.text is not None:
            return len(self.text)
        return os.path.getsize(self.file) if os.path.exists(self.file) else 0


class Finder:
    def __init__(self, force_exclude: bool = False) -> None:
        """With `force_exclude`, exclusions also hold for files that are named themselves."""
        self._force_exclude = force_exclude
        self._settings: dict[Path, Settings | None] = {}
        self.problems: list[FileProblem] = []

    def text(self, text: str, name: str) -> list[Task]:
        settings = self._settings_of(Path.cwd())
        return [Task(name, Surroundings(settings.macro_files, settings.givens), text)] if settings else []

    def paths(self, paths: Iterable[str]) -> list[Task]:
        tasks: dict[str, Task] = {}
        for path in paths:
            for task in self._under(path) if os.path.isdir(path) else self._named(path):
                tasks.setdefault(os.path.realpath(task.file), task)
        return self._with_includes(tasks)

    def _named(self, file: str) -> list[Task]:
        if not os.path.lexists(file):
            self.problems.append(FileProblem(file, "does not exist"))
        elif not _is_document(file):
            self.problems.append(FileProblem(file, f"is no document: its name must end in {', '.join(SUFFIXES)}"))
        else:
            return self._task(file, None, self._force_exclude)
        return []

    def _under(self, folder: str) -> list[Task]:
        before = len(self.problems)
        tasks = [task for file in self._walk(folder) for task in self._task(file, Path(folder), may_exclude=True)]
        if not tasks and len(self.problems) == before:
            self.problems.append(FileProblem(folder, "holds no document to check", warning=True))
        return tasks

    def _walk(self, top: str) -> Iterator[str]:
        def refuse(error: OSError) -> None:
            self.problems.append(FileProblem(error.filename, f"cannot be read: {error.strerror}"))

        for folder, inner, files in os.walk(top, onerror=refuse):
            inner[:] = sorted(name for name in inner if self._is_authors(Path(folder, name)))
            yield from (str(Path(folder, name)) for name in sorted(files) if _is_document(name) and name[0] != ".")

    def _is_authors(self, folder: Path) -> bool:
        if folder.name.startswith(".") or folder.name in _GENERATED or os.path.exists(folder / "pyvenv.cfg"):
            return False
        settings = self._settings_of(folder.parent)
        return settings is None or not settings.excludes(folder)

    def _task(self, file: str, folder: Path | None, may_exclude: bool) -> list[Task]:
        settings = self._settings_of(Path(file).parent)
        if settings is None or (may_exclude and settings.excludes(Path(file))):
            return []
        return [Task(file, Surroundings(settings.macro_files, settings.givens, folder))]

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

    def _with_includes(self, tasks: dict[str, Task]) -> list[Task]:
        """Add the chapters that a LaTeX file includes, and take out the files that are read as a part of another."""
        included = {
            key: included_files(Path(task.file), task.surroundings.folder)
            for key, task in tasks.items()
            if task.file.lower().endswith(".tex")
        }
        parts: set[str] = set()
        for key in sorted(included, key=lambda key: -len(included[key])):
            if key in parts:
                continue
            whole = tasks[key]
            for path, is_chapter in included[key].items():
                if not is_chapter:
                    parts.add(str(path))
                elif str(path) not in tasks:
                    found = self._task(name_beside(whole.file, path), whole.surroundings.folder, may_exclude=True)
                    tasks.update((str(path), task) for task in found)
        return [task for key, task in tasks.items() if key not in parts]


def _is_document(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)
