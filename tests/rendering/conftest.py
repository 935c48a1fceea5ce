import pytest

from derivations.cli import main
from tests.rendering.viewing import viewer


@pytest.fixture(scope="module")
def view():
    with viewer() as function:
        yield function


@pytest.fixture
def render(tmp_path):
    """Saves the text under this name and renders it. Gives the exit status and the output's path."""

    def run(text, suffix, name="script.py"):
        source, output = tmp_path / name, tmp_path / f"out{suffix}"
        source.write_bytes(text.encode())
        return main(["render", str(source), "-o", str(output)]), output

    return run
