"""One reading of each stock SymPy symbol, for expressions and claims that were converted apart.

A stock symbol says little about itself: `n` is real in `n + 1` and whole in `Sum(x[i], (i, 1, n))`, and `x` runs over
whichever range its index has.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import sympy

from derivations import terms as t

from .declaration import Context, Declaration, Named, merge, needed

ANY_INDEX = t.Range(t.ZERO, t.INFINITY)


class Alignment:
    """A number that is whole anywhere is whole everywhere, and a family that has two ranges runs over every index."""

    def __init__(self, contexts: Iterable[Context]) -> None:
        readings: dict[sympy.Basic, dict[Declaration, None]] = {}
        for declaration in (each for context in contexts for each in context if each.stock is not None):
            readings.setdefault(declaration.stock, {})[declaration] = None
        self._common = {old: _common(list(group)) for group in readings.values() if len(group) > 1 for old in group}
        self._symbols = {old.symbols[0]: new.symbols[0] for old, new in self._common.items()}

    def __bool__(self) -> bool:
        return bool(self._common)

    def __call__(self, tree: t.Node, context: Context) -> tuple[Any, Context]:
        changed = _renamed(tree, self._symbols)
        declarations = (self._common.get(each) or _declared_anew(each, self._symbols) for each in context)
        return changed, needed(merge(tuple(declarations)), changed)


def _common(readings: list[Declaration]) -> Declaration:
    first = readings[0]
    symbols = [symbol for each in readings if isinstance(symbol := each.symbols[0], t.Symbol)]
    if not symbols[0].parameters:
        return next((each for each, it in zip(readings, symbols, strict=True) if it.domain != t.SCALAR), first)
    wide = replace(symbols[0], parameters=(ANY_INDEX,) * len(symbols[0].parameters))
    bound = (each for statement in first.statements for each in t.bound_symbols(statement))
    changes: dict[Named, Named] = {each: replace(each, domain=ANY_INDEX) for each in bound}
    return _declared_anew(first, {**changes, symbols[0]: wide})


def _declared_anew(old: Declaration, symbols: Mapping[Named, Named]) -> Declaration:
    return replace(
        old,
        symbols=tuple(_renamed(each, symbols) for each in old.symbols),
        statements=tuple(_renamed(each, symbols) for each in old.statements),
    )


def _renamed(tree: t.Node, symbols: Mapping[Named, Named]) -> Any:
    if isinstance(tree, t.Symbol):
        return symbols.get(tree, tree)
    return t.map_children(tree, lambda child: _renamed(child, symbols))
