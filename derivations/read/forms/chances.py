"""What the words tell of events, densities and sequences of random variables, as facts."""

from collections.abc import Iterator, Sequence

from ..formula import Syntax, joined
from ..meaning import customs
from ..meaning import facts as f
from ..meaning.names import head
from ..prose import Clause, Tells

OF_CHANCE = (Tells.EVENT, Tells.MASS, Tells.OF_VARIABLES, Tells.HIDDEN_CHAIN, Tells.INDEPENDENT_GIVEN)
_NOTIONS = {
    "cdf": ("cdf", "distribution function"),
    "standard deviation": ("standard deviation", "standard deviations"),
    "disjoint": ("disjoint", "mutually exclusive"),
}


def chances(
    clause: Clause, items: Sequence[Syntax], others: Sequence[Syntax], given: Sequence[Syntax]
) -> Iterator[tuple[f.Fact, Syntax, str]]:
    """Each fact with its subject, and what a report says after that."""
    notion = next((name for name, words in _NOTIONS.items() if clause.word in words), clause.word)
    if clause.tells is Tells.HIDDEN_CHAIN and items and others:
        yield f.IsChain(items[0], others[0]), items[0], " is a hidden Markov chain"
    if not items or not all(head(each) or each.kind == "list" for each in items):
        return
    if clause.tells is Tells.EVENT and notion == "disjoint":
        yield f.IsNamed(joined("list", tuple(items)), notion), items[0], " and the other events are disjoint"
    elif clause.tells is Tells.EVENT:
        yield from ((f.IsNamed(each, "event"), each, " is an event") for each in items)
    elif clause.tells is Tells.MASS:
        heads = ((each, head(each)) for each in items)
        calls = (each for each, lone in heads if lone and (lone.arguments or lone.name in customs.PROBABILITIES))
        yield from ((f.IsMass(each), each, " is a density") for each in calls)
    elif clause.tells is Tells.OF_VARIABLES and others:
        named = [(each, item) for item in items for each in item.items()]
        groups = [(each,) for each in others] if len(named) == len(others) else [tuple(others)]
        for (each, item), of in zip(named, groups, strict=False):
            yield f.IsNamed(each, notion, of), item, f" is the {notion}"
    elif clause.tells is Tells.INDEPENDENT_GIVEN and given and _are_several(*items, *others):
        yield f.AreIndependent((*items, *others), tuple(given)), items[0], " is conditionally independent"


def _are_several(*parts: Syntax) -> bool:
    """Single variables, and not one family."""
    return len(parts) > 1 and all(map(head, parts))
