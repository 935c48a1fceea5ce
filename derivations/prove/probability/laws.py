"""The defining facts of the named laws, as terms: one class for each. An instance is the law with its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from derivations import terms as t
from derivations.terms import ONE, PI, TWO, ZERO, Add, Div, Mul, Neg, Pow, Relation, Statement, Term, subtract

CLASSES: dict[t.LawName, type["Facts"]] = {}


class Facts(ABC):
    def __init_subclass__(cls, name: t.LawName | None = None) -> None:
        if name is not None:
            CLASSES[name] = cls

    @abstractmethod
    def bounds(self) -> list[Statement]:
        """What must hold of the parameters for the law to exist."""

    @abstractmethod
    def density(self, x: Term) -> Term:
        """The density, or the mass, at a point of the support."""


class Continuous(Facts):
    """Its moments are integrals of its density."""

    IS_CLOSED: ClassVar[bool] = False  # whether the formula is defined and plain at the ends of the support


class Transformed(Continuous):
    """Its moments are those of a function of a variable with another law."""

    @abstractmethod
    def origin(self) -> tuple[t.Law, Callable[[Term], Term]]: ...


class Counting(Facts):
    """Its moments come from its generating function."""

    @abstractmethod
    def generating_function(self, z: Term) -> Term:
        """E[z^x]."""

    @abstractmethod
    def decay(self) -> Term | None:
        """The c for which that converges just where c z < 1. None if it always does."""


class Listed(Facts):
    """Its moments are sums over its outcomes."""

    @abstractmethod
    def outcomes(self) -> t.Range: ...


class Array(Facts):
    """A law of vectors or matrices, of which the moments of the first two orders are stated."""

    @abstractmethod
    def mean(self) -> Term: ...

    @abstractmethod
    def covariance(self, left: tuple[Term, Term], right: tuple[Term, Term]) -> Term:
        """Of the entries at two places, each a row and a column."""

    def other_means(self, x: Term) -> list[tuple[Term, Term, list[Relation]]]:
        """Further functions of the variable, each with its mean and what that needs."""
        return []


def facts(law: t.Law) -> Facts:
    return CLASSES[law.name](*law.parameters)


def within_support(law: t.Law, point: Term, *, closed: bool = False) -> list[Relation]:
    """That the point lies in the support. A continuous variable never takes the values at its ends."""
    if (box := law.spec.support(*law.parameters)) is None:
        return []
    ends = [(box[0], point)] * (box[0] != Neg(t.INFINITY)) + [(point, box[1])] * (box[1] != t.INFINITY)
    return [Relation("<=" if closed or law.spec.is_discrete else "<", low, high) for low, high in ends]


def _positive(*terms: Term) -> list[Statement]:
    return [Relation(">", term, ZERO) for term in terms]


def _chance(p: Term) -> list[Statement]:
    return [Relation(">=", p, ZERO), Relation("<=", p, ONE)]


def _gamma(term: Term) -> Term:
    return t.Call("gamma", term)


def _exp(term: Term) -> Term:
    return t.Call("exp", term)


def _half(term: Term) -> Term:
    return Div(term, TWO)


def _less_one(term: Term) -> Term:
    return subtract(term, ONE)


def _index(vector: Term, *avoid: Term) -> t.Symbol:
    return t.index_over(t.shape_of(vector).rows, (vector, *avoid))


def _at(array: Term, *indices: Term) -> Term:
    return t.Entry(array, indices)


def _entries_are(sign: t.Sign, vector: Term) -> list[Statement]:
    k = _index(vector)
    return [t.ForAll((k,), Relation(sign, _at(vector, k), ZERO))]


def _total(vector: Term) -> Term:
    k = _index(vector)
    return t.Sum(k, _at(vector, k))


def _spread_of_shares(p: Term, i: Term, j: Term) -> Term:
    return subtract(Mul((t.Delta(i, j), _at(p, i))), Mul((_at(p, i), _at(p, j))))


@dataclass
class Normal(Continuous, name="normal"):
    mean: Term
    covariance: Term

    def bounds(self) -> list[Statement]:
        if t.shape_of(self.covariance).is_scalar:
            return [Relation(">=", self.covariance, ZERO)]
        return [t.HasProperty(self.covariance, "positive semidefinite")]

    def density(self, x: Term) -> Term:
        offset = subtract(x, self.mean)
        if t.shape_of(self.covariance).is_scalar:
            square = Div(Pow(offset, TWO), Mul((TWO, self.covariance)))
            return Div(_exp(Neg(square)), t.Call("sqrt", Mul((TWO, PI, self.covariance))))
        exponent = _half(Mul((t.Transpose(offset), t.Inverse(self.covariance), offset)))
        scale = Pow(Mul((TWO, PI)), _half(t.shape_of(self.mean).rows))
        return Div(_exp(Neg(exponent)), Mul((scale, t.Call("sqrt", t.Det(self.covariance)))))


@dataclass
class Bernoulli(Listed, name="bernoulli"):
    p: Term

    def bounds(self) -> list[Statement]:
        return _chance(self.p)

    def density(self, x: Term) -> Term:
        return Mul((Pow(self.p, x), Pow(subtract(ONE, self.p), subtract(ONE, x))))

    def outcomes(self) -> t.Range:
        return t.Range(ZERO, ONE)


@dataclass
class Binomial(Counting, name="binomial"):
    n: Term
    p: Term

    def bounds(self) -> list[Statement]:
        return [Relation(">=", self.n, ZERO), *_chance(self.p)]

    def density(self, x: Term) -> Term:
        return Mul((t.Binomial(self.n, x), Pow(self.p, x), Pow(subtract(ONE, self.p), subtract(self.n, x))))

    def generating_function(self, z: Term) -> Term:
        return Pow(Add((ONE, Neg(self.p), Mul((self.p, z)))), self.n)

    def decay(self) -> None:
        return None


@dataclass
class Poisson(Counting, name="poisson"):
    rate: Term

    def bounds(self) -> list[Statement]:
        return _positive(self.rate)

    def density(self, x: Term) -> Term:
        return Div(Mul((Pow(self.rate, x), _exp(Neg(self.rate)))), t.Call("factorial", x))

    def generating_function(self, z: Term) -> Term:
        return _exp(Mul((self.rate, _less_one(z))))

    def decay(self) -> None:
        return None


@dataclass
class NegativeBinomial(Counting, name="negative binomial"):
    r: Term
    p: Term

    def bounds(self) -> list[Statement]:
        return [*_positive(self.r, self.p), Relation("<=", self.p, ONE)]

    def density(self, x: Term) -> Term:
        return Mul((t.Binomial(_less_one(Add((x, self.r))), x), Pow(self.p, self.r), Pow(subtract(ONE, self.p), x)))

    def generating_function(self, z: Term) -> Term:
        return Mul((Pow(self.p, self.r), Pow(subtract(ONE, Mul((self.decay(), z))), Neg(self.r))))

    def decay(self) -> Term:
        return subtract(ONE, self.p)


class Pascal(NegativeBinomial, name="pascal"):
    def density(self, x: Term) -> Term:
        return super().density(subtract(x, self.r))

    def generating_function(self, z: Term) -> Term:
        return Mul((Pow(z, self.r), super().generating_function(z)))


class Geometric(Pascal, name="geometric"):
    def __init__(self, p: Term) -> None:
        super().__init__(ONE, p)

    def density(self, x: Term) -> Term:
        return Mul((self.p, Pow(subtract(ONE, self.p), _less_one(x))))


@dataclass
class Categorical(Listed, name="categorical"):
    p: Term

    def bounds(self) -> list[Statement]:
        return [*_entries_are(">=", self.p), Relation("=", _total(self.p), ONE)]

    def density(self, x: Term) -> Term:
        return _at(self.p, x)

    def outcomes(self) -> t.Range:
        return t.Range(ONE, t.shape_of(self.p).rows)


@dataclass
class Multinomial(Array, name="multinomial"):
    n: Term
    p: Term

    def bounds(self) -> list[Statement]:
        return [Relation(">=", self.n, ZERO), *Categorical(self.p).bounds()]

    def density(self, x: Term) -> Term:
        k = _index(self.p, x)
        factors = t.Product(k, Div(Pow(_at(self.p, k), _at(x, k)), t.Call("factorial", _at(x, k))))
        return Mul((t.Call("factorial", self.n), factors))

    def mean(self) -> Term:
        return Mul((self.n, self.p))

    def covariance(self, left: tuple[Term, Term], right: tuple[Term, Term]) -> Term:
        return Mul((self.n, _spread_of_shares(self.p, left[0], right[0])))


@dataclass
class Uniform(Continuous, name="uniform"):
    lower: Term
    upper: Term
    IS_CLOSED = True

    def bounds(self) -> list[Statement]:
        return [Relation("<", self.lower, self.upper)]

    def density(self, x: Term) -> Term:
        return Div(ONE, subtract(self.upper, self.lower))


@dataclass
class Exponential(Continuous, name="exponential"):
    rate: Term
    IS_CLOSED = True

    def bounds(self) -> list[Statement]:
        return _positive(self.rate)

    def density(self, x: Term) -> Term:
        return Mul((self.rate, _exp(Neg(Mul((self.rate, x))))))


@dataclass
class _TwoPositive(Continuous):
    a: Term
    b: Term

    def bounds(self) -> list[Statement]:
        return _positive(self.a, self.b)


class Gamma(_TwoPositive, name="gamma"):
    def density(self, x: Term) -> Term:
        return Div(Mul((Pow(self.b, self.a), Pow(x, _less_one(self.a)), _exp(Neg(Mul((self.b, x)))))), _gamma(self.a))


class ChiSquare(Gamma, name="chi-square"):
    def __init__(self, k: Term) -> None:
        super().__init__(_half(k), _half(ONE))


class InverseGamma(_TwoPositive, name="inverse gamma"):
    def density(self, x: Term) -> Term:
        kernel = Mul((Pow(x, _less_one(Neg(self.a))), _exp(Neg(Div(self.b, x)))))
        return Div(Mul((Pow(self.b, self.a), kernel)), _gamma(self.a))


def _over_beta(kernel: Term, a: Term, b: Term) -> Term:
    return Div(Mul((_gamma(Add((a, b))), kernel)), Mul((_gamma(a), _gamma(b))))


class Beta(_TwoPositive, name="beta"):
    def density(self, x: Term) -> Term:
        return _over_beta(Mul((Pow(x, _less_one(self.a)), Pow(subtract(ONE, x), _less_one(self.b)))), self.a, self.b)


class F(_TwoPositive, name="F"):
    def density(self, x: Term) -> Term:
        m, n, a, b = self.a, self.b, _half(self.a), _half(self.b)
        kernel = Mul((Pow(m, a), Pow(n, b), Pow(x, _less_one(a)), Pow(Add((n, Mul((m, x)))), Neg(Add((a, b))))))
        return _over_beta(kernel, a, b)


@dataclass
class StudentT(Continuous, name="t"):
    k: Term

    def bounds(self) -> list[Statement]:
        return _positive(self.k)

    def density(self, x: Term) -> Term:
        kernel = Pow(Add((ONE, Div(Pow(x, TWO), self.k))), Neg(_half(Add((self.k, ONE)))))
        return _over_beta(Div(kernel, t.Call("sqrt", self.k)), _half(ONE), _half(self.k))


@dataclass
class _Located(Continuous):
    location: Term
    spread: Term

    def bounds(self) -> list[Statement]:
        return _positive(self.spread)


class Cauchy(_Located, name="cauchy"):
    def density(self, x: Term) -> Term:
        return Div(self.spread, Mul((PI, Add((Pow(self.spread, TWO), Pow(subtract(x, self.location), TWO))))))


class Laplace(_Located, name="laplace"):
    def density(self, x: Term) -> Term:
        return Div(_exp(Neg(Div(t.Call("abs", subtract(x, self.location)), self.spread))), Mul((TWO, self.spread)))


class LogNormal(_Located, Transformed, name="log-normal"):
    def density(self, x: Term) -> Term:
        return Div(Normal(self.location, self.spread).density(t.Call("log", x)), x)

    def origin(self) -> tuple[t.Law, Callable[[Term], Term]]:
        return t.Law("normal", (self.location, self.spread)), _exp


@dataclass
class Dirichlet(Array, name="dirichlet"):
    alpha: Term

    def bounds(self) -> list[Statement]:
        return _entries_are(">", self.alpha)

    def density(self, x: Term) -> Term:
        k = _index(self.alpha, x)
        own = _at(self.alpha, k)
        return Mul((_gamma(_total(self.alpha)), t.Product(k, Div(Pow(_at(x, k), _less_one(own)), _gamma(own)))))

    def mean(self) -> Term:
        return Div(self.alpha, _total(self.alpha))

    def covariance(self, left: tuple[Term, Term], right: tuple[Term, Term]) -> Term:
        return Div(_spread_of_shares(self.mean(), left[0], right[0]), Add((_total(self.alpha), ONE)))

    def other_means(self, x: Term) -> list[tuple[Term, Term, list[Relation]]]:
        k = _index(self.alpha, x)
        mean = subtract(t.Call("digamma", _at(self.alpha, k)), t.Call("digamma", _total(self.alpha)))
        return [(t.tabulate((k,), t.Call("log", _at(x, k))), t.tabulate((k,), mean), [])]


@dataclass
class Wishart(Array, name="wishart"):
    n: Term
    scale: Term

    @property
    def size(self) -> Term:
        return t.shape_of(self.scale).rows

    def bounds(self) -> list[Statement]:
        return [Relation(">", self.n, _less_one(self.size)), t.HasProperty(self.scale, "positive definite")]

    def density(self, x: Term) -> Term:
        n, d, j = self.n, self.size, _index(self.scale, x, self.n)
        kernel = Mul((Pow(t.Det(x), _half(_less_one(subtract(n, d)))), _exp(Neg(_half(self._trace_with(x))))))
        gammas = t.Product(j, _gamma(_half(subtract(n, _less_one(j)))))
        volume = Mul((Pow(TWO, _half(Mul((n, d)))), Pow(PI, _half(_half(Mul((d, _less_one(d)))))), gammas))
        return Div(kernel, Mul((volume, Pow(t.Det(self.scale), _half(n)))))

    def _trace_with(self, x: Term) -> Term:
        return t.Trace(Mul((t.Inverse(self.scale), x)))

    def mean(self) -> Term:
        return Mul((self.n, self.scale))

    def covariance(self, left: tuple[Term, Term], right: tuple[Term, Term]) -> Term:
        (i, j), (k, m), v = left, right, self.scale
        return Mul((self.n, Add((Mul((_at(v, i, k), _at(v, j, m))), Mul((_at(v, i, m), _at(v, j, k)))))))

    def other_means(self, x: Term) -> list[tuple[Term, Term, list[Relation]]]:
        j, excess = _index(self.scale, x, self.n), _less_one(subtract(self.n, self.size))
        digammas = t.Sum(j, t.Call("digamma", _half(subtract(self.n, _less_one(j)))))
        volume = Add((digammas, Mul((self.size, t.Call("log", TWO))), t.Call("log", t.Det(self.scale))))
        return [
            (t.Inverse(x), Div(t.Inverse(self.scale), excess), [Relation(">", excess, ZERO)]),
            (t.Call("log", t.Det(x)), volume, []),
        ]


t.require_all_laws(CLASSES, "prover")
