"""The state of reading one formula: the scope, what is bound at this point, and the choices made so far."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from derivations.terms import Symbol, Term

from ..formula import Syntax, Unread
from .drafts import unknown
from .scope import Scope


class Reader:
    def __init__(self, scope: Scope, read: Callable[["Reader", Syntax], Term], tag: str, other_way: frozenset[int]):
        self.scope = scope
        self.read = read
        self.tag = tag
        self._unknowns = 0
        self.other_way = other_way
        self.ambiguities: list[str] = []  # for each one met, how the less likely reading would go
        self.bound: dict[str, Symbol] = {}

    def term(self, tree: Syntax) -> Term:
        return self.read(self, tree.bare)

    def unknown(self, letter: str = "") -> Symbol:
        self._unknowns += 1
        return unknown(f"{letter}@{self.tag}.{self._unknowns}")

    def otherwise(self, how: str) -> bool:
        """Whether, in this reading, an ambiguity goes the less likely way."""
        self.ambiguities.append(how)
        return len(self.ambiguities) - 1 in self.other_way

    @contextmanager
    def binding(self, symbols: Mapping[str, Symbol]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **symbols}
        try:
            yield
        finally:
            self.bound = outer


def unread(cause: str, tree: Syntax) -> Unread:
    return Unread(cause, tree.start, tree.end)
