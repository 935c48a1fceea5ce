import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

from derivations import check_notes
from derivations.check.results import Options
from derivations.documents import checking, spreading, workers
from derivations.documents.finding import Finder, Task
from derivations.documents.running import check_tasks
from derivations.read.scan import Document
from tests.cli.samples import ROOT, TRUE, UNREAD, WRONG, WRONG_ROW, squares, start


@pytest.fixture
def book(write, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    for number, text in enumerate([TRUE, WRONG, b"\xff", WRONG_ROW, UNREAD]):
        write(f"book/{number}.md", text)
    return Path("book").resolve()


@pytest.fixture
def eager_workers(monkeypatch):
    """They are started even for a few steps."""
    monkeypatch.setattr(workers, "SECONDS_TO_START", 0)
    monkeypatch.syspath_prepend(ROOT)


def test_the_output_does_not_depend_on_the_jobs(check, book, eager_workers):
    alone = check("--no-cache", "--jobs", "1", "book")
    assert len(alone.steps) == 6
    assert check("--jobs", "3", "book") == alone
    assert check("--jobs", "2", "book") == alone


def test_the_steps_of_one_document_are_shared_among_the_workers(check, write, monkeypatch, eager_workers):
    alone = check("--no-cache", "--jobs", "1", write("a.md", squares(20) + WRONG_ROW + UNREAD))
    here, answer = [], spreading._answer
    monkeypatch.setattr(spreading, "_answer", lambda *job: here.append(job) or answer(*job))
    assert check("--jobs", "2", "a.md") == alone
    assert len(here) < 3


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


class Deadly(Document):
    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


class Fatal(Task):
    def scan(self):
        return Deadly(self.file, ())


def test_a_dead_worker_loses_one_file_and_says_so(book, eager_workers):
    (task,) = Finder().text(TRUE, "a.md")
    tasks = [Fatal(**vars(task)), task, task, task]
    lost, *others = check_tasks(tasks, Options(), jobs=2)
    assert "its worker died (signal 9" in lost.problems[0].message
    assert [step.verdict for report in others for step in report.steps] == ["proved"] * 3


class Dividing:
    def __init__(self, number):
        self.number, self.key = number, str(number)

    def run(self, options):
        return 36 // self.number


class Killing(Dividing):
    def run(self, options):
        signal.raise_signal(signal.SIGKILL)


@pytest.mark.parametrize(("odd_one", "error"), [(Dividing(0), ZeroDivisionError), (Killing(0), workers.WorkerDied)])
def test_the_workers_go_on_after_a_job_that_fails(eager_workers, odd_one, error):
    jobs = [Dividing(number) for number in (1, 2, 3, 2)]
    with closing(workers.Workers(2)) as pool:
        spreader = spreading.Spreader(Options(), workers=pool)
        with pytest.raises(error):
            spreader([odd_one, *jobs])
        assert spreader(jobs) == [36, 18, 12, 18]


def test_an_internal_error_loses_one_file_and_says_so(check, write, monkeypatch):
    sound = checking.check_document

    def faulty(document, *rest, **named):
        return 1 / 0 if document.file == "a.md" else sound(document, *rest, **named)

    monkeypatch.setattr(checking, "check_document", faulty)
    outcome = check(write("a.md", TRUE), write("b.md", TRUE))
    assert (outcome.status, outcome.verdicts) == (2, ["proved"])
    assert "a.md: was not checked: internal error at cli/test_processes.py" in outcome.err


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_it_quietly(write, jobs, monkeypatch):
    """The bar on a terminal shows that the long file is under way."""
    write("a.md", TRUE)
    write("b.md", squares(2_000))
    monkeypatch.setenv("TERM", "xterm")
    ours, terminal = os.openpty()
    process = start("check", "--jobs", jobs, ".", stderr=terminal, start_new_session=True)
    os.close(terminal)
    shown = b""
    while b"steps" not in shown:
        shown += os.read(ours, 4096)
    os.killpg(process.pid, signal.SIGINT)
    with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # raised once every process has let go
        while more := screen.read(4096):
            shown += more
    assert (process.communicate()[0], process.returncode) == ("", 130)
    assert b"Traceback" not in shown


def descendants(pid):
    children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return [each for each in children if b"spawn_main" in Path(f"/proc/{each}/cmdline").read_bytes()]


@pytest.mark.skipif(not os.path.exists("/proc/thread-self/children"), reason="needs Linux")
def test_findings_come_as_each_file_ends_and_workers_end_with_their_parent(write):
    long_ones = (write(f"{number}.md", squares(80, start=100 * number)) for number in range(1, 9))
    process = start("check", "--jobs", "2", write("a.md", WRONG), *long_ones)
    assert process.stdout.readline().startswith("refuted: ")
    while process.poll() is None and len(descendants(process.pid)) < 2:
        time.sleep(0.05)
    process.terminate()
    process.communicate(timeout=10)  # the workers hold the pipe open for as long as they live
    assert process.returncode == -signal.SIGTERM


def test_a_closed_pipe_ends_it_quietly(write):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("check", write("notes.md", WRONG), stdout=writing)
    os.close(writing)
    assert (process.communicate()[1], process.returncode) == ("", 141)


def test_closed_standard_streams_leave_the_exit_status(write):
    process = start("check", "-", write("notes.md", WRONG), preexec_fn=lambda: (os.close(0), os.close(1)))
    assert (process.communicate()[1], process.returncode) == ("", 1)
