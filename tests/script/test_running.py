import sys

import pytest

from derivations.script.running import run_script

OPENING = (
    "from derivations import *\nd = sizes('d')\nA, B = matrix('A', d, d), matrix('B', d, d)\nD = Derivation('Mine')\n"
)


@pytest.fixture
def run(tmp_path):
    def run(text, opening=OPENING):
        path = tmp_path / "mön script.py"
        path.write_text(opening + text, encoding="utf-8")
        return run_script(str(path))

    return run


def test_a_wrong_step_does_not_stop_the_script(run):
    found = run("é = 1; D.chain(A * B).eq(B * A)\ncheck_claim(Eq(A + B, B + A))\n")
    assert [(step.line, step.column, step.verdict) for step in found.report.steps] == [
        (5, 8, "refuted"),
        (6, 1, "proved"),
    ]
    assert [page.title for page in found.pages] == ["Mine"]
    assert found.report.exit_status() == 1


def test_each_link_of_one_long_expression_has_its_own_line(run):
    found = run("(\n    D.chain(A + B)\n    .eq(B + A)\n    .eq(A)\n)\n")
    assert [step.line for step in found.report.steps] == [7, 8]


def test_shapes_that_clash_are_an_ill_formed_step(run):
    (step,) = run("A + vector('v', d)\n").report.steps
    assert (step.line, step.verdict) == (5, "ill-formed")


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 / 0", "line 6: ZeroDivisionError"), ("raise SystemExit(3)", "exited with 3"), ("A * 0.5", "is a float")],
)
def test_an_error_is_a_problem_and_earlier_steps_are_kept(run, text, message):
    report = run(f"D.claim(Eq(A + B, B + A))\n{text}\n").report
    assert message in report.problems[0].message
    assert (len(report.steps), report.exit_status()) == (1, 2)


def test_a_script_that_cannot_run(run, tmp_path):
    assert "SyntaxError" in run("def (").report.problems[0].message
    assert run_script(str(tmp_path / "missing.py")).report.exit_status() == 2


def test_a_script_with_no_step_is_a_warning(run):
    assert run("").report.problems[0].warning


def test_a_script_imports_its_neighbours_and_prints_apart_from_the_report(run, tmp_path, capsys):
    (tmp_path / "neighbour_of_a_script.py").write_text("GREETING = 'hello'\n")
    before = sys.path[:]
    run("from neighbour_of_a_script import GREETING\nprint(GREETING)\n")
    assert capsys.readouterr() == ("", "hello\n")
    assert sys.path == before


def test_the_catalogue_adds_no_step_to_a_script_that_uses_it(run):
    found = run(
        "from derivations.catalog import derive\nD.use(derive('log-partition')['gradient'])\nD.claim(Eq(A, A.T.T))\n"
    )
    assert (len(found.pages), len(found.report.steps)) == (1, 1)
