"""Functions of any scalar of the tower. Each stays exact where it can, and raises `Undefined` outside its domain."""

from math import factorial as whole_factorial

from flint import acb, arb, fmpq

from derivations.terms import LimitReached, Unsupported
from derivations.terms.budget import budget

from .duals import Dual, primal
from .forms import (
    Form,
    Monomial,
    Role,
    Support,
    as_atom,
    as_polynomial,
    atom_form,
    form,
    is_positive,
    support_of,
    variable_of,
)
from .germs import Germ
from .numbers import HALF, ONE, ZERO, Scalar, Undefined, is_zero, spend, weight
from .signs import complement
from .signs import no_closed_form as no_closed_form
from .signs import sign as sign
from .tails import Tail

_LONGEST_EXPONENT = 62
EXPANSIONS = (Dual, Germ)  # a smooth function of one of these follows from its slope


def pi() -> Scalar:
    return arb.pi()


def is_whole(x: Scalar) -> bool:
    return type(x) is fmpq and x.q == 1


def whole(x: Scalar) -> int:
    if type(x) is not fmpq:
        raise Unsupported("an index or a size is not an exact number")
    if x.q != 1:
        raise Undefined("an index or a size is not a whole number")
    return int(x.p)


def ball(x: Scalar) -> Scalar:
    if type(x) is Form:
        raise no_closed_form()
    spend(4)
    return arb(x) if type(x) is fmpq else x


def reciprocal(x: Scalar) -> Scalar:
    if type(x) is fmpq and x:
        return 1 / x
    if type(x) is Dual:
        inverse = reciprocal(x.value)
        return x.chain(inverse, -(inverse * inverse))
    if type(x) is Form:
        direction = sign(x)
        return _form_power(x * direction, -ONE) * direction
    if type(x) is Tail:
        return x.power(-ONE)
    if type(x) is Germ:
        return x.power(-ONE, reciprocal(x.leading))
    if type(x) is not acb and sign(x) == 0:
        raise Undefined("a division by zero")
    return 1 / x


def divide(x: Scalar, y: Scalar) -> Scalar:
    return x * reciprocal(y)


def exp(x: Scalar) -> Scalar:
    if type(x) in EXPANSIONS:
        return x.through(exp, lambda _, value: value)
    if type(x) is Form and (exponent := as_polynomial(x)) is not None:
        # exp(2 log x) is written x^2, so that the reciprocal of 1 / x is a polynomial again.
        plain = {
            each: c for each, c in exponent.items() if _is_logarithm(each) and is_whole(c) and 0 < c < budget().size
        }
        factor = tuple(sorted(variable_of(each[0]) for each, count in plain.items() for _ in range(int(count))))
        varying = {each: coefficient for each, coefficient in exponent.items() if each and each not in plain}
        return form([({factor: exp(exponent.get((), ZERO))}, varying)])
    return ONE if is_zero(x) else ball(x).exp()


def _is_logarithm(monomial: Monomial) -> bool:
    return len(monomial) == 1 and monomial[0] == variable_of(monomial[0]) + Role.LOG


