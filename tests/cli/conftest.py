import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from derivations.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def steps(self):
        return json.loads(self.out)["steps"]

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.steps]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file of a fresh project, which is the working folder. Gives its name."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def run(write, capsys, monkeypatch):
    """The command, within this process."""
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def check(run):
    return lambda *arguments, **named: run("check", "--format", "json", *arguments, **named)
