"""A derivation's record: its page so far, the hypotheses in force, and its named results."""

import re
from collections.abc import Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.check import Outcome, condition_latex
from derivations.check.results import StepResult, Verdict
from derivations.report import page

from . import session
from .declaration import Context, Declaration, needed
from .evidence import Evidence, pruned, step_result
from .expression import Claim, free_through
from .result import Result
from .sentences import phrase, run_together, sentence


def require_slug(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]*", name):
        raise ValueError(f"{name!r} cannot name a page or a result: use letters, digits and hyphens")
    return name


def require_text(words: str) -> str:
    if not isinstance(words, str):
        raise TypeError(f"a title, a reason or a caption is a string, and `{words}` is not")
    return words


class Sheet:
    def __init__(self, name: str, title: str) -> None:
        self.name, self.title = require_slug(name), title
        self.blocks: list[page.Block] = []
        self.hypotheses: list[Claim] = []
        self.results: dict[str, Result] = {}
        self._shown: dict[str, Declaration] = {}
        self._lasting: int | None = None  # how many hypotheses came before the first section

    def as_page(self) -> page.Page:
        blocks = (
            page.Givens(run_together(each.sentences)) if isinstance(each, page.Givens) else each for each in self.blocks
        )
        return page.Page(self.name, self.title, tuple(blocks))

    def section(self, heading: str) -> None:
        if self._lasting is None:
            self._lasting = len(self.hypotheses)
        del self.hypotheses[self._lasting :]
        self.blocks.append(page.Heading(require_text(heading)))

    def introduce(self, context: Context, *trees: t.Node, at: int | None = None) -> int:
        """Say what the trees need and the page has not yet said, before block `at`. Returns the blocks added."""
        free = {symbol for tree in trees for symbol in free_through(tree, context)}
        sentences = []
        for declaration in needed(context, *trees):
            # Sizes and bound indices explain themselves.
            silent = declaration.symbols[0] not in free if declaration.is_index else _is_size(declaration)
            if not silent and self.learn(declaration):
                sentences.append(sentence(declaration))
        return self._state(sentences, len(self.blocks) if at is None else at)

    def learn(self, declaration: Declaration) -> bool:
        """Note that the page has made this declaration. Returns whether that is news."""
        news = any(self._shown.get(symbol.name) != declaration for symbol in declaration.symbols)
        self._shown.update((symbol.name, declaration) for symbol in declaration.symbols)
        return news

    def _state(self, sentences: Sequence[str], at: int) -> int:
        if not sentences:
            return 0
        if at and isinstance(above := self.blocks[at - 1], page.Givens):
            self.blocks[at - 1] = page.Givens((*above.sentences, *sentences))
            return 0
        self.blocks.insert(at, page.Givens(tuple(sentences)))
        return 1

    def assume(self, claim: Claim) -> None:
        t.require_well_formed(claim.statement)
        if claim not in self.hypotheses:
            self.introduce(claim.context, claim.statement)
            self._state([f"Assume {phrase(claim.statement)}."], len(self.blocks))
            self.hypotheses.append(claim)

    def display(
        self,
        claim: Claim,
        outcome: Outcome,
        reason: str,
        *,
        below: page.Chain | None = None,
        implied: bool = False,
        expected: bool = False,
    ) -> page.Chain:
        """Write a step: under the display `below` if that is still the last thing on the page, or else on its own."""
        require_text(reason)
        result = step_result(claim.statement, outcome, self.name, expected)
        left, right = _sides(claim.statement)
        row = page.Row(page.Formula(result.lhs, left), result.relation, page.Formula(result.rhs, right), reason, result)
        if below is not None and self.blocks[-1] is below:
            self.introduce(claim.context, claim.statement, at=len(self.blocks) - 1)
            row = replace(row, implied=True) if implied else replace(row, lhs=None)
            self.blocks[-1] = chain = page.Chain((*below.rows, row))
        else:
            self.introduce(claim.context, claim.statement)
            self.blocks.append(chain := page.Chain((replace(row, implied=implied),)))
        session.announce(result)
        return chain

    def fact(self, text: str, reason: str, result: StepResult) -> None:
        self.blocks.append(page.Fact(require_text(text), require_text(reason), result))
        session.announce(result)

    def conclude(self, name: str, text: str, verdict: Verdict, evidence: Evidence | None) -> Result:
        if require_slug(name) in self.results:
            raise ValueError(f"{self.name} already has a result called {name!r}")
        evidence = evidence and pruned(evidence)
        result = self.results[name] = Result(name, require_text(text), self.name, self.title, verdict, evidence)
        if verdict in (Verdict.PROVED, Verdict.TESTED):
            conditions = tuple(condition_latex(each.statement) for each in result.conditions)
            self.blocks.append(page.Result(name, text, repr(evidence.claim) if evidence else "", conditions, verdict))
        return result


def _is_size(declaration: Declaration) -> bool:
    symbol = declaration.symbols[0]
    return isinstance(symbol, t.Symbol) and symbol.domain == t.NATURALS and not symbol.parameters


def _sides(statement: t.Statement) -> tuple[t.Node | None, t.Node | None]:
    match statement:
        case t.Relation(_, lhs, rhs):
            return lhs, rhs
        case t.Definition(_, body):
            return None, body
        case t.Distributed(_, law):
            return None, law
    return None, None
