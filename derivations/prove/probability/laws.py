"""The defining facts of the named distributions. Every moment is derived from these."""

from derivations.terms import (
    INFINITY,
    ONE,
    PI,
    TWO,
    ZERO,
    Add,
    Binomial,
    Call,
    Det,
    Div,
    HasProperty,
    Inverse,
    Law,
    Mul,
    Neg,
    Pow,
    Relation,
    Statement,
    Term,
    Transpose,
    Unsupported,
    shape_of,
    subtract,
)

DISCRETE = ("bernoulli", "binomial", "poisson")


def _positive(*terms: Term) -> list[Statement]:
    return [Relation(">", term, ZERO) for term in terms]


def _gamma(term: Term) -> Term:
    return Call("gamma", term)


def _exp(term: Term) -> Term:
    return Call("exp", term)


def bounds(law: Law) -> list[Statement]:
    """What must hold of the parameters for the law to exist."""
    match law.name, law.parameters:
        case "normal", (_, variance) if shape_of(variance).is_scalar:
            return [Relation(">=", variance, ZERO)]
        case "normal", (_, covariance):
            return [HasProperty(covariance, "positive semidefinite")]
        case (("bernoulli" | "binomial"), (*count, p)):
            return [*(Relation(">=", each, ZERO) for each in (*count, p)), Relation("<=", p, ONE)]
        case "uniform", (lower, upper):
            return [Relation("<", lower, upper)]
    return _positive(*law.parameters)


def support(law: Law) -> tuple[Term, Term]:
    """The least and greatest values. A discrete law takes the whole numbers between them."""
    match law.name, law.parameters:
        case "normal", _:
            return Neg(INFINITY), INFINITY
        case (("bernoulli" | "beta"), _):
            return ZERO, ONE
        case "binomial", (count, _):
            return ZERO, count
        case "uniform", (lower, upper):
            return lower, upper
    return ZERO, INFINITY


def within_support(law: Law, point: Term, *, closed: bool = False) -> list[Relation]:
    """That the point lies in the support. A continuous variable never takes the values at its ends."""
    lower, upper = support(law)
    ends = [(lower, point)] * (lower != Neg(INFINITY)) + [(point, upper)] * (upper != INFINITY)
    return [Relation("<=" if closed or law.name in DISCRETE else "<", low, high) for low, high in ends]


def density(law: Law, x: Term) -> Term:
    """The density, or the mass, at a point of the support."""
    match law.name, law.parameters:
        case "normal", (mean, variance) if shape_of(variance).is_scalar:
            exponent = Div(Pow(subtract(x, mean), TWO), Mul((TWO, variance)))
            return Div(_exp(Neg(exponent)), Call("sqrt", Mul((TWO, PI, variance))))
        case "normal", (mean, covariance):
            offset = subtract(x, mean)
            exponent = Div(Mul((Transpose(offset), Inverse(covariance), offset)), TWO)
            scale = Pow(Mul((TWO, PI)), Div(shape_of(mean).rows, TWO))
            return Div(_exp(Neg(exponent)), Mul((scale, Call("sqrt", Det(covariance)))))
        case "bernoulli", (p,):
            return Mul((Pow(p, x), Pow(subtract(ONE, p), subtract(ONE, x))))
        case "binomial", (n, p):
            return Mul((Binomial(n, x), Pow(p, x), Pow(subtract(ONE, p), subtract(n, x))))
        case "poisson", (rate,):
            return Div(Mul((Pow(rate, x), _exp(Neg(rate)))), Call("factorial", x))
        case "exponential", (rate,):
            return Mul((rate, _exp(Neg(Mul((rate, x))))))
        case "gamma", (a, b):
            return Div(Mul((Pow(b, a), Pow(x, subtract(a, ONE)), _exp(Neg(Mul((b, x)))))), _gamma(a))
        case "beta", (a, b):
            kernel = Mul((Pow(x, subtract(a, ONE)), Pow(subtract(ONE, x), subtract(b, ONE))))
            return Div(Mul((_gamma(Add((a, b))), kernel)), Mul((_gamma(a), _gamma(b))))
    lower, upper = law.parameters
    return Div(ONE, subtract(upper, lower))


def generating_function(law: Law, z: Term) -> Term:
    """E[z^x], of a discrete law."""
    match law.name, law.parameters:
        case "poisson", (rate,):
            return _exp(Mul((rate, subtract(z, ONE))))
        case _, (*count, p):
            trial = Add((ONE, Neg(p), Mul((p, z))))
            return Pow(trial, count[0]) if count else trial
    raise Unsupported(f"the generating function of the {law.name} law")
