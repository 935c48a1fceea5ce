import ast
import inspect
from collections import Counter
from pathlib import Path

import pytest

import derivations
from derivations import Eq, Sum, check_claim, index, scalar, sizes
from derivations.catalog import NAMES, derive
from derivations.catalog.regeneration import regenerate
from derivations.check.results import Options
from derivations.script.session import collecting

HEADLINE = NAMES[:5]
FOLDER = Path(inspect.getfile(derive)).parent


def source(name):
    return (FOLDER / f"{name.replace('-', '_')}.py").read_text(encoding="utf-8")


def test_every_script_is_in_the_index():
    scripts = {path.stem.replace("_", "-") for path in FOLDER.glob("*.py")} - {"--init--", "regeneration"}
    assert scripts == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_script_goes_through(name):
    D = derive(name)
    assert D.page.name == name
    assert [step for step in D.steps if step.fails() or step.verdict == "unknown"] == []
    assert [step for step in D.steps if step.lhs == step.rhs] == []
    rows = [row for block in D.page.blocks for row in getattr(block, "rows", [block]) if hasattr(row, "reason")]
    assert [row.result.line for row in rows if row.result.verdict == "proved" and not row.reason] == []
    assert D.results
    assert {result.verdict for result in D.results.values()} <= {"proved", "tested"}
    assert all(NAMES.index(use.page) < NAMES.index(name) for use in D.page.uses)


@pytest.mark.parametrize("name", NAMES)
def test_a_script_uses_only_the_public_api(name):
    for node in ast.walk(ast.parse(source(name))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("derivations"):
            assert node.module in ("derivations", "derivations.catalog", "derivations.graphs")
            assert node.module != "derivations" or {each.name for each in node.names} <= set(derivations.__all__)


def test_the_headline_is_proved_throughout():
    counts = Counter(step.verdict for name in HEADLINE for step in derive(name).steps)
    assert set(counts) == {"proved", "assumed"}
    assert counts["proved"] >= 40


def test_nearly_every_other_step_is_proved():
    counts = Counter(step.verdict for name in NAMES for step in derive(name).steps if not step.expected)
    assert counts["proved"] >= 0.95 * (counts.total() - counts["assumed"])


def test_the_six_pitfalls_are_shown_wrong():
    expected = [step for step in derive("pitfalls").steps if step.expected]
    assert [step.verdict.is_wrong for step in expected] == [True] * 6


def test_a_changed_model_changes_the_computed_result():
    N = sizes("N")
    i, x, w = index("i", N), scalar("x", over=N), scalar("w", positive=True, over=N)
    weighted = source("gaussian-mle").replace("Normal(mu, sigma**2)", "Normal(mu, sigma**2 / w[i])")
    script = {"w": w}
    with collecting(Options()):
        exec(weighted.partition('D.section("The stationary point')[0], script)
    mean, variance = script["D"]["mean"].rhs, script["sigma_hat"] ** 2
    assert script["D"]["mean"].verdict == "proved"
    assert check_claim(Eq(mean, Sum(w[i] * x[i], i) / Sum(w[i], i))).verdict == "proved"
    assert check_claim(Eq(variance, Sum(w[i] * (x[i] - mean) ** 2, i) / N)).verdict == "proved"
    assert check_claim(Eq(mean, Sum(x[i], i) / N)).verdict == "refuted"


def test_workers_write_the_same_pages(tmp_path):
    names = ["memm", "log-partition", "crf", "gibbs-distribution"]
    shared = regenerate(names, tmp_path, jobs=2)
    alone = regenerate(names, tmp_path, check=True)
    assert (len(shared.written), alone.stale) == (4, ())
    assert shared.report == alone.report


def test_regeneration_writes_pages_and_notices_a_change(tmp_path):
    page = tmp_path / "pages" / "log-partition.md"
    assert regenerate(["log-partition"], page.parent, check=True).stale == (page,)
    assert not page.parent.exists()
    assert regenerate(["log-partition"], page.parent).written == (page,)
    assert regenerate(["log-partition"], page.parent, check=True).stale == ()
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    assert regenerate(["log-partition"], page.parent, check=True).stale == ()
    page.write_bytes(page.read_bytes() + b"more")
    assert regenerate(["log-partition"], page.parent, check=True).stale == (page,)


def test_an_unknown_name_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match="has no 'gaussian'"):
        regenerate(["log-partition", "gaussian"], tmp_path)
    assert list(tmp_path.iterdir()) == []
