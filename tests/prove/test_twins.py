"""Each rule proves a true step, and not its false twin. The evaluator is not asked: it would hide a false proof."""

from pathlib import Path

import pytest

from derivations import terms as t
from derivations.prove import Proof, prove
from derivations.prove.analysis import functions
from derivations.terms.budget import Budget, within
from tests.prove.shorthand import step, twins

# A false twin uses up every search. It gets the same budget as that which proves its true twin.
SHORT_SEARCHES = Budget(search_work=5_000, tactic_work=20_000, combination_work=4_000)
CASES = [
    pytest.param(text, is_true, id=f"{path.stem}-{line}-{is_true}")
    for path in sorted(Path(__file__).parent.glob("twins/*.txt"))
    for line, text, is_true in twins(path)
]


def test_each_named_function_has_its_class():
    assert functions.FUNCTIONS.keys() == t.FUNCTIONS.keys()


@pytest.mark.parametrize(("text", "is_true"), CASES)
def test_only_the_true_twin_is_proved(text, is_true):
    with within(SHORT_SEARCHES):
        assert isinstance(prove(step(text)), Proof) == is_true, text
