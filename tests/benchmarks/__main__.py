"""Prints the tables of docs/performance.md. With `aims` or `sympy` as its argument, only those of that part."""

import compileall
import contextlib
import importlib.util
import sys
import tempfile

from . import command

parts = sys.argv[1:] or ["aims", "sympy"]

# As an installed package is, whatever PYTHONDONTWRITEBYTECODE says.
for package in ("derivations", "sympy"):
    compileall.compile_dir(importlib.util.find_spec(package).submodule_search_locations[0], quiet=1)

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # away from this project's own settings
    if "aims" in parts:
        aims = command.report()  # first, while this process is small: a child's peak memory starts from its parent's

        from . import server

        print("\n| measure | aim | measured |\n| --- | --- | --: |")
        for row in [*aims, *server.aims()]:
            print(f"| {' | '.join(row)} |")
        print()
    if "sympy" in parts:
        from . import against_sympy

        against_sympy.report()
