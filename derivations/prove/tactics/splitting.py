"""Proof by cases: on the sign of what a condition or an absolute value holds, and on a given with "or"."""

from collections.abc import Iterator

from derivations import terms as t

from ..form import NEGATIVE, NONZERO, NULL, POSITIVE
from .reduction import Reduction, Situation

_CASES: dict[int, t.Sign] = {POSITIVE: ">", NEGATIVE: "<", NULL: "="}


def by_cases(situation: Situation) -> Iterator[Reduction]:
    claim, fixed = situation.claim, _must_stay_free(situation)
    stated = {given.statement for given in situation.givens}
    has_derivative = any(isinstance(part, t.Derivative) for part in t.walk(claim))
    for value, is_corner in _choices(claim):
        # To assume a sign is to assume that the value is defined, which in a case that is not chosen it need not be.
        if not fixed.isdisjoint(t.free_symbols(value)) or situation.value(value) is None:
            continue
        sign = situation.sign(value)
        signs: list[t.Sign] = [name for case, name in _CASES.items() if sign & case]
        if is_corner:
            signs = [">=", "<"] if sign & NONZERO == NONZERO else []
        cases = [t.Relation(each, value, t.ZERO) for each in signs]
        if len(cases) > 1 and stated.isdisjoint(cases):
            yield Reduction([situation.step(claim, case) for case in cases])
            corners = _corners(claim) if has_derivative else ()
            if any(situation.sign(t.subtract(_square(each), _square(value))) == NULL for each in corners):
                sides = (
                    situation.step(claim, t.Relation(_CASES[each], value, t.ZERO))
                    for each in (POSITIVE, NEGATIVE)
                    if sign & each
                )
                yield Reduction(list(sides), conditions=[t.Relation("!=", value, t.ZERO)])
            return
    for given in situation.givens:
        either = situation.unfolded(given.statement) if isinstance(given.statement, t.Or) else None
        if isinstance(either, t.Or) and fixed.isdisjoint(t.free_symbols(either)):
            others = tuple(each for each in situation.givens if each != given)
            yield Reduction([t.Step(claim, (*others, t.Given(case))) for case in either.parts], [given])
            return


def _square(term: t.Term) -> t.Term:
    return t.Pow(term, t.TWO)


def _corners(tree: t.Node, is_differentiated: bool = False) -> Iterator[t.Term]:
    """What is zero where a derivative may not exist."""
    if not any(getattr(part, "function", None) == "abs" for part in t.walk(tree)):
        return
    match tree:
        case t.Call("abs", argument) if is_differentiated:
            yield argument
        case t.Relation(_, t.Call("abs", size), other) | t.Relation(_, other, t.Call("abs", size)) if is_differentiated:
            yield from (t.subtract(size, other), t.Add((size, other)))
    values = {tree.variable: tree.value} if isinstance(tree, t.At) else {}
    for child in dict.fromkeys(t.children(tree)):
        inner = _corners(child, is_differentiated or isinstance(tree, t.Derivative))
        yield from (t.substitute(each, values) for each in inner)


def _must_stay_free(situation: Situation) -> set[t.Symbol]:
    """A fact about a random symbol would hold for every outcome, and so change its moments."""
    parts = [part for tree in (situation.claim, *situation.givens) for part in t.walk(tree)]
    if not any(isinstance(part, t.Moment) for part in parts):
        return set()
    return {symbol for part in parts if isinstance(part, t.Random) for symbol in t.free_symbols(part.variable)}


def _choices(claim: t.Relation) -> Iterator[tuple[t.Term, bool]]:
    """Innermost first, the free scalars whose signs choose a value, and whether both choices agree at zero."""
    parts = list(t.walk(claim))
    bound = {symbol for part in parts for symbol in t.bound_symbols(part)}
    for part in reversed(parts):
        if part is claim or not bound.isdisjoint(t.free_symbols(part)):
            continue
        if isinstance(part, t.Call) and part.function == "abs":
            yield part.argument, True
        elif isinstance(part, t.Relation) and t.shape_of(part.lhs).is_scalar:
            if not any(
                isinstance(each.domain, t.FiniteSet) for each in t.free_symbols(part) if each in t.children(part)
            ):
                yield t.subtract(part.lhs, part.rhs), False
