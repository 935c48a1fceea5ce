"""A derivation: givens, definitions, and chains of checked steps, in the order of the blackboard."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from types import MappingProxyType
from typing import Any, TypeVar

from derivations import terms as t
from derivations.check import Outcome
from derivations.check.results import Counterexample, StepResult, Verdict
from derivations.report.causes import code_of
from derivations.report.page import Page, Prose, Use

from . import session
from .chains import Chain, Equation, Lemmas, Shown, lemmas_in
from .claims import as_claim
from .computing import solution
from .declaration import Declaration, latex_name, merge, needed
from .evidence import judge, step_result
from .expression import Claim, Expression, Family, Operand, lift, lifted, relation, symbol_of
from .from_sympy import claims_from
from .limits import MOST_CASES
from .probability import several
from .result import Result
from .reuse import Instance
from .sheet import Sheet, require_text
from .symbols import Declared, Set

Case = TypeVar("Case")


class Derivation:
    """Checks each step as it is written, and keeps the page. In texts and reasons, only `$...$` is LaTeX."""

    def __init__(self, title: str, *, name: str | None = None) -> None:
        slug = "-".join(re.findall(r"[^\W_]+", require_text(title).lower())) or "derivation"
        self._sheet = Sheet(name or slug, title)
        session.register(self._sheet.as_page)

    @property
    def page(self) -> Page:
        return self._sheet.as_page()

    @property
    def steps(self) -> tuple[StepResult, ...]:
        return self.page.steps

    @property
    def results(self) -> Mapping[str, Result]:
        return MappingProxyType(self._sheet.results)

    def __getitem__(self, name: str) -> Result:
        if name not in self.results:
            raise KeyError(f"{self._sheet.name} has no result {name!r}: it has {', '.join(self.results) or 'none'}")
        return self.results[name]

    def say(self, text: str) -> None:
        """A paragraph."""
        self._sheet.blocks.append(Prose(" ".join(require_text(text).split())))

    def section(self, heading: str) -> None:
        """A heading. What is assumed under it holds until the next one."""
        self._sheet.section(heading)

    def let(self, *symbols: Operand) -> None:
        """Put these declarations on the page now, rather than before the first step that needs them."""
        for each in symbols:
            declared = each if isinstance(each, Family | Set) else lift(each)
            self._sheet.introduce(declared.context, *declared.context[-1].symbols)

    def assume(self, *hypotheses: Any) -> None:
        for each in hypotheses:
            self._sheet.assume(as_claim(each))

    def define(
        self, name: str, body: Operand, *parameters: Operand, given: Operand = None, reason: str = ""
    ) -> Declared:
        """A new symbol for `body`: with parameters, a family or a function. Derivatives and sums see through it.

        The parameters in `given` come last, and are written after a bar.
        """
        bar = None if given is None else len(parameters)
        parameters = (*parameters, *several(given))
        value, *arguments = lifted(body, *parameters)
        variables = tuple(map(symbol_of, arguments))
        context = merge(value.context, *(each.context for each in arguments))
        symbol = t.Symbol(latex_name(name), t.shape_of(value.term), tuple(each.domain for each in variables))
        symbol = symbol if bar is None else replace(symbol, subscripts=0, bar=bar)
        definition = t.Definition(symbol, value.term, variables)
        declaration = Declaration((symbol,), (name,), (definition,))
        whole = merge(context, (declaration,))
        self._sheet.introduce(context, definition)
        self._sheet.learn(declaration)
        self._sheet.display(Claim(definition, whole), Outcome(Verdict.ASSUMED, "a definition"), reason)
        return Family(symbol, needed(whole, symbol)) if variables else Expression(symbol, whole)

    def chain(self, first: Operand) -> Chain:
        """Start a chain at this line."""
        return Chain(self._sheet, lift(first))

    def equation(self, equation: Any, reason: str = "") -> Equation:
        """Start from an equation that is taken as given, and draw consequences from it."""
        return Equation(self._sheet, as_claim(equation), reason)

    def solve(self, equation: Any, unknown: Operand, name: str, reason: str = "") -> Expression:
        """Compute a solution, define `name` as it, and check it by putting it back. There may be other solutions."""
        claim, variable = as_claim(equation), lift(unknown)
        value = solution(claim, variable, self._sheet.hypotheses)
        found: Expression = self.define(name, value, reason=reason or f"solve for ${variable}$")
        lhs, rhs = (Expression(side, claim.context).subs(variable, found) for side in claim.statement.fields()[1:])
        self.claim(relation("=", lhs, rhs), "it meets the equation")
        return found

    def claim(self, claim: Any, reason: str = "", *, using: Lemmas = ()) -> Shown:
        """One step of any kind: a relation, a law, an independence, a property."""
        stated = as_claim(claim)
        outcome, evidence = judge(stated, self._sheet.hypotheses, lemmas_in(using))
        self._sheet.display(stated, outcome, reason)
        return Shown(self._sheet, evidence)

    def refute(self, claim: Any, reason: str = "") -> StepResult:
        """A step that is wrong on purpose. The script fails unless it is shown to be."""
        stated = as_claim(claim)
        outcome, _ = judge(stated, self._sheet.hypotheses)
        return self._sheet.display(stated, outcome, reason, expected=True).rows[-1].result

    def exhaust(
        self,
        text: str,
        cases: Iterable[Case],
        holds: Callable[[Case], bool],
        reason: str = "",
        *,
        describe: Callable[[Case], str] = str,
        expected_wrong: bool = False,
    ) -> Shown:
        """The statement `text`, decided by trying `holds` on every case of a finite domain. Both are trusted."""
        outcome = _exhausted(cases, holds, describe)
        place = session.caller()
        result = StepResult(
            place.file,
            place.line,
            place.column,
            relation="",
            lhs=text,
            rhs="",
            verdict=outcome.verdict,
            reason=outcome.reason,
            counterexample=outcome.counterexample,
            derivation=self._sheet.name,
            expected=expected_wrong,
            code=code_of(outcome),
            confirmed=True if outcome.verdict is Verdict.PROVED else None,  # every case was tried
        )
        self._sheet.fact(text, reason, result)
        return Shown(self._sheet, verdict=outcome.verdict)

    def use(self, result: Result, /, **values: Operand) -> Result:
        """Another derivation's result, with its givens and conditions; `values` replace its symbols, by name."""
        if not isinstance(result, Result):
            raise TypeError(f"`{result}` is not a result: name a chain or a claim with `.result`, or take `D[name]`")
        cited = (result.derivation, result.derivation_title, result.name, result.text)
        if result.evidence is None and not values:
            self._sheet.blocks.append(Use(*cited, ""))
            return result
        evidence = result.require_evidence()
        instance = Instance(evidence, values)
        for hypothesis in filter(instance.leaves_alone, evidence.hypotheses):
            self._sheet.assume(instance.claim(hypothesis))
        if not values:
            self._sheet.introduce(evidence.context, evidence.claim.statement)
            self._sheet.blocks.append(Use(*cited, repr(evidence.claim)))
            return result
        outcome, evidence = instance.establish(evidence, self._sheet.hypotheses)
        self._sheet.introduce(evidence.claim.context, evidence.claim.statement)
        self._sheet.blocks.append(Use(*cited, ""))
        self._sheet.display(evidence.claim, outcome, "in these symbols")
        return Result(result.name, result.text, result.derivation, result.derivation_title, evidence.verdict, evidence)

    def conclude(self, used: Result, name: str, text: str) -> Result:
        """Name what `use` gave as a result of this derivation."""
        return self._sheet.conclude(name, text, used.verdict, used.evidence)

    def __repr__(self) -> str:
        return f"<Derivation {self._sheet.name}: {len(self.steps)} steps>"

    def _repr_markdown_(self) -> str:
        return _for_notebook(self.page)


