"""What goes into reading a step, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from derivations.terms import Statement, Step

from ..formula import Syntax

ANY_SIZE = "any size"  # stands for the shape of a size that the document never names

Role = Literal[
    "hypothesis",  # a relation of any sign. For ~, `word` may be "iid" or "independent"
    "definition",  # a relation whose left side has a `head`
    "evidence",  # says nothing, but shows how symbols are used. Unless `word` is "firm", it gives way in a clash
    "opening",  # the first side of the claim's chain
    "average",  # the subscript of every moment in the claim, which is taken as any one distribution
    "property",  # `word` is the property of each subject
    "random",  # with `mean` and `covariance` if known; `word` as for ~
    "independent",
    "set",
    "mass",  # p or p(x, y), and then perhaps its domain
    "kind",  # `word` is scalar, vector, matrix, square or covariance
]


@dataclass(frozen=True)
class Fact:
    """Something that the document says. It stays syntax, as shapes are often learnt only later."""

    role: Role
    subjects: tuple[Syntax, ...]
    label: str = ""
    word: str = ""
    mean: Syntax | None = None
    covariance: Syntax | None = None


@dataclass(frozen=True)
class Reading:
    """One plausible meaning of a claim, with the givens that bear on it."""

    step: Step
    note: str = ""  # how it differs from the first reading
    inferred: dict[str, str] = field(default_factory=dict)  # undeclared symbols, and the shape taken for each
    opaque: tuple[str, ...] = ()  # functions and densities that were neither declared nor defined
    dropped: tuple[tuple[Fact, str], ...] = ()  # facts about its symbols that could not be used, and why
    stray: tuple[str, ...] = ()  # indices that are summed over in the claim, and free on just one side
    sketcher: Callable[[], Callable[[Syntax], Statement | None]] | None = None  # makes a quick reader of its edits
    demoted: tuple[str, ...] = ()  # undeclared symbols that are bold or transposed, and that fit only as scalars
