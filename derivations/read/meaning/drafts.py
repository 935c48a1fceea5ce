"""Terms whose meaning waits for shapes that are not known yet. None of these outlives reading."""

from functools import lru_cache

from derivations.terms import NATURALS, ONE, Range, Shape, Symbol, Term, Transpose
from derivations.terms.node import node


@lru_cache(maxsize=4096)
def unknown(name: str) -> Symbol:
    """A size that is still to be found."""
    return Symbol("?" + name, NATURALS)


def is_unknown(size: Term) -> bool:
    return isinstance(size, Symbol) and size.name[0] == "?"


@lru_cache(maxsize=256)
def unknown_range(name: str) -> Range:
    """A range that is still to be found. It may turn out to be a finite set."""
    return Range(ONE, unknown(name))


OPEN = Shape(unknown("rows"), unknown("columns"))  # the domain of a symbol, or of a parameter, that was not declared


@node
class Bars(Term):
    """|A|: a determinant or an absolute value."""

    argument: Term


@node
class Subscripted(Term):
    """x_i where x stands alone too: an entry if x has entries, and otherwise a member of `family`."""

    whole: Symbol
    indices: tuple[Term, ...]
    family: Symbol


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
class TwoNorm(Term):
    """A norm with the subscript 2: Euclidean of a vector, but of a matrix the spectral norm, which is not read."""

    norm: Term


@node
class Dotted(Term):
    """Two factors of a `Mul` with a dot between them: of two columns, their inner product."""

    left: Term
    right: Term


@node
class Greater(Term):
    """max(a, b), or with `is_lesser` min(a, b). It is read of scalars only."""

    left: Term
    right: Term
    is_lesser: bool


@node
class Primed(Transpose):
    """(...)': a transpose, or of scalars a derivative."""
