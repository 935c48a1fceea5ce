"""Notes with a right and a wrong line, from `twins.toml`. Giving up on either fails."""

import tomllib
from pathlib import Path

import pytest

from derivations import check_notes

TWINS = tomllib.loads(Path(__file__).with_name("twins.toml").read_text(encoding="utf-8"))


def steps_of(twin, which):
    return check_notes(twin["note"].replace("@@", twin[which])).steps


@pytest.mark.parametrize("name", TWINS)
def test_the_right_line_is_proved(name):
    steps = steps_of(TWINS[name], "right")
    assert steps[-1].verdict == "proved", steps[-1].reason
    assert not any(step.verdict.is_flagged and not step.ignored for step in steps)
    assert [place.line for place in steps[-1].rests_on] == TWINS[name].get("rests_on", [])


@pytest.mark.parametrize("name", TWINS)
def test_the_wrong_line_gets_its_verdict(name):
    step = steps_of(TWINS[name], "wrong")[-1]
    assert f"{step.verdict} {step.code}" == TWINS[name]["gets"], step.reason
