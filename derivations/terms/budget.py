"""Every limit on the engines' work. Work is counted, never timed, so a verdict is the same on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What one step may cost. Past a limit the step is `unknown` and says so, or else only one search ends."""

    # Algebra
    work: int = 600_000  # products of monomials and like steps, for one claim
    terms: int = 20_000  # in one normal form
    number_bits: int = 100_000
    exponent: int = 1_000  # of a power that is multiplied out
    indices: int = 200  # in one sum
    explicit_terms: int = 64  # of a sum that is written out term by term
    explicit_size: int = 6  # of a matrix that is written out entry by entry
    labellings: int = 120  # orders of indices tried for one atom
    sign_depth: int = 3  # bounds combined to find one sign
    collected_terms: int = 4  # of a sum whose sign is sought by the powers of each atom
    factored_terms: int = 200
    factored_degree: int = 24
    trial_divisor: int = 10_000
    division_steps: int = 8  # of a summand by its denominators
    update_rank: int = 3  # of an update to a matrix whose inverse is written in closed form
    first_overlap_length: int = 4
    overlap_length: int = 10  # of the words that completion considers
    completion_steps: int = 6_000
    trace_classes: int = 150
    rewrite_rounds: int = 3
    span_instances: int = 150  # multiples of hypotheses that are combined linearly
    span_work: int = 12_000
    equations: int = 16  # the latest hypotheses that bear on a claim
    single_equations: int = 4  # of those, how many are also tried alone
    zero_depth: int = 3  # of zero tests that ask others
    compared_pairs: int = 6  # of atoms whose arguments are tested for equality
    multiplied_back: int = 2  # inverses by whose matrices a difference is multiplied
    abbreviation_work: int = 30_000  # for trying one name or bracket, whose change of variable may never end
    abbreviations: int = 12  # names and brackets that a computed result is tried in
    abbreviated_length: int = 100_000  # of a result for which they are tried at all

    untested_work: int = 600_000  # on a step that is beyond the evaluator, so that nothing shows it to be true
    second_look_work: int = 10_000  # on a step that already has a counterexample
    remainder_work: int = 5_000  # on finding what is left after cancelling
    remainder_parts: int = 12  # of one function in what is left, at all depths
    context_work: int = 100  # what is charged for taking in the givens once more

    # Reducing a step to others
    tactic_work: int = 45_000  # on all the steps that are tried in its place
    opened_levels: int = 3  # of a deeper chain of definitions, tried before the whole
    induction_start: int = 3  # how far above its least value an induction may start
    unrolled: int = 8  # indices between two members of a sequence
    instances: int = 10  # of one recurrence

    # Inequalities, integrals and extrema
    goals: int = 64  # inequalities looked at on the way to one
    first_goals: int = 6  # the same, where a better informed search will follow or the answer matters little
    depth: int = 6  # reductions from an inequality to an evident one
    combinations: int = 120  # of facts, looked at for one inequality
    combination_work: int = 8_000
    combined_facts: int = 6  # in one combination
    cancelled_atoms: int = 3  # tried in turn at each step of a combination
    remainders: int = 3  # of combinations, handed on to the other rules
    settled_terms: int = 8  # of a remainder whose sign is sought at once
    lemma_points: int = 5  # points, vectors or matrices at which each lemma is taken
    taylor_order: int = 10  # of a zero in the denominator of a limit
    goal_terms: int = 400
    copies: int = 3  # of one index, over whose orders a summand is averaged
    gamma_shift: int = 200  # of an argument, undone by the recurrence
    guessing_work: int = 40_000  # on all the antiderivatives of one claim
    substitutions: int = 4  # pairs of integrals, and changes of variable for each pair
    parts: int = 12  # integrations by parts, one within another
    degree: int = 60  # of a polynomial whose roots are counted
    written_logarithms: int = 4  # of a claim, each tried alone against its tangent
    pivots: int = 2  # ways of completing a square that are tried on one form
    multiple_angle: int = 16  # of a sine or a cosine that is expanded
    maximised_indices: int = 5  # under one maximum, whose orders are compared
    search_work: int = 15_000  # steps of algebra, after which the search for an inequality's proof ends
    orders: int = 6  # in which several variables are maximised over, one after another
    series_start: int = 8  # terms that are added to a series, to make it start at zero

    # Probability
    independence_questions: int = 20_000
    gaussian_order: int = 60  # random factors in one product
    family_order: int = 12  # the same, where all the cumulants count
    split_symbols: int = 8  # random symbols in one product, among which independent groups are sought
    joint_arguments: int = 6  # of a mass function that is factorised along its independencies
    density_work: int = 15_000  # operations on the integrals of arbitrary densities that are not put on cells
    factorisations: int = 3  # of one mass function, tried in turn

    # Counterexamples. A unit of work is about one operation on small numbers.
    instance_work: int = 250_000
    refuting_work: int = 300_000  # on all the instances of one step
    unmet_work: int = 60_000  # on a search that has found no instance yet
    move_work: int = 12_000  # on one way of meeting one given
    exact_bits: int = 8_192  # in a rational, past which it is only enclosed
    drawn_entries: int = 400  # of a symbol with numeral sizes, past which smaller sizes are tried first
    horizon: int = 40  # members of an endless family that are drawn one by one
    size: int = 2_000  # the value of one size
    newton_steps: int = 24  # towards values that satisfy an equation
    shrinks: int = 150  # attempts to make a counterexample smaller
    precisions: tuple[int, ...] = (128, 1024, 8192)  # bits, tried in turn while error bounds are too wide

    # Fixes
    edits: int = 400  # screened for one wrong step
    edited_characters: int = 2_000  # of a step that is searched at all
    screen_work: int = 150_000  # of the evaluator, on them all
    repair_proofs: int = 12  # edits that may go on to the prover


_IN_FORCE = ContextVar("budget", default=Budget())  # noqa: B039 (it is frozen)
budget = _IN_FORCE.get


@contextmanager
def within(limits: Budget) -> Iterator[None]:
    """Makes `budget()` give these limits, on this thread alone."""
    token = _IN_FORCE.set(limits)
    try:
        yield
    finally:
        _IN_FORCE.reset(token)
