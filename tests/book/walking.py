"""Follows docs/walk.md as its reader does. `python -m tests.book.walking` writes today's outputs into the page.

A `console` block is run, and a `diff` block is an edit of the paper.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

WALK = Path(__file__).parents[2] / "docs" / "walk.md"
_BLOCK = re.compile(r"(?<=^```)(console|diff)\n(.*?)(?=^```$)", re.MULTILINE | re.DOTALL)


def followed(folder):
    """The page, with the outputs that its commands give now in this empty folder."""
    paper = Path(shutil.copy(WALK.parent / "walk" / "paper.tex", folder))

    def follow(block):
        kind, content = block.groups()
        if kind == "diff":
            _edit(paper, content.splitlines(keepends=True))
            return block[0]
        commands = re.findall(r"^\$ (.*)", content, re.MULTILINE)
        return f"{kind}\n" + "".join(f"$ {command}\n{_output(command, folder)}" for command in commands)

    return _BLOCK.sub(follow, WALK.read_text("utf-8"))


def _edit(paper, lines):
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = paper.read_text("utf-8")
    assert text.count(old) == 1, f"the paper does not hold this exactly once:\n{old}"
    paper.write_text(text.replace(old, new), "utf-8")


def _output(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "COLUMNS": "100", "NO_COLOR": "1", "DERIVATIONS_CACHE_DIR": str(folder)}
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


if __name__ == "__main__":
    with TemporaryDirectory() as empty:
        WALK.write_text(followed(Path(empty)), "utf-8")
