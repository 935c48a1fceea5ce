"""The open buffers and their verdicts. One thread checks them, the last edited first, and drops work that is stale."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from derivations.documents.scanned import failed
from derivations.report.spans import FileText

from .checking import Buffer, Checked, Checker


class _Overtaken(BaseException):
    """Not an `Exception`, which the checker would report as a fault of its own."""


class Session:
    """`announce` hears of each buffer's verdicts when they are new, and whether they followed an edit elsewhere."""

    def __init__(self, checker: Checker, announce: Callable[[str, Checked, bool], None]) -> None:
        self._checker, self._announce = checker, announce
        self._thread = ThreadPoolExecutor(1)
        self._buffers: dict[str, Buffer] = {}
        self._checked: dict[str, Checked] = {}
        self._stale: dict[str, asyncio.Event] = {}  # the last is checked first; each event is set when it is done
        self._changes = 0
        self._worker: asyncio.Task[None] | None = None

    def edit(self, uri: str, buffer: Buffer) -> None:
        self._buffers[uri] = buffer
        self._refresh([*self._dependents([buffer.path]), uri])

    def close(self, uri: str) -> None:
        if buffer := self._buffers.pop(uri, None):
            self._checked.pop(uri, None)
            self._stale.pop(uri, asyncio.Event()).set()
            self._refresh(self._dependents([buffer.path]))

    def files_changed(self, paths: Iterable[Path | None]) -> None:
        if uris := self._dependents(paths):
            self._refresh(uris)

    def refresh_all(self) -> None:
        self._refresh(list(self._buffers))

    def end(self) -> None:
        self._changes += 1
        self._thread.shutdown(wait=False)

    async def checked(self, uri: str) -> Checked | None:
        """The verdicts on the buffer as it is now, or None if it is not open."""
        while uri in self._stale:
            await self._stale[uri].wait()
        return self._checked.get(uri)

    def _dependents(self, paths: Iterable[Path | None]) -> list[str]:
        changed = list(filter(None, paths))
        return [uri for uri in self._buffers if uri in self._stale or self._depends(uri, changed)]

    def _depends(self, uri: str, paths: list[Path]) -> bool:
        return uri in self._checked and any(map(self._checked[uri].depends_on, paths))

    def _refresh(self, uris: Iterable[str]) -> None:
        self._changes += 1
        for uri in uris:
            self._stale[uri] = self._stale.pop(uri, asyncio.Event())
        if self._stale and (self._worker is None or self._worker.done()):
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._stale:
            uri, changes = next(reversed(self._stale)), self._changes
            buffers = {buffer.path: buffer.text for buffer in self._buffers.values() if buffer.path}
            loop = asyncio.get_running_loop()
            checked = await loop.run_in_executor(self._thread, self._check, self._buffers[uri], buffers, changes)
            if checked and changes == self._changes:
                before, self._checked[uri] = self._checked.get(uri), checked
                self._stale.pop(uri).set()
                self._announce(uri, checked, before is not None and before.text.raw == checked.text.raw)

    def _check(self, buffer: Buffer, buffers: dict[Path, str], changes: int) -> Checked | None:
        """What was judged before an interruption is in the cache, so no work is lost."""

        def advance(count: int) -> None:
            if changes != self._changes:
                raise _Overtaken

        try:
            return self._checker.check(buffer, buffers, advance)
        except _Overtaken:
            return None
        except Exception as error:  # the next edit deserves its answer
            return Checked(FileText(buffer.text), problems=failed(str(buffer.path), error).problems)
