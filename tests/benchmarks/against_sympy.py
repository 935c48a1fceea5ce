"""Each claim timed here and in stock SymPy, in one process, with every cache emptied before each run."""

import functools
import gc
import signal
import statistics
import time

import sympy as sp
from sympy.core.cache import clear_cache

from derivations import check_notes

from .cases import ASSUMPTIONS, CASES

REPEATS = 5
SYMPY_SECONDS = 10

# SymPy has no one call that checks a step. `simplify` is what a user tries; the others are what an expert might.
RECIPES = {
    "simplify": lambda gap: sp.simplify(gap.doit()),
    "doit": lambda gap: gap.doit(),
    "expand": lambda gap: gap.doit().expand(),
    "factor": lambda gap: sp.factor(gap.doit()),
    "refine": lambda gap: sp.refine(gap.doit(), ASSUMPTIONS).doit(),
    "expand, simplify": lambda gap: sp.simplify(sp.expand(gap, force=True).doit()),
}


def forget():
    clear_cache()
    for cache in _our_caches():
        cache.cache_clear()


@functools.cache
def _our_caches():
    caches = (each for each in gc.get_objects() if isinstance(each, type(_our_caches)))
    return [cache for cache in caches if cache.__module__.startswith("derivations")]


def milliseconds(decides):
    """The least CPU time of a few runs, or None if the claim is not decided. The first run loads modules."""
    if not decides():
        return None
    times = []
    for _ in range(REPEATS):
        forget()
        start = time.process_time()
        decides()
        times.append(1000 * (time.process_time() - start))
    return min(times)


def we_prove(case):
    return [step.verdict for step in check_notes(f"{case.given}\n\nThen\n\n$$\n{case.claim}\n$$\n").steps] == ["proved"]


def sympy_proves(case, recipe):
    signal.alarm(SYMPY_SECONDS)
    try:
        lhs, rhs = case.sides()
        gap = recipe(lhs - rhs)
        return bool(gap.is_nonnegative) if case.at_least else gap == 0 or bool(getattr(gap, "is_ZeroMatrix", False))
    except Exception:  # SymPy gives up with errors of many kinds
        return False
    finally:
        signal.alarm(0)


def _give_up(*_):
    raise TimeoutError


def report():
    signal.signal(signal.SIGALRM, _give_up)
    for case in CASES:
        we_prove(case)  # loads every module, so that all caches are found
    print(
        "| topic | claim | ours, ms | `simplify`, ms | SymPy's best, ms | by |\n| --- | --- | --: | --: | --: | --- |"
    )
    rows = []
    for case in CASES:
        ours = milliseconds(functools.partial(we_prove, case))
        recipes = RECIPES if case.sides else {}
        timed = {name: milliseconds(functools.partial(sympy_proves, case, recipe)) for name, recipe in recipes.items()}
        best, by = min(((ms, name) for name, ms in timed.items() if ms is not None), default=(None, ""))
        rows.append((ours, timed.get("simplify"), best))
        cells = " | ".join("no" if ms is None else f"{ms:.1f}" for ms in rows[-1])
        print(f"| {case.topic} | {case.name} | {cells} | {by} |", flush=True)
    print(f"\nWe prove {sum(row[0] is not None for row in rows)} of {len(rows)}.")
    for column, name in ((1, "`simplify`"), (2, "SymPy's best recipe")):
        ours, theirs = zip(*((row[0], row[column]) for row in rows if row[0] and row[column]), strict=True)
        print(
            f"On the {len(ours)} that {name} proves too, the medians are "
            f"{statistics.median(ours):.1f} ms and {statistics.median(theirs):.1f} ms."
        )
