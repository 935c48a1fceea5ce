"""Givens in other words. Each rewriting says the same or more, so an instance of it is an instance of the original."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from derivations import terms as t

from ..evaluate.joint import random_symbols
from ..probability.laws import bounds

HAIR = t.Div(t.ONE, t.number(100))


def unquantified(statement: t.Statement) -> tuple[tuple[t.Symbol, ...], t.Statement]:
    if not isinstance(statement, t.ForAll):
        return (), statement
    variables, core = unquantified(statement.statement)
    return statement.variables + variables, core


def for_all(variables: Sequence[t.Symbol], statement: t.Statement) -> t.Statement:
    return t.ForAll(tuple(variables), statement) if variables else statement


def for_every_element(statement: t.Statement) -> t.Statement:
    """The free arguments of a marginal stand for every value."""
    marginals = [part for part in t.walk(statement) if isinstance(part, t.Marginal)]
    arguments = {argument for each in marginals for _, argument in each.of + each.given}
    arguments.update(
        argument
        for part in t.walk(statement)
        if isinstance(part, t.Apply) and any(part.symbol == each.joint for each in marginals)
        for argument in part.arguments
    )
    free = [each for each in t.free_symbols(statement) if each in arguments and isinstance(each.domain, t.FiniteSet)]
    return for_all(free, statement)


def without_roots(statement: t.Statement) -> t.Statement:
    """|a| <= c |b| for all real arguments, with each side times its own absolute value, which leaves polynomials."""
    variables, core = unquantified(statement)
    reals = {each for each in variables if isinstance(each.domain, t.Shape)}
    if not reals or not isinstance(core, t.Relation) or core.sign in ("=", "!="):
        return statement
    sides = [side.factors if isinstance(side, t.Mul) else (side,) for side in (core.lhs, core.rhs)]
    varying = [each for side in sides for each in side if not reals.isdisjoint(t.free_symbols(each))]
    lengths = all(isinstance(each, t.Norm) or getattr(each, "function", None) == "abs" for each in varying)
    if not lengths or not all(t.shape_of(each).is_scalar for side in sides for each in side):
        return statement
    lhs, rhs = (
        t.multiply(*(t.Pow(each, t.TWO) if each in varying else t.Mul((each, t.Call("abs", each))) for each in side))
        for side in sides
    )
    return for_all(variables, t.Relation(core.sign, lhs, rhs))


def tightened(statement: t.Statement) -> t.Statement | None:
    """An inequality as an equation, with a hair's breadth to spare if it is strict."""
    variables, core = unquantified(statement)
    if not isinstance(core, t.Relation) or core.sign in ("=", "!="):
        return None
    if any(isinstance(each.domain, t.Shape) for each in variables):
        return None
    lesser, greater = (core.lhs, core.rhs) if core.sign[0] == "<" else (core.rhs, core.lhs)
    return for_all(variables, t.Relation("=", lesser if len(core.sign) == 2 else t.add(lesser, HAIR), greater))


def total(variables: Sequence[t.Symbol], body: t.Term) -> t.Term:
    for each in variables:
        body = (
            t.Integral(each, body, t.Neg(t.INFINITY), t.INFINITY)
            if isinstance(each.domain, t.Shape)
            else t.Sum(each, body)
        )
    return body


def mass_conditions(mass: t.MassFunction) -> list[t.Statement]:
    arguments = [t.Symbol(f"#{at}", domain) for at, domain in enumerate(mass.symbol.parameters)]
    value = t.Apply(mass.symbol, tuple(arguments))
    whole = total([arguments[at] for at in mass.positions], value)
    fixed = [each for at, each in enumerate(arguments) if at not in mass.positions]
    return [for_all(arguments, t.Relation(">", value, t.ZERO)), for_all(fixed, t.Relation("=", whole, t.ONE))]


