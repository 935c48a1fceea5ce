"""Guesses at antiderivatives. Nothing here is trusted: the caller differentiates what it is given."""

from collections.abc import Iterator

from derivations.terms import LimitReached, Symbol
from derivations.terms.budget import budget

from ..form import (
    POSITIVE,
    Atom,
    Monomial,
    Poly,
    argument,
    arguments,
    cancelled,
    derivative,
    entry,
    exp,
    has_sign,
    log,
    pi,
    power,
    reciprocal,
)
from ..form.derivatives import FUNCTION
from ..form.exponentials import EXP, LOG
from ..form.poly import HALF
from ..form.sums import SUM
from .functions import ARCTAN, ERF
from .parts import affine, at, coefficients, collected, is_natural, linearly, product, varying_with
from .smoothness import factors_within
from .trigonometry import COSINE, SINE


class NoClosedForm(Exception):
    pass


def guessed_antiderivative(poly: Poly, x: Symbol) -> Poly:
    ring, start = poly.ring, poly.ring.work
    if ring.guesswork >= budget().guessing_work:
        raise NoClosedForm
    try:
        with ring.allowance(budget().guessing_work - ring.guesswork):
            return antiderivative(poly, x, budget().parts)
    except LimitReached:
        ring.spend(0)  # which raises again if it was the limit on the whole proof
        raise NoClosedForm from None
    finally:
        ring.guesswork += ring.work - start


def antiderivative(poly: Poly, x: Symbol, depth: int) -> Poly:
    if not depth:
        raise NoClosedForm

    def of_product(factors: Monomial) -> Poly:
        integrand = product(poly.ring, factors)
        for method in (_by_powers, _of_bell, _of_reciprocal_quadratic, _of_wave, _by_parts, _by_shifting):
            if (found := method(integrand, factors, x, depth - 1)) is not None:
                return found
        raise NoClosedForm

    return linearly(poly, varying_with(x), of_product)


