"""Terms of probability. A symbol is random if a `Random` given says so."""

from ..laws import Law
from ..node import Term, node
from ..symbols import Symbol


@node
class Density(Term):
    """The density, or the mass, of a law at a point."""

    law: Law
    point: Term


@node
class Expectation(Term):
    """Over every random symbol, conditional on the terms in `given`. A derivative in the body holds them fixed."""

    body: Term
    given: tuple[Term, ...] = ()


@node
class Variance(Term):
    """Of a column vector, its covariance matrix."""

    body: Term
    given: tuple[Term, ...] = ()


@node
class Covariance(Term):
    """E[(left - E left)(right - E right)^T], of scalars or column vectors."""

    left: Term
    right: Term
    given: tuple[Term, ...] = ()


Moment = Expectation | Variance | Covariance


@node
class Under(Term):
    """E_{y ~ p}[...]: a moment over `index` alone, which it binds, weighted by `mass`, a term in that index."""

    index: Symbol
    mass: Term
    moment: Moment


@node
class Marginal(Term):
    """p(x | z) of a joint p(x, y, z). Each argument comes with its position in the joint; the rest are summed out."""

    joint: Symbol
    of: tuple[tuple[int, Term], ...]
    given: tuple[tuple[int, Term], ...] = ()
