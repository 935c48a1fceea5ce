"""Reads the tests from their modules, so it gives the same answer alone, in any order, and on any xdist worker."""

from importlib import import_module
from pathlib import Path

import pytest

from derivations.catalog import NAMES, derive

from .monte_carlo import MOST_SIMULATIONS

TESTS = [
    each
    for file in sorted(Path(__file__).parent.glob("test_*.py"))
    if file.stem != Path(__file__).stem
    for name, each in vars(import_module(f".{file.stem}", __package__)).items()
    if name.startswith("test_") and hasattr(each, "covers")
]


@pytest.mark.parametrize("name", NAMES)
def test_every_result_has_a_property_test(name):
    covered = {key for test in TESTS for script, key in test.covers if script == name}
    assert covered == set(derive(name).results)


def test_every_script_has_a_planted_slip_of_its_own():
    assert {script for test in TESTS if test.has_slip for script, _ in test.covers} == set(NAMES)


def test_no_more_simulations_share_the_false_alarm_rate_than_it_allows_for():
    assert sum(len(test.covers) for test in TESTS if test.simulates) <= MOST_SIMULATIONS
