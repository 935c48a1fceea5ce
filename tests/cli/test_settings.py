import re
import shlex

import pytest

from tests.cli.samples import GIVEN, ROOT, SUSPECT, TRUE, WRONG


@pytest.fixture
def configure(write):
    return lambda settings: write("pyproject.toml", f"[tool.derivations]\n{settings}\n")


@pytest.mark.parametrize("pattern", ["drafts", "drafts/", "book/drafts", "old*.md", "**/drafts/*.md"])
def test_exclusions_hold_in_folders_but_not_for_a_named_file(check, write, configure, pattern):
    configure(f"exclude = ['{pattern}']")
    write("book/new.md", TRUE)
    draft = write("book/drafts/old.md", WRONG)
    assert check(".").verdicts == ["proved"]
    assert check(draft).verdicts == ["refuted"]


def test_macro_files_serve_every_document(check, write, configure):
    write("macros.tex", r"\newcommand{\twice}[1]{2 #1}")
    notes = write("book/notes.md", GIVEN + r"$$a + a = \twice{a}$$")
    assert check(notes).verdicts == ["unknown"]
    configure("macro-files = ['macros.tex']")
    assert check(notes).verdicts == ["proved"]


def test_a_code_can_be_silenced_in_the_whole_project(check, write, configure):
    configure("ignore = ['sides-differ']\nfail-on = 'suspect'")
    outcome = check(write("a.md", WRONG))
    assert (outcome.status, outcome.steps[0]["ignored"]) == (0, True)
    assert check(write("b.md", SUSPECT)).status == 1


def test_a_convention_can_be_fixed(check, write, configure):
    notes = write("a.md", r"Let $x > 0$. Then $$\log (2 x) = 1 + \log x$$")
    configure("conventions = { bits = true }")
    assert check(notes).verdicts == ["proved"]
    configure("conventions = { bits = false }")
    assert check(notes).verdicts == ["refuted"]


def test_givens_hold_past_every_heading(check, write, configure):
    notes = write("notes.md", "# One\n\nWords.\n\n# Two\n\n$$S^T + S = 2 S$$")
    assert check(notes).verdicts != ["proved"]
    configure(r"givens = ['Let $S \in \mathbb{R}^{n \times n}$ be symmetric.']")
    assert check(notes).verdicts == ["proved"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("exclud = []", "has no setting 'exclud'"),
        ("exclude = 'drafts'", "must be a list of strings"),
        ("exclude = [", "is not valid TOML"),
        (r'givens = ["$\theta > 0$"]', "single quotes"),
        (r'givens = ["$\sigma > 0$"]', "single quotes"),
        ("fail-on = 'proved'", "must be one of refuted"),
        ("no-cache = 'yes'", "must be true or false"),
        ("conventions = { bit = true }", "has no 'bit'"),
        ("ignore = ['sides']", "has no 'sides': it has sides-differ"),
        ("baseline = '../base.json'", "outside the project"),
        ("macro-files = ['../macros.tex']", "outside the project"),
    ],
)
def test_broken_settings_stop_the_files_under_them(check, write, configure, settings, cause):
    configure(settings)
    outcome = check(write("notes.md", WRONG))
    assert (outcome.status, outcome.steps) == (2, [])
    assert cause in outcome.err


def test_the_hook_takes_documents_and_obeys_the_exclusions(run, write, configure):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    configure("exclude = ['old.md']")
    staged = [write("old.md", WRONG), write("new.Rmd", TRUE), write("script.py", "1 / 0")]
    outcome = run(*shlex.split(hook["entry"])[1:], *(name for name in staged if re.search(hook["files"], name)))
    assert (outcome.status, outcome.out) == (0, "1 step: 1 proved.\n")
