"""Chains of relations, and equations being solved: one idea and one short reason a step."""

from dataclasses import replace
from typing import Any, Self

from derivations import terms as t
from derivations.check import Outcome
from derivations.check.results import Verdict
from derivations.report import page

from .claims import as_claim
from .computing import computed, rewritten, solution, unbracketed
from .declaration import merge
from .evidence import Evidence, joined, judge, weakest
from .expression import Claim, Expression, Operand, fitted, lift, lifted, relation, symbol_of
from .result import Result
from .sheet import Sheet

Lemmas = Any  # an earlier chain, claim or result, or a list of them


class Shown:
    """Something that a derivation has shown, which later steps may use, and which can be named as a result."""

    def __init__(self, sheet: Sheet, evidence: Evidence | None = None, verdict: Verdict = Verdict.UNKNOWN) -> None:
        self._sheet, self._evidence, self._verdict = sheet, evidence, verdict

    @property
    def evidence(self) -> Evidence | None:
        return self._evidence

    def result(self, name: str, text: str = "") -> Result:
        """Name it, for other scripts and for tests. `text` is its caption on the page, by default the name."""
        evidence = self.evidence
        return self._sheet.conclude(name, text or name, evidence.verdict if evidence else self._verdict, evidence)

    def __repr__(self) -> str:
        return repr(self.evidence.claim) if self.evidence else str(self._verdict)

    def _repr_latex_(self) -> str | None:
        return self.evidence.claim._repr_latex_() if self.evidence else None


def lemmas_in(using: Lemmas) -> list[Evidence]:
    found = []
    for each in using if isinstance(using, tuple | list) else [using]:
        if not isinstance(each, Shown | Result) or each.evidence is None:
            raise TypeError(f"`{each}` is not a formula that has been shown: use a chain, a claim or a result")
        found.append(each.evidence)
    return found


class _Display(Shown):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._block: page.Chain | None = None
        self._rows: list[str] = []
        self._links: list[Evidence] = []

    def _judge(self, claim: Claim, hypotheses: list[Claim], using: Lemmas) -> Outcome:
        """Check one more link. It is no link of this display if it holds only where an earlier one does not."""
        outcome, evidence = judge(claim, hypotheses, lemmas_in(using))
        links = [*self._links, evidence]
        if weakest(link.verdict for link in links) is not weakest([joined(claim, links).verdict]):
            needs = " and ".join(f"`{each}`" for each in evidence.conditions)
            reason = f"it needs {needs}, and no values were found that also meet what the steps above need"
            outcome, evidence = Outcome(Verdict.UNKNOWN, reason), replace(evidence, verdict=Verdict.UNKNOWN)
        self._links.append(evidence)
        return outcome

    def _write(self, claim: Claim, outcome: Outcome, reason: str, implied: bool = False) -> None:
        self._block = self._sheet.display(claim, outcome, reason, below=self._block, implied=implied)
        lhs, sign, rhs = t.latex_sides(claim.statement)
        opening = rf"\Rightarrow {lhs}" if implied else "" if self._rows else lhs
        mark = "" if outcome.verdict is Verdict.PROVED else rf" && \text{{({outcome.verdict})}}"
        self._rows.append(f"{opening} &{sign} {rhs}{mark}")

    def _repr_latex_(self) -> str | None:
        rows = r" \\ ".join(self._rows)
        return rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$" if rows else None


