"""Integrals and infinite sums of forms, in closed form. A divergent one is `Unsupported`, never a number."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from flint import fmpq

from derivations.terms import Unsupported

from . import duals
from . import matrices as m
from .duals import Dual, epsilon, new_tag
from .forms import Atom, Monomial, Role, form, parts_of, split
from .numbers import HALF, ONE, ZERO, Scalar, is_zero, spend
from .scalars import divide, erf, exp, factorial, gamma, no_closed_form, pi, power, reciprocal, sign, sqrt

Exponent = dict[Monomial, Scalar]
Moments = Callable[[Monomial], Scalar]
# Given f, a kernel says what each monomial times exp(f) integrates to.
Kernel = Callable[[Exponent], Moments]


def integrate(x: Scalar, variables: Sequence[Atom], kernel: Kernel) -> Scalar:
    if type(x) is Dual:
        slopes = (epsilon(x.tag, key) * integrate(each, variables, kernel) for key, each in x.partials.items())
        return sum(slopes, integrate(x.value, variables, kernel))
    own, total = frozenset(variables), ZERO
    for factor, exponent in parts_of(x):
        inside = split(exponent, own)
        outside = exp(inside.pop((), ZERO))
        moment = kernel(inside)
        total = total + outside * sum((rest * moment(each) for each, rest in split(factor, own).items()), ZERO)
    return total


def _diverges() -> Unsupported:
    return Unsupported("an integral or an infinite sum may diverge")


def _coefficients(exponent: Exponent, *monomials: Monomial) -> list[Scalar]:
    if any(each not in monomials for each in exponent):
        raise no_closed_form()
    return [exponent.get(each, ZERO) for each in monomials]


def _degrees(monomial: Monomial, *atoms: Atom) -> list[int]:
    if any(atom not in atoms for atom in monomial):
        raise no_closed_form()
    return [monomial.count(atom) for atom in atoms]


def _derivative(function: Callable[[Scalar], Scalar], order: int, at: Scalar) -> Scalar:
    if order == 0:
        return function(at)
    tag = new_tag()
    return duals.partial(_derivative(function, order - 1, at + epsilon(tag, 0)), tag, 0)


def gaussian(atoms: Sequence[Atom], mean: m.Value, covariance: m.Value) -> Kernel:
    """The expectation under a normal law, which may be singular."""
    positions, size = {atom: at for at, atom in enumerate(atoms)}, len(atoms)
    plain = _gaussian_moments(positions, ONE, mean, covariance)

    def kernel(exponent: Exponent) -> Moments:
        if not exponent:
            return plain
        if any(len(each) > 2 or any(atom not in positions for atom in each) for each in exponent):
            raise no_closed_form()

        def curvature(i: int, j: int) -> Scalar:
            coefficient: Scalar = exponent.get(tuple(sorted((atoms[i], atoms[j]))), ZERO)
            return coefficient * (-2 if i == j else -1)

        # The weight exp(b'x - x'Qx/2) turns one normal law into a multiple of another.
        b, q = m.column([exponent.get((atom,), ZERO) for atom in atoms]), m.tabulate(size, size, curvature)
        spread, scale = covariance, ONE
        if any(len(each) == 2 for each in exponent):
            if not m.is_definite(m.add(covariance, m.product(covariance, q, covariance))):
                raise _diverges()
            damping = m.add(m.identity(size), m.multiply(covariance, q))
            spread, scale = m.multiply(m.inverse(damping), covariance), power(m.determinant(damping), -HALF)
        pull = m.subtract(b, m.multiply(q, mean))
        shift = m.multiply(spread, pull)
        height = m.dot(m.entries_of(m.add(b, pull)), m.entries_of(mean)) + m.multiply(m.transpose(pull), shift)
        return _gaussian_moments(positions, scale * exp(height * HALF), m.add(mean, shift), spread)

    return kernel


def _gaussian_moments(positions: dict[Atom, int], mass: Scalar, mean: m.Value, covariance: m.Value) -> Moments:
    centre, spread = m.entries_of(mean), m.rows_of(covariance)

    @cache
    def moment(monomial: Monomial) -> Scalar:
        # Stein's identity: E[x f] = E[x] E[f] + sum of Cov(x, y) E[df/dy].
        if not monomial:
            return mass
        if any(atom not in positions for atom in monomial):
            raise no_closed_form()
        spend(len(monomial))
        first, rest = positions[monomial[0]], monomial[1:]
        total = centre[first] * moment(rest)
        for atom in dict.fromkeys(rest):
            at = rest.index(atom)
            total = total + spread[first][positions[atom]] * moment(rest[:at] + rest[at + 1 :]) * rest.count(atom)
        return total

    return moment


def whole_space(atoms: Sequence[Atom]) -> Kernel:
    """The integral over all real values: an expectation under the standard normal law, less its density."""
    standard = gaussian(atoms, m.column([ZERO] * len(atoms)), m.identity(len(atoms)))
    volume = power(pi() * 2, fmpq(len(atoms), 2))

    def kernel(exponent: Exponent) -> Moments:
        moment = standard(exponent | {(atom, atom): exponent.get((atom, atom), ZERO) + HALF for atom in atoms})
        return lambda monomial: volume * moment(monomial)

    return kernel


def half_line(x: Atom, shape: Scalar = ONE, rate: Scalar = ZERO, normalised: bool = False) -> Kernel:
    """The integral from 0 up against x^(shape - 1) exp(-rate x)."""

    def kernel(exponent: Exponent) -> Moments:
        slope, extra = _coefficients(exponent, (x,), (x + Role.LOG,))
        decay = rate - slope

        def moment(monomial: Monomial) -> Scalar:
            degree, logs = _degrees(monomial, x, x + Role.LOG)
            if sign(decay) <= 0 or sign(shape + extra + degree) <= 0:
                raise _diverges()
            if normalised and not logs and is_zero(extra):
                return _rising(shape, degree) * power(divide(rate, decay), shape) * power(decay, fmpq(-degree))
            total = _derivative(lambda a: gamma(a) * power(decay, -a), logs, shape + extra + degree)
            return divide(total * power(rate, shape), gamma(shape)) if normalised else total

        return moment

    return kernel


def unit_interval(x: Atom, a: Scalar = ONE, b: Scalar = ONE) -> Kernel:
    """The expectation under a beta law, which by default is the integral from 0 to 1."""

    def beta(p: Scalar, q: Scalar) -> Scalar:
        return divide(gamma(p) * gamma(q), gamma(p + q))

    def kernel(exponent: Exponent) -> Moments:
        left, right = _coefficients(exponent, (x + Role.LOG,), (x + Role.LOG_COMPLEMENT,))

        def moment(monomial: Monomial) -> Scalar:
            degree, logs, other_logs = _degrees(monomial, x, x + Role.LOG, x + Role.LOG_COMPLEMENT)
            if not (exponent or logs or other_logs):
                return divide(_rising(a, degree), _rising(a + b, degree))
            if sign(a + left + degree) <= 0 or sign(b + right) <= 0:
                raise _diverges()
            total = _derivative(lambda p: _derivative(partial(beta, p), other_logs, b + right), logs, a + left + degree)
            return divide(total, beta(a, b))

        return moment

    return kernel


def _rising(x: Scalar, count: int) -> Scalar:
    return m.product(ONE, *(x + step for step in range(count)))


def interval(x: Atom, lower: Scalar | None, upper: Scalar | None) -> Kernel:
    """The integral of a polynomial times exp(b x - q x^2 / 2), by parts. A limit that is None is infinite."""

    def kernel(exponent: Exponent) -> Moments:
        b, square = _coefficients(exponent, (x,), (x, x))
        q = square * -2
        if not is_zero(q):
            if sign(q) <= 0:
                raise no_closed_form()
        elif (lower is None and sign(b) <= 0) or (upper is None and sign(b) >= 0):
            raise _diverges()

        def ends(degree: int) -> Scalar:
            top, bottom = (
                ZERO if end is None else power(end, fmpq(degree)) * exp(end * (b + square * end))
                for end in (upper, lower)
            )
            return top - bottom

        def area(end: Scalar | None, at_infinity: int) -> Scalar:
            return fmpq(at_infinity) if end is None else erf((end - divide(b, q)) * sqrt(q * HALF))

        @cache
        def moment(n: int) -> Scalar:
            if not exponent:
                return ends(n + 1) * fmpq(1, n + 1)
            if is_zero(q):
                return divide(ends(n) - (moment(n - 1) * n if n else ZERO), b)
            if n == 0:
                return sqrt(divide(pi(), q * 2)) * exp(divide(b * b, q * 2)) * (area(upper, 1) - area(lower, -1))
            return divide(b * moment(n - 1) + (moment(n - 2) * (n - 1) if n > 1 else ZERO) - ends(n - 1), q)

        return lambda monomial: moment(_degrees(monomial, x)[0])

    return kernel


def series(k: Atom, first: int = 0, poisson_rate: Scalar | None = None) -> Kernel:
    """The sum from `first` up of a polynomial times z^k or z^k / k!; or the expectation under a Poisson law."""

    def kernel(exponent: Exponent) -> Moments:
        slope, factorials = _coefficients(exponent, (k,), (k + Role.LOG_FACTORIAL,))
        z, offset = exp(slope), ZERO
        if poisson_rate is not None:
            z, offset, factorials = z * poisson_rate, poisson_rate, factorials - ONE
        geometric = is_zero(factorials)
        if not (geometric or is_zero(factorials + ONE)):
            raise no_closed_form()
        if geometric and sign(ONE - z) <= 0:
            raise _diverges()

        def falling(order: int) -> Scalar:
            """The sum with k (k - 1) ... (k - order + 1) for the polynomial."""
            total = factorial(fmpq(order)) * power(ONE - z, fmpq(-order - 1)) if geometric else ONE
            return total * power(z, fmpq(order)) * exp(-offset if geometric else z - offset)

        def moment(monomial: Monomial) -> Scalar:
            (degree,) = _degrees(monomial, k)
            spend(first + degree * degree)
            total = sum((falling(order) * count for order, count in enumerate(_stirling(degree)) if count), ZERO)
            for at in map(fmpq, range(first)):
                total = total - at**degree * power(z, at) * (ONE if geometric else reciprocal(factorial(at)))
            return total

        return moment

    return kernel


def _stirling(degree: int) -> list[int]:
    """The coefficients of k^degree in falling factorials."""
    row = [1]
    for _ in range(degree):
        row = [order * same + lower for order, (same, lower) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return row


def coefficients_in(x: Scalar, variables: Sequence[Atom]) -> dict[Monomial, Scalar] | None:
    """As a polynomial in these variables alone, or None if it is not one."""
    if type(x) is Dual:
        return None
    own = frozenset(variables)
    found: dict[Monomial, Scalar] = {}
    for factor, exponent in parts_of(x):
        if any(split(exponent, own).keys() - {()}):
            return None
        for monomial, rest in split(factor, own).items():
            if any(atom not in own for atom in monomial):
                return None
            found[monomial] = found.get(monomial, ZERO) + rest * form([({(): ONE}, exponent)])
    return found
