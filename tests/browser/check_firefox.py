"""The report and a page of the catalogue in Firefox, which Playwright can drive only in a build of its own."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.browser.material import SLIP

_LOOK = """
const bottom = each => each.getBoundingClientRect().bottom;
const [base, script] = document.querySelector("msup").children;
return {
    width: innerWidth,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    is_typeset: bottom(script) < bottom(base) - 2,
};
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox")
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(bin=program, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "log"))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()


@pytest.fixture(params=[1280, 500])  # Firefox has no narrower window
def size(request):
    return {"width": request.param, "height": 800}


def look(firefox, address, size):
    firefox.set_window_rect(**size)
    firefox.navigate(address)
    Wait(firefox).until(lambda _: firefox.execute_script("return [...document.fonts][0].status") == "loaded")
    assert firefox.execute_script(_LOOK) == {"width": size["width"], "overflow": 0, "is_typeset": True}


def test_a_finding_leads_to_its_row(firefox, report, size):
    look(firefox, report, size)
    firefox.find_element(By.PARTIAL_LINK_TEXT, "Go to line").click()
    box = firefox.execute_script(f"return document.querySelector(':target {SLIP}').getBoundingClientRect().toJSON()")
    assert 0 < box["left"] < box["right"] < size["width"] and 0 < box["top"] < box["bottom"] < size["height"]


def test_a_page_of_the_catalogue_is_typeset(firefox, site, size):
    look(firefox, f"{site}kalman-filter.html", size)
    assert "✓ proved" in firefox.find_element(By.TAG_NAME, "article").text
