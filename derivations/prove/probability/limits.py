"""Counted limits on the work of taking moments."""

INDEPENDENCE_QUESTIONS = 20_000
GAUSSIAN_ORDER = 60  # random factors in one product
FAMILY_ORDER = 12  # the same, where all the cumulants count
SPLIT_SYMBOLS = 8  # random symbols in one product, among which independent groups are sought
JOINT_ARGUMENTS = 6  # of a mass function that is factorised along its independencies
FACTORISATIONS = 3  # of one mass function, tried in turn
