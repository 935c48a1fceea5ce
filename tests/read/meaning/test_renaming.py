"""Renaming a declared or bound letter changes no verdict, even to a letter that has a custom."""

from random import Random
from string import Template

import pytest

from tests.read.meaning.asking import readings, verdict_of

LETTERS = [
    *"abcefghijklmnopqstuwxzABCEFINOPQRZ",
    *r"\pi \sigma \delta \Delta \Gamma \Sigma \epsilon \theta \ell".split(),
]
# Neither d nor T: between two letters the first is a differential too, and above one the second a transpose.
ROUNDS = 8
SCALARS = r"$a, $b \in \mathbb{R}"
ARRAYS = r"$A \in \mathbb{R}^{$n \times $n}; $u, $v \in \mathbb{R}^{$n}"
SAMPLE = r"{$u}_1, \dots, {$u}_{$n} \in \mathbb{R}; $a \in \mathbb{R}"
STEPS = [
    (SCALARS, r"$a ($a + $b) = {$a}^2 + $a $b", "proved"),
    (SCALARS, r"$a ($b) = $b $a", "proved"),
    (SCALARS, r"$a [$b] = $b $a + 1", "refuted"),
    (SCALARS, r"{$a}^{2} {$b}^{3} = $b ($a $b)^2", "proved"),
    (SCALARS, r"$a \ge 1", "refuted"),
    (SCALARS, r"\frac{\partial}{\partial $a} ($a $b) = $b", "proved"),
    (SCALARS, r"\int_0^{$a} $b $u \, \mathrm{d}$u = \frac{$b {$a}^2}{2}", "proved"),
    (r"$a > 0; $b \in \mathbb{R}", r"\log {$a}^{$b} = $b \log $a", "proved"),
    (r"$a > 0; $b \in \mathbb{R}", r"\log {$a}^{$b} = $b", "refuted"),
    (ARRAYS, r"({$A} $u)^\top $v = {$u}^\top {$A}^\top $v", "proved"),
    (ARRAYS, r"$A $u = $u", "refuted"),
    (ARRAYS, r"$u $v = $v $u", "ill-formed"),
    (ARRAYS, r"\sum_{$i=1}^{$n} {$u}_{$i} {$v}_{$i} = {$u}^\top $v", "proved"),
    (ARRAYS, r"\sum_{$i=1}^{$n} {$A}_{$i $i} = \operatorname{tr} $A", "proved"),
    (ARRAYS, r"\sum_{$i=1}^{$n} \sum_{$j=1}^{$n} {$A}_{$i $j} = \operatorname{tr} $A", "refuted"),
    (ARRAYS, r"\nabla_{$u} {$u}^\top $A $v = $A $v", "proved"),
    (SAMPLE, r"\sum_{$i=1}^{$n} ({$u}_{$i} - $a) = \sum_{$j=1}^{$n} {$u}_{$j} - $n $a", "proved"),
    (SAMPLE, r"\sum_{$i=1}^{$n} {$u}_{$i} = $n {$u}_1", "refuted"),
    (
        SAMPLE + r"; {$v}_{$i} := {$u}_{$i} - $a",
        r"\sum_{$i=1}^{$n} {$v}_{$i} = \sum_{$i=1}^{$n} {$u}_{$i} - $n $a",
        "proved",
    ),
    (SCALARS + r"; $v($u) := {$u}^2", r"$v($a + $b) = $v($a) + $v($b) + 2 $a $b", "proved"),
    (SCALARS + r"; $v($u) := {$u}^2", r"$v($a + $b) = $v($a) + $v($b)", "refuted"),
]


def renamed(text, letters):
    return Template(text).substitute({name: f"{letter} " for name, letter in letters.items()})


@pytest.mark.parametrize(("facts", "claim", "due"), STEPS, ids=range(len(STEPS)))
def test_the_letters_do_not_matter(facts, claim, due):
    random = Random(claim)
    for _ in range(ROUNDS):
        letters = dict(zip("abuvAnij", random.sample(LETTERS, 8), strict=True))
        step = renamed(claim, letters), renamed(facts, letters)
        first = next(readings(*step))
        assert (verdict_of(first), first.guesses) == (due, ()), step
