"""`python -m derivations.book FOLDER`, run from the project's root."""

import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from derivations.catalog import NAMES
from derivations.report.pages.as_pdf import RenderFailure

from .building import build
from .comparisons import Disagreement
from .frame import FRONT


def main() -> None:
    parser = ArgumentParser(prog="python -m derivations.book", description="Build the book and the site.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, metavar="NAME", help="these derivations")
    arguments = parser.parse_args()
    say = partial(print, file=sys.stderr, flush=True)
    try:
        build(arguments.folder, [name for name in NAMES if name in arguments.only], Path(), say)
    except (Disagreement, RenderFailure, OSError) as failure:
        parser.exit(2, f"error: {failure}\n")
    say(f"open {arguments.folder / FRONT}, or serve it: python -m http.server --bind 127.0.0.1 -d {arguments.folder}")


if __name__ == "__main__":
    main()
