"""The whole book and site, as `make docs` built them. `make test-docs` runs this file; `make test` does not."""

from pathlib import Path

import pytest

from derivations.book.figures import FIGURES
from derivations.catalog import NAMES
from tests.rendering.viewing import needs_tex, pdf_text, viewer, worst_overfull

ROOT = Path(__file__).parents[2]
BUILT = ROOT / "build" / "docs"
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/README.md"})]
MANUAL = [f"manual-{each.stem.lower()}" for each in PAGES]
EVERY = ["index", "manual", "catalogue", *NAMES, *MANUAL]


@pytest.fixture(scope="module")
def views():
    with viewer() as view:
        return {name: view(BUILT / f"{name}.html") for name in EVERY}


@pytest.mark.parametrize("name", EVERY)
def test_the_page_is_sound(views, name):
    assert views[name].faults() == {}


@pytest.mark.parametrize(("contents", "names"), [("catalogue", NAMES), ("manual", MANUAL)])
def test_the_contents_lead_to_every_page(views, contents, names):
    assert {(BUILT / f"{name}.html").as_uri() for name in names} <= set(views[contents].links)


def test_each_derivation_has_its_table_and_eight_have_figures(views):
    assert all("standard error" in views[name].text for name in NAMES)
    assert {name for name in NAMES if "img" in views[name].tags} == set(FIGURES)
    assert len(FIGURES) == 8


@needs_tex
def test_nothing_runs_off_the_page_and_every_link_has_its_target():
    log = (BUILT / "derivations.log").read_text("utf-8")
    assert "Output written" in log
    assert worst_overfull(log) <= 5
    assert not [each for each in ("undefined", "multiply defined", "Rerun to get") if each in log]


@needs_tex
def test_the_pdf_is_whole_and_shows_no_raw_latex():
    text = pdf_text(BUILT / "derivations.pdf")
    assert (text.count("In numbers"), text.count("Figure.")) == (len(NAMES), len(FIGURES))
    assert "Used in:" in text
    assert not [each for each in ("\\", "[U+") if each in text]
