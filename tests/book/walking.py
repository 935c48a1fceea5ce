"""Follows docs/walk.md as its reader does. A `console` block is run, and a `diff` block is an edit of the paper.

`python -m tests.book.walking` writes today's outputs into that page, and into the README's example.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

README = Path(__file__).parents[2] / "README.md"
WALK = README.parent / "docs" / "walk.md"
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


def _readme(folder):
    text = README.read_text("utf-8")
    note, shown = (re.search(rf"```{kind}\n(.*?)```", text, re.DOTALL)[1] for kind in ("markdown", "text"))
    (folder / "notes.md").write_text(note, "utf-8")
    return text.replace(shown, _output("derivations check notes.md", folder))


if __name__ == "__main__":
    with TemporaryDirectory() as empty, TemporaryDirectory() as other:
        README.write_text(_readme(Path(other)), "utf-8")
        WALK.write_text(followed(Path(empty)), "utf-8")
