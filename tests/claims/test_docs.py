"""The rows of the manual's tables that give sentences, a claim and a verdict."""

import re
from pathlib import Path

import pytest

from derivations import check_notes

DOCS = Path(__file__).parents[2] / "docs"
ROW = re.compile(r"^\| ([^|]+) \| `([^`]+)` \| `([^`]+)` \| ([a-z-]+) \|$", re.MULTILINE)


def rows(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = ROW.findall(text)
    assert len(found) == text.count("| `Let ") > 0
    return [pytest.param(*row[1:], id=f"{page}: {row[0]}") for row in found]


@pytest.mark.parametrize(("sentences", "claim", "verdict"), rows("notation.md") + rows("verdicts.md"))
def test_example(sentences, claim, verdict):
    step = check_notes(f"{sentences}\n\nThen\n\n$$\n{claim}\n$$\n").steps[-1]
    assert step.verdict == verdict, step.reason
