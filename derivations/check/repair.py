"""Choosing, among small edits of a wrong step, those that make it provable."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from derivations import refute
from derivations.terms import (
    ONE,
    TWO,
    Add,
    Div,
    Given,
    IllFormed,
    Inverse,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Range,
    Relation,
    Step,
    Symbol,
    Term,
    Transpose,
    Unsupported,
    add,
    bound_symbols,
    children,
    free_symbols,
    map_children,
    multiply,
    number,
    require_well_formed,
    subtract,
    symbols_in,
)

from .limits import MOST_EDITS, MOST_REPAIR_PROOFS, MOST_SCREEN_WORK
from .results import Options, Verdict
from .verdict import check_step


class RepairJudge:
    """Says whether an edited step is proved. Most edits are wrong, and fall to a few cached instances."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._screens: dict[tuple[Given, ...], refute.Screen] = {}
        self._proofs_left = MOST_REPAIR_PROOFS

    @property
    def exhausted(self) -> bool:
        return self._proofs_left <= 0 or sum(each.work for each in self._screens.values()) > MOST_SCREEN_WORK

    def screens(self, step: Step) -> bool:
        """Whether it is worth a proof."""
        try:
            require_well_formed(step.claim)
            if step.givens not in self._screens:
                self._screens[step.givens] = refute.Screen(step.givens, self._options.seed)
            return not self.exhausted and self._screens[step.givens].passes(step.claim)
        except (IllFormed, Unsupported):
            return False

    def accepts(self, step: Step) -> bool:
        if not self.screens(step):
            return False
        self._proofs_left -= 1
        return check_step(step, self._options, search=False).verdict is Verdict.PROVED


def suggest_fix(step: Step, options: Options = Options()) -> Relation | None:  # noqa: B008
    """A proved relation one small edit from a wrong one that has no source text, as in a script."""
    claim = step.claim
    if not isinstance(claim, Relation):
        return None
    judge = RepairJudge(options)
    mentioned = dict.fromkeys(symbols_in(claim) + tuple(s for given in step.givens for s in free_symbols(given)))
    values = [symbol for symbol in mentioned if not symbol.parameters]
    for rhs in islice(_edited(claim.rhs, values), MOST_EDITS):
        if rhs != claim.lhs and judge.accepts(replace(step, claim=(repaired := replace(claim, rhs=rhs)))):
            return repaired
    return None


def _edited(tree: Node, symbols: list[Symbol]) -> Iterator[Term]:
    """Every term that differs from `tree` in one place."""
    if isinstance(tree, Term) and not (isinstance(tree, Symbol) and tree.parameters):
        yield from _slips(tree, symbols)
    for position, child in enumerate(children(tree)):
        if child in bound_symbols(tree):
            continue
        for new in _edited(child, symbols):
            parts = iter([new if at == position else old for at, old in enumerate(children(tree))])
            edited = map_children(tree, lambda _, parts=parts: next(parts))  # type: ignore[misc]
            if isinstance(edited, Term):
                yield edited


def _slips(term: Term, symbols: list[Symbol]) -> Iterable[Term]:
    match term:
        case Neg(inner) | Transpose(inner) | Inverse(inner) | Pow(inner) | Div(inner):
            yield inner
        case Add(terms):
            yield from (add(*terms[:at], *terms[at + 1 :]) for at in range(len(terms)))
        case Mul(factors):
            for at in range(len(factors)):
                yield multiply(*factors[:at], *factors[at + 1 :])
                yield multiply(*factors[:at], *reversed(factors[at : at + 2]), *factors[at + 2 :])
        case Number(value):
            yield from (number(value + 1), number(value - 1))
        case Symbol(_, domain):
            yield from (other for other in symbols if other != term and type(other.domain) is type(domain))
            if isinstance(domain, Range):
                yield from (subtract(term, ONE), add(term, ONE))
    yield from (Neg(term), Transpose(term), Inverse(term), Pow(term, TWO), Mul((TWO, term)), Div(term, TWO))
    for size in symbols:
        if isinstance(size.domain, Range):
            for factor in (size, Div(ONE, size), Div(subtract(size, ONE), size), Div(size, subtract(size, ONE))):
                yield Mul((factor, term))
