"""Reading a file's text, and finding the project that bounds what a document may include."""

import stat
from pathlib import Path

from . import limits
from .document import UnreadableFile

_PROJECT_MARKS = (".git", ".hg", "pyproject.toml")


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


def marked_project(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that is the root of a repository or has a pyproject.toml."""
    folder = folder.resolve()
    return next((up for up in (folder, *folder.parents) if any((up / mark).exists() for mark in _PROJECT_MARKS)), None)
