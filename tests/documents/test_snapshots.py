"""Whole documents, with the exact verdict of every step. Beside each is a `.verdicts` file with one step a line."""

from pathlib import Path

import pytest

from derivations import check_notes

FOLDER = Path(__file__).with_name("snapshots")


def summary(step):
    leans = [f"on line {place.line}" for place in step.rests_on]
    return " ".join(filter(None, [str(step.line), step.verdict, step.code, *leans, step.fix and f"fix {step.fix.new}"]))


@pytest.mark.parametrize("path", [*FOLDER.glob("*.md"), *FOLDER.glob("*.tex")], ids=lambda path: path.name)
def test_snapshot(path):
    expected = path.with_suffix(".verdicts").read_text(encoding="utf-8").splitlines()
    assert [summary(step) for step in check_notes(path).steps] == expected
