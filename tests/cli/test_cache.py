import random
import signal
import sqlite3
from contextlib import closing

import pytest

from derivations.documents import cache, checking, spreading
from derivations.documents.cache import Cache
from tests.cli.samples import NEEDS_A_GIVEN, SUSPECT, TRUE, UNDECIDED, WRONG, WRONG_ROW, notebook, squares, start

MIXED = "\n# Next\n\n".join([TRUE, WRONG_ROW, SUSPECT, UNDECIDED, NEEDS_A_GIVEN])


@pytest.fixture
def file(cache_folder):
    return cache_folder / "judgements.sqlite"


@pytest.fixture
def judged(monkeypatch):
    """The jobs that were done afresh."""
    jobs, answer = [], spreading._answer
    monkeypatch.setattr(spreading, "_answer", lambda job, options: jobs.append(job) or answer(job, options))
    return jobs


def flipped(data):
    draw, damaged = random.Random(0), bytearray(data)
    for at in draw.sample(range(100, len(data)), len(data) // 200):
        damaged[at] ^= 1
    return bytes(damaged)


DAMAGES = {
    "garbage": lambda data: random.Random(0).randbytes(len(data)),
    "cut": lambda data: data[: len(data) // 2],
    "flipped bits": flipped,
    "another verdict": lambda data: data.replace(b"refuted", b"assumed"),
}


@pytest.mark.parametrize("form", [("-v",), ("--format", "json")])
def test_the_same_bytes_with_no_cache_and_a_cold_a_warm_and_a_damaged_one(run, write, file, form, judged):
    call = "check", *form, "-j1", write("a.md", MIXED), write("b.ipynb", notebook(WRONG)), write("c.md", "$$a = b")
    expected = run(*call, "--no-cache")
    assert not file.parent.exists()
    assert run(*call) == expected
    for name, damage in DAMAGES.items():
        judged.clear()
        assert (run(*call), judged) == (expected, [])
        file.write_bytes(damage(file.read_bytes()))
        assert run(*call) == expected, name
        run(*call)


def test_moving_text_costs_nothing_and_an_edit_only_its_own_step(run, write, judged):
    run("check", write("a.md", MIXED + squares(5)))
    judged.clear()
    moved = run("check", "-v", write("b.md", text := "\nA new line.\n\n" + MIXED + squares(5)))
    assert judged == []
    run("check", write("c.md", text.replace("+ 9 b^2", "+ 3^2 b^2")))
    assert len(judged) == 1
    assert run("check", "-v", "--no-cache", "b.md") == moved


def test_an_unchanged_document_is_only_scanned(check, write, monkeypatch):
    expected = check(write("a.md", MIXED))
    monkeypatch.delattr(checking, "check_document")
    assert check("a.md") == expected


def test_what_a_verdict_depends_on_is_part_of_the_key(check, write):
    write("main.tex", r"\input{macros}" + TRUE.replace("2ab", r"\K ab"))
    for macro, verdict in ((2, "proved"), (3, "refuted")):
        write("macros.tex", rf"\def\K{{{macro}}}")
        assert check("main.tex").verdicts == [verdict]
    assert check(write("a.md", NEEDS_A_GIVEN)).verdicts == ["unknown"]
    write("pyproject.toml", "[tool.derivations]\ngivens = ['Let $S$ be a symmetric matrix.']")
    assert check("a.md").verdicts == ["proved"]


def test_another_seed_or_other_code_is_judged_afresh(check, write, judged, monkeypatch):
    check(write("a.md", TRUE))
    check("--seed", "1", "a.md")
    monkeypatch.setattr(cache, "_code_digest", lambda: b"other")
    check("a.md")
    assert len(judged) == 3


def test_the_digest_follows_the_source_of_the_checker(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "documents" / "cache.py"))
    (tmp_path / "prove").mkdir()
    digests = set()
    for text in ("a = 1", "a = 2"):
        (tmp_path / "prove" / "rule.py").write_text(text)
        digests.add(cache._code_digest.__wrapped__())
    assert len(digests) == 2


def test_what_a_timeout_may_have_cut_short_is_not_kept(check, write, judged):
    check("--timeout", "1e-9", write("a.md", TRUE))
    first = len(judged)
    check("--timeout", "1e-9", "a.md")
    assert len(judged) == 2 * first > 0


def test_the_setting_turns_it_off(check, write, cache_folder):
    write("pyproject.toml", "[tool.derivations]\nno-cache = true")
    assert (check(write("a.md", TRUE)).verdicts, cache_folder.exists()) == (["proved"], False)


def test_a_folder_that_cannot_be_made_costs_only_time(check, write, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", write("a.md", TRUE) + "/cache")
    outcome = check("a.md")
    assert (outcome.verdicts, outcome.err) == (["proved"], "")


def test_a_cache_that_another_run_holds_is_left_to_it(file, monkeypatch):
    monkeypatch.setattr(cache, "_SECONDS_TO_WAIT", 0)
    Cache(file).put({"old": "kept"})
    with closing(sqlite3.connect(file)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        Cache(file).put({"new": "lost"})
    assert Cache(file).get(["old", "new"]) == {"old": "kept"}


def test_a_run_follows_a_file_that_another_made_anew(file):
    long_run = Cache(file)
    long_run.put({"old": "lost"})
    file.unlink()
    Cache(file).put({"theirs": "kept"})
    long_run.put({"ours": "kept"})
    assert Cache(file).get(["old", "theirs", "ours"]).keys() == {"theirs", "ours"}


def test_it_is_bounded_and_keeps_the_newest(file, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES_ON_DISK", 100_000)
    store = Cache(file)
    for number in range(200):
        store.put({str(number): "x" * 3000})
        assert file.stat().st_size <= 100_000
    assert list(store.get(["0", "199"])) == ["199"]


def test_runs_at_once_and_a_killed_one_leave_it_sound(run, write, file):
    names = write("a.md", WRONG), write("b.md", squares(20))
    killed, *others = [start("check", "-j1", *names) for _ in range(3)]
    killed.stdout.readline()
    killed.send_signal(signal.SIGKILL)
    killed.communicate()
    expected = run("check", "--no-cache", *names).out
    assert [*(process.communicate()[0] for process in others), run("check", *names).out] == [expected] * 3
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
