"""Labelled claims, each checked as a small document."""

import pytest

from derivations import check_notes
from tests.claims.cases import cases

DUE = {"true": "proved", "false": "refuted", "ill-formed": "ill-formed"}
UNDECIDED = {"tested", "unknown", "assumed"}


@pytest.mark.parametrize("case", cases())
def test_verdict(case):
    """A case marked `open` is out of reach: it may go undecided, but must not get the wrong verdict."""
    step = check_notes(f"{case['given']}\n\nThen\n\n$$\n{case['claim']}\n$$\n").steps[-1]
    assert step.verdict in {DUE[case["truth"]], *(UNDECIDED if case.get("open") else ())}, step.reason
