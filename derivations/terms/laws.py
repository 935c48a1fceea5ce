"""The named laws: one record each. Each engine has one class for each record, and refuses to load without it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import e
from typing import Any, Literal

from .algebra import Div, Inverse, Neg, Pow
from .build import subtract
from .node import Node, Term, node
from .symbols import INFINITY, ONE, TWO, ZERO

LawName = str  # a key of LAWS
Kind = Literal["scalar", "vector", "square"]  # all vectors and square matrices of one law have one length
Convert = Callable[[Term], Term]


@node
class Law(Node):
    """A named distribution, with the parameters of its record in order. It is undefined outside their usual bounds."""

    name: LawName
    parameters: tuple[Term, ...]

    @property
    def spec(self) -> "LawSpec":
        return LAWS[self.name]


@dataclass(frozen=True)
class Parameter:
    names: tuple[str, ...]  # what authors call it
    kind: Kind
    instead: Mapping[str, Convert]  # what else they state, and how the parameter follows from that
    standard: Term | None  # its value where the law is named without it


@dataclass(frozen=True)
class Variant:
    """What else the same notation is commonly used for."""

    meaning: str
    law: Callable[..., Law]


@dataclass(frozen=True)
class LawSpec:
    name: LawName
    latex: str
    spellings: str  # in formulas, apart by spaces
    words: tuple[str, ...]  # in sentences, in lower case
    parameters: tuple[Parameter, ...]
    support: Callable[..., tuple[Term, Term] | None]  # the least and greatest value of each entry; None if no box
    scipy: Callable[..., Any]  # the frozen distribution, from `scipy.stats` and the values of the parameters
    is_discrete: bool = False
    variable: Kind = "scalar"
    variants: tuple[Variant, ...] = ()

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(each.kind for each in self.parameters)

    @cached_property
    def roles(self) -> dict[str, tuple[int, Convert]]:
        """Each word for a parameter, with the position and the value of the parameter that it fixes."""
        return {
            word: (position, convert)
            for position, each in enumerate(self.parameters)
            for word, convert in {**dict.fromkeys(each.names, _itself), **each.instead}.items()
        }

    def described(self, values: Mapping[str, Term]) -> Law | None:
        """The law with these values, by their roles. None unless they fix each parameter once."""
        if not values.keys() <= self.roles.keys():
            return None
        fixed = {self.roles[word][0]: self.roles[word][1](value) for word, value in values.items()}
        found = [fixed.get(at) if values else each.standard for at, each in enumerate(self.parameters)]
        if len(fixed) < len(values) or None in found:
            return None
        return Law(self.name, tuple(filter(None, found)))


def _itself(term: Term) -> Term:
    return term


def _squared(term: Term) -> Term:
    return Pow(term, TWO)


def _reciprocal(term: Term) -> Term:
    return Div(ONE, term)


def _named(
    *names: str, kind: Kind = "scalar", instead: Mapping[str, Convert] | None = None, standard: Term | None = None
) -> Parameter:
    return Parameter(names, kind, instead or {}, standard)


def _anywhere(*_: Term) -> tuple[Term, Term]:
    return Neg(INFINITY), INFINITY


def _from_zero(*_: Term) -> tuple[Term, Term]:
    return ZERO, INFINITY


def _no_box(*_: Term) -> None:
    return None


_SPREADS: dict[str, Convert] = {"standard deviation": _squared, "scale": _squared, "precision": Inverse}
_CHANCE = _named("probability", "success probability", "parameter", "bias")
_CHANCES = _named("probabilities", "parameters", kind="vector")
_TRIALS = _named("trials", "size")
_SUCCESSES = _named("successes")
_FREEDOM = _named("degrees of freedom")
_SHAPE = _named("shape")

# fmt: off
LAWS: dict[LawName, LawSpec] = {spec.name: spec for spec in (
    LawSpec(
        "normal", r"\mathcal{N}", "N Normal Norm Gaussian Gauss MVN", ("normal", "gaussian"),
        (
            _named("mean", "location", "expectation", kind="vector", standard=ZERO),
            _named("covariance", "variance", kind="square", instead=_SPREADS, standard=ONE),  # may be singular
        ),
        _anywhere, lambda stats, mean, covariance: stats.multivariate_normal(mean, covariance), variable="vector",
        variants=(Variant("its standard deviation", lambda mean, spread: Law("normal", (mean, _squared(spread)))),),
    ),
    LawSpec(
        "bernoulli", r"\operatorname{Bern}", "Bern Bernoulli Ber", ("bernoulli",),
        (_named(*_CHANCE.names, "mean"),),
        lambda _: (ZERO, ONE), lambda stats, p: stats.bernoulli(p), is_discrete=True,
    ),
    LawSpec(
        "binomial", r"\operatorname{Bin}", "Bin Binomial Binom", ("binomial",), (_TRIALS, _CHANCE),
        lambda n, _: (ZERO, n), lambda stats, n, p: stats.binom(n, p), is_discrete=True,
    ),
    LawSpec(
        "poisson", r"\operatorname{Poisson}", "Poisson Poiss Pois Poi Po", ("poisson",),
        (_named("rate", "mean", "parameter", "intensity"),),
        _from_zero, lambda stats, rate: stats.poisson(rate), is_discrete=True,
    ),
    LawSpec(
        "geometric", r"\operatorname{Geom}", "Geom Geo Geometric", ("geometric",), (_CHANCE,),  # counts the trials
        lambda _: (ONE, INFINITY), lambda stats, p: stats.geom(p), is_discrete=True,
        variants=(Variant("a count of the failures", lambda p: Law("negative binomial", (ONE, p))),),
    ),
    LawSpec(
        "negative binomial", r"\operatorname{NB}", "NB NegBin NBin NegBinom NegativeBinomial",
        ("negative binomial",), (_SUCCESSES, _CHANCE),  # counts the failures
        _from_zero, lambda stats, r, p: stats.nbinom(r, p), is_discrete=True,
        variants=(
            Variant("a count of the trials", lambda r, p: Law("pascal", (r, p))),
            Variant("a count of the successes", lambda r, p: Law("negative binomial", (r, subtract(ONE, p)))),
        ),
    ),
    LawSpec(
        "pascal", r"\operatorname{Pascal}", "Pascal", ("pascal",), (_SUCCESSES, _CHANCE),  # counts the trials
        lambda r, _: (r, INFINITY), lambda stats, r, p: stats.nbinom(r, p, loc=r), is_discrete=True,
    ),
    LawSpec(
        "categorical", r"\operatorname{Cat}", "Cat Categorical", ("categorical",), (_CHANCES,),  # takes 1, 2, ...
        _no_box, lambda stats, p: stats.rv_discrete(values=(range(1, len(p) + 1), p)), is_discrete=True,
    ),
    LawSpec(
        "multinomial", r"\operatorname{Mult}", "Mult Multi Multinomial Mu", ("multinomial",), (_TRIALS, _CHANCES),
        _no_box, lambda stats, n, p: stats.multinomial(n, p), is_discrete=True, variable="vector",
    ),
    LawSpec(
        "uniform", r"\mathcal{U}", "U Uniform Unif", ("uniform",),
        (_named("lower", "minimum", standard=ZERO), _named("upper", "maximum", standard=ONE)),
        lambda lower, upper: (lower, upper), lambda stats, lower, upper: stats.uniform(lower, upper - lower),
    ),
    LawSpec(
        "exponential", r"\operatorname{Exp}", "Exp Exponential Expo", ("exponential",),
        (_named("rate", "parameter", instead={"mean": _reciprocal, "scale": _reciprocal}, standard=ONE),),
        _from_zero, lambda stats, rate: stats.expon(scale=1 / rate),
        variants=(Variant("its scale", lambda scale: Law("exponential", (_reciprocal(scale),))),),
    ),
    LawSpec(
        "gamma", r"\operatorname{Gamma}", "Gamma Gam Ga", ("gamma",),
        (_SHAPE, _named("rate", "inverse scale", instead={"scale": _reciprocal})),
        _from_zero, lambda stats, shape, rate: stats.gamma(shape, scale=1 / rate),
        variants=(Variant("its scale", lambda shape, scale: Law("gamma", (shape, _reciprocal(scale)))),),
    ),
    LawSpec(
        "chi-square", r"\chi^2", "ChiSq ChiSquare ChiSquared", ("chi-square", "chi-squared", "chi square"),
        (_FREEDOM,), _from_zero, lambda stats, k: stats.chi2(k),
    ),
    LawSpec(
        "inverse gamma", r"\operatorname{IG}", "IG InvGamma InvGam Inv-Gamma InverseGamma",
        ("inverse gamma", "inverse-gamma"), (_SHAPE, _named("scale")),
        _from_zero, lambda stats, shape, scale: stats.invgamma(shape, scale=scale),
    ),
    LawSpec(
        "beta", r"\operatorname{Beta}", "Beta Bet Be", ("beta",), (_named("first shape"), _named("second shape")),
        lambda *_: (ZERO, ONE), lambda stats, a, b: stats.beta(a, b),
    ),
    LawSpec(
        "dirichlet", r"\operatorname{Dir}", "Dir Dirichlet", ("dirichlet",),
        (_named("concentration", "parameter", "parameters", kind="vector"),),
        _no_box, lambda stats, alpha: stats.dirichlet(alpha), variable="vector",
    ),
    LawSpec(
        "t", r"\operatorname{t}", "t Student StudentT", ("t", "student", "student's t", "student t"), (_FREEDOM,),
        _anywhere, lambda stats, k: stats.t(k),
    ),
    LawSpec(
        "F", r"\operatorname{F}", "F", ("f", "fisher-snedecor"), (_named("numerator"), _named("denominator")),
        _from_zero, lambda stats, m, n: stats.f(m, n),
    ),
    LawSpec(
        "cauchy", r"\operatorname{Cauchy}", "Cauchy", ("cauchy",),
        (_named("location", standard=ZERO), _named("scale", standard=ONE)),
        _anywhere, lambda stats, location, scale: stats.cauchy(location, scale),
    ),
    LawSpec(
        "laplace", r"\operatorname{Laplace}", "Laplace Lap", ("laplace", "double exponential"),
        (_named("location", "mean", standard=ZERO), _named("scale", instead={"rate": _reciprocal}, standard=ONE)),
        _anywhere, lambda stats, location, scale: stats.laplace(location, scale),
    ),
    LawSpec(
        "log-normal", r"\operatorname{LogNormal}", "LogNormal Lognormal LogN LN", ("log-normal", "lognormal"),
        (_named("log-mean"), _named("log-variance")),  # those of its logarithm
        _from_zero, lambda stats, mean, variance: stats.lognorm(variance**0.5, scale=e**mean),
        variants=(Variant("its standard deviation", lambda mean, spread: Law("log-normal", (mean, _squared(spread)))),),
    ),
    LawSpec(
        "wishart", r"\mathcal{W}", "W Wishart Wi", ("wishart",),
        (_FREEDOM, _named("scale", "scale matrix", kind="square")),
        _no_box, lambda stats, n, scale: stats.wishart(n, scale), variable="square",
    ),
)}
# fmt: on


def require_all_laws(classes: Mapping[LawName, type], engine: str) -> None:
    """Run when an engine is imported, so that a law which is only half added cannot give a verdict."""
    for name in sorted(LAWS.keys() | classes.keys()):
        if name not in LAWS or name not in classes:
            raise ImportError(f"the {name} law needs both a record and a class in the {engine}")
        if missing := sorted(getattr(classes[name], "__abstractmethods__", ())):
            raise ImportError(f"the {engine}'s class for the {name} law lacks {', '.join(missing)}")
