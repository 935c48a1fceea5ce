"""Looks for wrong verdicts: python -m tests.fuzz.verdicts COUNT [FIRST_SEED]"""

import sys
from collections import Counter
from random import Random

import numpy as np

from derivations import check_notes

from . import oracle
from .identities import Identities


def examine(seed):
    """The truth of one claim, the verdict on it, and the claim with its reason if the two conflict."""
    source, rng = Identities(Random(seed)), np.random.default_rng(seed)
    lhs, rhs = source.identity()
    if seed % 2:
        rhs = source.mutant(rhs)
    truth = oracle.judge(lhs, rhs, rng) if seed % 2 else "true"
    given = oracle.declarations(oracle.leaves(lhs) | oracle.leaves(rhs))
    note = f"{given}\n\nThen\n\n$$\n{oracle.latex(lhs)} = {oracle.latex(rhs)}\n$$\n"
    (step,) = check_notes(note).steps
    if seed % 2 and truth == "true" and step.verdict.is_flagged:
        # A mutant may fail only where few draws land, such as at a negative determinant.
        truth = oracle.judge(lhs, rhs, rng, rounds=50)
    unsound = step.verdict.is_flagged if truth == "true" else truth == "false" and step.verdict == "proved"
    faulty = unsound or "internal error" in step.reason
    return truth, step.verdict.value, f"seed {seed}: {step.verdict}: {step.reason}\n{note}" if faulty else None


def run(seeds):
    results = list(map(examine, seeds))
    return Counter((truth, verdict) for truth, verdict, _ in results), [fault for *_, fault in results if fault]


if __name__ == "__main__":
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    counts, faults = run(range(first, first + int(sys.argv[1])))
    print(*faults, sep="\n")
    for (truth, verdict), count in sorted(counts.items(), key=str):
        print(f"{truth or 'in doubt':10}{verdict:12}{count:6}")
    print(f"{len(faults)} unsound")
    sys.exit(bool(faults))
