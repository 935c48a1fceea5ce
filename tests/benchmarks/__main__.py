"""Prints the tables of docs/performance.md."""

import compileall
import contextlib
import importlib.util
import tempfile

from . import scaling

# As an installed package is, whatever PYTHONDONTWRITEBYTECODE says.
for package in ("derivations", "sympy"):
    compileall.compile_dir(importlib.util.find_spec(package).submodule_search_locations[0], quiet=1)

# First, while this process is small: a child's peak memory starts from its parent's.
scaling.report()
print()

from . import against_sympy  # noqa: E402

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # away from this project's own settings
    against_sympy.report()
