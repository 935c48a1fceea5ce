import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from derivations import check_notes
from derivations.check.results import Options
from derivations.documents import checking
from derivations.documents.finding import Task
from derivations.documents.running import check_tasks
from derivations.read.scan import Surroundings
from tests.cli.samples import ROOT, TRUE, UNREAD, WRONG, WRONG_ROW, start


@pytest.fixture
def book(write, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    for number, text in enumerate([TRUE, WRONG, b"\xff", WRONG_ROW, UNREAD]):
        write(f"book/{number}.md", text)
    return Path("book").resolve()


def test_the_output_does_not_depend_on_the_jobs(check, book):
    alone = check("--jobs", "1", "book")
    assert len(alone.steps) == 6
    assert check("--jobs", "3", "book") == alone


def test_threads_give_the_same_report(book):
    with ThreadPoolExecutor(3) as executor:
        assert check_notes(book, executor=executor) == check_notes(book)


def test_a_dask_cluster_gives_the_same_report(book):
    from distributed import Client, LocalCluster

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        assert check_notes(book, executor=client.get_executor()) == check_notes(book)


class Fatal(Task):
    def scan(self):
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_dead_worker_loses_one_file_and_says_so(book):
    tasks = [Fatal("fatal.md", Surroundings(), WRONG_ROW), *(Task(f"{n}.md", Surroundings(), TRUE) for n in range(3))]
    lost, *others = check_tasks(tasks, Options(), jobs=2)
    assert "its worker died (signal 9" in lost.problems[0].message
    assert [step.verdict for report in others for step in report.steps] == ["proved"] * 3


def test_an_internal_error_loses_one_file_and_says_so(check, write, monkeypatch):
    sound = checking.check_document
    monkeypatch.setattr(checking, "check_document", lambda d, options: 1 / 0 if d.file == "a.md" else sound(d, options))
    outcome = check(write("a.md", TRUE), write("b.md", TRUE))
    assert (outcome.status, outcome.verdicts) == (2, ["proved"])
    assert "a.md: was not checked: internal error at cli/test_processes.py" in outcome.err


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_it_quietly(write, jobs, monkeypatch):
    """The bar on a terminal shows when the short file is done, and so that the long one is under way."""
    write("a.md", TRUE)
    write("b.md", WRONG_ROW * 2_000)
    monkeypatch.setenv("TERM", "xterm")
    ours, terminal = os.openpty()
    process = start("check", "--jobs", jobs, ".", stderr=terminal, start_new_session=True)
    os.close(terminal)
    shown = b""
    while b"a.md" not in shown:
        shown += os.read(ours, 4096)
    os.killpg(process.pid, signal.SIGINT)
    with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # raised once every process has let go
        while more := screen.read(4096):
            shown += more
    assert (process.communicate()[0], process.returncode) == ("", 130)
    assert b"Traceback" not in shown


def test_a_closed_pipe_ends_it_quietly(write):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("check", write("notes.md", WRONG), stdout=writing)
    os.close(writing)
    assert (process.communicate()[1], process.returncode) == ("", 141)


def test_closed_standard_streams_leave_the_exit_status(write):
    process = start("check", "-", write("notes.md", WRONG), preexec_fn=lambda: (os.close(0), os.close(1)))
    assert (process.communicate()[1], process.returncode) == ("", 1)