def log(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.chain(log(x.value), reciprocal(x.value))
    if type(x) is acb:
        return x.log(analytic=True)  # without the flag, a quadrature across the branch cut is silently wrong
    if type(x) is Form:
        constant, rest = _log_of_form(x)
        return log(constant) + rest
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if type(x) is Germ:
        return x.through(log, lambda point, _: reciprocal(point))
    return ZERO if type(x) is fmpq and x == 1 else ball(x).log()


def _log_of_form(x: Form) -> tuple[Scalar, Scalar]:
    """c and f, where x is c exp(f)."""
    factor, exponent = x.parts[0]
    rest = form([(exponent, {})])
    if (found := complement(x)) is not None:
        return found[0], rest + atom_form(found[1] + Role.LOG_COMPLEMENT)
    (monomial, constant), *others = factor.items()
    if others or len(x.parts) > 1 or not all(map(is_positive, monomial)):
        raise no_closed_form()
    return constant, sum((atom_form(atom + Role.LOG) for atom in monomial), rest)


def _form_power(x: Form, exponent: Scalar) -> Scalar:
    constant, rest = _log_of_form(x)
    return power(constant, exponent) * exp(rest * exponent)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if is_whole(exponent):
        return _whole_power(base, int(exponent.p))
    if type(exponent) is fmpq or type(exponent) is arb:
        if type(base) is Dual:
            value = power(base.value, exponent)
            return base.chain(value, divide(value * exponent, base.value))
        if type(base) is Form:
            return _form_power(base, exponent)
        if type(base) is Tail:
            return base.power(exponent)
        if type(base) is Germ:
            return base.power(exponent, power(base.leading, exponent))
        if is_zero(base) and sign(exponent) > 0:
            return ZERO
    if type(base) is fmpq and type(exponent) is fmpq and base > 0 and exponent.q <= 12:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return exp(exponent * log(base))


def require_short_exponent(count: int) -> None:
    if count.bit_length() > _LONGEST_EXPONENT:
        raise LimitReached(f"the limit of {_LONGEST_EXPONENT} bits in a number that is an exponent was reached")


def _whole_power(base: Scalar, count: int) -> Scalar:
    if count < 0:
        return _whole_power(reciprocal(base), -count)
    if count <= 1:
        return base if count else ONE
    if type(base) is Dual:
        lower = _whole_power(base.value, count - 1)
        return base.chain(lower * base.value, lower * count)
    require_short_exponent(count)
    if type(base) is fmpq:
        if (bits := count * (base.height_bits() if base not in (0, 1, -1) else 0)) > budget().exact_bits:
            return ball(base) ** count
        spend(bits // 64)
        return base**count
    half = _whole_power(base, count // 2)
    return half * half * base if count % 2 else half * half


def sqrt(x: Scalar) -> Scalar:
    return power(x, HALF)


def absolute(x: Scalar) -> Scalar:
    if type(x) is arb:
        return abs(x)
    if type(x) is acb:
        return x.real_abs(analytic=True)
    if type(x) is Form and (atom := as_atom(x)) is not None and support_of(atom) == Support.COUNT:
        return x
    if type(x) is Dual and type(primal(x)) is Form:
        # A corner that moves, or lies on the edge of a range, adds to a second derivative of the integral.
        if any(type(each) is Dual for each in (x.value, *x.partials.values())):
            raise no_closed_form()
    if (direction := sign(x)) == 0 and type(x) is Dual:
        raise Undefined("the derivative of an absolute value at zero")
    return x * direction


def erf(x: Scalar) -> Scalar:
    if type(x) in EXPANSIONS:
        return x.through(erf, lambda point, _: divide(exp(-(point * point)) * 2, sqrt(pi())))
    return ZERO if is_zero(x) else ball(x).erf()


def gamma(x: Scalar) -> Scalar:
    if type(x) in EXPANSIONS:
        return x.through(gamma, lambda point, value: value * polygamma(point))
    if type(x) is Tail:
        raise no_closed_form()
    if type(x) is Form and (atom := as_atom(x - ONE)) is not None and support_of(atom) == Support.COUNT:
        return exp(atom_form(atom + Role.LOG_FACTORIAL))
    if is_whole(x) and x <= 0:
        raise Undefined("a pole of the gamma function")
    return fmpq(whole_factorial(int(x.p) - 1)) if is_whole(x) and x <= budget().size else ball(x).gamma()


def polygamma(x: Scalar, order: int = 0) -> Scalar:
    if type(x) in EXPANSIONS:
        return x.through(lambda point: polygamma(point, order), lambda point, _: polygamma(point, order + 1))
    if type(x) is Tail:
        raise no_closed_form()
    if is_whole(x) and x <= 0:
        raise Undefined("a pole of the gamma function")
    if order == 0:
        return ball(x).digamma()
    if sign(x) <= 0:
        raise Unsupported("a derivative of the digamma function at a negative number")
    return arb(order + 1).zeta(ball(x)) * (whole_factorial(order) * (-1) ** (order + 1))


def factorial(x: Scalar) -> Scalar:
    return gamma(x + ONE)


def binomial(top: Scalar, bottom: Scalar) -> Scalar:
    if not is_whole(bottom):
        return divide(factorial(top), factorial(bottom) * factorial(top - bottom))
    count = int(bottom.p)
    spend(abs(count) * weight(abs(count) * (top.height_bits() if type(top) is fmpq else 0) // 8))
    result = ONE if count >= 0 else ZERO
    for taken in range(count):
        result = result * (top - taken) * fmpq(1, taken + 1)
    return result
