"""Reading a file's text, and finding the project that bounds what a document may include."""

import stat
from pathlib import Path

from . import limits
from .document import UnreadableFile

_PROJECT_MARKS = (".git", ".hg", "pyproject.toml")


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile("is not a regular file")
        with path.open("rb") as file:
            return decode(file.read(most_bytes + 1), most_bytes)
    except OSError as error:
        raise UnreadableFile(f"cannot be read: {error.strerror}") from error


def decode(data: bytes, most_bytes: int = limits.FILE_BYTES) -> str:
    if len(data) > most_bytes:
        raise UnreadableFile(f"is larger than the limit on file size ({most_bytes:,} bytes)")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"is not UTF-8 text (see line {line}); save it as UTF-8") from error


def marked_project(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that is the root of a repository or has a pyproject.toml."""
    folder = folder.resolve()
    return next((up for up in (folder, *folder.parents) if any((up / mark).exists() for mark in _PROJECT_MARKS)), None)
