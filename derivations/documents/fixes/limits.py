"""Counted limits on the search for a fix in a document."""

MOST_SKETCHED_EDITS = 400  # edits screened for one wrong step
MOST_UNSKETCHED_EDITS = 40  # likewise, where each must be read afresh
LONGEST_TEXT = 2000  # characters of a step that is searched at all
