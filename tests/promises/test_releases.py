"""Programs written against a release keep working, and what users stored with it still opens.

Each folder here is one release: its surface, a project with its report, and scripts. None of it is ever edited.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from derivations.cli.arguments import parse

from .surface import names, result_symbols

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def stored(release, name):
    return json.loads((release / name).read_text(encoding="utf-8"))


def by_position(parameters):
    ends = (at for at, each in enumerate(parameters) if each.startswith("*"))
    return [each for each in parameters[: next(ends, None)] if each]


def takes_every_old_call(old, new):
    def name(parameter):
        return parameter.partition("=")[0]

    def is_kept(parameter):
        """A default may be added, or left to the function by `None`, and otherwise stays."""
        return parameter in (*new, *map(name, new), "", "*") or f"{name(parameter)}=None" in new

    kept = all(map(is_kept, old))
    added = [each for each in new if name(each) not in map(name, old)]
    before, now = (list(map(name, by_position(each))) for each in (old, new))
    return kept and now[: len(before)] == before and all("=" in each or each.startswith("*") for each in added)


def test_every_name_takes_the_calls_that_it_took(release):
    now = names()
    for name, old in stored(release, "surface.json")["names"].items():
        assert name in now
        assert old is None or takes_every_old_call(old, now[name]), name


def test_results_keep_their_names_and_symbols(release):
    for script, results in stored(release, "surface.json")["results"].items():
        now = result_symbols(script)
        assert {key: [each for each in old if each in now[key]] for key, old in results.items()} == results


def test_every_command_line_is_accepted(release):
    for line in (release / "commands.txt").read_text(encoding="utf-8").splitlines():
        assert parse(line.split()).run


def test_a_stored_project_gives_its_stored_report(release, tmp_path):
    """Wording may improve, and fields may be added. Places, verdicts, fixes and the types of all fields stay."""
    project = shutil.copytree(release / "project", tmp_path / "project")
    (project / "settings.toml").rename(project / "pyproject.toml")
    (project / ".git").mkdir()
    call = [sys.executable, "-m", "derivations", "check", ".", "script.py", "--format", "json"]
    run = subprocess.run(call, cwd=project, capture_output=True, text=True)
    old, new = stored(release, "report.json"), json.loads(run.stdout)
    assert run.returncode == 1
    assert {key: new[key] for key in old if key != "steps"} == {key: old[key] for key in old if key != "steps"}
    worded = {"reason", "uses", "conditions", "counterexample"}
    for before, after in zip(old["steps"], new["steps"], strict=True):
        assert {key: type(after[key]) for key in before} == {key: type(value) for key, value in before.items()}
        assert {key: after[key] for key in before.keys() - worded} == {
            key: before[key] for key in before.keys() - worded
        }
        assert (after["counterexample"] or {}).keys() >= (before["counterexample"] or {}).keys()
