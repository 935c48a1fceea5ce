"""Into what both sides share: sums and integrals term by term, and functions that keep order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t

from ..form import NEGATIVE, NONZERO, NULL, POSITIVE
from .reduction import Reduction, Situation, weak

Summand = tuple[t.Term, t.Term]  # a scalar, and what it multiplies
_INCREASING = ("exp", "log", "sqrt", "tanh", "arctan", "erf")
_TURNED: dict[t.Sign, t.Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


def term_by_term(situation: Situation) -> Iterator[Reduction]:
    """Sums over one range are compared at an arbitrary index, and integrals at an arbitrary point."""
    claim = situation.claim
    summands = list(_summands(t.subtract(claim.lhs, claim.rhs), t.ONE))
    model = next((core for _, core in summands if isinstance(core, t.Sum | t.Integral)), None)
    if model is None or claim.sign != weak(claim.sign) or claim.sign == "!=" or not _may_gain(situation):
        return
    variable = t.fresh(t.bound_symbols(model)[0], (claim, *situation.givens))
    inside = [(scale, _body_at(core, variable)) for scale, core in summands if _range(core) == _range(model)]
    outside = [(scale, core) for scale, core in summands if _range(core) != _range(model)]
    facts = _within(model, variable, situation)
    if facts is None:
        return
    endless = [core for _, core in summands if _range(core) == _range(model) and not _is_finite_sum(core)]
    exist = [t.Relation("=", each, each) for each in endless]
    rest = [situation.step(_against_zero(claim, outside))] if outside else []
    steps = [*rest, situation.step(_against_zero(claim, inside), *facts)]
    yield Reduction(steps, conditions=exist, bound=[variable])
    if outside and isinstance(span := variable.domain, t.Range) and _is_finite_sum(model) and not facts:
        count = t.Add((span.last, t.Neg(span.first), t.ONE))
        if situation.sign(count) == POSITIVE:
            shared = [(t.Div(scale, count), core) for scale, core in outside]
            yield Reduction([situation.step(_against_zero(claim, inside + shared))], bound=[variable])


def within_a_length(situation: Situation) -> Iterator[Reduction]:
    """The length of an integral is at most the integral of the length."""
    claim = situation.claim
    smaller, larger = (claim.lhs, claim.rhs) if claim.sign == "<=" else (claim.rhs, claim.lhs)
    is_length = isinstance(smaller, t.Norm) or (isinstance(smaller, t.Call) and smaller.function == "abs")
    if not is_length or claim.sign not in ("<=", ">="):
        return
    assert isinstance(smaller, t.Norm | t.Call)
    sides = [list(_summands(each, t.ONE)) for each in (smaller.argument, larger)]
    model = next((core for _, core in sides[0] if isinstance(core, t.Integral)), None)
    if model is None or model.variable.domain != t.SCALAR:
        return
    variable, width = t.fresh(model.variable, (claim, *situation.givens)), t.subtract(model.upper, model.lower)
    integrals = [core for side in sides for _, core in side if _range(core) == _range(model)]
    is_spread = len(integrals) < sum(map(len, sides))
    if (facts := _within(model, variable, situation)) is None or (is_spread and situation.sign(width) != POSITIVE):
        return
    inside, bound = (
        t.add(
            *(t.multiply(c, _body_at(core, variable) if core in integrals else t.Div(core, width)) for c, core in side)
        )
        for side in sides
    )
    step = situation.step(t.Relation("<=", replace(smaller, argument=inside), bound), *facts)
    yield Reduction([step], conditions=[t.Relation("=", each, each) for each in integrals], bound=[variable])


def _may_gain(situation: Situation) -> bool:
    """Finite sums that are equal by algebra alone have one normal form already."""
    has_choices = any(
        isinstance(part, t.Cases) or getattr(part, "function", None) == "abs" for part in t.walk(situation.claim)
    )
    has_rules = any(isinstance(given.statement, t.ForAll) for given in situation.givens)
    has_series = any(isinstance(part, t.Sum) and not _is_finite_sum(part) for part in t.walk(situation.claim))
    return situation.claim.sign != "=" or has_choices or has_rules or has_series


def _summands(term: t.Term, scale: t.Term) -> Iterator[Summand]:
    match term:
        case t.Add(parts):
            for part in parts:
                yield from _summands(part, scale)
        case t.Neg(inner):
            yield from _summands(inner, t.Neg(scale))
        case t.Div(top, bottom) if top != t.ONE:
            yield from _summands(top, t.Div(scale, bottom))
        case t.Mul(factors) if all(t.shape_of(each).is_scalar for each in factors[:-1]):
            yield from _summands(factors[-1], t.multiply(scale, *factors[:-1]))
        case _:
            yield scale, term


def _range(core: t.Term) -> object:
    match core:
        case t.Sum(index, _, skip):
            return index.domain, skip
        case t.Integral(variable, _, lower, upper):
            return variable.domain, lower, upper
    return None


def _is_finite_sum(core: t.Term) -> bool:
    return isinstance(core, t.Sum) and getattr(core.index.domain, "last", None) != t.INFINITY


def _body_at(core: t.Term, variable: t.Symbol) -> t.Term:
    assert isinstance(core, t.Sum | t.Integral)
    return t.substitute(core.body, {t.bound_symbols(core)[0]: variable})


def _within(model: t.Sum | t.Integral, variable: t.Symbol, situation: Situation) -> list[t.Statement] | None:
    if isinstance(model, t.Sum):
        return [t.Relation("!=", variable, each) for each in model.skip]
    if not situation.is_at_most(model.lower, model.upper) or situation.context.has_laws:
        return None
    ends = ((model.lower, variable), (variable, model.upper))
    return [t.Relation("<", *pair) for pair in ends if not {t.INFINITY, t.Neg(t.INFINITY)} & {*pair}]


def _against_zero(claim: t.Relation, summands: Sequence[Summand]) -> t.Relation:
    total = t.add(*(t.multiply(scale, core) for scale, core in summands))
    size = t.shape_of(total)
    return replace(claim, lhs=total, rhs=t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns))


def through_a_function(situation: Situation) -> Iterator[Reduction]:
    """c + k f(a) against c + k f(b), by a against b."""
    claim, scales = situation.claim, dict[t.Term, t.Term]()
    if claim.sign == "!=":
        return
    for scale, core in _summands(t.subtract(claim.lhs, claim.rhs), t.ONE):
        scales[core] = t.add(scales[core], scale) if core in scales else scale
    left = [(scale, core) for core, scale in scales.items() if situation.sign(scale) != NULL]
    cancelled = (core for core, scale in scales.items() if (scale, core) not in left)
    if any(t.shape_of(core).is_scalar and situation.value(core) is None for core in cancelled):
        return  # it may not exist, and no condition would say so
    if len(left) != 2 or situation.sign(t.add(left[0][0], left[1][0])) != NULL:
        return
    side = situation.sign(left[0][0])
    if (
        claim.sign == "="
        or side in (POSITIVE, NEGATIVE)
        or (claim.sign == weak(claim.sign) and side & NONZERO != NONZERO)
    ):
        yield from _compared(situation, _TURNED[claim.sign] if side & NEGATIVE else claim.sign, left[0][1], left[1][1])


def _compared(situation: Situation, sign: t.Sign, left: t.Term, right: t.Term) -> Iterator[Reduction]:
    def step(own: t.Sign, a: t.Term, b: t.Term) -> list[t.Step]:
        return [situation.step(t.Relation(own, a, b))]

    match left, right:
        case t.Call(name, a), t.Call(other, b) if name == other and name in _INCREASING and sign != "=":
            yield Reduction(step(sign, a, b))
        case t.Pow(a, p), t.Pow(b, q) if p == q and sign != "=" and situation.sign(p) == POSITIVE:
            smaller = a if sign in ("<", "<=") else b
            yield Reduction([*step(">=", smaller, t.ZERO), *step(sign, a, b)])
        case t.Pow(a, p), t.Pow(b, q) if a == b and sign in ("<=", ">=") and situation.sign(a) == POSITIVE:
            yield Reduction([*step(">=", a, t.ONE), *step(sign, p, q)])
            yield Reduction([*step("<=", a, t.ONE), *step(sign, q, p)])
        case t.Apply(f, (a,)), t.Apply(g, (b,)) if f == g and sign in ("<=", ">="):
            for given in situation.givens:
                if given.statement in (rising := t.FunctionHas(f, "nondecreasing"), t.FunctionHas(f, "nonincreasing")):
                    yield Reduction(step(sign if given.statement == rising else _TURNED[sign], a, b), [given])
        case (t.Product() as one, t.Product() as two) | (t.Extremum() as one, t.Extremum() as two) if sign == weak(
            sign
        ):
            yield from _under_binder(situation, sign, one, two)


def _under_binder(
    situation: Situation, sign: t.Sign, left: t.Product | t.Extremum, right: t.Product | t.Extremum
) -> Iterator[Reduction]:
    own, other = t.bound_symbols(left), t.bound_symbols(right)
    if len(own) != 1 or len(other) != 1 or own[0].domain != other[0].domain or isinstance(own[0].domain, t.Shape):
        return
    if any(getattr(left, name, None) != getattr(right, name, None) for name in ("kind", "skip")):
        return
    index = t.fresh(own[0], (situation.claim, *situation.givens))
    a, b = t.substitute(left.body, {own[0]: index}), t.substitute(right.body, {other[0]: index})
    claims = [t.Relation(sign, a, b)]
    if isinstance(left, t.Product) and sign != "=":
        claims.append(t.Relation(">=", a if sign == "<=" else b, t.ZERO))
    yield Reduction([*map(situation.step, claims)], bound=[index])
