"""`derivations check --watch`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import watchfiles

from derivations.documents.finding import Finder
from derivations.read.scan import SUFFIXES

_MILLISECONDS = 100  # between two looks at what has happened; changes that close together are one save
_CLEAR_SCREEN = "\x1b[2J\x1b[H"


def watch(arguments: Namespace, check: Callable[[], object]) -> NoReturn:
    """Checks now and after each save, until it is interrupted."""
    while True:
        watched = _Watched.of(arguments)
        saves = watchfiles.watch(
            *watched.folders(),
            watch_filter=lambda change, name: watched.bears(Path(name)),  # noqa: B023
            recursive=False,
            rust_timeout=_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with closing(saves):
            next(saves)  # from here on no save is missed, even one during the check
            if sys.stdout.isatty():
                print(_CLEAR_SCREEN, end="", flush=True)
            check()
            print("Watching for changes. Ctrl-C ends it.\n", file=sys.stderr, flush=True)
            next(filter(None, saves))


@dataclass(frozen=True)
class _Watched:
    files: set[Path]  # also those that are looked for, and are missing
    searched: set[Path]  # the folders in which a new document would be found

    @staticmethod
    def of(arguments: Namespace) -> "_Watched":
        finder = Finder(arguments.force_exclude)
        files = {Path(path).resolve() for path in (*arguments.paths, arguments.baseline) if path}
        for task in finder.paths(arguments.paths):
            files |= {Path(task.file).resolve(), *filter(None, [task.settings.baseline])}
            with suppress(Exception):  # the check says what is wrong with it
                files.update(task.scan().dependencies)
        settings = {folder / "pyproject.toml" for file in files for folder in (file, *file.parents)}
        return _Watched(files | set(filter(os.path.isfile, settings)), {each.resolve() for each in finder.searched})

    def folders(self) -> set[Path]:
        """Editors save by renaming a new file over the old one, which only a watch on its folder sees."""
        return self.searched | {next(filter(os.path.isdir, file.parents), file) for file in self.files}

    def bears(self, path: Path) -> bool:
        if path.name == "pyproject.toml" or any(file.is_relative_to(path) for file in self.files):
            return True
        may_be_new = path.suffix.lower() in SUFFIXES or path.is_dir()
        return may_be_new and path.parent in self.searched and not path.name.startswith(".")
