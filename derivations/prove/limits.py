"""Counted limits on the prover's work. Those that end a proof raise `LimitReached`; the others only end a search."""

WORK = 600_000  # products of monomials and like steps, for one reading of one claim
TERMS = 20_000  # in one normal form
NUMBER_BITS = 100_000
EXPONENT = 1_000  # of a power that is multiplied out
INDICES = 200  # in one sum
EXPLICIT_TERMS = 64  # of a sum that is written out term by term
EXPLICIT_SIZE = 6  # of a matrix that is written out entry by entry

LABELLINGS = 120  # orders of indices tried for one atom
SIGN_DEPTH = 3  # bounds combined to find one sign
COLLECTED_TERMS = 4  # of a sum whose sign is sought by the powers of each atom
FACTORED_TERMS = 200
FACTORED_DEGREE = 24
TRIAL_DIVISOR = 10_000
DIVISION_STEPS = 8  # of a summand by its denominators
UPDATE_RANK = 3  # of an update to a matrix whose inverse is written in closed form
FIRST_OVERLAP_LENGTH = 4
OVERLAP_LENGTH = 10  # of the words that completion considers
COMPLETION_STEPS = 6_000
TRACE_CLASSES = 150
REWRITE_ROUNDS = 3
SPAN_INSTANCES = 150  # multiples of hypotheses that are combined linearly
SPAN_WORK = 12_000
EQUATIONS = 16  # the latest hypotheses that bear on a claim
SINGLE_EQUATIONS = 4  # of those, how many are also tried alone
ZERO_DEPTH = 3  # of zero tests that ask others
COMPARED_PAIRS = 6  # of atoms whose arguments are tested for equality
MULTIPLIED_BACK = 2  # inverses by whose matrices a difference is multiplied
ABBREVIATION_WORK = 30_000  # for trying one name or bracket, whose change of variable may never end
ABBREVIATIONS = 12  # names and brackets that a computed result is tried in
