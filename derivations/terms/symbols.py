"""Numbers, symbols, and the domains over which symbols range."""

from fractions import Fraction
from typing import Literal

from .node import Node, Term, node


@node
class Number(Term):
    """An exact rational. Readers give only non-negative ones: `-2` is a `Neg`, and a fraction is a `Div`."""

    value: Fraction


@node
class Constant(Term):
    """`infinity` stands only as the end of a range, an integral or a `Limit`. Euler's number is exp(1)."""

    name: Literal["pi", "infinity"]


ZERO, ONE, TWO = Number(Fraction(0)), Number(Fraction(1)), Number(Fraction(2))
PI, INFINITY = Constant("pi"), Constant("infinity")


@node
class Shape(Node):
    """The real matrices of this size, as a domain. Build one with `shape`, so that equal sizes compare equal."""

    rows: Term
    columns: Term

    @property
    def is_scalar(self) -> bool:
        return self.rows == ONE and self.columns == ONE

    @property
    def is_column(self) -> bool:
        return self.columns == ONE

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def transposed(self) -> "Shape":
        return Shape(self.columns, self.rows)


@node
class Range(Node):
    """The integers from `first` to `last`; none if `last < first`. The limits may mention sizes and outer indices."""

    first: Term
    last: Term


@node
class FiniteSet(Node):
    """A non-empty set whose elements can only be told apart, not added. Its size is any, unless given."""

    name: str
    size: int | None = None


Domain = Shape | Range | FiniteSet

SCALAR = Shape(ONE, ONE)
NATURALS = Range(ONE, INFINITY)


@node
class Symbol(Term):
    """A name, in LaTeX, for a value in `domain`. Two symbols are one only if all their fields agree.

    A size is `Symbol("N", NATURALS)`, an index `Symbol("i", Range(ONE, N))`, an element `Symbol("y", Y)`: an index
    knows its range, whether it is free or bound. Signs, bounds and properties are givens, not part of the symbol.

    With `parameters` it is a family or a function, which has a value only inside `Apply`: x_1, ..., x_N has the
    parameters `(Range(ONE, N),)`. A function with no `Definition` is arbitrary, and smooth in real arguments.
    """

    name: str
    domain: Domain = SCALAR
    parameters: tuple[Domain, ...] = ()
    subscripts: int | None = None  # how many arguments are written as subscripts; by default the leading integers
    bar: int | None = None  # the position of the first argument that is written after a conditioning bar


@node
class Apply(Term):
    """A member of a family, or the value of a function. Undefined where an argument is outside its domain."""

    symbol: Symbol
    arguments: tuple[Term, ...]


@node
class Cardinality(Term):
    of: FiniteSet
