"""A formula as it is laid out, with the place of every part. What it means is decided elsewhere."""

from collections.abc import Iterator, Sequence
from typing import Literal

Kind = Literal[
    "number",
    "name",  # text: its one spelling, with font and accent: \hat{\beta}, \mathbf{x}, \mathrm{RSS}
    "operator",  # text: log, sum, partial, tr, ...; what it takes in is a matter of meaning
    "times",  # between the factors of a run. text: * / otimes odot times
    "dots",
    "run",  # factors side by side
    "add",  # terms, of which those subtracted are "neg"
    "neg",
    "sub",  # base, subscript. A subscript always lies inside a superscript
    "sup",  # base, superscript
    "prime",
    "factorial",
    "bracket",  # text: ( [ \{ < \lfloor \lceil for visible ones, | and || for bars, { for a TeX group, . for F|_a
    "list",
    "given",  # left, right. text: | or ; or ||
    "relation",  # left, right. text: the sign
    "frac",
    "binom",
    "sqrt",  # radicand, and perhaps a degree
    "matrix",  # rows
    "row",  # cells
    "brace",  # what stands in an \underbrace, and its note
    "cases",  # rows of a value and its condition, which is "empty" for "otherwise"
    "infix",  # left, right. text: land, lor, cup, cap, setminus, ...
    "macro",  # a command that is not known, and the groups after it. With none, it is a name
    "words",
    "raw",  # a token of what is unread
    "empty",
    "unread",  # text: the cause. Inside a bracket, it has its tokens as parts
]


class Syntax:
    """Two trees are equal if they are laid out alike, wherever they stand."""

    __slots__ = ("_hash", "end", "kind", "parts", "start", "text")

    def __init__(self, kind: Kind, text: str = "", parts: tuple["Syntax", ...] = (), start: int = 0, end: int = 0):
        self.kind, self.text, self.parts, self.start, self.end = kind, text, parts, start, end
        self._hash = hash((kind, text, parts))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Syntax)
            and self._hash == other._hash
            and (self.kind, self.text, self.parts) == (other.kind, other.text, other.parts)
        )

    def __reduce__(self) -> tuple[type["Syntax"], tuple[object, ...]]:
        return Syntax, (self.kind, self.text, self.parts, self.start, self.end)  # another process hashes differently

    def __repr__(self) -> str:
        """Free of places, so that the `repr` of what holds trees can key a cache."""
        return f"({' '.join(filter(None, (self.kind, self.text, *map(repr, self.parts))))})"

    def walk(self) -> Iterator["Syntax"]:
        waiting = [self]
        while waiting:
            yield (current := waiting.pop())
            waiting.extend(reversed(current.parts))

    def is_a(self, kind: Kind, *texts: str) -> bool:
        return self.kind == kind and self.text in texts

    @property
    def bare(self) -> "Syntax":
        """Without TeX's invisible braces."""
        tree = self
        while tree.kind == "brace" or (tree.kind == "bracket" and tree.text == "{"):
            tree = tree.parts[0]
        return tree

    def items(self, kind: Kind = "list") -> tuple["Syntax", ...]:
        """The parts, if the tree is of this kind, and otherwise the tree alone."""
        return self.bare.parts if self.bare.kind == kind else (self.bare,)


def joined(kind: Kind, parts: Sequence[Syntax], text: str = "") -> Syntax:
    """A node that spans its parts. A run, a sum or a list of one is that one."""
    if len(parts) == 1 and kind in ("run", "add", "list"):
        return parts[0]
    return Syntax(kind, text, tuple(parts), parts[0].start, parts[-1].end)


class Unread(Exception):
    """A part of a formula that was not understood. That is never the author's error."""

    def __init__(self, cause: str, start: int = 0, end: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.start, self.end = cause, start, end


class PastLimit(Unread):
    """This costs the whole formula, where anything else costs only the bracket around it."""
