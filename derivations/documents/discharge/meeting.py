"""Sets aside each equation for which no values are found, so that it costs one search and spoils no other given.

What is proved without it still holds. What fails without it may not be wrong, as with any fact that was not read.
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import lru_cache

from derivations import refute
from derivations import terms as t
from derivations.read.meaning.facts import Fact
from derivations.read.meaning.reading import Reading, Unused
from derivations.terms.budget import Budget, within
from derivations.terms.probability.opening import has_joints

from .local import has_optimum

_NOTHING = t.Relation("=", t.ZERO, t.ZERO)
_OF_LAWS = t.Moment | t.Distributed | t.Independent | t.Random
_ONE_EQUATION = Budget(unmet_work=25_000, refuting_work=25_000)


def without_unmet(reading: Reading, premises: Container[Fact], seed: int) -> Reading:
    """The `premises` stay, since the claim may be what solves them."""

    def unmet_in(reading: Reading) -> list[t.Given]:
        givens, sources = reading.step.givens, reading.sources
        stated = (each for each in givens if each in sources and sources[each] not in premises)
        equations = (each for each in stated if _is_equation(each.statement) and not _is_at_issue(each, reading.step))
        return [each for each in equations if _is_unmet(_with_names(each, givens), seed)]

    if not (unmet := unmet_in(reading)) or has_optimum(reading.step):
        return reading
    # An equation in a sample need not hold for every outcome, unless the claim is about its law.
    if laws := _idle_laws(reading.step):
        as_data = _without(reading, laws, "the sample is taken as numbers")
        still_unmet = unmet_in(as_data)
        if any(each not in still_unmet and each not in laws for each in unmet):
            reading, unmet = as_data, still_unmet
    return _without(reading, unmet, "no values were found that meet it")


def _is_at_issue(equation: t.Given, step: t.Step) -> bool:
    """Whether it gives another value to the very thing that the claim gives one to. The author must hear of that."""
    one, other = equation.statement, step.claim
    if not isinstance(one, t.Relation) or not isinstance(other, t.Relation):
        return False
    return one.lhs == other.lhs and not t.free_symbols(one.rhs) and not t.free_symbols(other.rhs)


def _without(reading: Reading, givens: Sequence[t.Given], cause: str) -> Reading:
    kept = t.Step(reading.step.claim, tuple(each for each in reading.step.givens if each not in givens))
    return replace(
        reading, step=kept, unused=(*reading.unused, *(Unused(each, cause) for each in reading.behind(givens)))
    )


def _is_about_laws(tree: t.Node) -> bool:
    return any(isinstance(part, _OF_LAWS) for part in t.walk(tree))


def _idle_laws(step: t.Step) -> list[t.Given]:
    reached = _with_names(
        t.Given(step.claim), [each for each in step.givens if isinstance(each.statement, t.Definition)]
    )
    if any(map(_is_about_laws, (step.claim, *reached))) or has_joints(t.Step(step.claim, reached)):
        return []
    return [each for each in step.givens if not isinstance(each.statement, t.Definition) and _is_about_laws(each)]


def _is_equation(statement: t.Statement) -> bool:
    match statement:
        case t.ForAll(_, inner):
            return _is_equation(inner)
        case t.Relation(sign):
            return sign == "="
    return isinstance(statement, t.Proportional)


def _with_names(equation: t.Given, givens: Sequence[t.Given]) -> tuple[t.Given, ...]:
    """With what introduces its names and nothing else, so that the claims which share it share the answer."""
    names, found = set(t.free_symbols(equation)), {equation}
    while more := [each for each in givens if each not in found and _introduced(each.statement) in names]:
        found.update(more)
        names.update(name for each in more for name in t.free_symbols(each))
    return tuple(each for each in givens if each in found)


def _introduced(statement: t.Statement) -> t.Symbol | None:
    match statement:
        case t.Definition(name) | t.MassFunction(name):
            return name
        case t.Random(variable):
            return t.base_symbol(variable)
    return None


@lru_cache(maxsize=2048)
def _is_unmet(givens: tuple[t.Given, ...], seed: int) -> bool:
    try:
        with within(_ONE_EQUATION):
            return isinstance(refute.search(t.Step(_NOTHING, givens), seed, thorough=False), refute.NoInstance)
    except t.IllFormed:
        return False  # the verdict will say so
    except t.Unsupported:
        return True
