"""Stand-ins for numeral sizes that are too large to draw, such as 784 x 256.

A step may be false only at its own sizes, or only at the stand-ins. So they give evidence, and never a counterexample.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from math import prod
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget
from derivations.terms.node import map_nodes

_KEPT = 4  # no stand-in is this small, so that it is not taken for a size that stays


def _numerals(symbol: t.Symbol) -> list[int]:
    """Of its rows, its columns and the ends of its families."""
    domains = (*symbol.parameters, *([symbol.domain] if isinstance(symbol.domain, t.Shape) else []))
    return [int(each.value) for domain in domains for each in domain.fields() if isinstance(each, t.Number)]


@dataclass
class Scaling:
    sizes: dict[int, int]
    _done: dict[t.Node, t.Node] = field(default_factory=dict)

    @classmethod
    def of(cls, tree: t.Node) -> "Scaling":
        """It keeps order and parity, and sizes that are neighbours stay so."""
        numerals = [_numerals(symbol) for symbol in t.symbols_in(tree)]
        sizes: dict[int, int] = {}
        if any(prod(filter(None, own)) > budget().drawn_entries for own in numerals):
            old = new = _KEPT
            for size in sorted({each for own in numerals for each in own if each > _KEPT}):
                old, new = size, new + 2 - (size - old) % 2
                sizes[old] = new
        return cls(sizes)

    def __bool__(self) -> bool:
        return bool(self.sizes)

    def __call__(self, tree: Any) -> Any:
        if not self.sizes:
            return tree
        if isinstance(tree, t.Number):
            return t.Number(Fraction(self.sizes.get(tree.value, tree.value)))  # type: ignore[call-overload]
        if tree not in self._done:
            self._done[tree] = type(tree)(*map_nodes(tree.fields(), self))
        return self._done[tree]

    def __str__(self) -> str:
        return ", ".join(f"{new} in place of {old}" for old, new in self.sizes.items() if old != new)
