"""Counted limits on searches. Reaching one ends only that search."""

GOALS = 64  # inequalities looked at on the way to one
FIRST_GOALS = 6  # the same, where a better informed search will follow or the answer matters little
DEPTH = 6  # reductions from an inequality to an evident one
GOAL_TERMS = 400
COPIES = 3  # of one index, over whose orders a summand is averaged
GAMMA_SHIFT = 200  # of an argument, undone by the recurrence
PARTS = 12  # integrations by parts, one within another
DEGREE = 60  # of a polynomial whose roots are counted
WRITTEN_LOGARITHMS = 4  # of a claim, each tried alone against its tangent
PIVOTS = 2  # ways of completing a square that are tried on one form
MULTIPLE_ANGLE = 16  # of a sine or a cosine that is expanded
MAXIMISED_INDICES = 5  # under one maximum, whose orders are compared
SEARCH_WORK = 30_000  # steps of algebra, after which the search for an inequality's proof ends
ORDERS = 6  # in which several variables are maximised over, one after another
SERIES_START = 8  # terms that are added to a series, to make it start at zero
