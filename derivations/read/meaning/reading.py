"""What is asked of the reader, and what it answers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from enum import Enum, StrEnum, auto

from derivations import terms as t
from derivations.records import record

from ..formula import Syntax
from .facts import Fact
from .names import rewritten


@record
class Claim:
    sign: str
    left: Syntax
    right: Syntax
    opening: Syntax | None = None  # the first side of its chain, which tells what a proportion is about
    order: int | None = None  # the words say that it holds only to this order
    small: Syntax | None = None  # and in this letter
    unknowns: tuple[tuple[Syntax, Syntax], ...] = ()  # each name of a solution that stands for its unknown, with that

    def in_unknowns(self, tree: Syntax) -> Syntax:
        """The sides keep the author's names, so that an edit of their text is read in the same way."""
        return rewritten(tree, dict(self.unknowns).get) if self.unknowns else tree


class Convention(StrEnum):
    """A common way of writing that the core notation lacks. The value is its name in the settings."""

    ROW_VECTORS = "row-vectors"
    BROADCASTING = "broadcasting"
    ENTRYWISE = "entrywise"
    ROW_GRADIENTS = "row-gradients"
    DENOMINATOR_LAYOUT = "denominator-layout"
    TRANSPOSED_GRADIENTS = "transposed-gradients"
    BITS = "bits"
    TOTAL_VARIANCE = "total-variance"
    BARE_EXPECTATION = "bare-expectation"
    STANDARD_DEVIATION = "standard-deviation"
    SCALE = "scale"
    EQUAL_IN_LAW = "equal-in-law"

    @property
    def words(self) -> str:
        return _CONVENTIONS[self]


_CONVENTIONS = {
    Convention.ROW_VECTORS: "with vectors as rows",
    Convention.BROADCASTING: "with a scalar or a vector spread over the entries that it is added to",
    Convention.ENTRYWISE: "with powers, quotients and functions taken entry by entry",
    Convention.ROW_GRADIENTS: "with each gradient as a row (numerator layout)",
    Convention.DENOMINATOR_LAYOUT: "with one column of the Jacobian for each output (denominator layout)",
    Convention.TRANSPOSED_GRADIENTS: "with the gradient of a vector as its Jacobian transposed",
    Convention.BITS: "with logarithms in bits",
    Convention.TOTAL_VARIANCE: "with the variance of a vector as the sum of those of its entries",
    Convention.BARE_EXPECTATION: "with a mean that has no brackets reaching to the end of its term",
    Convention.STANDARD_DEVIATION: "with a normal law given by its standard deviation",
    Convention.SCALE: "with a law given by its scale",
    Convention.EQUAL_IN_LAW: "with the sides equal in law",
}


@record
class Conventions:
    """What a project's settings say. Any other convention is tried where the text allows it."""

    fixed: frozenset[Convention] = frozenset()
    forbidden: frozenset[Convention] = frozenset()


class Guessed(Enum):
    SHAPE = auto()  # the name is not declared
    SIZE = auto()  # a size, or the range of an index, is not stated, and is taken to be any
    FUNCTION = auto()  # a function or a density has no definition, and is taken to be any
    OPAQUE = auto()  # notation that is not read is carried along. The reading can be proved, but never refuted
    MEANING = auto()  # a custom gives the name its meaning, as sigma for the sigmoid
    RANDOM = auto()  # the name is taken to be random
    CONSTANT = auto()  # the name is taken out of a mean or a derivative: a condition of the step
    SCALAR = auto()  # the name is written like a vector or a matrix, but fits only as a scalar: a condition too
    COMMUTING = auto()  # a capital is taken for a scalar: a condition, if `Reading.general` fails


@record
class Guess:
    kind: Guessed
    name: str  # in LaTeX, as the author wrote it
    shape: t.Shape | None = None
    cause: str = ""  # in words, why it is OPAQUE, or which MEANING it is given


@record
class Unused:
    """A fact about the names of a step that could not be made a given."""

    fact: Fact
    cause: str


@record
class Reading:
    """One plausible meaning of a claim, with the givens that bear on it. Those have no labels."""

    step: t.Step
    sources: Mapping[t.Given, Fact] = field(default_factory=dict)  # none for a given that goes without saying
    guesses: tuple[Guess, ...] = ()
    unused: tuple[Unused, ...] = ()
    conventions: tuple[Convention, ...] = ()
    choices: tuple[str, ...] = ()  # in words, the ambiguities that go the less likely way
    stray: tuple[str, ...] = ()  # indices that are summed over in the claim, and free on just one side
    general: Callable[[], t.Step | None] | None = None  # the step with matrices for the COMMUTING names
    sketcher: Callable[[], Callable[[Syntax], t.Statement | None]] | None = None  # makes a quick reader of edits

    def guessed(self, *kinds: Guessed) -> tuple[Guess, ...]:
        return tuple(guess for guess in self.guesses if guess.kind in kinds)

    def behind(self, givens: Iterable[t.Given]) -> tuple[Fact, ...]:
        """The facts that these givens come from."""
        return tuple(dict.fromkeys(self.sources[given] for given in givens if given in self.sources))

    @property
    def can_refute(self) -> bool:
        return not self.guessed(Guessed.OPAQUE)
