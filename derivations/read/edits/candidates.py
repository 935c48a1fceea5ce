"""A wrong link, and an edit that may mend it."""

from collections.abc import Callable, Iterable
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from derivations.records import record

from ..formula import Syntax
from ..meaning.reading import Reading

Part = Literal["left", "sign", "right"]


class Written(NamedTuple):
    """A side, and the text in which its places count."""

    tree: Syntax
    text: str

    @property
    def source(self) -> str:
        return self.text[self.tree.start : self.tree.end]


@record
class Link:
    """`read` gives the readings of any two sides and a sign among this link's facts. It may raise `Unread`."""

    left: Written
    sign: str
    right: Written
    read: Callable[[Syntax, str, Syntax], Iterable[Reading]]
    editable: tuple[Part, ...] = ("left", "sign", "right")
    nearby: tuple[Written, ...] = ()  # other rows of the chain, and definitions that it uses
    strangers: frozenset[str] = frozenset()  # names that stand nowhere else in the document
    is_first: bool = True  # the left side opens its chain, so it is what was asked
    is_concluded: bool = False  # the words say that it follows, so it defines nothing anew
    is_row: bool = False  # of an equation being solved

    def side(self, part: Part) -> Written:
        return self.left if part == "left" else self.right


class Reach(Enum):
    """Which edits are looked for."""

    ANY = auto()  # the link is known to be wrong, and only a fix is wanted
    ROW = auto()  # the rows around it agree, so any edit is evidence that does not just write a name out of it
    REARRANGING = auto()  # so little is in doubt that any edit in the same names is evidence
    PEN = auto()  # the edit is to be the evidence: a slip of the pen, which no unread fact would explain
    MARK = auto()  # the same, where much may be unread: a sign, a number, or a power or the like that was left out
    COEFFICIENT = auto()  # the same, where a property would rescue the link too: little but signs and numbers

    @property
    def is_wide(self) -> bool:
        """Whether rare edits are tried too."""
        return self in (Reach.ANY, Reach.ROW, Reach.REARRANGING)


class Slip(StrEnum):
    SIGN = "a sign"
    NUMBER = "a number"
    FACTOR = "a factor"
    TERM = "a term"
    SQUARE = "a term that cannot vanish unless a factor does"
    COMPLEMENT = "a value for its complement"
    POWER = "a power"
    INVERSE = "an inverse"
    TRANSPOSE = "a transpose"
    LOGARITHM = "a logarithm"
    ORDER = "an order"
    EXCHANGE = "two symbols in each other's place"
    BRACKETS = "a pair of brackets"
    INDEX = "an index"
    SHIFT = "an index that is off by one"
    NAME = "a name"
    DENSITY = "a density for one like it"
    OPERATOR = "an operator for its twin"
    DIRECTION = "the direction of an inequality"
    COPYING = "a part that was not copied"


class Candidate(NamedTuple):
    """`new` in the place of `text[start:end]`."""

    rarity: float  # 0.5 for the commonest slip, a sign, and about 5 for one that is hardly ever seen
    slip: Slip
    start: int
    end: int
    new: str
