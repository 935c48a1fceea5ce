"""The parts of the book, and small builds. `check_built.py` looks at the whole."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from derivations.book import figures
from derivations.book.browser.runtime import MissingRuntime, runtime
from derivations.book.building import build
from derivations.book.comparisons import EXPERIMENTS, Disagreement, tabulate
from derivations.book.comparisons.table import BATCHES, Experiment
from derivations.book.examples import FEATURES, OUTCOMES, PLANE
from derivations.book.manual import manual
from derivations.catalog import NAMES
from tests.rendering.viewing import needs_tex, pdf_text

NOISE = Experiment("For noise", {"mean": 0}, "none", [0], "one draw", lambda rng: [rng.standard_normal()])


def test_every_derivation_has_a_table():
    assert tuple(EXPERIMENTS) == NAMES


def test_the_error_is_that_of_the_mean_of_the_batches():
    errors = [tabulate(NOISE, seed).lines[0].error for seed in range(50)]
    assert np.mean(errors) == pytest.approx(BATCHES**-0.5, rel=0.05)


@pytest.mark.parametrize(
    "change",
    [{"symbolic": {"mean": 1e-3}}, {"numeric": [np.nan]}, {"simulate": lambda rng: [rng.normal(2)]}],
    ids=["symbolic", "numeric", "simulated"],
)
def test_a_column_that_disagrees_stops_the_build(change):
    with pytest.raises(Disagreement):
        tabulate(replace(NOISE, **change))


def curves(draw):
    axes = Figure().add_subplot()
    draw(axes)
    return [line.get_xydata() for line in axes.lines]


def test_the_ellipses_are_level_sets():
    for points, level in zip(curves(figures.ellipses), (0.01, 0.05, 0.1), strict=True):
        assert np.exp(PLANE.log_density(points)) == pytest.approx(level)


def test_the_simulated_bias_lies_on_the_derived_curve():
    derived, _, simulated = curves(figures.bias)
    assert simulated == pytest.approx(derived, abs=0.03)


def test_the_drawn_posterior_is_prior_times_likelihood():
    posterior, likelihood, prior = (each[:, 1] for each in curves(figures.posterior)[:3])
    assert posterior / posterior.sum() == pytest.approx(prior * likelihood / (prior @ likelihood))


def test_the_moments_converge():
    assert [each[-1, 1] for each in curves(figures.moments)] == pytest.approx(FEATURES[OUTCOMES].mean(axis=0), abs=0.01)


def test_only_the_crf_heeds_later_evidence():
    memm, crf = (np.ptp(each[:, 1]) for each in curves(figures.label_bias))
    assert memm < 1e-12 and crf > 0.4


def test_the_manual_is_found_and_its_links_lead_into_the_site(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "Makefile").touch()
    (tmp_path / "README.md").write_text("# Top\n[a](docs/use.md#the-a-flag) [b](docs/catalog/hmm.md) [c](Makefile)")
    (tmp_path / "docs/use.md").write_text("# Use\n## The `a` flag\n[up](../README.md) $x^2$ `$y$`")
    _, top, use = manual(tmp_path)
    assert (top.title, use.title) == ("Top", "Use")
    assert f'<a href="{use.file}#the-a-flag">a</a> <a href="hmm.html">b</a> <a>c</a>' in top.body
    assert all(each in use.body for each in ('id="the-a-flag"', f'href="{top.file}"', "<msup>", "<code>$y$</code>"))


def test_the_manual_follows_its_index_and_takes_in_a_page_that_it_lacks(tmp_path):
    (tmp_path / "docs/images").mkdir(parents=True)
    (tmp_path / "docs/images/a.png").touch()
    (tmp_path / "docs/README.md").write_text("# Index\n[z](z.md) [a](a.md#top) [z again](z.md)")
    for name in ("a", "new", "z"):
        (tmp_path / f"docs/{name}.md").write_text(f"# Page {name}\n![A <b>](images/a.png)")
    index, *pages = manual(tmp_path)
    assert [page.title for page in pages] == ["Page z", "Page a", "Page new"]
    assert '<a href="manual-new.html">Page new</a>' in index.body.split("Other pages")[1]
    assert '<img src="manual-a.png" alt="A &lt;b&gt;">' in pages[0].body


def test_a_fetch_that_fails_is_named_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda program: sys.executable)  # which has no script called `pack`
    with pytest.raises(MissingRuntime, match=r"pyodide@.* could not be fetched"):
        runtime(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def without_npm(monkeypatch):
    which = shutil.which
    monkeypatch.setattr("shutil.which", lambda program: None if program == "npm" else which(program))


def test_without_pdflatex_and_npm_the_rest_is_built(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "derivations.pdf").write_text("of an earlier build")
    said = []
    build(tmp_path, ["variance-bias"], tmp_path, said.append)
    assert {"derivations.tex", "index.html", "variance-bias.html", "variance-bias.svg"} <= {
        each.name for each in tmp_path.iterdir()
    }
    assert "derivations.pdf" not in (tmp_path / "catalogue.html").read_text("utf-8")
    assert "check.html" not in (tmp_path / "index.html").read_text("utf-8")
    assert any("in the browser, as npm is not installed" in each for each in said)
    assert said[0] == "[1/1] variance-bias" and any("texlive-latex-base" in each for each in said)


@needs_tex
def test_a_small_book_has_contents_numbers_a_table_and_a_figure(tmp_path, without_npm):
    build(tmp_path, ["variance-bias"], tmp_path, print)
    text = pdf_text(tmp_path / "derivations.pdf")
    assert all(words in text for words in ("Contents", "(1.3)", "standard error", "3.200000", "Figure."))
    assert text.count("The bias of the sample variance") == 2


def test_a_failed_build_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(EXPERIMENTS, "variance-bias", lambda: replace(NOISE, numeric=[1]))
    with pytest.raises(Disagreement):
        build(tmp_path, ["gaussian-mle", "variance-bias"], tmp_path, print)
    assert not list(tmp_path.iterdir())
