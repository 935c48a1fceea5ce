"""What a derivation has shown, as later steps, other scripts and tests see it."""

from dataclasses import dataclass
from typing import Any

from derivations import terms as t
from derivations.check.results import Verdict

from .declaration import keyword_name, keywords, needed
from .evidence import Evidence, step_of
from .expression import Claim, Expression, Family
from .probability import Distribution
from .symbols import Set, split_names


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

    def symbols(self, names: str) -> Any:
        """Its own symbols, by name, to go on working with them: `U, Sigma = result.symbols("U Sigma")`."""
        context = self.require_evidence().context
        known = {name: symbol for symbol, name in keywords(context).items()}
        found: list[Expression | Family | Set] = []
        for name in split_names(names):
            if (symbol := known.get(keyword_name(name))) is None:
                raise KeyError(f"the result {self.name!r} has no symbol {name}: it has {', '.join(known)}")
            own = needed(context, symbol)
            if isinstance(symbol, t.FiniteSet):
                found.append(Set(symbol, own))
            else:
                found.append(Family(symbol, own) if symbol.parameters else Expression(symbol, own))
        return found[0] if len(found) == 1 else tuple(found)

    def require_evidence(self) -> Evidence:
        if self.evidence is None:
            raise TypeError(f"the result {self.name!r} was decided by exhaustion, and is no formula")
        return self.evidence

    def __repr__(self) -> str:
        return repr(self.evidence.claim) if self.evidence else self.text

    def _repr_latex_(self) -> str | None:
        return self.evidence.claim._repr_latex_() if self.evidence else None