class Chain(_Display):
    """a = b <= c. Each method adds a link, checks it, and returns the chain; `rhs` is the last line so far."""

    def __init__(self, sheet: Sheet, first: Expression) -> None:
        super().__init__(sheet)
        self.lhs = self.rhs = first
        self._sign: t.Sign = "="

    @property
    def evidence(self) -> Evidence:
        if not self._links:
            raise ValueError(f"the chain that starts at `{self.lhs}` has no step yet")
        return joined(relation(self._sign, self.lhs, self.rhs), self._links)

    def eq(self, rhs: Operand, reason: str = "", *, using: Lemmas = ()) -> Self:
        return self._link("=", rhs, reason, using)

    def le(self, rhs: Operand, reason: str = "", *, using: Lemmas = ()) -> Self:
        return self._link("<=", rhs, reason, using)

    def ge(self, rhs: Operand, reason: str = "", *, using: Lemmas = ()) -> Self:
        return self._link(">=", rhs, reason, using)

    def lt(self, rhs: Operand, reason: str = "", *, using: Lemmas = ()) -> Self:
        return self._link("<", rhs, reason, using)

    def gt(self, rhs: Operand, reason: str = "", *, using: Lemmas = ()) -> Self:
        return self._link(">", rhs, reason, using)

    def compute(self, reason: str = "") -> Self:
        """Carry out the derivatives and moments of the last line, and multiply out."""
        return self._changed(computed(self.rhs, self._sheet.hypotheses), reason, ())

    def unfold(self, *defined: Operand, reason: str = "") -> Self:
        """Write out these definitions in the last line."""
        wanted = [symbol_of(each) for each in defined]
        definitions = [each.definition for each in self.rhs.context if each.definition]
        chosen = [t.Given(each) for each in definitions if each.symbol in wanted]
        names = " and ".join(f"${each.name}$" for each in wanted)
        opened = Expression(unbracketed(t.unfold(self.rhs.term, chosen)), self.rhs.context)
        return self._changed(opened, reason or f"definition of {names}", ())

    def rewrite(self, using: Lemmas, reason: str = "") -> Self:
        """Put the right side of each earlier equation wherever the last line has its left side."""
        term, context = self.rhs.term, self.rhs.context
        for lemma in lemmas_in(using):
            if not isinstance(equation := lemma.claim.statement, t.Relation) or equation.sign != "=":
                raise TypeError(f"`{lemma.claim}` is not an equation")
            term, context = rewritten(term, equation.lhs, equation.rhs), merge(context, lemma.claim.context)
        return self._changed(Expression(term, context), reason, using)

    def _changed(self, rhs: Expression, reason: str, using: Lemmas) -> Self:
        if rhs.term == self.rhs.term:
            raise ValueError(f"this step leaves `{rhs}` as it is")
        return self._link("=", rhs, reason, using)

    def _link(self, sign: t.Sign, rhs: Operand, reason: str, using: Lemmas) -> Self:
        overall, last = _compose(self._sign, sign), fitted(lifted(self.rhs, rhs)[1], self.rhs)
        claim = relation(sign, self.rhs, last)
        outcome = self._judge(claim, self._sheet.hypotheses, using)
        self._sign, self.rhs = overall, last
        self._write(claim, outcome, reason)
        return self

    def __repr__(self) -> str:
        return super().__repr__() if self._links else repr(self.lhs)

    def _repr_latex_(self) -> str | None:
        return super()._repr_latex_() or rf"$\displaystyle {self.lhs}$"


def _compose(first: t.Sign, second: t.Sign) -> t.Sign:
    if "=" in (first, second):
        return second if first == "=" else first
    if first[0] != second[0]:
        raise ValueError(f"a chain that has `{first}` cannot go on with `{second}`: nothing would follow from it")
    return min(first, second, key=len)


class Equation(_Display):
    """An equation being solved. Its first row is assumed, and each later one must follow from the row above."""

    def __init__(self, sheet: Sheet, first: Claim, reason: str) -> None:
        super().__init__(sheet)
        t.require_well_formed(first.statement)
        self._first = self._last = first
        self._write(first, Outcome(Verdict.ASSUMED, "the equation being solved"), reason)

    @property
    def lhs(self) -> Expression:
        return self._side(0)

    @property
    def rhs(self) -> Expression:
        return self._side(1)

    def _side(self, position: int) -> Expression:
        if not isinstance(row := self._last.statement, t.Relation):
            raise TypeError(f"`{self._last}` has no sides")
        return Expression((row.lhs, row.rhs)[position], self._last.context)

    @property
    def evidence(self) -> Evidence:
        """The last row, on condition of the first."""
        if not self._links:
            raise ValueError(f"nothing has been drawn from `{self._first}` yet")
        rows = [self._first, *(link.claim for link in self._links)]
        whole = joined(self._last, self._links)
        return replace(
            whole,
            hypotheses=tuple(each for each in whole.hypotheses if each not in rows),
            conditions=(self._first, *whole.conditions),
            links=(),
        )

    def implies(self, claim: Any, reason: str = "", *, using: Lemmas = ()) -> Self:
        row = as_claim(claim)
        outcome = self._judge(row, [*self._sheet.hypotheses, self._last], using)
        self._last = row
        self._write(row, outcome, reason, implied=True)
        return self

    def solve(self, unknown: Operand, reason: str = "") -> Self:
        """Compute the row `unknown = ...`."""
        found = solution(self._last, lift(unknown), self._sheet.hypotheses)
        return self.implies(relation("=", unknown, found), reason or f"solve for ${unknown}$")

    def __repr__(self) -> str:
        return repr(self._last)
