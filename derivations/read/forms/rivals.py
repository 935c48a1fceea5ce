"""Equations that one sentence sets side by side as alternatives. None of them is known to hold."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ..formula import Chain, Syntax
from ..prose import Slot
from .layout import is_value

_LABEL = re.compile(r"_\s*\{?(\w)\}?(?:[\s&]|\\[,;!])*(?::(?!=)|\\colon)")
_NULL = "0"


def rivals(formulas: Sequence[tuple[Slot, Sequence[Chain]]]) -> set[tuple[int, Chain]]:
    """Each with the key of its formula: those under H_0 and H_1, and several values for one name."""
    found: set[tuple[int, Chain]] = set()
    labels = {label for slot, _ in formulas if ":" in slot.text for label in _LABEL.findall(slot.text)}
    if _NULL in labels and len(labels) > 1:
        found |= {(slot.key, each) for slot, chains in formulas if _LABEL.search(slot.text) for each in chains}
    values: defaultdict[Syntax, list[tuple[int, Chain]]] = defaultdict(list)
    for slot, chains in formulas:
        if not slot.displayed and len(chains) == 1 and chains[0].signs and is_value(chains[0].link(0)):
            values[chains[0].sides[0]].append((slot.key, chains[0]))
    return found.union(*(each for each in values.values() if len({chain.sides[1] for _, chain in each}) > 1))
