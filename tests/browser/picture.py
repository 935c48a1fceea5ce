"""`python -m tests.browser.picture` takes the README's picture of the report on its example."""

from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.book.browser.page import example
from derivations.cli import main
from tests.browser.material import ROOT
from tests.rendering.viewing import chromium

if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        note, report = Path(folder, "notes.md"), Path(folder, "report.html")
        note.write_text(example("variance.md"), "utf-8")
        main(["render", str(note), "-o", str(report)])
        page = browser.new_page(viewport={"width": 860, "height": 400}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.evaluate("document.fonts.ready")
        findings = page.locator("#findings").bounding_box()
        page.set_viewport_size({"width": 860, "height": round(findings["y"] + findings["height"]) + 20})
        page.screenshot(path=ROOT / "docs" / "images" / "report.png")
