"""Looking at what was rendered: HTML in a browser that reaches no network, and a PDF through its text and log."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)

_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_NARROW = {"width": 390, "height": 800}
_RAW_LATEX = re.compile(r"\\[a-zA-Z]{2,}|\$[^$\s][^$]*\$|[_^]\{")
_READ = """async () => {
    await document.fonts.ready;
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.body.cloneNode(true);
    prose.querySelectorAll('code:not(.unset), textarea').forEach(each => each.remove());
    return {
        text: document.body.innerText,
        prose: prose.textContent,
        links: all('[href]').map(each => each.href ?? each.getAttribute('href')),
        tags: [...new Set(all('body *').map(each => each.localName))],
        attributes: [...new Set(all('body *').flatMap(each => each.getAttributeNames()))],
        broken_images: all('img').filter(each => !each.naturalWidth).map(each => each.src),
        fonts: [...document.fonts].map(each => each.status),
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        ran: window.ran !== undefined,
    };
}"""


@dataclass
class View:
    requests: list  # for anything but a local file; each was aborted
    files: list
    text: str
    prose: str  # the text outside code
    links: list
    tags: list
    attributes: list
    broken_images: list
    fonts: list
    overflow: int  # in pixels, at a width of 390
    ran: bool

    def faults(self):
        found = {
            "requests": self.requests,
            "raw LaTeX": _RAW_LATEX.findall(self.prose),
            "dead links": [each for each in self.links if _is_dead(each)],
            "broken images": self.broken_images,
            "no font": "math" in self.tags and self.fonts != ["loaded"],
            "sideways scroll": self.overflow,
        }
        return {fault: what for fault, what in found.items() if what}


def _is_dead(link):
    parts = urlsplit(link)
    if parts.scheme != "file":
        return False
    target = Path(url2pathname(parts.path))
    if not target.is_file():
        return True
    return bool(parts.fragment) and f'id="{unquote(parts.fragment)}"' not in target.read_text("utf-8")


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
        yield browser


@contextmanager
def viewer():
    """Gives a function from a file to its `View`. With `policy` off, the page's content security policy is ignored."""

    def view(path, policy=True):
        requests, files = [], []

        def intercept(route):
            if route.request.url.startswith("file:"):
                files.append(route.request.url)
                route.continue_()
            else:
                requests.append(route.request.url)
                route.abort()

        with browser.new_context(viewport=_NARROW, bypass_csp=not policy) as context:
            context.route("**/*", intercept)
            page = context.new_page()
            page.goto(path.resolve().as_uri())
            return View(requests, files, **page.evaluate(_READ))

    with chromium() as browser:
        yield view


def pdf_text(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()
    return " ".join(text.split())


def worst_overfull(log):
    """In points."""
    return max(map(float, re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log)), default=0)
