"""Terms written with Python's operators, so that the evaluator is tested without a reader in between."""

from fractions import Fraction

from derivations import refute
from derivations import terms as t

FROM_ZERO = t.Range(t.ZERO, t.INFINITY)


def term(x):
    return x.term if isinstance(x, Written) else t.number(Fraction(x)) if isinstance(x, int | Fraction) else x


def _binary(build):
    return lambda a, b: Written(build(term(a), term(b))), lambda a, b: Written(build(term(b), term(a)))


def _relation(sign):
    return lambda a, b: t.Relation(sign, term(a), term(b))


class Written:
    def __init__(self, wrapped):
        self.term = wrapped

    __add__, __radd__ = _binary(t.add)
    __sub__, __rsub__ = _binary(t.subtract)
    __mul__, __rmul__ = _binary(t.multiply)
    __truediv__, __rtruediv__ = _binary(t.Div)
    __pow__, __rpow__ = _binary(t.Pow)
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_relation, ("=", "!=", "<", "<=", ">", ">="))

    def __neg__(self):
        return Written(t.Neg(self.term))

    def __abs__(self):
        return call("abs", self)

    def __call__(self, *arguments):
        return Written(t.Apply(self.term, tuple(map(term, arguments))))

    @property
    def T(self):
        return Written(t.Transpose(self.term))


ONE, OO, PI = Written(t.ONE), Written(t.INFINITY), Written(t.PI)


def made(kind):
    return lambda *fields: Written(kind(*map(term, fields)))


call, norm, inv, trace, eigenvalue = map(made, (t.Call, t.Norm, t.Inverse, t.Trace, t.Eigenvalue))
limit, integral, total, diff, at = map(made, (t.Limit, t.Integral, t.Sum, t.Derivative, t.At))


def symbols(names, domain=t.SCALAR, *parameters):
    found = [Written(t.Symbol(name, domain, parameters)) for name in names.split()]
    return found if len(found) > 1 else found[0]


def shape(rows, columns=1):
    return t.shape(term(rows), term(columns))


def span(first, last=OO):
    return t.Range(term(first), term(last))


def exp(x):
    return call("exp", x)


def log(x):
    return call("log", x)


def sqrt(x):
    return call("sqrt", x)


def cases(*branches, otherwise=None):
    return Written(t.Cases(tuple((condition, term(value)) for condition, value in branches), term(otherwise)))


def optimum(kind, variable, body):
    build = t.ArgExtremum if kind.startswith("arg") else t.Extremum
    return Written(build(kind[-3:], (variable.term,), term(body)))


def for_all(*parts):
    return t.ForAll(tuple(map(term, parts[:-1])), parts[-1])


def has(subject, name, constant=None):
    if isinstance(subject.term, t.Symbol) and subject.term.parameters:
        return t.FunctionHas(subject.term, name, term(constant))
    return t.HasProperty(subject.term, name)


def searched(claim, *givens, seed=0):
    return refute.search(t.Step(claim, tuple(map(t.Given, givens))), seed)


def holds(claim, *givens):
    return isinstance(searched(claim, *givens), refute.Held)


def fails(claim, *givens):
    return isinstance(searched(claim, *givens), refute.Counterexample)
