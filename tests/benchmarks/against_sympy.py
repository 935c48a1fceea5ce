"""Each claim timed here and in stock SymPy, in one process, with every cache emptied before each run."""

import functools
import signal
import statistics
import time
from unittest import mock

import sympy as sp
from sympy.core.cache import clear_cache

from derivations import check_notes, prove
from derivations.documents.discharge import trials
from derivations.server.memos import memos

from .cases import ASSUMPTIONS, CASES

REPEATS = 3
SYMPY_SECONDS = 10
OURS = {"note": None, "verdict": (trials, "check_step"), "proof": (prove, "prove")}
THEIRS = ("`simplify`", "best recipe")

# SymPy has no one call that checks a step. `simplify` is what a user tries; the others are what an expert might.
RECIPES = {
    "simplify": lambda gap: sp.simplify(gap.doit()),
    "doit": lambda gap: gap.doit(),
    "expand": lambda gap: gap.doit().expand(),
    "expand, doit": lambda gap: gap.doit().expand().doit(),
    "factor": lambda gap: sp.factor(gap.doit()),
    "refine": lambda gap: sp.refine(gap.doit(), ASSUMPTIONS).doit(),
    "expand, simplify": lambda gap: sp.simplify(sp.expand(gap, force=True).doit()),
    "split sums": lambda gap: sp.cancel(one_index(sp.factor_terms(sp.expand(gap).doit()))),
}


def one_index(gap):
    """SymPy takes two sums that differ in the name of their index for different things."""
    index = sp.Dummy("k", integer=True, positive=True)
    sums = [each for each in gap.atoms(sp.Sum) if len(each.limits) == 1 and not each.function.has(sp.Sum)]
    return gap.xreplace({each: each.xreplace({each.variables[0]: index}) for each in sums})


def forget():
    clear_cache()
    for cache in _our_caches():
        cache.cache_clear()


_our_caches = functools.cache(memos)


def milliseconds(decides, inside=None):
    """The least CPU time of a few runs, or None if the claim is not decided. The first run loads modules.

    `inside` is a module and the name of one of its functions: only the time spent there counts.
    """
    if not decides():
        return None
    times = []
    for _ in range(REPEATS):
        forget()
        spent = []
        if inside:
            with mock.patch.object(*inside, _timed(getattr(*inside), spent)):
                decides()
        else:
            _timed(decides, spent)()
        times.append(1000 * sum(spent))
    return min(times)


def _timed(function, spent):
    def run(*arguments, **named):
        start = time.process_time()
        result = function(*arguments, **named)
        spent.append(time.process_time() - start)
        return result

    return run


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
    print(f"| topic | claim | {' | '.join([*OURS, *THEIRS])} | by |\n| --- | --- |{' --: |' * 5} --- |")
    rows = [_row(case) for case in CASES]
    print(f"\nWe prove {sum(row['note'] is not None for row in rows)} of {len(rows)}.\n")
    print(f"| SymPy | claims that both prove | its median | {' | '.join(OURS)} |\n| --- |{' --: |' * 5}")
    for rival in THEIRS:
        both = [row for row in rows if row["note"] and row[rival]]
        theirs, *ours = (statistics.median(row[column] for row in both) for column in (rival, *OURS))
        shares = " | ".join(f"{ms:.1f} ms, 1/{theirs / ms:.1f}" for ms in ours)
        print(f"| {rival} | {len(both)} | {theirs:.1f} ms | {shares} |")


def _row(case):
    row = {name: milliseconds(functools.partial(we_prove, case), inside) for name, inside in OURS.items()}
    recipes = RECIPES if case.sides else {}
    timed = {name: milliseconds(functools.partial(sympy_proves, case, recipe)) for name, recipe in recipes.items()}
    best, by = min(((ms, name) for name, ms in timed.items() if ms is not None), default=(None, ""))
    row |= zip(THEIRS, (timed.get("simplify"), best), strict=True)
    cells = " | ".join("no" if ms is None else f"{ms:.1f}" for ms in row.values())
    print(f"| {case.topic} | {case.name} | {cells} | {by} |", flush=True)
    return row
