"""The symbols that an edit may put in, as the author spells them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations import terms as t

from ..formula import Syntax, joined
from ..meaning.names import head
from .candidates import Written
from .question import is_derivative, is_operator

_TRANSPOSE = re.compile(r"\^(?:\{?\\(?:mathrm|mathsf|text)\{T\}\}?|\{\\(?:top|intercal)\}|\\(?:top|intercal)|\{T\})")
_LOGARITHM = re.compile(r"\\(?:log|ln)(?![a-zA-Z])")
_COMPLEMENT = re.compile(r"(?<![\w^])1\s*-\s*[\\a-zA-Z]")
_MOST_ALIKE = 6


class Vocabulary:
    def __init__(self, sides: Sequence[Written], nearby: Sequence[Written], step: t.Step | None) -> None:
        """Without a step, the link is ill-formed, and nothing is known of shapes."""
        self.is_ill_formed = step is None
        texts = " ".join(each.source for each in (*sides, *nearby))
        self.transpose = _balanced(found[0]) if (found := _TRANSPOSE.search(texts)) else "^T"
        self.logarithm = found[0] if (found := _LOGARITHM.search(texts)) else None
        self.has_exponential = re.search(r"\\exp|e\}?\^", texts) is not None
        self.has_complement = _COMPLEMENT.search(texts) is not None
        self.numerals = list(
            dict.fromkeys(re.findall(r"(?<![\d.])\d+(?![\d.])", " ".join(each.text for each in sides)))
        )
        self.denominators = [
            each.text[part.parts[1].start : part.parts[1].end]
            for each in nearby
            for part in each.tree.walk()
            if part.kind == "frac" and part.parts[1].is_a("bracket", "{") and not is_derivative(part)
        ]
        self._members = {
            part: each.text[part.start : part.end] for each in (*sides, *nearby) for part in members_in(each.tree)
        }
        self._symbols = {symbol.name: symbol for symbol in t.symbols_in(step)} if step else {}
        self._written: dict[str, str] = {}
        for side in sides:
            for part in side.tree.walk():
                if part.kind in ("name", "sub") and (lone := head(part)) and (step is None or self._find(part)):
                    self._written[lone.whole] = side.text[part.start : part.end]
        self._spellings = {name: name for name, each in self._symbols.items() if not each.parameters} | self._written
        self.sizes = self._spelled([each for each in self._symbols.values() if each.domain == t.NATURALS])
        self.indices = [name for name, each in self._symbols.items() if _is_index(each)]
        self.scalars = self._spelled([each for each in _values_in(step) if each.domain == t.SCALAR]) if step else []
        self.factors = {
            factor: side.text[factor.start : factor.end]
            for side in sides
            for part in side.tree.walk()
            if part.kind == "run"
            for factor in part.parts
            if factor.kind in ("name", "sub", "sup")
            and self.is_symbol(base := factor.parts[0] if factor.kind == "sup" else factor)
            and not self.is_function(base)
        }

    def _spelled(self, symbols: list[t.Symbol]) -> list[str]:
        return [self._spellings.get(each.name, each.name) for each in symbols if not each.parameters]

    def _find(self, tree: Syntax) -> t.Symbol | None:
        lone = head(tree)
        return lone and (self._symbols.get(lone.whole) or self._symbols.get(lone.name))

    def is_symbol(self, tree: Syntax) -> bool:
        return bool(head(tree) if self.is_ill_formed else self._find(tree))

    def is_function(self, tree: Syntax) -> bool:
        """Whether a bracket after it holds its arguments."""
        symbol, lone = self._find(tree), head(tree)
        if symbol is None or lone is None:
            return lone is not None and not self.is_ill_formed
        return len(symbol.parameters) > (len(lone.indices) if symbol.name == lone.name else 0)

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
            is_whole = other and own and (not other.parameters or "_" in name or own.parameters)
            if self.is_ill_formed or (own and other and other != own and is_whole and _is_like(own, other)):
                found.append((name in self._written, spelling))
        return found

    def like(self, member: Syntax) -> list[str]:
        """The other calls or members with as many indices and arguments."""
        own = _build(member)
        return [text for other, text in self._members.items() if other != member and _build(other) == own][:_MOST_ALIKE]


def members_in(tree: Syntax) -> Iterator[Syntax]:
    """The calls, and the names with an index above them."""
    for part in tree.walk():
        pairs = pairwise(part.parts) if part.kind == "run" else ()
        calls = (joined("run", pair) for pair in pairs if not is_operator(pair[0]))
        yield from (each for each in calls if (call := head(each)) and all(map(head, call.arguments)))
        if part.kind == "sup" and (lone := head(part)) and lone.is_raised:
            yield part


def _values_in(step: t.Step) -> list[t.Symbol]:
    """Those of the claim, and of the definitions that it names."""
    own = t.free_symbols(step.claim)
    statements = (each.statement for each in step.givens)
    named = (each for each in statements if isinstance(each, t.Definition) and each.symbol in own)
    return list(dict.fromkeys((*own, *(symbol for each in named for symbol in t.free_symbols(each)))))


def _build(member: Syntax) -> tuple[int, bool] | None:
    lone = head(member)
    return lone and (len(lone.indices), bool(lone.arguments))


def _balanced(script: str) -> str:
    return script[:-1] if script.count("}") > script.count("{") else script


def _is_index(symbol: t.Symbol) -> bool:
    return not isinstance(symbol.domain, t.Shape) and symbol.domain != t.NATURALS and not symbol.parameters


def _is_like(one: t.Symbol, other: t.Symbol) -> bool:
    return one.domain == other.domain or (_is_index(one) and _is_index(other))
