"""Terms of probability. A symbol is random if a `Random` given says so."""

from typing import Literal

from ..laws import Law
from ..node import Node, Statement, Term, node
from ..symbols import Domain, Symbol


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


@node
class Observation(Term):
    """X = x, among the conditions of a moment. A reader replaces it: the engines condition on whole terms only."""

    term: Term
    value: Term


@node
class Entropy(Term):
    """The mean of -log of the mass of `body`, or else of its density, given `given`. It averages over those too."""

    body: Term
    given: tuple[Term, ...] = ()


Moment = Expectation | Variance | Covariance | Entropy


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


@node
class Information(Term):
    """The mean under `mass` of -log `other`, or for a divergence of log(mass / other). It binds `index` in both.

    An entropy is the cross-entropy of a mass with itself.
    """

    kind: Literal["cross-entropy", "divergence"]
    index: Symbol
    mass: Term
    other: Term


@node
class Setting(Node):
    """One variable of a joint, by its name, at a value. With `index`, the variable is that member of a sequence.

    With `last` too, it is the members from `index` to `last`, and `value` is the family that holds their values.
    """

    variable: str
    value: Term
    index: Term | None = None
    last: Term | None = None
    domain: Domain | None = None  # what the variable ranges over, where its values do not show that


@node
class Probability(Term):
    """p(x | z) as authors write it: a density, or a mass, that is told by the names of its variables.

    All those of one `joint` are conditionals of one positive distribution, which is smooth in the `parameters`.
    """

    joint: str
    of: tuple[Setting, ...]
    given: tuple[Setting, ...] = ()
    parameters: tuple[Term, ...] = ()

    @property
    def settings(self) -> tuple[Setting, ...]:
        return self.of + self.given


@node
class OverPaths(Term):
    """The sum, or the greatest value, of `body` over all values of the members `first` to `last` of a family.

    It binds those members, and gives those at the indices in `fixed` the values beside them. It leaves the others free.
    """

    kind: Literal["sum", "max"]
    family: Symbol
    first: Term
    last: Term
    body: Term
    fixed: tuple[tuple[Term, Term], ...] = ()


@node
class Separated(Statement):
    """Under a joint, the variables `left` are independent of those `right`, conditional on those `given`."""

    joint: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...] = ()


@node
class Depends(Statement):
    """Under a joint, a member of a sequence depends on all that comes before it only through its `parents`.

    Each is a sequence, and how many steps back: 1 of the sequence itself in a Markov chain, 0 of the states for what
    they emit, and none in an independent sample. If `is_homogeneous`, it does so in the same way at every step.
    """

    joint: str
    variable: str
    parents: tuple[tuple[str, int], ...] = ()
    is_homogeneous: bool = False


ProbabilityTerm = Density | Moment | Observation | Under | Marginal | Information | Probability | OverPaths
