"""Writing a file so that it is never left half written."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes | str) -> None:
    """Text is written as UTF-8. An existing file keeps its links, owner and permissions. Raises `OSError`.

    A file that has other names, or whose owner we cannot give to a new file, has to be written in place.
    """
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    exists = target.exists()
    if exists and not target.is_file():
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".derivations-") as folder:
        draft = Path(folder, target.name)
        draft.touch()
        _overwrite(draft, data)
        if not exists or _can_stand_for(draft, target):
            draft.replace(target)
            return
        before = target.read_bytes()
        try:
            _overwrite(target, data)
        except BaseException:
            _overwrite(target, before)
            raise


def _overwrite(path: Path, data: bytes) -> None:
    """Cuts the file only afterwards, so that a full disk still has room for what it held."""
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _can_stand_for(draft: Path, target: Path) -> bool:
    """Gives the draft the target's owner and permissions, as far as we may."""
    old = target.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    shutil.copymode(target, draft)
    new = draft.stat()
    return old.st_nlink == 1 and (new.st_uid, new.st_gid) == (old.st_uid, old.st_gid)
