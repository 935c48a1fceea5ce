"""Which of very many facts are worth reading for a claim.

In a long document, letters are used again and again, so that through shared names each fact leads to nearly all others.
"""

from collections.abc import Iterable
from functools import lru_cache

from ..formula import Syntax
from . import customs
from . import facts as f
from .names import head, names

_FEW = 16  # facts that are all read
_COMMON = frozenset(
    (*customs.INDICES, *customs.COUNTERS, *customs.SIZES, *customs.PROBABILITIES, *customs.EXPECTATIONS)
)


def bearing(trees: Iterable[Syntax], facts: tuple[f.Fact, ...]) -> tuple[f.Fact, ...]:
    """What is said of the names in the trees and in their definitions, and of the other names in that, alone."""
    stated = [fact for fact in facts if not isinstance(fact, f.IsUsed | f.Shows)]
    if len(stated) <= _FEW:
        return facts
    core = _opened({_letter(name) for tree in trees for name in names(tree)}, stated)
    near = {fact for fact in stated if not _defined(fact) and not core.isdisjoint(_telling(fact))}
    reached = _opened(core.union(*map(_letters, near)), stated)
    near.update(fact for fact in stated if _telling(fact) <= reached)
    return tuple(fact for fact in facts if fact in near or isinstance(fact, f.IsUsed | f.Shows))


def _opened(letters: set[str], facts: list[f.Fact]) -> set[str]:
    """With the letters in the definitions that these lead to."""
    waiting = [fact for fact in facts if _defined(fact)]
    while used := [fact for fact in waiting if _defined(fact) in letters]:
        letters = letters.union(*map(_letters, used))
        waiting = [fact for fact in waiting if fact not in used]
    return letters


@lru_cache(maxsize=4096)
def _defined(fact: f.Fact) -> str | None:
    """The name that it defines, unless it also says something of its parts, as a density and a list do."""
    if not isinstance(fact, f.Defines) or len(sides := fact.relation.bare.parts) != 2:
        return None
    lone = head(sides[0])
    is_list = any(part.kind in ("matrix", "dots") for part in sides[1].walk())
    return _letter(lone.name) if lone and lone.name not in customs.PROBABILITIES and not is_list else None


@lru_cache(maxsize=4096)
def _letters(fact: f.Fact) -> frozenset[str]:
    return frozenset(_letter(name) for tree in fact.trees() for name in names(tree))


def _telling(fact: f.Fact) -> frozenset[str]:
    return _letters(fact) - _COMMON or _letters(fact)


def _letter(name: str) -> str:
    """A vector and its entries go together."""
    return customs.without_bold(name.partition("_")[0])
