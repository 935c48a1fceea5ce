"""Counted limits on what one step may draw from its document. They keep the time linear in the document's length."""

MOST_FACTS = 120  # declarations, definitions and hypotheses handed to one step
MOST_FACTS_ON_A_NAME = 24
MOST_EQUATIONS = 4  # earlier equations tried as hypotheses
MOST_EVIDENCE = 4  # other formulas consulted for shapes
MOST_RESCUES = 30  # unstated properties tried on a failing step
MOST_FIXES = 4  # proved edits of one row tried against its other link
LONGEST_LABEL = 60  # characters of a formula quoted in a report
