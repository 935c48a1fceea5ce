"""Changing the variable of an integral, and the order of two. A change is guessed, and its limits are then checked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..analysis import integrals
from ..analysis.parts import affine
from ..analysis.smoothness import is_smooth
from ..form import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from ..results import unless_unsupported
from .reduction import Reduction, Situation

_ENDLESS = (t.Neg(t.INFINITY), t.INFINITY)


def by_substitution(situation: Situation) -> Iterator[Reduction]:
    """One integral is carried onto the range of another."""
    for target, source in islice(permutations(_outermost(situation.claim), 2), budget().substitutions):
        x = t.fresh(target.variable, (situation.claim, *situation.givens))
        for u in islice(dict.fromkeys(_maps(target, source, x)), budget().substitutions):
            with unless_unsupported():
                if (found := _carried(situation, source, replace(target, variable=x, body=u))) is not None:
                    yield Reduction([situation.step(_replaced(situation.claim, source, found))])


def _outermost(tree: t.Node) -> list[t.Integral]:
    """Those over one real variable that stand under no binder, derivative or moment."""
    if isinstance(tree, t.Integral):
        return [tree] if tree.variable.domain == t.SCALAR and t.shape_of(tree).is_scalar else []
    if t.bound_symbols(tree) or isinstance(tree, t.Derivative | t.Moment | t.Cases):
        return []
    return list(dict.fromkeys(each for child in t.children(tree) for each in _outermost(child)))


def _replaced(tree: t.Node, old: t.Term, new: t.Term) -> Any:
    if old not in _outermost(tree):
        return tree
    return new if tree == old else t.map_children(tree, lambda child: _replaced(child, old, new))


def _maps(target: t.Integral, source: t.Integral, x: t.Symbol) -> Iterator[t.Term]:
    """What the source's variable may be in the target's: as its limits suggest, or an argument within the target."""
    for own, other in ((target.upper, source.upper), (target.lower, source.lower)):
        if isinstance(own, t.Symbol) and own != other and own in t.free_symbols(other):
            yield t.substitute(other, {own: x})
    for part in t.walk(body := t.substitute(target.body, {target.variable: x})):
        inner = part.arguments if isinstance(part, t.Apply) else (part.base,) if isinstance(part, t.Pow) else ()
        for each in (*inner, *([part.argument] if isinstance(part, t.Call) else [])):
            free = t.free_symbols(each)
            if each != x and x in free and set(free) <= set(t.free_symbols(body)) and t.shape_of(each).is_scalar:
                yield each


def _carried(situation: Situation, source: t.Integral, onto: t.Integral) -> t.Term | None:
    """The source as an integral over the range of `onto`, whose body is the map."""
    x, u = onto.variable, onto.body
    inner, span = integrals.spanned(situation.context.scope(), x, onto.lower, onto.upper)
    with inner.unconditionally() as scope:
        y, mapped = span.on_closed_range(scope.scalar(u))
    slope = form.sign(form.derivative(mapped, y))
    is_endless = not set(_ENDLESS).isdisjoint((onto.lower, onto.upper))
    if is_endless and (not affine(mapped, y) or slope not in (POSITIVE, NEGATIVE)):
        return None
    # A map that turns back may leave the source's range, where its body has to be harmless.
    if not is_smooth(mapped, y) or (slope & NONZERO == NONZERO and not _is_entire(situation, source)):
        return None
    ends = [
        _ENDLESS[(end == t.INFINITY) == (slope == POSITIVE)] if end in _ENDLESS else t.substitute(u, {x: end})
        for end in (onto.lower, onto.upper)
    ]
    body = t.Mul((t.substitute(source.body, {source.variable: u}), t.Derivative(u, x)))
    for side, own in ((t.ONE, (source.lower, source.upper)), (t.Neg(t.ONE), (source.upper, source.lower))):
        pairs = [pair for pair in zip(ends, own, strict=True) if pair[0] != pair[1]]
        if all(set(_ENDLESS).isdisjoint(pair) and situation.sign(t.subtract(*pair)) == form.NULL for pair in pairs):
            return t.Mul((side, replace(onto, body=body)))
    return None


def _is_entire(situation: Situation, integral: t.Integral, *others: t.Symbol) -> bool:
    scope, twins = situation.context.scope(), []
    for variable in (integral.variable, *others):
        scope, twin = scope.twinned(variable)
        twins.append(twin)
    with unless_unsupported(), scope.unconditionally() as inner:
        return all(is_smooth(inner.scalar(integral.body), twin) for twin in twins)
    return False


def in_the_other_order(situation: Situation) -> Iterator[Reduction]:
    """Over a rectangle, if the body is smooth and the rectangle bounded, or if the body is not negative."""
    for outer in _outermost(situation.claim):
        factors = outer.body.factors if isinstance(outer.body, t.Mul) else (outer.body,)
        *first, inner = factors
        if not isinstance(inner, t.Integral) or not all(t.shape_of(each).is_scalar for each in factors):
            continue
        x, y = outer.variable, inner.variable
        ends = (outer.lower, outer.upper, inner.lower, inner.upper)
        if x == y or any(each in (x, y) for end in ends for each in t.free_symbols(end)):
            continue
        if any(y in t.free_symbols(each) for each in first):
            continue
        swapped = replace(outer, body=t.multiply(*first, inner.body))
        is_proper = set(_ENDLESS).isdisjoint(ends) and _is_entire(situation, swapped, y)
        if is_proper or _is_nonnegative(situation, swapped.body, x, y):
            yield Reduction([situation.step(_replaced(situation.claim, outer, replace(inner, body=swapped)))])
            return


def _is_nonnegative(situation: Situation, body: t.Term, x: t.Symbol, y: t.Symbol) -> bool:
    with unless_unsupported(), situation.context.scope().twinned(x)[0].twinned(y)[0].unconditionally() as scope:
        return form.has_sign(scope.scalar(body), NONNEGATIVE)
    return False
