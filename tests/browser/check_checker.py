"""The page that checks a text in the browser. Python takes seconds to start, so the tests share one page."""

import re
from itertools import takewhile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from derivations import check_notes
from derivations.book.browser.page import EXAMPLES, example
from derivations.report.wording import summary
from tests.browser.material import BUILT, NOTE, ROOT
from tests.rendering.test_notes import HOSTILE

pytestmark = pytest.mark.skipif(not (BUILT / "check.html").exists(), reason="Pyodide was not fetched")

PATIENCE = 180_000  # milliseconds
_RECORD = """
window.shares = [];
new MutationObserver(() => shares.push(document.querySelector('progress').position))
    .observe(document, {subtree: true, attributeFilter: ['value']});
"""


class Checker:
    def __init__(self, context, site):
        self.requests = []
        context.on("request", lambda request: self.requests.append(request))
        self.page = context.new_page()
        self.page.add_init_script(_RECORD)
        self.page.goto(f"{site}check.html")
        self.first = self.status()

    def status(self):
        self.page.wait_for_selector('#report[aria-busy="false"], [data-state="stopped"]', state="attached")
        return self.page.inner_text("#status")

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def show(self, part):
        if self.page.get_by_role("button", name=part).is_visible():
            self.press(part)

    def paste(self, text):
        self.show("Your text")
        self.page.fill("#source", text)
        self.show("The report")

    def open(self, name, content):
        self.page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
        expect(self.page.locator("#file")).to_have_value("")
        return self.status()

    def text(self):
        return self.page.input_value("#source")

    def verdicts(self):
        steps = self.page.locator(".step").evaluate_all("all => all.map(each => [each.firstChild.id, each.className])")
        return [kind.removeprefix("step is-") for _, kind in sorted(steps, key=lambda step: int(step[0][5:]))]


@pytest.fixture(scope="module")
def loaded(browser, site):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        yield Checker(context, site)


@pytest.fixture
def checker(loaded, size):
    loaded.page.set_viewport_size(size)
    return loaded


def test_it_shows_its_progress_and_opens_on_an_example(loaded):
    shares = list(takewhile(lambda share: share >= 0, loaded.page.evaluate("shares")))  # until Python starts
    assert len(set(shares)) > 2 and shares == sorted(shares) and shares[-1] > 0.5
    assert "1 refuted" in loaded.first


def test_the_example_of_the_readme_is_proved_after_one_click(checker):
    text = re.search(r"```markdown\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    checker.paste(text)
    assert "1 refuted" in checker.status()
    assert checker.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    checker.press("Apply this fix")
    checker.status()
    assert set(checker.verdicts()) == {"proved"}
    assert "(N-1)" in checker.text().replace(" ", "")
    checker.press("Undo")
    assert "1 refuted" in checker.status() and checker.text() == text


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_settled_by_its_button(checker, name):
    checker.show("Your text")
    checker.page.select_option("#examples", name)
    checker.status()
    assert checker.text() == example(name) and set(checker.verdicts()) - {"proved", "assumed"}
    assert checker.page.locator("#report code.unset").count() == 0
    checker.page.locator("#report button.main").click()
    checker.status()
    assert set(checker.verdicts()) <= {"proved", "assumed"}


def test_a_file_is_mended_and_saved_with_its_own_line_ends(checker):
    content = f"🙂 A note.\n\n{example('gradient.tex')}".replace("\n", "\r\n").encode()
    checker.open("paper.tex", content)
    checker.press("Show in my text")
    assert checker.page.evaluate("source.value.slice(source.selectionStart - 1, source.selectionEnd + 3)") == "&= -2"
    checker.show("The report")
    checker.press("Apply this fix")
    checker.status()
    checker.show("Your text")
    with checker.page.expect_download() as download:
        checker.press("Save")
    assert download.value.suggested_filename == "paper.tex"
    assert Path(download.value.path()).read_bytes() == content.replace(b"-2 X y", rb"-2 X^\top y")


def test_latex_pasted_over_a_markdown_file_is_read_as_latex(loaded):
    loaded.open("notes.md", b"Some words.")
    loaded.paste(example("gradient.tex"))
    loaded.status()
    expect(loaded.page.locator(".document h2")).to_have_text("The gradient of a squared error")


def test_a_file_that_is_not_utf8_is_refused_and_the_text_stays(loaded):
    before = loaded.text()
    assert "old.tex is not UTF-8" in loaded.open("old.tex", "Café".encode("latin-1"))
    assert loaded.text() == before


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_a_script_in_the_text_stays_text(checker, name):
    checker.open(name, HOSTILE.encode())
    report = checker.page.locator("#report")
    expect(report).to_contain_text("<script>window.ran = 1</script>")
    assert report.locator("script, img, iframe, style, [onerror], [onclick], [href]:not([href^='#'])").count() == 0
    assert checker.page.evaluate("window.ran") is None


def documents():
    """Whole notes, and a spread of the short cases."""
    yield from ((path.name, path.read_text("utf-8")) for path in (NOTE, ROOT / "docs/walk/paper.tex"))
    files = sorted(ROOT.glob("tests/documents/**/*.cases"))
    cases = [case for file in files for case in re.findall(r"(?ms)^== [^\n]*\n(.*?)^->", file.read_text("utf-8"))]
    yield from (("notes.md", case) for case in cases[:: len(cases) // 80])


def test_the_verdicts_are_those_of_the_command(loaded, tmp_path):
    for name, text in documents():
        (tmp_path / name).write_text(text, "utf-8")
        report = check_notes(tmp_path / name)
        assert loaded.open(name, text.encode()) == summary(report), text
        assert loaded.verdicts() == ["ignored" if step.ignored else step.verdict for step in report.steps], text


def test_no_request_left_the_site_and_none_carried_text(loaded, site):
    sent = [each for each in loaded.requests if not each.url.startswith(("data:", "blob:"))]
    assert any(each.url.endswith("flint.whl") for each in sent)  # so those of the worker are seen
    assert all(each.method == "GET" and (BUILT / each.url.removeprefix(site)).is_file() for each in sent)


def test_one_can_type_during_a_long_check_and_stop_it(checker):
    steps = (rf"$$(a + b + {k})^9 = (a + b + {k})^4 (b + {k} + a)^5$$" for k in range(3000))
    checker.page.evaluate(
        "text => { source.value = text; source.dispatchEvent(new Event('input')); }", "\n\n".join(steps)
    )
    expect(checker.page.get_by_role("button", name="Stop")).to_be_visible(timeout=PATIENCE)
    checker.page.wait_for_timeout(1000)  # the pause before a check starts
    checker.paste(example("variance.md"))
    expect(checker.page.locator("#status")).to_have_text("Checking…")
    checker.press("Stop")
    expect(checker.page.locator("#status")).to_have_text("Stopped.")
    checker.press("Check again")
    assert "1 refuted" in checker.status()
