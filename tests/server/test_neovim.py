"""The manual's set-up lines, in a real editor."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.samples import ROOT, WRONG


def neovim_version():
    said = subprocess.run(["nvim", "--version"], capture_output=True, text=True).stdout if shutil.which("nvim") else ""
    return tuple(map(int, re.findall(r"\d+", said)[:2]))


def test_neovim_shows_a_slip_and_mends_it(tmp_path):
    if neovim_version() < (0, 11):
        pytest.skip("needs Neovim 0.11 or later")
    (tmp_path / "init.lua").write_text(re.search(r"(?s)```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text())[1])
    (tmp_path / "notes.md").write_text(WRONG.replace("$$(", "Then <!-- 😀 𝐱 --> $$("))
    environment = os.environ | {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = Path(__file__).with_name("neovim.lua")
    call = ["nvim", "--headless", "-n", "-u", "init.lua", "notes.md", "-S", script]
    run = subprocess.run(
        call, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=300
    )
    assert run.returncode == 0, run
    seen = json.loads(run.stdout)
    assert seen.pop("hover").startswith("refuted: ")
    assert seen == {
        "underlined": "= a^2 + 2ab + b^2",
        "mark": "✗",
        "fixed": "Then <!-- 😀 𝐱 --> $$(a-b)^2 = a^2 - 2ab + b^2$$",
        "typed": 4,
    }
