"""Named laws for the fuzzer: how each is written, its textbook formulas, and its outcomes by SciPy."""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from .expressions import PI, Notion, exp, latex, lifted, log, names, value
from .joints import mean

a, p, N = names("a p N")
# name: (LaTeX, words, SciPy's law). A law whose notation has several meanings is put only in words
FAMILIES = {
    "normal": (
        r"\mathcal{{N}}({}, {})",
        "normal with mean ${}$ and variance ${}$",
        lambda m, v: stats.norm(m, np.sqrt(v)),
    ),
    "exponential": (r"\mathrm{{Exp}}({})", "exponential with rate ${}$", lambda rate: stats.expon(scale=1 / rate)),
    "gamma": (
        r"\mathrm{{Gamma}}({}, {})",
        "gamma with shape ${}$ and rate ${}$",
        lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    ),
    "chi-square": (r"\chi^2_{{{}}}", "chi-square with ${}$ degrees of freedom", stats.chi2),
    "inverse gamma": (
        r"\mathrm{{IG}}({}, {})",
        "inverse gamma with shape ${}$ and scale ${}$",
        lambda shape, scale: stats.invgamma(shape, scale=scale),
    ),
    "beta": (r"\mathrm{{Beta}}({}, {})", None, stats.beta),
    "t": (r"t_{{{}}}", "Student with ${}$ degrees of freedom", stats.t),
    "F": ("F({}, {})", None, stats.f),
    "laplace": (r"\mathrm{{Laplace}}({}, {})", "Laplace with location ${}$ and scale ${}$", stats.laplace),
    "log-normal": (r"\mathrm{{LogNormal}}({}, {})", None, lambda m, v: stats.lognorm(np.sqrt(v), scale=np.exp(m))),
    "uniform": (r"\mathcal{{U}}({}, {})", None, lambda lower, upper: stats.uniform(lower, upper - lower)),
    "bernoulli": (r"\mathrm{{Bernoulli}}({})", "Bernoulli with probability ${}$", stats.bernoulli),
    "binomial": (r"\mathrm{{Bin}}({}, {})", "binomial with ${}$ trials and probability ${}$", stats.binom),
    "poisson": (r"\mathrm{{Poisson}}({})", "Poisson with mean ${}$", stats.poisson),
    "geometric": (None, "the number of trials until the first success, with probability ${}$", stats.geom),
    "negative binomial": (
        None,
        "the number of failures before the ${}$th success, with probability ${}$",
        stats.nbinom,
    ),
}
_STEPS = np.arange(0.5, 90) / 24
_TAILS = special.expit(-np.pi * np.sinh(_STEPS))  # a double exponential rule on the quantiles, split at the median
_WEIGHTS = np.pi * np.cosh(_STEPS) * _TAILS * (1 - _TAILS) / 24


@dataclass(frozen=True)
class Named(Notion):
    """A law of these parameters. Its value is that of `Drawn` for a variable that has it."""

    family: str

    def latex(self, *parameters):
        return FAMILIES[self.family][0].format(*parameters)

    def words(self, *parameters):
        return (words := FAMILIES[self.family][1]) and words.format(*map(latex, parameters))

    def law(self, values, *parameters):
        return FAMILIES[self.family][2](*(float(value(each, values)) for each in parameters))

    def value(self, values, *parameters):
        points, weights = outcomes(self.law(values, *parameters))
        return np.sum(weights * _feature(points)) / _total_or_none(weights)


@dataclass(frozen=True)
class Drawn(Notion):
    """What stands before a tilde. Two laws are told apart by the mean of a smooth, bounded function."""

    def latex(self, term):
        return format(term)

    def value(self, values, term):
        return mean(values, _feature(value(term, values)))


def _feature(points):
    return np.arctan(points / 3 - 0.4)


def _total_or_none(weights):
    return np.sum(weights) if abs(np.sum(weights) - 1) < 1e-3 else np.nan


def outcomes(law):
    """Points, and their chances."""
    if not hasattr(law, "pmf"):
        return np.concatenate([law.ppf(_TAILS), law.isf(_TAILS)]), np.tile(_WEIGHTS, 2)
    points = np.arange(600.0)
    chances = law.pmf(points)
    return points[chances != 0], chances[chances != 0] * (1 if chances[-1] < 1e-30 else np.nan)


def with_moments(q, r):
    """Each family at the positive parameters q and r, with its mean and its variance."""
    return (
        ("normal", (a, q), a, q),
        ("exponential", (q,), 1 / q, 1 / q**2),
        ("gamma", (r, q), r / q, r / q**2),
        ("chi-square", (N,), N, 2 * N),
        ("inverse gamma", (r + 5, q), q / (r + 4), q**2 / ((r + 4) ** 2 * (r + 3))),
        ("beta", (q, r), q / (q + r), q * r / ((q + r) ** 2 * (q + r + 1))),
        ("t", (N + 6,), lifted(0), (N + 6) / (N + 4)),
        ("F", (N, lifted(12)), lifted(6) / 5, 9 * (N + 10) / (25 * N)),
        ("laplace", (a, q), a, 2 * q**2),
        ("log-normal", (a, p), exp(a + p / 2), (exp(p) - 1) * exp(2 * a + p)),
        ("uniform", (a, a + q), a + q / 2, q**2 / 12),
        ("bernoulli", (p,), p, p * (1 - p)),
        ("binomial", (N, p), N * p, N * p * (1 - p)),
        ("poisson", (q,), q, q),
        ("geometric", (p,), 1 / p, (1 - p) / p**2),
        ("negative binomial", (N, p), N * (1 - p) / p, N * (1 - p) / p**2),
    )


def with_tails(q, r):
    """Each family with a bound, and the chance of exceeding it."""
    return (
        ("exponential", (q,), r, exp(-q * r)),
        ("gamma", (lifted(2), q), r, (1 + q * r) * exp(-q * r)),
        ("laplace", (a, q), a + r, exp(-r / q) / 2),
        ("uniform", (lifted(0), q + r), q, r / (q + r)),
        ("normal", (a, q), a, lifted(1) / 2),
        ("poisson", (q,), lifted(0), 1 - exp(-q)),
        ("geometric", (p,), N, (1 - p) ** N),
        ("binomial", (N, p), lifted(0), 1 - (1 - p) ** N),
    )


def with_sums(q, r):
    """Each family with the parameters of two independent variables, and those of their sum."""
    return (
        ("normal", (a, q), (lifted(1), r), (a + 1, q + r)),
        ("gamma", (q, r), (lifted(2), r), (q + 2, r)),
        ("chi-square", (N,), (lifted(3),), (N + 3,)),
        ("poisson", (q,), (r,), (q + r,)),
        ("binomial", (N, p), (lifted(2), p), (N + 2, p)),
    )


def with_entropies(q):
    return (
        ("normal", (a, q), (log(2 * PI * q) + 1) / 2),
        ("exponential", (q,), 1 - log(q)),
        ("laplace", (a, q), 1 + log(2 * q)),
        ("uniform", (a, a + q), log(q)),
    )


@dataclass(frozen=True)
class DifferentialEntropy(Notion):
    def latex(self):
        return r"\mathrm{h}(X)"

    def value(self, values):
        return values["law"].entropy()
