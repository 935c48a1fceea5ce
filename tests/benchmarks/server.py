"""The language server, as an editor sees it."""

import asyncio
import os
import statistics
import subprocess
import time
from pathlib import Path

from tests.server.editor import editor

from . import documents

TIMED_EDITS = 30
MANY_EDITS = 2000


async def edits(user, uri, texts):
    """The seconds from each edit to its diagnostics."""
    seconds = []
    for text in texts:
        start = time.perf_counter()
        user.type(uri, text)
        await user.pushed()
        seconds.append(time.perf_counter() - start)
    return seconds


async def opened(user, name, text):
    user.open(uri := Path(name).absolute().as_uri(), text)
    await user.pushed()
    return uri


async def latency():
    """To the diagnostics of edits all over the note, and to the end of the whole check, for which a hover waits."""
    async with editor() as user:
        uri = await opened(user, "large.md", text := documents.note(1000))
        shown, whole = [], []
        for number in range(TIMED_EDITS):
            start = time.perf_counter()
            shown += await edits(user, uri, [text := documents.edited(text, 2 + number, number / TIMED_EDITS)])
            await user.hover(uri, 0, 0)
            whole.append(time.perf_counter() - start)
        return statistics.median(shown), statistics.median(whole)


async def memory():
    """Megabytes after each quarter of the edits, of which no two are alike."""
    sizes = []
    async with editor() as user:
        uri = await opened(user, "short.md", text := documents.note(8))
        for start in range(0, MANY_EDITS, MANY_EDITS // 4):
            await edits(user, uri, (text + documents.square(n) for n in range(start, start + MANY_EDITS // 4)))
            sizes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(user.client._server.pid)])) / 1024)
    return sizes


def aims():
    os.environ["DERIVATIONS_CACHE_DIR"] = os.path.abspath("large cache")
    shown, whole = (f"{1000 * seconds:.0f} ms" for seconds in asyncio.run(latency()))
    yield "server: median from an edit of the large note to its diagnostics", "under 300 ms", shown
    yield "server: the same, until every other step is checked again too", "none", whole
    sizes = ", ".join(f"{size:.0f}" for size in asyncio.run(memory()))
    yield f"server: memory after each {MANY_EDITS // 4} edits of a short note", "flat", f"{sizes} MB"
