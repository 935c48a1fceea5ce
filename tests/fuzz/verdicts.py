"""Looks for wrong verdicts: python -m tests.fuzz.verdicts COUNT [FIRST_SEED] [TOPIC...]"""

import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from derivations.check import Options
from derivations.documents.checking import check_document
from derivations.read.scan import scan_text
from derivations.terms.budget import Budget, within

from . import expressions, oracle
from .arrays import Arrays
from .chances import Chances
from .identities import Identities
from .joints import Undrawn
from .topics import DECLARATIONS, Topics, numbers

SOURCES = {name: source for source in (Topics, Arrays, Chances) for name in source.NAMES}
TOPICS = ("algebra", *SOURCES)
# Fixes and small counterexamples take most of the time, and change no verdict where all is declared.
OPTIONS = Options(budget=Budget(edited_characters=0, shrinks=0))


class Examined(NamedTuple):
    topic: str
    truth: str | None  # "true", "false", "undefined", or None where the oracle is in doubt
    verdict: str
    fault: str | None
    note: str


@lru_cache(maxsize=4096)
def checked(sentences, formula):
    note = f"{sentences}\n\nThen\n\n$$\n{formula}\n$$\n"
    with within(OPTIONS.budget):
        return note, check_document(scan_text(note), OPTIONS)[-1]


def _algebra(seed, is_mutant):
    source, rng = Identities(Random(seed)), np.random.default_rng(seed)
    lhs, rhs = source.identity()
    if is_mutant:
        rhs = source.mutant(rhs)
    truth = oracle.judge(lhs, rhs, rng) if is_mutant else "true"
    given = oracle.declarations(oracle.leaves(lhs) | oracle.leaves(rhs))
    note, step = checked(given, f"{oracle.latex(lhs)} = {oracle.latex(rhs)}")
    if is_mutant and truth == "true" and step.verdict.is_flagged:
        # A mutant may fail only where few draws land, such as at a negative determinant.
        truth = oracle.judge(lhs, rhs, rng, rounds=50)
    return truth, note, step


def _excess(sign, gap, scale):
    if sign == r"\preceq":
        return max(np.linalg.eigvalsh(gap)[-1], np.max(np.abs(gap - gap.T))) / np.max(scale)
    return np.max(
        {"=": np.abs(gap), r"\sim": np.abs(gap), r"\le": gap, r"\ge": -gap, ">": (gap <= 0) * scale}[sign] / scale
    )


def judge(claim, rng, draws=12, fixed=None):
    """ "true" or "false" where floating point leaves no doubt, and otherwise None."""
    excesses = []
    for _ in range(draws):
        values = numbers(rng) | (fixed or {})
        with np.errstate(all="ignore"):
            values |= claim.drawn(rng, values)
            try:
                lhs, rhs = (expressions.value(side, values) for side in (claim.lhs, claim.rhs))
            except Undrawn:
                continue
            scale = 1 + np.abs(lhs) + np.abs(rhs)
        if np.all(scale < 1e6):
            excesses.append(_excess(claim.sign, lhs - rhs, scale))
            if excesses[-1] > 1e-3:
                return "false"
    return "true" if len(excesses) > draws // 2 and max(excesses) < 1e-6 else None


def _numbers_of(counterexample):
    found = {}
    for name in DECLARATIONS.keys() & counterexample.values.keys():
        with suppress(ValueError):
            found[name] = np.float64(Fraction(counterexample.values[name].lstrip("≈")))
    return found


def claim_of(topic, seed, is_mutant):
    random = Random(seed)
    claim = SOURCES[topic](random).claim(topic)
    if is_mutant and not claim.trap:
        side = random.choice(("lhs", "rhs", "rhs"))
        return replace(claim, **{side: expressions.mutant(getattr(claim, side), random)}), True
    return claim, False


def _analysis(topic, seed, is_mutant):
    (claim, is_mutant), rng = claim_of(topic, seed, is_mutant), np.random.default_rng(seed)
    truth = claim.trap if claim.trap == "undefined" else judge(claim, rng) if is_mutant or claim.trap else "true"
    letters = expressions.mentioned(claim.lhs) | expressions.mentioned(claim.rhs) | set(claim.needs)
    sentences = " ".join([*(text for name, text in DECLARATIONS.items() if name in letters), claim.sentences])
    note, step = checked(sentences, f"{expressions.latex(claim.lhs)} {claim.sign} {expressions.latex(claim.rhs)}")
    if (is_mutant or claim.trap) and truth == "true" and step.verdict.is_flagged:
        # It may fail only where few draws land, so the oracle looks where the checker points.
        truth = judge(claim, rng, 40, _numbers_of(step.counterexample) if step.counterexample else None)
        if truth == "true" and claim.sign != "=":
            truth = None  # the draws show that a bound fails, but never that it holds
    return truth, note, step


def examine(seed, topics=TOPICS):
    """Every second claim has one slip."""
    topic, is_mutant = topics[seed // 2 % len(topics)], seed % 2 == 1
    truth, note, step = _algebra(seed, is_mutant) if topic == "algebra" else _analysis(topic, seed, is_mutant)
    is_wrong = {
        "true": step.verdict.is_flagged,
        "false": step.verdict in ("proved", "assumed"),
        "undefined": step.verdict == "proved" and not step.conditions,
        None: False,
    }[truth]
    is_faulty = is_wrong or "internal error" in step.reason
    fault = f"seed {seed}: {truth}, yet {step.verdict}: {step.reason}\n{note}" if is_faulty else None
    return Examined(topic, truth, step.verdict.value, fault, note)


def main(count, first="0", *topics):
    counts, faults, notes = Counter(), 0, set()
    with suppress(KeyboardInterrupt):  # a run that is cut short still gives its table
        for seed in range(int(first), int(first) + int(count)):
            found = examine(seed, topics or TOPICS)
            counts[found.topic, found.truth or "in doubt", found.verdict] += 1
            notes.add(found.note)
            if found.fault:
                faults += 1
                print(found.fault, flush=True)
    for topic, truth in sorted({key[:2] for key in counts}):
        verdicts = (f"{number} {key[2]}" for key, number in counts.most_common() if key[:2] == (topic, truth))
        print(f"{topic:14}{truth:11}{', '.join(verdicts)}")
    print(f"{faults} wrong of {counts.total()}, of which {len(notes)} differ")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
