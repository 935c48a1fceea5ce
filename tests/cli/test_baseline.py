import json
from pathlib import Path

import pytest

from tests.cli.samples import GIVEN, SUSPECT, TRUE, UNDECIDED, WRONG

PROVED = "Also\n\n$$(a+b)(a-b) = a^2 - b^2$$\n\n"
OTHER = "And\n\n$$a + a = 2a$$\n\n"
SLIP = "Then\n\n$$a + 1 = a + 2$$\n\n"
OPEN = "So\n\n$$3 + b = \\foo^2 + 7 b$$\n\n"
NOTE = GIVEN + PROVED + OTHER + SLIP + OPEN


@pytest.fixture
def since(run, check, write):
    """Records the note, and gives a function that checks other files against that baseline."""
    assert run("check", "--write-baseline", "base.json", write("a.md", NOTE)).status == 0

    def since(*options, **files):
        for name, text in files.items():
            write(f"{name}.md", text)
        outcome = check("--baseline", "base.json", *options, ".")
        return outcome.status, [step["baseline"] for step in outcome.steps if "baseline" in step]

    return since


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"a": "# Title\n\nNew words.\n\n" + GIVEN + OPEN + SLIP + OTHER + PROVED},
        {"a": NOTE.replace("a + 1 = a + 2", "a+1 =\n  a+2")},
        {"a": GIVEN + PROVED + OPEN, "b": GIVEN + SLIP + OTHER},
        {"a": NOTE.replace(PROVED, "")},
        {"a": NOTE.replace("a^2 - b^2", "-b^2 + a^2")},
    ],
    ids=["same", "moved", "spaced", "split", "deleted", "still proved"],
)
def test_known_findings_pass_wherever_they_are_moved(since, files):
    assert since("--strict", **files) == (0, ["known", "known"])


def test_a_renamed_file_keeps_its_findings(since):
    Path("a.md").rename("b.md")
    assert since() == (0, ["known", "known"])


@pytest.mark.parametrize("text", [WRONG, SUSPECT, GIVEN + SLIP], ids=["refuted", "suspect", "a copy"])
def test_a_new_finding_fails(since, text):
    assert since(b=text) == (1, ["known", "known", "new"])


def test_a_new_unknown_step_fails_only_if_unknown_steps_do(since):
    longer = NOTE.replace(PROVED, "") + UNDECIDED
    assert (since(a=longer)[0], since("--fail-on", "unknown", a=longer)[0]) == (0, 1)


@pytest.mark.parametrize(
    "text",
    [
        NOTE.replace("a^2 - b^2", r"a^2 - \foo^2"),
        NOTE.replace("(a+b)(a-b) = a^2 - b^2", r"\foo + 5 = 4 \baz"),
        NOTE.replace(PROVED, "") + PROVED.replace("a^2 - b^2", r"a^2 - \foo^2"),
    ],
    ids=["edited", "rewritten", "edited and moved"],
)
def test_a_proved_step_that_is_edited_and_no_longer_proved_fails(since, run, text):
    status, standings = since(a=text)
    assert (status, sorted(standings)) == (1, ["known", "known", "regressed"])
    assert "unknown: was proved before it was edited" in run("check", "--baseline", "base.json", "a.md").out


def test_an_edit_to_a_step_that_was_never_proved_passes(since):
    assert since(a=NOTE.replace("7 b", "8 b")) == (0, ["known", "new"])


def test_the_report_shows_only_what_is_new(since, run, write):
    out = run("check", "--baseline", "base.json", "a.md", write("b.md", WRONG)).out
    assert (out.count("refuted: "), "--> b.md" in out, "1 known from the baseline" in out) == (1, True, True)
    log = json.loads(run("check", "--baseline", "base.json", "--format", "sarif", ".").out)
    results = [(each["level"], each["baselineState"]) for each in log["runs"][0]["results"]]
    assert results == [("note", "unchanged"), ("error", "new")]


def test_the_file_does_not_change_when_lines_are_added(since, run, write):
    before = Path("base.json").read_bytes()
    run("check", "--write-baseline", "base.json", write("a.md", "Words.\n\n" + NOTE))
    assert Path("base.json").read_bytes() == before


def test_writing_for_some_files_keeps_the_others(since, run, write):
    run("check", "--write-baseline", "base.json", write("b.md", WRONG))
    assert since() == (0, ["known"] * 3)


def test_the_setting_holds_from_any_folder(since, run, write, monkeypatch):
    write("pyproject.toml", "[tool.derivations]\nbaseline = 'base.json'")
    monkeypatch.chdir(Path(write("inner/x.md", TRUE)).parent)
    assert run("check", "../a.md").status == 0


def test_a_baseline_of_version_1_opens(run, write):
    stored = '{"format": "derivations baseline", "version": 1, "steps": [\r\n["a.md", "refuted", "a + 1 = a + 2"]]}'
    assert run("check", "--baseline", write("base.json", f"\ufeff{stored}"), write("a.md", NOTE)).status == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "JSON is broken at line 1"),
        ('{"version": 1, "steps": []}', "is not a baseline"),
        ("[1]", "is not a baseline"),
        (b"\xff\xfe", "is not a baseline"),
        ('{"format": "derivations baseline", "version": 1, "steps": [["a.md", "odd", ""]]}', "is not a baseline"),
        ('{"format": "derivations baseline", "version": 2}', "has version 2"),
    ],
)
@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
def test_another_kind_of_file_is_refused_and_left_alone(run, write, option, content, cause):
    before = Path(write("base.json", content)).read_bytes()
    outcome = run("check", option, "base.json", write("a.md", TRUE))
    assert (outcome.status, cause in outcome.err, Path("base.json").read_bytes()) == (2, True, before)


def test_a_missing_baseline_says_how_to_make_one(run, write):
    outcome = run("check", "--baseline", "base.json", write("a.md", TRUE))
    assert (outcome.status, "--write-baseline" in outcome.err) == (2, True)
