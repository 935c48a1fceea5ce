"""A store of texts by key, which may lose them but never gives a wrong one.

SQLite makes it safe under concurrent runs and kills. Each entry carries a checksum, since SQLite does not notice
every damage. Whatever goes wrong here costs only time.
"""

import os
import sqlite3
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

_MOST_BYTES_ON_DISK = 100_000_000
_MOST_BYTES_IN_MEMORY = 20_000_000
_SECONDS_TO_WAIT = 5  # for another run to end its write
_KEYS_IN_A_QUERY = 500
_DIGEST_BYTES = 16
_ENGINE_LIBRARIES = {"flint": "python_flint", "sympy": "sympy"}
_IN_MEMORY = ":memory:"


class Cache:
    """For one thread. With no file, it lasts as long as the object does."""

    def __init__(self, file: Path | None) -> None:
        self.file = file
        self._connection: sqlite3.Connection | None = None

    @staticmethod
    def of_user() -> "Cache":
        if not (folder := os.environ.get("DERIVATIONS_CACHE_DIR")):
            from platformdirs import user_cache_dir

            folder = user_cache_dir("derivations", appauthor=False)
        return Cache(Path(folder, "judgements.sqlite").absolute())

    def get(self, keys: Sequence[str]) -> dict[str, str]:
        """The text of each of these keys that has one."""
        wanted = {_stored_key(key): key for key in keys}
        digests, found = list(wanted), {}

        def read(connection: sqlite3.Connection) -> None:
            for start in range(0, len(digests), _KEYS_IN_A_QUERY):
                some = digests[start : start + _KEYS_IN_A_QUERY]
                query = f"SELECT key, text, checksum FROM entries WHERE key IN ({','.join('?' * len(some))})"
                for digest, text, checksum in connection.execute(query, some).fetchall():
                    if digest not in wanted or not isinstance(text, bytes) or _digest(digest + text) != checksum:
                        raise sqlite3.DataError
                    found[wanted[digest]] = text.decode()

        self._attempt(read)
        return found

    def put(self, texts: Mapping[str, str]) -> None:
        entries = [(_stored_key(key), text.encode()) for key, text in texts.items()]

        def write(connection: sqlite3.Connection) -> None:
            with connection:
                rows = ((key, text, _digest(key + text)) for key, text in entries)
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                self._trim(connection)

        if entries:
            self._attempt(write)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _trim(self, connection: sqlite3.Connection) -> None:
        """Drops the older half until the rest fits. So go the entries of earlier releases, which nothing asks for."""

        def pragma(name: str) -> int:
            return int(connection.execute(f"PRAGMA {name}").fetchone()[0])

        most_bytes = _MOST_BYTES_ON_DISK if self.file else _MOST_BYTES_IN_MEMORY
        older_half = "DELETE FROM entries WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)"
        while (pragma("page_count") - pragma("freelist_count")) * pragma("page_size") > most_bytes:
            if not connection.execute(older_half).rowcount:
                break

    def _attempt(self, work: Callable[[sqlite3.Connection], None]) -> None:
        """Opens the file again, as another run may have replaced it; then makes it anew; then does without it."""
        for remedy in (self.close, self._discard, self._leave_the_disk, self.close):
            try:
                work(self._connected())
                return
            except (sqlite3.Error, OSError, UnicodeError) as error:
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                    self._leave_the_disk()  # its holder may be suspended, and every call would wait for it
                else:
                    remedy()

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            if self.file:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self.file or _IN_MEMORY, _SECONDS_TO_WAIT, isolation_level="IMMEDIATE")
            self._connection.executescript(
                "PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF; PRAGMA auto_vacuum = FULL;"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, text BLOB, checksum BLOB)"
            )
        return self._connection

    def _discard(self) -> None:
        self.close()
        for suffix in ("", "-journal") if self.file else ():
            with suppress(OSError):
                os.unlink(f"{self.file}{suffix}")

    def _leave_the_disk(self) -> None:
        self.close()
        self.file = None


def _digest(data: bytes) -> bytes:
    return sha256(data).digest()[:_DIGEST_BYTES]


def _stored_key(key: str) -> bytes:
    return _digest(_code_digest() + key.encode("utf-8", "surrogatepass"))


@cache
def _code_digest() -> bytes:
    """Of all that decides a verdict: this package's source, Python's version, and those of the engines' libraries."""
    digest = sha256(sys.version.encode())
    for folder, inner, files in os.walk(Path(__file__).parents[1]):
        inner[:] = sorted(name for name in inner if name != "__pycache__")
        for name in sorted(name for name in files if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb", buffering=0) as source:
                digest.update(name.encode() + source.read())
    for module, distribution in _ENGINE_LIBRARIES.items():
        if (spec := find_spec(module)) and spec.origin:  # to import them, or importlib.metadata, would slow the start
            records = Path(spec.origin).parents[1].glob(f"{distribution}-*-info")
            digest.update(repr(sorted(record.name for record in records)).encode())
    return digest.digest()
