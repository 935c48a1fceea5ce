"""Notation that is not read, as an arbitrary function of the names in it.

Its symbol is named by the notation with a hole for each name, so that two terms are equal just where they are written
alike, up to the names of bound letters.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from derivations import terms as t

from ...formula import Syntax, Unread
from .. import customs
from ..names import head, rewritten, scripts
from ..resolve.entities import Opaque
from ..shapes.drafts import OPEN
from ..spelling import spelled

if TYPE_CHECKING:
    from .reader import Reader

_FIXED = (*customs.TRANSPOSES[1:], *customs.EXPECTATIONS, *customs.PROBABILITIES, *customs.DIFFERENTIALS[1:])


def carried(reader: "Reader", tree: Syntax, cause: str, values: Sequence[Syntax]) -> t.Term:
    holes = _Holes(reader, tree, values)
    name = spelled(rewritten(tree, holes.filled))
    base = scripts(tree).base
    like = base.text if base.kind == "name" else ""
    is_loose = holes.is_loose or any(part.kind in ("dots", "unread") for part in tree.walk())
    reader.scope.opaque.setdefault(name, Opaque(spelled(tree), cause, like, is_loose))
    symbol = t.Symbol(name, OPEN, (OPEN,) * len(holes.terms), 0 if holes.terms else None)
    return t.Apply(symbol, tuple(holes.terms)) if holes.terms else symbol


class _Holes:
    def __init__(self, reader: "Reader", whole: Syntax, values: Sequence[Syntax]) -> None:
        self.reader, self.whole, self.values = reader, whole, values
        self.terms: list[t.Term] = []
        self.is_loose = False  # a name is left in the text that may stand for something that varies

    def filled(self, tree: Syntax) -> Syntax | None:
        if tree in self.values:
            return self._hole(self.reader.term(tree))
        if tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES):
            return Syntax("sup", "", (rewritten(tree.parts[0], self.filled), tree.parts[1]))
        lone = head(tree) if tree.kind not in ("run", "bracket") else None
        if lone is None or lone.squared or (tree is self.whole and lone.indices):
            return None
        scope = self.reader.scope
        is_called = (call := head(self.whole)) is not None and bool(call.arguments) and call.whole == lone.whole
        is_fixed = (
            (is_called and not scope.entities(lone.whole))
            or lone.name in _FIXED
            or customs.is_word(lone.name)
            or lone.name.startswith(r"\mathbb")
        )
        if is_fixed and self.reader.is_free(lone.whole) and not lone.indices:
            return tree
        if lone.whole not in self.reader.bound and (scope.is_function(lone.whole) or lone.whole in scope.families):
            self.is_loose |= scope.is_declared(lone.whole) or lone.whole in scope.families
            return None
        try:
            return self._hole(self.reader.read(self.reader, tree)) if tree is not self.whole else None
        except Unread:
            return None

    def _hole(self, term: t.Term) -> Syntax:
        if term not in self.terms:
            self.terms.append(term)
        return Syntax("name", f"#{self.terms.index(term) + 1}")
