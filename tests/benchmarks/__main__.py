"""Prints the tables of docs/performance.md."""

from . import scaling

# First, while this process is small: a child's peak memory starts from its parent's.
scaling.report()
print()

from . import against_sympy  # noqa: E402

against_sympy.report()
