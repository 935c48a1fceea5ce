"""The symbols that an edit may put in, as the author spells them."""

from collections.abc import Sequence

from derivations import terms as t
from derivations.read.formula import Syntax
from derivations.read.meaning import head


class Vocabulary:
    def __init__(self, text: str, sides: Sequence[Syntax], steps: Sequence[t.Step]) -> None:
        """Without a step, the text is ill-formed, and nothing is known of shapes."""
        self.is_ill_formed = not steps
        self.transpose = r"^\mathrm{T}" if r"\mathrm{T}" in text else r"^\top" if r"\top" in text else "^T"
        self._symbols = {symbol.name: symbol for step in steps for symbol in t.symbols_in(step)}
        self._spellings = {name: name for name, symbol in self._symbols.items() if not symbol.parameters}
        self._written: dict[str, str] = {}
        for part in (part for side in sides for part in side.walk()):
            if part.kind in ("name", "sub") and (lone := head(part)) and (self.is_ill_formed or self._find(part)):
                self._written[lone.whole] = text[part.start : part.end]
        self._spellings |= self._written
        self.sizes = [self._spellings[name] for name, each in self._symbols.items() if each.domain == t.NATURALS]
        values = (each for step in steps for each in t.free_symbols(step.claim))
        self.scalars = [
            self._spellings[each.name] for each in values if each.domain == t.SCALAR and not each.parameters
        ]
        self.indices = [name for name, each in self._symbols.items() if _is_index(each)]

    def _find(self, tree: Syntax) -> t.Symbol | None:
        lone = head(tree)
        return lone and (self._symbols.get(lone.whole) or self._symbols.get(lone.name))

    def is_symbol(self, tree: Syntax) -> bool:
        return bool(head(tree) if self.is_ill_formed else self._find(tree))

    def shape(self, tree: Syntax) -> t.Shape | None:
        symbol = self._find(tree)
        return None if symbol is None else symbol.domain if isinstance(symbol.domain, t.Shape) else t.SCALAR

    def may_be_array(self, tree: Syntax) -> bool:
        shapes = (self.shape(part) for part in tree.walk() if part.kind in ("name", "sub"))
        return self.is_ill_formed or any(shape and not shape.is_scalar for shape in shapes)

    def lacks_entries(self, tree: Syntax) -> bool:
        """Whether this is a name that has members somewhere in the step, written without an index."""
        lone = head(tree)
        return bool(lone and not lone.indices and any(name.startswith(lone.name + "_") for name in self._written))

    def alternatives(self, tree: Syntax) -> list[tuple[bool, str]]:
        """The symbols that could stand in this one's place, and whether each is written in the step already."""
        own = self._find(tree)
        found = []
        for name, spelling in self._spellings.items():
            other = self._symbols.get(name) or self._symbols.get(name.partition("_")[0])
            if self.is_ill_formed or (
                own
                and other
                and _is_like(own, other)
                and bool(other.parameters) <= ("_" in name or bool(own.parameters))
            ):
                found.append((name in self._written, spelling))
        return found


def _is_index(symbol: t.Symbol) -> bool:
    return not isinstance(symbol.domain, t.Shape) and symbol.domain != t.NATURALS and not symbol.parameters


def _is_like(one: t.Symbol, other: t.Symbol) -> bool:
    return one.domain == other.domain or (_is_index(one) and _is_index(other))
