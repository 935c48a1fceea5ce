"""Counted limits on one formula."""

DEEPEST_NESTING = 40  # brackets, braces and scripts within one another
MOST_TOKENS = 20_000
MOST_DIGITS = 400  # in one number
