"""The command, each run a process of its own: start-up, the first release, growth, cores and the cache."""

import compileall
import io
import json
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from typing import NamedTuple

from . import documents

RELEASE = "0084a75"
ROOT = Path(__file__).parents[2]


class Cost(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    megabytes: float


def measure(name, *arguments, repeats=1, source=ROOT):
    """Prints and gives the least cost of a few runs of Python. What the last one printed is left in `output`."""
    runs = []
    for _ in range(repeats):
        with open("output", "wb") as output:
            start = time.perf_counter()
            environment = os.environ | {"PYTHONPATH": str(source)}
            process = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in Path("output").read_text():
            raise SystemExit(f"{name} failed:\n{Path('output').read_text()[-2000:]}")
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    cost = Cost(*map(min, zip(*runs, strict=True)))
    print(f"| {name} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f} |{_decided()} |", flush=True)
    return cost


def _decided():
    if not (text := Path("output").read_text()).startswith("{"):
        return ""
    counts = json.loads(text)["summary"]
    decided = sum(counts[verdict] for verdict in ("proved", "refuted", "ill-formed", "suspect"))
    return f" {decided} of {sum(counts.values())}"


def check(name, path, jobs=1, cache=None, **how):
    """With no name for a cache, the run starts with an empty one."""
    os.environ["DERIVATIONS_CACHE_DIR"] = os.path.abspath(cache or f"cache {time.time_ns()}")
    return measure(name, "-m", "derivations", "check", "--format", "json", "--jobs", str(jobs), str(path), **how)


def start_up():
    Path("one.md").write_text(documents.ONE_STEP)
    sympy = measure("`import sympy`", "-c", "import sympy", repeats=7)
    ours = measure("one step, with no cache", "-m", "derivations", "check", "--no-cache", "one.md", repeats=7)
    yield "a note of one step, against `import sympy`", "under 1", f"{ours.wall / sympy.wall:.2f}"


def against_the_release():
    book = documents.write_book(Path("book"), chapters=10, steps_in_each=40)
    ours = check("a book of 10 chapters", book, cache="book cache")
    chapter = book / "chapter5.tex"
    before = chapter.read_text()
    chapter.write_text(documents.edited(before, 1))
    again = check("the same, after an edit to one formula", book, cache="book cache")
    chapter.write_text(before)
    yield "a second check of the book, after an edit", "at most 0.1", f"{again.cpu / ours.cpu:.2f}"
    archive = subprocess.run(["git", "archive", RELEASE, "derivations"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        yield f"a first check of the book, against {RELEASE}", "at most 0.5", "this clone lacks that commit"
        return
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(RELEASE, filter="data")
    compileall.compile_dir(RELEASE, quiet=1)
    theirs = check(f"the same book, by {RELEASE}", book, source=Path(RELEASE).absolute())
    yield f"a first check of the book, against {RELEASE}", "at most 0.5", f"{ours.cpu / theirs.cpu:.2f}"


def growth():
    few, many = (
        check(f"a book of {count} short chapters", documents.write_book(Path(f"book{count}"), count, steps_in_each=4))
        for count in (15, 150)
    )
    yield "ten times the chapters", "at most 12", f"{many.cpu / few.cpu:.1f}"


def one_large_document():
    """Leaves the cache in the folder `large cache`."""
    path, text = Path("large.md"), documents.note(1000)
    path.write_text(text)
    first = check("one large note", path, cache="large cache")
    both = check("the same, on two cores", path, jobs=2)
    yield "the large note on two cores, against one (wall time)", "at most 0.65", f"{both.wall / first.wall:.2f}"
    for change, changed in (
        ("an edit to one formula", documents.edited(text, 1)),
        ("a new line at the top", f"\n{text}"),
    ):
        path.write_text(changed)
        again = check(f"the same, after {change}", path, cache="large cache")
        yield f"a second check of the large note, after {change}", "at most 0.1", f"{again.cpu / first.cpu:.2f}"


def report():
    """Gives what was measured for each aim."""
    print("| run | wall, s | CPU, s | MB | steps proved or flagged |\n| --- | --: | --: | --: | --: |")
    aims = [*start_up(), *against_the_release(), *growth(), *one_large_document()]
    measure("`regenerate`", "-m", "derivations", "regenerate", "--out", "pages")
    return aims
