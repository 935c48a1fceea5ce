"""The report on a note, as its author reads it."""

import io
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from derivations import Report, Verdict, check_notes
from derivations.check.results import Place
from derivations.read.scan import scan_file
from derivations.report.web.notes import notes_as_html
from tests.browser.material import NOTE, SLIP


def is_uncovered(element):
    """Whether its middle can be seen: in the window, not cut off, and under no bar."""
    return element.evaluate("""each => {
        const box = each.getBoundingClientRect();
        return each.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }""")


@pytest.mark.parametrize("number", [1, 2])
def test_a_finding_leads_to_its_row_and_back(page, report, number):
    page.goto(report)
    finding = page.locator(f"#finding-{number}")
    finding.get_by_role("link", name="Go to line").click()
    row = page.locator(".step:has(> :target)")
    expect(row.locator("summary")).to_be_in_viewport(ratio=1)
    assert is_uncovered(row.locator(SLIP).first)
    expect(row).to_have_css("outline-style", "solid")
    row.get_by_role("link", name=f"Back to finding {number}").click()
    assert is_uncovered(finding.get_by_role("heading"))


def test_the_first_finding_shows_its_row_before_and_after_the_fix_without_scrolling(page, report):
    page.goto(report)
    finding = page.locator("#finding-1")
    expect(finding.get_by_role("heading")).to_have_text("1. This step is wrong")
    expect(finding.locator(f".formula {SLIP}")).to_have_text(["−", "+"])
    assert all(map(is_uncovered, finding.locator(f".formula {SLIP}").all()))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_what_was_left_open_is_listed_and_each_mark_is_explained(page, report):
    page.goto(report)
    page.get_by_role("link", name="Left open").click()
    cause = page.locator(".open li", has_text="independent")
    expect(cause).to_be_in_viewport()
    expect(cause.locator(".hint")).to_contain_text("given:")
    cause.get_by_role("link").click()
    expect(page.locator(":target .verdict")).to_have_text("? unknown")
    marks = {each.split(",")[0] for each in page.locator(".step .verdict").all_text_contents()}
    assert marks <= set(page.locator(".legend dt").all_text_contents())


@pytest.fixture(scope="module")
def leaning(tmp_path_factory):
    """The report, with all that a verdict can rest on put on the first step."""
    first, *rest = check_notes(NOTE).steps
    unknown = next(step for step in rest if step.verdict is Verdict.UNKNOWN)
    rests_on = (Place(unknown.file, unknown.line),)
    first = replace(first, uses=("a given",), guesses=("a guess",), remainder=r"\text{the rest}", rests_on=rests_on)
    output = tmp_path_factory.mktemp("leaning") / "report.html"
    output.write_text(notes_as_html([scan_file(NOTE)], Report((first, *rest))), "utf-8")
    return output.as_uri()


@pytest.mark.parametrize("how", ["touch", "keyboard"])
def test_a_step_opens_to_show_what_it_rests_on(page, leaning, how):
    page.goto(leaning)
    step = page.locator(".step").first
    expect(step.get_by_text("a given")).to_be_hidden()
    if how == "touch":
        step.locator("summary").tap()
    else:
        page.get_by_role("link", name="The text").press("Enter")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    for words in ("proved*", "a given", "a guess", "the rest", "which was not proved"):
        expect(step.get_by_text(words)).to_be_visible()
    step.get_by_role("link").click()
    expect(page.locator(":target .verdict")).to_have_text("? unknown")


def test_only_a_formula_that_is_cut_off_has_a_shadow_at_its_edge(page, report, size):
    page.goto(report)
    formula = page.locator(".step .formula").last
    picture = Image.open(io.BytesIO(formula.screenshot())).convert("L")
    is_cut = formula.evaluate("each => each.scrollWidth > each.clientWidth")
    assert is_cut == (size["width"] == 390) == (picture.getpixel((picture.width - 3, 2)) < 230)
