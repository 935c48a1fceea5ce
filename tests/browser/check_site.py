"""Finding one's way about the site."""

import re

from playwright.sync_api import expect


def test_the_front_page_leads_to_checking_ones_own_notes(page, site):
    page.goto(site)
    expect(page.get_by_text("your own notes")).to_be_in_viewport()
    page.get_by_role("link", name="ten-minute walk").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("A ten-minute walk")


def test_the_manual_is_in_groups_and_each_page_is_described(page, site):
    page.goto(site)
    page.get_by_role("link", name="Manual", exact=True).click()
    assert page.locator("h2").all_inner_texts()[:4] == ["Start here", "Tasks", "Reference", "Internals"]
    for row in page.locator("tbody tr").all():
        name, description = row.locator("td").all_inner_texts()
        assert not name.endswith(".md") and len(description.split()) > 3
    page.get_by_role("link", name="Verdicts", exact=True).click()
    expect(page).to_have_url(re.compile("manual-verdicts"))


def test_a_result_leads_to_the_step_that_uses_it_and_back(page, site):
    page.goto(f"{site}schur-complement.html")
    link = page.locator(".result").get_by_role("link", name="Kalman").first
    equation = re.search(r"\([\d.]+\)", link.inner_text())[0]
    link.click()
    expect(page.locator(".use:target")).to_be_in_viewport()
    expect(page.locator(":target ~ * .number", has_text="(").first).to_have_text(equation)
    page.locator(":target").get_by_role("link").click()
    expect(page.locator(".result:target").get_by_role("link", name=equation)).to_be_in_viewport()
