"""Counted limits on the search for a fix."""

MOST_EDITS = 3000  # edits screened for one wrong step
MOST_REPAIR_PROOFS = 12  # of those, how many may go on to the prover
