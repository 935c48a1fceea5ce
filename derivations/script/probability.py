"""Laws, random variables and their moments."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from derivations import terms as t

from .declaration import Context, Declaration, latex_name, merge
from .expression import Expression, Family, Operand, build, fitted, free_through, lift, symbol_of
from .functions import zeros
from .symbols import Declared, Set, as_set, placeholders, split_names


@dataclass(frozen=True, repr=False)
class Distribution:
    law: t.Law
    context: Context

    def pdf(self, point: Operand) -> Expression:
        """The density, or the mass, at a point."""
        return build(lambda term: t.Density(self.law, term), point, context=self.context)

    def cdf(self, point: Operand) -> Expression:
        """The probability of a value up to `point`, which must lie in the support."""
        box = self.law.spec.support(*self.law.parameters)
        if box is None or not t.law_shape(self.law).is_scalar:
            raise TypeError(f"`{self}` is not a law of one number")

        def make(end: t.Term) -> t.Term:
            domain = t.Range(box[0], end) if self.law.spec.is_discrete else t.SCALAR
            x = t.fresh(t.Symbol("x", domain), (self.law, end))
            density = t.Density(self.law, x)
            return t.Sum(x, density) if self.law.spec.is_discrete else t.Integral(x, density, box[0], end)

        return build(make, point, context=self.context)

    def __repr__(self) -> str:
        return t.latex(self.law)

    def _repr_latex_(self) -> str:
        return f"${self}$"


def _distribution(name: t.LawName, *parameters: Operand) -> Distribution:
    parts = [lift(each) for each in parameters]
    law = t.Law(name, tuple(part.term for part in parts))
    t.law_shape(law)
    return Distribution(law, merge(*(part.context for part in parts)))


def law(name: str, *parameters: Operand, **roles: Operand) -> Distribution:
    """Any named law: `law("chi-square", k)`. Parameters may be named instead: `law("gamma", shape=a, scale=s)`."""
    if name not in t.LAWS:
        raise ValueError(f"{name!r} is none of the laws: {', '.join(t.LAWS)}")
    if not roles:
        return _distribution(name, *parameters)
    values, spec = {word.replace("_", " "): lift(each) for word, each in roles.items()}, t.LAWS[name]
    if parameters or (found := spec.described({word: each.term for word, each in values.items()})) is None:
        raise TypeError(f"name each parameter of the {name} law once, by one of: {', '.join(spec.roles)}")
    t.law_shape(found)
    return Distribution(found, merge(*(each.context for each in values.values())))


def Normal(mean: Operand, covariance: Operand) -> Distribution:
    """The second argument is a variance or a covariance matrix, never a standard deviation."""
    size = lift(covariance).shape[0]
    return _distribution("normal", fitted(mean, zeros(size)), covariance)


def Bernoulli(p: Operand) -> Distribution:
    return _distribution("bernoulli", p)


def Binomial(n: Operand, p: Operand) -> Distribution:
    return _distribution("binomial", n, p)


def Poisson(rate: Operand) -> Distribution:
    return _distribution("poisson", rate)


def Exponential(rate: Operand) -> Distribution:
    return _distribution("exponential", rate)


def Gamma(shape: Operand, rate: Operand) -> Distribution:
    return _distribution("gamma", shape, rate)


def Beta(a: Operand, b: Operand) -> Distribution:
    return _distribution("beta", a, b)


def Uniform(lower: Operand, upper: Operand) -> Distribution:
    return _distribution("uniform", lower, upper)


def several(values: Any) -> list[Expression]:
    return [] if values is None else [lift(each) for each in (values if isinstance(values, tuple | list) else [values])]


def random_variable(
    name: str,
    law: Distribution | None = None,
    *,
    mean: Operand = None,
    covariance: Operand = None,
    size: Operand = 1,
    over: Operand = None,
    given: Operand = None,
) -> Declared:
    """A variable with a named law, or with any law that has this mean and covariance (or else this size).

    With `over` a size it is an i.i.d. sample, and with `over` an index its members are independent, each with the law
    at its own index. With `given`, the law is conditional. Several names share a joint law, whose mean is a `block`
    with one part for each.
    """
    if law is not None and (mean is not None or covariance is not None):
        raise ValueError(f"{name} has a law, which already fixes its mean and covariance")
    spread = None if covariance is None else lift(covariance)
    length = lift(size) if spread is None else spread.shape[0]
    centre = None if mean is None else fitted(mean, zeros(length))
    conditions, position = several(given), _position(over)
    sets = [] if over is None else [as_set(over) if position is None else Set(position.domain, lift(over).context)]
    context = merge(*(each.context for each in (law, centre, spread, length, *conditions, *sets) if each is not None))
    whole = t.law_shape(law.law) if law else t.shape(length.term) if centre is None else t.shape_of(centre.term)
    names = split_names(name)
    shapes = [whole] if len(names) == 1 else _parts(law, len(names), over)
    parameters = tuple(each.domain for each in sets)
    symbols = tuple(t.Symbol(latex_name(each), its, parameters) for each, its in zip(names, shapes, strict=True))
    variable: t.Term = t.Block(tuple((each,) for each in symbols)) if len(symbols) > 1 else symbols[0]
    if sets:
        mentioned = [each for declaration in context for each in declaration.symbols]
        variable = t.Apply(symbols[0], (position or t.fresh(placeholders(symbols[0])[0], mentioned),))
    statement = t.Random(
        variable,
        None if law is None else law.law,
        None if centre is None else centre.term,
        None if spread is None else spread.term,
        "independent" if position else "iid" if sets else "unrelated",
        tuple(each.term for each in conditions),
    )
    t.require_well_formed(statement)
    if sets and not position:
        indices = {each.symbols[0] for each in context if each.is_index}
        for each in free_through(statement, context):
            if each in indices and each.domain == sets[0].domain:
                raise ValueError(f"the law of {name} changes with {each.name}: declare it with `over={each.name}`")
    context = merge(context, (Declaration(symbols, tuple(names), (statement,)),))
    made = tuple(Family(each, context) if sets else Expression(each, context) for each in symbols)
    return made[0] if len(made) == 1 else made


def _position(over: Operand) -> t.Symbol | None:
    """`over`, if it is an index."""
    if isinstance(over, Expression) and any(each.is_index and over.term in each.symbols for each in over.context):
        return symbol_of(over)
    return None


def _parts(law: Distribution | None, count: int, over: Operand) -> list[t.Shape]:
    mean = law.law.parameters[0] if law else None
    if over is not None or not isinstance(mean, t.Block) or len(mean.rows) != count:
        raise ValueError(f"{count} variables need a joint Normal law whose mean is a block of {count} parts")
    return [t.shape_of(part) for (part,) in mean.rows]


def _moment(
    make: Callable[..., t.Moment], bodies: tuple[Operand, ...], given: Operand, under: Operand, over: Operand
) -> Expression:
    conditions = several(given)
    context = merge(*(each.context for each in conditions))
    moment = build(lambda *parts: make(*parts, tuple(each.term for each in conditions)), *bodies, context=context)
    if under is None:
        if over is not None:
            raise TypeError("`over` names the variable of the mass function `under`, which is missing")
        return moment
    mass = lift(under)
    over = variable_of(mass) if over is None else over
    return build(lambda _, weight, inner: t.Under(symbol_of(over), weight, inner), over, mass, moment)


def variable_of(mass: Expression) -> Expression:
    """The first argument of a mass function, or the point of a density."""
    match mass.term:
        case t.Apply(_, (t.Symbol() as point, *_)) | t.Density(_, t.Symbol() as point):
            return Expression(point, mass.context)
    raise TypeError(f"say with `over` of which variable `{mass}` is the mass function")


def E(body: Operand, *, given: Operand = None, under: Operand = None, over: Operand = None) -> Expression:
    """Over all random variables; or, with `under=p(y)`, over y alone: the first argument of p, unless `over` says."""
    return _moment(t.Expectation, (body,), given, under, over)


def Var(body: Operand, *, given: Operand = None, under: Operand = None, over: Operand = None) -> Expression:
    """Of a vector, its covariance matrix."""
    return _moment(t.Variance, (body,), given, under, over)


def Cov(
    left: Operand, right: Operand, *, given: Operand = None, under: Operand = None, over: Operand = None
) -> Expression:
    return _moment(t.Covariance, (left, right), given, under, over)


def numeric_density(spec: t.LawSpec, point: Any, *parameters: Any) -> Any:
    """In floating point, by SciPy. The last two axes of each array are its rows and columns."""
    import numpy as np
    from scipy import stats

    def density(x: Any, *values: Any) -> Any:
        frozen = spec.scipy(stats, *values)
        return frozen.pmf(x) if spec.is_discrete else frozen.pdf(x)

    def at_one_point(*arrays: Any) -> Any:
        pairs = zip(arrays, (spec.variable, *spec.kinds), strict=True)
        return np.reshape(density(*({"scalar": a[0, 0], "vector": a[:, 0], "square": a}[k] for a, k in pairs)), (1, 1))

    if {spec.variable, *spec.kinds} == {"scalar"}:
        return density(point, *parameters)
    axes = ",".join(f"(r{at},c{at})" for at in range(len(parameters) + 1))
    return np.vectorize(at_one_point, signature=f"{axes}->(r,c)")(point, *parameters)
