"""A name that is defined from a letter which the claim binds: the r = y_i - w x_i of a sum over i.

As a symbol it would have one value, and pass through the sum. So its formula takes its place.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..formula import Syntax, joined
from . import customs
from . import facts as f
from .names import EXTREMA, bound_by, head, names, rewritten, scripts
from .reading import Claim

_SMALL_IN = (*customs.ORDERS, *customs.LITTLE_ORDERS)


def moving(*sides: Syntax) -> set[str]:
    """The letters that a binder or an order of magnitude lets run."""
    found = _bound(sides)
    for run in (part.parts for side in sides for part in side.walk() if part.kind == "run"):
        orders = (after for before, after in pairwise(run) if before.is_a("name", *_SMALL_IN))
        found.update(name for each in orders for name in names(each))
    return found


def captured(letters: Collection[str], facts: Sequence[f.Fact]) -> dict[f.Fact, tuple[Syntax, Syntax]]:
    """The definitions that are made from these letters, directly or through one another, each with its two sides."""
    found: dict[f.Fact, tuple[Syntax, Syntax]] = {}
    reached = set(letters)
    waiting = {fact: sides for fact in facts if (sides := _formula(fact, letters))} if letters else {}
    while fresh := [fact for fact, (_, body) in waiting.items() if not reached.isdisjoint(names(body))]:
        for fact in fresh:
            found[fact] = waiting.pop(fact)
            reached.update(name for lone in [head(found[fact][0])] if lone for name in (lone.name, lone.whole))
    return found


def opened(claim: Claim, facts: Sequence[f.Fact]) -> Claim:
    bound = _bound((claim.left, claim.right))
    formulas: dict[Syntax, Syntax] = dict(_varying(bound, facts))

    def put_in(tree: Syntax) -> Syntax:
        return rewritten(tree, lambda part: formulas.get(part.bare) or (part if _is_another_name(part) else None))

    for name, body in captured(bound, facts).values():
        formulas[name] = Syntax("bracket", "(", (put_in(body),))
    return replace(claim, left=put_in(claim.left), right=put_in(claim.right)) if formulas else claim


def _is_another_name(tree: Syntax) -> bool:
    """Neither r_j nor r^* nor r(x) is the r that was defined."""
    lone = head(tree)
    is_product = tree.bare.kind == "run" and lone is not None and lone.arguments[0].bare.kind == "add"
    return lone is not None and not lone.squared and not is_product


def _bound(sides: Sequence[Syntax]) -> set[str]:
    factors = (factor for side in sides for part in side.walk() if part.kind == "run" for factor in part.parts)
    binders = (each for each in factors if not scripts(each).base.is_a("operator", *EXTREMA))
    return {name for each in binders for name in (*bound_by(each), *_paired(each))}


def _paired(binder: Syntax) -> Iterator[str]:
    """The x and y of a sum or a mean over (x, y)."""
    below = scripts(binder).below
    if below and below.is_a("relation", "in", "~") and (listed := below.parts[0].bare).is_a("bracket", "("):
        yield from names(listed)


def _formula(fact: f.Fact, letters: Collection[str]) -> tuple[Syntax, Syntax] | None:
    """An index is no variable of [a_{ij}], of diag(l_i) or of E[x_i]."""
    if not isinstance(fact, f.Defines):
        return None
    name, body = (each.bare for each in fact.relation.bare.parts)
    lone = head(name)
    if lone is None or lone.arguments or lone.squared or not set(names(name)).isdisjoint(letters):
        return None
    is_formula = body.kind != "name" and not _is_an_array(body) and not any(map(_speaks_of_all, body.walk()))
    return (name, body) if is_formula and lone.name not in names(body) else None


def _is_an_array(body: Syntax) -> bool:
    base, below, _ = scripts(body)
    return base.is_a("bracket", "(", "[", r"\{") and (base is body or below is not None)


def _speaks_of_all(part: Syntax) -> bool:
    """An array, a sum that names no index, or a moment or a chance that all members share."""
    if part.kind in ("matrix", "dots", "words", "unread") or part.is_a("operator", "diag"):
        return True
    factors = part.parts if part.kind == "run" else ()
    for factor, following in pairwise(factors):
        is_conditional = any(each.kind == "given" for each in following.walk())
        is_moment = factor.is_a("name", *customs.EXPECTATIONS, *customs.VARIANCES) or factor.is_a(
            "operator", "var", "cov"
        )
        is_chance = factor.is_a("name", *customs.PROBABILITIES) and any(
            each.kind == "relation" for each in following.walk()
        )
        if factor.is_a("operator", "sum", "prod", *EXTREMA) or ((is_moment or is_chance) and not is_conditional):
            return True
    return part.kind == "name" and customs.word_of(part.text) == "diag"


def _varying(bound: Collection[str], facts: Sequence[f.Fact]) -> Iterator[tuple[Syntax, Syntax]]:
    """A name of which the words say that it changes with an index is a member."""
    for fact in (each for each in facts if isinstance(each, f.DependsOn) and each.subject.kind == "name"):
        if (on := fact.on) and len(on) == 1 and on[0].kind == "name" and on[0].text in bound:
            yield fact.subject, joined("sub", (fact.subject, on[0]))