def _for_notebook(shown: Page | StepResult) -> str:
    from derivations.report.pages.as_markdown import for_notebook  # slow to import, and only a notebook needs it

    return for_notebook(shown)


def _exhausted(cases: Iterable[Case], holds: Callable[[Case], bool], describe: Callable[[Case], str]) -> Outcome:
    count = 0
    for count, case in enumerate(islice(cases, MOST_CASES + 1), 1):
        if count > MOST_CASES:
            return Outcome(Verdict.UNKNOWN, f"there are more cases than the limit of {MOST_CASES:,}")
        answer = holds(case)
        if answer not in (True, False):
            raise TypeError(f"`holds` must answer True or False, not {answer!r}")
        if not answer:
            found = Counterexample({r"\text{case}": describe(case)}, "", "")
            return Outcome(Verdict.REFUTED, f"it fails in case {count}", counterexample=found)
    if not count:
        return Outcome(Verdict.UNKNOWN, "there are no cases, so it says nothing")
    few = {1: "by direct computation", 2: "holds in both cases"}
    return Outcome(Verdict.PROVED, few.get(count, f"holds in all {count} cases"))


class _Answer(StepResult):
    def __bool__(self) -> bool:
        # Or `assert check_claim(...)` could never fail.
        return self.verdict is Verdict.PROVED

    def __repr__(self) -> str:
        return session.describe(self)

    def _repr_markdown_(self) -> str:
        return _for_notebook(self)


def check_claim(claim: Any, *givens: Any) -> StepResult:
    """The verdict on one claim, under its symbols' declarations and these givens. It is true only if proved."""
    stated, *hypotheses = claims_from(claim, *givens)
    outcome, _ = judge(stated, hypotheses)
    result = step_result(stated.statement, outcome, None)
    session.keep(result)
    return _Answer(**vars(result))
