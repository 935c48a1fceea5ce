"""Signs that the two sides of a failing step speak of different things, so that a fact was used in silence."""

from collections import Counter
from functools import lru_cache

from derivations import terms as t
from derivations.read.formula import Syntax
from derivations.read.meaning.names import as_written

from .forms import COUNTERS, letter, subjects, variables
from .trials import Trial

_MAY_CANCEL = t.Derivative | t.Moment | t.ArgExtremum | t.Integral | t.Block | t.Entry


def _opened(trial: Trial) -> tuple[t.Relation, tuple[t.Given, ...]] | None:
    if trial.reading is None or not isinstance(claim := trial.reading.step.claim, t.Relation):
        return None
    try:
        return t.unfold(claim, trial.reading.step.givens), trial.reading.step.givens
    except (t.IllFormed, t.Unsupported):
        return None


def sides_differ(trial: Trial) -> bool:
    """Whether one side has a value that the other lacks, and that no law ties to it."""
    if (found := _opened(trial)) is None:
        return False
    claim, givens = found
    laws = {each for given in givens if isinstance(given.statement, t.Random) for each in t.free_symbols(given)}
    lone = set(t.free_symbols(claim.lhs)) ^ set(t.free_symbols(claim.rhs))
    return any(each.domain != t.NATURALS for each in lone - laws)


def has_unmatched_name(trial: Trial) -> bool:
    """Whether a name stands just once in the opened step, where nothing can cancel it or tie it to another."""
    if (found := _opened(trial)) is None or any(isinstance(part, _MAY_CANCEL) for part in t.walk(found[0])):
        return False
    claim, givens = found
    tied = {
        each.name for given in givens if not isinstance(given.statement, t.Definition) for each in t.free_symbols(given)
    }
    values = {each.name for each in t.free_symbols(claim) if isinstance(each.domain, t.Shape)} - tied - set(COUNTERS)
    return any(_occurrences(claim)[letter(name)] == 1 and "_" not in name for name in values)


@lru_cache(maxsize=1024)
def _occurrences(tree: t.Node) -> Counter[str]:
    if isinstance(tree, t.Symbol):
        return Counter([letter(tree.name)])
    return sum(map(_occurrences, t.children(tree)), Counter())


def has_lone_unknown(trial: Trial) -> bool:
    """Whether a function of which nothing is known stands on one side only, where no slip of the pen put it."""
    reading = trial.reading
    if reading is None or not isinstance(claim := reading.step.claim, t.Relation):
        return False
    left, right = ({as_written(each.name) for each in t.free_symbols(side)} for side in (claim.lhs, claim.rhs))
    told = {as_written(each.name) for given in reading.step.givens for each in t.free_symbols(given)}
    return any(name in (left ^ right) - told for name in reading.opaque)


def may_be_imaginary(tree: Syntax) -> bool:
    """Whether an i or a j stands in it that is nowhere an index."""
    scripts = ((part.kind, _letters(part.parts[1])) for part in tree.walk() if part.kind in ("sub", "sup"))
    indices = {name for kind, letters in scripts if kind == "sub" or len(letters) == 1 for name in letters}
    return not {"i", "j"}.isdisjoint(_letters(tree) - indices)


def _letters(tree: Syntax) -> set[str]:
    return {part.text for part in tree.walk() if part.kind == "name"}


def has_unread_condition(trial: Trial, tree: Syntax) -> bool:
    """Whether the values of one of its names are confined in a way that was not read, as by y in {-1, 1}."""
    unread = (fact.subjects[0] for reading in trial.others for fact, _ in reading.dropped if fact.role == "hypothesis")
    confined = {name for each in unread if each.is_a("relation", "in") for name in subjects(each.parts[0])}
    return not confined.isdisjoint(variables(tree))