def _by_powers(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    """If the integrand is u' times a power of u, the antiderivative is a multiple of it times u / u', or of log u."""
    for u in _inner_functions(integrand, factors, x):
        if not (slope := derivative(u, x)):
            continue
        guess = cancelled(integrand * u * reciprocal(slope))
        if x not in guess.symbols():
            return guess * log(u)
        scale = cancelled(derivative(guess, x) * reciprocal(integrand))
        if scale and x not in scale.symbols():
            return guess * reciprocal(scale)
    return None


def _of_bell(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    """Of x^k exp(-a x^2 + b x), with a positive."""
    ring, variable = integrand.ring, entry(integrand.ring, x)
    bell = product(ring, tuple(factor for factor in factors if factor[0][0].kind is EXP))
    terms, powers = coefficients(log(bell), x), coefficients(integrand * reciprocal(bell), x)
    if not terms or not powers or max(terms) != 2 or not has_sign(a := -terms[2], POSITIVE):
        return None
    b = terms.get(1, ring.zero)
    if is_natural(max(powers)):
        guess = -integrand * reciprocal(a * variable * 2)
        return guess + antiderivative(integrand - derivative(guess, x), x, depth)
    step = ERF.build(ring, None, [(a * variable - b * HALF) * power(a, -HALF)])
    return step * power(pi(ring) * reciprocal(a), HALF) * exp(b * b * reciprocal(a * 4)) * HALF


def _of_reciprocal_quadratic(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    ring, terms = integrand.ring, coefficients(reciprocal(integrand), x)
    if not terms or max(terms) != 2 or not terms.keys() <= {0, 1, 2}:
        return None
    a, b, c = (terms.get(k, ring.zero) for k in (2, 1, 0))
    if not has_sign(a * c * 4 - b * b, POSITIVE):
        return None
    scale = power(a * c * 4 - b * b, -HALF)
    return ARCTAN.build(ring, None, [(a * entry(ring, x) * 2 + b) * scale]) * scale * 2


def _of_wave(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    """Of exp(a x) sin(b x)^n, or that times cos(b x). Its slope gives it back, and lower powers of the sine."""
    ring = integrand.ring
    wave = product(ring, tuple(each for each in factors if each[0][0].kind in (SINE, COSINE) and is_natural(each[1])))
    growth = product(ring, tuple(each for each in factors if each[0][0].kind is EXP))
    angles = {argument(atom) for atom in wave.atoms()}
    if len(angles) != 1 or wave * growth != integrand:
        return None
    a, b = derivative(log(growth), x), derivative(angles.pop(), x)
    if x in a.symbols() or x in b.symbols():
        return None
    order = sum(exponent for _, exponent in next(iter(wave.terms)))
    scale = reciprocal(a * a + b * b * order**2)
    lower = derivative(derivative(wave, x), x) + wave * b * b * order**2
    return (growth * (wave * a - derivative(wave, x)) + antiderivative(growth * lower, x, depth)) * scale


def _inner_functions(integrand: Poly, factors: Monomial, x: Symbol) -> Iterator[Poly]:
    ring = integrand.ring
    yield entry(ring, x)
    yield product(ring, tuple(factor for factor in factors if factor[0][0].kind is EXP))
    for atom, _ in factors:
        head = atom[0]
        if head.kind is FUNCTION:
            yield from _undifferentiated(atom[0].data, arguments(atom))
        elif head.kind is EXP:
            yield from (argument(each) for each in argument(atom).atoms() if each[0].kind is LOG)
        elif head.kind is not SUM and head.bodies:
            yield ring.of(atom)
        if head.kind.parity and len(head.bodies) == 1:
            # Of a sine and a cosine, each is the integral of the other.
            yield from (ring.of(each) for each in derivative(ring.of(atom), x).atoms())


def _undifferentiated(function: Symbol, values: list[Poly]) -> Iterator[Poly]:
    taken, *rest = values
    yield FUNCTION.build(taken.ring, function, values)
    for mark in taken.atoms():
        if not mark[1]:
            yield FUNCTION.build(taken.ring, function, [taken * taken.ring.monomial([(mark, -1)]), *rest])


def exact_part(poly: Poly, x: Symbol) -> Poly:
    """A function whose derivative accounts for as many terms as it can, by undoing one derivative in each."""
    found = poly.ring.zero
    for term in poly.summands():
        for atom in term.atoms():
            lowered = list(_undifferentiated(atom[0].data, arguments(atom)))[1:] if atom[0].kind is FUNCTION else []
            for guess in (term * reciprocal(poly.ring.of(atom)) * each for each in lowered):
                if len((rest := poly - derivative(guess, x)).terms) < len(poly.terms):
                    poly, found = rest, found + guess
    return found


def along_a_path(poly: Poly, x: Symbol) -> Poly:
    """The same for functions of vectors, whose derivatives along a path are sums of many terms."""
    ring, found = poly.ring, poly.ring.zero
    calls = (atom for atom, _ in factors_within(poly) if atom[0].kind is FUNCTION and x in atom[0].symbols)
    plain = (
        FUNCTION.build(ring, atom[0].data, [ring.one, *arguments(atom)[1:]])
        for atom in calls
        if argument(atom).indices()
    )
    for call in dict.fromkeys(each for each in plain if not each.generic_indices()):
        for lower in (derivative(call, x), call):
            slope, own = (collected(each, _holds_a_call) for each in (derivative(lower, x), poly))
            if (
                key := next(
                    (each for each in slope if each in own and each not in collected(lower, _holds_a_call)), None
                )
            ) is not None:
                guess = cancelled(own[key] * reciprocal(slope[key])) * lower
                poly, found = poly - derivative(guess, x), found + guess
    return found


def _holds_a_call(atom: Atom) -> bool:
    return any(head.kind is FUNCTION for head in atom[0].inside)


def _by_parts(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    """Differentiates a power of a logarithm, or else of x."""
    ring = integrand.ring
    powers = [factor for factor in factors if is_natural(factor[1])]
    logs = [factor for factor in powers if factor[0][0].kind is LOG]
    chosen = logs or [factor for factor in powers if factor[0] == entry(ring, x).atom]
    if not chosen:
        return None
    u = product(ring, (chosen[0],))
    try:
        v = antiderivative(product(ring, tuple(factor for factor in factors if factor != chosen[0])), x, depth)
        if not logs and any(atom[0].kind is LOG for atom in v.atoms()):
            return None  # the next step would undo this one
        return u * v - antiderivative(derivative(u, x) * v, x, depth)
    except NoClosedForm:
        return None


def _by_shifting(integrand: Poly, factors: Monomial, x: Symbol, depth: int) -> Poly | None:
    """Takes the one affine denominator as the variable, or splits two into partial fractions."""
    ring = integrand.ring
    variable = entry(ring, x)
    poles = [(ring.of(atom), line) for atom, e in factors if e < 0 and (line := affine(ring.of(atom), x))]
    if len(poles) > 1:
        (first, (a, b)), (second, (c, d)) = poles[:2]
        scale = reciprocal(b * c - a * d)
        parts = cancelled(integrand * first) * c - cancelled(integrand * second) * a
        return antiderivative(parts * scale, x, depth)
    if poles and poles[0][0] != variable:
        denominator, (slope, intercept) = poles[0]
        shifted = at(integrand, x, (variable - intercept) * reciprocal(slope))
        return at(antiderivative(shifted, x, depth), x, denominator) * reciprocal(slope)
    return None
