"""What is asked about the failed links of a chain, and what is answered. Places count within the text of a formula."""

from functools import cached_property
from typing import Any, NamedTuple

from derivations.check.results import Options
from derivations.read.forms import Syntax
from derivations.records import record

from ..jobs import digest
from ..obligation import Obligation


class Side(NamedTuple):
    tree: Syntax
    text: str  # of its formula

    @property
    def key(self) -> tuple[int, str]:
        return self.tree.start, self.text[self.tree.start : self.tree.end]


@record
class Failure:
    obligation: Obligation  # with only the attempts that failed, the most telling first
    text: str
    left_texts: tuple[str, ...]  # for each attempt, the formula in which its left side stands
    editable: tuple[str, ...]
    nearby: tuple[Side, ...]
    strangers: tuple[str, ...]
    is_first: bool
    is_concluded: bool
    is_row: bool  # of an equation being solved
    wants_hint: bool
    is_certain: bool = False  # its givens are complete, so it is wrong and only a fix is wanted
    is_likely: bool = False  # so little is in doubt that any edit in the same names shows a slip
    is_excused: bool = False  # something unread would explain any edit but that of a mark
    is_local: bool = False  # only the parts that changed could be evaluated

    @property
    def key(self) -> str:
        trees = [(each.claim.left, each.claim.right) for each in self.obligation.attempts]
        sides = [
            (Side(left, text).key, Side(right, self.text).key)
            for (left, right), text in zip(trees, self.left_texts, strict=True)
        ]
        flags = (
            self.is_first,
            self.is_concluded,
            self.is_certain,
            self.is_likely,
            self.is_excused,
            self.is_local,
            self.is_row,
            self.wants_hint,
        )
        return repr(
            (self.obligation.key, sides, self.editable, [each.key for each in self.nearby], self.strangers, flags)
        )


class Mend(NamedTuple):
    """`new` in the place of `text[start:end]`, or of the sign."""

    part: str
    start: int
    end: int
    new: str
    slip: str


@record
class Advice:
    mend: Mend | None = None
    shares: int = 0  # 1 if its mend repairs the next link too, and -1 for that link
    is_confirmed: bool = False  # the failure stood up to a second, careful look
    reason: str = ""  # what that look found
    counterexample: dict[str, Any] | None = None
    remainder: str | None = None  # the LaTeX of what is left after cancelling
    holds_if: str | None = None
    hint: str | None = None  # the sentence for a `given:` comment

    @staticmethod
    def of(data: dict[str, Any]) -> "Advice":
        return Advice(**{**data, "mend": data["mend"] and Mend(*data["mend"])})


@record
class Inquiry:
    """Links that follow one another in a chain, and that all failed. One wrong row breaks two of them."""

    failures: tuple[Failure, ...]

    @cached_property
    def key(self) -> str:
        return digest(repr(["advice", *(each.key for each in self.failures)]))

    def run(self, options: Options) -> list[dict[str, Any]]:
        from .advising import advise

        return [vars(each) for each in advise(self.failures, options)]
