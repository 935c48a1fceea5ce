"""The pages on the command and on the limits say what the product does."""

import re
from importlib import import_module

from tests.cli.samples import ROOT


def example(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/command.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_example_prints_what_the_page_shows(run, write):
    write("pyproject.toml", example("toml"))
    write("book/macros.tex", "")
    assert run("check", write("notes.md", example("markdown"))).out == example("text")


def test_the_python_example_runs():
    exec(example("python"), {})


def test_every_limit_is_listed_with_its_value():
    listed = set()
    for section in (ROOT / "docs/limits.md").read_text("utf-8").split("\n### ")[1:]:
        file = re.search(r"`(derivations/\S+)`", section)[1]
        listed |= {(file, *row) for row in re.findall(r"^\| `(\w+)` \| (.*?) \|", section, re.MULTILINE)}
    actual = set()
    for path in (ROOT / "derivations").rglob("limits.py"):
        file = path.relative_to(ROOT)
        for name, value in vars(import_module(".".join(file.with_suffix("").parts))).items():
            if name.isupper():
                numbers = value if isinstance(value, tuple) else (value,)
                actual.add((file.as_posix(), name, "; ".join(f"{number:,}" for number in numbers)))
    assert listed == actual
