"""Equations and inequalities about sequences, sums, products and powers, by induction on a whole number."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from derivations import terms as t
from derivations.terms.budget import budget
from derivations.terms.node import AnyNode

from ..results import Proof
from .recurrences import recurrent_families
from .reduction import Reduction, Situation, distance, shifted


def by_induction(situation: Situation) -> Iterator[Reduction]:
    """The number itself stays as it is in the givens and in the shapes. The claim is shown for each n up to it."""
    claim, givens = situation.claim, situation.givens
    variable = _variable(situation) if claim.sign != "!=" else None
    if variable is None or not isinstance(domain := variable.domain, t.Range):
        return
    starts = (shifted(domain.first, step) for step in range(budget().induction_start, 0, -1))
    start = next((each for each in starts if situation.is_at_most(each, variable)), domain.first)
    n = t.fresh(t.Symbol("n", t.Range(start, shifted(variable, -1))), (claim, *givens))
    first, hypothesis, following = (t.substitute(claim, {variable: at}) for at in (start, n, shifted(n, 1)))
    if any(map(_hides_its_last_term, t.walk(claim))):
        following = _with_last_terms_apart(following, n, start, situation)

    def holds_throughout(proof: Proof) -> bool:
        """Nothing carries over a number at which the claim is not defined."""
        return not proof.is_narrowed and all(each in situation.context.conditions for each in proof.conditions)

    gap = t.subtract(hypothesis.lhs, hypothesis.rhs)
    opening = [situation.step(first), situation.step(t.Relation("=", gap, gap))]
    grows_alike = t.Relation("=", t.subtract(following.lhs, following.rhs), gap)
    steps = [situation.step(grows_alike)] if claim.sign == "=" and not recurrent_families(situation) else []
    for step in (*steps, situation.step(following, hypothesis)):
        yield Reduction([*opening, step], accepts=holds_throughout)


def _hides_its_last_term(part: t.Node) -> bool:
    """The normal form cannot take it off a sum of falling powers of a matrix, or of ranges that end at its index."""
    if not isinstance(part, t.Sum):
        return False
    inner = list(t.walk(part.body))
    is_nested = any(part.index in t.free_symbols(bound.domain) for each in inner for bound in t.bound_symbols(each))
    return is_nested or any(isinstance(each, t.Pow) and not t.shape_of(each).is_scalar for each in inner)


def _with_last_terms_apart(tree: AnyNode, n: t.Symbol, start: t.Term, situation: Situation) -> AnyNode:
    if isinstance(tree, t.Sum) and isinstance(span := tree.index.domain, t.Range) and not tree.skip:
        is_filled = situation.is_at_most(span.first, t.substitute(span.last, {n: start}))
        if distance(n, span.last) is not None and n not in t.free_symbols(span.first) and is_filled:
            index = replace(tree.index, domain=t.Range(span.first, shifted(span.last, -1)))
            rest, last = (t.substitute(tree.body, {tree.index: at}) for at in (index, span.last))
            return cast(AnyNode, t.Add((t.Sum(index, rest), last)))
    return (
        tree
        if t.bound_symbols(tree)
        else t.map_children(tree, lambda each: _with_last_terms_apart(each, n, start, situation))
    )


def _counts(claim: t.Relation, recurrent: Sequence[t.Symbol]) -> Iterator[t.Term]:
    """The terms that say how often something is repeated."""
    for part in t.walk(claim):
        match part:
            case t.Sum(t.Symbol(domain=t.Range(_, last))) | t.Product(t.Symbol(domain=t.Range(_, last))):
                yield last
            case t.Pow(base, exponent) if claim.sign != "=" or not t.shape_of(base).is_scalar:
                yield exponent
            case t.Call("gamma" | "factorial", argument):
                yield argument
    members = [
        each
        for part in t.walk(claim)
        if isinstance(part, t.Apply) and part.symbol in recurrent
        for each in part.arguments
    ]
    # Members that are a few steps apart are a matter for the recurrence itself.
    if not any(distance(members[0], each) for each in members):
        yield from members


def _variable(situation: Situation) -> t.Symbol | None:
    """One that counts something, and is no length of a vector."""
    claim, free = situation.claim, t.free_symbols(situation.claim)
    parts: list[t.Node] = [symbol.domain for symbol in free if isinstance(symbol.domain, t.Shape)]
    parts += [part for part in t.walk(claim) if isinstance(part, t.Columns | t.Identity | t.Ones | t.Zeros)]
    held = {symbol for each in parts for symbol in t.free_symbols(each)}
    counts = _counts(claim, recurrent_families(situation))
    for symbol in (symbol for count in counts for symbol in t.free_symbols(count)):
        if symbol in free and symbol not in held and not symbol.parameters and isinstance(symbol.domain, t.Range):
            if symbol.domain.first != t.Neg(t.INFINITY):
                return symbol
    return None
