"""A claim on an instance. Some claims compare the instance with others: a maximum, or a proportion."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from derivations import terms as t

from .arithmetic import matrices as m
from .arithmetic.numbers import ONE, Imprecise, Undefined
from .arithmetic.scalars import is_whole, sign
from .evaluate import optima
from .evaluate.calculus import require_fixed_laws
from .evaluate.limits import Pole
from .evaluate.scope import Scope
from .evaluate.truth import Finding, Truth, compare, equal, judge
from .instances.drawing import Instance
from .instances.problem import is_size
from .instances.solver import Unmet

_RIVALS = 6
_STRIDES = [fmpq(side, 16**power) for power in (0, 1, 3, 14) for side in (1, -1)]


class Unrelated(t.Unsupported):
    """Two objectives are no simple function of each other. They may share their optimum, so nothing is refuted."""


def examine(instance: Instance, claim: t.Statement) -> Finding:
    """Raises `Undefined` or `Unsupported` where the instance says nothing about the claim."""
    scope = instance.scope
    if not instance.problem.random.isdisjoint(scope.needs(claim)):
        scope = instance.at_an_outcome()
    return replace(_examine(instance, scope, claim), scope=scope)


def _examine(instance: Instance, scope: Scope, claim: t.Statement) -> Finding:
    if isinstance(claim, t.Relation) and (finding := _with_constrained_optimum(instance, scope, claim)):
        return finding
    match claim:
        case t.Proportional():
            return _proportion(instance, scope, claim)
        case t.Relation("=", lhs, rhs) if lhs == rhs:
            pass
        case t.Relation("=", t.ArgExtremum() as first, t.ArgExtremum() as second):
            return _same_optimisers(instance, scope, first, second)
        case t.Relation("=", t.ArgExtremum() as optimum, point):
            return _is_the_optimiser(instance, scope, optimum, scope.value(point))
        case t.Relation("=", point, t.ArgExtremum() as optimum):
            finding = _is_the_optimiser(instance, scope, optimum, scope.value(point))
            return replace(finding, lhs=finding.rhs, rhs=finding.lhs)
        case t.Relation("=", t.Extremum() as optimum, value) if _needs_rivals(scope, optimum):
            return _is_unbeaten(instance, scope, optimum, value)
        case t.Relation("=", value, t.Extremum() as optimum) if _needs_rivals(scope, optimum):
            finding = _is_unbeaten(instance, scope, optimum, value)
            return replace(finding, lhs=finding.rhs, rhs=finding.lhs)
        case t.Relation("=", t.Limit() | t.Add() as side, value) if _has_pole(scope, side, value):
            return Finding(Truth.FALSE, "unbounded", scope.value(value), "the left side grows without bound")
        case t.Relation("=", value, t.Limit() | t.Add() as side) if _has_pole(scope, side, value):
            return Finding(Truth.FALSE, scope.value(value), "unbounded", "the right side grows without bound")
    return judge(scope, claim)


def _has_pole(scope: Scope, side: t.Term, value: t.Term) -> bool:
    """To give a limit a value is to say that it has one. A remainder of too low an order fails in this way."""
    terms = side.terms if isinstance(side, t.Add) else (side,)
    if not any(isinstance(each, t.Limit) for each in terms):
        return False
    scope.value(value)  # raises unless that side is finite
    poles = 0
    for term in terms:
        try:
            scope.value(term)
        except Pole:
            if poles or not isinstance(term, t.Limit):
                raise  # two of them may be meant to cancel
            poles += 1
    return bool(poles)


def _with_constrained_optimum(instance: Instance, scope: Scope, claim: t.Relation) -> Finding | None:
    def exactly(side: t.Term) -> m.Value | None:
        if not isinstance(side, optima.Optimum):
            return None
        from . import constrained

        if not (best := constrained.best(instance.problem, scope, side)):
            return None
        return best.value if isinstance(side, t.Extremum) else best.point

    sides = {side: exactly(side) for side in (claim.lhs, claim.rhs)}
    others = [side for side, value in sides.items() if value is None]
    if len(others) == len(sides) or any(isinstance(side, optima.Optimum) for side in others):
        return None
    sides |= {side: scope.value(side) for side in others}
    lhs, rhs = sides[claim.lhs], sides[claim.rhs]
    return Finding(compare(claim.sign, lhs, rhs), lhs, rhs)


def _proportion(instance: Instance, scope: Scope, claim: t.Proportional) -> Finding:
    here = scope.value(claim.lhs), scope.value(claim.rhs)
    for other in _rivals(instance, scope, claim.variables, 3):
        there = other.value(claim.lhs), other.value(claim.rhs)
        if claim.additive:
            left, right = m.subtract(*here), m.subtract(*there)
        else:
            # Two vectors are parallel if their outer product is symmetric.
            lhs, rhs = (m.column(m.entries_of(here[side]) + m.entries_of(there[side])) for side in (0, 1))
            left, right = m.multiply(lhs, m.transpose(rhs)), m.multiply(rhs, m.transpose(lhs))
        if not equal(left, right):
            witnesses = {f"another {each.name}": other.value(each) for each in claim.variables}
            witnesses |= {"the left side there": there[0], "the right side there": there[1]}
            return Finding(
                Truth.FALSE,
                *here,
                f"the {'difference' if claim.additive else 'ratio'} of the sides is not constant",
                witnesses,
            )
    return Finding(Truth.LIKELY)


def _rivals(instance: Instance, scope: Scope, variables: tuple[t.Symbol, ...], count: int) -> Iterator[Scope]:
    """Other values of the variables that the givens allow."""
    shapes = {
        name
        for symbol in instance.problem.symbols
        for each in (symbol.domain, *symbol.parameters)
        for name in t.free_symbols(each)
    }
    if not all(isinstance(each, t.Symbol) for each in variables):
        raise t.Unsupported("one member of a family cannot be varied on its own")
    if any(is_size(each) and each in shapes for each in variables):
        raise t.Unsupported("a size cannot be varied on its own")
    if any(each in instance.problem.random and each.parameters for each in variables):
        raise t.Unsupported("a random family cannot be varied on its own")
    found = False
    for _ in range(count):
        try:
            yield instance.elsewhere(scope, variables)
            found = True
        except (Unmet, Undefined):
            continue
    if not found:
        raise t.Unsupported("no second value of the variables was found that meets the givens")


def _exact_optimisers(scope: Scope, optimum: optima.Optimum) -> list[Scope] | None:
    try:
        return optima.optimisers(scope, optimum)
    except t.LimitReached:
        raise
    except t.Unsupported:
        return None


def _needs_rivals(scope: Scope, optimum: t.Extremum) -> bool:
    return _exact_optimisers(scope, optimum) is None


def _better_point(instance: Instance, scope: Scope, optimum: optima.Optimum, here: Scope) -> Scope | None:
    """Towards and away from other allowed points, in ever shorter strides: a slope at `here` then shows."""
    require_fixed_laws(scope, optimum.variables, optimum.body)
    value, point = here.value(optimum.body), optima.stacked(here, optimum)
    real = all(isinstance(each.domain, t.Shape) for each in optimum.variables)
    for count, rival in enumerate(_rivals(instance, scope, optimum.variables, _RIVALS)):
        towards = m.subtract(optima.stacked(rival, optimum), point)
        for stride in _STRIDES if real and count < 2 else [ONE]:
            trial = optima.placed(scope, optimum, m.add(point, m.multiply(stride, towards)))
            if _beats(optimum, trial, value) and instance.allows(trial, optimum.variables):
                return trial
    return None


def _beats(optimum: optima.Optimum, trial: Scope, value: m.Value) -> bool:
    try:
        return sign(trial.value(optimum.body) - value) == optima.direction(optimum)
    except t.LimitReached:
        raise
    except (Undefined, t.Unsupported):
        return False


def _is_in_domain(scope: Scope, variable: t.Symbol) -> bool:
    if isinstance(variable.domain, t.Shape):
        return True
    return is_whole(value := scope.value(variable)) and int(value) in scope.points(variable.domain, truncate=True)


def _is_the_optimiser(instance: Instance, scope: Scope, optimum: t.ArgExtremum, point: m.Value) -> Finding:
    """One of several makes the claim neither true nor false: as an equation, it would chain to the others."""
    finding = _is_optimiser(instance, scope, optimum, point)
    if finding.truth and _is_tied(instance, scope, optimum, optima.placed(scope, optimum, point)):
        raise optima.not_unique(optimum)
    return finding


def _is_tied(instance: Instance, scope: Scope, optimum: t.ArgExtremum, here: Scope) -> bool:
    if (best := _exact_optimisers(scope, optimum)) is not None:
        return len(best) > 1
    point, value = optima.stacked(here, optimum), here.value(optimum.body)
    mirrored = optima.placed(scope, optimum, m.multiply(-ONE, point))
    for other in (mirrored, *_rivals(instance, scope, optimum.variables, 1)):
        with suppress(Undefined, Imprecise):
            is_elsewhere = not equal(optima.stacked(other, optimum), point)
            if is_elsewhere and _nearly_allows(instance, other, optimum) and equal(other.value(optimum.body), value):
                return True
    return False


def _is_optimiser(instance: Instance, scope: Scope, optimum: t.ArgExtremum, point: m.Value) -> Finding:
    note = f"another point gives a {'greater' if optimum.kind == 'max' else 'smaller'} value"
    if (best := _exact_optimisers(scope, optimum)) is not None:
        truth = max(equal(optima.stacked(each, optimum), point) for each in best)
        if len(best) > 1 and not truth and not optima.is_discrete(optimum):
            truth = equal(optima.placed(scope, optimum, point).value(optimum.body), best[0].value(optimum.body))
        return Finding(truth, optima.stacked(best[0], optimum), point, f"the {optimum.kind}imum lies elsewhere")
    here = optima.placed(scope, optimum, point)
    # An optimum on the edge of an open set is not attained, and then the claim says nothing.
    if not _nearly_allows(instance, here, optimum):
        raise Undefined(f"the claimed arg {optimum.kind} is not among the allowed values")
    if (better := _better_point(instance, scope, optimum, here)) is None:
        return Finding(Truth.LIKELY)
    witnesses = {
        "the value at the claimed point": here.value(optimum.body),
        "the value at the better point": better.value(optimum.body),
    }
    return Finding(Truth.FALSE, optima.stacked(better, optimum), point, note, witnesses)


def _nearly_allows(instance: Instance, scope: Scope, optimum: optima.Optimum) -> bool:
    is_in_domain = all(_is_in_domain(scope, each) for each in optimum.variables)
    return is_in_domain and instance.allows(scope, optimum.variables, Truth.LIKELY)


def _same_optimisers(instance: Instance, scope: Scope, first: t.ArgExtremum, second: t.ArgExtremum) -> Finding:
    exact = [_exact_optimisers(scope, each) for each in (first, second)]
    for best, own, other in ((exact[0], first, second), (exact[1], second, first)):
        for each in best or ():
            finding = _is_optimiser(instance, scope, other, optima.stacked(each, own))
            if not finding.truth:
                return finding if other is first else replace(finding, lhs=finding.rhs, rhs=finding.lhs)
    if exact == [None, None]:
        if first.variables == second.variables and not _are_related(instance, scope, first, second):
            raise Unrelated(f"what stands under one arg {first.kind} is no rising function of what is under the other")
        raise t.Unsupported(f"neither arg {first.kind} can be found exactly")
    return Finding(Truth.LIKELY)


def _are_related(instance: Instance, scope: Scope, first: t.ArgExtremum, second: t.ArgExtremum) -> bool:
    """Whether at three points the objectives, or their logarithms, lie on a line that slopes the right way."""
    points = list(_rivals(instance, scope, first.variables, 3))
    if len(points) < 3:
        return True

    def steps(body: t.Term) -> Iterator[list[m.Value]]:
        for form in (body, t.Call("log", body)):
            with suppress(Undefined):
                start, *others = (each.value(form) for each in points)
                yield [each - start for each in others]

    owns, others = list(steps(first.body)), list(steps(second.body))
    if not owns or not others:  # a point at which an objective is undefined shows nothing
        return True
    direction = optima.direction(first) * optima.direction(second)
    return any(
        equal(own[0] * other[1], own[1] * other[0]) and sign(own[0] * other[0]) != -direction
        for own in owns
        for other in others
    )


def _is_unbeaten(instance: Instance, scope: Scope, optimum: t.Extremum, claimed: t.Term) -> Finding:
    """A point beyond the claimed extreme refutes it. That none was found does not show that it is attained."""
    require_fixed_laws(scope, optimum.variables, optimum.body)
    value = scope.value(claimed)
    for rival in _rivals(instance, scope, optimum.variables, _RIVALS):
        if _beats(optimum, rival, value):
            witnesses = {f"a better {each.name}": rival.value(each) for each in optimum.variables}
            return Finding(
                Truth.FALSE,
                rival.value(optimum.body),
                value,
                f"a point beats the claimed {optimum.kind}imum",
                witnesses,
            )
    raise optima.beyond(optimum)
