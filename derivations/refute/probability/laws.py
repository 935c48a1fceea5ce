"""One class for each named law. A variable is built from gamma, beta, normal and counting atoms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from flint import fmpq

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.forms import Form, Role, Support, atom_form, new_atom
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, Undefined, spend
from ..arithmetic.scalars import absolute, binomial, divide, exp, factorial, gamma, log, pi, power, sign, sqrt, whole
from . import kernels
from .families import CLASSES, Counting, Finite, Group, Infinite, Law, OnInterval, Variable, meets

if TYPE_CHECKING:
    from ..evaluate.scope import Scope


def law_at(scope: Scope, law: t.Law) -> Law:
    require_bounds(scope, law)
    return CLASSES[law.name](*map(scope.value, law.parameters))


def require_bounds(scope: Scope, law: t.Law) -> None:
    if not all(meets(scope, each) for each in bounds(law)):
        raise Undefined(f"a parameter of the {law.name} law is out of bounds")


@lru_cache(maxsize=1024)
def bounds(law: t.Law) -> list[t.Statement]:
    return CLASSES[law.name].bounds(*law.parameters)


def _positive(*terms: t.Term) -> list[t.Statement]:
    return [t.Relation(">", term, t.ZERO) for term in terms]


def _chance(p: t.Term, sign: t.Sign = ">=") -> list[t.Statement]:
    return [t.Relation(sign, p, t.ZERO), t.Relation(">=", t.ONE, p)]


def _each_entry(vector: t.Term, sign: t.Sign) -> t.Statement:
    k = t.index_over(t.shape_of(vector).rows, [vector])
    return t.ForAll((k,), t.Relation(sign, t.Entry(vector, (k,)), t.ZERO))


def _chances(p: t.Term) -> list[t.Statement]:
    k = t.index_over(t.shape_of(p).rows, [p])
    return [_each_entry(p, ">="), t.Relation("=", t.Sum(k, t.Entry(p, (k,))), t.ONE)]


def _gamma_variable(shape: Scalar, rate: Scalar) -> Variable:
    atom = new_atom(Support.POSITIVE)
    return Variable(atom_form(atom), [([atom], integrals.half_line(atom, shape, rate, normalised=True))])


def _beta_function(a: Scalar, b: Scalar) -> Scalar:
    return divide(gamma(a) * gamma(b), gamma(a + b))


@dataclass
class Normal(OnInterval, name="normal"):
    mean: m.Value
    covariance: m.Value
    BUMP = "exp(-(t - mean - 1)^2) of its first entry t"

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        spread = parameters[1]
        is_scalar = t.shape_of(spread).is_scalar
        return [t.Relation(">=", spread, t.ZERO) if is_scalar else t.HasProperty(spread, "positive semidefinite")]

    def ends(self) -> tuple[None, None]:
        return None, None

    def has_density(self) -> bool:
        return m.size_of(self.mean) == (1, 1) and bool(sign(self.covariance))

    def formula(self, x: m.Value) -> Scalar:
        gap = m.subtract(x, self.mean)
        distance = m.product(m.transpose(gap), m.inverse(self.covariance), gap)
        constant = power(pi() * 2, fmpq(-m.size_of(x)[0], 2))
        return constant * power(m.determinant(self.covariance), -HALF) * exp(distance * -HALF)

    def variable(self) -> Variable:
        kernels.require_symmetric(self.covariance)
        atoms = [new_atom() for _ in m.entries_of(self.mean)]
        value = m.column(list(map(atom_form, atoms)))
        return Variable(value, [(atoms, integrals.gaussian(atoms, self.mean, self.covariance))])

    def point(self, noise: list[Scalar]) -> m.Value:
        return m.add(self.mean, m.multiply(self.covariance, m.column(noise)))

    def bump(self, x: m.Value) -> Scalar:
        gap = m.entries_of(m.subtract(x, self.mean))[0] - ONE
        return exp(-(gap * gap))


@dataclass
class Binomial(Finite, name="binomial"):
    n: Scalar
    p: Scalar

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return [*(t.Relation(">=", count, t.ZERO) for count in parameters[:-1]), *_chance(parameters[-1])]

    def points(self) -> Iterable[Scalar]:
        spend(whole(self.n))
        return map(fmpq, range(whole(self.n) + 1))

    def formula(self, x: Scalar) -> Scalar:
        return binomial(self.n, x) * power(self.p, x) * power(ONE - self.p, self.n - x)


class Bernoulli(Binomial, name="bernoulli"):
    def __init__(self, p: Scalar) -> None:
        super().__init__(ONE, p)


@dataclass
class Categorical(Finite, name="categorical"):
    p: m.Value

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return _chances(parameters[0])

    def points(self) -> Iterable[Scalar]:
        return map(fmpq, range(1, len(m.entries_of(self.p)) + 1))

    def formula(self, x: Scalar) -> Scalar:
        return m.entries_of(self.p)[whole(x) - 1]


@dataclass
class Multinomial(Finite, name="multinomial"):
    n: Scalar
    p: m.Value

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return [t.Relation(">=", parameters[0], t.ZERO), *_chances(parameters[1])]

    def points(self) -> Iterable[m.Value]:
        def shares(total: int, count: int) -> Iterator[list[Scalar]]:
            spend(count)
            for first in range(total + 1) if count > 1 else [total]:
                yield from ([fmpq(first), *rest] for rest in (shares(total - first, count - 1) if count > 1 else [[]]))

        return map(m.column, shares(whole(self.n), len(m.entries_of(self.p))))

    def formula(self, x: m.Value) -> Scalar:
        pairs = zip(m.entries_of(self.p), m.entries_of(x), strict=True)
        return m.product(factorial(self.n), *(divide(power(p, count), factorial(count)) for p, count in pairs))


@dataclass
class Poisson(Counting, name="poisson"):
    rate: Scalar
    bounds = staticmethod(_positive)

    def least(self) -> Scalar:
        return ZERO

    def formula(self, x: Scalar) -> Scalar:
        return divide(power(self.rate, x) * exp(-self.rate), factorial(x))

    def variable(self) -> Variable:
        atom = new_atom(Support.COUNT)
        return Variable(atom_form(atom), [([atom], integrals.series(atom, poisson_rate=self.rate))])


@dataclass
class NegativeBinomial(Counting, name="negative binomial"):
    r: Scalar
    p: Scalar

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return [*_positive(*parameters[:-1]), *_chance(parameters[-1], ">")]

    def least(self) -> Scalar:
        return ZERO

    def formula(self, x: Scalar) -> Scalar:
        failures = x - self.least()
        if type(failures) is Form:  # a coefficient with a whole `r` is a polynomial
            ways = binomial(failures + self.r - ONE, self.r - ONE)
        else:
            ways = binomial(failures + self.r - ONE, failures)
        return ways * power(self.p, self.r) * power(ONE - self.p, failures)

    def variable(self) -> Variable:
        atom = new_atom(Support.COUNT)
        return Variable(atom_form(atom) + self.least(), [([atom], kernels.negative_binomial(atom, self.r, self.p))])


class Pascal(NegativeBinomial, name="pascal"):
    def least(self) -> Scalar:
        return fmpq(whole(self.r))


class Geometric(Pascal, name="geometric"):
    def __init__(self, p: Scalar) -> None:
        super().__init__(ONE, p)


@dataclass
class Uniform(OnInterval, name="uniform"):
    lower: Scalar
    upper: Scalar
    BUMP = "its value, scaled to lie between 0 and 1"

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return [t.Relation(">", parameters[1], parameters[0])]

    def ends(self) -> tuple[Scalar, Scalar]:
        return self.lower, self.upper

    def formula(self, x: Scalar) -> Scalar:
        return divide(ONE, self.upper - self.lower)

    def variable(self) -> Variable:
        atom = new_atom(Support.UNIT)
        return Variable(self.lower + (self.upper - self.lower) * atom_form(atom), [([atom], kernels.uniform(atom))])

    def bump(self, x: Scalar) -> Scalar:
        return divide(x - self.lower, self.upper - self.lower)


class _Positive(OnInterval):
    bounds = staticmethod(_positive)

    def ends(self) -> tuple[Scalar, None]:
        return ZERO, None


@dataclass
class Gamma(_Positive, name="gamma"):
    shape: Scalar
    rate: Scalar
    BUMP = "exp(-t) of its value t"

    def formula(self, x: Scalar) -> Scalar:
        kernel = power(x, self.shape - ONE) * exp(-(self.rate * x))
        return divide(power(self.rate, self.shape) * kernel, gamma(self.shape))

    def variable(self) -> Variable:
        return _gamma_variable(self.shape, self.rate)

    def bump(self, x: Scalar) -> Scalar:
        return exp(-x)


class Exponential(Gamma, name="exponential"):
    def __init__(self, rate: Scalar) -> None:
        super().__init__(ONE, rate)


class ChiSquare(Gamma, name="chi-square"):
    def __init__(self, k: Scalar) -> None:
        super().__init__(k * HALF, HALF)


@dataclass
class InverseGamma(_Positive, name="inverse gamma"):
    shape: Scalar
    scale: Scalar

    def formula(self, x: Scalar) -> Scalar:
        return Gamma(self.shape, self.scale).formula(divide(ONE, x)) * power(x, fmpq(-2))

    def variable(self) -> Variable:
        inverse = _gamma_variable(self.shape, self.scale)
        return Variable(divide(ONE, inverse.value), inverse.groups)


@dataclass
class F(_Positive, name="F"):
    numerator: Scalar
    denominator: Scalar

    def formula(self, x: Scalar) -> Scalar:
        a, b, ratio = self.numerator * HALF, self.denominator * HALF, divide(self.numerator, self.denominator)
        return divide(power(ratio, a) * power(x, a - ONE) * power(ONE + ratio * x, -a - b), _beta_function(a, b))

    def variable(self) -> Variable:
        top, bottom = (_gamma_variable(k * HALF, k * HALF) for k in (self.numerator, self.denominator))
        return Variable(divide(top.value, bottom.value), [*top.groups, *bottom.groups])


@dataclass
class LogNormal(_Positive, name="log-normal"):
    mean: Scalar
    variance: Scalar

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return _positive(parameters[1])

    def formula(self, x: Scalar) -> Scalar:
        return divide(Normal(self.mean, self.variance).formula(log(x)), x)

    def variable(self) -> Variable:
        logarithm = Normal(self.mean, self.variance).variable()
        return Variable(exp(logarithm.value), logarithm.groups)


@dataclass
class Beta(OnInterval, name="beta"):
    a: Scalar
    b: Scalar
    BUMP = "its value"
    bounds = staticmethod(_positive)

    def ends(self) -> tuple[Scalar, Scalar]:
        return ZERO, ONE

    def formula(self, x: Scalar) -> Scalar:
        return divide(power(x, self.a - ONE) * power(ONE - x, self.b - ONE), _beta_function(self.a, self.b))

    def variable(self) -> Variable:
        atom = new_atom(Support.UNIT)
        return Variable(atom_form(atom), [([atom], integrals.unit_interval(atom, self.a, self.b))])

    def bump(self, x: Scalar) -> Scalar:
        return x


@dataclass
class _Located(OnInterval):
    location: Scalar
    scale: Scalar

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return _positive(parameters[1])

    def ends(self) -> tuple[None, None]:
        return None, None


class Laplace(_Located, name="laplace"):
    def formula(self, x: Scalar) -> Scalar:
        return divide(exp(-divide(absolute(x - self.location), self.scale)), self.scale * 2)

    def variable(self) -> Variable:
        up, down = _gamma_variable(ONE, ONE), _gamma_variable(ONE, ONE)
        return Variable(self.location + self.scale * (up.value - down.value), [*up.groups, *down.groups])


class Cauchy(_Located, name="cauchy"):
    def formula(self, x: Scalar) -> Scalar:
        return divide(StudentT(ONE).formula(divide(x - self.location, self.scale)), self.scale)

    def variable(self) -> Variable:
        standard = StudentT(ONE).variable()
        return Variable(self.location + self.scale * standard.value, standard.groups)


@dataclass
class StudentT(OnInterval, name="t"):
    k: Scalar
    bounds = staticmethod(_positive)

    def ends(self) -> tuple[None, None]:
        return None, None

    def formula(self, x: Scalar) -> Scalar:
        kernel = power(ONE + divide(x * x, self.k), (self.k + ONE) * -HALF)
        return divide(kernel, sqrt(self.k) * _beta_function(HALF, self.k * HALF))

    def variable(self) -> Variable:
        top, square = Normal(ZERO, ONE).variable(), _gamma_variable(self.k * HALF, self.k * HALF)
        # The gamma goes first, so that a mean which diverges is seen to before an odd power makes it zero.
        return Variable(top.value * power(square.value, -HALF), [*square.groups, *top.groups])


@dataclass
class Dirichlet(Infinite, name="dirichlet"):
    alpha: m.Value

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        return [_each_entry(parameters[0], ">")]

    def contains(self, x: m.Value) -> bool:
        return all(sign(each) > 0 for each in m.entries_of(x)) and not m.is_pivot(sum(m.entries_of(x), -ONE))

    def formula(self, x: m.Value) -> Scalar:
        pairs = list(zip(m.entries_of(x), m.entries_of(self.alpha), strict=True))
        return m.product(
            gamma(sum(a for _, a in pairs)), *(divide(power(each, a - ONE), gamma(a)) for each, a in pairs)
        )

    def variable(self) -> Variable:
        """Each entry is a beta share of what the earlier ones leave."""
        alpha, left, entries, groups = m.entries_of(self.alpha), ONE, [], []
        for at in range(len(alpha) - 1):
            atom = new_atom(Support.UNIT)
            entries.append(left * atom_form(atom))
            groups.append(([atom], integrals.unit_interval(atom, alpha[at], sum(alpha[at + 1 :], ZERO))))
            left = left * exp(atom_form(atom + Role.LOG_COMPLEMENT))
        return Variable(m.column([*entries, left]), groups)

    def point(self, noise: list[Scalar]) -> m.Value:
        weights = [abs(each) or ONE for each in noise]
        return m.column([each / sum(weights) for each in weights])


@dataclass
class Wishart(Infinite, name="wishart"):
    n: Scalar
    scale: m.Value

    @staticmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        n, scale = parameters
        size = t.shape_of(scale).rows
        definite = _positive(scale) if size == t.ONE else [t.HasProperty(scale, "positive definite")]
        return [t.Relation(">", n, t.subtract(size, t.ONE)), *definite]

    def contains(self, x: m.Value) -> bool:
        return m.is_definite(x)

    def formula(self, x: m.Value) -> Scalar:
        size, half = m.size_of(x)[0], self.n * HALF
        kernel = power(m.determinant(x), half - fmpq(size + 1, 2))
        kernel *= exp(m.trace(m.multiply(m.inverse(self.scale), x)) * -HALF)
        gammas = m.product(power(pi(), fmpq(size * (size - 1), 4)), *(gamma(half - fmpq(j, 2)) for j in range(size)))
        return divide(kernel, power(m.determinant(self.scale) * 2**size, half) * gammas)

    def variable(self) -> Variable:
        """Bartlett's decomposition, along the axes of the scale, so that no root of a number is taken."""
        kernels.require_symmetric(self.scale)
        axes = m.squares(self.scale) or []
        total, groups = m.multiply(ZERO, self.scale), list[Group]()
        for at, (variance, axis) in enumerate(axes):
            atom = new_atom(Support.POSITIVE)
            groups.append(([atom], integrals.half_line(atom, (self.n - at) * HALF, divide(HALF, variance), True)))
            column = m.multiply(exp(atom_form(atom + Role.LOG) * HALF), m.column(axis))
            for other_variance, other_axis in axes[at + 1 :]:
                noise = Normal(ZERO, other_variance).variable()
                groups += noise.groups
                column = m.add(column, m.multiply(noise.value, m.column(other_axis)))
            total = m.add(total, m.multiply(column, m.transpose(column)))
        return Variable(total, groups)

    def point(self, noise: list[Scalar]) -> m.Value:
        root = m.like(self.scale, noise)
        return m.add(self.scale, m.multiply(root, m.transpose(root)))


t.require_all_laws(CLASSES, "evaluator")
