"""Limits. The variable is moved to zero, where Taylor's theorem settles a quotient of smooth functions."""

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form, zero
from ..form import NEGATIVE, NONZERO, POSITIVE, Atom, Monomial, Poly, Rational
from ..form.exponentials import EXP, LOG, RAISED
from ..form.factors import PAREN, RADICAND
from ..form.inverses import INVERSE, is_invertible
from ..form.matrix_functions import operand
from ..form.poly import ratio
from ..translate import Position, Scope
from .parts import at, coefficients, collected, inner_forms, is_natural, new_symbol, varying_with
from .smoothness import is_entire


class _NotFound(Exception):
    pass


def entry(scope: Scope, term: t.Limit, row: Position, column: Position) -> Poly:
    is_far = term.point in (t.INFINITY, t.Neg(t.INFINITY))
    if not is_far and not isinstance(term.variable.domain, t.Shape):
        raise t.Unsupported("a limit of whole numbers at a finite point")
    if scope.moving():
        raise t.Unsupported("a derivative of a limit")
    try:
        return _of_term(scope, term, term.body, row, column)
    except (_NotFound, form.Undefined):
        raise t.Unsupported(f"`{t.latex(term)}`") from None


def _of_term(scope: Scope, limit: t.Limit, body: t.Term, row: Position, column: Position) -> Poly:
    """As a whole, or else part by part through what is continuous."""
    try:
        return _of_whole(scope, limit, body, row, column)
    except (_NotFound, form.Undefined):
        if not t.shape_of(body).is_scalar:
            raise

    def inner(part: t.Term) -> Poly:
        if not t.shape_of(part).is_scalar:
            raise _NotFound
        return _of_term(scope, limit, part, row, column)

    match body:
        case t.Add(parts):
            return scope.ring.add(map(inner, parts))
        case t.Mul(parts):
            return scope.ring.multiply(map(inner, parts))
        case t.Neg(part):
            return -inner(part)
        case t.Div(top, bottom) if form.has_sign(below := inner(bottom), NONZERO):
            return inner(top) * form.reciprocal(below)
        case t.Call("exp", part):
            return form.exp(inner(part))
        case t.Pow(base, exponent) if form.has_sign(inner(base), POSITIVE):
            return form.exp(inner(t.Mul((exponent, t.Call("log", base)))))
    raise _NotFound


def _of_whole(scope: Scope, limit: t.Limit, body: t.Term, row: Position, column: Position) -> Poly:
    ring, variable = scope.ring, limit.variable
    is_far = limit.point in (t.INFINITY, t.Neg(t.INFINITY))
    inner, twin = scope.twinned(variable)
    x = form.entry(ring, twin)
    side = -1 if limit.side == "below" or limit.point == t.Neg(t.INFINITY) else 1
    point = ring.zero if is_far else scope.scalar(limit.point)
    if is_far or limit.side != "both":
        form.assume((x - point) * side, POSITIVE)
    unshown, averages = len(scope.context.unshown), ring.averages
    value = inner.partial().entry(body, row, column)
    if ring.averages != averages or any(_is_endless(head, twin) for head in value.heads()):
        raise _NotFound
    h = new_symbol(ring)  # of which nothing is known, not even that it differs from zero
    small, from_above = form.entry(ring, h), is_far or limit.side != "both"

    def near_zero(poly: Poly) -> Poly:
        moved = _from_afar(poly, twin, side, small) if is_far else at(poly, twin, point + small * side)
        if twin in moved.symbols():
            raise _NotFound  # it selects a member of a sequence
        return moved

    needs = scope.context.unshown[unshown:]
    value = near_zero(_without_decaying_terms(value, twin, side) if is_far else value)
    order, leading = _leading(_without_small_logarithms(value, h) if from_above else value, h, 0)
    if order < 0:
        raise _NotFound
    if not all(need and _has_sign_nearby(near_zero(need[0]), h, need[1], from_above) for need in needs):
        scope.require_existence(limit)
    return leading


def _from_afar(poly: Poly, x: t.Symbol, side: int, small: Poly) -> Poly:
    """In 1 / x, or in exp(-x) if x stands only in its exponential."""
    growth = form.exp(form.entry(poly.ring, x)).atom
    moved = form.rewrite(poly, lambda atom: form.power(small, -side) if atom == growth else None, varying_with(x))
    return moved if x not in moved.symbols() else at(poly, x, form.reciprocal(small) * side)


def _has_sign_nearby(poly: Poly, h: t.Symbol, sign: int, from_above: bool) -> bool:
    try:
        order, leading = _leading(poly, h, budget().taylor_order)
    except (_NotFound, form.Undefined):
        return False
    return form.has_sign(leading, sign & NONZERO) and (sign == NONZERO or from_above or order % 2 == 0)


