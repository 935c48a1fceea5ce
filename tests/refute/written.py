"""Steps that are written as an author would write them."""

from unittest import mock

from derivations import check_notes
from derivations.check import Verdict, verdict


def step_of(sentences, claim):
    """With all that the sentences give: a document tries a claim with fewer givens too."""
    asked = []

    def leave_open(step, *_):
        asked.append(step)
        return verdict.Outcome(Verdict.UNKNOWN, "it was only read")

    with mock.patch.object(verdict, "_decide", leave_open):
        check_notes(f"{sentences} Then\n\n$$\n{claim}\n$$\n")
    return max(asked, key=lambda step: len(step.givens))
