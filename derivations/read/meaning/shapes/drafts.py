"""Terms whose meaning waits for shapes that are not known yet. None of these outlives reading."""

from derivations.terms import INFINITY, NATURALS, ONE, ZERO, Apply, Range, Shape, Symbol, Term, Transpose
from derivations.terms.node import node


@node
class Unknown(Symbol):
    """A size that is still to be found. `place` tells apart those of one name."""

    place: object = None


@node
class Loose(Unknown):
    """The size of an I or a 0, which gives way to any other."""


@node
class Axis(Unknown):
    """The rows or columns of an undeclared vector or matrix. It is never 1: a vector is no scalar."""


@node
class Extent(Unknown):
    """How far the index of this name runs. It may turn out to run over a finite set."""


def extent(letter: str, place: object = None) -> Range:
    return Range(ONE, Extent(letter, NATURALS, place=place))


FROM_ZERO = Range(ZERO, INFINITY)
OPEN = Shape(Unknown("rows", NATURALS), Unknown("columns", NATURALS))  # the domain of what was not declared


@node
class Bars(Term):
    """|A|: a determinant, a length or an absolute value."""

    argument: Term


@node
class Subscripted(Term):
    """x_i where x stands alone too: an entry of `whole` if that has entries, and otherwise `member`."""

    whole: Term
    indices: tuple[Term, ...]
    member: Apply
    is_timed: bool = False  # its index is shifted somewhere, or is a letter for time

    @property
    def choice(self) -> "Choice":
        return Choice(self.member.symbol, self.is_timed, getattr(self.whole, "domain", OPEN) != OPEN)


@node
class Choice(Term):
    """Whether x_t are the entries of x, which is the form of a scalar, or other values like it."""

    family: Symbol
    is_timed: bool
    is_declared: bool


@node
class Stacked(Term):
    """A column written with dots, of scalars, of rows or of columns."""

    index: Symbol
    body: Term


@node
class Listed(Term):
    """(a, b)^T, which authors write for a over b even when those are columns."""

    items: tuple[Term, ...]


@node
class Tuple(Term):
    """(a, b), which is a row unless it is compared with a column."""

    row: Term


@node
class TwoNorm(Term):
    """A norm with the subscript 2: Euclidean of a vector, but spectral of a matrix."""

    argument: Term


@node
class Dotted(Term):
    """Two factors of a `Mul` with a dot between them: of two columns, their inner product."""

    left: Term
    right: Term


@node
class Inner(Term):
    """<a, b>, of vectors or of matrices."""

    left: Term
    right: Term


@node
class Slope(Term):
    """The derivative of a function by the arguments at `positions` in turn, taken at the arguments of `call`.

    Positions count back from the last argument, which is -1.
    """

    call: Term
    positions: tuple[int, ...]


@node
class ByRow(Term):
    """A derivative by a transposed vector: a row of a scalar, and the Jacobian of a vector."""

    derivative: Term


@node
class Gradient(ByRow):
    """Of a scalar a column, and of a vector the Jacobian transposed."""


@node
class Primed(Transpose):
    """(...)': a transpose, or of scalars a derivative."""


@node
class Chained(Term):
    """The gradient by `variable` of something whose gradient by `body` is `upstream`."""

    upstream: Term
    body: Term
    variable: Term
