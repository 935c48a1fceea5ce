"""Terms of scalar and matrix algebra, and of calculus."""

from typing import Literal

from .functions import FunctionName
from .node import Term, node
from .symbols import Symbol


@node
class Add(Term):
    """Terms of one shape. `a - b` is `Add((a, Neg(b)))`."""

    terms: tuple[Term, ...]


@node
class Neg(Term):
    argument: Term


@node
class Mul(Term):
    """Factors in the order written. A run that multiplies out to 1 x 1 is a scalar: see `associate`."""

    factors: tuple[Term, ...]


@node
class Div(Term):
    """Anything over a scalar."""

    numerator: Term
    denominator: Term


@node
class Pow(Term):
    """A scalar or a square matrix to a scalar power.

    An integer exponent is repeated multiplication (0^0 is 1). Any other needs a base that is positive, or zero under
    a positive exponent; for a matrix, positive (semi)definite, and the power is the principal one.
    """

    base: Term
    exponent: Term


@node
class Call(Term):
    """A named function of one scalar. `log` is natural."""

    function: FunctionName
    argument: Term


@node
class Notion(Term):
    """A notion of the prelude, by its name there. Unfolding replaces it, so the engines never meet one."""

    name: str
    arguments: tuple[Term, ...]


@node
class Binomial(Term):
    top: Term
    bottom: Term


@node
class Delta(Term):
    """1 if two indices, or two elements of one finite set, are equal; otherwise 0."""

    left: Term
    right: Term


@node
class Transpose(Term):
    argument: Term


@node
class Inverse(Term):
    """Of a square matrix, or of a scalar."""

    argument: Term


@node
class Trace(Term):
    argument: Term


@node
class Det(Term):
    argument: Term


@node
class Norm(Term):
    """The root of the sum of squared entries: Euclidean for a vector, Frobenius for a matrix."""

    argument: Term


@node
class Eigenvalue(Term):
    """Of a symmetric matrix, and undefined for any other: the largest for `position` 1, and so on down."""

    of: Term
    position: Term


@node
class Diag(Term):
    """The diagonal matrix of a row or column vector; the diagonal, as a column, of a square matrix."""

    argument: Term


@node
class Vec(Term):
    """The columns of a matrix, stacked."""

    argument: Term


@node
class Kronecker(Term):
    left: Term
    right: Term


@node
class Hadamard(Term):
    left: Term
    right: Term


@node
class Block(Term):
    """A grid of scalars or matrices. Those in a row have one height, those in a column one width."""

    rows: tuple[tuple[Term, ...], ...]


@node
class Identity(Term):
    size: Term


@node
class Zeros(Term):
    rows: Term
    columns: Term


@node
class Ones(Term):
    """A column of ones."""

    size: Term


@node
class Entry(Term):
    """One index for a row or column vector, two for a matrix, counted from 1. Undefined outside the shape."""

    of: Term
    indices: tuple[Term, ...]


@node
class Column(Term):
    """A column of a matrix. A row, as a column vector, is a column of the transpose."""

    of: Term
    index: Term


@node
class Columns(Term):
    """(u_1, ..., u_d): the matrix whose column `index`, from 1 up, is `body`. Of scalars, a row vector."""

    index: Symbol
    body: Term


@node
class Sum(Term):
    """Over the domain of `index`, less the values in `skip`, at which the body need not be defined."""

    index: Symbol
    body: Term
    skip: tuple[Term, ...] = ()


@node
class Product(Term):
    """Of scalars, over the same values as a `Sum`."""

    index: Symbol
    body: Term
    skip: tuple[Term, ...] = ()


@node
class Integral(Term):
    """Binds `variable`, whatever the givens say of a symbol of that name. A vector runs between infinite limits."""

    variable: Symbol
    body: Term
    lower: Term
    upper: Term


@node
class Derivative(Term):
    """By a symbol, a member of a family or an entry of either, with all entries free (even of a symmetric matrix).

    Of a scalar it has the variable's shape, and by a scalar the body's. Of a column by a column it is the Jacobian
    with one row for each entry of the body, so a Hessian is the derivative of a derivative.
    """

    body: Term
    variable: Term


@node
class At(Term):
    """`body` with `variable` set to `value`, after any derivative is taken. Binds `variable` in `body`."""

    variable: Symbol
    body: Term
    value: Term


@node
class Limit(Term):
    """Binds `variable`, a real scalar or an integer. `point` may be infinite. Undefined unless the limit is finite."""

    variable: Symbol
    body: Term
    point: Term
    side: Literal["both", "above", "below"] = "both"


@node
class Extremum(Term):
    """The greatest or least value of a scalar; undefined where none is attained.

    Binds the variables. An index or element runs over its domain, a real variable over what the givens allow it.
    """

    kind: Literal["max", "min"]
    variables: tuple[Symbol, ...]
    body: Term


@node
class ArgExtremum(Term):
    """The point at which the `Extremum` is attained, with several variables stacked in a column.

    `arg max f = c` says that c is a maximiser, and `arg max f = arg max g` that f and g have the same ones.
    Anywhere else it is defined only where the maximiser is unique.
    """

    kind: Literal["max", "min"]
    variables: tuple[Symbol, ...]
    body: Term
