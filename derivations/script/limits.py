"""Counted limits on the work of a script."""

MOST_CASES = 1_000_000  # cases of one step that is decided by exhaustion
