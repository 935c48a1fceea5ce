"""The examples of the page on getting more steps decided."""

import re
from pathlib import Path

import pytest

from derivations import check_notes

PAGE = (Path(__file__).parents[2] / "docs" / "settling.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(.+)` \| ([a-z-]+) \|$", PAGE, re.MULTILINE)


def test_every_example_is_found():
    assert len(ROWS) == sum("$$" in line for line in PAGE.splitlines()) > 0


@pytest.mark.parametrize(("note", "verdict"), ROWS)
def test_example(note, verdict):
    assert check_notes(note).steps[-1].verdict == verdict
