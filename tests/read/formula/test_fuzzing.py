import random
import re

from derivations.read.formula import split
from tests.read.formula.fuzzing import crash, damaged, grown, note


def test_random_notes_are_checked_without_a_crash():
    assert {seed: cause for seed in range(25) if (cause := crash(note(seed)))} == {}


def test_every_part_of_a_damaged_formula_lies_within_it():
    rng = random.Random(0)
    for _ in range(1500):
        text = damaged(grown("display", rng), rng)
        for chain in split(text):
            assert len(chain.sides) == len(chain.signs) + 1, text
            parts = [*chain.signs, *(tree for side in chain.sides for tree in side.walk())]
            assert all(0 <= part.start <= part.end <= len(text) for part in parts), text


def test_the_kind_of_blank_changes_no_tree():
    rng = random.Random(1)
    for _ in range(300):
        text = grown("display", rng)
        respaced = re.sub(" ", lambda _: rng.choice(("\t", "\u00a0", "\n", "  ")), text)
        assert [chain.sides for chain in split(respaced)] == [chain.sides for chain in split(text)], text
