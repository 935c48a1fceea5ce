"""A relation sign of a document, and the report on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from derivations.check import StepResult, Verdict
from derivations.read.formula import Sign, Syntax
from derivations.read.meaning import Reading
from derivations.read.meaning.names import plainly
from derivations.terms import latex

from .outline import Stated
from .trials import Trial

# How the label of an earlier equation ends.
ASSUMED = ", which is assumed"
NOT_PROVED = ", which is not proved"
# The reasons of assumed links that stay in force.
BEING_SOLVED = "the equation being solved"
HYPOTHESIS = "a hypothesis"
SPELLINGS = {
    "~": r"\sim",
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "perp": r"\perp",
    "propto": r"\propto",
    "in": r"\in",
}


@dataclass(eq=False)
class Link:
    stated: Stated
    position: int
    verdict: Verdict = Verdict.UNKNOWN
    reason: str = ""
    trial: Trial | None = None  # the one that proved it, or else the most telling
    direct: Trial | None = None  # the link as written, if that fails too and `trial` starts from an earlier equation
    unsettled: str | None = None  # an earlier equation that may be what makes it hold
    strangers: frozenset[str] = frozenset()  # its names that the document writes nowhere else
    is_recorded: bool = False  # it was put into the context as a hypothesis
    report: StepResult | None = None  # set when it is flagged, or has a hint

    @property
    def sign(self) -> Sign:
        return self.stated.chain.signs[self.position]

    @property
    def left(self) -> Syntax:
        return self.stated.chain.sides[self.position]

    @property
    def right(self) -> Syntax:
        return self.stated.chain.sides[self.position + 1]

    @property
    def tree(self) -> Syntax:
        return self.stated.chain.link(self.position)

    @property
    def line(self) -> int:
        return self.stated.formula.position(self.sign.start).line

    @property
    def reading(self) -> Reading | None:
        return self.trial.reading if self.trial else None

    @property
    def failed(self) -> bool:
        return self.verdict is Verdict.UNKNOWN and self.trial is not None and self.trial.failed

    @property
    def unproved_support(self) -> str | None:
        """What its proof leans on that is neither proved nor assumed."""
        return next((use for use in self.result().uses if use.endswith(NOT_PROVED)), None)

    def guesses_a_scalar(self, names: Iterable[str]) -> bool:
        """Whether one of them is a scalar only for want of a declaration."""
        return self.reading is not None and "a scalar" in map(self.reading.inferred.get, names)

    def text(self, side: Syntax) -> str:
        return self.stated.formula.text[side.start : side.end]

    def settle(self, verdict: Verdict, reason: str) -> None:
        self.verdict, self.reason = verdict, reason

    def result(self) -> StepResult:
        formula, sign = self.stated.formula, self.sign
        result = self.report or StepResult(
            formula.source.file,
            *formula.position(sign.start),
            relation=SPELLINGS.get(
                sign.text, sign.text if sign.text[0] in "=<>:" else formula.text[sign.start : sign.end]
            ),
            lhs=formula.written(self.left.start, self.left.end),
            rhs=formula.written(self.right.start, self.right.end),
            verdict=self.verdict,
            reason=self.reason,
            cell=formula.source.cell,
        )
        result = replace(result, verdict=self.verdict, reason=plainly(self.reason))
        if self.trial is None or self.verdict in (Verdict.UNKNOWN, Verdict.ASSUMED):
            return result
        outcome = self.trial.outcome
        uses = [given.label for given in outcome.uses if given.label]
        if anchor := self.trial.attempt.anchor:
            standing = {"assumed": ASSUMED, "unproved": NOT_PROVED}.get(anchor.standing, "")
            uses.append(f"the equation on line {anchor.line}{standing}")
        return replace(
            result,
            uses=tuple(dict.fromkeys(uses)),
            conditions=tuple(plainly(latex(each)) for each in outcome.conditions),
            counterexample=outcome.counterexample,
        )
