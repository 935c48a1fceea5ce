"""What a document says about its names. A fact holds syntax, as a shape is often learnt only later.

Facts know neither their label nor their place: equal facts say the same, wherever they stand.
"""

from collections.abc import Iterator
from typing import Literal, get_args

from derivations import terms as t
from derivations.records import record

from ..formula import Syntax
from .usage import Seen

MATRIX_PROPERTIES = get_args(t.Property)
SAMPLE_MEAN, SAMPLE_DEVIATION, SAMPLE_COVARIANCE = "sample mean", "sample standard deviation", "sample covariance"
UNIT_VECTOR, COLUMN, ROW, DIAGONAL = "unit vector", "column", "row", "diagonal matrix"
VALUES = (SAMPLE_MEAN, SAMPLE_DEVIATION, SAMPLE_COVARIANCE, UNIT_VECTOR, COLUMN, ROW, DIAGONAL)
Members = Literal["iid", "independent", "unrelated"]
Noun = Literal["scalar", "integer", "vector", "row", "matrix", "square", "covariance", "function", "set"]


@record
class Fact:
    def trees(self) -> Iterator[Syntax]:
        for value in vars(self).values():
            yield from (each for each in (value if isinstance(value, tuple) else (value,)) if isinstance(each, Syntax))


@record
class Holds(Fact):
    """A relation of any sign: `x \\in R^d`, `f : A \\to B`, `i = 1, \\dots, n`, a bound, an equation, a law.

    It holds for every value of the names in `for_all`, each a lone name or a relation such as `x \\in S`.
    """

    relation: Syntax
    members: Members = "unrelated"  # of a law: how the variables on its left relate
    for_all: tuple[Syntax, ...] = ()


@record
class Defines(Fact):
    """An equation whose left side is a name, a member or a call. With the name on its right too, a recurrence."""

    relation: Syntax


@record
class IsA(Fact):
    """With `sizes`, a length or the rows and columns. Here and below, a subject may be a list, or `x_1, ..., x_n`."""

    subject: Syntax
    noun: Noun
    sizes: tuple[Syntax, ...] = ()


@record
class HasProperty(Fact):
    """Of a matrix or a function. `constant` is the L of "L-smooth"."""

    subject: Syntax
    property: t.Property | t.FunctionProperty
    constant: Syntax | None = None


@record
class HasSign(Fact):
    subject: Syntax
    sign: t.Sign  # how it compares with 0


@record
class IsRandom(Fact):
    subject: Syntax
    members: Members = "unrelated"
    mean: Syntax | None = None
    covariance: Syntax | None = None
    given: tuple[Syntax, ...] = ()
    is_variable: bool = False  # the words call it a random variable, which is a scalar unless it is used otherwise


@record
class HasLaw(Fact):
    """A law that is given in words. Each of `roles` is the word for the parameter at that place in `values`."""

    subject: Syntax
    law: t.LawName
    roles: tuple[str, ...] = ()
    values: tuple[Syntax, ...] = ()
    members: Members = "unrelated"
    given: tuple[Syntax, ...] = ()


@record
class IsChain(Fact):
    """A Markov chain, or with `emitted` a hidden one. A sequence that the words do not name is empty."""

    states: Syntax
    emitted: Syntax | None = None
    homogeneous: bool = False


@record
class AreIndependent(Fact):
    parts: tuple[Syntax, ...]
    given: tuple[Syntax, ...] = ()


@record
class IsMass(Fact):
    """`p` or `p(x, y)` is a mass function or a density."""

    subject: Syntax
    on: Syntax | None = None


@record
class IsConstant(Fact):
    """Neither random nor a function of anything."""

    subject: Syntax


@record
class DependsOn(Fact):
    """It is computed from the names in `on`, in a way that was not read. With None, from anything."""

    subject: Syntax
    on: tuple[Syntax, ...] | None = None


@record
class IsNamed(Fact):
    """The words name what it is: "the sample mean", or a key of the prelude such as "sigmoid"."""

    subject: Syntax
    notion: str
    of: tuple[Syntax, ...] = ()


@record
class IsOptimum(Fact):
    """`subject` minimises or maximises the function `of`."""

    subject: Syntax
    kind: Literal["min", "max"]
    of: Syntax


@record
class IsUsed(Fact):
    """One way in which a name is used elsewhere, as a `Survey` finds it."""

    seen: Seen

    def trees(self) -> Iterator[Syntax]:
        return iter(())


@record
class Shows(Fact):
    """Claims nothing, but shows how names are used. It gives way in a clash."""

    formula: Syntax
