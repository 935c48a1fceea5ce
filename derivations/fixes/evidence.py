"""How far to look for a slip in a step whose context was not all read."""

from collections import Counter
from functools import lru_cache

from derivations import terms as t
from derivations.read.meaning.reading import Guessed, Reading

_SIGNS, _COMMON, _PLAUSIBLE = 0.75, 3.0, 4.0  # rarities
_MAY_CANCEL = t.Derivative | t.Moment | t.ArgExtremum | t.Integral | t.Block | t.Entry | t.Limit


def rarest_slip(reading: Reading, strangers: frozenset[str]) -> float:
    """Where the sides speak of different things, a fact was likely used in silence."""
    step = reading.step
    try:
        claim = t.unfold(step.claim, step.givens)
    except (t.IllFormed, t.Unsupported):
        return _COMMON
    if not isinstance(claim, t.Relation):
        return _COMMON
    one_sided = set(t.free_symbols(claim.lhs)) ^ set(t.free_symbols(claim.rhs))
    facts = [each for each in step.givens if not isinstance(each.statement, t.Definition)]
    untied = {each for each in one_sided if each.domain != t.NATURALS} - {
        symbol for each in facts for symbol in t.free_symbols(each)
    }
    if not strangers and not any(isinstance(part, _MAY_CANCEL) for part in t.walk(claim)):
        if any(isinstance(each.domain, t.Shape) and _occurrences(claim)[each] == 1 for each in untied):
            return _SIGNS  # nothing can cancel a value that stands just once
    is_a_limit = isinstance(claim.lhs, t.Limit)  # as an expansion is read, with both its sides on the left
    unknown = {each.name for each in reading.guessed(Guessed.FUNCTION)}
    if any(each.parameters and each.name in unknown for each in untied) and not is_a_limit:
        return _SIGNS
    return _COMMON if untied else _PLAUSIBLE


@lru_cache(maxsize=1024)
def _occurrences(tree: t.Node) -> Counter[t.Symbol]:
    if isinstance(tree, t.Symbol):
        return Counter([tree])
    return sum(map(_occurrences, t.children(tree)), Counter())
