"""The files of a project, as one run sees them."""

import os
import stat
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from . import limits
from .document import UnreadableFile

LATEX_SUFFIXES = (".tex", ".ltx", ".rnw")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt", *LATEX_SUFFIXES, ".ipynb")  # in lower case

_GENERATED = ("node_modules", "site-packages", "__pycache__", "_build", "_site", "_book", "_freeze")

Result = TypeVar("Result")


class Files:
    """The disk, with an editor's unsaved buffers laid over it by resolved path.

    It remembers what was worked out about a whole project, so that a book costs the same for each chapter however many
    it has. Make a new one to see later changes.
    """

    def __init__(self, buffers: Mapping[Path, str] | None = None) -> None:
        self._buffers = dict(buffers or {})
        self._identity = os.urandom(16)
        self._known: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Callable[..., "Files"], tuple[object, ...]]:
        return _received, (self._identity, tuple(self._buffers.items()))

    def once(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(self, *arguments)`, worked out the first time only."""
        if (key := (compute, *arguments)) not in self._known:
            self._known[key] = compute(self, *arguments)
        result: Result = self._known[key]
        return result

    def exists(self, path: Path) -> bool:
        return self._buffer(path) is not None or (os.path.exists(path) and not os.path.isdir(path))

    def size(self, path: Path) -> int:
        buffer = self._buffer(path)
        return len(buffer) if buffer is not None else os.path.getsize(path) if os.path.exists(path) else 0

    def read(self, path: Path) -> str:
        """Raises `UnreadableFile`."""
        buffer = self._buffer(path)
        return read_text(path) if buffer is None else within_limit(buffer, _most_bytes(path))

    def skim(self, path: Path) -> str:
        """Empty if the file cannot be read: that is for its own check to say."""
        try:
            return self.read(path)
        except UnreadableFile:
            return ""

    def documents(self, folder: Path, deep: bool) -> list[Path]:
        """Those in a resolved folder, and with `deep` those under it too. No link is followed."""
        found = {path for path in islice(_walk(folder, deep), limits.SEARCHED_FILES) if is_document(path.name)}
        found |= {path for path in self._buffers if path.parent == folder or (deep and folder in path.parents)}
        return sorted(path for path in found if not path.is_symlink())

    def _buffer(self, path: Path) -> str | None:
        return self._buffers.get(resolved(path)) if self._buffers else None


@lru_cache(maxsize=2)
def _received(identity: bytes, buffers: tuple[tuple[Path, str], ...]) -> Files:
    """A worker gets the files with each task, and keeps one memory for all the tasks of a run."""
    return Files(dict(buffers))


def _walk(top: Path, deep: bool) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if deep and is_authors(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names))


def resolved(path: str | Path) -> Path:
    """Links that go round in a circle raise nothing here; reading the file does."""
    return Path(os.path.realpath(path))


def is_authors(folder: Path) -> bool:
    """Whether a folder may hold what an author wrote, and not what a tool did."""
    return not (folder.name.startswith(".") or folder.name in _GENERATED or os.path.exists(folder / "pyvenv.cfg"))


def is_document(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_latex(path: Path) -> bool:
    return path.suffix.lower() in LATEX_SUFFIXES


def within_limit(text: str, most: int = limits.FILE_BYTES) -> str:
    if len(text) > most:
        raise UnreadableFile(f"is larger than the limit on file size ({most:,} characters)")
    return text.removeprefix("\ufeff")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), _most_bytes(path))


def read_bytes(path: Path) -> bytes:
    """No device or pipe is opened, and no more is read than it takes to see that a file is too large."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile("is not a regular file")
        with path.open("rb") as file:
            return file.read(min(status.st_size, _most_bytes(path)) + 1)
    except OSError as error:
        raise UnreadableFile(f"cannot be read: {error.strerror}") from error


def decode(data: bytes, most_bytes: int = limits.FILE_BYTES) -> str:
    if len(data) > most_bytes:
        raise UnreadableFile(f"is larger than the limit on file size ({most_bytes:,} bytes)")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"is not UTF-8 text (see line {line}); save it as UTF-8") from error
    if "\0" in text:
        raise UnreadableFile("is not UTF-8 text (it holds a zero byte); save it as UTF-8")
    return text


def _most_bytes(path: Path) -> int:
    return limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES
