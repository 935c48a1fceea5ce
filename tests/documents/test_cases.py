"""Short notes with the verdicts that they must get, from the `.cases` files of this folder.

A case is `== its name`, the note, and `-> ` with a word for each step: a verdict, or one of `KINDS`. A word may go on
with `:` and the new text of the step's fix.
"""

import re
from pathlib import Path

import pytest

from derivations import check_notes

KINDS = {
    "flagged": {"refuted", "ill-formed", "suspect"},
    "unflagged": {"proved", "tested", "assumed", "unknown"},
    "unproved": {"refuted", "ill-formed", "suspect", "assumed", "unknown", "tested"},
    "open": {"tested", "assumed", "unknown"},
}
CASE = re.compile(r"^== (.+?)\n(.*?)^-> (.*?)$", re.MULTILINE | re.DOTALL)


def cases():
    for path in sorted(Path(__file__).parent.glob("*.cases")):
        text = path.read_text(encoding="utf-8")
        found = CASE.findall(text)
        assert len(found) == len(re.findall("^== ", text, re.MULTILINE))
        yield from (pytest.param(note, words.split(), id=f"{path.stem}: {name}") for name, note, words in found)


@pytest.mark.parametrize(("note", "words"), list(cases()))
def test_case(note, words):
    steps = check_notes(note).steps
    shown = "\n".join(f"line {step.line}: {step.verdict}: {step.reason} {step.fix or ''}" for step in steps)
    assert len(steps) == len(words), shown
    assert "internal error" not in shown
    for step, word in zip(steps, words, strict=True):
        kind, has_fix, new = word.partition(":")
        assert step.verdict in KINDS.get(kind, {kind}), shown
        assert not has_fix or (step.fix and step.fix.new.replace(" ", "") == new), shown
