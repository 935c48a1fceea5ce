"""Random equations among the conditionals of three variables, against a table in NumPy."""

import random

import numpy as np
import pytest

from derivations import prove
from tests.prove.written import Claim, step_of

NAMES = "abc"
SETTINGS = {
    "arbitrary": ("", lambda draw: draw(3, 3, 3)),
    "separated": (r"Assume $a \perp c \mid b$.", lambda draw: draw(3, 3, 1) * draw(1, 3, 3)),
    "apart": (r"Assume $a \perp b$.", lambda draw: draw(3, 1, 1) * draw(1, 3, 1) * rows(draw(3, 3, 3))),
}


def rows(table):
    return table / table.sum(axis=-1, keepdims=True)


def marginal(table, names):
    return table.sum(axis=tuple(at for at, name in enumerate(NAMES) if name not in names), keepdims=True)


def side(rng, table):
    """A product of conditionals, perhaps with one variable summed out: its LaTeX and its values."""
    written, value = "", np.ones_like(table)
    for _ in range(rng.randint(1, 2)):
        names = rng.sample(NAMES, rng.randint(1, 3))
        bar = rng.randint(1, len(names))
        written += "p(" + r" \mid ".join(filter(None, map(", ".join, (names[:bar], names[bar:])))) + ") "
        value = value * marginal(table, names) / marginal(table, names[bar:])
    if rng.random() < 0.3 and "b" in written:
        return rf"\sum_b {written}", value.sum(axis=1, keepdims=True) * np.ones_like(table)
    return written, value


def equations(rng, table, is_true):
    while True:
        (left, first), (right, second) = side(rng, table), side(rng, table)
        if sorted(left) != sorted(right) and np.allclose(first, second) == is_true:
            yield rf"{left} \cdot 1 = {right}"


@pytest.mark.parametrize("is_true", [True, False])
@pytest.mark.parametrize("setting", SETTINGS)
def test_just_the_true_equations_are_proved(setting, is_true, count=2, seed=0):
    sentence, build = SETTINGS[setting]
    numbers = np.random.default_rng(seed)
    table = build(lambda *shape: numbers.uniform(0.1, 1, shape))
    drawn = equations(random.Random(seed), table / table.sum(), is_true)
    for _ in range(count):
        formula = next(drawn)
        answer = prove.prove(step_of(Claim(sentence, formula)))
        assert isinstance(answer, prove.Proof) == is_true, formula
