"""A link is one relation sign of a chain, with its two sides."""

from collections import Counter
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from derivations.read.forms import Said, Sign, Statement, Syntax, layout, naming
from derivations.read.meaning.facts import AreIndependent, IsChain, IsNamed
from derivations.read.meaning.survey import Survey
from derivations.read.prose import Cue, Says
from derivations.read.scan import Formula
from derivations.records import unique

from ..environment import Environment, Kind, Known, Origin, Stamp
from ..obligation import Gap


class Role(Enum):
    # Taken as given
    DECLARATION = auto()
    RANGE = auto()
    MODEL = auto()
    DEFINITION = auto()
    NAMING = auto()  # defines its right side
    HYPOTHESIS = auto()
    VALUE = auto()  # a number for a name, in passing
    UPDATE = auto()
    EQUATION = auto()  # to be solved
    # Not checked
    MENTION = auto()  # an inline relation that the sentence does not assert of known names
    SKIPPED = auto()  # for the cause in `Link.obstacle`
    # Claims
    CLAIM = auto()
    RESTATEMENT = auto()  # of a definition, whose place it then takes
    DERIVED = auto()  # it gives a known name its first formula
    ROW = auto()  # follows from the equations above it
    SOLUTION = auto()  # of those equations

    @property
    def is_claim(self) -> bool:
        return self.value >= Role.CLAIM.value

    @property
    def is_given(self) -> bool:
        return self.value <= Role.EQUATION.value


class Solving(NamedTuple):
    """Equations in force, from which the next row may follow."""

    roots: tuple[Known, ...]
    rows: tuple[Known, ...] = ()  # those derived so far
    at_a_point: bool = False  # they single out a point, and are no identities

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(each.mentions for each in (*self.roots, *self.rows)))


@unique
class Setting:
    """Where a chain stands, and all that is known there."""

    said: Said
    statement: Statement
    environment: Environment
    stamp: Stamp
    survey: Survey
    place: int  # in the survey
    written: Counter[str]  # how often the whole document writes each letter
    says: frozenset[Says]  # of this sentence, and of the one that leads up to it
    doubt: str | None  # about its own sentence
    solving: Solving | None = None
    previous: Known | None = None  # the relation displayed last
    cited: tuple[Known, ...] = ()
    is_promised: bool = False  # a statement that stands before its proof
    heading: str = ""  # of its section, if that has words which were not understood
    is_after_unread: bool = False  # a sentence without formulas leads up to it, and was not understood

    @property
    def formula(self) -> Formula:
        return self.said.formulas[self.statement.slot]

    @property
    def concludes(self) -> bool:
        return self.statement.is_plain or self.statement.cue is Cue.CONCLUDE

    @cached_property
    def defined(self) -> naming.Definiendum | None:
        """What the first link would define."""
        chain = self.statement.chain
        return naming.definiendum(chain.sides[0], self.survey) if chain.signs[0].text in ("=", ":=") else None

    @cached_property
    def definition(self) -> Known | None:
        """The one that the first side has already."""
        return self.definition_of(self.defined.identity) if self.defined else None

    def definition_of(self, identity: naming.Identity) -> Known | None:
        return self.environment.current(identity, naming.name_in(identity))

    @cached_property
    def anchor(self) -> Known | None:
        """What the first side was last said to equal. A display that opens with a sign goes on from the last one."""
        chain = self.statement.chain
        left = layout.ungrouped(chain.sides[0])
        if layout.is_empty(left):
            return self.previous if self.statement.displayed else None
        forms = (self.environment.current(left, name, Kind.RESULT) for name in naming.variables(left)[:1])
        form = next(forms, None)
        return form if form and layout.may_go_on(form.trees[0], chain.signs[0].text) else None


@unique
class Link:
    setting: Setting
    position: int
    role: Role = Role.CLAIM
    obstacle: Gap | None = None

    def __post_init__(self) -> None:
        self.statement: Statement = self.setting.statement
        self.formula: Formula = self.setting.formula
        chain, at = self.statement.chain, self.position
        self.sign: Sign = chain.signs[at]
        self.left: Syntax = chain.sides[at]
        self.right: Syntax = chain.sides[at + 1]
        self.tree: Syntax = chain.link(at)

    @property
    def is_last(self) -> bool:
        return self.position == len(self.statement.chain.signs) - 1

    @property
    def anchor(self) -> Known | None:
        return None if self.position else self.setting.anchor

    @property
    def line(self) -> int:
        return self.formula.position(self.sign.start).line

    def origin(self, words: str, tree: Syntax | None = None) -> Origin:
        tree = tree or self.tree
        return Origin(self.formula, tree.start, tree.end, words)


def has_structure(link: Link) -> bool:
    """Whether it is known how the variables of the link depend on one another."""
    about = (each for name in naming.variables(link.tree) for each in link.setting.environment.about(name))
    return any(isinstance(each.fact, IsChain | AreIndependent) or _is_called(each, "disjoint") for each in about)


def is_about_events(link: Link) -> bool:
    """Whether every name of which anything is known is an event."""
    known = [own for name in naming.variables(link.tree) if (own := link.setting.environment.about(name))]
    return bool(known) and all(any(_is_called(each, "event") for each in own) for own in known)


def _is_called(known: Known, notion: str) -> bool:
    return isinstance(known.fact, IsNamed) and known.fact.notion == notion
