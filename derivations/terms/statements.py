"""Claims, givens, and the step that joins them."""

from typing import Literal

from .laws import Law
from .node import Node, Statement, Term, node
from .symbols import Symbol


@node
class Proportional(Statement):
    """The ratio of the sides, or if `additive` ("+ const") their difference, does not depend on `variables`."""

    lhs: Term
    rhs: Term
    variables: tuple[Symbol, ...]
    additive: bool = False


Property = Literal[
    "invertible",
    "symmetric",
    "positive definite",
    "positive semidefinite",
    "orthogonal",
    "diagonal",
    "idempotent",
    "skew-symmetric",
]


@node
class HasProperty(Statement):
    """Of a square matrix. Both kinds of definiteness include symmetry."""

    term: Term
    property: Property


FunctionProperty = Literal[
    "convex", "concave", "strongly convex", "smooth", "Lipschitz", "nondecreasing", "nonincreasing"
]


@node
class FunctionHas(Statement):
    """Of a scalar function of one real scalar or vector, on the whole space and in the Euclidean norm.

    `constant` is the mu of "strongly convex", the Lipschitz constant, or for "smooth" that of the gradient.
    """

    function: Symbol
    property: FunctionProperty
    constant: Term | None = None


@node
class ForAll(Statement):
    """The given "lambda_1, ..., lambda_d > 0" is `ForAll((i,), lambda_i > 0)`. A claim's free symbols need none."""

    variables: tuple[Symbol, ...]
    statement: Statement


@node
class Distributed(Statement):
    """The claim `term | given ~ law`. As a given, use `Random`."""

    term: Term
    law: Law
    given: tuple[Term, ...] = ()


@node
class Independent(Statement):
    """The parts are mutually independent, conditional on `given`. A family's symbol stands for all its members.

    Nothing else is independent, and two such statements about pairs say nothing about three variables together.
    """

    parts: tuple[Term, ...]
    given: tuple[Term, ...] = ()


@node
class Definition(Statement):
    """A given: `symbol(parameters) := body`. It is a macro, so derivatives and binders see through it."""

    symbol: Symbol
    body: Term
    parameters: tuple[Symbol, ...] = ()


@node
class MassFunction(Statement):
    """A given: the function is positive and sums to one over the arguments at `positions`, whatever the others are.

    Over a real argument it integrates to one.
    """

    symbol: Symbol
    positions: tuple[int, ...]


@node
class Random(Statement):
    """A given: `variable` is random, with a named law or else with any law whose moments exist, even a constant.

    The variable is a symbol, a one-column `Block` of symbols, or `Apply(family, (i,))` for every member, where the
    law, mean and covariance may mention i. `members` says how the members relate: "iid" is independent with one law
    (one law about their means, if those mention i). With `given`, all of this holds conditionally on those terms.
    """

    variable: Term
    law: Law | None = None
    mean: Term | None = None
    covariance: Term | None = None
    members: Literal["iid", "independent", "unrelated"] = "unrelated"
    given: tuple[Term, ...] = ()


@node
class Given(Node):
    """A statement that is taken as true, and what a report calls it: "the definition of s^2 (line 7)"."""

    statement: Statement
    label: str = ""


@node
class Step(Node):
    """A claim, for every size and value that the givens allow."""

    claim: Statement
    givens: tuple[Given, ...] = ()
