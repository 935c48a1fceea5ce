"""Functions of any scalar of the tower. Each stays exact where it can, and raises `Undefined` outside its domain."""

from collections.abc import Callable
from math import factorial as whole_factorial

from flint import acb, arb, fmpq

from derivations.terms import LimitReached, Unsupported

from ..limits import MOST_NUMBER_BITS, MOST_SIZE
from .duals import Dual, primal
from .forms import (
    Atom,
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
from .numbers import HALF, ONE, ZERO, Imprecise, Scalar, Undefined, is_zero, spend
from .tails import Tail

_NO_CLOSED_FORM = "an integral or a moment has no closed form that the evaluator knows"


def no_closed_form() -> Unsupported:
    return Unsupported(_NO_CLOSED_FORM)


class Corner(Unsupported):
    """An absolute value turns within the range of a variable. Whoever integrates over it may split the range."""

    def __init__(self, atom: Atom, root: Scalar) -> None:
        super().__init__(_NO_CLOSED_FORM)
        self.atom, self.root = atom, root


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


def sign(x: Scalar) -> int:
    """Of a form, the sign that it has everywhere, if its coefficients show it."""
    x = primal(x)
    if type(x) is Form:
        return _sign_of_form(x)
    if type(x) is Tail:
        return x.sign()
    if type(x) is acb:
        raise no_closed_form()
    if x > 0:
        return 1
    if x < 0:
        return -1
    if is_zero(x):
        return 0
    raise Imprecise


def _sign_of_form(x: Form) -> int:
    if (complement := _complement(x)) is not None:
        return sign(complement[0])
    terms = [term for factor, _ in x.parts for term in factor.items()]
    signs = {sign(coefficient) for _, coefficient in terms}
    free = [[atom for atom in monomial if not is_positive(atom)] for monomial, _ in terms]
    if len(signs) == 1 and not all(free) and all(atoms[::2] == atoms[1::2] for atoms in free):
        return signs.pop()
    raise no_closed_form()


def _complement(x: Form) -> tuple[Scalar, int] | None:
    """c and u, if x is c (1 - u) exp(...) with u between 0 and 1."""
    match sorted(x.parts[0][0].items(), key=lambda term: term[0]) if len(x.parts) == 1 else None:
        case [((), constant), ((atom,), slope)] if is_positive(atom) and support_of(atom) == Support.UNIT:
            return (constant, atom) if is_zero(constant + slope) else None
    return None


def _ball(x: Scalar) -> Scalar:
    if type(x) is Form:
        raise no_closed_form()
    spend(4)
    return arb(x) if type(x) is fmpq else x


def reciprocal(x: Scalar) -> Scalar:
    if type(x) is Dual:
        inverse = reciprocal(x.value)
        return x.chain(inverse, -(inverse * inverse))
    if type(x) is Form:
        direction = sign(x)
        return _form_power(x * direction, -ONE) * direction
    if type(x) is Tail:
        return x.power(-ONE)
    if type(x) is not acb and sign(x) == 0:
        raise Undefined("a division by zero")
    return 1 / x


def divide(x: Scalar, y: Scalar) -> Scalar:
    return x * reciprocal(y)


def exp(x: Scalar) -> Scalar:
    if type(x) is Dual:
        value = exp(x.value)
        return x.chain(value, value)
    if type(x) is Form and (exponent := as_polynomial(x)) is not None:
        # exp(2 log x) is written x^2, so that the reciprocal of 1 / x is a polynomial again.
        plain = {each: c for each, c in exponent.items() if _is_logarithm(each) and is_whole(c) and 0 < c < MOST_SIZE}
        factor = tuple(sorted(variable_of(each[0]) for each, count in plain.items() for _ in range(int(count))))
        varying = {each: coefficient for each, coefficient in exponent.items() if each and each not in plain}
        return form([({factor: exp(exponent.get((), ZERO))}, varying)])
    return ONE if is_zero(x) else _ball(x).exp()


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
    return ZERO if type(x) is fmpq and x == 1 else _ball(x).log()


def _log_of_form(x: Form) -> tuple[Scalar, Scalar]:
    """c and f, where x is c exp(f)."""
    factor, exponent = x.parts[0]
    rest = form([(exponent, {})])
    if (complement := _complement(x)) is not None:
        return complement[0], rest + atom_form(complement[1] + Role.LOG_COMPLEMENT)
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
        if is_zero(base) and sign(exponent) > 0:
            return ZERO
    if type(base) is fmpq and type(exponent) is fmpq and base > 0 and exponent.q <= 12:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return exp(exponent * log(base))


def _whole_power(base: Scalar, count: int) -> Scalar:
    if count < 0:
        return _whole_power(reciprocal(base), -count)
    if count <= 1:
        return base if count else ONE
    if type(base) is Dual:
        lower = _whole_power(base.value, count - 1)
        return base.chain(lower * base.value, lower * count)
    bits = count * (base.height_bits() if type(base) is fmpq else 1)
    if bits > MOST_NUMBER_BITS:
        raise LimitReached(f"the limit of {MOST_NUMBER_BITS:,} bits in a number was reached")
    if type(base) is fmpq:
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
    if type(x) is Form and (line := _line(x)) is not None:
        atom, slope, root = line
        if support_of(atom) != Support.REAL and root <= 0:
            return x * sign(slope)
        if support_of(atom) == Support.UNIT and root >= 1:
            return x * -sign(slope)
        raise Corner(atom, root)
    if type(x) is Dual and type(primal(x)) is Form and any(type(e) is Dual for e in (x.value, *x.partials.values())):
        raise no_closed_form()  # a corner on the edge of a range adds to a second derivative of the integral
    if (direction := sign(x)) == 0 and type(x) is Dual:
        raise Undefined("the derivative of an absolute value at zero")
    return x * direction


def _line(x: Form) -> tuple[Atom, Scalar, Scalar] | None:
    """The variable, the slope and the root, if x is exactly affine in one variable."""
    terms = dict(as_polynomial(x) or {})
    constant = terms.pop((), ZERO)
    match list(terms.items()):
        case [((atom,), slope)] if atom == variable_of(atom) and type(slope) is fmpq and type(constant) is fmpq:
            return atom, slope, -constant / slope
    return None


def sin(x: Scalar) -> Scalar:
    return x.chain(sin(x.value), cos(x.value)) if type(x) is Dual else ZERO if is_zero(x) else _ball(x).sin()


def cos(x: Scalar) -> Scalar:
    return x.chain(cos(x.value), -sin(x.value)) if type(x) is Dual else ONE if is_zero(x) else _ball(x).cos()


def tanh(x: Scalar) -> Scalar:
    if type(x) is Dual:
        value = tanh(x.value)
        return x.chain(value, ONE - value * value)
    return ZERO if is_zero(x) else _ball(x).tanh()


def erf(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.chain(erf(x.value), divide(exp(-(x.value * x.value)) * 2, sqrt(pi())))
    return _ball(x).erf()


def gamma(x: Scalar) -> Scalar:
    if type(x) is Dual:
        value = gamma(x.value)
        return x.chain(value, value * polygamma(x.value))
    if type(x) is Tail:
        raise no_closed_form()
    if type(x) is Form and (atom := as_atom(x - ONE)) is not None and support_of(atom) == Support.COUNT:
        return exp(atom_form(atom + Role.LOG_FACTORIAL))
    if is_whole(x) and x <= 0:
        raise Undefined("a pole of the gamma function")
    return fmpq(whole_factorial(int(x.p) - 1)) if is_whole(x) and x <= MOST_SIZE else _ball(x).gamma()


def polygamma(x: Scalar, order: int = 0) -> Scalar:
    if type(x) is Dual:
        return x.chain(polygamma(x.value, order), polygamma(x.value, order + 1))
    if type(x) is Tail:
        raise no_closed_form()
    if is_whole(x) and x <= 0:
        raise Undefined("a pole of the gamma function")
    if order == 0:
        return _ball(x).digamma()
    if sign(x) <= 0:
        raise Unsupported("a derivative of the digamma function at a negative number")
    return arb(order + 1).zeta(_ball(x)) * (whole_factorial(order) * (-1) ** (order + 1))


def factorial(x: Scalar) -> Scalar:
    return gamma(x + ONE)


def binomial(top: Scalar, bottom: Scalar) -> Scalar:
    if not is_whole(bottom):
        return divide(factorial(top), factorial(bottom) * factorial(top - bottom))
    spend(abs(count := int(bottom.p)))
    result = ONE if count >= 0 else ZERO
    for taken in range(count):
        result = result * (top - taken) * fmpq(1, taken + 1)
    return result


FUNCTIONS: dict[str, Callable[[Scalar], Scalar]] = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "abs": absolute,
    "sin": sin,
    "cos": cos,
    "tanh": tanh,
    "gamma": gamma,
    "digamma": polygamma,
    "factorial": factorial,
}
