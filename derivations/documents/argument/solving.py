"""Equations being solved, where each row must follow from one above it."""

from dataclasses import dataclass, field

from derivations.check import Options, Verdict
from derivations.read.formula import Syntax
from derivations.read.meaning import Fact, head

from . import forms
from .context import Context
from .links import ASSUMED, BEING_SOLVED, HYPOTHESIS, NOT_PROVED, Link
from .outline import Stated
from .slips import flag


@dataclass
class Solving:
    """Equations in force, from which the next row may follow."""

    roots: list[Fact]
    last: Fact
    stated: Stated
    announced: bool  # the words, or a derivative set to zero, say that this is being solved
    has_gap: bool = False  # some row was not shown to follow
    stray: Link | None = None  # the row above, if it did not follow
    before_stray: Fact | None = None
    names: set[str] = field(default_factory=set)


class Rows:
    def __init__(self, context: Context, options: Options) -> None:
        self.context, self.options = context, options
        self.solving: Solving | None = None

    def in_force_for(self, stated: Stated) -> Solving | None:
        solving = self.solving
        if solving is None or not stated.displayed or stated.aside or stated.chain.signs[0].text == "~":
            return None
        shared = solving.names & set(forms.variables(*stated.chain.sides[:2]))
        return solving if shared and stated.chain.connective != "," else None

    def go_on(self, links: list[Link], solving: Solving | None) -> None:
        first, last, stated = links[0], links[-1], links[0].stated
        followed = bool(first.trial and first.trial.attempt.premise) and first.verdict is Verdict.PROVED
        if solving and followed and solving.stray and self._passed_over(solving, first):
            flag(solving.stray, None, self.options, certain=True)
        if solving and first.verdict.is_flagged:
            return
        set_to_zero = last.reason == BEING_SOLVED
        row = last if set_to_zero else first
        is_open = first.verdict is Verdict.UNKNOWN and not head(first.left) and not self.context.form(first.left)
        in_force = set_to_zero or followed or first.reason == HYPOTHESIS or is_open
        unread = forms.obstacle(row.left) or forms.obstacle(row.right)
        if unread or row.sign.text in ("~", "perp", "propto") or not (in_force or (solving and len(links) == 1)):
            self.solving = None
            return
        standing = {Verdict.ASSUMED: ASSUMED, Verdict.PROVED: ""}.get(row.verdict, NOT_PROVED)
        fact = Fact("hypothesis", (row.tree,), f"the equation on line {row.line}" + standing)
        if not in_force and (first.verdict is not Verdict.UNKNOWN or head(first.left)):
            self.solving = solving if solving and solving.stated.formula is stated.formula else None
            return
        earlier = solving or (self.solving if stated.chain.connective == "," else None)
        if earlier is None or (set_to_zero and earlier.stated.formula is not stated.formula):
            self.solving = Solving([fact], fact, stated, set_to_zero, names=set(forms.variables(row.tree)))
            return
        same_display = earlier.stated.formula is stated.formula
        earlier.stray, earlier.before_stray = (first, earlier.last) if first.failed and same_display else (None, None)
        earlier.roots += [] if followed else [fact]
        earlier.has_gap |= row.verdict is Verdict.UNKNOWN
        earlier.last, earlier.stated = fact, stated
        earlier.names.update(forms.variables(row.tree))
        self.solving = earlier

    @staticmethod
    def _passed_over(solving: Solving, link: Link) -> bool:
        """Whether this row follows from the one two above, and the row between is no separate equation."""
        stray = solving.stray
        assert stray is not None and link.trial is not None and solving.before_stray is not None
        return (
            solving.announced
            and link.stated.formula is stray.stated.formula
            and link.trial.attempt.premise == solving.before_stray.label
            and stray.failed
            and stray.report is None
            and _shares_a_side(stray.tree, link.tree)
        )


def _shares_a_side(one: Syntax, other: Syntax) -> bool:
    return any(side in other.parts and not forms.is_zero(side) for side in one.parts)
