"""What a derivation has shown, as later steps, other scripts and tests see it."""

from dataclasses import dataclass

from derivations import terms as t
from derivations.check.results import Verdict

from .evidence import Evidence, step_of
from .expression import Claim, Expression
from .probability import Distribution


@dataclass(frozen=True, repr=False)
class Result:
    """A claim with all that it rests on. `evidence` is missing if it was decided by exhaustion, and said in `text`."""

    name: str
    text: str
    derivation: str
    derivation_title: str
    verdict: Verdict
    evidence: Evidence | None

    @property
    def claim(self) -> Claim:
        return self.require_evidence().claim

    @property
    def lhs(self) -> Expression:
        """The left side of a relation, or the variable of a law."""
        match self.claim.statement:
            case t.Relation(_, side) | t.Proportional(side) | t.Distributed(side) | t.HasProperty(side):
                return Expression(side, self.claim.context)
        raise TypeError(f"`{self}` has no left side")

    @property
    def rhs(self) -> Expression:
        match self.claim.statement:
            case t.Relation(_, _, side) | t.Proportional(_, side):
                return Expression(side, self.claim.context)
        raise TypeError(f"`{self}` has no right side")

    @property
    def law(self) -> Distribution:
        if not isinstance(self.claim.statement, t.Distributed):
            raise TypeError(f"`{self}` is not about a law")
        return Distribution(self.claim.statement.law, self.claim.context)

    @property
    def conditions(self) -> tuple[Claim, ...]:
        """What must hold besides the givens: what every link behind the result needs in order to be defined."""
        return self.evidence.conditions if self.evidence else ()

    @property
    def givens(self) -> tuple[t.Given, ...]:
        """The declarations, hypotheses and conditions under which the claim holds."""
        evidence = self.require_evidence()
        return step_of(evidence.claim, (*evidence.hypotheses, *evidence.conditions)).givens

    def require_evidence(self) -> Evidence:
        if self.evidence is None:
            raise TypeError(f"the result {self.name!r} was decided by exhaustion, and is no formula")
        return self.evidence

    def __repr__(self) -> str:
        return repr(self.evidence.claim) if self.evidence else self.text

    def _repr_latex_(self) -> str | None:
        return self.evidence.claim._repr_latex_() if self.evidence else None
