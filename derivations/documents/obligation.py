"""What is handed to the engines for one link, and what comes back. Neither knows a file, a line or a label."""

from dataclasses import field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from derivations.check.results import Options
from derivations.read.meaning.facts import Fact
from derivations.read.meaning.reading import Claim, Convention
from derivations.records import record
from derivations.report.codes import CODES, Code

from .jobs import digest, digest_of


class Way(StrEnum):
    """How an attempt would justify its link."""

    AS_WRITTEN = auto()
    CONTINUED = auto()  # from what the left side was last said to equal
    FROM_ROWS = auto()  # from the equations in `premises`
    PUT_IN = auto()  # with the equations in `premises` put into the claim, as an author does
    PUT_BACK = auto()  # the claim gives an unknown a value, at which the first of `premises` must hold
    OTHER_FORMS = auto()  # with other forms of the definitions. Only a proof counts
    RECENT = auto()  # without the facts of earlier parts, if they leave the link unread or without values
    ALONE = auto()  # with shapes alone, if the facts keep the engines from deciding it
    BARE = auto()  # the same, and without what earlier parts said. Only a proof counts
    INSIDE = auto()  # the same, for what stands under a sum that both sides have
    INSIDE_OPTIMUM = auto()  # or under an optimum, which a condition on the values would move

    @property
    def only_proves(self) -> bool:
        return self in (Way.OTHER_FORMS, Way.BARE, Way.INSIDE, Way.INSIDE_OPTIMUM)


@record
class Attempt:
    way: Way
    claim: Claim
    facts: tuple[Fact, ...]
    premises: tuple[Fact, ...] = ()  # those of the facts that are earlier relations

    @cached_property
    def key(self) -> str:
        parts = (self.claim, *self.facts, self.way, *self.premises)
        return digest("".join(map(digest_of, parts)))


@record
class Obligation:
    """The link is proved if one attempt is. Otherwise the first that can be read tells what is wrong."""

    attempts: tuple[Attempt, ...]
    conventions: tuple[Convention, ...] = ()  # those that the text announces
    oblong: tuple[str, ...] = ()  # matrices that a reading may not make square
    search: bool = True  # whether more than a glance is spent on a counterexample
    ruled_out: tuple[Convention, ...] = ()  # conventions that the formula does not allow

    @cached_property
    def key(self) -> str:
        return digest(
            repr(([each.key for each in self.attempts], self.conventions, self.ruled_out, self.oblong, self.search))
        )

    def run(self, options: Options) -> dict[str, Any]:
        from .discharge import discharge  # a run that is wholly cached never loads the engines

        return vars(discharge(self, options))


class Gap(NamedTuple):
    """Why a step that fails as read may yet be right."""

    code: Code
    words: str
    spares_marks: bool = False  # it would not explain a wrong sign, or a lost power, inverse or logarithm


class Status(StrEnum):
    PROVED = auto()
    TESTED = auto()
    OPEN = auto()
    UNREAD = auto()
    FALSE = auto()  # in every reading
    ILL_FORMED = auto()


@record
class Judgement:
    status: Status
    reason: str
    attempt: int = 0  # the one that this is about
    code: Code | None = None  # why it is open
    cause: str = ""  # the same, more finely: the name of a `Cause`
    used: list[int] = field(default_factory=list)  # facts, by their place in the attempt
    unused: list[int] = field(default_factory=list)  # facts about its names that could not be read
    gap: str = ""  # what the reading had to guess, if it is not proved
    conditions: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    confirmed: bool = False
    is_local: bool = False  # only the parts that changed were seen to differ
    stray: bool = False  # an index is used outside its sum
    remainder: str | None = None
    failing: list[int] = field(default_factory=list)  # every attempt that was seen to fail

    @staticmethod
    def of(data: dict[str, Any]) -> "Judgement":
        return Judgement(**{**data, "status": Status(data["status"]), "code": data["code"] and CODES[data["code"]]})

    @property
    def is_proved(self) -> bool:
        return self.status is Status.PROVED

    @property
    def has_failed(self) -> bool:
        return self.status in (Status.FALSE, Status.ILL_FORMED)
