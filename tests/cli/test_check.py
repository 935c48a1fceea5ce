from pathlib import Path

import pytest

from derivations import check_notes
from derivations.version import __version__
from tests.cli.samples import GIVEN, SUSPECT, TRUE, UNDECIDED, UNREAD, WRONG, notebook, start


@pytest.mark.parametrize(("text", "status", "strict_status"), [(TRUE, 0, 0), (UNREAD, 0, 1), (WRONG, 1, 1), ("", 0, 0)])
def test_exit_status(check, write, text, status, strict_status):
    write("notes.md", text)
    assert (check("notes.md").status, check("--strict", "notes.md").status) == (status, strict_status)


@pytest.mark.parametrize(("fail_on", "failing"), [("refuted", 1), ("ill-formed", 1), ("suspect", 2), ("unknown", 3)])
def test_a_run_fails_on_the_named_verdict_and_the_graver_ones(check, write, fail_on, failing):
    notes = [write(f"{number}.md", text) for number, text in enumerate([WRONG, SUSPECT, UNDECIDED, TRUE])]
    expected = [1] * failing + [0] * (4 - failing)
    assert [check("--fail-on", fail_on, note).status for note in notes] == expected
    write("pyproject.toml", f"[tool.derivations]\nfail-on = '{fail_on}'")
    assert [check(note).status for note in notes] == expected
    assert [check("--fail-on", "refuted", note).status for note in notes] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    "call",
    [
        "",
        "check",
        "check a.md --jobs 0",
        "check a.md --timeout nan",
        "check a.md --format xml",
        "check a.md --yes",
        "check - --fix",
        "check - --watch",
        "check a.md --watch --fix",
        "check a.md --fail-on proved",
        "check a.md --baseline a.json --write-baseline b.json",
        "regenerate no-such-name",
    ],
)
def test_a_wrong_call_says_so_on_standard_error(run, write, call):
    write("a.md", TRUE)
    outcome = run(*call.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert "error: " in outcome.err


@pytest.mark.parametrize("name", ["gone.md", "gone.py", "picture.png"])
def test_the_other_files_are_checked_when_one_cannot_be(check, write, name):
    write("picture.png", "")
    outcome = check(name, write("notes.md", WRONG))
    assert (outcome.status, outcome.verdicts) == (2, ["refuted"])
    assert outcome.err.startswith(f"error: {name}: ")


def test_a_folder_gives_each_of_its_documents_once_and_runs_nothing(check, write):
    documents = ["a.Rmd", "b.markdown", "c.md", "d.qmd", "e.tex", "f.txt", "sub.py/g.md"]
    for name in [*documents, ".hidden/x.md", "node_modules/x.md", "x.rst"]:
        write(f"book/{name}", TRUE)
    write("book/script.py", "open('ran', 'w')")
    outcome = check("book", "book/c.md", "book/sub.py")
    assert [step["file"] for step in outcome.steps] == [f"book/{name}" for name in documents]
    assert outcome.status == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize("path", [".", "main.tex"])
def test_included_files_are_checked_once(check, write, path):
    write("main.tex", r"\documentclass{book}\begin{document}\input{part}\include{chapter}\end{document}")
    write("part.tex", TRUE)
    write("chapter.tex", WRONG)
    found = sorted((step["file"], step["verdict"]) for step in check(path).steps)
    assert found == [("chapter.tex", "refuted"), ("part.tex", "proved")]


def test_a_named_script_is_run_and_what_it_prints_stays_out_of_the_report(check, write):
    script = "from derivations import *\nprint('hello')\na = scalar('a')\ncheck_claim(Eq(a + a, 3 * a))\n"
    outcome = check(write("script.py", script))
    assert [(step["file"], step["line"], step["verdict"]) for step in outcome.steps] == [("script.py", 4, "refuted")]
    assert (outcome.status, outcome.err) == (1, "hello\n")


def test_standard_input_may_be_markdown_or_latex(check):
    assert [(step["file"], step["verdict"]) for step in check("-", stdin=WRONG).steps] == [("-", "refuted")]
    assert check("-", stdin=GIVEN + "% nocheck\n\\[a + 1 = a\\]").verdicts == ["assumed"]


def test_a_notebook_names_its_cell(check, write):
    (step,) = check(write("notes.ipynb", notebook(WRONG))).steps
    assert (step["cell"], step["line"], step["column"], step["verdict"]) == (2, 3, 11, "refuted")


def test_the_python_call_takes_text_a_path_or_several(write):
    write("notes.md", WRONG)
    for source in (WRONG, "notes.md", Path("."), ["notes.md"]):
        assert [step.verdict for step in check_notes(source).steps] == ["refuted"]
    assert check_notes("gone.md").problems[0].message == "does not exist"


def test_text_is_checked_as_if_it_were_saved_at_a_path(write):
    write("main.tex", r"\documentclass{book}\def\K{2}\begin{document}\include{new}\include{old}\end{document}")
    write("old.tex", WRONG)
    for path in ("new.tex", Path("old.tex")):
        (step,) = check_notes(GIVEN + r"\[ a + a = \K a \]", path=path).steps
        assert (step.file, step.verdict) == (str(path), "proved")
    assert check_notes("No formula.", path="old.tex").steps == ()
    assert (Path("old.tex").read_text(), Path("new.tex").exists()) == (WRONG, False)


def test_version(run):
    assert run("--version").out == f"derivations {__version__}\n"


def test_list_starts_each_line_with_a_name(run):
    from derivations.catalog import NAMES

    assert [line.split()[0] for line in run("list").out.splitlines()] == list(NAMES)


def test_a_note_is_checked_without_the_heavy_libraries(write):
    process = start("check", write("notes.md", TRUE), python=("-X", "importtime", "-m", "derivations"))
    out, imports = process.communicate()
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert out == "1 step: 1 proved.\n"
    assert "derivations.cli" in loaded
    assert not loaded & {"sympy", "numpy", "scipy", "networkx", "rich", "multiprocessing"}


def test_regenerate_check_writes_nothing_and_fails_on_a_stale_page(run):
    call = "regenerate", "pitfalls", "--out", "pages"
    assert (run(*call, "--check").status, Path("pages").exists()) == (1, False)
    written = run(*call, "--format", "json")
    assert (written.status, {step["derivation"] for step in written.steps}) == (0, {"pitfalls"})
    assert run(*call, "--check").status == 0
