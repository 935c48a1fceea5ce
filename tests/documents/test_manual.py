"""The examples of the README, and of the page on checking notes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from derivations import check_notes

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/documents.md").read_text(encoding="utf-8")
ROWS = re.findall(r"\| `([^`]+)` \| ([a-z-]+) \|$", PAGE, re.MULTILINE)


def example(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def test_every_example_row_is_found():
    assert len(ROWS) == sum("$$" in line for line in PAGE.splitlines()) > 0


@pytest.mark.parametrize(("note", "verdict"), ROWS)
def test_example(note, verdict):
    step = check_notes(note).steps[-1]
    assert step.verdict == verdict, step.reason


def test_the_readme_shows_the_real_output(tmp_path):
    (tmp_path / "notes.md").write_text(example("markdown"), encoding="utf-8")
    call = [sys.executable, "-m", "derivations", "check", "notes.md"]
    run = subprocess.run(call, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stdout) == (1, example("text"))


def test_the_readme_script_is_proved():
    script = {}
    exec(example("python"), script)
    assert {step.verdict for step in script["D"].steps} == {"proved", "assumed"}
