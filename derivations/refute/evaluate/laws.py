"""The named laws: their parameters, densities, outcomes and moments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual, primal
from ..arithmetic.forms import Atom, Form, Support, as_atom, atom_form, new_atom, support_of
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, Undefined, is_zero
from ..arithmetic.scalars import binomial, divide, exp, factorial, gamma, is_whole, pi, power, reciprocal, sign, whole

if TYPE_CHECKING:
    from .scope import Scope

FINITE = ("bernoulli", "binomial")
Outcomes = list[tuple[m.Value, Scalar]]  # values with their probabilities


def parameters(scope: Scope, law: t.Law) -> list[m.Value]:
    values = [scope.value(each) for each in law.parameters]
    match law.name:
        case "normal":
            valid = m.is_definite(values[1], strictly=False)
        case "bernoulli" | "binomial":
            valid = sign(values[-1]) >= 0 and sign(ONE - values[-1]) >= 0 and sign(values[0]) >= 0
        case "uniform":
            valid = sign(values[1] - values[0]) > 0
        case _:
            valid = all(sign(each) > 0 for each in values)
    if not valid:
        raise Undefined(f"a parameter of the {law.name} law is out of bounds")
    return values


def density(name: t.LawName, values: list[m.Value], x: m.Value) -> Scalar:
    """Undefined outside the support: authors write the formula that holds inside it, and mean no more."""
    if name != "normal" and not _in_support(name, values, primal(x)):
        raise Undefined(f"a point outside the support of the {name} law")
    return formula(name, values, x)


def formula(name: t.LawName, values: list[m.Value], x: m.Value) -> Scalar:
    """The density at a point of the support."""
    if name == "normal":
        gap = m.subtract(x, values[0])
        distance = m.product(m.transpose(gap), m.inverse(values[1]), gap)
        constant = power(pi() * 2, fmpq(-m.size_of(x)[0], 2))
        return constant * power(m.determinant(values[1]), -HALF) * exp(distance * -HALF)
    match name:
        case "bernoulli" | "binomial":
            n, p = [ONE, *values][-2:]
            return binomial(n, x) * power(p, x) * power(ONE - p, n - x)
        case "poisson":
            return divide(power(values[0], x) * exp(-values[0]), factorial(x))
        case "exponential" | "gamma":
            shape, rate = [ONE, *values][-2:]
            return divide(power(rate, shape) * power(x, shape - ONE) * exp(-(rate * x)), gamma(shape))
        case "beta":
            a, b = values
            return divide(gamma(a + b) * power(x, a - ONE) * power(ONE - x, b - ONE), gamma(a) * gamma(b))
    return reciprocal(values[1] - values[0])


def support(name: t.LawName, values: list[m.Value]) -> tuple[Scalar | None, Scalar | None]:
    """The ends of the range of a continuous law, of which None is infinite."""
    if name == "uniform":
        return values[0], values[1]
    return None if name == "normal" else ZERO, ONE if name == "beta" else None


def _in_support(name: t.LawName, values: list[m.Value], x: Scalar) -> bool:
    match name:
        case "bernoulli" | "binomial":
            return 0 <= whole(x) <= whole([ONE, *values][-2])
        case "poisson" if type(x) is Form and (atom := as_atom(x)) is not None and support_of(atom) == Support.COUNT:
            return True
        case "poisson":
            return whole(x) >= 0
        case "exponential" | "gamma":
            return sign(x) > 0
    lower, upper = (ZERO, ONE) if name == "beta" else values
    return sign(x - lower) > 0 and sign(upper - x) > 0


def outcomes(name: t.LawName, values: list[m.Value]) -> Outcomes:
    count = whole([ONE, *values][-2])
    masses = ((fmpq(k), density(name, values, fmpq(k))) for k in range(count + 1))
    return [(value, mass) for value, mass in masses if not is_zero(mass)]


def variable(name: t.LawName, values: list[m.Value]) -> tuple[m.Value, list[Atom], integrals.Kernel]:
    """A variable with a law that is not finite, as a form in new atoms, and the expectation over those."""
    match name:
        case "normal":
            mean, covariance = values
            if not all(map(_vanishes, m.entries_of(m.subtract(covariance, m.transpose(covariance))))):
                raise t.Unsupported("a moment is differentiated by a single entry of a covariance")
            atoms = [new_atom() for _ in m.entries_of(mean)]
            return m.column(list(map(atom_form, atoms))), atoms, integrals.gaussian(atoms, mean, covariance)
        case "poisson":
            atom = new_atom(Support.COUNT)
            return atom_form(atom), [atom], integrals.series(atom, poisson_rate=values[0])
        case "exponential" | "gamma":
            atom, (shape, rate) = new_atom(Support.POSITIVE), [ONE, *values][-2:]
            return atom_form(atom), [atom], integrals.half_line(atom, shape, rate, normalised=True)
    atom = new_atom(Support.UNIT)
    if name == "beta":
        return atom_form(atom), [atom], integrals.unit_interval(atom, *values)

    def uniform(exponent: integrals.Exponent) -> integrals.Moments:
        return (integrals.interval(atom, ZERO, ONE) if (atom,) in exponent else integrals.unit_interval(atom))(exponent)

    return values[0] + (values[1] - values[0]) * atom_form(atom), [atom], uniform


def _vanishes(x: Scalar) -> bool:
    """With all its derivatives, as far as balls can tell."""
    return not m.is_pivot(x) and (type(x) is not Dual or all(map(_vanishes, (x.value, *x.partials.values()))))


def bump(name: t.LawName, values: list[m.Value], x: m.Value) -> Scalar:
    """A function of the variable that lies between 0 and 1, is not constant, and has moments in closed form."""
    match name:
        case "normal":
            gap = m.entries_of(m.subtract(x, values[0]))[0] - ONE
            return exp(-(gap * gap))
        case "beta":
            return x
        case "uniform":
            return divide(x - values[0], values[1] - values[0])
    return exp(-x)


def point(name: t.LawName, values: list[m.Value], noise: list[Scalar]) -> m.Value:
    """A point in the support of a law that is not finite, steered by any rationals."""
    size = abs(noise[0])
    match name:
        case "normal":
            return m.add(values[0], m.multiply(values[1], m.column(noise)))
        case "poisson":
            return size if is_whole(size) else fmpq(size.ceil())
        case "exponential" | "gamma":
            return size or ONE
    lower, upper = (ZERO, ONE) if name == "beta" else values
    return lower + (upper - lower) / (1 + (size or ONE))
