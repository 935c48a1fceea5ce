"""The gamma, beta and Gaussian integrals, of one product of factors. Each is refused unless it is known to converge."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse

from derivations.terms import Symbol

from ..form import (
    NEGATIVE,
    POSITIVE,
    Atom,
    Monomial,
    Poly,
    Rational,
    Ring,
    argument,
    derivative,
    entry,
    exp,
    general_power,
    has_sign,
    map_atoms,
    pi,
    power,
    reciprocal,
    sign,
)
from ..form.exponentials import EXP, LOG
from ..form.factors import PAREN, RADICAND
from ..form.symbols import ENTRY
from .antiderivatives import NoClosedForm
from .functions import ARCTAN, ERF
from .parts import affine, at, coefficients, collected, is_natural, new_scalar, varying_with
from .special import gamma
from .trigonometry import COSINE, SINE
from .wick import gaussian_moment

IsPositive = Callable[[Poly], bool]


@dataclass
class _Kernel:
    """scale * exp(exponent) * the product of base^power * log(base)^count, over bases that are positive."""

    scale: int
    exponent: Poly
    powers: dict[Poly, Poly]
    logs: dict[Poly, int]


def _kernel(ring: Ring, factors: Monomial, x: Symbol) -> _Kernel:
    kernel = _Kernel(1, ring.zero, {}, {})

    def positive(base: Poly) -> tuple[Poly, int]:
        for side in (1, -1):
            if has_sign(base * side, POSITIVE):
                return base * side, side
        raise NoClosedForm

    def raise_by(base: Poly, exponent: Poly) -> None:
        kernel.powers[base] = kernel.powers.get(base, ring.zero) + exponent

    for atom, exponent in factors:
        kind = atom[0].kind
        if kind is EXP:
            for inner, coefficient in collected(argument(atom) * exponent, varying_with(x)).items():
                if len(inner) == 1 and inner[0][0][0].kind is LOG and inner[0][1] == 1:
                    raise_by(positive(argument(inner[0][0]))[0], coefficient)
                else:
                    kernel.exponent += coefficient * Poly(ring, {inner: 1})
        elif kind is LOG and is_natural(exponent):
            kernel.logs[positive(argument(atom))[0]] = int(exponent)
        elif kind in (ENTRY, PAREN, RADICAND):
            base, side = positive(ring.of(atom))
            kernel.scale *= side if exponent % 2 else 1
            raise_by(base, ring.number(exponent))
        else:
            raise NoClosedForm
    return kernel


def _with_logs(kernel: _Kernel, bases: list[Poly], value: Callable[..., Poly]) -> Poly:
    """A function of the powers of the bases, of which each logarithm is a derivative."""
    ring = kernel.exponent.ring
    if not {*kernel.powers, *kernel.logs} <= set(bases):
        raise NoClosedForm
    # A positive nudge keeps the arguments of the gamma functions positive.
    nudges = {base: new_scalar(ring, POSITIVE) for base in bases if base in kernel.logs}
    found = value(*(kernel.powers.get(base, ring.zero) + (nudges[base][1] if base in nudges else 0) for base in bases))
    for base, (symbol, _) in nudges.items():
        for _ in range(kernel.logs[base]):
            found = derivative(found, symbol)
        found = at(found, symbol, ring.zero)
    return found * kernel.scale


def _require(is_positive: IsPositive, *values: Poly) -> None:
    if not all(map(is_positive, values)):
        raise NoClosedForm


def _beta(a: Poly, b: Poly) -> Poly:
    return gamma(a) * gamma(b) * reciprocal(gamma(a + b))


def over_unit_interval(ring: Ring, factors: Monomial, x: Symbol, is_positive: IsPositive) -> Poly:
    """Of x^p (1 - x)^q."""
    kernel, bases = _kernel(ring, factors, x), [entry(ring, x), 1 - entry(ring, x)]
    if kernel.exponent or not {*kernel.powers, *kernel.logs} <= set(bases):
        raise NoClosedForm
    _require(is_positive, *(kernel.powers.get(base, ring.zero) + 1 for base in bases))
    return _with_logs(kernel, bases, lambda p, q: _beta(p + 1, q + 1))


def over_half_line(ring: Ring, factors: Monomial, x: Symbol, is_positive: IsPositive) -> Poly:
    """Of x^p exp(-b x^r), or of x^p (k + c x^r)^q."""
    kernel, variable = _kernel(ring, factors, x), entry(ring, x)
    others = [base for base in {**kernel.powers, **kernel.logs} if base != variable]
    if len(others) + bool(kernel.exponent) != 1:
        raise NoClosedForm
    terms = coefficients(others[0] if others else -kernel.exponent, x) or {}
    k = terms.pop(0, ring.zero)
    if len(terms) != 1:
        raise NoClosedForm
    ((r, c),) = terms.items()

    def shape(p: Poly) -> Poly:
        return (p + 1) * (1 / Fraction(r))

    def common(p: Poly) -> Poly:
        return general_power(c, -shape(p)) * abs(1 / Fraction(r))

    least = shape(kernel.powers.get(variable, ring.zero))
    if not others:
        _require(is_positive, c, least)
        return _with_logs(kernel, [variable], lambda p: common(p) * gamma(shape(p)) * exp(-k))
    if not has_sign(k, POSITIVE) or not has_sign(c, POSITIVE):
        raise NoClosedForm
    _require(is_positive, least, -kernel.powers.get(others[0], ring.zero) - least)
    return _with_logs(
        kernel,
        [variable, others[0]],
        lambda p, q: common(p) * general_power(k, q + shape(p)) * _beta(shape(p), -q - shape(p)),
    )


def exponent_of(ring: Ring, factors: Monomial) -> tuple[Poly, Monomial]:
    """The product as the exponential of something, times the other factors."""
    exponent = ring.add(argument(atom) * e for atom, e in factors if atom[0].kind is EXP)
    return exponent, tuple(factor for factor in factors if factor[0][0].kind is not EXP)


def as_entries(factors: Monomial, *symbols: Symbol) -> tuple[tuple[Atom, int], ...] | None:
    """The factors, if all are natural powers of entries of these symbols."""

    def is_plain(atom: Atom, exponent: Rational) -> bool:
        return atom[0].kind is ENTRY and atom[0].data in symbols and is_natural(exponent)

    return tuple((atom, int(e)) for atom, e in factors) if all(is_plain(*each) for each in factors) else None


def over_line(ring: Ring, factors: Monomial, x: Symbol, is_positive: IsPositive) -> Poly:
    """Of x^n exp(-a x^2 + b x)."""
    exponent, rest = exponent_of(ring, factors)
    terms, plain = coefficients(exponent, x), as_entries(rest, x)
    if plain is None or not terms or 2 not in terms or not terms.keys() <= {1, 2}:
        raise NoClosedForm
    precision, b = terms[2] * -2, terms.get(1, ring.zero)
    _require(is_positive, precision)
    variance = reciprocal(precision)
    mass = power(pi(ring) * variance * 2, Fraction(1, 2)) * exp(b * b * variance * Fraction(1, 2))
    return mass * gaussian_moment(ring, plain, lambda _: b * variance, lambda _, __: variance)


def at_infinity(poly: Poly, x: Symbol, side: int) -> Poly:
    """The limit of a sum of falling exponentials, each times a power or a wave, and of functions that level off."""
    ring = poly.ring

    def level(atom: Atom) -> Poly | None:
        line = affine(argument(atom), x) if atom[0].kind in (ERF, ARCTAN) else None
        if line is None or (slope := sign(line[0] * side)) not in (POSITIVE, NEGATIVE):
            return None
        return (ERF if atom[0].kind is ERF else ARCTAN).supremum(ring) * (1 if slope == POSITIVE else -1)

    terms = collected(map_atoms(poly, level), varying_with(x))
    for exponent, rest in (exponent_of(ring, tuple(filterfalse(_is_wave, factors))) for factors in terms if factors):
        powers = coefficients(exponent, x) or {0: ring.zero}
        falls = max(powers) in (1, 2) and has_sign(powers[max(powers)] * side ** int(max(powers)), NEGATIVE)
        if not falls or not powers.keys() <= {1, 2} or as_entries(rest, x) is None:
            raise NoClosedForm
    return terms.get((), ring.zero)


def _is_wave(factor: tuple[Atom, Rational]) -> bool:
    return factor[0][0].kind in (SINE, COSINE) and factor[1] > 0
