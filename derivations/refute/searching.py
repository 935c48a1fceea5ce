"""The two questions that the refuter answers: is there a counterexample, and is there a witness?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from random import Random

from derivations import terms as t
from derivations.terms.budget import Budget, budget

from .display import counterexample, size_name
from .hunt import TRIVIAL, Hunt
from .instances import rewriting
from .instances.bearing import connected
from .instances.defining import with_definitions
from .instances.problem import Problem, is_size
from .instances.scaling import Scaling
from .instances.solver import Unmet
from .probability import joints
from .results import Held, NoInstance, NotEvaluated, Result
from .shrinking import shrink


def search(step: t.Step, seed: int = 0, thorough: bool = True, shrunk: bool = True) -> Result:
    """Without `thorough`, a glance or a cross-check: it stops once the claim has held on two instances.

    A counterexample that is not `shrunk` is for no reader, and shows only its sizes and sides.
    """
    return _remembered(step, seed, thorough, shrunk, budget())


@lru_cache(maxsize=256)
def _remembered(step: t.Step, seed: int, thorough: bool, shrunk: bool, _: Budget) -> Result:
    return joints.search(step, lambda each, at_length: _at_any_scale(each, seed, at_length, shrunk), thorough)


def _at_any_scale(step: t.Step, seed: int, thorough: bool, shrunk: bool) -> Result:
    if not (scaling := Scaling.of(step)):
        return _search(step, seed, thorough, shrunk)
    try:
        small = _search(scaling(step), seed, thorough, False)
    except t.IllFormed:
        small = None
    if isinstance(small, Held):
        return replace(small, sizes=", ".join(filter(None, (small.sizes, str(scaling)))))
    found = _search(step, seed, thorough, shrunk)
    return NotEvaluated(found.reason) if isinstance(found, NoInstance) and not isinstance(small, NoInstance) else found


def _search(step: t.Step, seed: int, thorough: bool, shrunk: bool) -> Result:
    variables, written = rewriting.unquantified(step.claim)
    try:
        givens = with_definitions(step.givens, written)
    except t.Unsupported as obstacle:
        return NoInstance(str(obstacle))
    try:
        claim = t.unfold(written, givens)
    except t.Unsupported as obstacle:
        return NotEvaluated(str(obstacle))
    try:
        wanted = (claim, *variables, *varied_in(claim))
        bearing, others = connected(givens, wanted) if claim != TRIVIAL else (givens, ())
        if others and isinstance(aside := _meet(others, seed, budget()), NoInstance):
            return aside
        can_be_met = (lambda: True) if thorough or claim == TRIVIAL else partial(_can_be_met, bearing, seed)
        hunt = Hunt(Problem(bearing, wanted), claim, Random(seed), can_be_met)
    except t.Unsupported as obstacle:
        return NoInstance(str(obstacle))
    found = hunt.thoroughly() if thorough else hunt.quickly()
    if found and shrunk:
        return counterexample(claim, shrink(claim, found, hunt.random))
    return replace(counterexample(claim, found, with_values=False) if found else hunt.summary(), work=hunt.work)


@lru_cache(maxsize=1024)
def varied_in(claim: t.Node) -> tuple[t.Symbol, ...]:
    """The variables of maxima, which the givens may bound, though they are not free."""
    optima = (part for part in t.walk(claim) if isinstance(part, t.Extremum | t.ArgExtremum))
    return tuple(each for part in optima for each in part.variables if all(map(is_size, t.free_symbols(each.domain))))


@lru_cache(maxsize=256)
def _meet(givens: tuple[t.Given, ...], seed: int, _: Budget) -> Result:
    return _search(t.Step(TRIVIAL, givens), seed, thorough=False, shrunk=False)


def _can_be_met(givens: tuple[t.Given, ...], seed: int) -> bool:
    return not isinstance(_meet(givens, seed, budget()), NoInstance)


def witness(
    givens: Sequence[t.Given], conditions: Sequence[t.Statement], seed: int = 0
) -> Held | NoInstance | NotEvaluated:
    """Whether one instance meets all of these at once, at unequal sizes wherever the givens alone allow those.

    That a term exists, or that an arg max is unique, is the condition that it equals itself.
    """
    step = t.Step(TRIVIAL, (*givens, *map(t.Given, conditions)))
    if scaling := Scaling.of(step):
        step = scaling(step)
    try:
        step = next(joints.as_tables(step), step)
        hunt = _meeting(step.givens, seed)
        if not hunt.held:
            obstacles = [each.obstacle for each in hunt.missed]
            is_beyond = not any(isinstance(each, Unmet) for each in obstacles)
            return NotEvaluated(str(obstacles[0])) if is_beyond else NoInstance(hunt.why_unmet())
        for rectangle in filter(hunt.stays_square, hunt.problem.rectangles if conditions else ()):
            alone = _meeting(step.givens[: -len(conditions)], seed, hunt.problem.symbols)
            if rectangle not in alone.problem.rectangles or not alone.stays_square(rectangle):
                return NoInstance(f"its conditions were met only where {' = '.join(map(size_name, rectangle))}")
    except t.Unsupported as obstacle:
        return NotEvaluated(str(obstacle))
    return hunt.record_of_holding()


def _meeting(givens: Sequence[t.Given], seed: int, wanted: Sequence[t.Symbol] = ()) -> Hunt:
    hunt = Hunt(Problem(with_definitions(givens, None), wanted), TRIVIAL, Random(seed))
    hunt.quickly()
    return hunt
