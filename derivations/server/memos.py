"""The package's memoised functions. Each is bounded, but together they would grow for tens of thousands of edits."""

import gc
from functools import lru_cache
from typing import Any

_MEMOISED = type(lru_cache(len))


def memos() -> list[Any]:
    """Of the modules that are loaded by now."""
    found = (each for each in gc.get_objects() if type(each) is _MEMOISED)
    return [each for each in found if each.__module__.startswith("derivations.")]


def forget() -> None:
    """Those without a bound hold constants."""
    for memo in memos():
        if memo.cache_info().maxsize is not None:
            memo.cache_clear()
    gc.collect()
