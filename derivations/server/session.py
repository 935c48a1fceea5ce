"""The open buffers and their verdicts. One thread checks them, the last edited first, and drops work that is stale."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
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
        self._stale: dict[str, None] = {}  # the last is checked first
        self._news = asyncio.Event()
        self._changes = 0
        self._worker: asyncio.Task[None] | None = None

    def edit(self, uri: str, buffer: Buffer) -> None:
        self._buffers[uri] = buffer
        self._refresh([*self._dependents([buffer.path]), uri])

    def close(self, uri: str) -> None:
        if buffer := self._buffers.pop(uri, None):
            self._checked.pop(uri, None)
            self._stale.pop(uri, None)
            self._wake()
            self._refresh(self._dependents([buffer.path]))

    def files_changed(self, paths: Iterable[Path | None]) -> None:
        if uris := self._dependents(paths):
            self._refresh(uris)

    def refresh_all(self) -> None:
        self._refresh(list(self._buffers))

    def end(self) -> None:
        self._changes += 1
        self._thread.shutdown(wait=False)

    async def checked(self, uri: str, in_part: bool = False) -> Checked | None:
        """The verdicts on the buffer as it is now, or None if it is not open."""
        while uri in self._stale and not (in_part and self._has_part(uri)):
            await self._news.wait()
        return self._checked.get(uri)

    def _has_part(self, uri: str) -> bool:
        checked = self._checked.get(uri)
        return checked is not None and not checked.is_whole and checked.text.raw == self._buffers[uri].text

    def _dependents(self, paths: Iterable[Path | None]) -> list[str]:
        changed = list(filter(None, paths))
        return [uri for uri in self._buffers if uri in self._stale or self._depends(uri, changed)]

    def _depends(self, uri: str, paths: list[Path]) -> bool:
        return uri in self._checked and any(map(self._checked[uri].depends_on, paths))

    def _refresh(self, uris: Iterable[str]) -> None:
        self._changes += 1
        for uri in uris:
            self._stale[uri] = self._stale.pop(uri, None)
        if self._stale and (self._worker is None or self._worker.done()):
            self._worker = asyncio.create_task(self._work())

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._stale:
            uri, changes = next(reversed(self._stale)), self._changes
            buffers = {buffer.path: buffer.text for buffer in self._buffers.values() if buffer.path}
            stages = self._check(self._buffers[uri], buffers, self._checked.get(uri), changes)
            while uri in self._stale and changes == self._changes:
                checked = await loop.run_in_executor(self._thread, next, stages, None)
                if checked and changes == self._changes and uri in self._stale:
                    self._take(uri, checked)

    def _take(self, uri: str, checked: Checked) -> None:
        before, self._checked[uri] = self._checked.get(uri), checked
        if checked.is_whole:
            del self._stale[uri]
        self._wake()
        is_unedited = before is not None and before.text.raw == checked.text.raw
        if not (before and is_unedited and not before.is_whole and before.shows_as(checked)):
            self._announce(uri, checked, is_unedited)

    def _check(
        self, buffer: Buffer, buffers: dict[Path, str], before: Checked | None, changes: int
    ) -> Iterator[Checked]:
        """What was judged before an interruption is in the cache, so no work is lost."""

        def pause() -> None:
            if changes != self._changes:
                raise _Overtaken

        try:
            yield from self._checker.check(buffer, buffers, before, pause)
        except _Overtaken:
            return
        except Exception as error:  # the next edit deserves its answer
            yield Checked(FileText(buffer.text), problems=failed(str(buffer.path), error).problems)
