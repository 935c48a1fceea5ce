"""Counted limits on the search for a fix."""

MOST_EDITS = 3000  # edits screened for one wrong step
MOST_SCREEN_WORK = 150_000  # the evaluator's work on them all
MOST_REPAIR_PROOFS = 12  # of those, how many may go on to the prover
