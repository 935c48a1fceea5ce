"""Labelled claims, each checked as a small document."""

import tomllib
from pathlib import Path

import pytest

from derivations.check import Options
from derivations.documents.checking import check_document
from derivations.read.scan import scan_text

CASES = [
    pytest.param(case, id=f"{path.stem}/{case['id']}")
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]
DUE = {"true": "proved", "false": "refuted", "ill-formed": "ill-formed"}
UNDECIDED = {"tested", "unknown"}


@pytest.mark.parametrize("case", CASES)
def test_verdict(case):
    """A case marked `open` is out of reach: it may go undecided, but must not get the wrong verdict."""
    head = f"{case['given']}\n\nThen\n\n$$\n"
    steps = check_document(scan_text(f"{head}{case['claim']}\n$$\n"), Options(), repair=False)
    (step,) = (each for each in steps if each.line == head.count("\n") + 1)
    assert step.verdict in {DUE[case["truth"]], *(UNDECIDED if case.get("open") else ())}, step.reason
