"""LaTeX to PDF."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_MOST_RUNS = 4  # the second sets the contents and the links, which may move the pages once more
_SECONDS = 120


class RenderFailure(Exception):
    pass


class MissingTeX(RenderFailure):
    pass


class Typeset(NamedTuple):
    pdf: bytes
    log: str


def typeset(source: str, figures: Mapping[str, bytes] | None = None) -> Typeset:
    """`figures` are the files that the source includes, by name."""
    program = shutil.which("pdflatex")
    if program is None:
        raise MissingTeX("a PDF needs pdflatex: install TeX Live (on Debian, texlive-latex-base)")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.tex").write_text(source, encoding="utf-8")
        for name, content in (figures or {}).items():
            Path(folder, name).write_bytes(content)
        command = [program, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
        confined = {**os.environ, "openin_any": "p", "openout_any": "p"}
        for turn in range(_MOST_RUNS):
            try:
                run = subprocess.run(command, cwd=folder, env=confined, capture_output=True, timeout=_SECONDS)
            except subprocess.TimeoutExpired:
                raise RenderFailure(f"pdflatex did not end within {_SECONDS} seconds") from None
            log = run.stdout.decode("utf-8", "replace")
            if run.returncode:
                raise RenderFailure("pdflatex failed:\n" + log[max(log.find("\n!"), 0) :][:600].strip())
            if turn and "Rerun to get" not in log:
                break
        return Typeset(Path(folder, "page.pdf").read_bytes(), log)
