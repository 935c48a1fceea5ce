"""The counted limits of the search for a counterexample. A unit of work is about one operation on numbers."""

MOST_WORK_PER_INSTANCE = 400_000
MOST_WORK_PER_SEARCH = 1_200_000  # spent on finding a counterexample, and as much again at most on shrinking it
MOST_WORK_PER_MOVE = 12_000  # on one way of meeting one given
MOST_WORK_UNMET = 60_000  # on a search that has found no instance yet
MOST_NUMBER_BITS = 200_000
MOST_SIZE = 2_000
MOST_NEWTON_STEPS = 24
MOST_SHRINKS = 150
PRECISIONS = (128, 1024, 8192)  # bits, tried in turn while balls are too wide to decide
