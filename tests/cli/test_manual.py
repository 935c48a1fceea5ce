"""The pages on the command and on CI say what the product does."""

import re
from dataclasses import fields
from pathlib import Path

from derivations import StepResult
from tests.cli.samples import ROOT


def example(language, page="command"):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / f"docs/{page}.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_example_prints_what_the_page_shows(run, write):
    write("pyproject.toml", example("toml"))
    write("book/macros.tex", "")
    assert run("check", write("notes.md", example("markdown"))).out == example("text")


def test_the_commands_for_ci_run_and_write_the_baseline_that_is_shown(run, write):
    write("notes.md", example("markdown"))
    calls = re.findall(r"(?m)^(?: +- run: )?derivations (check [^>\n]*)", (ROOT / "docs/ci.md").read_text("utf-8"))
    assert [run(*call.split()).status for call in calls] == [1, 0, 1, 1]
    assert Path("derivations-baseline.json").read_text() == example("json", "ci")
    write("pyproject.toml", example("toml", "ci"))
    assert run("check", ".").status == 0


def test_every_option_and_field_is_described(run):
    page = (ROOT / "docs/command.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z-]+", run("check", "--help").out)) - {"--help"}
    names = [*options, *(field.name for field in fields(StepResult))]
    assert [name for name in names if f"`{name}" not in page] == []


def test_the_python_example_runs(write):
    exec(example("python"), {})
