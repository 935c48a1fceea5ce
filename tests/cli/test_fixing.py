import itertools
import os
from pathlib import Path

import pytest

from derivations.cli import fixing
from tests.cli.samples import GIVEN, SUSPECT, WRONG, WRONG_ROW, notebook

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


def test_a_hard_link_stays_one_file(run, write):
    os.link(write("notes.md", WRONG_ROW), "other.md")
    run("check", "--fix", "--yes", "notes.md")
    assert (Path("other.md").read_text(), os.path.samefile("notes.md", "other.md")) == (MENDED_ROW, True)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept(run, write):
    os.chown(write("notes.md", WRONG_ROW), 1234, 5678)
    run("check", "--fix", "--yes", "notes.md")
    status = os.stat("notes.md")
    assert (Path("notes.md").read_text(), status.st_uid, status.st_gid) == (MENDED_ROW, 1234, 5678)


def test_a_write_in_place_that_fails_is_undone(run, write, monkeypatch):
    calls = itertools.count()

    def fails_the_second_time(descriptor):
        if next(calls) == 1:
            raise OSError(28, "No space left on device")

    os.link(write("notes.md", WRONG_ROW), "other.md")
    monkeypatch.setattr(os, "fsync", fails_the_second_time)
    assert (run("check", "--fix", "--yes", "notes.md").status, Path("notes.md").read_text()) == (2, WRONG_ROW)


@pytest.mark.parametrize(
    ("answers", "fixed"),
    [("y\nn\ny\n", "ac"), ("n\ny\nn\n", "b"), ("y\nq\ny\n", "a"), ("y\ny\n", "ab"), ("n\nn\nn\n", "")],
)
def test_the_fixes_of_suspect_steps_are_offered_one_by_one(run, write, answers, fixed):
    texts = {"a": WRONG, "b": SUSPECT, "c": SUSPECT}
    outcome = run("check", "--fix", *(write(f"{name}.md", text) for name, text in texts.items()), stdin=answers)
    assert "Apply this fix (1 of 2)? [y/N/q]" in outcome.err
    assert "".join(name for name, text in texts.items() if Path(f"{name}.md").read_text() != text) == fixed


def test_yes_does_not_answer_for_a_suspect_step(run, write):
    outcome = run("check", "--fix", "--yes", write("notes.md", SUSPECT), stdin="y\n")
    assert (Path("notes.md").read_text(), "one by one" in outcome.err) == (SUSPECT, True)


@pytest.mark.parametrize(
    ("values", "verdicts"), [(("a", "-a"), ["proved", "refuted"]), (("-a", "-a"), ["proved", "proved"])]
)
def test_a_snippet_is_fixed_only_if_every_context_asks_for_it(check, write, values, verdicts):
    write("snippet.tex", r"\[ c + b = a + b \]")
    for number, value in enumerate(values):
        write(
            f"{number}.tex",
            rf"\documentclass{{article}}\begin{{document}}{GIVEN} Define $c = {value}$. \input{{snippet}}",
        )
    assert check("--fix", "--yes", ".").verdicts == verdicts


def test_a_file_saved_while_the_question_waits_is_left_alone(run, write, monkeypatch):
    monkeypatch.setattr(fixing, "_answer", lambda question: write("notes.md", "New words.") and "y")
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