def indices_of(law: t.Random) -> tuple[t.Symbol, ...]:
    first = law.variable.rows[0][0] if isinstance(law.variable, t.Block) else law.variable
    return tuple(each for each in first.arguments if isinstance(each, t.Symbol)) if isinstance(first, t.Apply) else ()


def law_terms(law: t.Random) -> tuple[t.Term, ...]:
    """All that it says about its variable."""
    moments = (each for each in (law.mean, law.covariance) if each is not None)
    return (*(law.law.parameters if law.law else ()), *moments, *law.given)


def law_symbols(law: t.Random) -> list[t.Symbol]:
    trees = (*law_terms(law), *(index.domain for index in indices_of(law)))
    return [symbol for tree in trees for symbol in t.free_symbols(tree) if symbol not in indices_of(law)]


def says_nothing(law: t.Random) -> bool:
    return not law_terms(law) and law.members == "unrelated"


def as_claims(law: t.Random) -> list[t.Statement]:
    """A law that cannot be built in, as statements that can be checked."""
    claims: list[t.Statement] = [t.Distributed(law.variable, law.law, law.given)] if law.law else []
    for moment, value in ((t.Expectation, law.mean), (t.Variance, law.covariance)):
        if value is not None:
            claims.append(t.Relation("=", moment(law.variable, law.given), value))
    return [for_all(indices_of(law), claim) for claim in claims]


def parameter_bounds(law: t.Random) -> list[t.Statement]:
    found = list(bounds(law.law)) if law.law else []
    if law.covariance is not None:
        found += bounds(t.Law("normal", (law.variable, law.covariance)))
    if law.law is not None:
        found += as_claims(replace(law, law=None))
    return [for_all([i for i in indices_of(law) if i in t.free_symbols(each)], each) for each in found]


def with_stated_moment(laws: Mapping[t.Symbol, t.Random], statement: t.Statement) -> dict[t.Symbol, t.Random]:
    """`E[x] = ...` or `Var[x] = ...` as part of the law of x. The equation is still checked, so this is only a hint."""
    if not isinstance(statement, t.Relation) or statement.sign != "=":
        return {}
    for moment, value in ((statement.lhs, statement.rhs), (statement.rhs, statement.lhs)):
        if not isinstance(moment, t.Expectation | t.Variance) or any(
            isinstance(each, t.Moment) for each in t.walk(value)
        ):
            continue
        body, is_mean = moment.body, isinstance(moment, t.Expectation)
        if is_mean and (root := _squared(body)) is not None:
            body, is_mean = root, False  # right if the mean is zero
        symbol = body.symbol if isinstance(body, t.Apply) else body
        law = laws.get(symbol) if isinstance(symbol, t.Symbol) else None
        if law is None or law.law is not None or len(random_symbols(law)) > 1:
            continue
        own = indices_of(t.Random(body))
        varies = not laws.keys().isdisjoint(t.free_symbols(value))
        if len(own) != len(indices_of(law)) or (varies and (law.members == "iid" or not is_mean or law.given)):
            continue
        if law.members == "iid" and not set(own).isdisjoint(t.free_symbols(value)):
            continue
        value = t.substitute(value, dict(zip(own, indices_of(law), strict=True)))
        assert isinstance(symbol, t.Symbol)
        if is_mean and law.mean is None and not (varies and law.covariance is not None):
            return {symbol: replace(law, mean=value)}
        if not is_mean and law.covariance is None:
            if body != moment.body:
                size = t.shape_of(body)
                mean = law.mean or (t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns))
                return {symbol: replace(law, mean=mean, covariance=t.subtract(value, t.Mul((mean, t.Transpose(mean)))))}
            return {symbol: replace(law, covariance=value)}
    return {}


def _squared(term: t.Term) -> t.Term | None:
    match term:
        case t.Pow(base, t.TWO) if t.shape_of(base).is_scalar:
            return base
        case t.Mul((left, t.Transpose(right))) if left == right:
            return left
    return None
