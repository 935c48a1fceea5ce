"""Each bad input costs only itself, and is answered with its cause."""

import json
import os
import random
import re
import resource

import pytest

from derivations.read.scan import limits
from tests.cli.samples import TRUE, start

_CAP = 2 << 30
_DOUBLING = r"\def\ma{a}" + "".join(rf"\def\m{chr(98 + n)}{{\m{chr(97 + n)}\m{chr(97 + n)}}}" for n in range(25))
STEPS = {
    "braces.md": ("$$" + "{" * 10_000 + "a" + "}" * 10_000 + " + 1 = a$$", "limit of 20,?000 tokens"),
    "operators.md": ("$$" + r"\log " * 5_000 + "a = a + 1$$", "nesting limit"),
    "bars.md": ("$$" + "|" * 5_000 + "a = b$$", "nesting limit"),
    "recursion.tex": (r"\def\f{x\f} $$a + \f = a$$", "limit on macro expansion"),
    "doubling.tex": (_DOUBLING + r"$$a + \mz = a$$", "limit on macro expansion"),
    "power.md": ("$$(a+b+c+d)^{1000} = (a^2 + 2a(b+c+d) + (b+c+d)^2)^{500}$$", "more than [\\d,]+ |limit"),
    "tower.md": ("$$9^{9^{9^9}} = 1$$", "more than [\\d,]+ bits"),
    "sum.md": (r"$$\sum_{i=1}^{10^{12}} \frac{1}{i^2 + 1} = 1$$", "limit of [\\d,]+ operations"),
}
WARNINGS = {
    "cycle.tex": (r"\input{cycle}", "includes itself"),
    "outside.tex": (r"\input{../notes}", "outside the project"),
    "device.tex": (r"\input{/dev/zero}", "outside the project"),
    "pipe.tex": (r"\input{fifo}", "not a regular file"),
    "unclosed.md": ("$$a = b", "never closed"),
}
REFUSED = {
    "binary.md": (random.Random(0).randbytes(10_000), "not UTF-8"),
    "broken.ipynb": (b'{"cells": [{', "JSON is broken"),
    "large.md": (b"a" * (limits.FILE_BYTES + 1), "limit on file size"),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """All of them in one run, under a cap on memory."""
    folder = tmp_path_factory.mktemp("bad")
    os.mkfifo(folder / "fifo")
    for name, (text, _) in (STEPS | WARNINGS).items():
        (folder / name).write_text(f"Let $a, b, c, d \\in \\mathbb{{R}}$.\n\n{text}\n\nHere is the rest.\n\n{TRUE}")
    for name, (content, _) in REFUSED.items():
        (folder / name).write_bytes(content)
    arguments = "check", "--format", "json", "--jobs", "1", "."
    process = start(*arguments, cwd=folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)))
    out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (2, False)
    return json.loads(out)


def of(name, entries):
    return [entry for entry in entries if entry["file"] == name]


@pytest.mark.parametrize("name", STEPS)
def test_a_step_past_a_limit_is_unknown(report, name):
    bad, rest = of(name, report["steps"])
    assert (bad["verdict"], rest["verdict"]) == ("unknown", "proved")
    assert re.search(STEPS[name][1], bad["reason"])


@pytest.mark.parametrize("name", WARNINGS | REFUSED)
def test_a_problem_with_a_file_is_named(report, name):
    (problem,) = of(name, report["problems"])
    assert (WARNINGS | REFUSED)[name][1] in problem["message"]
    assert problem["warning"] == (name in WARNINGS)
    assert [step["verdict"] for step in of(name, report["steps"])] == ["proved"] * (name in WARNINGS)


def test_a_timeout_makes_a_step_unknown(check):
    text = "Let $a, b, c, d \\in \\mathbb{R}$.\n\n" + STEPS["power.md"][0]
    (step,) = check("--timeout", "0.001", "-", stdin=text).steps
    assert step["verdict"] == "unknown"
    assert "timeout" in step["reason"]
