"""What the ring has no way to state: "for every real value", "and", "not", a minimiser, and an independence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations, product

from derivations import terms as t
from derivations.terms.budget import budget

from ..hypotheses import gradient, lower_bound
from .reduction import Reduction

_NEGATED: dict[t.Sign, t.Sign] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def plainer_claims(step: t.Step) -> Reduction | None:
    match step.claim:
        case t.ForAll(variables, inner) if any(isinstance(each.domain, t.Shape) for each in variables):
            # Under a name of its own, the variable is free of whatever the givens say of its namesake.
            names = {each: t.fresh(each, step.givens) for each in variables if isinstance(each.domain, t.Shape)}
            if indices := tuple(each for each in variables if each not in names):
                inner = t.ForAll(indices, inner)
            opened = t.substitute((unfolder := t.Unfolder(step.givens))(inner), names)
            return Reduction([t.Step(opened, step.givens)], list(unfolder.used), bound=list(names.values()))
        case t.And() | t.Not(t.Relation()):
            return Reduction([t.Step(each, step.givens) for each in _conjuncts(step.claim)])
    return None


def _conjuncts(statement: t.Statement) -> Iterator[t.Statement]:
    match statement:
        case t.And(parts):
            yield from (each for part in parts for each in _conjuncts(part))
        case t.Not(t.Relation(sign, lhs, rhs)):
            yield t.Relation(_NEGATED[sign], lhs, rhs)
        case t.ForAll(variables, t.And() as inner):
            yield from (t.ForAll(variables, each) for each in _conjuncts(inner))
        case _:
            yield statement


def instantiated(step: t.Step) -> dict[t.Given, tuple[t.Given, ...]]:
    """The givens to prove the step from, each with those that it comes from."""
    found: dict[t.Given, tuple[t.Given, ...]] = {}
    for given in step.givens:
        for statement in _conjuncts(given.statement):
            found |= {replace(given, statement=each): (given,) for each in _consequences(statement, step)}
    return found | dict(_curvatures_in_order(step.givens))


def _curvatures_in_order(givens: Sequence[t.Given]) -> Iterator[tuple[t.Given, tuple[t.Given, ...]]]:
    """No function is more strongly convex than it is smooth."""
    for first, second in permutations([each for each in givens if isinstance(each.statement, t.FunctionHas)], 2):
        match first.statement, second.statement:
            case t.FunctionHas(f, "strongly convex", t.Term() as low), t.FunctionHas(g, "smooth", t.Term() as high):
                if f == g:
                    yield t.Given(t.Relation("<=", low, high)), (first, second)


def _consequences(statement: t.Statement, step: t.Step) -> Iterator[t.Statement]:
    if not isinstance(statement, t.ForAll) or not any(isinstance(each.domain, t.Shape) for each in statement.variables):
        yield statement
        if isinstance(statement, t.FunctionHas) and statement.constant is not None:
            yield t.Relation(">" if statement.property == "strongly convex" else ">=", statement.constant, t.ZERO)
        if isinstance(statement, t.ForAll) and _ends_a_range(statement, step):
            yield statement.statement
        yield from _uncorrelated(statement, step.givens) if isinstance(statement, t.Independent) else ()
    elif any(each in t.free_symbols(given) for given in step.givens for each in statement.variables):
        # The bounds on the variable may be meant as the range of "every", so only its own value is safe.
        yield statement.statement
    else:
        yield from _instances(statement, step)
        yield from _of_a_lower_bound(statement, step)


def _ends_a_range(statement: t.ForAll, step: t.Step) -> bool:
    """A sum up to every index has another normal form than the sum up to the one that the claim has."""
    if not isinstance(statement.statement, t.Relation) or not set(statement.variables) <= set(
        t.free_symbols(step.claim)
    ):
        return False
    bound = (each for part in t.walk(t.unfold(statement.statement, step.givens)) for each in t.bound_symbols(part))
    return any(variable in t.free_symbols(each.domain) for each in bound for variable in statement.variables)


def _of_a_lower_bound(statement: t.ForAll, step: t.Step) -> Iterator[t.Statement]:
    """It is kept for the lemmas. Where an arbitrary function, which is smooth, attains it, its gradient is zero."""
    match lower_bound(statement):
        case (f, least) if not any(getattr(given.statement, "symbol", None) == f for given in step.givens):
            yield statement
            is_wanted = any(isinstance(each, t.Derivative | t.FunctionHas) for each in t.walk(step))
            if isinstance(least, t.Apply) and least.symbol == f and is_wanted:
                size = t.shape_of(point := least.arguments[0])
                yield t.Relation(
                    "=", gradient(f, point), t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns)
                )


def _uncorrelated(statement: t.Independent, givens: Sequence[t.Given]) -> Iterator[t.Statement]:
    """The model keeps the independence of whole symbols. That of other terms says something of their parameters."""
    if any(isinstance(part, t.Symbol) and part.parameters for part in (*statement.parts, *statement.given)):
        return
    for left, right in combinations(statement.parts, 2):
        if not all(isinstance(t.unfold(part, givens), t.Symbol | t.Apply) for part in (left, right)):
            covariance = t.Covariance(left, right, statement.given)
            size = t.shape_of(covariance)
            yield t.Relation("=", covariance, t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns))


def _instances(statement: t.ForAll, step: t.Step) -> Iterator[t.Statement]:
    variables, inner = statement.variables, statement.statement
    others = [given.statement for given in step.givens if given.statement is not statement]
    if isinstance(inner, t.Relation) and inner.sign == "=" and isinstance(inner.lhs, t.Apply):
        function, arguments = inner.lhs.symbol, inner.lhs.arguments
        is_new = function not in t.free_symbols(inner.rhs) and not any(function in t.free_symbols(o) for o in others)
        if is_new and arguments == variables and tuple(each.domain for each in variables) == function.parameters:
            yield t.Definition(function, inner.rhs, variables)
            return
    claim = t.unfold(step.claim, step.givens)
    free, indices = t.free_symbols(claim), tuple(each for each in variables if not isinstance(each.domain, t.Shape))
    real = [each for each in variables if each not in indices]
    stated = [each for each in others if isinstance(each, t.Relation)]
    free += tuple(symbol for each in stated for symbol in t.free_symbols(each))
    uses = [use for tree in (claim, *stated) for use in _calls(tree)]
    choices: dict[tuple[t.Term, ...], None] = {}
    values_of: dict[t.Symbol, dict[t.Term, None]] = {each: {} for each in real}
    for pattern, use in product(_calls(inner), uses):
        pairs = dict(zip(pattern.arguments, use.arguments, strict=True)) if use.symbol == pattern.symbol else {}
        if set(real) <= pairs.keys():
            choices[tuple(pairs[each] for each in real)] = None
        for each in (each for each in real if each in pairs):
            values_of[each][pairs[each]] = None
    # Variables that stand in different calls, as in f(y) >= f(x) + ..., take all the values that they are seen to.
    if not choices:
        mixed = (each for each in product(*(values_of[each] or [each] for each in real)) if len(set(each)) == len(each))
        choices |= dict.fromkeys(islice(mixed, budget().equations))
    if not set(real).isdisjoint(free):
        choices = {tuple(real): None, **choices}
    for values in list(choices)[: budget().equations]:
        bound = [each for value in values for each in t.free_symbols(value) if each not in free and each not in real]
        if not any(isinstance(each.domain, t.Shape) or each in indices for each in bound):
            instance = t.substitute(inner, dict(zip(real, values, strict=True)))
            yield t.ForAll((*indices, *dict.fromkeys(bound)), instance) if indices or bound else instance


def _calls(tree: t.Node) -> Iterator[t.Apply]:
    """Also those that a derivative at a point stands for."""
    for part in t.walk(tree):
        match part:
            case t.Apply():
                yield part
            case t.At(variable, t.Derivative(t.Apply() as call), value):
                yield t.Apply(call.symbol, tuple(t.substitute(each, {variable: value}) for each in call.arguments))
