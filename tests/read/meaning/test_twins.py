"""The notation of `twins.claims`, each piece in a claim that is right and in one that is wrong.

`+` is proved by some reading. `-` is proved by none, and its first reading is shown wrong. `?` is proved by none, and
its first reading has a part that is not read, so that it refutes nothing. A line of facts holds until the next blank.
"""

from pathlib import Path

import pytest

from tests.read.meaning.asking import proving, readings, verdict_of


def twins():
    facts = ""
    for number, line in enumerate((Path(__file__).parent / "twins.claims").read_text("utf-8").splitlines(), 1):
        if line[:2] in ("+ ", "- ", "? "):
            yield pytest.param(line[0], line[2:], facts, id=f"line {number}")
        elif not line.startswith("#"):
            facts = line


@pytest.mark.parametrize(("mark", "claim", "facts"), list(twins()))
def test_twin(mark, claim, facts):
    assert (proving(claim, facts) is not None) == (mark == "+")
    first = next(readings(claim, facts))
    if mark != "+":
        assert first.can_refute == (mark == "-")
        assert mark == "?" or verdict_of(first).is_wrong
