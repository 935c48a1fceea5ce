"""The pages as a reader uses them. `make test-docs` runs the files `check_*.py`, after `make docs`."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from derivations.cli import main
from tests.browser.material import BUILT, NOTE
from tests.rendering.viewing import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(params=[1280, 390])
def size(request):
    return {"width": request.param, "height": 800}


@pytest.fixture
def page(browser, size):
    with browser.new_context(viewport=size, has_touch=True) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    output = tmp_path_factory.mktemp("report") / "report.html"
    assert main(["render", str(NOTE), "-o", str(output)]) == 1
    return output.as_uri()


@pytest.fixture(scope="session")
def site():
    """The address of the built site, served on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=BUILT)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