def _is_endless(head: form.Head, twin: t.Symbol) -> bool:
    return twin in head.symbols and any(
        sort.first is not None and (sort.last is None or twin in sort.last.symbols()) for sort in head.bound
    )


def _without_decaying_terms(poly: Poly, x: t.Symbol, side: int) -> Poly:
    """An exponential that falls beats every power and logarithm."""
    ring = poly.ring

    def decays(factors: Monomial) -> bool:
        growing = [(atom, e) for atom, e in factors if atom[0].kind in (EXP, RAISED)]
        others = [(atom, e) for atom, e in factors if (atom, e) not in growing]
        if not growing or not all(_is_tame(atom, x) for atom, _ in others):
            return False
        growth = ring.monomial(growing)
        rate = form.cancelled(at(growth, x, form.entry(ring, x) + side) * form.reciprocal(growth))
        if x in rate.symbols():
            return False
        if form.has_sign(rate, POSITIVE) and form.has_sign(form.log(rate), NEGATIVE):
            return True
        return all(form.has_sign(1 + rate * each, POSITIVE) for each in (1, -1))

    return ring.add(
        c * Poly(ring, {each: 1}) for each, c in collected(poly, varying_with(x)).items() if not decays(each)
    )


def _is_tame(atom: Atom, x: t.Symbol) -> bool:
    """Whether it and its reciprocal grow no faster than a power."""
    if atom[0].kind in (PAREN, RADICAND, LOG):
        return coefficients(form.argument(atom), x) is not None
    return atom == form.entry(atom[0].ring, x).atom


def _leading(poly: Poly, h: t.Symbol, most: int) -> tuple[int, Poly]:
    """k and c such that the form is c h^k and higher powers. Unless k is `most`, c is not seen to be zero."""
    ring, small = poly.ring, form.entry(poly.ring, h)
    top, brackets = form.factors.together(poly, varying_with(h))
    order = -min((dict(monomial).get(small.atoms()[0], 0) for monomial in top.terms), default=0)
    bottom = ring.multiply(form.power(form.argument(atom), -e) for atom, e in brackets.items())
    if order > 0:
        lift = ring.monomial([(small.atoms()[0], order)])
        top, bottom = top * lift, bottom * lift
    if not _is_smooth_at_zero(top, h) or not _is_smooth_at_zero(bottom, h):
        raise _NotFound
    shift, below = _first_coefficient(bottom, h, budget().taylor_order)
    if not form.has_sign(below, NONZERO):
        raise _NotFound
    power, above = _first_coefficient(top, h, shift + most)
    return power - shift, form.cancelled(above * form.reciprocal(below))


def _first_coefficient(poly: Poly, h: t.Symbol, most: int) -> tuple[int, Poly]:
    power = 0
    while zero.vanishes(value := at(poly, h, poly.ring.zero)) and power < most:
        power += 1
        poly = form.derivative(poly, h) * ratio(1, power)
    return power, value


def _without_small_logarithms(poly: Poly, h: t.Symbol) -> Poly:
    """A positive power of h beats every power of its logarithm."""
    small = form.entry(poly.ring, h)

    def vanishes(factors: Monomial) -> bool:
        own = dict(factors)
        return own.get(small.atoms()[0], 0) > 0 and own.keys() <= {*small.atoms(), *form.log(small).atoms()}

    terms = collected(poly, varying_with(h))
    return poly.ring.add(c * Poly(poly.ring, {each: 1}) for each, c in terms.items() if not vanishes(each))


def _is_smooth_at_zero(poly: Poly, h: t.Symbol) -> bool:
    factors = dict.fromkeys(factor for monomial in poly.terms for factor in monomial if form.depends(factor[0], (h,)))
    return all(_is_smooth_factor(atom, exponent, h) for atom, exponent in factors)


def _is_smooth_factor(atom: Atom, exponent: Rational, h: t.Symbol) -> bool:
    ring, kind = atom[0].ring, atom[0].kind
    if atom[0].bodies and not all(_is_smooth_at_zero(inner, h) for inner in inner_forms(atom)):
        return False
    if kind in (LOG, RADICAND, form.powers.ABSOLUTE):
        return form.has_sign(at(form.argument(atom), h, ring.zero), NONZERO)
    if kind is INVERSE:
        return is_invertible(operand(atom).map(lambda cell: at(cell, h, ring.zero)))
    return is_entire(kind) and (is_natural(exponent) or form.has_sign(at(ring.of(atom), h, ring.zero), NONZERO))
