import os
from pathlib import Path

import pytest

from derivations.cli import fixing
from tests.cli.samples import WRONG_ROW, notebook

MENDED_ROW = WRONG_ROW.replace("+ 2ab", "- 2ab")


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("notes.md", str),
        ("notes.tex", lambda text: "\ufeff" + f"Café 😀\u00a0\t\n\n{text}".replace("\n", "\r\n").rstrip()),
        ("notes.ipynb", lambda text: notebook(f'"Café" 😀\n\n{text}')),
    ],
)
def test_a_fix_keeps_every_other_byte(run, write, name, saved):
    outcome = run("check", "--fix", "--yes", write(name, saved(WRONG_ROW)))
    assert Path(name).read_bytes() == saved(MENDED_ROW).encode()
    assert (outcome.status, outcome.err) == (0, "Applied 1 fix to 1 file.\n\n")
    assert outcome.out.endswith("3 steps: 3 proved.\n")


@pytest.mark.parametrize(("answer", "result"), [("y\n", MENDED_ROW), ("n\n", WRONG_ROW), ("", WRONG_ROW)])
def test_the_diff_is_shown_and_only_a_yes_applies_it(run, write, answer, result):
    outcome = run("check", "--fix", write("notes.md", WRONG_ROW), stdin=answer)
    assert "\n-        &= a^2 + 2ab + b^2 \\\\\n+        &= a^2 - 2ab + b^2 \\\\\n" in outcome.out
    assert Path("notes.md").read_text() == result
    assert outcome.status == (result == WRONG_ROW)


def test_the_diff_stays_out_of_json(check, write):
    assert check("--fix", "--yes", write("notes.md", WRONG_ROW)).verdicts == ["proved"] * 3


def test_a_link_and_permissions_are_kept(run, write):
    Path("link.md").symlink_to(write("notes.md", WRONG_ROW))
    Path("notes.md").chmod(0o640)
    run("check", "--fix", "--yes", "link.md")
    assert Path("link.md").is_symlink()
    assert (Path("notes.md").read_text(), Path("notes.md").stat().st_mode & 0o777) == (MENDED_ROW, 0o640)


def test_a_file_saved_while_the_question_waits_is_left_alone(run, write, monkeypatch):
    monkeypatch.setattr(fixing, "_confirmed", lambda amount: write("notes.md", "New words."))
    outcome = run("check", "--fix", write("notes.md", WRONG_ROW))
    assert (outcome.status, Path("notes.md").read_text()) == (2, "New words.")
    assert "has changed since it was checked" in outcome.err


def test_a_write_that_fails_leaves_the_file_whole(run, write, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    outcome = run("check", "--fix", "--yes", write("notes.md", WRONG_ROW))
    assert (outcome.status, Path("notes.md").read_text()) == (2, WRONG_ROW)
    assert "No space left" in outcome.err
    assert sorted(os.listdir()) == [".git", "notes.md"]
